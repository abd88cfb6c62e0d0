"""Shares out Gradescope's time. The grader limits each call, but slow calls add up."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from autograder.sandbox import STUDENT
from autograder.sandbox.channel import Channel, WorkerLost
from autograder.sandbox.launcher import ForkingLauncher


class OutOfTime(Exception):
    pass


@contextmanager
def until(deadline: float) -> Iterator[None]:
    """Raises OutOfTime inside the block when the monotonic clock reaches the deadline."""

    def ring(*details: object) -> NoReturn:
        raise OutOfTime

    if (left := deadline - time.monotonic()) <= 0:
        raise OutOfTime
    signal.signal(signal.SIGALRM, ring)
    # It rings again each second, in case something swallows the exception.
    signal.setitimer(signal.ITIMER_REAL, left, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


class Timetable:
    """A task may use any time that is left, except a little for each task after it."""

    def __init__(self, tasks: list[str], end: float) -> None:
        reserve = (end - time.monotonic()) / (2 * len(tasks))
        self.end = end
        self.ends = {task: end - reserve * later for later, task in enumerate(reversed(tasks))}
        #: The tasks that had a call stopped by this clock, and not by the lab's own limit.
        self.cut_short: set[str] = set()


class TimedLauncher(ForkingLauncher):
    timetable: Timetable | None = None

    def launch(self, slot: int = STUDENT) -> Channel:
        channel, timetable = super().launch(slot), self.timetable
        return TimedChannel(channel, timetable) if timetable and slot == STUDENT else channel


class TimedChannel(Channel):
    def __init__(self, channel: Channel, timetable: Timetable) -> None:
        self.channel, self.timetable = channel, timetable
        self.task = ""

    def send(self, request: tuple[Any, ...]) -> None:
        if request[0] != "answer":
            self.task = request[1] if request[0] == "call" else ""
        self.channel.send(request)

    def receive(self, seconds: float, resume: bool = False) -> bytes:
        timetable = self.timetable
        try:
            with until(timetable.ends.get(self.task, timetable.end)):
                return self.channel.receive(seconds, resume)
        except OutOfTime:
            # If even loading the file is stopped, any task may have suffered.
            timetable.cut_short.update([self.task] if self.task else timetable.ends)
            raise WorkerLost("timeout") from None

    def close(self) -> None:
        self.open = False
        self.channel.close()
