"""What each known mistake costs; changing that, or naming a new one, for the class."""

import itertools
import re

from flask import Blueprint, abort, request, url_for
from werkzeug.wrappers import Response

from autograder.course.course import Lab
from autograder.course.mistakes import Mistake, read_catalogue
from autograder.desk.errands import Errand
from autograder.desk.forms import typed_mark, typed_text
from autograder.desk.prices import CATALOGUE, PriceChange, basis_of, copy_with_price, set_price
from autograder.desk.screens import shared
from autograder.desk.screens.shared import desk, go, marker
from autograder.errors import UserError
from autograder.grading.grade import WOULD_MOVE
from autograder.reports.common import Common, common_mistakes
from autograder.tables.text import folded

routes = Blueprint("prices", __name__, url_prefix="/prices")
MOST_GROUPS, LONGEST_ID = 30, 40


@routes.get("/")
def page() -> str:
    shared.require_whole_class()
    try:
        prices, obstacle = {each.id: each.price for each in read_catalogue(_own_lab()).mistake}, ""
    except UserError as error:
        prices, obstacle = {}, str(error)
    common = _common()
    return shared.page(
        "prices",
        named=common.named,
        unnamed=[group for group in common.unnamed if group.behaviours],
        most_groups=len(common.unnamed) if "all" in request.args else MOST_GROUPS,
        prices=prices,
        obstacle=obstacle,
    )


@routes.post("/preview")
def start_preview() -> Response:
    lab, folder, errands = _own_lab(), desk().folder, desk().errands
    known = {mistake.id: mistake for mistake in read_catalogue(lab).mistake}
    typed = typed_mark("price", "price", folder.book.scheme.max_score)
    price = None if isinstance(typed, str) else typed
    new = _newly_named(price, known) if "behaviour" in request.form else None
    if not (mistake := new or known.get(request.form["mistake"])):
        raise UserError(f"The lab has no mistake called {request.form['mistake']!r}.")
    if mistake.behaviour and price is None:
        raise UserError("A mistake that is known by its answers has no default. Type a price.")
    errands.require_none_running()
    with folder.editing():
        never_lower = "never-lower" in request.form
        change = PriceChange(mistake.id, price, never_lower, basis_of(lab, folder), new)
    copy_with_price(lab, change, course := errands.new_folder())
    options = ["--dry-run", "--same-class", *desk().command_options(course)]
    errand = errands.start(
        "Working out who would move", _grade(lab, change, options), marker().name
    )
    desk().price_changes[errand.number] = change
    return go(url_for("prices.preview", number=errand.number))


@routes.get("/preview/<int:number>")
def preview(number: int) -> str:
    errand, change = _previewed(number)
    lines = errand.output.partition(WOULD_MOVE)[2].splitlines() if errand.has_succeeded else []
    moves = [line.strip() for line in lines if line.startswith("  ")]
    return shared.page("price_preview", errand=errand, change=change, moves=moves)


@routes.post("/preview/<int:number>")
def apply(number: int) -> Response:
    (errand, change), lab, folder = _previewed(number), _own_lab(), desk().folder
    desk().errands.require_none_running()
    with folder.editing():
        if not errand.has_succeeded or basis_of(lab, folder) != change.basis:
            raise UserError("The lab or the class has changed since this preview. Make another.")
        set_price(lab.secret_dir, change)
        folder.enter({}, change.title, marker().name, worths=None)
    arguments = _grade(lab, change, list(desk().command_options()))
    errand = desk().errands.start("Regrading at the new price", arguments, marker().name)
    return go(url_for("history.errand", number=errand.number, back="prices"))


def _common() -> Common:
    return common_mistakes([entry.result for entry in desk().folder.entries.values()])


def _newly_named(price: float | None, known: dict[str, Mistake]) -> Mistake:
    behaviour, name = request.form["behaviour"], " ".join(typed_text("name").split())
    group = next((each for each in _common().unnamed if behaviour in each.behaviours), None)
    if group is None:
        raise UserError("Nobody has that slip any more. Load the page again.")
    if not name or price is None:
        raise UserError("It needs a name, which the students read, and a price.")
    if owner := next((m for m in known.values() if group.behaviours & set(m.behaviour)), None):
        raise UserError(f"{CATALOGUE} has this as {owner.id} already. Change its price there.")
    stem = "-".join(re.findall("[a-z0-9]+", folded(name)))[:LONGEST_ID].strip("-") or "slip"
    ids = (f"{stem}-{number}" if number > 1 else stem for number in itertools.count(1))
    return Mistake(
        next(each for each in ids if each not in known),
        group.slip.task,
        name,
        typed_text("explanation"),
        typed_text("hint"),
        behaviour=sorted(group.behaviours),
        price=price,
    )


def _grade(lab: Lab, change: PriceChange, options: list[str]) -> list[str]:
    options += ["--never-lower"] * change.never_lower
    return ["grade", lab.name, f"--out={desk().store.root}", *options]


def _previewed(number: int) -> tuple[Errand, PriceChange]:
    if number not in desk().price_changes:
        abort(404, "That preview is from an earlier run of the desk. Make another.")
    return desk().errands.started[number], desk().price_changes[number]


def _own_lab() -> Lab:
    shared.require_whole_class()
    if not (lab := desk().lab()):
        raise UserError("Prices are in the course. To change one, start the desk with `--course`.")
    if lab.course.is_builtin:
        raise UserError(
            "The built-in course cannot be changed. Make your own with `clusterlab init COURSE`, "
            f"run `clusterlab grade {lab.name} --out {desk().store.root} --course COURSE "
            "--same-class`, and its prices can be set here."
        )
    return lab
