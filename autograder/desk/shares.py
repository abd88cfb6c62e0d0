"""A marker's share as a folder to take away, and the entries that come back from it."""

import re
import secrets
import tempfile
from dataclasses import replace
from pathlib import Path

import msgspec

from autograder.desk import figures
from autograder.desk.folder import OpenFolder
from autograder.desk.handback import HandBack, HandedCell, ShareLabel, sealed
from autograder.desk.vivas import Vivas
from autograder.errors import UserError
from autograder.files import write_atomically, zipped
from autograder.records.clashes import clash_of, sides_of
from autograder.records.entering import standing_in, version_of
from autograder.records.gradebook import Gradebook
from autograder.records.history import Change, Given, History, Typed
from autograder.records.markers import Markers, NamedMarker, save_markers
from autograder.records.marks_sheet import TEXTS
from autograder.records.result import FORMAT, Result
from autograder.records.store import SHARE_FILE, Store, read_stored
from autograder.records.submission import Edition
from autograder.viva.dealt import SheetShelf

TAKEN_AWAY = "taken away"
UNPACK = "Unpack the share again elsewhere, and copy this one file from there."


def file_stem(lab: str, label: ShareLabel) -> str:
    """A second share must not be unpacked over the first, whose entries may not be back yet."""
    return re.sub(r"\W+", "-", f"{lab}-{label.marker}-{label.id[:4]}")


def take_away(
    folder: OpenFolder, vivas: Vivas, found: figures.ExperimentRun, marker: NamedMarker
) -> tuple[str, bytes]:
    """Inside `editing`. A name, and a zip of a small results folder that holds nobody else."""
    book, label = folder.book, ShareLabel(FORMAT, secrets.token_hex(8), marker.name)
    if not (results := [folder.entries[key].result for key in folder.share(marker)]):
        raise UserError(f"Nobody is in {marker.name}'s share.")
    with tempfile.TemporaryDirectory(prefix="clusterlab-") as scratch:
        store = Store(Path(scratch, file_stem(book.scheme.lab, label)))
        store.save_scheme(replace(book.scheme, course_place=""))
        for result in results:
            store.save(result)
        rows = {result.student: _one_row(book, result) for result in results}
        changes = [Change(key, TAKEN_AWAY, row) for key, row in rows.items() if row]
        History(store.root).add(TAKEN_AWAY, changes, worths=book.history.worths)
        Gradebook(store).complete_sheet()
        save_markers(store, Markers(markers=[NamedMarker(marker.name)]))
        write_atomically(store.root / SHARE_FILE, msgspec.json.encode(label))
        write_atomically(store.root / figures.FILE_NAME, msgspec.json.encode(found))
        if "viva" in book.limits:
            shelf = SheetShelf(store)
            shelf.deal({r.student: sheet for r in results if (sheet := vivas.latest(r))})
            for given in (row["viva"] for row in rows.values() if "viva" in row):
                if given.notes and (begun := vivas.named(given.notes.sheet)):
                    shelf.put(begun)
        files = (file for file in store.root.rglob("*") if file.is_file())
        packed = zipped({f.relative_to(scratch).as_posix(): f.read_bytes() for f in files})
    marker.taken.append(label.id)
    save_markers(folder.store, folder.markers)
    return f"{store.root.name}.zip", packed


def _one_row(book: Gradebook, result: Result) -> Typed:
    cells = {column: standing_in(book, result, column) for column in (*book.limits, *TEXTS)}
    return {c: clash_of(there) if there[1:] else there[0] for c, there in cells.items() if there}


def hand_back(folder: OpenFolder) -> tuple[str, bytes]:
    """The name and content of a file with every cell that has been changed in this share."""
    if folder.sheet_fault:
        raise UserError(folder.sheet_fault)
    label = read_stored(folder.store.root / SHARE_FILE, ShareLabel, remedy=UNPACK)
    book, cells = folder.book, dict[tuple[str, str], HandedCell]()
    for step, made in book.history.replay():
        for move in made if step.command != TAKEN_AWAY else ():
            key, before, after = move.change.student, move.typed, move.change.typed or {}
            for column in move.changed_columns:
                old = version_of(sides_of(before[column]) if column in before else ())
                base = cells[key, column].base if (key, column) in cells else old
                emptied = Given("", book.editions.get(key, Edition()), book.limits.get(column, 0))
                cells[key, column] = HandedCell(
                    key, column, base, step.number, after.get(column, emptied)
                )
    handed = HandBack(FORMAT, label.id, label.marker, list(cells.values()))
    return f"{file_stem(book.scheme.lab, label)}-marks.json", sealed(handed)
