"""The student's folder. It stands alone: students never install the package with the solutions."""

import json
import re
from collections.abc import Iterator, Mapping
from importlib.metadata import packages_distributions, requires
from pathlib import Path

from autograder.authoring.build import public_files
from autograder.authoring.engine_copy import engine_files, old_engine_files
from autograder.authoring.handout import without_markers
from autograder.authoring.handout_page import HANDOUT, HANDOUT_PAGE, handout_page
from autograder.authoring.leaks import Secrets
from autograder.authoring.soundness import require_sound_grading
from autograder.checks.release import LAB_FILE, VERSIONS_FILE, Release
from autograder.course.course import SETTINGS, Lab
from autograder.course.stub import make_stub
from autograder.errors import UserError
from autograder.grading.answer_key import AnswerKey
from autograder.outputs.owned import Outputs, Tell
from autograder.sandbox.versions import OLDEST, record
from autograder.viva.practice_file import practice_files

STUDENT_PACKAGES = tuple(OLDEST)
LITTER = ("__pycache__", "output")
#: An untouched gap in a stub, or in a notebook's JSON.
GAP = re.compile(rb'# YOUR CODE HERE(?:\\n",)?[\s"]*raise NotImplementedError')


def release_files(key: AnswerKey) -> dict[Path, bytes]:
    """Generated afresh, so that a release is never behind the master or the tables."""
    lab = key.lab
    generated = public_files(key)
    require_sound_grading(key)
    generated[HANDOUT] = without_markers(generated[HANDOUT])
    generated |= practice_files(lab)
    generated[Path("requirements.txt")] = _requirements(lab)
    generated[VERSIONS_FILE] = json.dumps(record(), indent=1) + "\n"
    tables = map(lab.course.table_file, lab.settings.tables)
    copied = {
        **dict(files_under(lab.public_dir)),
        **dict(files_under(Path(__file__).with_name("release_files"))),
        **{Path("datasets", file.name): file for file in tables},
    }
    files = {
        **{path: file.read_bytes() for path, file in copied.items()},
        **{path: text.encode() for path, text in generated.items()},
    }
    files |= engine_files(content for path, content in files.items() if path.suffix == ".py")
    # The stub and the like are shipped as generated, whatever lies under their names.
    by_hand = [path for path, _ in files_under(lab.public_dir) if path not in generated]
    _secrets(lab).refuse_copies(lab.public_dir, ((p, files[p]) for p in [HANDOUT, *by_hand]))
    return files | {HANDOUT_PAGE: handout_page(lab.settings.title, files)}


def by_name(files: Mapping[Path, bytes]) -> dict[str, bytes]:
    return {path.as_posix(): content for path, content in files.items()}


def write_release(lab: Lab, files: dict[Path, bytes], out: Path, tell: Tell = print) -> None:
    """An earlier release is brought up to date, but work in it is never overwritten."""
    require_outside_course(out)
    named = by_name(files)
    is_release = (out / "check.py").is_file() and (out / LAB_FILE).is_file()
    outputs = Outputs(
        out,
        "release",
        lab.name,
        earlier=lambda: _without_work(lab, named, out) if is_release else (),
        keep_in=out.resolve().parent,
    )
    if out.exists() and any(out.iterdir()) and not (is_release or outputs.has_record):
        raise UserError(
            f"{out} is not empty, and is not an earlier release. Choose another folder."
        )
    other = outputs.recorded_lab() or (Release(out).lab.get("name") if is_release else "")
    if other and other != lab.name:
        raise UserError(f"{out} holds the release of another lab. Give each lab its own folder.")
    outputs.check(named, named)
    refuse_secrets_left_in(outputs, lab)
    outputs.write(named.items(), tell)


def require_outside_course(out: Path) -> None:
    target = out.resolve()
    if (target / SETTINGS).is_file() or any(
        folder.name in ("solutions", "assignments") and (folder.parent / SETTINGS).is_file()
        for folder in (target, *target.parents)
    ):
        raise UserError(f"{out} is part of the course. Choose a folder of its own.")


def refuse_secrets_left_in(outputs: Outputs, lab: Lab) -> None:
    """What stays in the folder is handed out too."""
    out = outputs.root
    staying = [
        (path, file)
        for path, file in files_under(out)
        if not outputs.covers(path.as_posix()) and "site-packages" not in path.parts
    ]
    if staying:
        _secrets(lab).refuse_copies(out, ((path, file.read_bytes()) for path, file in staying))


def _without_work(lab: Lab, files: dict[str, bytes], out: Path) -> Iterator[str]:
    """The files of a release with no record, but for a stub or notebook that has been begun."""
    yield from old_engine_files(out)
    for name, content in files.items():
        if name in (f"{lab.name}.py", f"{lab.name}.ipynb") and (out / name).is_file():
            there = (out / name).read_bytes()
            if len(GAP.findall(there)) < len(GAP.findall(content)):
                continue
        yield name


def _secrets(lab: Lab) -> Secrets:
    return Secrets(lab, files_under(lab.course.root / "solutions"), public=make_stub(lab))


def files_under(folder: Path) -> Iterator[tuple[Path, Path]]:
    """Each file's path inside the folder, and its full path."""
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder)
        if file.is_file() and not any(p in LITTER or p.startswith(".") for p in path.parts):
            yield path, file


def _requirements(lab: Lab) -> str:
    ours = {re.split(r"[^\w-]", line)[0]: line for line in requires("clusterlab") or []}
    ours |= {name: f"{name}>={version}" for name, version in OLDEST.items()}
    extra = [name for name in lab.packages if name not in STUDENT_PACKAGES]
    names = sorted({*STUDENT_PACKAGES, *(packages_distributions().get(n, [n])[0] for n in extra)})
    return "".join(f"{ours.get(name, name)}\n" for name in names)
