"""One call of a task's function."""

import hashlib
import pickle
import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from autograder.sandbox.plain import Table

WIDTH = 72


@dataclass(frozen=True, eq=False)
class Call:
    task: str
    args: tuple[Any, ...]

    @cached_property
    def pickled(self) -> bytes:
        """Whoever unpickles this has their own copy of the arguments to change."""
        return pickle.dumps(self.args)

    @cached_property
    def rows(self) -> int:
        sized = (list, tuple, np.ndarray, Table)
        return max((len(arg) for arg in self.args if isinstance(arg, sized)), default=0)

    @property
    def key(self) -> str:
        """Names this call on any machine, whatever its last digits round to."""
        text = repr([self.task, rounded(self.args, 9)])
        return hashlib.sha256(text.encode()).hexdigest()[:12]

    def code(self, parameters: list[str]) -> str:
        names = [*parameters, *(f"arg{n}" for n in range(len(parameters), len(self.args)))]
        given = dict(zip(names, self.args, strict=False))
        lines = [_assignment(name, arg) for name, arg in given.items()]
        return "\n".join([*lines, f"print({self.task}({', '.join(given)}))"])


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
    return value


def _assignment(name: str, arg: Any) -> str:
    if isinstance(arg, Table):
        columns = "".join(f"    {key!r}: {cells!r},\n" for key, cells in arg.columns.items())
        index = "" if arg.index is None else f", index={arg.index!r}"
        return f"{name} = pd.DataFrame({{\n{columns}}}{index})"
    if not isinstance(arg, np.ndarray):
        return f"{name} = {rounded(arg, 17)!r}"
    if arg.size == 0:
        return f"{name} = np.array([]).reshape{arg.shape}"
    line = f"{name} = np.array({arg.tolist()!r})"
    if len(line) <= WIDTH:
        return line
    if arg.ndim == 1:
        return textwrap.fill(line, WIDTH, subsequent_indent="    ", break_long_words=False)
    rows = "".join(f"    {row!r},\n" for row in arg.tolist())
    return f"{name} = np.array([\n{rows}])"
