"""The first page: who is marking, how far they are, and the shares that go and come."""

import io
from contextlib import suppress

from flask import Blueprint, g, request, send_file, url_for
from werkzeug.wrappers import Response

from autograder.desk import merging, shares, statistics
from autograder.desk.figures import ExperimentRun
from autograder.desk.forms import typed_count
from autograder.desk.handback import read_hand_back
from autograder.desk.merging import Merged
from autograder.desk.screens import shared
from autograder.desk.screens.decisions import waiting
from autograder.desk.screens.rounds import progress
from autograder.desk.screens.shared import desk, go, marker, require_whole_class
from autograder.errors import UserError
from autograder.records.markers import MOST_PARTS, NamedMarker, save_markers
from autograder.records.marks_sheet import judged_parts
from autograder.records.register import require_section

routes = Blueprint("home", __name__)


@routes.get("/")
def page(merged: Merged | None = None) -> str:
    folder = desk().folder
    if not g.marker:
        return shared.page("sign_in", markers=folder.markers.markers)
    judged = judged_parts(folder.book.scheme)
    owned = {each.name: folder.share(each) for each in folder.markers.markers}
    return shared.page(
        "home",
        judged=judged,
        markers=folder.markers.markers,
        progress={
            name: {part: progress(map(folder.entries.__getitem__, keys), part) for part in judged}
            for name, keys in owned.items()
        },
        unowned=len(folder.entries.keys() - {key for keys in owned.values() for key in keys}),
        sections=sorted({e.result.submission.section for e in folder.entries.values()} - {""}),
        decisions=sum(map(len, waiting()[0].values())),
        merged=merged,
    )


@routes.post("/sign-in")
def sign_in() -> Response:
    folder, name = desk().folder, request.form["name"]
    if not (found := folder.markers.named(name)):
        with folder.editing():
            found = folder.markers.enrol(name)
            save_markers(folder.store, folder.markers)
    return go(url_for("home.page", marker=found.name))


@routes.post("/markers")
def set_share() -> Response:
    require_whole_class()
    folder, section = desk().folder, request.form.get("section", "").strip()
    part, parts = (typed_count(name, MOST_PARTS, default=1) for name in ("part", "parts"))
    if not 1 <= part <= parts:
        raise UserError(f"There is no part {part} of {parts}.")
    with folder.editing():
        if section:
            require_section(section, (e.result.submission.section for e in folder.entries.values()))
        found = folder.markers.enrol(request.form["name"])
        found.section, found.part, found.parts = section, part, parts
        save_markers(folder.store, folder.markers)
    return go(url_for("home.page"))


@routes.post("/markers/remove")
def remove_marker() -> Response:
    folder = desk().folder
    with folder.editing():
        if (found := _named_marker()).taken:
            raise UserError(f"{found.name} has taken a share away, which may yet come back.")
        folder.markers.markers.remove(found)
        save_markers(folder.store, folder.markers)
    return go(url_for("home.page"))


@routes.post("/shares/take-away")
def take_away() -> Response:
    require_whole_class()
    folder, figures = desk().folder, ExperimentRun()
    if "written" in folder.book.limits:
        with suppress(UserError):  # The written answers' page says why there are none.
            figures = desk().figures.findings()
    with folder.editing():
        return _download(*shares.take_away(folder, desk().vivas, figures, _named_marker()))


@routes.post("/shares/hand-back")
def hand_back() -> Response:
    if not desk().store.is_share:
        raise UserError("This is the whole class, not a share.")
    with desk().folder.editing():
        return _download(*shares.hand_back(desk().folder))


@routes.post("/shares/merge")
def merge() -> str:
    require_whole_class()
    file = request.files["file"]
    handed = read_hand_back(file.read(), file.filename or "That")
    with desk().folder.editing():
        return page(merging.merge(desk().folder, handed, marker().name))


@routes.post("/pages")
def write_pages() -> Response:
    desk().write_out()
    return go(url_for("home.page"))


@routes.get("/class")
def figures() -> str:
    folder, figures = desk().folder, {}
    for part, most in judged_parts(folder.book.scheme).items():
        marks = list(statistics.judged(folder.book, folder.entries.values(), part))
        figures[part] = (
            list(statistics.marker_figures(marks, most)),
            statistics.question_figures(marks),
        )
    return shared.page("class", figures=figures)


def _named_marker() -> NamedMarker:
    if found := desk().folder.markers.named(request.form["name"]):
        return found
    raise UserError("There is no such marker.")


def _download(name: str, data: bytes) -> Response:
    return send_file(io.BytesIO(data), as_attachment=True, download_name=name)
