"""What `gradebook` writes: a table, a page, and an upload."""

import os
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from autograder.course.places import require_place_for_marks
from autograder.errors import UserError
from autograder.exports.lms.upload import Mark, Request
from autograder.outputs.owned import Outputs, Tell
from autograder.records.register import is_in_section, require_section
from autograder.reports.final_marks import EXCUSED, MISSING, FinalMarks, FinalRow
from autograder.reports.pages import number, render
from autograder.tables.sheet import csv_text
from autograder.tables.text import first_few, one_line

ID_COLUMNS = {"username": "username", "sid": "student id", "email": "email", "canvas": "canvas id"}
TITLES = ("Final", "Labs", "Lab total")
MOST_NAMED = 8


def write_final_marks(
    final: FinalMarks, out: Path, section: str | None, lms: str | None, tell: Tell, **options: Any
) -> None:
    """`options` say which sheet and column of the LMS to fill, as for `export`."""
    require_place_for_marks(out)
    rows = final.rows
    if section is not None:
        require_section(section, (row.section for row in rows))
        rows = [row for row in rows if is_in_section(row.section, section)]
    stem = out.name.removesuffix(".csv").removesuffix(".CSV")
    totals = [row.total for row in rows if row.total is not None]
    mean = fmean(totals) if totals else None
    facts = {"final": final, "rows": rows, "section": section, "totals": totals, "mean": mean}
    reports = _reports(final, out.parent)
    files: dict[str, str | bytes] = {
        out.name: _table(final, rows),
        f"{stem}.html": render("final.html", **facts, reports=reports, short=(MISSING, EXCUSED)),
    }
    upload = None
    if lms:
        upload = _request(rows, final.rows, options).for_lms(lms)
        files[f"{stem}-{lms}.csv"] = upload.content
        sheet = options["sheet"]
        if sheet and sheet.resolve() in (out.with_name(n).resolve() for n in files):
            raise UserError("That would overwrite the downloaded sheet. Choose another --out.")
    Outputs(out.parent, f"gradebook-{out.name}").replace(files, tell)

    average = "" if mean is None else f" Mean {number(mean)} out of 100."
    tell(f"{len(totals)} of {len(rows)} have a final mark.{average}")
    for line in _remarks(final, rows):
        tell(one_line(line))
    tell(one_line(f"Wrote {', '.join(str(out.with_name(name)) for name in files)}."))
    if upload:
        tell(upload.after(f"The upload has {upload.summary}."))


def _remarks(final: FinalMarks, rows: list[FinalRow]) -> list[str]:
    waiting = defaultdict(list)
    for row in rows:
        for why in row.waits_for:
            is_doubt = why.startswith("may be the same")
            reason = "may be the same person as another" if is_doubt else why
            waiting[reason].append(row.student.key)
    lines = [f"  {why}: {first_few(who, MOST_NAMED)}" for why, who in sorted(waiting.items())]
    if lines:
        lines.insert(0, "No final mark yet:")
    if any(why.endswith(MISSING) for why in waiting):
        lines.append("Say what missing work counts as, with --missing zero or --missing skip.")
    if any(why.startswith("may be") for why in waiting):
        lines.append("`clusterlab people`, on the same folders, shows and settles who is who.")
    if by_name := [row.student.key for row in rows if row.student.by_name]:
        lines.append(f"Found in several labs by name alone: {first_few(by_name, MOST_NAMED)}.")
    if gone := [student.key for student in final.withdrawn]:
        lines.append(f"Withdrawn, so left out: {first_few(gone, MOST_NAMED)}.")
    return lines


def _table(final: FinalMarks, rows: list[FinalRow]) -> str:
    own = ["student", "name", *ID_COLUMNS.values(), "section"], ["total", "dropped", "notes"]
    first, last = ([f"{name}_" if name in final.labs else name for name in part] for part in own)
    lines: list[list[object]] = [[*first, *final.labs, *last]]
    for row in rows:
        ids = row.student.ids
        ids.setdefault("sid", ids.get("id", ""))
        marks = [*(cell.mark for cell in row.cells.values()), row.total]
        lines.append(
            [
                *(row.student.key, row.name),
                *(*map(ids.get, ID_COLUMNS), row.section),
                *(None if mark is None else f"{mark:g}" for mark in marks),
                *(" ".join(row.dropped), "; ".join(_notes(row))),
            ]
        )
    return csv_text(lines)


def _notes(row: FinalRow) -> list[str]:
    remarks = (f"{lab}: {cell.remark}" for lab, cell in row.cells.items() if cell.remark)
    return list(dict.fromkeys([*remarks, *row.waits_for]))


def _reports(final: FinalMarks, folder: Path) -> dict[str, str]:
    return {
        name: Path(os.path.relpath(folders[0] / "report.html", folder)).as_posix()
        for name, folders in final.labs.items()
        if folders[0].resolve().anchor == folder.resolve().anchor
    }


def _request(rows: list[FinalRow], everyone: list[FinalRow], options: dict[str, Any]) -> Request:
    chosen, marks, others = set(map(id, rows)), list[Mark](), list[Mark]()
    for row in everyone:
        share = None if row.total is None else row.total / 100
        mark = Mark(row.student.key, row.student.person, share, "; ".join(row.waits_for))
        mark.has_work = any(member.attempts for member in row.student.members.values())
        (marks if id(row) in chosen else others).append(mark)
    return Request(TITLES, marks, 100, others=others, **options)
