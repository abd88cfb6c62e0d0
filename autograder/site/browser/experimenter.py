"""Runs experiment.py. It has a Python of its own, so that the self-check need not wait for it."""

import io
import linecache
import runpy
import shutil
import signal
import sys
import traceback
from collections.abc import Callable
from html import escape
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from autograder.checks.release import Release
from autograder.sandbox.in_process import Alarm
from autograder.site.browser.transcript import Transcript, prose

#: For one call of the student's, and for the script between two calls.
CALL_SECONDS, SCRIPT_SECONDS = 15, 60


class ScriptOverran(BaseException):
    pass


class Experimenter:
    def __init__(self, release: Release, alarm: Alarm, progress: Callable[[str], object]) -> None:
        self.folder, self.name = release.folder, release.lab["name"]
        self.alarm, self.progress = alarm, progress
        sys.stdin = io.StringIO()
        signal.signal(signal.SIGALRM, _give_up)
        for module in ("matplotlib.figure", "matplotlib.backends.backend_agg"):
            import_module(module)

    def limit(self, seconds: float, task: str) -> None:
        self.alarm(min(seconds, CALL_SECONDS) or SCRIPT_SECONDS, task or "the experiment")

    def run(self, source: str, script: str) -> dict[str, Any]:
        work, experiment = self.folder / f"{self.name}.py", self.folder / "experiment.py"
        work.write_text(source, "utf-8", "replace")
        experiment.write_text(script, "utf-8", "replace")
        sys.modules.pop(self.name, None)
        linecache.clearcache()
        shutil.rmtree(self.folder / "output", ignore_errors=True)
        transcript = Transcript(self.folder / "output", changed=self.progress)
        try:
            self.limit(0, "")
            with transcript.listening():
                runpy.run_path(str(experiment), run_name="__main__")
        except BaseException as error:
            self.alarm(0, "")
            transcript.add(f'<div class="note bad">{_told(error, work, experiment)}</div>')
        self.alarm(0, "")
        return {"html": transcript.html()}


def _give_up(*signalled: object) -> NoReturn:
    raise ScriptOverran


def _told(error: BaseException, work: Path, experiment: Path) -> str:
    """The error, and the last line of the student's two files that led to it."""
    places = [(f.filename, f.lineno, f.line) for f in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno, error.text))
    said = traceback.format_exception_only(error)[-1].strip()[:500]
    if isinstance(error, SystemExit) and isinstance(error.code, str):
        return "".join(map(prose, error.code.split("\n")))
    if isinstance(error, ScriptOverran):
        said = "It ran out of time. Look for a loop that never ends."
    told = f"<p>The experiment stopped. {escape(said)}</p>"
    for file, line, text in reversed(places):
        code = f"<pre>{escape((text or '').strip())}</pre>"
        if file == str(work):
            return told + prose(f"Line {line} of your file:") + code
        if file == str(experiment):
            return f"{told}<p>Line {line} of experiment.py:</p>{code}"
    return told
