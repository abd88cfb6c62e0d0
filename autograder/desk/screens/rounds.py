"""A marker's way round their share: the list of it, how far they are, and who is next."""

from collections.abc import Iterable
from typing import Any

from flask import request, url_for
from werkzeug.wrappers import Response

from autograder.desk.screens.shared import desk, go, label, link, marker, page
from autograder.records.gradebook import Entry
from autograder.reports.wording import PARTS
from autograder.tables.text import folded

MOST_LISTED = 200


def own_share() -> list[Entry]:
    folder = desk().folder
    return [folder.entries[key] for key in folder.share(marker())]


def progress(entries: Iterable[Entry], part: str) -> tuple[int, int]:
    """How many have the mark, and how many are to have it."""
    due = [getattr(entry, part) for entry in entries if entry.is_due]
    return len(due) - due.count(None), len(due)


def next_unmarked(part: str, after: Entry | None = None) -> Entry | None:
    """Round the marker's share, passing over what another marker has open."""
    share, claimed = own_share(), desk().claimed(marker().name, part)
    key = after.result.student if after else None
    at = next((at for at, entry in enumerate(share) if entry.result.student == key), -1)
    others = share[at + 1 :] + share[: max(at, 0)]
    waiting = (each for each in others if each.is_due and getattr(each, part) is None)
    return next((each for each in waiting if each.result.student not in claimed), None)


def beside(entry: Entry) -> tuple[Entry, Entry] | None:
    """Those before and after them in the marker's share, if they are in it."""
    share = own_share()
    at = next((at for at, each in enumerate(share) if each is entry), None)
    return None if at is None else (share[at - 1], share[(at + 1) % len(share)])


def go_to_unmarked(part: str) -> Response:
    entry = next_unmarked(part)
    return go(link(f"{part}.student", entry) if entry else url_for(f"{part}.everyone"))


def go_on(part: str, entry: Entry, step: int | None) -> Response:
    """After an entry: to the next unmarked, unless this one now needs a look."""
    folder = desk().folder
    entry = folder.entries[entry.result.student]
    if step and (part in entry.held or part in entry.clashes):
        return go(link(f"{part}.student", entry, saved=step))
    if following := next_unmarked(part, entry):
        return go(link(f"{part}.student", following, saved=step))
    desk().write_soon()
    return go(url_for(f"{part}.everyone", saved=step))


def listing_page(part: str, **values: Any) -> str:
    """The marker's share, or whoever in the class fits the search."""
    wanted = folded(request.args.get("q", "")).strip()
    entries = share = own_share()
    if wanted:
        everyone = desk().folder.entries
        entries = [entry for key, entry in everyone.items() if wanted in folded(label(key))]
    if not request.args.get("hide"):
        entries = sorted(entries, key=lambda entry: folded(label(entry.result.student)))
    start = max(request.args.get("start", 0, type=int), 0)
    return page(
        "everyone",
        part=part,
        entries=entries[start : start + MOST_LISTED],
        more=start + MOST_LISTED if entries[start + MOST_LISTED :] else None,
        progress=progress(share, part) if part in PARTS else None,
        following=next_unmarked(part) if part in PARTS else None,
        **values,
    )
