"""Notices when a student's code needs a value from a package that is not there."""

import sys
from collections.abc import Callable
from traceback import walk_stack
from types import FrameType
from typing import Any

#: The name under which the student's own file is compiled.
STUDENT_FILE = "<submission>"


class Unavailable(ImportError):
    def __init__(self, origin: str, line: int | None = None) -> None:
        super().__init__(f"{origin.partition('.')[0]} is not available in this lab")
        #: A dotted name, such as "sklearn.cluster.DBSCAN".
        self.origin = origin
        self.line = line or student_line(sys._getframe())
        NEEDS.first, NEEDS.count = NEEDS.first or self, NEEDS.count + 1


class Needs:
    """Those of one call. They are kept here, as the student's code may catch the error."""

    def __init__(self) -> None:
        self.begin(lambda origin: False)

    def begin(self, is_own_work: Callable[[str], bool]) -> None:
        self.is_own_work = is_own_work
        self.first: Unavailable | None = None
        self.count = 0
        self.marks: list[tuple[int, Unavailable | None]] = []


NEEDS = Needs()


class PassingOver:
    """A statement under this is passed over if it needs what is not there."""

    def __init__(self, forgets: bool) -> None:
        """With `forgets`, that need is never taken for the cause of a failure."""
        self.forgets = forgets

    def __enter__(self) -> None:
        NEEDS.marks.append((NEEDS.count, NEEDS.first))

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> bool:
        count, first = NEEDS.marks.pop() if NEEDS.marks else (0, None)
        if self.forgets:
            NEEDS.first = first
        # A name is missing if the statement that sets it was passed over.
        return NEEDS.count > count or (NEEDS.count > 0 and isinstance(error, NameError))


def student_frames(frame: FrameType | None) -> list[FrameType]:
    """Those of the student's file on the call stack, from `frame` outwards."""
    frames = (each for each, _ in walk_stack(frame)) if frame else ()
    return [each for each in frames if each.f_code.co_filename == STUDENT_FILE]


def student_line(frame: FrameType | None) -> int | None:
    """The line of the student's file that is nearest to `frame` on the call stack."""
    return next((each.f_lineno for each in student_frames(frame)), None)
