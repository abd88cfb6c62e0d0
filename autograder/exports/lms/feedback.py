"""Packing feedback pages into a zip, under the names that an LMS looks for."""

from autograder.errors import UserError
from autograder.exports.lms.upload import Mark, Request, Upload
from autograder.files import as_bytes, zipped
from autograder.reports.feedback import feedback_page


def pack_pages(
    request: Request, upload: Upload, names: dict[str, Mark], everyone: int, preface: bytes = b""
) -> Upload:
    """`names` has the mark for each name in the zip. Pages are made afresh, as the marks are."""
    if not names:
        raise UserError(upload.after("There is no feedback to upload."))
    pages = {}
    for name, mark in names.items():
        assert mark.entry and request.scheme
        # A group's page has the checks' score alone.
        is_groups = mark.entry.result.student != mark.student
        page = feedback_page(request.scheme, mark.entry, provisional=is_groups)
        pages[name] = preface + as_bytes(page)
    upload.content = zipped(pages)
    upload.summary = f"{len(names)} feedback pages for {everyone} students"
    return upload
