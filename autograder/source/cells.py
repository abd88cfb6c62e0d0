"""The comment that stands before each cell, once a notebook has become one source."""

import re
from bisect import bisect_left
from dataclasses import dataclass

_MARK = re.compile(
    r"^# Cell (\d{1,6})(?:, run as number (\d{1,9}))?(, not run in the kernel)?"
    r"(?:, not code, defines ([\w ]+))?$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class CellMark:
    number: int
    #: Given only where the cells were not run from top to bottom.
    run: int = 0
    #: Its magic, such as %%writefile, defines nothing in the kernel.
    aside: bool = False
    #: The functions that stand in it, if it is a Markdown or raw cell.
    stranded: tuple[str, ...] = ()

    def __str__(self) -> str:
        return (
            f"# Cell {self.number}"
            + f", run as number {self.run}" * bool(self.run)
            + ", not run in the kernel" * self.aside
            + f", not code, defines {' '.join(self.stranded)}" * bool(self.stranded)
        )


class Cells:
    """Where a source's cells begin. A plain file has none."""

    def __init__(self, source: str) -> None:
        self.marks: dict[int, CellMark] = {}
        line, position = 1, 0
        for mark in _MARK.finditer(source):
            line += source.count("\n", position, mark.start())
            position, stranded = mark.start(), tuple((mark[4] or "").split())
            self.marks[line] = CellMark(int(mark[1]), int(mark[2] or 0), bool(mark[3]), stranded)
        self._starts = [0, *self.marks]

    def at(self, line: int) -> CellMark:
        return self.marks.get(self.start(line), CellMark(0))

    def place(self, line: int) -> str:
        """A line as the student would look for it: in a notebook, counted within its cell."""
        if start := self.start(line):
            return f"Line {line - start} of cell {self.marks[start].number}"
        return f"Line {line}"

    def start(self, line: int) -> int:
        """Where the mark of a line's cell stands, or 0."""
        return self._starts[bisect_left(self._starts, line) - 1]


def without_marks(source: str) -> str:
    """A notebook's code, however its cells are numbered and were run."""
    return _MARK.sub("", source).rstrip() if "# Cell " in source else source
