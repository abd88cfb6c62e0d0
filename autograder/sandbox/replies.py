"""Reads what a worker says. A student's code can write any bytes at all in its place."""

import json
from dataclasses import dataclass, field
from typing import Any

from autograder.sandbox.channel import WorkerLost
from autograder.sandbox.loans import CONTAINERS
from autograder.sandbox.plain import NotPlain, from_wire, printable
from autograder.source.reading import CHOICES

OUTCOMES = ("returned", "unusable", "raised", "timeout", "memory", "missing", "syntax_error")
MAX_TEXT = 2100


@dataclass(frozen=True)
class Need:
    """A value that the code needed from a package that is not there."""

    #: A dotted name, such as "sklearn.cluster.DBSCAN".
    origin: str
    line: int | None
    #: Whether it would have done the task's own work.
    does_the_work: bool = False

    @property
    def package(self) -> str:
        return self.origin.partition(".")[0]


@dataclass(frozen=True)
class Reply:
    #: One of OUTCOMES, or "crashed" or "not_started".
    outcome: str
    value: Any = None
    message: str = ""
    line: int | None = None
    printed: str = ""
    need: Need | None = None
    #: What the value came in, outermost first.
    containers: tuple[str, ...] = ()
    #: The names of the exception's class, and of those above it.
    kinds: tuple[str, ...] = ()
    #: CPU seconds, by the worker's own account.
    spent: float = field(default=0, compare=False)
    #: The first line of the function in which it hung.
    stuck: int | None = None


@dataclass(frozen=True)
class Loaded:
    #: Where each task starts.
    lines: dict[str, int] = field(default_factory=dict)
    stubs: list[str] = field(default_factory=list)
    #: Top-level statements that did not compile or run, with their lines.
    problems: list[tuple[int, str]] = field(default_factory=list)
    #: For a task whose name is misspelt, the function that takes its place.
    misspelt: dict[str, str] = field(default_factory=dict)
    #: Imported modules that are no known package, and were not handed in.
    forgotten: list[str] = field(default_factory=list)
    #: The fields of a Reading that could make a difference.
    choices: list[str] = field(default_factory=list)


def parse(line: bytes) -> dict[str, Any]:
    try:
        message = json.loads(line.decode("ascii"))
    except (ValueError, RecursionError):
        raise WorkerLost("crashed") from None
    if not isinstance(message, dict):
        raise WorkerLost("crashed")
    return message


def read_reply(message: dict[str, Any]) -> Reply:
    outcome = message.get("outcome")
    if outcome not in OUTCOMES:
        raise WorkerLost("crashed")
    text = _text(message.get("message"))
    try:
        value = from_wire(message.get("value"))
    except NotPlain as error:
        outcome, value, text = "unusable", None, str(error)
    need = None
    match message.get("need"):
        case [origin, line]:
            need = Need(_text(origin), read_line(line))
    line, printed = read_line(message.get("line")), _text(message.get("printed"))
    containers = tuple(name for name in _words(message.get("containers")) if name in CONTAINERS)
    kinds = tuple(_words(message.get("kinds"))[:20])
    spent = spent if type(spent := message.get("spent")) is float and 0 < spent < 1e6 else 0
    stuck = read_line(message.get("stuck"))
    return Reply(str(outcome), value, text, line, printed, need, containers, kinds, spent, stuck)


def read_loaded(message: dict[str, Any]) -> Loaded:
    match message:
        case {"lines": dict(lines), "problems": list(problems), "misspelt": dict(misspelt)}:
            pairs = [pair for pair in problems[:20] if isinstance(pair, list) and len(pair) == 2]
            return Loaded(
                {name: line for name, line in lines.items() if read_line(line)},
                _words(message.get("stubs")),
                [(line, _text(text)) for line, text in pairs if read_line(line)],
                {task: _text(name)[:100] for task, name in misspelt.items()},
                _words(message.get("forgotten"))[:20],
                [choice for choice in CHOICES if choice in _words(message.get("choices"))],
            )
    raise WorkerLost("timeout" if message.get("outcome") == "timeout" else "crashed")


def _text(value: Any) -> str:
    return printable(value[:MAX_TEXT]) if isinstance(value, str) else ""


def _words(value: Any) -> list[str]:
    return [_text(word) for word in value] if isinstance(value, list) else []


def read_line(value: Any) -> int | None:
    return value if type(value) is int and 0 < value < 10**7 else None
