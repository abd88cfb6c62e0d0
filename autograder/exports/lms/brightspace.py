"""Brightspace's grade import."""

import re

from autograder.errors import UserError
from autograder.exports.lms.upload import Request, Upload, table
from autograder.people.sheets import names_people, people_in
from autograder.tables.sheet import csv_text, read_sheet

_KEYS = {"OrgDefinedId": "sid", "Username": "username"}
_ITEM = re.compile(r"(.*) Points Grade(?: <.*>)?", re.IGNORECASE)
_MAXIMUM = re.compile(r"MaxPoints: ?([\d.,]+)", re.IGNORECASE)


def upload(request: Request) -> Upload:
    if request.sheet is None:
        title = request.column or request.titles[-1]
        title = title if _ITEM.fullmatch(title) else f"{title} Points Grade"
        result, sheet = request.new_sheet(_KEYS, set(_KEYS.values()), title)
        column = len(_KEYS)
    else:
        sheet = read_sheet(request.sheet, names_people)
        if sheet.column(*_KEYS) is None:
            raise UserError(
                f"{request.sheet.name} has neither OrgDefinedId nor Username. Export the grades "
                "again with both key fields, and with first and last names."
            )
        column = request.choose_column(sheet, _ITEM)
        stated = _MAXIMUM.search(sheet.header[column])
        maximum = request.sheet_maximum(stated[1] if stated else "")
        result = request.fill(people_in(sheet), sheet, column, maximum)

    keys = {name: at for name in _KEYS if (at := sheet.column(name)) is not None}
    names = [at for at in map(sheet.column, ("Last Name", "First Name")) if at is not None]
    header, *rows = table(sheet, [*keys.values(), *names, column])
    header[: len(keys)] = keys
    for row in rows:
        # The pound sign keeps a spreadsheet from dropping leading zeros.
        row[: len(keys)] = [key and f"#{key.removeprefix('#')}" for key in row[: len(keys)]]
    result.content = csv_text([[*header, "End-of-Line Indicator"], *([*row, "#"] for row in rows)])
    return result
