"""A student's file with its slips, and an override."""

from flask import Blueprint
from werkzeug.wrappers import Response

from autograder.checks.outcomes import OUTCOMES
from autograder.desk.forms import typed_mark, typed_text
from autograder.desk.screens import rounds, shared
from autograder.desk.screens.shared import cell_view, desk, entry_at, go, link
from autograder.errors import UserError
from autograder.records.entering import rows_after
from autograder.records.marks_sheet import TEXTS, lacks_its_reason
from autograder.records.result import Result
from autograder.reports.feedback import feedback_page

routes = Blueprint("code", __name__, url_prefix="/code")
COLUMNS = ("override", *TEXTS)
MOST_LINES = 3000


@routes.get("/")
def everyone() -> str:
    return rounds.listing_page("code", slip_names=_slip_names)


@routes.get("/<handle>")
def student(handle: str) -> str:
    entry = entry_at(handle)
    return shared.page(
        "code",
        entry=entry,
        mistakes={mistake.id: mistake for mistake in entry.result.mistakes},
        outcomes=OUTCOMES,
        cells={column: cell_view(entry, column) for column in COLUMNS},
        beside=rounds.beside(entry),
        most_lines=MOST_LINES,
    )


@routes.post("/<handle>")
def enter(handle: str) -> Response:
    with desk().folder.editing() as book:
        entry = entry_at(handle)
        values: dict[str, float | str] = {name: typed_text(name) for name in TEXTS}
        values["override"] = typed_mark("override", "override", book.limits["override"])
        # A box that was left as it was shown says nothing, least of all of a mark that is held.
        edits = [
            shared.edit_of(entry, column, values[column])
            for column in COLUMNS
            if typed_text(column) != typed_text(f"shown-{column}")
        ]
        row = rows_after(book, edits).get(entry.result.student, {})
        if lacks_its_reason({column: given.value for column, given in row.items()}):
            raise UserError("An override needs a reason, or a comment for the student.")
        step = shared.save(
            edits, "override" if "override" in {e.column for e in edits} else "remark"
        )
    return go(link("code.student", entry, saved=step))


@routes.get("/<handle>/feedback")
def feedback(handle: str) -> str:
    shared.require_whole_class()
    return feedback_page(desk().folder.book.scheme, entry_at(handle))


def _slip_names(result: Result) -> list[str]:
    names = {mistake.id: mistake.name for mistake in result.mistakes}
    found = (names.get(s.mistake or "") or s.name or f"In `{s.task}`" for s in result.all_slips)
    return list(dict.fromkeys(found))
