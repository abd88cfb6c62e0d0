"""Canvas's gradebook import."""

import re

from autograder.errors import UserError
from autograder.exports.lms.upload import (
    Request,
    Upload,
    choose_column,
    fill,
    new_sheet,
    number_text,
    sheet_maximum,
    table,
)
from autograder.intake.people import people_in
from autograder.tables.sheet import Row, csv_text, name_key, read_sheet

#: In the order that Canvas demands, each with the kind of id that it holds.
_STUDENT_COLUMNS = {
    "Student": "name",
    "ID": "canvas",
    "SIS User ID": "sid",
    "SIS Login ID": "username",
    "Section": "",
}
_ASSIGNMENT = re.compile(r"(.*)\(\d+\)", re.DOTALL)


def upload(request: Request) -> Upload:
    if request.sheet is None:
        title = request.column or request.scheme.title
        result, sheet = new_sheet(request, _STUDENT_COLUMNS, {"canvas", "sid", "username"}, title)
        maximum = number_text(request.out_of or request.maximum)
        sheet.rows.insert(0, Row(0, ["Points Possible", "", "", "", "", maximum]))
        result.content = csv_text(table(sheet))
        return result

    sheet = read_sheet(request.sheet, lambda cells: {"id", "section"} <= set(map(name_key, cells)))
    kept = {name: at for name in _STUDENT_COLUMNS if (at := sheet.column(name)) is not None}
    if not {"Student", "ID", "Section"} <= kept.keys():
        raise UserError(
            f"{request.sheet.name} is not a Canvas gradebook export, which has the columns "
            f"Student, ID and Section. Found: {', '.join(sheet.header[:10])}."
        )
    found = enumerate(map(_ASSIGNMENT.fullmatch, sheet.header))
    column = choose_column(request, sheet, {at: title[1] for at, title in found if title})
    maxima = (row for row in sheet.rows if name_key(row.cells[kept["Student"]]) == "pointspossible")
    stated = next((row.cells[column] for row in maxima), "")
    result = fill(request, people_in(sheet), sheet, column, sheet_maximum(request, stated))
    _, *rows = table(sheet, [*kept.values(), column])
    result.content = csv_text([[*kept, sheet.header[column]], *rows])
    return result
