"""marks.csv: the marks that a person gives. Rows are added to it, and nothing is ever changed."""

import codecs
import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.records.result import Result, Scheme
from autograder.records.store import Store
from autograder.records.student_cells import StudentFinder
from autograder.tables.numbers import parse_number
from autograder.tables.sheet import (
    Sheet,
    csv_text,
    name_key,
    plain_cell,
    read_sheet,
    read_text,
)

FILE_NAME = "marks.csv"
MOST_PROBLEMS = 10
NOT_GIVEN = {"", "-", "\N{EN DASH}", "\N{EM DASH}", "na", "n/a", "nan"}
#: Each column, and what people may rename it to, as `name_key` spells it.
HEADINGS = {
    "student": "student(id)?",
    "name": "(student|full)?name",
    "written": r"written(answer)?(marks?|score)?(outof|max)?\d*",
    "viva": r"viva(marks?|score)?(outof|max)?\d*",
    "override": r"override(marks?|score)?(outof|max)?\d*",
    "reason": "(override)?reason",
    "page": "page",
}


@dataclass(frozen=True)
class TypedMarks:
    """None is a mark not yet given."""

    written: float | None = None
    viva: float | None = None
    override: float | None = None
    reason: str = ""


def judged_parts(scheme: Scheme) -> dict[str, float]:
    """The parts that a person is asked to mark, and what each is out of."""
    parts = {"written": scheme.written.marks, "viva": scheme.viva_marks}
    return {part: most for part, most in parts.items() if most and getattr(scheme.weights, part)}


def read_marks(store: Store) -> dict[str, TypedMarks]:
    """The marks of each student who has a row. An error names every row that is at fault."""
    path = store.root / FILE_NAME
    if not path.exists():
        return {}
    limits = _limits(store.scheme())
    sheet = _read(path)
    columns = _find_columns(sheet, limits)
    finder = StudentFinder([*store.students_set_aside(), *store.students()])

    marks: dict[str, TypedMarks] = {}
    first_rows: dict[str, int] = {}
    problems = []
    for row in sheet.rows:
        cells = dict.fromkeys(HEADINGS, "")
        cells |= {name: plain_cell(row.cells[at]) for name, at in columns.items()}
        if not any(cells[name] for name in ("student", *limits)):
            continue
        try:
            student = finder.find(cells["student"], _page_owner(cells["page"]))
            if first_rows.setdefault(student, row.line) != row.line:
                raise UserError(f"{student!r} already has row {first_rows[student]}. Keep one.")
            marks[student] = _parse_marks(student, cells, limits)
        except UserError as error:
            problems.append(f"{FILE_NAME}, row {row.line}: {error}")
    if len(problems) > MOST_PROBLEMS:
        problems[MOST_PROBLEMS:] = [f"{len(problems) - MOST_PROBLEMS} more rows are at fault."]
    if problems:
        raise UserError("\n".join(problems))
    return marks


def require_restated_marks(store: Store, scheme: Scheme) -> None:
    """A typed 19 must not turn from 19 of 20 into 19 of 30 when the lab's marks are changed."""
    path, before = store.root / FILE_NAME, _limits(store.scheme())
    changed = {
        part: most for part, most in _limits(scheme).items() if before.get(part, most) != most
    }
    if not (changed and path.exists()):
        return
    sheet = _read(path)
    for part, at in _find_columns(sheet, before).items():
        for row in sheet.rows if part in changed else ():
            mark = plain_cell(row.cells[at])
            restated = parse_number(_split_mark(mark)[2]) == changed[part]
            if not restated and mark.casefold() not in NOT_GIVEN:
                raise UserError(
                    f"{FILE_NAME}, row {row.line}: this {part} mark was given out of "
                    f"{before[part]:g}, and it is now out of {changed[part]:g}. Retype each one as "
                    f"`MARK out of {changed[part]:g}`, then grade again."
                )


