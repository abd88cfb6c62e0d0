"""One call of a task's function."""

import hashlib
import math
import pickle
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from autograder.sandbox.plain import Keywords, Table, call_with

WIDTH = 72


@dataclass(frozen=True, eq=False)
class Call:
    task: str
    args: tuple[Any, ...]
    keywords: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def pickled(self) -> bytes:
        """Whoever unpickles this has their own copy of the arguments to change."""
        return pickle.dumps((*self.args, Keywords(self.keywords)) if self.keywords else self.args)

    @cached_property
    def rows(self) -> int:
        sized = (list, tuple, set, dict, np.ndarray, Table)
        args = [*self.args, *self.keywords.values()]
        return max((len(arg) for arg in args if isinstance(arg, sized)), default=0)

    @cached_property
    def key(self) -> str:
        """Names this call on any machine, whatever its last digits round to."""
        text = repr([self.task, rounded(self.args, 9), *rounded(sorted(self.keywords.items()), 9)])
        return hashlib.sha256(text.encode()).hexdigest()[:12]

    def make(self, function: Callable[..., Any]) -> Any:
        """As a worker would: on a copy of the arguments, with each Table as a DataFrame."""
        return call_with(function, pickle.loads(self.pickled))

    def ask(self, function: Callable[..., Any], *first: Any) -> Any:
        """For the functions of a `Task`, which get the arguments as they are."""
        return function(*first, *self.args, **self.keywords)

    def arguments(self) -> str:
        named = (f"{name}={literal(arg)}" for name, arg in self.keywords.items())
        return ", ".join([*map(literal, self.args), *named])

    @classmethod
    def from_arguments(cls, task: str, text: str) -> "Call":
        """`text` is what `arguments` gave when the lab was built."""
        names = {"np": np, "Table": Table, "call": lambda *args, **named: cls(task, args, named)}
        return eval(f"call({text})", names)

    def code(self, parameters: list[str]) -> str:
        names = [name for name in parameters if name not in self.keywords]
        names += [f"arg{n}" for n in range(len(names), len(self.args))]
        given = dict(zip(names, self.args, strict=False))
        lines = [_assignment(name, arg) for name, arg in {**given, **self.keywords}.items()]
        passed = [*given, *(f"{name}={name}" for name in self.keywords)]
        return "\n".join([*lines, f"print({self.task}({', '.join(passed)}))"])


def pasteable(calls: list[Call], parameters: list[str]) -> str:
    """Code that makes these calls when it is pasted below the student's functions."""
    body = "\n\n".join(call.code(parameters) for call in calls)
    imports = {"np.array(": "import numpy as np\n", "pd.DataFrame(": "import pandas as pd\n"}
    head = "".join(line for use, line in imports.items() if use in body)
    return f"{head}\n{body}".lstrip()


def rounded(value: Any, digits: int) -> Any:
    """Lists and dictionaries of plain values, with this many significant digits in each float."""
    match value:
        case np.ndarray() | np.generic():
            return rounded(value.tolist(), digits)
        case float():
            return float(f"{value:.{digits}g}") + 0.0
        case list() | tuple():
            return [rounded(item, digits) for item in value]
        case dict():
            return {key: rounded(item, digits) for key, item in value.items()}
        case Table():
            return rounded(value.columns, digits)
        case set() | frozenset():
            # A set of strings has another order in each process.
            return sorted((rounded(item, digits) for item in value), key=repr)
    return value


def literal(value: Any) -> str:
    """Python that makes the value."""
    match value:
        case np.ndarray() if value.size == 0:
            return f"np.array([]).reshape{value.shape}"
        case np.ndarray():
            return f"np.array({literal(value.tolist())})"
        case np.generic():
            return literal(value.item())
        case float() if not math.isfinite(value):
            return f'float("{value}")'
        case list():
            return f"[{', '.join(map(literal, value))}]"
        case tuple():
            return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
        case dict():
            return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
        case set() | frozenset():
            items = "{" + ", ".join(sorted(map(literal, value))) + "}" if value else ""
            return items if items and isinstance(value, set) else f"{type(value).__name__}({items})"
        case Table():
            index = "" if value.index is None else f", index={literal(value.index)}"
            return f"Table({literal(value.columns)}{index})"
    return repr(value)


def _assignment(name: str, arg: Any) -> str:
    if isinstance(arg, Table):
        columns = "".join(f"    {key!r}: {literal(cells)},\n" for key, cells in arg.columns.items())
        index = "" if arg.index is None else f", index={arg.index!r}"
        return f"{name} = pd.DataFrame({{\n{columns}}}{index})"
    line = f"{name} = {literal(arg)}"
    if not isinstance(arg, np.ndarray) or len(line) <= WIDTH:
        return line
    if arg.ndim == 1:
        return textwrap.fill(line, WIDTH, subsequent_indent="    ", break_long_words=False)
    rows = "".join(f"    {literal(row)},\n" for row in arg.tolist())
    return f"{name} = np.array([\n{rows}])"
