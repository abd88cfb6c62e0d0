"""`clusterlab export canvas`, `moodle`, `blackboard`, `brightspace` and the feedback zips."""

from pathlib import Path
from typing import Any

import click

from autograder.cli.group import export
from autograder.cli.options import EXISTING_FILE, FILE, results_option, section_option
from autograder.errors import UserError

#: Where each LMS offers the sheet to fill in.
SHEETS = {
    "canvas": "Grades > Export",
    "moodle": "the assignment's Download grading worksheet; required",
    "blackboard": "Grade Center > Work Offline > Download",
    "brightspace": "Grades > Export, with key fields and names",
}

out_option = click.option("--out", type=FILE, required=True, help="The file to upload.")
out_of_option = click.option(
    "--out-of",
    type=click.FloatRange(0, 100_000, min_open=True),
    metavar="N",
    help="Scale the marks to this maximum. Default: the sheet's.",
)


def _add_command(lms: str) -> None:
    @export.command(
        lms,
        short_help=f"Marks, as a file to upload to {lms.title()}.",
        help=f"""Write the marks as a file to upload to {lms.title()}.

        A student with no mark keeps what the sheet holds. Anyone who cannot be matched is listed.

        \b
        Example:
          clusterlab export {lms} --results graded --sheet sheet.csv --out upload.csv
        """,
    )
    @results_option
    @out_option
    @click.option("--sheet", type=EXISTING_FILE, help=f"The sheet to fill in ({SHEETS[lms]}).")
    @click.option("--column", metavar="NAME", help="Its column for this lab, if that is unclear.")
    @click.option(
        "--total",
        is_flag=True,
        help="Upload the weighted total with written answer and viva, not the automatic mark.",
    )
    @out_of_option
    @section_option
    def command(**options: Any) -> None:
        _write(lms, "upload", **options)


for _lms in SHEETS:
    _add_command(_lms)


@export.command("moodle-feedback", short_help="Feedback pages, as a zip to upload to Moodle.")
@results_option
@out_option
@click.option(
    "--sheet",
    type=EXISTING_FILE,
    help="The grading worksheet. Needed for groups, and for work that did not come from Moodle.",
)
@section_option
def moodle_feedback(**options: Any) -> None:
    """Pack the feedback pages for Moodle's "Upload multiple feedback files in a zip".

    \b
    Example:
      clusterlab export moodle-feedback --results graded --out feedback.zip
    """
    _write("moodle", "feedback_zip", **options)


@export.command("canvas-feedback", short_help="Feedback pages, as a zip to upload to Canvas.")
@results_option
@out_option
@click.option(
    "--download",
    "sheet",
    type=click.Path(exists=True, path_type=Path),
    help="Canvas's zip of submissions. Needed for students whose files could not be graded.",
)
@section_option
def canvas_feedback(**options: Any) -> None:
    """Pack the feedback pages for Canvas's "Re-upload submissions".

    \b
    Example:
      clusterlab export canvas-feedback --results graded --out feedback.zip
    """
    _write("canvas", "feedback_zip", **options)


def _write(lms: str, what: str, out: Path, sheet: Path | None, **options: Any) -> None:
    from autograder.course.places import require_place_for_marks
    from autograder.exports.lms.upload import read_request
    from autograder.outputs.single_file import write_file

    if sheet and out.exists() and out.samefile(sheet):
        raise UserError("--out would overwrite the downloaded sheet. Choose another name.")
    require_place_for_marks(out)
    upload = read_request(sheet=sheet, **options).for_lms(lms, what)
    write_file(out, upload.content, click.echo)
    click.echo(upload.after(f"Wrote {click.format_filename(out)}: {upload.summary}."))
