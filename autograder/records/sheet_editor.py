"""Changes cells in a person's own CSV file, and leaves every other row as they saved it."""

import io
import re
from collections.abc import Callable
from pathlib import Path

from autograder.files import encoding_of, write_atomically
from autograder.tables.sheet import SEPARATOR_LINE, csv_text, plain_cell, records

_PREAMBLE = re.compile(f"\N{BYTE ORDER MARK}*{SEPARATOR_LINE}?")


class SheetEditor:
    """Rows are numbered as `read_sheet` numbers them."""

    def __init__(self, path: Path, delimiter: str) -> None:
        self._path, self._delimiter, data = path, delimiter, path.read_bytes()
        self._encoding = encoding_of(data)
        text = data.decode(self._encoding)
        if data.isascii() and text.encode() == data:
            # With its first other letter it needs a byte-order mark, or Excel garbles that.
            self._encoding = "ascii"
        self._preamble = next(_PREAMBLE.finditer(text))[0]
        self._line_end = next((end for end in ("\r\n", "\n", "\r") if end in text), "\n")
        lines = io.StringIO(text.removeprefix(self._preamble), newline="").readlines()
        #: Each row's cells, and its text.
        self._rows = [(cells, "".join(source)) for cells, source in records(lines, delimiter)]

    def cells(self, row: int) -> list[str]:
        return [plain_cell(cell) for cell in self._rows[row - 1][0]]

    def add_row(self, width: int) -> int:
        cells, text = self._rows[-1]
        if not text.endswith(("\n", "\r")):
            self._rows[-1] = cells, text + self._line_end
        self._rows.append(([""] * width, ""))
        return len(self._rows)

    def change(self, row: int, new: dict[int, str]) -> None:
        cells = self.cells(row)
        cells += [""] * (max(new, default=0) + 1 - len(cells))
        cells = [new.get(at, cell) for at, cell in enumerate(cells)]
        self._rows[row - 1] = cells, csv_text([cells], self._delimiter)[:-1] + self._line_end

    def save(self, last_check: Callable[[], None] = lambda: None) -> None:
        text = self._preamble + "".join(text for _, text in self._rows)
        try:
            data = text.encode(self._encoding)
        except UnicodeError:
            # A comment must not lose a letter that the file's encoding lacks.
            data = text.encode("utf-8-sig", "replace")
        last_check()
        write_atomically(self._path.resolve(), data)
