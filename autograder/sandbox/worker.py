"""The process that holds a student's code. Nothing that it says is trusted.

Requests arrive as pickles. Each reply is one line of JSON.
"""

import ast
import builtins
import io
import json
import os
import pickle
import random
import sys
import time
import traceback
from base64 import b64encode
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from types import FrameType
from typing import Any, BinaryIO, NoReturn

import numpy as np

from autograder.sandbox.imitation import imitate_confinement
from autograder.sandbox.imports import file_of
from autograder.sandbox.libraries import does_the_work
from autograder.sandbox.limit import Limit
from autograder.sandbox.loader import BrokenDefinition, Loader, describe, stubs_in
from autograder.sandbox.loans import LentFunction, answer_as_lent, containers
from autograder.sandbox.needs import NEEDS, STUDENT_FILE, student_line
from autograder.sandbox.packages import StandardLibraryOnly
from autograder.sandbox.plain import NotPlain, Raised, call_with, to_wire
from autograder.sandbox.stand_ins import Inert
from autograder.sandbox.stepping import Definition, Endless, Stepper, Watcher, memory, redefined
from autograder.sandbox.substitutes import install_substitutes
from autograder.sandbox.vigil import Vigil
from autograder.sandbox.work import Work
from autograder.source.demo_code import calls_nothing

REAL_PRINT = builtins.print
MAX_PRINTED = 1000
END_LINES = 4
#: Formatting an array is slow enough for a forgotten print to cause a timeout. So prints are
#: passed over after this many times MAX_PRINTED.
MOST_DROPPED = 50
BUNCH_SECONDS = 0.03
#: After so many calls that do not end, a trial is given up.
MOST_ENDLESS = 2

#: Starts a countdown of CPU seconds, or with 0 stops it.
Countdown = Callable[[float], object]
TimeUp = Callable[[FrameType | None], None]
Runner = Callable[[Callable[[], Any]], Any]
Terms = dict[str, tuple[list[str], list[str]]]


class Printed(io.RawIOBase):
    """Keeps the start and the end of what is printed."""

    name = "<stdout>"

    def __init__(self) -> None:
        self.clear(0)

    def clear(self, room: int) -> None:
        """It keeps `room` bytes of each, and stops listening once far more has been printed."""
        self.start, self.end, self.room, self.dropped = b"", b"", room, 0

    @property
    def is_listening(self) -> bool:
        return self.dropped < MOST_DROPPED * self.room

    def text(self) -> str:
        """Its first and last few lines."""
        start, end = (part.decode("utf-8", "replace") for part in (self.start, self.end))
        lines = f"{start}\n...\n{end}" if self.dropped else start + end
        kept = lines.rstrip("\n").split("\n")
        if self.dropped or len(kept) > 2 * END_LINES + 1:
            last = kept[END_LINES:][-END_LINES:] if self.is_listening else []
            kept = [*kept[:END_LINES], *["..."] * ("..." not in kept[:END_LINES] + last), *last]
        return "\n".join(kept) + "\n"

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def close(self) -> None:
        pass

    def write(self, data: Any) -> int:
        room = self.room - len(self.start)
        self.start += bytes(data[:room])
        rest = self.end + bytes(data[room:])
        self.end = rest[len(rest) - self.room :] if len(rest) > self.room else rest
        self.dropped += len(rest) - len(self.end)
        return len(data)


