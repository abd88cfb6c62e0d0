"""Whom a spreadsheet cell means, after the spreadsheet has had its way with the id."""

import math
import re
import unicodedata
from collections import defaultdict
from decimal import Decimal

from autograder.errors import UserError

NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?(e[-+]?\d{1,3})?")
MONTH = "(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
DATE = re.compile(rf"\d{{1,4}}([-/.]\d{{1,4}}){{1,2}}|(\d+[-/. ]*)?{MONTH}[-/. ]*\d*")
#: Spreadsheets keep this many digits of a number.
DIGITS_KEPT = 15


class StudentFinder:
    def __init__(self, students: list[str]) -> None:
        self._by_text = {_fold(student): student for student in students}
        self._by_value: dict[Decimal | None, list[str]] = defaultdict(list)
        for text, student in self._by_text.items():
            self._by_value[_value(text)].append(student)

    def find(self, cell: str, written_for: str) -> str:
        """`written_for` is whom the row was made for. It counts if the cell can be their id."""
        text, owner = _fold(cell), _fold(written_for)
        if owner in self._by_text and _may_turn_into(owner, text):
            return self._by_text[owner]
        if text in self._by_text:
            return self._by_text[text]
        if not text:
            raise UserError("there is a mark, but no student.")
        value = _value(text)
        alike = [] if value is None else self._by_value.get(value, [])
        if len(alike) == 1:
            return alike[0]
        if alike:
            raise UserError(f"{cell!r} could be {' or '.join(map(repr, alike))}. Type it in full.")
        raise UserError(
            f"no student is called {cell[:80]!r}. Spell it as in grades.csv, or remove the row."
        )


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().casefold()


def _value(text: str) -> Decimal | None:
    return Decimal(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def _may_turn_into(student: str, cell: str) -> bool:
    if student == cell:
        return True
    before, after = _value(student), _value(cell)
    if before is not None and after is not None:
        digits = len(after.as_tuple().digits) if "e" in cell else DIGITS_KEPT
        was_rounded = "e" in cell or len(student) > DIGITS_KEPT
        is_close = math.isclose(before, after, rel_tol=10.0 ** (1 - digits))
        return before == after or (was_rounded and is_close)
    if not student.isascii():
        # Saved in another encoding, a letter becomes a question mark, or several wrong letters.
        gaps = re.split(r"[^\x00-\x7f]+", student)
        return bool(re.fullmatch(r"(?:[^\x00-\x7f]|\?)++".join(map(re.escape, gaps)), cell))
    return bool(DATE.fullmatch(student) and DATE.fullmatch(cell))
