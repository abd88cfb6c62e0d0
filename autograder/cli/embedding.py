"""`clusterlab export gradescope`, `nbgrader` and `nbgrader-marks`."""

from importlib.util import find_spec
from pathlib import Path
from textwrap import indent

import click

from autograder.cli.group import export
from autograder.cli.options import FILE, course_option, out_folder, results_option, section_option
from autograder.errors import UserError

NOT_INSTALLED = (
    "nbgrader is not installed beside clusterlab. In clusterlab's source folder, run: "
    'python -m pip install ".[nbgrader]"'
)


@export.command("nbgrader", short_help="Labs, as assignments in an nbgrader course.")
@click.argument("name", metavar="[LAB]", required=False)
@out_folder("The nbgrader course: a new folder, or a course to add to.")
@course_option
def nbgrader(name: str | None, out: Path, course: Path | None) -> None:
    """Write a lab, or every lab, as an assignment in an nbgrader course.

    No file that you made or changed is replaced. The course holds the solutions: students get only
    what `nbgrader generate_assignment` puts in release/.

    \b
    Example:
      clusterlab export nbgrader dbscan --out course
    """
    from autograder.course.course import Course
    from autograder.exports.nbgrader.source import CONFIG, CONFIG_LINES, write_course

    ours = Course.find(course)
    labs = [ours.lab(name)] if name else ours.labs
    if not labs:
        raise UserError(f"{ours.root} has no labs.")
    needs_config = write_course(labs, out, click.echo)
    click.echo(f"Wrote {', '.join(lab.name for lab in labs)} to {out / 'source'}.")
    if needs_config:
        click.echo(f"{out / CONFIG} was left as it is. For autograde, add this at its end:\n")
        click.echo(indent(CONFIG_LINES, "    "))
    if not find_spec("nbgrader"):
        click.echo(NOT_INSTALLED)
    click.echo(f"Next, in {out}: nbgrader generate_assignment {labs[0].name}")


@export.command("nbgrader-marks", short_help="Marks, into an nbgrader course's gradebook.")
@results_option
@click.option(
    "--gradebook",
    type=click.Path(exists=True, path_type=Path),
    required=True,
    metavar="COURSE",
    help="The nbgrader course's folder.",
)
@click.option("--overwrite", is_flag=True, help="Replace marks given by hand in nbgrader.")
@section_option
def nbgrader_marks(results: Path, gradebook: Path, overwrite: bool, section: str | None) -> None:
    """Write the marks that `grade` gave into an nbgrader course's gradebook.

    A student with no mark gets none. Marks given by hand in nbgrader are kept, and listed.

    \b
    Example:
      clusterlab grade dbscan course/submitted --out marks
      clusterlab export nbgrader-marks --results marks --gradebook course
    """
    if not find_spec("nbgrader"):
        raise UserError(NOT_INSTALLED)
    from autograder.exports.nbgrader.marks import write_marks
    from autograder.records.store import Store

    root = gradebook if gradebook.is_dir() else gradebook.parent
    written, upload = write_marks(Store(results), root, overwrite, section)
    done = f"Students whose marks were written to the gradebook in {root}: {written}."
    click.echo(upload.after(done))


@export.command(short_help="A lab, as an autograder zip for Gradescope.")
@click.argument("name", metavar="LAB")
@click.option("--out", type=FILE, required=True, metavar="ZIP", help="The file to upload.")
@click.option(
    "--visibility",
    type=click.Choice(["visible", "after_due_date", "after_published"]),
    default="visible",
    show_default=True,
    help="When students see their marks and feedback.",
)
@click.option(
    "--minutes",
    type=click.IntRange(1, 40),
    default=10,
    show_default=True,
    help="The autograder timeout that is set in Gradescope.",
)
@course_option
def gradescope(name: str, out: Path, visibility: str, minutes: int, course: Path | None) -> None:
    """Write an autograder for a Gradescope programming assignment.

    It gives the marks and feedback that `grade` gives. It holds the solution and the hidden
    tests, so keep it from students.

    \b
    Example:
      clusterlab export gradescope dbscan --out autograder.zip
    """
    from autograder.course.course import Course
    from autograder.course.places import require_place_for_secrets
    from autograder.exports.gradescope.package import MOST_MEMORY_MB, autograder_zip
    from autograder.exports.gradescope.results import Settings
    from autograder.outputs.single_file import write_file

    lab = Course.find(course).lab(name)
    require_place_for_secrets(out, lab.course)
    write_file(out, autograder_zip(lab, Settings(lab.name, 60 * minutes, visibility)), click.echo)
    click.echo(f"Wrote {out}. In Gradescope, set Autograder Points to {lab.scheme.max_score:g}.")
    if (memory := lab.settings.limits.memory_mb) > MOST_MEMORY_MB:
        click.echo(f"The lab lets students use {memory} MB: raise the container's memory too.")
