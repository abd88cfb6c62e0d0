"""Written answers, one at a time, and what the rubric's points are worth."""

import base64
import re
from dataclasses import replace
from hashlib import blake2b

from flask import Blueprint, request, url_for
from werkzeug.wrappers import Response

from autograder.desk.forms import typed_mark, typed_text
from autograder.desk.screens import rounds, shared
from autograder.desk.screens.shared import cell_view, desk, entry_at, go, limit_of, link, marker
from autograder.errors import UserError
from autograder.records.clashes import sides_of
from autograder.records.entering import CellEdit, rows_with_worths, standing_in, version_of
from autograder.records.gradebook import Entry
from autograder.records.history import Criterion, MarkNotes, Typed
from autograder.records.rubric import rubric_worths, written_mark
from autograder.reports.pages import number, render

routes = Blueprint("written", __name__, url_prefix="/written")
#: The end of a line that was only broken to fit the student's editor, not to begin a list's item.
WRAPPED = re.compile(r"(?<=.{60})\n(?!\d+[.)] )(?=\w)")


@routes.get("/")
def everyone() -> str:
    limit_of("written")
    return rounds.listing_page("written")


@routes.get("/next")
def following() -> Response:
    return rounds.go_to_unmarked("written")


@routes.get("/<handle>")
def student(handle: str) -> str:
    limit_of("written")
    entry = entry_at(handle)
    desk().claim(marker().name, "written", key := entry.result.student)
    cell = cell_view(entry, "written")
    return shared.page(
        "written",
        entry=entry,
        answer=WRAPPED.sub(" ", entry.result.submission.written_answer.strip()),
        cell=cell,
        earlier=_earlier_answer(entry) if cell.is_held else None,
        worths=_worths(),
        is_outdated=_is_outdated(cell.current.notes if cell.current else None),
        layout=_layout(),
        fellows=_fellows(entry),
        comments=shared.used_comments("written"),
        progress=rounds.progress(rounds.own_share(), "written"),
        beside=rounds.beside(entry),
        also_open=desk().claimed(marker().name, "written").get(key),
    )


@routes.post("/<handle>")
def enter(handle: str) -> Response:
    folder, entry, step = desk().folder, entry_at(handle), None
    if not request.form.get("untouched"):
        with folder.editing():
            entry, (mark, notes) = entry_at(handle), _judgement()
            if mark != "":
                edit = shared.edit_of(entry, "written", mark, notes)
                step = shared.save([edit, *_for_fellows(entry, edit)], "written")
            elif notes or entry.written is not None:
                raise UserError("Tick a point, press 0 if it meets none, or type a mark.")
    needs_a_look = (
        step and cell_view(folder.entries[entry.result.student], "written").current is None
    )
    if "go" in request.form and not needs_a_look:
        return go(link("written.student", entry_at(request.form["go"]), saved=step))
    return rounds.go_on("written", entry, step)


@routes.post("/proposal")
def proposal() -> dict[str, str]:
    mark, _ = _judgement()
    return {"mark": number(None if isinstance(mark, str) else mark)}


@routes.get("/figures")
def figures() -> str:
    try:
        found, fault = desk().figures.findings().parts, ""
    except UserError as error:
        found, fault = [], str(error)
    return render("desk/figures.html", found=found, fault=fault, base64=base64.b64encode)


@routes.route("/rubric", methods=["GET", "POST"])
def rubric() -> str | Response:
    folder, worths = desk().folder, _worths()
    # A point that the lab has gained or lost changes the equal parts, but no mark unasked.
    moves = _moves(rows_with_worths(folder.book, folder.book.history.worths)) or None
    if request.method == "POST":
        shared.require_whole_class()
        with folder.editing() as book:
            chosen = book.history.worths | _typed_worths()
            rows, worths = rows_with_worths(book, chosen), rubric_worths(book.scheme, chosen)
            if "apply" in request.form:
                facts = {"worths": chosen} if chosen != book.history.worths else {}
                step = folder.enter(rows, "the rubric's worths changed", marker().name, **facts)
                return go(url_for("written.rubric", saved=step))
            moves = _moves(rows)
    notes = [
        entry.notes["written"] for entry in folder.entries.values() if "written" in entry.notes
    ]
    met = [each.name for given in notes for each in given.criteria if any(each.ticks)]
    return shared.page(
        "rubric",
        worths=worths,
        layout=_layout(),
        moves=moves,
        present=_worths(),
        holders={point: met.count(point) for point in worths},
        by_hand=sum(e.written is not None for e in folder.entries.values())
        - sum(not given.by_hand for given in notes),
    )


def _moves(rows: dict[str, Typed]) -> list[tuple[str, float | str, float | str]]:
    now = desk().folder.book.typed
    marks = ((key, now(key)["written"].value, row["written"].value) for key, row in rows.items())
    return [move for move in marks if move[1] != move[2]]


def _earlier_answer(entry: Entry) -> str | None:
    """The answer that a held mark was given for, if the folder still has it."""
    edition = cell_view(entry, "written").sides[0].edition
    text = shared.work_at(entry, edition)
    return text.written_answer if text else None


def _worths() -> dict[str, float]:
    book = desk().folder.book
    return rubric_worths(book.scheme, book.history.worths)


def _is_outdated(notes: MarkNotes | None) -> bool:
    ticked_under = {each.name: each.worth for each in notes.criteria} if notes else {}
    return ticked_under not in ({}, _worths())


def _layout() -> str:
    """A tick is sent as a number, which means something only under the same rubric."""
    return blake2b(repr((list(_worths()), limit_of("written"))).encode(), digest_size=8).hexdigest()


def _require_same_rubric() -> None:
    if request.form["layout"] != _layout():
        raise UserError("The lab's rubric has changed since this page was shown. Load it again.")


def _typed_worths() -> dict[str, float]:
    """Only those that were changed on the page, so that another marker's change stays."""
    _require_same_rubric()
    worths = {}
    for at, point in enumerate(_worths()):
        if request.form[f"worth-{at}"] != request.form[f"shown-{at}"]:
            if isinstance(worth := typed_mark(f"worth-{at}", "written", limit_of("written")), str):
                raise UserError(f"Point {at + 1} needs a worth, which may be 0.")
            worths[point] = worth
    return worths


def _judgement() -> tuple[float | str, MarkNotes | None]:
    _require_same_rubric()
    most, ticked = limit_of("written"), request.form.getlist("tick")
    criteria = tuple(
        Criterion(point, (str(at) in ticked,), worth)
        for at, (point, worth) in enumerate(_worths().items())
        if ticked or "none" in request.form
    )
    typed, comment = typed_mark("mark", "written", most), typed_text("comment")
    if typed == "" and (criteria or "none" in request.form):
        return written_mark(criteria, most), MarkNotes(criteria, comment)
    return typed, MarkNotes(criteria, comment, by_hand=True) if criteria or comment else None


def _fellows(entry: Entry) -> list[Entry]:
    """The others who have the same group's answer."""
    work = entry.result.submission
    return [
        other
        for other in (desk().folder.entries.values() if work.group else ())
        if other is not entry
        and other.result.submission.group == work.group
        and other.result.submission.edition == work.edition
    ]


def _for_fellows(entry: Entry, edit: CellEdit) -> list[CellEdit]:
    """A member who has been given a mark of their own keeps it."""
    book, edits = desk().folder.book, []
    for other in _fellows(entry) if "group" in request.form else ():
        version = version_of(standing_in(book, other.result, "written"))
        if version in (*edit.seen, version_of(()), version_of(sides_of(edit.given))):
            edits.append(replace(edit, result=other.result, seen=[version]))
    return edits
