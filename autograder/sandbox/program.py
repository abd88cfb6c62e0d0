"""A student's file as the trusted side sees it: functions to call, which may not return."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from autograder.sandbox import USUAL_PACKAGES
from autograder.sandbox.channel import Channel, WorkerLost
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.replies import Loaded, Reply, parse, read_loaded, read_reply

#: For each top-level statement that the functions need, and for parsing the file.
LOAD_SECONDS = 2.0
MAX_LOAD_ATTEMPTS = 10
MAX_LOAD_STEPS = 5000
#: Stands before each cell in the source of a notebook.
CELL_START = re.compile(r"# Cell (\d+)")


@dataclass(frozen=True)
class Work:
    #: The lab's name, which is also the module's.
    name: str
    source: str
    tasks: list[str]
    helpers: dict[str, str] = field(default_factory=dict)
    packages: list[str] = field(default_factory=lambda: list(USUAL_PACKAGES))


class Program:
    """After a crash or a timeout, the next call gets a fresh worker."""

    def __init__(self, work: Work, launcher: Launcher) -> None:
        self.work, self.launcher = work, launcher
        self.loaded = Loaded()
        self._channel: Channel | None = None
        self._skipped: set[str] = set()
        self._unloadable: str | None = None

    def call(self, task: str, pickled_args: bytes, seconds: float, listen: bool = False) -> Reply:
        """With `listen`, the reply holds what the function printed."""
        # A worker that was ended from outside must cost no mark. A real crash happens again.
        for _ in range(2):
            try:
                return next(self._replies(task, [(pickled_args, seconds)], listen))
            except WorkerLost as lost:
                outcome = lost.outcome
            if outcome != "crashed":
                break
        return Reply(outcome, message="it is too large" if outcome == "unusable" else "")

    def call_all(self, task: str, calls: list[tuple[bytes, float]], listen: bool) -> list[Reply]:
        """Quicker than one by one. If the worker is lost, the replies stop short."""
        replies: list[Reply] = []
        with suppress(WorkerLost):
            replies.extend(self._replies(task, calls, listen))
        return replies

    def _replies(
        self, task: str, calls: list[tuple[bytes, float]], listen: bool
    ) -> Iterator[Reply]:
        try:
            channel = self._connect()
            if task in self.loaded.stubs:
                yield from [Reply("not_started")] * len(calls)
                return
            channel.send(("call", task, calls, listen))
            # Replies come in bunches, so the worker may be further on than the next one.
            seconds = max(seconds for _, seconds in calls)
            for _ in calls:
                reply = read_reply(parse(channel.receive(seconds)))
                if reply.outcome in ("timeout", "memory"):
                    self.close()
                yield reply
                if not channel.open:
                    return
        except WorkerLost:
            self.close()
            raise

    def tasks_used(self) -> dict[str, list[str]]:
        """For each task, the other tasks that its code calls."""
        try:
            channel = self._connect()
            channel.send(("uses",))
            uses = parse(channel.receive(LOAD_SECONDS))["uses"]
            return {task: [t for t in self.work.tasks if t in uses[task]] for task in uses}
        except (WorkerLost, KeyError, TypeError, IndexError):
            self.close()
            return {}

    def line_text(self, line: int | None) -> str:
        return self._lines[line - 1].strip()[:200] if line and line <= len(self._lines) else ""

    def place(self, line: int | None) -> str:
        """A line as the student would look for it: in a notebook, counted within its cell."""
        if not line:
            return ""
        for offset, text in enumerate(reversed(self._lines[: line - 1]), start=1):
            if cell := CELL_START.fullmatch(text):
                return f"Line {offset} of cell {cell[1]}"
        return f"Line {line}"

    def mentions(self, word: str) -> bool:
        texts = (self.work.source, *self.work.helpers.values())
        return word.isidentifier() and any(re.search(rf"\b{word}\b", text) for text in texts)

    def remarks(self) -> list[str]:
        """About top-level code that did not run. Loading comes before any call, so it is safe to
        show: no input can have been smuggled into it."""
        places = [re.fullmatch(rf"{self.work.name}:([0-9]{{1,7}}):\d+", p) for p in self._skipped]
        hung = [(int(p[1]), "it did not finish, so it was left out") for p in places if p]
        return [
            f"{self.place(line)}: {text}" for line, text in sorted([*self.loaded.problems, *hung])
        ]

    def reload(self) -> None:
        """Forget the global variables and default arguments that earlier calls changed."""
        if self._channel and self._channel.open:
            try:
                self._load(self._channel, ("reload",))
            except WorkerLost:
                self.close()

    def close(self) -> None:
        """End the worker, and with it everything that it has seen."""
        if self._channel:
            self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @cached_property
    def _lines(self) -> list[str]:
        return self.work.source.split("\n")

    def _connect(self) -> Channel:
        while not (self._channel and self._channel.open):
            if self._unloadable:
                raise WorkerLost(self._unloadable)
            self._channel = self.launcher.launch()
            try:
                request = ("load", vars(self.work), self._skipped, LOAD_SECONDS)
                self.loaded = self._load(self._channel, request)
            except WorkerLost as lost:
                self.close()
                if self._place in self._skipped or len(self._skipped) == MAX_LOAD_ATTEMPTS:
                    self._unloadable = lost.outcome
                self._skipped.add(self._place)
        return self._channel

    def _load(self, channel: Channel, request: tuple[object, ...]) -> Loaded:
        self._place = ""
        channel.send(request)
        for _ in range(MAX_LOAD_STEPS):
            message = parse(channel.receive(LOAD_SECONDS))
            if "at" not in message:
                return read_loaded(message)
            self._place = str(message["at"])[:200]
        raise WorkerLost("timeout")
