"""What every screen needs."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from flask import abort, current_app, g, redirect, request, url_for
from werkzeug.wrappers import Response

from autograder.desk.forms import shown_edition
from autograder.desk.state import Desk
from autograder.errors import UserError
from autograder.people.work import attempts_of
from autograder.records import moves
from autograder.records.attempts import Text
from autograder.records.entering import CellEdit, rows_after, standing_in, version_of
from autograder.records.gradebook import Entry
from autograder.records.history import Given, MarkNotes, Step
from autograder.records.markers import NamedMarker
from autograder.records.migration import shelf_of
from autograder.records.submission import Edition
from autograder.records.typed import fits
from autograder.reports.pages import render
from autograder.reports.wording import PARTS, STATUSES

MOST_REUSED, COMMENT_KEYS = 200, "qwerty"
UNDER_WAY = "viva under way"


class CellView(NamedTuple):
    """One cell of one student, as a page shows it and a form refers to it."""

    column: str
    sides: list[Given]
    version: str
    is_clash: bool
    is_held: bool

    @property
    def current(self) -> Given | None:
        """What a form begins with. What is held or disputed is shown beside it."""
        return None if self.is_clash or self.is_held else next(iter(self.sides), None)


def desk() -> Desk:
    return current_app.extensions["desk"]


def marker() -> NamedMarker:
    return g.marker


def page(template: str, **values: Any) -> str:
    folder = desk().folder
    saved = request.args.get("saved", type=int)
    step = (
        next((s for s in reversed(folder.book.history.steps) if s.number == saved), None)
        if saved
        else None
    )
    return render(
        f"desk/{template}.html",
        desk=desk(),
        scheme=folder.book.scheme,
        limits=folder.book.limits,
        marker=g.marker,
        args=request.args,
        screen=request.endpoint,
        url=url_for,
        link=link,
        label=label,
        handles=folder.handles,
        parts=PARTS,
        comment_keys=COMMENT_KEYS,
        statuses=STATUSES,
        saved=step,
        saved_text=step and _what_was_saved(step),
        **values,
    )


def link(endpoint: str, entry: Entry, **values: Any) -> str:
    return url_for(endpoint, handle=desk().folder.handles[entry.result.student], **values)


def label(key: str) -> str:
    folder = desk().folder
    if request.args.get("hide"):
        return f"Student {folder.handles.get(key, '')[:6]}"
    name = folder.entries[key].result.submission.name if key in folder.entries else ""
    return f"{name} ({key})" if name and name != key else key


def _what_was_saved(step: Step) -> str:
    if len(step.changes) != 1:
        return f"{step.command}, for {len(step.changes)} students"
    change = step.changes[0]
    given = (change.typed or {}).get(step.command)
    mark = f" {moves.cell_in_words(given)}" if given else ""
    return f"{label(change.student)}, {step.command}{mark}"


def entry_at(handle: str) -> Entry:
    folder = desk().folder
    if (entry := folder.entries.get(folder.keys.get(handle, ""))) is None:
        abort(404, "That student is not in the class, or has been merged with another.")
    return entry


def limit_of(part: str) -> float:
    if not (most := desk().folder.book.limits.get(part)):
        raise UserError(f"This lab has no {part} mark.")
    return most


def require_whole_class() -> None:
    if desk().store.is_share:
        raise UserError("This is a share. That is done at the desk that it was taken from.")


def cell_view(entry: Entry, column: str) -> CellView:
    book = desk().folder.book
    sides = standing_in(book, entry.result, column)
    is_clash = column in entry.clashes or len(entry.held.get(column, ())) > 1
    is_held = column in entry.held and not is_clash
    if column in book.limits and not is_clash:
        edition, most = entry.result.submission.edition, book.limits[column]
        sides.sort(key=lambda side: (side.value == "", not fits(column, side, edition, most)))
    return CellView(
        column, sides, version_of(standing_in(book, entry.result, column)), is_clash, is_held
    )


def work_at(entry: Entry, edition: Edition) -> Text | None:
    """Earlier work of theirs, if the folder has it."""
    attempts = attempts_of(desk().folder.book.people[entry.result.student])
    with suppress(UserError, FileNotFoundError):
        for attempt in (each for each in attempts if each.edition == edition):
            return shelf_of(desk().store).text(attempt)
    return None


def edit_of(
    entry: Entry, column: str, value: float | str, notes: MarkNotes | None = None
) -> CellEdit:
    """From a form that says which work, and which version of the cell, its page showed."""
    most = desk().folder.book.limits.get(column, 0)
    given = Given(value, shown_edition(), most, marker().name, notes)
    return CellEdit(entry.result, column, given, [request.form[f"seen-{column}"]])


def save(edits: Iterable[CellEdit], command: str) -> int | None:
    """Inside `editing`."""
    folder = desk().folder
    return folder.enter(rows_after(folder.book, edits), command, marker().name)


def go(address: str) -> Response:
    return redirect(address, 303)


def start_errand(title: str, command: Sequence[str | Path], names: Sequence[str] = ()) -> Response:
    """`names` may begin with a hyphen."""
    require_whole_class()
    arguments = [*command, *desk().command_options(), "--", *names]
    errand = desk().errands.start(title, arguments, marker().name)
    return go(url_for("history.errand", number=errand.number, back=request.blueprint))


def used_comments(part: str) -> list[str]:
    """Each line that stands in a comment. The commonest get keys, and keep their order."""
    counts: dict[str, int] = {}
    for row in desk().folder.book.history.typed.values():
        if (given := row.get(part)) and given.notes and given.notes.comment:
            for line in filter(None, map(str.strip, given.notes.comment.split("\n"))):
                counts[line] = counts.get(line, 0) + 1
    ranked = sorted(counts, key=lambda line: -counts[line])[:MOST_REUSED]
    keyed = ranked[: len(COMMENT_KEYS)]
    return [line for line in counts if line in keyed] + ranked[len(keyed) :]
