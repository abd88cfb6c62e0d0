"""What the lab's experiment gives with the master: the figures that a written answer cites."""

import os
import re
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

import msgspec

from autograder.course.course import Lab
from autograder.desk.errands import CLUSTERLAB
from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.records.store import DESK_FOLDER, Store

FILE_NAME = f"{DESK_FOLDER}/figures.json"
SCRIPT = "experiment.py"
MOST_SECONDS = 300
HEADING = re.compile(r"(?m)^\n\d+\. (.*)\n\n")
PICTURE = re.compile(r"(?m)^Picture: (output/.*)\n?")


class ExperimentPart(msgspec.Struct):
    title: str
    text: str
    #: PNG files.
    pictures: list[bytes]


class ExperimentRun(msgspec.Struct):
    made_from: str = ""
    parts: list[ExperimentPart] = []


class Figures:
    """They take some seconds, so they are made once, on first sight, and kept with the results."""

    def __init__(self, store: Store, lab: Lab | None) -> None:
        self._path, self._lab, self._lock = store.root / FILE_NAME, lab, threading.Lock()
        self._findings: ExperimentRun | None = None

    def findings(self) -> ExperimentRun:
        with self._lock:
            if self._findings is None:
                self._findings = self._stored_or_made()
            return self._findings

    def _stored_or_made(self) -> ExperimentRun:
        stored, lab = ExperimentRun(), self._lab
        with suppress(FileNotFoundError, msgspec.DecodeError, UnicodeError):
            stored = msgspec.json.decode(self._path.read_bytes(), type=ExperimentRun)
        if not (lab and (lab.public_dir / SCRIPT).is_file()):
            return stored
        files = [lab.master_path, lab.public_dir / SCRIPT, lab.secret_dir / "materials.py"]
        files += map(lab.course.table_file, lab.settings.tables)
        made_from = blake2b(b"".join(f.read_bytes() for f in files if f.is_file())).hexdigest()
        if stored.made_from != made_from:
            stored = ExperimentRun(made_from, _experiment(lab))
            write_atomically(self._path, msgspec.json.encode(stored))
        return stored


def _experiment(lab: Lab) -> list[ExperimentPart]:
    with tempfile.TemporaryDirectory(prefix="clusterlab-") as scratch:
        release = Path(scratch, lab.name)
        course = [] if lab.course.is_builtin else ["--course", str(lab.course.root)]
        _run([*CLUSTERLAB, "release", lab.name, "--out", str(release), *course], Path(scratch))
        (release / lab.master_path.name).write_bytes(lab.master_path.read_bytes())
        preface, *parts = HEADING.split(_run([sys.executable, SCRIPT], release))
        titled = [("The experiment", preface), *zip(parts[::2], parts[1::2], strict=True)]
        return [
            ExperimentPart(
                title,
                PICTURE.sub("", text).strip("\n"),
                [(release / name).read_bytes() for name in PICTURE.findall(text)],
            )
            for title, text in titled
            if text.strip()
        ]


def _run(command: list[str], folder: Path) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | {"MPLBACKEND": "Agg", "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=MOST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise UserError(f"The lab's experiment took more than {MOST_SECONDS} s.") from None
    if done.returncode:
        why = done.stderr.strip().rpartition("\n")[2]
        raise UserError(f"The lab's experiment could not be run. {why}")
    return done.stdout
