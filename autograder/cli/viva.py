"""`clusterlab viva`, and the exports of a viva bank."""

from pathlib import Path

import click

from autograder.cli.group import export, main
from autograder.cli.options import (
    EXISTING_FILE,
    EXISTING_FOLDER,
    FILE,
    course_option,
    out_folder,
    section_option,
    unconfined_option,
)
from autograder.sandbox import Confinement


@main.command()
@click.argument("name", metavar="LAB")
@click.option("--results", type=EXISTING_FOLDER, metavar="DIR", help="A folder that `grade` wrote.")
@click.option("--roster", type=EXISTING_FILE, help="A class list. It is enough without results.")
@section_option
@out_folder("Where the sheets go. They hold answers, so keep it from students.")
@click.option(
    "--sitting", type=click.IntRange(1), default=1, help="2, 3... draw afresh, for a resit."
)
@click.option("--jobs", type=click.IntRange(1, 256), help="Processes to use. Default: all cores.")
@unconfined_option
@course_option
def viva(
    name: str,
    results: Path | None,
    roster: Path | None,
    section: str | None,
    out: Path,
    sitting: int,
    jobs: int | None,
    confinement: Confinement,
    course: Path | None,
) -> None:
    """Write a one-page oral exam for each student: the examiner's sheet, and a page to show them.

    With --results, it also asks about the student's own lines, output and mistakes. Students get
    different questions, and each gets the same ones on every run.

    \b
    Example:
      clusterlab viva dbscan --results marks/dbscan --out viva/dbscan
    """
    if not (results or roster):
        raise click.UsageError("Say who the students are, with --results DIR or --roster FILE.")

    from autograder.checks.forms import count
    from autograder.course.course import Course
    from autograder.course.places import require_place_for_secrets
    from autograder.grading.lab_sandbox import sandbox_for
    from autograder.grading.pool import cores
    from autograder.viva.bank import require_bank
    from autograder.viva.dealt import SheetShelf
    from autograder.viva.folder import write_folder
    from autograder.viva.people import read_candidates, store_at
    from autograder.viva.sheets import make_sheets

    lab = Course.find(course).lab(name)
    bank = require_bank(lab)
    require_place_for_secrets(out, lab.course)
    candidates = read_candidates(lab, results, roster, section)
    sandbox = sandbox_for(lab, confinement, *filter(None, [results]))
    sheets = make_sheets(lab, candidates, sandbox, sitting, jobs or cores())
    index = write_folder(lab, bank, sheets, out, sitting, click.echo)
    if results and (shelf := SheetShelf(store_at(results))).may_hold_answers(lab):
        shelf.deal({sheet.student: sheet.as_dealt(sitting) for sheet in sheets})
    click.echo(f"Wrote viva sheets for {count(len(sheets), 'student')}.")
    if len(sheets) > 1 and len(bank.questions) <= 3:
        click.echo("The bank is so small that everyone gets the same spoken questions.")
    click.echo(f"Open {index}")


@export.command("moodle-questions")
@click.argument("name", metavar="LAB")
@click.option("--out", type=FILE, required=True, help="The Moodle XML file to write.")
@click.option(
    "--variants",
    type=click.IntRange(0, 200),
    default=10,
    help="Instances of each computed question. Default: 10.",
)
@click.option("--public-only", is_flag=True, help="Leave out what only the examiner may see.")
@course_option
def moodle_questions(
    name: str, out: Path, variants: int, public_only: bool, course: Path | None
) -> None:
    """Write a lab's viva bank as Moodle XML, to import into a question bank.

    Spoken questions become essays, with the model answer for the grader. Each computed question
    becomes a category of variants that Moodle marks, from which a quiz can draw at random.

    \b
    Example:
      clusterlab export moodle-questions dbscan --out dbscan.xml
    """
    from autograder.course.course import Course
    from autograder.course.places import require_place_for_secrets
    from autograder.exports.moodle_questions import moodle_xml
    from autograder.outputs.single_file import write_file
    from autograder.viva.bank import require_bank

    lab = Course.find(course).lab(name)
    require_place_for_secrets(out, lab.course)
    xml, count = moodle_xml(lab, require_bank(lab), variants, public_only)
    write_file(out, xml, click.echo)
    click.echo(f"Wrote {count} questions to {out}.")
    click.echo('In Moodle\'s question bank, choose Import and "Moodle XML format".')


@export.command("question-bank")
@click.argument("name", metavar="LAB")
@click.option("--out", type=FILE, required=True, help="The HTML file to write.")
@course_option
def question_bank(name: str, out: Path, course: Path | None) -> None:
    """Write a lab's whole viva bank, with its answers, as one page to print.

    \b
    Example:
      clusterlab export question-bank dbscan --out dbscan-viva.html
    """
    from autograder.course.course import Course
    from autograder.course.places import require_place_for_secrets
    from autograder.outputs.single_file import write_file
    from autograder.viva.bank import require_bank
    from autograder.viva.bank_page import bank_page

    lab = Course.find(course).lab(name)
    require_place_for_secrets(out, lab.course)
    write_file(out, bank_page(lab, require_bank(lab)), click.echo)
    click.echo(f"Wrote {out}. It holds the answers, so keep it from students.")
