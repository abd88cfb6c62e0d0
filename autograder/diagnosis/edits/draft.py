"""A student's file as text that can be edited, and the statements at which it can be."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from autograder.sandbox.stepping import Definition
from autograder.source.calls import reach
from autograder.source.statements import Broken, parse

#: Longer definitions are not edited.
MOST_CHARACTERS = 12_000
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
BLOCKS = ("body", "orelse", "finalbody")

#: From where to where in the text, and what goes there.
Splice = tuple[int, int, str]


class Edit(NamedTuple):
    line: int
    #: A key of `wording.HINTS`.
    kind: str
    splices: tuple[Splice, ...]
    odds: float = 1

    def clashes_with(self, other: "Edit") -> bool:
        return any(
            (start < last and first < end) or (start, end) == (first, last)
            for start, end, _ in self.splices
            for first, last, _ in other.splices
        )


@dataclass(eq=False)
class Spot:
    """One statement, without the blocks under it."""

    node: ast.stmt
    #: The block in which it stands.
    block: list[ast.stmt]
    outer: "Spot | None"
    #: The top-level statement of which it is a part.
    top: ast.stmt
    lines: range = field(init=False)

    def __post_init__(self) -> None:
        first, body = self.node.lineno, getattr(self.node, "body", None)
        last = body[0].lineno - 1 if body else self.node.end_lineno or first
        self.lines = range(first, max(first, last) + 1)

    def around(self) -> Iterator["Spot"]:
        """The statements that hold it, the nearest first."""
        spot = self.outer
        while spot:
            yield spot
            spot = spot.outer


class Draft:
    """All edits are of the text as it was handed in, so that any of them can be made together."""

    def __init__(self, source: str) -> None:
        self.text = re.sub(r"\r\n?", "\n", source)
        self.lines = self.text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    @cached_property
    def _parsed(self) -> tuple[list[ast.stmt], list[Broken]]:
        return parse(self.text, "<draft>")

    @property
    def tops(self) -> list[ast.stmt]:
        return self._parsed[0]

    def broken_in(self, task: str) -> Broken | None:
        """A syntax error in anything that the task uses."""
        for fault in self._parsed[1]:
            used = self.reach([task])
            above = (line for line in reversed(self.lines[: fault.line]) if re.match(r"\w", line))
            head = re.match(
                r"(?:def|class) +(\w+)|(\w+) *=|(?:from|import) .*?(\w+)\W*$", next(above, "")
            )
            if fault.name in used or (head and head[head.lastindex or 0] in used):
                return fault
        return None

    @cached_property
    def spots(self) -> list[Spot]:
        """Those of the definitions and of the constants, from top to bottom."""
        found = []
        waiting = [Spot(top, self.tops, None, top) for top in self.tops if self._is_editable(top)]
        while waiting:
            found.append(spot := waiting.pop())
            parts = [
                spot.node,
                *getattr(spot.node, "handlers", ()),
                *getattr(spot.node, "cases", ()),
            ]
            for block in (getattr(part, name, []) for part in parts for name in BLOCKS):
                waiting += [Spot(node, block, spot, spot.top) for node in block]
        return sorted(found, key=lambda spot: (spot.node.lineno, spot.node.col_offset))

    def spot_at(self, line: int | None) -> Spot | None:
        return next((spot for spot in reversed(self.spots) if line in spot.lines), None)

    def reach(self, names: Iterable[str]) -> set[str]:
        """These top-level names and all that they use, directly or through others."""
        return set(reach(names, self._uses))

    def start(self, node: Any) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Any) -> int:
        return self._offset(node.end_lineno, node.end_col_offset)

    def of(self, node: Any) -> str:
        return self.text[self.start(node) : self.end(node)]

    def line_start(self, line: int) -> int:
        return self._starts[line - 1]

    def indent(self, node: ast.stmt) -> str:
        line = self.lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def definitions(self, edits: Iterable[Edit]) -> list[Definition]:
        """The top-level statements that these edits change, as they then read."""
        changed: dict[int, list[Splice]] = {}
        for edit in edits:
            top = bisect_right(self._top_starts, edit.splices[0][0]) - 1
            changed.setdefault(top, []).extend(edit.splices)
        found = []
        for top, splices in sorted(changed.items()):
            start, node = self._top_starts[top], self.tops[top]
            end = self.line_start((node.end_lineno or 0) + 1) - 1
            text = self._spliced(start, end, [*splices, *self._docstring_cut(node, splices)])
            found.append((self._line_at(start), text))
        return found

    def as_handed_in(self, edits: Iterable[Edit], line: int) -> int:
        """Edits that add lines move those below them, as far as the end of the definition."""
        for start, end, text in sorted(splice for edit in edits for splice in edit.splices):
            if added := text.count("\n") - self.text.count("\n", start, end):
                top = self.tops[bisect_right(self._top_starts, start) - 1]
                first = self._line_at(start)
                if first < line <= (top.end_lineno or 0) + added:
                    line = max(first, line - added)
        return line

    def change(self, edit: Edit) -> str:
        """The lines that an edit takes away and puts in, as in a diff."""
        first = self._line_at(min(start for start, _, _ in edit.splices))
        last = self._line_at(max(end for _, end, _ in edit.splices))
        old = self.lines[first - 1 : last]
        new = self._spliced(self.line_start(first), self.line_start(last + 1) - 1, edit.splices)
        shown = [f"- {line}" for line in old if line not in new.split("\n")]
        shown += [f"+ {line}" for line in new.split("\n") if line not in old and line.strip()]
        return "\n".join(
            shown or [*(f"- {line}" for line in old), *(f"+ {line}" for line in new.split("\n"))]
        )

    @cached_property
    def _uses(self) -> dict[str, set[str]]:
        uses: dict[str, set[str]] = {}
        for top in self.tops:
            for name in defined_by(top):
                uses.setdefault(name, set()).update(names_in(top))
        return uses

    @cached_property
    def _top_starts(self) -> list[int]:
        firsts = ([top, *getattr(top, "decorator_list", ())] for top in self.tops)
        return [self.line_start(min(node.lineno for node in nodes)) for nodes in firsts]

    def _is_editable(self, top: ast.stmt) -> bool:
        is_small = self.end(top) - self.start(top) <= MOST_CHARACTERS
        return is_small and not top.col_offset and bool(defined_by(top))

    def _docstring_cut(self, node: ast.stmt, splices: list[Splice]) -> list[Splice]:
        """A stub's docstring is most of its text, and reading that again is time lost."""
        match node:
            case ast.FunctionDef(body=[ast.Expr(ast.Constant(str())) as docstring, _, *_]):
                start, end = self.start(docstring), self.end(docstring)
                if all(last <= start or end <= first for first, last, _ in splices):
                    return [(start, end, "0" + "\n" * self.text.count("\n", start, end))]
        return []

    def _spliced(self, start: int, end: int, splices: Iterable[Splice]) -> str:
        parts: list[str] = []
        for first, last, text in sorted(splices, key=lambda splice: splice[:2]):
            parts += self.text[start:first], text
            start = last
        return "".join(parts) + self.text[start:end]

    def _line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def _offset(self, line: int, column: int) -> int:
        """Python counts a column in bytes."""
        text = self.lines[line - 1]
        if not text.isascii():
            column = len(text.encode("utf-8", "replace")[:column].decode("utf-8", "ignore"))
        return self._starts[line - 1] + column


def defined_by(top: ast.stmt) -> list[str]:
    match top:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name), value=ast.expr()):
            return [name]
    return []


@lru_cache(maxsize=1024)
def names_in(node: ast.AST) -> frozenset[str]:
    return frozenset(part.id for part in ast.walk(node) if isinstance(part, ast.Name))
