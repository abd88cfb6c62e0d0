"""A viva: the student's sheet, with boxes to tick."""

from contextlib import suppress

from flask import Blueprint, request, url_for
from werkzeug.wrappers import Response

from autograder.desk.forms import typed_count, typed_mark, typed_text
from autograder.desk.screens import rounds, shared
from autograder.desk.screens.shared import cell_view, desk, entry_at, limit_of, marker
from autograder.errors import UserError
from autograder.records.entering import standing_in, version_of
from autograder.records.history import Criterion, MarkNotes
from autograder.records.rubric import tally, viva_mark, viva_rule
from autograder.records.store import FolderBusy
from autograder.reports.pages import number
from autograder.viva.dealt import DealtSheet

routes = Blueprint("viva", __name__, url_prefix="/viva")
MOST_SECONDS = 10**8


@routes.get("/")
def everyone() -> str:
    limit_of("viva")
    desk().vivas.on_show.pop(marker().name, None)
    return rounds.listing_page("viva", can_deal=not desk().vivas.shelf.latest() and desk().lab())


@routes.get("/next")
def following() -> Response:
    return rounds.go_to_unmarked("viva")


@routes.post("/deal")
def deal() -> Response:
    lab, out = desk().folder.book.scheme.lab, desk().errands.new_folder()
    command = ["viva", f"--results={desk().store.root}", f"--out={out}"]
    return shared.start_errand("Dealing the viva sheets", command, [lab])


@routes.get("/<handle>")
def student(handle: str) -> str:
    entry, vivas, name = entry_at(handle), desk().vivas, marker().name
    cell, latest = cell_view(entry, "viva"), vivas.latest(entry.result)
    notes = cell.current.notes if cell.current and "afresh" not in request.args else None
    begun = vivas.named(notes.sheet) if notes else None
    desk().claim(name, "viva", entry.result.student)
    # Whoever has just finished must not see the next student's questions.
    vivas.on_show.pop(name, None)
    return shared.page(
        "viva",
        entry=entry,
        cell=cell,
        sheet=begun or latest,
        has_newer=bool(begun and latest and begun.name != latest.name),
        notes=notes or MarkNotes(),
        criteria=notes.criteria if notes and begun else (),
        rule=viva_rule(limit_of("viva")),
        most=limit_of("viva"),
        comments=shared.used_comments("viva"),
        progress=rounds.progress(rounds.own_share(), "viva"),
        window=url_for("window.page", token=desk().window_token(name), marker=name, hide=None),
        also_open=desk().claimed(name, "viva").get(entry.result.student),
    )


@routes.post("/<handle>")
def enter(handle: str) -> Response:
    with desk().folder.editing():
        entry, (mark, notes) = entry_at(handle), _judgement()
        if mark == "":
            raise UserError("No question has been asked. Ask one, or type a mark.")
        step = shared.save([shared.edit_of(entry, "viva", mark, notes)], "viva")
    return rounds.go_on("viva", entry, step)


@routes.post("/<handle>/progress")
def progress(handle: str) -> dict[str, str]:
    """Moves the second window, and keeps the ticks so far. They are no mark yet."""
    sheet, at = _sheet(), request.form.get("at", -1, type=int)
    desk().vivas.on_show.pop(marker().name, None)
    if sheet and 0 <= at < len(sheet.items):
        desk().vivas.on_show[marker().name] = at + 1, sheet.items[at].shown
    mark, notes = _judgement()
    criteria = notes.criteria if notes else ()
    answer = {
        "mark": number(None if isinstance(mark, str) else mark),
        "tally": "{} of {} boxes, in {} of {} questions".format(
            *tally(criteria),
            sum(bool(each.ticks) for each in criteria),
            len(sheet.items if sheet else ()),
        ),
    }
    if "keep" in request.form and criteria:
        with suppress(FolderBusy), desk().folder.editing() as book:
            entry = entry_at(handle)
            has_mark = any(given.value != "" for given in standing_in(book, entry.result, "viva"))
            edit = shared.edit_of(entry, "viva", "", notes)
            if not has_mark and shared.save([edit], shared.UNDER_WAY):
                answer["seen-viva"] = version_of([edit.given])
                answer["state"] = "Ticks so far saved, but no mark yet"
    return answer


def _sheet() -> DealtSheet | None:
    name = request.form["layout"]
    if name and not (sheet := desk().vivas.named(name)):
        raise UserError("This sheet is no longer in the folder. Type the mark on a fresh page.")
    return sheet if name else None


def _judgement() -> tuple[float | str, MarkNotes | None]:
    sheet, most, form = _sheet(), limit_of("viva"), request.form
    if form["most"] != str(most):
        raise UserError("The viva's marks have changed since this page was shown. Load it again.")
    criteria = []
    for at, item in enumerate(sheet.items if sheet else ()):
        ticks = tuple(f"{at}.{box}" in form.getlist("tick") for box in range(len(item.key.points)))
        is_asked = any(ticks) or str(at) in form.getlist("asked")
        name = f"{item.topic} ({item.tag})"
        criteria.append(Criterion(name, ticks if is_asked else (), id=item.id or name))
    ticked, boxes = tally(criteria)
    typed, comment = typed_mark("mark", "viva", most), typed_text("comment")
    notes = MarkNotes(
        tuple(criteria) if boxes else (),
        comment,
        by_hand=typed != "",
        sheet=sheet.name if sheet and boxes else "",
        seconds=typed_count("seconds", MOST_SECONDS),
    )
    mark = viva_mark(ticked, boxes, most) if boxes and typed == "" else typed
    return mark, notes if boxes or comment else None