class Worker:
    def __init__(self, replies: BinaryIO, timer: Callable[[TimeUp], Countdown]) -> None:
        self.replies = replies
        self.countdown = timer(self._on_alarm)
        self.vigil: Vigil | None = None
        self.printed = Printed()
        self.stream = io.TextIOWrapper(self.printed, "utf-8", "replace", write_through=True)

    def serve(self, requests: BinaryIO, imitates: bool) -> None:
        """With `imitates`, it refuses what confinement would."""
        self.requests, self.setting = requests, ExitStack()
        sys.stdout = sys.stderr = self.stream
        sys.stdin = io.StringIO()
        sys.breakpointhook = lambda *args, **options: None
        sys.setrecursionlimit(3000)
        sys.dont_write_bytecode = True
        vars(builtins).update(print=self._print, display=self._print, get_ipython=Inert("IPython"))
        install_substitutes(os.getcwd())
        sys.meta_path[:] = [StandardLibraryOnly()]
        if imitates:
            imitate_confinement(os.getcwd())
        self._send({"ready": True})
        while True:
            try:
                action, *details = pickle.load(requests)
            except EOFError:
                return
            getattr(self, action)(*details)

    def load(self, work: Work, skip: list[str], bare: bool, seconds: float, terms: Terms) -> None:
        def guard(place: str, node: ast.stmt) -> bool:
            if place in skip or (bare and not calls_nothing(node)):
                return False
            self._send({"at": place})
            return True

        self.countdown(seconds)
        sys.argv[:] = [f"{work.name}.py"]
        self.loader = Loader(work, guard)
        self.setting.enter_context(self.loader.importer.installed())
        if work.on_disk:
            self._save_files()
        self.reload(seconds, terms)

    def reload(self, seconds: float, terms: Terms) -> None:
        random.seed(0)
        np.random.seed(0)
        loader = self.loader
        NEEDS.begin(lambda origin: False)
        self.countdown(seconds)
        self.module = loader.load()
        namespace, file = vars(self.module), loader.file
        loaded = {
            "lines": {t: loader.line_of(loader.misspelt.get(t, t)) for t in loader.work.tasks},
            "stubs": stubs_in(namespace, file),
            "problems": [[f.line, f.message] for f in (*file.broken, *loader.failures)][:20],
            "misspelt": loader.misspelt,
            "forgotten": sorted(loader.importer.forgotten),
            "choices": loader.choices,
        }
        self.lent = [LentFunction(task, *term, self._ask) for task, term in terms.items()]
        spared = [namespace.get(task) for task in loader.work.tasks if task not in terms]
        for function in self.lent:
            function.replace_in(namespace, spared, {f.filename for f in loader.files.values()})
        self.countdown(0)
        self._send(loaded)

    def lend(self, task: str, request: bytes, model: bytes, seconds: float) -> None:
        """Only a worker that holds the master is asked this."""
        reply: dict[str, Any] = {}
        self.countdown(seconds)
        started = time.process_time()
        with suppress(Exception):
            answer = answer_as_lent(vars(self.module)[task], request, pickle.loads(model))
            reply["pickle"] = b64encode(pickle.dumps(answer)).decode()
        self.countdown(0)
        self._send(reply | {"spent": time.process_time() - started})

    def remembers(self, task: str, pickled: bytes, seconds: float) -> None:
        """Where the globals and default arguments are set that a call changes."""
        self.countdown(seconds)
        before = memory(vars(self.module))
        self._outcome(task, pickled, lambda call: call())
        changed = [
            name for name, held in memory(vars(self.module)).items() if held != before.get(name)
        ]
        self.countdown(0)
        self._send({"lines": [self.loader.line_of(name) for name in changed]})

    def trials(
        self,
        task: str,
        trials: list[tuple[list[Definition], list[bytes]]],
        most_steps: int,
        watch: bool,
        seconds: float,
    ) -> None:
        """Each trial makes its calls with some definitions changed."""
        files = {file.filename for file in self.loader.files.values()}
        runs = []
        for definitions, calls in trials:
            self.countdown(seconds)
            replies: list[dict[str, Any]] = []
            with suppress(Exception), redefined(vars(self.module), definitions):
                for pickled in calls:
                    self.printed.clear(0 if definitions else MAX_PRINTED)
                    stepper = (Watcher if watch else Stepper)(files, most_steps)
                    reply = self._with_traces(self._outcome(task, pickled, stepper.run))
                    replies.append(reply | stepper.seen())
                    if sum(reply["outcome"] == "timeout" for reply in replies) == MOST_ENDLESS:
                        break
            runs.append(replies)
        self.countdown(0)
        self._send({"runs": runs})

    def call(self, task: str, calls: list[tuple[bytes, Limit]], listen: bool) -> None:
        """Replies go out in bunches, as waking the grader costs more than most calls do."""
        flushed = time.monotonic()
        for pickled, limit in calls:
            self._write(self._answer(task, pickled, limit, listen))
            if time.monotonic() > flushed + BUNCH_SECONDS:
                self.replies.flush()
                flushed = time.monotonic()
        self.replies.flush()
        self.vigil = None

    def _answer(self, task: str, pickled: bytes, limit: Limit, listen: bool) -> dict[str, Any]:
        self.printed.clear(MAX_PRINTED * listen)
        for lent in self.lent:
            lent.answers.clear()
        self.vigil = vigil = Vigil(limit, self.loader.work, self._hangs_in)
        self.countdown(vigil.wait())
        started = time.process_time()
        reply = self._outcome(task, pickled, lambda call: call())
        vigil.close()
        self.countdown(0)
        reply["spent"] = round(time.process_time() - started, 5)
        return self._with_traces(reply)

    def _outcome(self, task: str, pickled: bytes, run: Runner) -> dict[str, Any]:
        function = vars(self.module).get(task)
        if function is None:
            return {"outcome": "missing"}
        args = pickle.loads(pickled)
        NEEDS.begin(lambda origin: does_the_work(origin, task, self.loader.work.libraries))

        def call() -> dict[str, Any]:
            value = call_with(function, args)
            return {"outcome": "returned", "value": to_wire(value), "containers": containers(value)}

        try:
            return run(call)
        except BaseException as error:
            reply = _failure(error)
            if isinstance(error, NameError) and (why := self.loader.why_unset(error.name or "")):
                reply.update(line=why.line, message=f"{reply['message']}. {why.message}")
            return reply

    def _ask(self, task: str, request: str) -> bytes | None:
        self.replies.write(f"?{task} {request}\n".encode("ascii"))
        self.replies.flush()
        return pickle.load(self.requests)[1]

    def _save_files(self) -> None:
        """For code that finds its own files by their paths."""
        files = self.loader.files
        for name, file in files.items():
            if len(files) > 1 or "__file__" in file.source:
                path = Path(file_of(name, files))
                with suppress(OSError):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_text(file.source, "utf-8", "replace")

    def _with_traces(self, reply: dict[str, Any]) -> dict[str, Any]:
        if self.printed.start:
            reply["printed"] = self.printed.text()
        if NEEDS.first:
            reply["need"] = [NEEDS.first.origin, NEEDS.first.line]
        return reply

    def _print(self, *values: Any, file: Any = None, **options: Any) -> None:
        if self.printed.is_listening or (file or sys.stdout) is not self.stream:
            REAL_PRINT(*values, file=file, **options)

    def _on_alarm(self, frame: FrameType | None) -> None:
        if not (vigil := self.vigil):
            self._time_up(frame)
        elif not vigil.is_over:
            self.countdown(vigil.look(frame) or self._time_up(frame))

    def _hangs_in(self, frame: FrameType) -> NoReturn:
        self._time_up(frame, stuck=frame.f_code.co_firstlineno)

    def _time_up(self, frame: FrameType | None, **details: object) -> NoReturn:
        # An exception could be caught by the very loop that it should end.
        reply = {"outcome": "timeout", "line": student_line(frame), **details}
        self._send(self._with_traces(reply))
        os._exit(0)

    def _send(self, reply: dict[str, Any]) -> None:
        self._write(reply)
        self.replies.flush()

    def _write(self, reply: dict[str, Any]) -> None:
        try:
            line = json.dumps(reply)
        except ValueError:
            line = json.dumps({"outcome": "unusable", "message": "it holds a huge number"})
        self.replies.write(line.encode("ascii") + b"\n")


def _failure(error: BaseException) -> dict[str, Any]:
    frames = list(traceback.walk_tb(error.__traceback__))
    lines = [line for frame, line in frames if frame.f_code.co_filename == STUDENT_FILE]
    reply: dict[str, Any] = {"outcome": "raised", "message": describe(error)}
    reply["line"] = lines[-1] if lines else None
    reply["kinds"] = Raised.of(error).kinds
    match error:
        case NotPlain():
            reply.update(outcome="unusable", message=str(error))
        case BrokenDefinition():
            reply.update(outcome="syntax_error", message=str(error), line=error.line)
        case MemoryError():
            reply.update(outcome="memory")
        case Endless():
            reply.update(outcome="timeout", message="", kinds=[])
    return reply
