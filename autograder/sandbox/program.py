"""A student's file as the trusted side sees it: functions to call, which may not return."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, Protocol

from autograder.sandbox import STUDENT
from autograder.sandbox.channel import Channel, WorkerLost
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.libraries import does_the_work
from autograder.sandbox.limit import Limit
from autograder.sandbox.needs import STUDENT_FILE
from autograder.sandbox.replies import Loaded, Reply, parse, read_loaded, read_reply
from autograder.sandbox.work import Work
from autograder.source.cells import Cells
from autograder.source.reading import Reading

#: CPU time for the whole file, at each attempt to load it. The statement that an attempt ends in
#: is left out of the next, and the last runs only what calls nothing.
LOAD_SECONDS = (4.0, 2.0, 1.0, 1.0, 1.0, 1.0, 1.0)


class AnyLoan(Protocol):
    terms: dict[str, tuple[list[str], list[str]]]

    def answer(self, task: str, request: bytes) -> tuple[bytes | None, float]: ...


class Program(AbstractContextManager["Program"]):
    """After a crash or a timeout, the next call gets a fresh worker."""

    def __init__(self, work: Work, launcher: Launcher, slot: int = STUDENT) -> None:
        self.work, self.launcher, self.slot = work, launcher, slot
        self.loaded = Loaded()
        self.loan: AnyLoan | None = None
        self._channel: Channel | None = None
        self._skipped: list[str] = []
        self._timeouts, self._is_second_try = 0, False
        self._unloadable: str | None = None

    def read_as(self, reading: Reading) -> "Program":
        """The same work in another reading. What has hung once is not tried again."""
        other = Program(replace(self.work, reading=reading), self.launcher)
        other._skipped = list(self._skipped)
        return other

    def load(self) -> Loaded:
        with suppress(WorkerLost):
            self._connect()
        return self.loaded

    def take_loan(self, loan: AnyLoan | None) -> None:
        if loan is not self.loan:
            self.loan = loan
            self.reload()

    def call(self, task: str, pickled_args: bytes, limit: Limit, listen: bool = False) -> Reply:
        """With `listen`, the reply holds what the function printed."""
        # A worker that was ended from outside must cost no mark. A real crash happens again.
        for _ in range(2):
            try:
                return next(self._replies(task, [(pickled_args, limit)], listen))
            except WorkerLost as lost:
                outcome = lost.outcome
            if outcome != "crashed":
                break
        return Reply(outcome, message="it is too large" if outcome == "unusable" else "")

    def call_all(self, task: str, calls: list[tuple[bytes, Limit]], listen: bool) -> list[Reply]:
        """Quicker than one by one. If the worker is lost, the replies stop short."""
        replies: list[Reply] = []
        with suppress(WorkerLost):
            replies.extend(self._replies(task, calls, listen))
        return replies

    def request(self, request: tuple[Any, ...], seconds: float) -> dict[str, Any]:
        try:
            channel = self._connect()
            channel.send(request)
            return parse(self._next_reply(channel, seconds))
        except WorkerLost:
            self.close()
            raise

    def line_text(self, line: int | None) -> str:
        lines = self.work.source.split("\n")
        return lines[line - 1].strip()[:200] if line and line <= len(lines) else ""

    def lines_around(self, line: int, each_way: int) -> list[tuple[int, str]]:
        """With their numbers as the student sees them, as far as an empty line or a cell's end."""
        lines, offset = self.work.source.split("\n"), self.cells.start(line)
        near = {line: lines[line - 1]}
        for step in (-1, 1):
            for other in range(line + step, line + step * (each_way + 1), step):
                is_code = 0 < other <= len(lines) and other not in self.cells.marks
                if not is_code or not lines[other - 1].strip() or '"""' in lines[other - 1]:
                    break
                near[other] = lines[other - 1]
        return [(number - offset, near[number].rstrip()[:200]) for number in sorted(near)]

    def place(self, line: int | None) -> str:
        return self.cells.place(line) if line else ""

    def mentions(self, word: str) -> bool:
        texts = (self.work.source, *self.work.helpers.values())
        return word.isidentifier() and any(re.search(rf"\b{word}\b", text) for text in texts)

    @property
    def lines_left_out(self) -> list[int]:
        """Where the top-level statements stand that did not finish."""
        places = (re.fullmatch(rf"{STUDENT_FILE}:([0-9]{{1,7}}):\d+", p) for p in self._skipped)
        return [int(place[1]) for place in places if place]

    @cached_property
    def cells(self) -> Cells:
        return Cells(self.work.source)

    def reload(self) -> None:
        """Forget the global variables and default arguments that earlier calls changed."""
        if self._channel and self._channel.open:
            try:
                self._load(self._channel, "reload")
            except WorkerLost:
                self.close()

    def close(self) -> None:
        """End the worker, and with it everything that it has seen."""
        if self._channel:
            self._channel.close()

    def __exit__(self, *error: object) -> None:
        self.close()

    def _replies(
        self, task: str, calls: list[tuple[bytes, Limit]], listen: bool
    ) -> Iterator[Reply]:
        try:
            channel = self._connect()
            if task in self.loaded.stubs:
                yield from [Reply("not_started")] * len(calls)
                return
            channel.send(("call", task, calls, listen))
            # Replies come in bunches, so the worker may be further on than the next one.
            seconds = max(limit.seconds for _, limit in calls)
            for _ in calls:
                reply = read_reply(parse(self._next_reply(channel, seconds)))
                if reply.outcome in ("timeout", "memory"):
                    self.close()
                if reply.need and does_the_work(reply.need.origin, task, self.work.libraries):
                    reply = replace(reply, need=replace(reply.need, does_the_work=True))
                yield reply
                if not channel.open:
                    return
        except WorkerLost:
            self.close()
            raise

    def _next_reply(self, channel: Channel, seconds: float) -> bytes:
        """Lent functions get as much time for one call as the student's code does."""
        line, lent_seconds = channel.receive(seconds), 0.0
        while self.loan and line.startswith(b"?"):
            task, _, request = line[1:].partition(b" ")
            answer, spent = self.loan.answer(task.decode("ascii", "replace"), request)
            if (lent_seconds := lent_seconds + spent) > seconds:
                raise WorkerLost("timeout")
            channel.send(("answer", answer))
            line = channel.receive(seconds, resume=True)
        return line

    def _connect(self) -> Channel:
        while not (self._channel and self._channel.open):
            if self._unloadable:
                raise WorkerLost(self._unloadable)
            self._channel = self.launcher.launch(self.slot)
            is_last = len(self._skipped) == len(LOAD_SECONDS) - 1
            try:
                self.loaded = self._load(self._channel, "load", self.work, self._skipped, is_last)
            except WorkerLost as lost:
                self.close()
                # A worker that was ended from outside must cost no statement.
                if lost.outcome == "crashed" and not self._is_second_try:
                    self._is_second_try = True
                    continue
                self._is_second_try = False
                if is_last or self._place in self._skipped:
                    self._unloadable = lost.outcome
                else:
                    self._skipped.append(self._place)
                    self._timeouts += lost.outcome == "timeout"
        return self._channel

    def _load(self, channel: Channel, action: str, *details: object) -> Loaded:
        self._place, seconds = "", LOAD_SECONDS[self._timeouts]
        channel.send((action, *details, seconds, self.loan.terms if self.loan else {}))
        message = parse(channel.receive(seconds))
        while "at" in message:
            self._place = str(message["at"])[:200]
            message = parse(channel.receive(seconds, resume=True))
        return read_loaded(message)
