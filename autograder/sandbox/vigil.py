"""Inside a worker: tells an endless loop from slow work, long before a call's time is up.

A call is ended early only when its loop is shown to be endless, or when it lingers in a function
that has already hung. Anything else gets all its time.
"""

import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from types import FrameType
from typing import Any

from autograder.sandbox.limit import SMALL_ROWS, Limit
from autograder.sandbox.needs import student_frames
from autograder.sandbox.snapshot import snapshot, without_pythons_own
from autograder.sandbox.work import Work
from autograder.source.loops import Loop, loops_in

#: When a call is looked at, as shares of its time.
LOOKS = (0.015, 0.06, 0.2, 0.5)
#: A look follows the code for so many steps. The time that this may take is given back.
FOLLOWED_STEPS, FOLLOWED_SECONDS = 40_000, 0.02
BYTES_A_STEP, STEPS_A_ROUND, LARGEST_STATE = 40, 100, 100_000
#: No search of a small table has so many rows waiting, however often it comes back to each.
LONGEST_WORK_LIST = 5000


class Vigil:
    """Over one call. `end` ends it, and is given the frame that hangs."""

    def __init__(self, limit: Limit, work: Work, end: Callable[[FrameType], Any]) -> None:
        self.limit, self.work, self.end = limit, work, end
        self.elapsed, self.is_over, self._steps = 0.0, False, 0
        #: The student's frames at the last look, innermost first.
        self._before: list[FrameType] = []

    def wait(self) -> float:
        """Until the next look, or 0 if the time is up."""
        seconds, _, _, leash = self.limit
        times = (*(share * seconds for share in LOOKS), leash / 2, leash, seconds)
        before = self.elapsed
        self.elapsed = min((time for time in times if before < time <= seconds), default=before)
        return self.elapsed - before

    def look(self, frame: FrameType | None) -> float:
        """Says how long to wait for the next."""
        own = student_frames(frame)
        lasting, self._before = [each for each in own if each in self._before], own
        for each in lasting if self.elapsed >= self.limit.leash else ():
            if each.f_code.co_firstlineno in self.limit.stuck:
                self.end(each)
        if wait := self.wait():
            return wait + FOLLOWED_SECONDS * self._follow(own)
        # A large call that runs out of time may only be slow.
        if lasting and self.limit.rows <= SMALL_ROWS:
            self.end(lasting[0])
        return 0

    def close(self) -> None:
        self.is_over = True
        self._before = []
        if self._steps:
            self._spend(self._steps)

    def _follow(self, frames: list[FrameType]) -> bool:
        self._loops = loops_in(self.work.source)
        looping = []
        for frame, loop in product(frames, self._loops.values()):
            if frame.f_lineno in loop.lines:
                if loop.spins:
                    self.end(frame)
                looping.append(frame)
        if not looping or sys.gettrace():
            return False
        #: For each run of a loop, the states that its rounds began in.
        self._runs: dict[tuple[FrameType, Loop], dict[object, object]] = {}
        self._steps = FOLLOWED_STEPS
        for frame in looping:
            frame.f_trace = self._on_step
        sys.settrace(lambda *event: self._spend(1))
        return True

    def _spend(self, steps: int) -> None:
        self._steps = max(self._steps - steps, 0)
        if not self._steps:
            sys.settrace(None)

    def _on_step(self, frame: FrameType, event: str, arg: object) -> Any:
        line = frame.f_lineno
        for run in [run for run in self._runs if run[0] is frame and line not in run[1].lines]:
            del self._runs[run]
        if event == "line" and (loop := self._loops.get(line)):
            seen, is_endless = self._runs.setdefault((frame, loop), {}), False
            with suppress(Exception):
                is_endless = self._overflows(frame, loop, seen) or self._repeats(frame, loop, seen)
            if is_endless:
                self.end(frame)
        self._spend(1)
        return self._on_step

    def _overflows(self, frame: FrameType, loop: Loop, seen: dict[object, Any]) -> bool:
        """Whether the same few rows are being put on its work list over and over."""
        waiting, rows = frame.f_locals.get(loop.work_list or ""), self.limit.rows
        has_hung = frame.f_code.co_firstlineno in self.limit.stuck
        if not (isinstance(waiting, list | deque) and (rows <= SMALL_ROWS or has_hung)):
            return False
        has_grown = len(waiting) > seen.setdefault("length", len(waiting))
        if not has_grown or len(waiting) < LONGEST_WORK_LIST + rows**2:
            return False
        self._spend(len(waiting))
        return set(waiting) <= set(range(rows))

    def _repeats(self, frame: FrameType, loop: Loop, seen: dict[object, Any]) -> bool:
        """Whether this round begins just as an earlier one did."""
        if not loop.repeats or any(self.work.helpers.values()):
            return False
        self._spend(STEPS_A_ROUND)
        # A function inside this one could read any of them.
        ignored = loop.tallies - {*frame.f_code.co_cellvars, *frame.f_code.co_freevars}
        held = {name: value for name, value in frame.f_locals.items() if name not in ignored}
        state = self._snapshot(held, frame)
        if state not in seen:
            seen[state] = None
            return False
        shared = self._snapshot(without_pythons_own(frame.f_globals), frame)
        before, seen[state] = seen[state], shared
        return bool(before == shared)

    def _snapshot(self, values: dict[str, Any], frame: FrameType) -> bytes:
        """What is too large to look at, or cannot be, may be changing. So this raises."""
        if sum(map(sys.getsizeof, values.values())) > LARGEST_STATE:
            raise OverflowError
        state = snapshot(values, frame.f_globals["__name__"])
        self._spend(len(state) // BYTES_A_STEP)
        return state
