"""All that waits for a person: held marks, clashes, doubtful matches and missing files."""

import difflib
from pathlib import Path

from flask import Blueprint, request, url_for
from msgspec.structs import replace
from werkzeug.wrappers import Response

from autograder.desk.forms import shown_edition, typed_count
from autograder.desk.screens import shared
from autograder.desk.screens.shared import cell_view, desk, entry_at, go, link, marker
from autograder.errors import UserError
from autograder.grading.run import needs_regrade
from autograder.people.work import attempts_of
from autograder.records.attempts import Attempt
from autograder.records.entering import CellEdit
from autograder.records.gradebook import Entry
from autograder.records.marks_sheet import EXCUSED, TEXTS
from autograder.records.submission import Status
from autograder.reports import overview
from autograder.reports.history import attempt_facts
from autograder.reports.wording import STATUSES

routes = Blueprint("decisions", __name__, url_prefix="/decisions")
#: What each of the report's concerns is settled by. The others are only worth a look.
KINDS = {
    overview.HELD: "held",
    overview.CLASH: "clash",
    overview.DOUBTFUL: "doubt",
    overview.STRANGER: "stranger",
    overview.RIVALS: "attempts",
} | {STATUSES[status].label: "missing" for status in Status}
MOST_SHOWN, MOST_DIFFERENCES = 25, 60
SCREENS = {"written": "written.student", "viva": "viva.student", "code": "code.student"}
Concerns = dict[str, list[overview.Concern]]


def waiting() -> tuple[Concerns, Concerns]:
    """What is to decide, and what is to look at."""
    folder, decide, look = desk().folder, Concerns(), Concerns()
    for why, concerns in overview.attention(
        folder.book.scheme, list(folder.entries.values())
    ).items():
        kind = KINDS.get(why)
        if folder.store.is_share and kind not in ("held", "clash"):
            continue
        if kind == "missing":
            concerns = [c for c in concerns if folder.entries[c.result.student].automatic is None]
        if kind == "doubt":
            # A pair is one decision.
            concerns = [
                c
                for c in concerns
                if c.result.student < max(folder.entries[c.result.student].doubts)
            ]
        if concerns:
            (decide if kind else look)[why] = concerns
    return decide, look


@routes.get("/")
def page() -> str:
    (decide, look), entries = waiting(), desk().folder.entries
    enrolled = [e for e in entries.values() if not e.is_stranger and overview.STRANGER in decide]
    return shared.page(
        "decisions",
        decide=decide,
        look=look,
        kinds=KINDS,
        entries=entries,
        most_shown=len(entries) if "all" in request.args else MOST_SHOWN,
        cell_view=cell_view,
        changes_since=_changes_since,
        attempts=lambda entry: list(map(attempt_facts, _attempts(entry))),
        owners=sorted(enrolled, key=lambda entry: not entry.handed_in_nothing),
    )


@routes.post("/<handle>/cell/<column>")
def choose(handle: str, column: str) -> Response:
    """One side of a clash, a held mark, or neither."""
    with desk().folder.editing() as book:
        entry = entry_at(handle)
        if column not in (*book.limits, *TEXTS):
            raise UserError(f"This lab has no {column} mark.")
        cell, edit = cell_view(entry, column), shared.edit_of(entry, column, "")
        if cell.version not in edit.seen:
            raise UserError("This has changed since the page was shown. Load it again.")
        command = f"{column} taken away"
        if request.form["side"] != "none":
            side = cell.sides[typed_count("side", len(cell.sides) - 1)]
            if side.value != EXCUSED and side.out_of != edit.given.out_of:
                raise UserError(f"That mark was out of {side.out_of:g}. Give it afresh.")
            # Choosing a side says nothing of new work, so a mark for earlier work is then held.
            edition = side.edition if cell.is_clash else shown_edition()
            edit = CellEdit(entry.result, column, replace(side, edition=edition), edit.seen)
            command = f"{column} {'chosen' if cell.is_clash else 'confirmed'}"
        step = shared.save([edit], command)
    if screen := SCREENS.get(request.form.get("back", "")):
        return go(link(screen, entry, saved=step))
    return go(url_for("decisions.page", saved=step))


@routes.post("/<handle>/missing")
def settle_missing(handle: str) -> Response:
    shared.require_whole_class()
    with desk().folder.editing() as book:
        entry, choice = entry_at(handle), request.form["choice"]
        values: dict[str, float | str] = {"override": EXCUSED}
        if choice != EXCUSED:
            parts = book.limits if choice == "all" else book.limits.keys() - {"viva"}
            values = {part: 0.0 for part in parts if getattr(entry, part) is None}
            if not entry.reason:
                values["reason"] = STATUSES[entry.result.status].label
        edits = [shared.edit_of(entry, column, value) for column, value in values.items()]
        step = shared.save(edits, EXCUSED if choice == EXCUSED else "given 0")
    return go(url_for("decisions.page", saved=step))


@routes.post("/<handle>/person")
def settle_person(handle: str) -> Response:
    key, choice = entry_at(handle).result.student, request.form["choice"]
    command = ["people", f"--withdraw={key}"]
    if choice != "withdraw":
        other = entry_at(request.form["other"]).result.student
        pair = [other, key] if choice == "keep-other" else [key, other]
        command = ["people", "--apart" if choice == "apart" else "--merge", *pair]
    return shared.start_errand("Changing who is who", command, [str(desk().store.root)])


@routes.post("/<handle>/attempt")
def choose_attempt(handle: str) -> Response:
    entry = entry_at(handle)
    number = typed_count("attempt", len(_attempts(entry)))
    return _grade("Grading that attempt", ["--attempt", entry.result.student, str(number)])


@routes.post("/<handle>/file")
def add_file(handle: str) -> Response:
    key, file = entry_at(handle).result.student, request.files["file"]
    if (suffix := Path(file.filename or "").suffix.lower()) not in (".py", ".ipynb"):
        raise UserError("Choose their .py or .ipynb file.")
    file.save(path := desk().errands.new_folder() / f"{key}{suffix}")
    return _grade(f"Grading the file that {marker().name} added", [], str(path))


def _grade(title: str, options: list[str], *downloads: str) -> Response:
    """It would also regrade a class whose lab has changed. No decision here may do that unseen."""
    lab = desk().lab()
    results = [entry.result for entry in desk().folder.entries.values()]
    if lab and needs_regrade(lab, desk().means.confinement, results):
        raise UserError(
            "The lab or clusterlab has changed since this class was graded, so this would regrade "
            "everyone. Run `clusterlab grade` first; `--dry-run` shows who would move."
        )
    command = ["grade", f"--out={desk().store.root}", *options]
    return shared.start_errand(title, command, [desk().folder.book.scheme.lab, *downloads])


def _attempts(entry: Entry) -> list[Attempt]:
    line = attempts_of(desk().folder.book.people[entry.result.student])
    return [attempt for attempt in line if not attempt.chosen]


def _changes_since(entry: Entry, column: str) -> list[str]:
    """How the work differs from that which a held mark was given for."""
    then, now = (
        shared.work_at(entry, cell_view(entry, column).sides[0].edition),
        entry.result.submission,
    )
    field = "written_answer" if column == "written" else "source"
    old, new = (getattr(work, field, "").splitlines()[:2000] for work in (then, now))
    return list(difflib.unified_diff(old, new, n=1, lineterm=""))[2 : 2 + MOST_DIFFERENCES]
