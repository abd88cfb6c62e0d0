"""The commands that read or amend what `grade` wrote."""

from pathlib import Path
from typing import Any

import click

from autograder.cli.group import main
from autograder.cli.lms import SHEETS, out_of_option
from autograder.cli.options import (
    EXISTING_FILE,
    EXISTING_FOLDER,
    FILE,
    course_option,
    section_option,
    unconfined_option,
)
from autograder.sandbox import Confinement

results_argument = click.argument("results", type=EXISTING_FOLDER, metavar="RESULTS")


@main.command()
@click.argument("results", type=EXISTING_FOLDER, metavar="DIR")
@click.option(
    "--earlier",
    multiple=True,
    metavar="DIR",
    help="An earlier class's results for this lab, to look for similar work in. Repeat it for "
    'several. Remembered; "none" forgets them.',
)
@click.option(
    "--section",
    "sections",
    multiple=True,
    metavar="NAME",
    help="Also write this section's own report, written answers and grades. Repeat it for several.",
)
def report(results: Path, earlier: tuple[str, ...], sections: tuple[str, ...]) -> None:
    """Bring typed marks into grades.csv, the feedback and the report.

    DIR is a folder that `grade` wrote. Type written marks, viva marks and overrides into
    DIR/marks.csv, then run this. No student's code is run, and no automatic score changes.

    \b
    Example:
      clusterlab report graded/
    """
    from autograder.records.gradebook import Gradebook
    from autograder.records.migration import migrate
    from autograder.records.store import Store
    from autograder.reports.earlier import remember_earlier
    from autograder.reports.publish import publish

    store = Store(results)
    with store.finished():
        migrate(store, click.echo)
        if earlier:
            remember_earlier(store, [Path(each) for each in earlier if each.lower() != "none"])
        summary = publish(Gradebook(store), click.echo, sections=sections)
    click.echo("\n".join(summary.lines()))


@main.command()
@results_argument
@click.argument("student", required=False)
@click.option("--step", type=int, metavar="N", help="Every change that one step made.")
def history(results: Path, student: str | None, step: int | None) -> None:
    """Show when marks changed, and why. For one student, also each attempt.

    \b
    Example:
      clusterlab history marks/dbscan aquill
    """
    from autograder.records.store import Store
    from autograder.reports.history import history_lines

    click.echo("\n".join(history_lines(Store(results), student, step)))


@main.command()
@results_argument
@click.argument("step", type=int)
@click.argument("students", nargs=-1, metavar="[STUDENT]...")
@click.option("--emptied", is_flag=True, help="Only put back the cells that the step emptied.")
@unconfined_option
@course_option
def undo(results: Path, step: int, students: tuple[str, ...], emptied: bool, **means: Any) -> None:
    """Take back one step that `history` lists, for everyone or for some.

    Typed marks go back into marks.csv, and earlier work counts again. A mark that a regrade or a
    late penalty moved comes back as an override.

    \b
    Example:
      clusterlab undo marks/dbscan 7 aquill
    """
    from autograder.grading import undo
    from autograder.grading.amendments import Means, amending
    from autograder.records.store import Store

    with amending(Store(results), "undo", click.echo) as run:
        undo.undo(run, step, students, Means(**means), emptied)


@main.command()
@results_argument
@click.argument("students", nargs=-1, metavar="[STUDENT]...")
@click.option("--all", "everyone", is_flag=True, help="Every held mark.")
def confirm(results: Path, students: tuple[str, ...], everyone: bool) -> None:
    """Let marks that were typed for earlier work count for the work that is there now.

    A time of handing in that you stated for the earlier work is confirmed with them.

    \b
    Example:
      clusterlab confirm marks/dbscan aquill
    """
    if bool(students) == everyone:
        raise click.UsageError("Name the students, or give --all.")

    from autograder.grading import amendments
    from autograder.records.store import Store

    with amendments.amending(Store(results), "confirm", click.echo) as run:
        amendments.confirm(run, students or None)


