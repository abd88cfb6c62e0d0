"""Reads what a worker says. A student's code can write any bytes at all in its place."""

import json
from dataclasses import dataclass, field
from typing import Any

from autograder.sandbox.channel import WorkerLost
from autograder.sandbox.plain import NotPlain, from_wire, printable

OUTCOMES = ("returned", "unusable", "raised", "timeout", "memory", "missing", "syntax_error")
MAX_TEXT = 2100


@dataclass(frozen=True)
class Reply:
    #: One of OUTCOMES, or "crashed" or "not_started".
    outcome: str
    value: Any = None
    message: str = ""
    line: int | None = None
    printed: str = ""
    #: A package whose result the code needed, and the line that called it.
    borrowed: tuple[str, int | None] | None = None


@dataclass(frozen=True)
class Loaded:
    #: Where each function starts.
    lines: dict[str, int] = field(default_factory=dict)
    stubs: list[str] = field(default_factory=list)
    #: Top-level statements that did not compile or run, with their lines.
    problems: list[tuple[int, str]] = field(default_factory=list)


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
    borrowed = None
    match message.get("borrowed"):
        case [package, line]:
            borrowed = (_text(package), _line(line))
    printed = _text(message.get("printed"))
    return Reply(str(outcome), value, text, _line(message.get("line")), printed, borrowed)


def read_loaded(message: dict[str, Any]) -> Loaded:
    match message:
        case {"lines": dict(lines), "stubs": list(stubs), "problems": list(problems)}:
            pairs = [pair for pair in problems[:20] if isinstance(pair, list) and len(pair) == 2]
            return Loaded(
                {name: line for name, line in lines.items() if _line(line)},
                stubs,
                [(line, _text(text)) for line, text in pairs if _line(line)],
            )
    raise WorkerLost("timeout" if message.get("outcome") == "timeout" else "crashed")


def _text(value: Any) -> str:
    return printable(value[:MAX_TEXT]) if isinstance(value, str) else ""


def _line(value: Any) -> int | None:
    return value if type(value) is int and 0 < value < 10**7 else None
