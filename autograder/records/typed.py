"""A typed mark belongs to the work that it was given for. On other work, it is held."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from autograder.records.clashes import clash_of, is_clash, sides_of
from autograder.records.history import Given, History, MarkNotes, Typed, cell_of
from autograder.records.marks_sheet import EXCUSED, TypedRows
from autograder.records.submission import Edition


class Counted(NamedTuple):
    values: dict[str, float | str]
    #: For each part that waits for the instructor, the marks that were typed.
    held: dict[str, list[float | str]]
    notes: dict[str, MarkNotes]
    #: The columns that have entries which clash.
    clashes: list[str]


def newly_typed(
    rows: TypedRows,
    history: History,
    shown: Mapping[str, Edition],
    limits: Mapping[str, float],
) -> dict[str, Typed]:
    """The rows that have changed. A row or a column that the sheet has lost changes nothing.

    `shown` is the work that each student's pages showed last, and so what was marked.
    """
    changed = {}
    for student, cells in rows.cells.items():
        before = history.typed.get(student, {})
        outdated = _outdated_cells(history, student, rows.stamps.get(student, 0))
        now = dict(before)
        for column in [*cells, *(c for c in before if c in rows.columns and c not in cells)]:
            old, value, most = before.get(column), cells.get(column, ""), limits.get(column, 0)
            new = Given(value, shown.get(student, Edition()), most)
            if old and old.value == value:
                now[column] = old if old.out_of == most else replace(old, out_of=most)
            elif value in outdated.get(column, ()):
                continue
            elif column in outdated and cell_of(old) != outdated[column][0]:
                now[column] = clash_of([old or replace(new, value=""), new])
            elif value == "":
                del now[column]
            else:
                now[column] = _typed_over(old, new)
        if now != before:
            # A row that is again just as it once was is from an old copy of the sheet.
            alike = (row for row in history.earlier_rows(student) if _cells(row) == _cells(now))
            changed[student] = now if outdated else _with_editions(now, before, next(alike, now))
    return changed


def _outdated_cells(history: History, student: str, stamp: int) -> dict[str, list[float | str]]:
    """The cells that a row of this age has missed a change of, and what is no news in each.

    That is what the cell held before, and then what the sheet has already put against the change.
    """
    known, overwrites = dict[str, list[float | str]](), history.overwrites.get(student, ())
    if all(each.step != stamp for each in overwrites):
        stamp = 0  # It is another row's, or came with a row from a share's sheet.
    for step, column, before, after in overwrites:
        if step > stamp:
            values = known.setdefault(column, [cell_of(before)])
            values += [side.value for side in (after.sides if after else ()) if not side.by]
    return known


def _typed_over(old: Given | None, new: Given) -> Given:
    """The ticks and the comment stay while the work does."""
    sides = sides_of(old) if old else ()
    if chosen := [side for side in sides if side.value == new.value]:
        return chosen[-1]
    noted = [
        side.notes for side in sides if side.notes and side.edition.answer == new.edition.answer
    ]
    return replace(new, notes=replace(noted[-1], by_hand=True)) if noted else new


def _with_editions(now: Typed, before: Typed, earlier: Typed) -> Typed:
    """What was entered at the desk, and has not been typed over, is never older than `now`."""
    return earlier | {c: given for c, given in now.items() if given.by and given == before.get(c)}


def counted(rows: list[Typed], edition: Edition, limits: Mapping[str, float]) -> Counted:
    """What counts of one person's rows. They have several if records were merged."""
    found = Counted({}, {}, {}, [])
    for column in dict.fromkeys(column for row in rows for column in row):
        typed = [row[column] for row in rows if cell_of(row.get(column)) != ""]
        if has_clash := any(map(is_clash, typed)):
            found.clashes.append(column)
            typed = [side for given in typed for side in sides_of(given)]
        values = list(dict.fromkeys(given.value for given in typed))
        if column not in limits:
            found.values[column] = "" if has_clash else " ".join(map(str, values))
            continue
        fitting = [given for given in typed if fits(column, given, edition, limits[column])]
        if len({given.value for given in fitting}) == 1 and not (has_clash and len(values) > 1):
            found.values[column] = fitting[0].value
            if not has_clash and (notes := next((g.notes for g in fitting if g.notes), None)):
                found.notes[column] = notes
        elif values:
            found.held[column] = values
    return found


def as_cell(given: Given, most: float | None) -> float | str:
    """For the sheet. A mark out of another maximum says so, and must be retyped."""
    if isinstance(given.value, str) or most in (None, given.out_of):
        return given.value
    return f"{given.value:g} out of {given.out_of:g}"


def _cells(row: Typed) -> dict[str, tuple[float | str, float]]:
    return {column: (given.value, given.out_of) for column, given in row.items()}


def fits(part: str, given: Given, now: Edition, most: float) -> bool:
    then = given.edition
    if given.value == EXCUSED:
        return True
    if given.out_of != most:
        return False
    if part == "override":
        return then.code == now.code
    if part == "written":
        # With no answer in the file, the mark was for something that came with the code.
        return then.answer == now.answer and (bool(now.answer) or then.code in ("", now.code))
    return True  # A viva is work of its own.
