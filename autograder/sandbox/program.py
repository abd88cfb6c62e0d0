"""A student's file as the trusted side sees it: functions to call, which may not return."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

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
    packages: list[str] = field(default_factory=lambda: ["numpy", "pandas"])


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
        reply = self._call(task, pickled_args, seconds, listen)
        # A worker that was ended from outside must cost no mark. A real crash happens again.
        if reply.outcome == "crashed":
            reply = self._call(task, pickled_args, seconds, listen)
        return reply

    def _call(self, task: str, pickled_args: bytes, seconds: float, listen: bool) -> Reply:
        try:
            channel = self._connect()
            if task in self.loaded.stubs:
                return Reply("not_started")
            channel.send(("call", task, pickled_args, seconds, listen))
            reply = read_reply(parse(channel.receive(seconds)))
        except WorkerLost as lost:
            self.close()
            return Reply(lost.outcome, message="it is too large" * (lost.outcome == "unusable"))
        if reply.outcome in ("timeout", "memory"):
            self.close()
        return reply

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
                self._load(self._channel)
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
                self.loaded = self._load(self._channel)
            except WorkerLost as lost:
                self.close()
                if self._place in self._skipped or len(self._skipped) == MAX_LOAD_ATTEMPTS:
                    self._unloadable = lost.outcome
                self._skipped.add(self._place)
        return self._channel

    def _load(self, channel: Channel) -> Loaded:
        self._place = ""
        channel.send(("load", vars(self.work), self._skipped, LOAD_SECONDS))
        for _ in range(MAX_LOAD_STEPS):
            message = parse(channel.receive(LOAD_SECONDS))
            if "at" not in message:
                return read_loaded(message)
            self._place = str(message["at"])[:200]
        raise WorkerLost("timeout")
