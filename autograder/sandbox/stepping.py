"""Inside a worker: runs the student's code with some definitions changed, and counts its steps."""

import __future__

import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager, suppress
from functools import lru_cache
from traceback import walk_stack
from types import CodeType, FrameType, FunctionType
from typing import Any, TypeGuard

import numpy as np

from autograder.sandbox.loans import LentFunction
from autograder.sandbox.needs import STUDENT_FILE, student_frames, student_line

#: A top-level statement's first line, and its new text.
Definition = tuple[int, str]
#: The calls are small, and a browser's stack is too.
MOST_DEPTH = 200
#: A name's values are looked at in the first few runs of its function.
LOOKS = 3


class Endless(BaseException):
    pass


class Stepper:
    """Ends a call after so many lines of the student's code. A count repeats; a time does not."""

    def __init__(self, files: Set[str], most: int) -> None:
        self.files, self.most = files, most
        self.steps = self.calls = 0

    def run(self, call: Callable[[], Any]) -> Any:
        tracer, limit = sys.gettrace(), sys.getrecursionlimit()
        sys.setrecursionlimit(len([*walk_stack(sys._getframe())]) + MOST_DEPTH)
        sys.settrace(self._on_call)
        try:
            return call()
        finally:
            sys.settrace(tracer)
            sys.setrecursionlimit(limit)

    def seen(self) -> dict[str, Any]:
        return {"steps": self.steps, "calls": self.calls}

    def _on_call(self, frame: FrameType, event: str, arg: object) -> Any:
        self.calls += 1
        return self._on_step if frame.f_code.co_filename in self.files else None

    def _on_step(self, frame: FrameType, event: str, arg: object) -> Any:
        self.steps += 1
        if self.steps > self.most:
            raise Endless
        return frame.f_trace


class Watcher(Stepper):
    """Also notes which lines run, what each name holds, and where a NaN first arises."""

    def __init__(self, files: Set[str], most: int) -> None:
        super().__init__(files, most)
        self.lines: set[int] = set()
        self.kinds: set[tuple[str, str]] = set()
        self.nan_line: int | None = None
        #: The lines that it kept coming back to, if it did not end.
        self.circuit: set[int] = set()
        self._looks: dict[CodeType, int] = {}
        self._late: dict[FrameType, set[int]] = {}

    def run(self, call: Callable[[], Any]) -> Any:
        with np.errstate(invalid="call", call=self._on_nan):
            return super().run(call)

    def seen(self) -> dict[str, Any]:
        found = {"lines": [*self.lines], "kinds": [*self.kinds], "circuit": [*self.circuit]}
        return super().seen() | found | {"nan_line": self.nan_line}

    def _on_nan(self, *details: object) -> None:
        self.nan_line = self.nan_line or student_line(sys._getframe())

    def _on_step(self, frame: FrameType, event: str, arg: object) -> Any:
        code = frame.f_code
        if code.co_filename == STUDENT_FILE:
            self.lines.add(frame.f_lineno)
            if frame in self._late:
                self._late[frame].add(frame.f_lineno)
            if event == "return" and self._looks.get(code, 0) < LOOKS:
                self._look(frame)
        if self.steps == self.most // 2:
            self._late = {outer: set() for outer in student_frames(frame)}
        elif self.steps == self.most:
            # The loop is in the innermost function that has not returned for half of the time.
            own = student_frames(frame)
            self.circuit = next((self._late[each] for each in own if each in self._late), set())
            for each in own:
                self._look(each)
        return super()._on_step(frame, event, arg)

    def _look(self, frame: FrameType) -> None:
        self._looks[frame.f_code] = self._looks.get(frame.f_code, 0) + 1
        for name, value in frame.f_locals.items():
            self.kinds.add((name, _kind(value)))
            if type(value) in (list, tuple, str, dict, set) and not value:
                self.kinds.add((name, "empty"))


def _kind(value: object) -> str:
    if isinstance(value, np.ndarray):
        return "matrix" if value.ndim > 1 else "vector"
    if isinstance(value, np.generic):
        value = value.item()
    return type(value).__name__


@contextmanager
def redefined(namespace: dict[str, Any], definitions: Iterable[Definition]) -> Iterator[None]:
    """The old function changes too, as it may be held under any name."""
    before = dict(namespace)
    changed: list[tuple[FunctionType, CodeType, Any]] = []
    try:
        for code in map(_compiled, definitions):
            exec(code, namespace)
            for name in code.co_names:
                old, new = before.get(name), namespace.get(name)
                if isinstance(old, LentFunction):
                    namespace[name] = old
                elif _is_plain(old) and _is_plain(new) and old is not new:
                    changed.append((old, old.__code__, old.__defaults__))
                    old.__code__, old.__defaults__ = new.__code__, new.__defaults__
        yield
    finally:
        for function, code, defaults in reversed(changed):
            function.__code__, function.__defaults__ = code, defaults
        namespace.clear()
        namespace.update(before)


def _is_plain(value: Any) -> TypeGuard[FunctionType]:
    return type(value) is FunctionType and not value.__closure__


@lru_cache(maxsize=64)
def _compiled(definition: Definition) -> CodeType:
    line, text = definition
    flags = __future__.annotations.compiler_flag
    return compile("\n" * (line - 1) + text, STUDENT_FILE, "exec", flags, dont_inherit=True)


def memory(namespace: dict[str, Any]) -> dict[str, bytes]:
    """What each global name holds. A function holds its default arguments."""
    held = {}
    for name, value in list(namespace.items()):
        with suppress(Exception):
            held[name] = pickle.dumps(value.__defaults__ if type(value) is FunctionType else value)
    return held
