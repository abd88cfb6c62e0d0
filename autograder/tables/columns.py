"""Deciding whether a column of cells holds numbers, and which numbers."""

import re
from dataclasses import dataclass
from functools import cached_property

from autograder.tables.numbers import parse_with_mark

BLANKS = {"", "?"}
# Among words these may be values ("NA" is also North America), so they count only among numbers.
_NO_NUMBER = BLANKS | {"na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "<na>", ".", "-", "--"}
_NO_NUMBER |= {"\N{EN DASH}", "\N{EM DASH}"}
_UNIT = re.compile(r"[$€£¥₹%]")
_WITH_UNIT = re.compile(r"([-+]?)[$€£¥₹]\s?(.+)|(.+?)\s?[$€£¥₹%]")


def _bare(cell: str) -> str:
    """A cell without its currency or percent sign, and with an accountant's (12) as -12."""
    if cell.startswith("(") and cell.endswith(")"):
        cell = "-" + cell[1:-1]
    match = _WITH_UNIT.fullmatch(cell)
    return "".join(match.groups("")) if match else cell


@dataclass
class Column:
    name: str
    cells: list[str]

    @cached_property
    def readings(self) -> dict[str, tuple[float | None, float | None]]:
        """Each distinct cell that is not missing, read with a decimal point and with a comma."""
        bare = {c: _bare(c) for c in dict.fromkeys(self.cells) if c.lower() not in _NO_NUMBER}
        return {c: (parse_with_mark(b, "."), parse_with_mark(b, ",")) for c, b in bare.items()}

    @cached_property
    def word_rows(self) -> list[int]:
        words = {cell for cell, pair in self.readings.items() if pair == (None, None)}
        return [row for row, cell in enumerate(self.cells) if cell in words]

    @cached_property
    def number_count(self) -> int:
        return sum(cell in self.readings for cell in self.cells) - len(self.word_rows)

    @property
    def mostly_numbers(self) -> bool:
        return self.number_count > 0 and self.number_count >= len(self.word_rows)

    @property
    def words_are_strays(self) -> bool:
        """A few words are slips. Many, as in 2, 3, 4, "5 or more", make a nominal column."""
        return len(self.word_rows) <= max(2, self.number_count // 10)

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves: 1.5 and 1,234,567 both prove the point."""
        pairs = self.readings.values()
        return {"," if p is None else "." for p, c in pairs if (p is None) != (c is None)}

    @cached_property
    def ambiguous(self) -> str | None:
        """A cell such as 1,234, whose value depends on the decimal mark."""
        return next(
            (c for c, pair in self.readings.items() if None not in pair and pair[0] != pair[1]),
            None,
        )

    @property
    def units(self) -> set[str]:
        """The currency and percent signs in use; the empty text stands for none."""
        return {"".join(_UNIT.findall(cell)) for cell in self.readings}

    def numbers(self, mark: str) -> list[float | None]:
        """The values, with `mark` as the decimal mark in the cells that allow both."""
        pairs = {c: pair if mark == "." else pair[::-1] for c, pair in self.readings.items()}
        values = {c: other if first is None else first for c, (first, other) in pairs.items()}
        return [values.get(cell) for cell in self.cells]