@main.command()
@click.argument("results", type=EXISTING_FOLDER, nargs=-1, metavar="[RESULTS]...")
@click.option(
    "--roster",
    "rosters",
    type=EXISTING_FILE,
    multiple=True,
    help="Add a class list to the course's roster, which every lab then uses.",
)
@click.option("--section", default="", metavar="NAME", help="The section that the list is of.")
@click.option(
    "--merge", nargs=2, multiple=True, metavar="KEEP OTHER", help="These two are one person."
)
@click.option(
    "--apart", nargs=2, multiple=True, metavar="A B", help="These are two people. Undoes a merge."
)
@click.option("--withdraw", multiple=True, metavar="STUDENT", help="Has left. Nothing is deleted.")
@click.option("--restore", multiple=True, metavar="STUDENT", help="Has come back.")
@unconfined_option
@course_option
def people(
    results: tuple[Path, ...],
    rosters: tuple[Path, ...],
    section: str,
    confinement: Confinement,
    course: Path | None,
    **decided: Any,
) -> None:
    """List or change who is who, in the course and in these results folders.

    With no option, it lists everyone, and last those who may be the same person.

    \b
    Examples:
      clusterlab people --roster class.csv
      clusterlab people marks/* --merge quillada_4107 aquill
    """
    from autograder.grading.amendments import Means
    from autograder.grading.class_list import change_people, list_people
    from autograder.people.decisions import Decisions

    decisions, means = Decisions(**decided), Means(course, confinement)
    if rosters or any(decided.values()):
        change_people(results, rosters, section, decisions, means, click.echo)
    else:
        click.echo("\n".join(list_people(results, course)))


def _weights(
    ctx: click.Context, param: click.Parameter, values: tuple[str, ...]
) -> dict[str, float]:
    from autograder.tables.numbers import parse_number

    weights = {}
    for value in values:
        lab, _, text = value.partition("=")
        weight = parse_number(text.strip().removesuffix("%"))
        if weight is None or weight < 0:
            raise click.BadParameter(f"{value!r} is not a lab and its weight, as in dbscan=2.")
        weights[lab.strip().lower().replace("-", "_")] = weight
    return weights


@main.command()
@click.argument("results", type=EXISTING_FOLDER, nargs=-1, required=True, metavar="RESULTS...")
@click.option("--out", type=FILE, required=True, metavar="FILE.csv", help="A page goes beside it.")
@click.option(
    "--weight",
    "weights",
    multiple=True,
    callback=_weights,
    metavar="LAB=N",
    help="A lab's weight. Default: 1 each.",
)
@click.option(
    "--drop-lowest", type=click.IntRange(0), default=0, metavar="N", help="Labs not to count."
)
@click.option(
    "--missing",
    type=click.Choice(["zero", "skip"], case_sensitive=False),
    help="What a lab with nothing handed in counts as. Without it, that total stays empty.",
)
@click.option("--code-only", is_flag=True, help="Leave out written answers and vivas.")
@section_option
@click.option(
    "--upload",
    type=click.Choice(list(SHEETS), case_sensitive=False),
    help="Also write the totals as FILE-LMS.csv, to upload.",
)
@click.option("--sheet", type=EXISTING_FILE, help="The LMS's sheet to fill in.")
@click.option("--column", metavar="NAME", help="Its column for the total, if that is unclear.")
@out_of_option
def gradebook(
    results: tuple[Path, ...], out: Path, section: str | None, upload: str | None, **rules: Any
) -> None:
    """Write the final marks over all labs, with a row for each person.

    \b
    Example:
      clusterlab gradebook marks/* --out final.csv --missing zero --drop-lowest 1
    """
    options = {name: rules.pop(name) for name in ("sheet", "column", "out_of")}
    if not upload and any(options.values()):
        raise click.UsageError("Say with --upload which LMS that is for.")

    from autograder.exports.final_marks import write_final_marks
    from autograder.reports.final_marks import Rules, final_marks

    final = final_marks(results, Rules(**rules))
    write_final_marks(final, out, section, upload, click.echo, **options)
