"""Sorting a Canvas, Moodle, Blackboard or Brightspace download by student and attempt."""

import os
import re
from contextlib import suppress
from dataclasses import replace

from autograder.intake.bundle import Bundle, Delivered
from autograder.intake.canvas import canvas_labels
from autograder.intake.file_list import MAX_SOURCE_MB, File, Unusable
from autograder.intake.names import Label, parse_name

_RECEIPT_NAME = re.compile(
    r"[^:\n]{1,30}:[ \t]*+(?P<name>.{0,200})\((?P<username>[^()\n]+)\) *$", re.M
)
_RECEIPT_FILE = re.compile(r"^[ \t]++[^:\n]++: (.++)\n[ \t]++[^:\n]++: (.++)", re.MULTILINE)


def read_labels(items: dict[str, list[File]], others: int) -> dict[str, Label]:
    """The top-level names that an LMS made. `others` counts all that could be a student's work."""
    labels = {name: label for name in items if (label := parse_name(name))}
    canvas = canvas_labels(name for name in items if name not in labels)
    # Canvas's pattern is loose enough for a plain name to fit it by chance.
    files = sum(not items[name][0].parts for name in canvas)
    return labels | canvas if files and 2 * len(canvas) >= others else labels


def lms_bundles(items: dict[str, list[File]], labels: dict[str, Label]) -> list[Bundle]:
    _apply_blackboard_receipts(items, labels)
    bundles: dict[tuple[str, str], Bundle] = {}
    attempts: dict[tuple[str, str, str], Delivered] = {}
    for item, label in labels.items():
        key, serial = (label.lms, label.key), (label.lms, label.key, label.attempt)
        bundle = bundles.setdefault(key, Bundle(_student(label), label.name, label.ids))
        bundle.marked_late |= label.late
        if serial not in attempts:
            bundle.attempts.append(attempts.setdefault(serial, Delivered(time=label.time)))
        for file in items[item]:
            if parts := (label.file, *file.parts) if label.file else file.parts:
                attempts[serial].files.append(replace(file, parts=parts, upload=label.upload))
    return list(bundles.values())


def _student(label: Label) -> str:
    """It holds the LMS's number, so it stays the same when a namesake hands in later."""
    if label.lms in ("canvas", "brightspace"):
        return f"{label.name or 'anon'}_{label.key}"
    return label.key


def _apply_blackboard_receipts(items: dict[str, list[File]], labels: dict[str, Label]) -> None:
    """Split "<assignment>_<username>", both of which may hold underscores, and restore names."""
    blackboard = {item: label for item, label in labels.items() if label.lms == "blackboard"}
    people: dict[str, tuple[str, str]] = {}
    for item, label in blackboard.items():
        if label.file or items[item][0].parts:
            continue
        with suppress(Unusable):
            receipt, attempt = items[item][0].text(MAX_SOURCE_MB), (label.key, label.attempt)
            person = _RECEIPT_NAME.match(receipt)
            if person and label.key.endswith(f"_{person['username']}"):
                people[label.key] = person["name"].strip(), person["username"]
            for original, stored in _RECEIPT_FILE.findall(receipt):
                # Students type part of a receipt, so it renames only its own attempt's files.
                other = blackboard.get(stored.strip())
                if other and other.file and (other.key, other.attempt) == attempt:
                    other.file = original.strip()

    known = [key.removesuffix(username) for key, (_, username) in people.items()]
    keys = {label.key for label in blackboard.values()}
    shared = known[0] if known else os.path.commonprefix(list(keys))  # noqa: RUF071
    assignment = shared[: shared.rfind("_") + 1]
    for label in blackboard.values():
        start = assignment if assignment and label.key.startswith(assignment) else ""
        unconfirmed = label.key.removeprefix(start) if start else label.key.rpartition("_")[2]
        label.name, label.key = people.get(label.key, ("", unconfirmed))
        label.ids = {"username": label.key}
