"""marks.csv: the marks that a person gives. Grading adds to it, and changes nothing there."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.records.clashes import NONE, OR, cell_text
from autograder.records.result import Scheme
from autograder.records.sheet_editor import SheetEditor
from autograder.records.store import Signature, Store, signature_of
from autograder.records.student_cells import StudentFinder
from autograder.tables.numbers import parse_number
from autograder.tables.sheet import Sheet, csv_text, name_key, plain_cell, read_sheet

FILE_NAME = "marks.csv"
MOST_PROBLEMS = 10
NOT_GIVEN = {"", "-", "\N{EN DASH}", "\N{EM DASH}", "na", "n/a", "nan"}
EXCUSED = "excused"
EXCUSES = {"ex", EXCUSED, "exempt"}
TEXTS = ("reason", "comment")
#: The last step at the desk that a row has in it. It tells an old copy from an edit.
STAMP = "desk step"
#: Each column, and what people may rename it to, as `name_key` spells it.
HEADINGS = {
    "student": "student(id)?",
    "name": "(student|full)?name",
    "written": r"written(answer)?(marks?|score)?(outof|max)?\d*",
    "viva": r"viva(marks?|score)?(outof|max)?\d*",
    "override": r"override(marks?|score)?(outof|max)?\d*",
    "reason": "(override)?reason",
    "comment": "comment",
    "page": "page",
    STAMP: "deskstep",
}


class SheetSaved(UserError):
    pass


@dataclass
class TypedRows:
    #: By student and column. An empty cell is left out.
    cells: dict[str, dict[str, float | str]] = field(default_factory=dict)
    #: The columns of marks and remarks that the sheet has.
    columns: set[str] = field(default_factory=set)
    #: Each student's row number.
    lines: dict[str, int] = field(default_factory=dict)
    stamps: dict[str, int] = field(default_factory=dict)
    #: Of the file that this was read from.
    signature: Signature = None


def judged_parts(scheme: Scheme) -> dict[str, float]:
    """The parts that a person is asked to mark, and what each is out of."""
    parts = {"written": scheme.written.marks, "viva": scheme.viva_marks}
    return {part: most for part, most in parts.items() if most and getattr(scheme.weights, part)}


def mark_limits(scheme: Scheme) -> dict[str, float]:
    return judged_parts(scheme) | {"override": scheme.max_score}


def read_marks(store: Store, students: Iterable[str]) -> TypedRows:
    """An error names every row that is at fault."""
    path = store.root / FILE_NAME
    if not path.exists():
        return TypedRows()
    limits, signature = mark_limits(store.scheme()), signature_of(path)
    sheet = _read(path)
    columns = _find_columns(sheet, limits)
    finder = StudentFinder(list(students))

    rows = TypedRows(columns=columns.keys() & {*limits, *TEXTS}, signature=signature)
    problems = []
    for row in sheet.rows:
        cells = {name: plain_cell(row.cells[at]) for name, at in columns.items() if row.cells[at]}
        if cells.keys().isdisjoint(("student", *limits)):
            continue
        try:
            student = finder.find(cells.get("student", ""), _page_owner(cells.get("page", "")))
            if rows.lines.setdefault(student, row.line) != row.line:
                raise UserError(f"{student!r} already has row {rows.lines[student]}. Keep one.")
            rows.cells[student] = _parse_marks(student, cells, limits)
            if STAMP in cells:
                rows.stamps[student] = int(parse_number(cells[STAMP]) or 0)
        except UserError as error:
            problems.append(f"{FILE_NAME}, row {row.line}: {error}")
    if len(problems) > MOST_PROBLEMS:
        problems[MOST_PROBLEMS:] = [f"{len(problems) - MOST_PROBLEMS} more rows are at fault."]
    if problems:
        raise UserError("\n".join(problems))
    return rows


def has_marks(store: Store) -> bool:
    if not (path := store.root / FILE_NAME).exists():
        return False
    sheet, limits = _read(path), mark_limits(store.scheme())
    columns = [at for name, at in _find_columns(sheet, limits).items() if name in limits]
    return any(row.cells[at].casefold() not in NOT_GIVEN for row in sheet.rows for at in columns)


def require_restated_marks(store: Store, scheme: Scheme) -> None:
    """A typed 19 must not turn from 19 of 20 into 19 of 30 when the lab's marks are changed."""
    path, before, now = store.root / FILE_NAME, mark_limits(store.scheme()), mark_limits(scheme)
    changed = {part: most for part, most in now.items() if before.get(part, most) != most}
    if not (changed and path.exists()):
        return
    sheet = _read(path)
    for part, at in _find_columns(sheet, before).items():
        for row in sheet.rows if part in changed else ():
            mark = plain_cell(row.cells[at])
            restated = parse_number(_split_mark(mark)[2]) == changed[part]
            if not restated and mark.casefold() not in NOT_GIVEN | EXCUSES:
                raise UserError(
                    f"{FILE_NAME}, row {row.line}: this {part} mark was given out of "
                    f"{before[part]:g}, and it is now out of {changed[part]:g}. Retype each one as "
                    f"`MARK out of {changed[part]:g}`, then grade again."
                )


