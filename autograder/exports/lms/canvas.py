"""Canvas's gradebook import, and its "Re-upload submissions"."""

import re
from dataclasses import replace

from autograder.errors import UserError
from autograder.exports.lms.feedback import pack_pages
from autograder.exports.lms.upload import Request, Upload, number_text, table
from autograder.intake.canvas import canvas_labels, readings
from autograder.intake.download import opened_download
from autograder.intake.names import Label
from autograder.people.matching import letters, name_words
from autograder.people.sheets import people_in
from autograder.records.gradebook import Entry
from autograder.records.submission import Submission
from autograder.tables.sheet import Row, Sheet, csv_text, name_key, read_sheet

#: In the order that Canvas demands, each with the kind of id that it holds.
_STUDENT_COLUMNS = {
    "Student": "name",
    "ID": "canvas",
    "SIS User ID": "sid",
    "SIS Login ID": "username",
    "Section": "",
}
_ASSIGNMENT = re.compile(r"(.*)\(\d+\)", re.DOTALL)
#: Canvas shows the page under the name of the student's own file, such as dbscan.py.
_PREFACE = b"<!-- Your feedback is a web page. Rename this file to feedback.html and open it. -->\n"


def upload(request: Request) -> Upload:
    kinds = {kind for mark in request.marks if mark.share is not None for kind in mark.person.ids}
    if "canvas_anonymous" in kinds and "canvas" not in kinds:
        raise UserError(
            "This assignment is graded anonymously, and Canvas refuses uploaded marks for it. "
            "Type them into SpeedGrader, or turn anonymous grading off, download the submissions "
            "again and grade those. `clusterlab export canvas-feedback` works as it is."
        )
    if request.sheet is None:
        title = request.column or request.titles[-1]
        result, sheet = request.new_sheet(_STUDENT_COLUMNS, {"canvas", "sid", "username"}, title)
        maximum = number_text(request.out_of or request.maximum)
        sheet.rows.insert(0, Row(0, ["Points Possible", "", "", "", "", maximum]))
        result.content = csv_text(table(sheet))
        return result

    sheet = read_sheet(request.sheet, lambda cells: {"id", "section"} <= set(map(name_key, cells)))
    _join_names(sheet)
    kept = {name: at for name in _STUDENT_COLUMNS if (at := sheet.column(name)) is not None}
    if not {"Student", "ID", "Section"} <= kept.keys():
        raise sheet.refusal(
            f"{request.sheet.name} is not a Canvas gradebook export, which has the columns "
            "Student, ID and Section."
        )
    column = request.choose_column(sheet, _ASSIGNMENT)
    maxima = (row for row in sheet.rows if name_key(row.cells[kept["Student"]]) == "pointspossible")
    stated = next((row.cells[column] for row in maxima), "")
    result = request.fill(people_in(sheet), sheet, column, request.sheet_maximum(stated))
    _, *rows = table(sheet, [*kept.values(), column])
    result.content = csv_text([[*kept, sheet.header[column]], *rows])
    return result


def _join_names(sheet: Sheet) -> None:
    """Canvas can write LastName and FirstName, but takes them back only where a site allows it."""
    last, first = sheet.column("LastName"), sheet.column("FirstName")
    if last is None or first is None or sheet.column("Student") is not None:
        return
    for row in sheet.rows:
        row.cells[last] = ", ".join(filter(None, (row.cells[last], row.cells[first])))
    sheet.header[last], sheet.header[first] = "Student", ""


def feedback_zip(request: Request) -> Upload:
    """Each page, named after the student's number and that of a file that they handed in.

    Results name only a file that was graded, so the others' numbers come from the download.
    """
    uploads = {}
    if download := request.sheet:
        with opened_download(download) as (_, files):
            labels = canvas_labels(file.name for file in files).values()
        uploads = {key: label for label in labels if label.upload for key in label.ids.items()}
    result, names = Upload(), {}
    for mark in request.marks:
        assert mark.entry
        work = mark.entry.result.submission
        label = _graded_file(work) or next(filter(None, map(uploads.get, work.ids.items())), None)
        if label is None:
            why = (
                "they have no file in Canvas"
                if download
                else "no file of theirs from Canvas was graded (give --download)"
            )
            result.remarks[f"NOT UPLOADED, as {why}"].append(mark.student)
            continue
        # Canvas takes the first two numbers in the name, unless it starts with "anon".
        name = re.sub(r"^(?:anon|\d*)$", "student", letters(work.group or work.name)[:60])
        start = name if "canvas" in label.ids else "anon"
        shown = mark.entry
        if work.group or not _is_their_own(label, work):
            if not (work.group or _graded_file(work)):
                why = "their own work was graded, and their file in Canvas is a group's"
                result.remarks[f"NOT UPLOADED, as {why}"].append(mark.student)
                continue
            shown = _for_the_group(mark.entry, work.group or label.name)
            result.remarks["Given a page for a group, with the score alone"].append(mark.student)
        names[f"{start}_{label.key}_{label.upload}_feedback.html"] = replace(mark, entry=shown)
    return pack_pages(request, result, names, len(request.marks), _PREFACE)


def _graded_file(work: Submission) -> Label | None:
    """A group's file bears the number of any one member."""
    found = [label for part in work.file.split("/") for label in readings(part) if label.upload]
    own = [label for label in found if label.ids.items() <= work.ids.items()]
    named = [label for label in found if letters(label.name) == letters(work.group)]
    return next(iter([*named, *own, *found] if work.group else own), None)


def _is_their_own(label: Label, work: Submission) -> bool:
    """A group's file has one member's number, but not their name."""
    words = name_words(work.name)
    return not label.name or sum(word in letters(label.name) for word in words) >= min(
        len(words), 2
    )


def _for_the_group(entry: Entry, group: str) -> Entry:
    """Canvas shows the page to every member, so it holds nothing that is one member's own."""
    work = replace(entry.result.submission, name="", group="", file="")
    return Entry(replace(entry.result, student=group, submission=work))
