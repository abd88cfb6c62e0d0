"""Moodle's offline grading worksheet, and its zip of feedback files."""

import re
from dataclasses import replace
from pathlib import Path

from autograder.errors import UserError
from autograder.exports.lms.feedback import pack_pages
from autograder.exports.lms.upload import Mark, Request, Upload, table
from autograder.people.groups import find_groups
from autograder.people.matching import Matches, Person, match
from autograder.people.sheets import names_people, people_in
from autograder.people.worksheet import MARKED, in_english
from autograder.tables.sheet import Row, Sheet, csv_text, read_sheet


def upload(request: Request) -> Upload:
    if request.sheet is None:
        raise UserError(
            "Moodle takes back only its own sheet. In the assignment, choose Download grading "
            "worksheet, and give that file with --sheet."
        )
    sheet, english, people = _read_worksheet(request.sheet)
    column, stated = _grade_column(sheet, english, request.column)
    marks, matches = _match(request.marks, [person for _, person in people])
    maximum = request.sheet_maximum(people[0][0].cells[stated] if stated else "")
    result = replace(request, marks=marks).fill(people, sheet, column, maximum, matches)

    # The feedback columns come last, and hold comments without their formatting. Moodle would
    # store that text over the real comments, but leaves an absent column alone.
    last = max(
        english.column(MARKED) or len(sheet.header), english.column("Identifier") or 0, column
    )
    comments = english.column("Feedback comments")
    kept = [at for at in range(len(sheet.header)) if at <= last and at != comments]
    # A lone dash means "no date". Like any text that starts with one, it would gain an apostrophe.
    result.content = csv_text(["" if c == "-" else c for c in row] for row in table(sheet, kept))
    return result


def feedback_zip(request: Request) -> Upload:
    """Each student's feedback page, in a folder that bears their participant number."""
    if request.sheet:
        people = [person for _, person in _read_worksheet(request.sheet)[2]]
        marks, matches = _match(request.marks, people)
    else:
        marks, people = request.marks, [mark.person for mark in request.marks]
        matches = Matches({at: at for at, person in enumerate(people) if "moodle" in person.ids})

    result, names = Upload(), {}
    for number, mark in enumerate(marks):
        if number not in matches.rows:
            result.remarks[request.why_unmatched(matches, number)].append(mark.student)
            continue
        person = people[matches.rows[number]]
        # Moodle takes the number from between the first two underscores.
        name = " ".join(re.findall(r"[^\W_]+", person.name))[:100] or "Participant"
        folder = f"{name}_{person.ids['moodle']}_assignsubmission_file"
        names[f"{folder}/{request.titles[0]}-feedback.html"] = mark
        if number in matches.by_name:
            result.remarks["Matched by name alone"].append(f"{mark.student} ({person})")
    return pack_pages(request, result, names, len(marks))


def _read_worksheet(path: Path) -> tuple[Sheet, Sheet, list[tuple[Row, Person]]]:
    """The sheet, the same rows under English headings, and the participants."""
    sheet = read_sheet(path, names_people)
    english = in_english(sheet)
    people = [(row, person) for row, person in people_in(english) if "moodle" in person.ids]
    if not people or 2 * len(people) < len(sheet.rows):
        raise UserError(
            f"{path.name} is not a Moodle grading worksheet for marks in points, whose rows start "
            'like "Participant 5512". In the assignment, choose Download grading worksheet, '
            "and keep its columns in their order."
        )
    return sheet, english, people


def _grade_column(sheet: Sheet, english: Sheet, asked: str | None) -> tuple[int, int | None]:
    """The column of marks, and that of their maximum."""
    column = sheet.column(asked) if asked else english.column("Grade")
    if asked and column is None:
        raise UserError(
            f'The worksheet has no column "{asked}". It has: {", ".join(sheet.header)}.'
        )
    if column is None or english.column("Scale") is not None:
        raise UserError(
            "The worksheet has no column of marks with a maximum beside it. "
            "Set the assignment's grade type to Point, and download it again."
        )
    return column, english.column("Maximum grade")


def _match(marks: list[Mark], people: list[Person]) -> tuple[list[Mark], Matches]:
    """The marks, with a group's once for each member, and their rows."""
    sure, unclear = find_groups([mark.person for mark in marks], people)
    shared = [
        replace(marks[number], person=people[at])
        for number, members in sure.items()
        for at in members
    ]
    # Results that were graded with a roster may hold the members, with nothing handed in.
    covered = {mark.person.ids["moodle"] for mark in shared}
    single = [
        mark
        for number, mark in enumerate(marks)
        if not (number in sure or number in unclear)
        and (mark.share is not None or mark.person.ids.get("moodle") not in covered)
    ]
    placed = shared + single
    matches = match([mark.person for mark in placed], people)
    for number, rows in unclear.items():
        matches.unclear[len(placed)] = set(rows)
        placed.append(marks[number])
    return placed, matches
