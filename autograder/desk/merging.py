"""Taking in the entries of a share. It can be done again as the marker goes on, in any order."""

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from autograder.desk.folder import OpenFolder
from autograder.desk.forms import LONGEST_TEXT
from autograder.desk.handback import HandBack, HandedCell
from autograder.errors import UserError
from autograder.records.clashes import cell_text, clash_of, is_clash, sides_of
from autograder.records.entering import CellEdit, rows_after, standing_in, version_of
from autograder.records.gradebook import Gradebook
from autograder.records.history import Given, History, MarkNotes
from autograder.records.marks_sheet import TEXTS, lacks_its_reason, parse_mark
from autograder.records.register import root_of
from autograder.records.result import Result

#: A student's key, and a column.
Place = tuple[str, str]


@dataclass
class Merged:
    marker: str
    taken: int = 0
    known: int = 0
    clashes: int = 0
    left_out: list[str] = field(default_factory=list)


def merge(folder: OpenFolder, handed: HandBack, by: str) -> Merged:
    """Inside `editing`."""
    book, merged = folder.book, Merged(handed.marker)
    if not any(handed.id in marker.taken for marker in folder.markers.markers):
        raise UserError(f"{handed.marker}'s share was not taken from this folder.")
    records = {record.key: record for record in book.register.records}
    cells: dict[Place, HandedCell] = {}
    for cell in handed.cells:
        key = root_of(records[cell.student], records).key if cell.student in records else ""
        why = _fault(cell, book) if key in folder.entries else "they are not in the class"
        if why:
            merged.left_out.append(f"{cell.student}, {cell.column}: {why}.")
        else:
            cells[key, cell.column] = _joined(cells.get((key, cell.column)), cell)
    undone, edits = _last_changed_by_undo(book.history), list[CellEdit]()
    for place, cell in cells.items():
        result = folder.entries[place[0]].result
        if edit := _edit_for(book, result, cell, handed, place in undone):
            edits.append(edit)
    rows = rows_after(book, edits)
    for row in rows.values():
        # The comment that it relied on may have been taken away here.
        if lacks_its_reason({column: given.value for column, given in row.items()}):
            row["reason"] = replace(row["override"], value="From a share", out_of=0, source=None)
    for key, column in cells:
        now = rows.get(key, book.typed(key)).get(column)
        if now != book.typed(key).get(column):
            merged.taken += 1
            merged.clashes += bool(now and is_clash(now))
    merged.known = len(cells) - merged.taken
    folder.enter(rows, f"{handed.marker}'s share handed back", by)
    return merged


def _fault(cell: HandedCell, book: Gradebook) -> str:
    most = book.limits.get(cell.column, 0)
    for side in sides_of(cell.given):
        notes = side.notes or MarkNotes()
        if not (most or cell.column in TEXTS) or side.out_of != most:
            return "the lab's marks have changed since"
        is_mark = (
            side.value == "" or parse_mark(cell_text(side.value), cell.column, most) == side.value
        )
        if most and not (is_mark and all(0 <= each.worth <= most for each in notes.criteria)):
            return f"it is no mark from 0 to {most:g}"
        if not all(map(_is_text, [notes.comment] if most else [notes.comment, side.value])):
            return "its text is too long for a cell, or is no text"
    return ""


def _is_text(value: float | str) -> bool:
    return isinstance(value, str) and len(value) <= LONGEST_TEXT and "\0" not in value


def _joined(earlier: HandedCell | None, cell: HandedCell) -> HandedCell:
    """Two who were both in the share may since have been found to be one person."""
    if earlier is None:
        return cell
    filled = [each for each in (earlier, cell) if each.given.value != ""] or [cell]
    joined = replace(filled[0], step=max(earlier.step, cell.step))
    if len({version_of(sides_of(each.given)) for each in filled}) > 1:
        joined.given = clash_of(each.given for each in filled)
    return joined


def _last_changed_by_undo(history: History) -> set[Place]:
    causes: dict[Place, str] = {}
    for _, made in history.replay():
        for move in made:
            causes |= {(move.change.student, c): move.change.cause for c in move.changed_columns}
    return {place for place, cause in causes.items() if re.match(r"step \d+ undone", cause)}


def _edit_for(
    book: Gradebook, result: Result, cell: HandedCell, handed: HandBack, is_undone: bool
) -> CellEdit | None:
    """None if this folder has had it already. What was undone can be merged again."""
    earlier: list[tuple[int, Given]] = [
        (side.source[1], side)
        for record in book.people[result.student].records
        for row in book.history.earlier_rows(record.key)
        for side in (sides_of(row[cell.column]) if cell.column in row else ())
        if side.source and side.source[0] == handed.id
    ]
    last = max((step for step, _ in earlier), default=0)
    is_as_taken = version_of(standing_in(book, result, cell.column)) == cell.base
    if earlier and cell.step <= last and not (is_as_taken and is_undone):
        return None
    if not (earlier or is_as_taken) and version_of(sides_of(cell.given)) == cell.base:
        return None
    sides = [
        replace(side, by=side.by or handed.marker, source=(handed.id, cell.step))
        for side in sides_of(cell.given)
    ]
    theirs = version_of(dict.fromkeys(side for step, side in earlier if step == last))
    seen = {cell.base, theirs} if earlier else {cell.base}
    return CellEdit(result, cell.column, clash_of(sides) if sides[1:] else sides[0], seen)
