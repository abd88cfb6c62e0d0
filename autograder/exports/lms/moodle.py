"""Moodle's offline grading worksheet, and its zip of feedback files."""

import io
import re
import zipfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from autograder.errors import UserError
from autograder.exports.lms.upload import (
    Mark,
    Request,
    Upload,
    fill,
    remarks_text,
    sheet_maximum,
    table,
    why_unmatched,
)
from autograder.intake.people import Matches, Person, match, name_words, people_in
from autograder.tables.numbers import parse_number
from autograder.tables.sheet import Row, Sheet, csv_text, name_key, read_sheet

_IDENTIFIER = re.compile(r"(\D++)(\d++)")
_GROUP = ("Group", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep", "Grupp", "Grupa")


def upload(request: Request) -> Upload:
    if request.sheet is None:
        raise UserError(
            "Moodle takes back only its own sheet. In the assignment, choose Download grading "
            "worksheet, and give that file with --sheet."
        )
    sheet, people = _read_worksheet(request.sheet)
    column, stated = _grade_column(sheet, request.column)
    request = replace(request, marks=_for_each_member(request.marks, sheet, people))
    result = fill(request, people, sheet, column, sheet_maximum(request, stated))

    # A lone dash means "no date". Like any text that starts with one, it would gain an apostrophe.
    rows = [["" if cell == "-" else cell for cell in row] for row in table(sheet)]
    # Moodle would store that apostrophe in a comment, but leaves an absent column alone.
    altered = {
        at
        for row in rows
        for at, cell in enumerate(row)
        if at > column and csv_text([[cell]]).lstrip('"').startswith("'")
    }
    result.content = csv_text([c for at, c in enumerate(row) if at not in altered] for row in rows)
    return result


def feedback_zip(request: Request, pages: Path) -> Upload:
    """Each student's feedback page, in a folder that bears their participant number."""
    marks = request.marks
    if request.sheet:
        sheet, rows = _read_worksheet(request.sheet)
        marks, people = _for_each_member(marks, sheet, rows), [person for _, person in rows]
        matches = match([mark.person for mark in marks], people)
    else:
        people = [mark.person for mark in marks]
        matches = Matches({at: at for at, person in enumerate(people) if "moodle" in person.ids})

    result, packed, count = Upload(), io.BytesIO(), 0
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, mark in enumerate(marks):
            page = pages / f"{mark.student}.html"
            if number not in matches.rows:
                result.remarks[why_unmatched(request, matches, number)].append(mark.student)
            elif not page.is_file():
                result.remarks["No feedback page"].append(mark.student)
            else:
                person = people[matches.rows[number]]
                # Moodle takes the number from between the first two underscores.
                name = " ".join(re.findall(r"[^\W_]+", person.name))[:100] or "Participant"
                folder = f"{name}_{person.ids['moodle']}_assignsubmission_file"
                archive.writestr(f"{folder}/{request.scheme.lab}-feedback.html", page.read_bytes())
                count += 1
                if number in matches.by_name:
                    result.remarks["Matched by name alone"].append(f"{mark.student} ({person})")
    if not count:
        raise UserError(f"There is no feedback to upload.\n{remarks_text(result)}")
    result.content, result.summary = packed.getvalue(), f"{count} of {len(marks)} feedback pages"
    return result


def _read_worksheet(path: Path) -> tuple[Sheet, list[tuple[Row, Person]]]:
    """Moodle translates the headings, so in another language the columns go by their place."""
    sheet = read_sheet(path, lambda cells: "identifier" in map(name_key, cells))
    english = sheet
    if sheet.column("Identifier") is None:
        header = ["Identifier", "Full name", *[""] * len(sheet.header)][: len(sheet.header)]
        for at in range(2, len(header)):
            if all(re.fullmatch(r"[^@\s]+@[^@\s]+", row.cells[at]) for row in sheet.rows):
                header[at] = "Email"
        english = replace(sheet, header=header)
    identifiers = english.column("Identifier") or 0
    people = []
    for row, person in people_in(english):
        if identifier := _IDENTIFIER.fullmatch(row.cells[identifiers]):
            person.ids.pop("id", None)
            person.ids["moodle"] = identifier[2]
            people.append((row, person))
    if not people or 2 * len(people) < len(sheet.rows):
        raise UserError(
            f"{path.name} is not a Moodle grading worksheet, whose rows start like "
            '"Participant 5512". In the assignment, choose Download grading worksheet.'
        )
    return sheet, people


def _grade_column(sheet: Sheet, asked: str | None) -> tuple[int, str]:
    """The column of marks, and the maximum that stands to its right in every row."""
    identifiers = sheet.column("Identifier") or 0
    rows = [row.cells for row in sheet.rows if _IDENTIFIER.fullmatch(row.cells[identifiers])]
    column = sheet.column(asked or "Grade")
    if asked and column is None:
        raise UserError(
            f'The worksheet has no column "{asked}". It has: {", ".join(sheet.header)}.'
        )
    maxima = [
        at
        for at in range(2, len(sheet.header))
        if len({parse_number(row[at]) for row in rows}) == 1
        and parse_number(rows[0][at])
        and all(not row[at - 1] or parse_number(row[at - 1]) is not None for row in rows)
    ]
    if column is None and maxima:
        column = maxima[-1] - 1
    if column is None or sheet.column("Scale") is not None:
        raise UserError(
            "The worksheet has no column of marks with a maximum beside it. "
            "Set the assignment's grade type to Point, and download it again."
        )
    named = sheet.column("Maximum Grade")
    return column, rows[0][named or column + 1] if named or column + 1 in maxima else ""


def _for_each_member(
    marks: list[Mark], sheet: Sheet, people: list[tuple[Row, Person]]
) -> list[Mark]:
    """A group's work bears the group's name and number, but each member has a row."""
    column = sheet.column(*_GROUP)
    members: dict[str, list[Person]] = defaultdict(list)
    for row, person in people:
        if column is not None and (group := _words(row.cells[column])):
            members[group].append(person)
    # Anonymous marking calls everyone "Participant", in the site's language.
    nobody = _words(people[0][0].cells[sheet.column("Identifier") or 0].rstrip("0123456789"))
    names = {person.ids["moodle"]: _words(person.name) for _, person in people}

    single, shared = [], []
    for mark in marks:
        name, number = _words(mark.person.name), mark.person.ids.get("moodle")
        if name == nobody:
            single.append(replace(mark, person=replace(mark.person, name="")))
        elif number and name in members and names.get(number) != name:
            for member in members[name]:
                shared.append(replace(mark, person=member))
        else:
            single.append(mark)
    # A roster makes the members look as if they had handed in nothing.
    covered = {mark.person.ids["moodle"] for mark in shared}
    return shared + [
        mark
        for mark in single
        if mark.share is not None or mark.person.ids.get("moodle") not in covered
    ]


def _words(name: str) -> str:
    return " ".join(name_words(name))