def add_rows(store: Store, results: list[Result]) -> None:
    """Give each of these students an empty row, after every byte that the sheet has now."""
    path = store.root / FILE_NAME
    rows = [
        {"student": r.student, "name": r.submission.name, "page": _page(r.student)} for r in results
    ]
    if not path.exists():
        header = ["student", "name", *judged_parts(store.scheme()), "override", "reason", "page"]
        text = csv_text([header, *([row.get(name) for name in header] for row in rows)])
        # Excel takes a file without a byte-order mark for Windows-1252.
        write_atomically(path, text if text.isascii() else "\N{BYTE ORDER MARK}" + text)
    elif rows:
        data, sheet = path.read_bytes(), _read(path)
        columns = [_column_name(heading) for heading in _whole_header(path, sheet)]
        text = csv_text(([row.get(name) for name in columns] for row in rows), sheet.delimiter)
        encoding = _encoding(data)
        before = data.decode(encoding, "replace")
        line_end = next((end for end in ("\r\n", "\n", "\r") if end in before), "\n")
        if not before.endswith(("\n", "\r")):
            text = "\n" + text
        added = text.replace("\n", line_end).encode(encoding, "replace")
        write_atomically(path.resolve(), data + added)


def _limits(scheme: Scheme) -> dict[str, float]:
    return judged_parts(scheme) | {"override": scheme.max_score}


def _split_mark(cell: str) -> tuple[str, str, str]:
    """A spreadsheet may turn 7/10 into a date, so `7 out of 10` does as well."""
    return cell.lower().replace("out of", "/").partition("/")


def _read(path: Path) -> Sheet:
    def is_header(cells: list[str]) -> bool:
        names = set(map(_column_name, cells))
        return "student" in names and len(names - {""}) > 1

    return read_sheet(path, is_header)


def _column_name(heading: str) -> str:
    key = name_key(heading)
    return next((name for name, pattern in HEADINGS.items() if re.fullmatch(pattern, key)), "")


def _find_columns(sheet: Sheet, limits: dict[str, float]) -> dict[str, int]:
    where = f"{FILE_NAME}, row {sheet.header_line}"
    columns: dict[str, int] = {}
    strangers = []
    for at, heading in enumerate(sheet.header):
        if not (name := _column_name(heading)):
            strangers.append(at)
        elif columns.setdefault(name, at) != at:
            raise UserError(f"{where}: two columns are for `{name}`. Rename or remove one.")
    if "student" not in columns:
        raise UserError(f"{where}: no column is headed `student`. Put the header row back.")
    # A column of marks under a misspelt heading must not pass for marks not yet given.
    if absent := [name for name in limits if name not in columns]:
        for at in strangers:
            if any(parse_number(row.cells[at]) is not None for row in sheet.rows):
                raise UserError(
                    f"{where}: there are numbers under {sheet.header[at]!r}, and no column headed "
                    f"`{absent[0]}`. Correct the heading, or add that column."
                )
    return columns


def _parse_marks(student: str, cells: dict[str, str], limits: dict[str, float]) -> TypedMarks:
    given = {}
    for part, most in limits.items():
        if cells[part].casefold() in NOT_GIVEN:
            continue
        number, slash, out_of = _split_mark(cells[part])
        mark = parse_number(number)
        if mark is None or not 0 <= mark <= most or (slash and parse_number(out_of) != most):
            raise UserError(
                f"the {part} mark of {student!r} is {cells[part][:40]!r}. "
                f"Give a number from 0 to {most:g}, or leave it empty."
            )
        given[part] = mark + 0.0
    if "override" in given and not cells["reason"]:
        raise UserError(f"the override for {student!r} needs a reason, in the `reason` column.")
    return TypedMarks(**given, reason=cells["reason"])


def _page(student: str) -> str:
    """The student's page. No spreadsheet takes this for a number or a date, as it may the id."""
    return f"feedback/{quote(student, errors='replace')}.html"


def _page_owner(page: str) -> str:
    return unquote(page.removeprefix("feedback/").removesuffix(".html"))


def _whole_header(path: Path, sheet: Sheet) -> list[str]:
    """The header as it is in the file, with the empty columns that reading leaves out."""
    named = [heading for heading in sheet.header if heading]
    lines = io.StringIO(read_text(path))
    for record in csv.reader(lines, delimiter=sheet.delimiter, skipinitialspace=True):
        if [cell.strip() for cell in record if cell.strip()] == named:
            return record
    return sheet.header


def _encoding(data: bytes) -> str:
    """Which of the encodings that `decode_text` reads these bytes are in."""
    if b"\0" in data:
        return "utf-16-be" if data.startswith((codecs.BOM_UTF16_BE, b"\0")) else "utf-16-le"
    return "utf-8" if data.decode("utf-8", "replace").encode("utf-8") == data else "cp1252"
