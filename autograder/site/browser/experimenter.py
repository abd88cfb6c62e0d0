"""Runs experiment.py, or the student's file, in a Python apart from the self-check's."""

import io
import linecache
import runpy
import shutil
import signal
import sys
import traceback
import warnings
from collections.abc import Callable
from html import escape
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from autograder.checks.release import Release
from autograder.sandbox.in_process import Alarm
from autograder.site.browser.transcript import Transcript, picture, prose

#: For one call of the student's, and for the script between two calls.
CALL_SECONDS, SCRIPT_SECONDS = 15, 60
#: For the student's file as a whole.
FILE_SECONDS = 5
NOTHING_PRINTED = (
    "Your file ran, and printed nothing. To try a function, call it inside `print(...)` below "
    "your functions. Such lines cost no marks."
)


class ScriptOverran(BaseException):
    pass


class Experimenter:
    def __init__(self, release: Release, alarm: Alarm, progress: Callable[[str], object]) -> None:
        self.name, self.output = release.lab["name"], release.folder / "output"
        self.work = release.folder / f"{self.name}.py"
        self.experiment = release.folder / "experiment.py"
        self.alarm, self.progress = alarm, progress
        sys.stdin = io.StringIO()
        signal.signal(signal.SIGALRM, _give_up)
        warnings.filterwarnings("ignore", ".* is non-interactive")
        for module in ("matplotlib.figure", "matplotlib.backends.backend_agg"):
            import_module(module)

    def limit(self, seconds: float, task: str) -> None:
        self.alarm(min(seconds, CALL_SECONDS) or SCRIPT_SECONDS, task or "the experiment")

    def run_experiment(self, source: str, script: str) -> dict[str, Any]:
        self.experiment.write_text(script, "utf-8", "replace")
        transcript = Transcript(self.output, changed=self.progress)
        return {"html": self._run(source, self.experiment, SCRIPT_SECONDS, transcript)}

    def run_file(self, source: str) -> dict[str, Any]:
        shown = self._run(source, self.work, FILE_SECONDS, Transcript(self.output))
        return {"html": shown or prose(NOTHING_PRINTED)}

    def _run(self, source: str, script: Path, seconds: float, transcript: Transcript) -> str:
        self.work.write_text(source, "utf-8", "replace")
        sys.modules.pop(self.name, None)
        linecache.clearcache()
        shutil.rmtree(self.output, ignore_errors=True)
        try:
            self.alarm(seconds, script.name)
            with transcript.listening():
                runpy.run_path(str(script), run_name="__main__")
                _add_open_figures(transcript)
        except BaseException as error:
            self.alarm(0, "")
            if not (isinstance(error, SystemExit) and not error.code):
                told = _told(error, self.work, self.experiment)
                transcript.add(f'<div class="note bad">{told}</div>')
        self.alarm(0, "")
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        return transcript.html()


def _add_open_figures(transcript: Transcript) -> None:
    """Those that `plt.show()` would have put in windows."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        for number in pyplot.get_fignums():
            pyplot.figure(number).savefig(png := io.BytesIO(), format="png")
            transcript.add(picture(png.getvalue(), ".png"))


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
        said = "The time ran out. Look for a loop that never ends."
    told = f"<p>It stopped. {escape(said)}</p>"
    for file, line, text in reversed(places):
        code = f"<pre>{escape((text or '').strip())}</pre>"
        if file == str(work):
            return told + prose(f"Line {line} of your file:") + code
        if file == str(experiment):
            return f"{told}<p>Line {line} of experiment.py:</p>{code}"
    return told
