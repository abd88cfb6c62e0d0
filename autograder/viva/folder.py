"""The folder that `viva` writes."""

from pathlib import Path
from typing import Any

import msgspec

from autograder.course.course import Lab
from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.reports.pages import render
from autograder.viva.bank import Bank
from autograder.viva.bank_page import bank_page
from autograder.viva.sheets import Sheet

FOR_STUDENTS = "for-students"
RECORD = ".viva.json"


class Written(msgspec.Struct):
    """What an earlier run left, and what may therefore be replaced or removed."""

    lab: str
    files: list[str]


def write_folder(lab: Lab, bank: Bank, sheets: list[Sheet], out: Path, sitting: int) -> Path:
    """Returns the index. Sheets of students who have left the class are removed."""
    index = "index"
    while index in {sheet.student.casefold() for sheet in sheets}:
        index += "_"
    pages = _pages(lab, sheets, sitting, f"{index}.html")
    pages["print/bank.html"] = bank_page(lab, bank)

    earlier = _written_earlier(lab, out)
    ours = {name.casefold() for name in earlier}
    for name in pages:
        if name.casefold() not in ours and (out / name).exists():
            raise UserError(f"{out / name} is not from `viva`, and would be lost. Change --out.")
    for name in earlier - pages.keys():
        if (out / name).resolve().is_relative_to(out.resolve()):
            (out / name).unlink(missing_ok=True)
    write_atomically(out / RECORD, msgspec.json.encode(Written(lab.name, sorted(pages))))
    for name, page in pages.items():
        write_atomically(out / name, page)
    return out / f"{index}.html"


def _written_earlier(lab: Lab, out: Path) -> set[str]:
    try:
        written = msgspec.json.decode((out / RECORD).read_bytes(), type=Written)
    except (FileNotFoundError, msgspec.DecodeError):
        return set()
    if written.lab != lab.name:
        raise UserError(f"{out} holds the sheets of {written.lab}. Give each lab its own --out.")
    return set(written.files)


def _pages(lab: Lab, sheets: list[Sheet], sitting: int, index: str) -> dict[str, str]:
    facts: dict[str, Any] = {"scheme": lab.scheme, "sitting": sitting}
    examiners = [render("viva/examiner.html", sheet=sheet, **facts) for sheet in sheets]
    # This template is never given an answer, so it cannot show one.
    students = [
        render(
            "viva/student.html",
            student=sheet.student,
            name=sheet.name,
            questions=[item.shown for item in sheet.items],
            **facts,
        )
        for sheet in sheets
    ]

    def page(title: str, bodies: list[str]) -> str:
        return render("viva/sheets.html", title=title, bodies=bodies, **facts)

    pages = {
        index: render("viva/index.html", sheets=sheets, for_students=FOR_STUDENTS, **facts),
        "print/examiner.html": page("All examiner's sheets", examiners),
        "print/students.html": page("All students' pages", students),
    }
    for sheet, examiner, student in zip(sheets, examiners, students, strict=True):
        pages[f"{sheet.student}.html"] = page(f"{sheet.student}, examiner's sheet", [examiner])
        pages[f"{FOR_STUDENTS}/{sheet.student}.html"] = page(sheet.student, [student])
    return pages
