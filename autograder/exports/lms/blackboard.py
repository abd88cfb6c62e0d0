"""Blackboard's Grade Center upload, which asks for quotation marks around every value."""

import re
from dataclasses import replace

from autograder.errors import UserError
from autograder.exports.lms.upload import Request, Upload, table
from autograder.people.sheets import people_in
from autograder.tables.sheet import csv_text, read_sheet

_COLUMN = re.compile(
    r"(?P<title>.*?)(?:\[[^\[\]\d]*+(?P<maximum>[\d.,]*+)(?P<display>[^\[\]]*+)\])? ?\|\d+"
)
_STUDENT_COLUMNS = ["Last Name", "First Name", "Username", "Student ID"]
_NOT_A_SCORE = {"percentage", "letter", "text", "complete/incomplete"}


def upload(request: Request) -> Upload:
    if request.sheet is None:
        title = request.column or request.titles[-1]
        if (known := _COLUMN.fullmatch(title)) and known["maximum"]:
            request = replace(request, out_of=request.sheet_maximum(known["maximum"]))
        result, sheet = request.new_sheet({"Username": "username"}, {"username"}, title)
        if not known:
            result.summary += ". Blackboard will make a new text column; --sheet fills your own"
        result.content = csv_text(table(sheet), quoted=True)
        return result

    sheet = read_sheet(request.sheet, lambda cells: any(map(_COLUMN.fullmatch, cells)))
    found = {at: m for at, name in enumerate(sheet.header) if (m := _COLUMN.fullmatch(name))}
    column = request.choose_column(sheet, _COLUMN)
    display = (found[column]["display"] or "").strip()
    if display.lower() in _NOT_A_SCORE and not request.out_of:
        raise UserError(
            f'"{sheet.header[column]}" is shown as {display}. Set its primary display to Score, '
            "and download the sheet again."
        )
    english = sheet
    if sheet.column("Username") is None:
        if min(found) < len(_STUDENT_COLUMNS) or sheet.column(*_STUDENT_COLUMNS) is not None:
            raise UserError(f"{request.sheet.name} has no Username column, which Blackboard needs.")
        # In another language, the columns are still in this order.
        english = replace(sheet, header=_STUDENT_COLUMNS)
    maximum = request.sheet_maximum(found[column]["maximum"] or "")
    result = request.fill(people_in(english), sheet, column, maximum)
    kept = sorted(at for at in map(english.column, _STUDENT_COLUMNS) if at is not None)
    result.content = csv_text(table(sheet, [*kept, column]), quoted=True)
    return result
