"""What markers enter at a desk, as rows of the history. An entry never replaces one unseen."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import msgspec

from autograder.records.clashes import clash_of, sides_of
from autograder.records.gradebook import Gradebook
from autograder.records.history import Given, History, Move, Typed
from autograder.records.marks_sheet import TEXTS
from autograder.records.result import Result
from autograder.records.rubric import reweighed, rubric_worths


@dataclass(frozen=True)
class CellEdit:
    result: Result
    column: str
    #: With no value and no notes, it empties the cell.
    given: Given
    #: The versions of the cell that its maker had seen.
    seen: Collection[str]


def standing_in(book: Gradebook, result: Result, column: str) -> list[Given]:
    """All that is given for one cell of one person. More than one is a clash."""
    cells = (row[column] for row in book.rows_of(result).values() if column in row)
    return [side for given in cells for side in sides_of(given)]


def version_of(givens: Iterable[Given]) -> str:
    """The same for the same judgement, whoever made it and whatever its points are now worth."""

    def judgement(given: Given) -> object:
        if not (notes := given.notes):
            return given.value if isinstance(given.value, str) else float(given.value)
        mark = given.value if notes.by_hand else given.value == ""
        return mark, notes.comment, [(each.name, each.ticks) for each in notes.criteria]

    judgements = [judgement(given) for given in givens if given.value != "" or given.notes]
    return blake2b(msgspec.json.encode(judgements), digest_size=8).hexdigest()


def rows_after(book: Gradebook, edits: Iterable[CellEdit]) -> dict[str, Typed]:
    """The rows that these edits change."""
    rows, worths = dict[str, Typed](), rubric_worths(book.scheme, book.history.worths)
    for edit in edits:
        column, there = edit.column, standing_in(book, edit.result, edit.column)
        if (given := _beside(edit, there)) is None:
            continue
        for record in book.people[edit.result.student].records:
            row = rows.setdefault(record.key, dict(book.typed(record.key)))
            row.pop(column, None)
        if given.value != "" or given.notes:
            rows[edit.result.student] |= reweighed({column: given}, worths)
    return {key: row for key, row in rows.items() if row != book.typed(key)}


def _beside(edit: CellEdit, there: list[Given]) -> Given | None:
    """What the cell is to hold. None leaves it as it is."""
    new, version = edit.given, version_of(there)
    if version == version_of(sides_of(new)):
        return None if all(given.edition == new.edition for given in there) else new
    if version in edit.seen:
        return new
    if new.value == "" and new.notes:
        return None  # A viva that is only begun disputes nothing.
    marks = [given for given in there if given.value != ""]
    if not marks:
        return new
    if len(marks) == 1 and marks[0].value == new.value and not (marks[0].notes and new.notes):
        return None if marks[0].notes else new
    return clash_of([*there, new])


def rows_with_worths(book: Gradebook, chosen: Mapping[str, float]) -> dict[str, Typed]:
    """The rows that change if the rubric's points are worth this."""
    worths = rubric_worths(book.scheme, chosen)
    rows = {key: reweighed(row, worths) for key, row in book.history.typed.items()}
    return {key: row for key, row in rows.items() if row != book.history.typed[key]}


def undoing(book: Gradebook, number: int) -> tuple[dict[str, Typed], dict[str, Any]]:
    """The rows, and the other facts, of the step that takes back this one's cells or worths."""
    step, made = book.history.step(number)
    if step.worths is None:
        rows = {move.change.student: row_before(book, move) for move in made}
        return {key: row for key, row in rows.items() if row is not None}, {}
    worths = _worths_before(book.history, number)
    if worths == book.history.worths:
        return {}, {}
    return rows_with_worths(book, worths), {"worths": worths}


def _worths_before(history: History, number: int) -> dict[str, float]:
    """The present worths, without the changes of this step that still stand."""
    chosen = (step.worths for step in history.steps if step.number <= number)
    *_, before, after = [dict[str, float](), *(each for each in chosen if each is not None)]
    worths = dict(history.worths)
    for point in before | after:
        if worths.get(point) == after.get(point):
            worths.pop(point, None)
            worths |= {point: before[point]} if point in before else {}
    return worths


def row_before(book: Gradebook, move: Move) -> Typed | None:
    """The present row, without the changes of this move that still stand. None if none does."""
    if move.change.typed is None:
        return None
    worths = rubric_worths(book.scheme, book.history.worths)
    before, after = reweighed(move.typed, worths), reweighed(move.change.typed, worths)
    now = book.history.typed.get(move.change.student, {})
    cells = dict(now)
    for column in move.changed_columns:
        if reweighed(now, worths).get(column) == after.get(column):
            cells.pop(column, None)
            cells |= {column: before[column]} if column in before else {}
    if "override" in cells and cells.keys().isdisjoint(TEXTS):
        # It was changed since, and cannot stand without its reason.
        cells |= {column: now[column] for column in TEXTS if column in now}
    return cells if cells != now else None