def fill_in(store: Store, read: TypedRows, cells: Mapping[str, Mapping[str, float | str]]) -> None:
    """Write these students' cells. Whoever had no row gets one, at the end."""
    path, lines = store.root / FILE_NAME, read.lines

    def require_unchanged() -> None:
        if signature_of(path) != read.signature:
            raise SheetSaved(f"{FILE_NAME} was saved meanwhile, and is left as it is. Try again.")

    if cells:
        require_unchanged()
    rows = {
        student: own if student in lines else {"student": student, "page": _page(student), **own}
        for student, own in cells.items()
    }
    if not path.exists():
        header = ["student", "name", *mark_limits(store.scheme()), *TEXTS, "page"]
        header += [STAMP] * any(STAMP in row for row in rows.values())
        body = ([_as_typed(row.get(name, "")) for name in header] for row in rows.values())
        text = csv_text([header, *body])
        # Excel takes a file without a byte-order mark for Windows-1252.
        write_atomically(path, text if text.isascii() else "\N{BYTE ORDER MARK}" + text)
    elif rows:
        sheet = _read(path)
        editor = SheetEditor(path, sheet.delimiter)
        columns = list(map(_column_name, editor.cells(sheet.header_line)))
        for student, row in rows.items():
            # A column that the sheet has lost comes back with its marks.
            for name in row:
                if name not in (*columns, "name", "page") and row[name] != "":
                    editor.change(sheet.header_line, {len(columns): name})
                    columns.append(name)
            decimal_mark = "," if sheet.delimiter == ";" else "."
            placed = {
                at: _as_typed(row[name], decimal_mark)
                for at, name in enumerate(columns)
                if name in row
            }
            editor.change(lines.get(student) or editor.add_row(len(columns)), placed)
        editor.save(require_unchanged)


def rename_column(store: Store, name: str, heading: str) -> bool:
    """Whether the sheet has that column."""
    path = store.root / FILE_NAME
    if not path.exists():
        return False
    sheet = _read(path)
    editor = SheetEditor(path, sheet.delimiter)
    header = enumerate(editor.cells(sheet.header_line))
    if renamed := {at: heading for at, old in header if _column_name(old) == name}:
        editor.change(sheet.header_line, renamed)
        editor.save()
    return bool(renamed)


def _as_typed(value: float | str, decimal_mark: str = ".") -> str:
    return value if isinstance(value, str) else f"{value:.12g}".replace(".", decimal_mark)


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


def parse_mark(cell: str, part: str, most: float) -> float | str | None:
    """Empty for a mark not yet given, and None for what is no mark."""
    if cell.casefold() in NOT_GIVEN:
        return ""
    if part == "override" and cell.casefold() in EXCUSES:
        return EXCUSED
    number, slash, out_of = _split_mark(cell)
    mark = parse_number(number)
    if mark is None or not 0 <= mark <= most or (slash and parse_number(out_of) != most):
        return None
    return mark + 0.0


def _parse_marks(
    student: str, cells: dict[str, str], limits: dict[str, float]
) -> dict[str, float | str]:
    given: dict[str, float | str] = {name: cells[name] for name in TEXTS if name in cells}
    for part, most in limits.items():
        if part not in cells:
            continue
        sides = cells[part].split(OR)
        marks = ["" if s == NONE and sides[1:] else parse_mark(s, part, most) for s in sides]
        if None in marks:
            raise UserError(
                f"the {part} mark of {student!r} is {cells[part][:40]!r}. "
                f"Give a number from 0 to {most:g}, or leave it empty."
            )
        if sides[1:]:
            given[part] = OR.join(cell_text(mark) for mark in marks if mark is not None)
        elif marks[0] is not None and marks[0] != "":
            given[part] = marks[0]
    if lacks_its_reason(given):
        raise UserError(f"the override for {student!r} needs a reason, in the `reason` column.")
    return given


def lacks_its_reason(cells: Mapping[str, float | str]) -> bool:
    return isinstance(cells.get("override"), float) and cells.keys().isdisjoint(TEXTS)


def _page(student: str) -> str:
    """The student's page. No spreadsheet takes this for a number or a date, as it may the id."""
    return f"feedback/{quote(student, errors='replace')}.html"


def _page_owner(page: str) -> str:
    return unquote(page.removeprefix("feedback/").removesuffix(".html"))
