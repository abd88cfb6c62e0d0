"""The self-check in a terminal: `python check.py` and `clusterlab check`."""

from __future__ import annotations

import sys
from pathlib import Path
from textwrap import fill, indent
from typing import TYPE_CHECKING

import click

from autograder.checks.release import Release
from autograder.errors import UserError
from autograder.files import decode_text, write_atomically
from autograder.sandbox.program import Program
from autograder.sandbox.work import Work
from autograder.source.work import parse_work, read_work
from autograder.source.written import written_answer

if TYPE_CHECKING:
    from autograder.student.self_check import SelfCheck, TaskCheck

COLOURS = {"passed": "green", "failed": "red", "not started": "yellow"}
MOST_TITLES = 3


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("task", required=False)
@click.option("--debug", is_flag=True, help="Step through the first failing call with pdb.")
@click.pass_obj
def check_py(folder: Path, task: str | None, debug: bool) -> None:
    """Run the public tests on your work: on every task, or just on TASK.

    TASK may also be a file to check in place of the usual one.
    """
    release = Release(folder)
    try:
        if task and Path(task).suffix.lower() in (".py", ".ipynb"):
            file, task = Path(task), None
        else:
            file = release.own_file()
        sys.exit(not run(release, file, task, debug, "python check.py {task}"))
    except (UserError, OSError) as error:
        raise click.ClickException(str(error)) from None


def run(release: Release, file: Path, only: str | None, debug: bool, command: str) -> bool:
    """Says whether everything passed. `command` is how the user would check one {task}."""
    work = release.work(*read_work(file))
    getattr(sys.stdout, "reconfigure", dict)(errors="replace")
    click.secho(f"{release.lab['title']}: checking {file.name}\n", bold=True)
    check = check_and_list(release, work, [only] if only else [])

    failures = [result for result in check.tasks if result.state == "failed"]
    if debug and failures and failures[0].blamed is not None:
        from autograder.student.debugger import step_through

        step_through(check.program.work, failures[0].blamed.call, release.grader_record)
        return False
    for result in failures:
        if not result.caused_by:
            _show_failure(result, file.parent / "output", command.replace("{task}", result.task))
    show_remarks(check)
    click.echo(release.versions_note if failures else "", nl=False)
    passed = show_count(check.tasks)
    show_what_to_hand_in(release, file, work)
    return passed


def check_and_list(release: Release, work: Work, only: list[str]) -> SelfCheck:
    """Checks these tasks, or else all, and shows a line for each."""
    if unknown := [task for task in only if task not in work.tasks]:
        raise UserError(f"There is no task {unknown[0]!r}. The tasks are: {', '.join(work.tasks)}.")
    tasks = only or work.tasks
    with release.launcher() as launcher, Program(work, launcher) as program:
        # Imported only now, while the worker's side imports numpy on another core.
        from autograder.student.self_check import check_work

        check = check_work(release, program, tasks)
    for result in check.tasks:
        _show_state(result, max(map(len, tasks)))
    return check


def show_count(results: list[TaskCheck]) -> bool:
    """Says whether all passed."""
    passed = sum(result.state == "passed" for result in results)
    click.secho(f"\n{passed} of {len(results)} passed.", bold=True, nl=False)
    click.echo(" The hidden tests try other inputs too." if passed == len(results) else "")
    return passed == len(results)


def _show_state(result: TaskCheck, width: int) -> None:
    detail = ""
    if result.state != "not started":
        detail = f"{sum(passed for _, passed in result.tests)} of {len(result.tests)} tests"
        detail += " pass" * (result.state == "failed")
    if result.caused_by:
        detail += f"; it depends on {result.caused_by}, so mend that first"
    state = click.style(f"{result.state:<11}", fg=COLOURS[result.state])
    click.echo(f"  {result.task:<{width}}  {state}  {detail}".rstrip())


def show_slip(result: TaskCheck, place: int, numbered: bool) -> None:
    from autograder.diagnosis.story import slip_text

    slip, heading = result.slips[place], f"{result.task}{': another slip' * bool(place)}"
    click.secho(f"\n{heading}\n", fg="red", bold=True)
    if not place:
        failed = [title for title, passed in result.tests if not passed]
        more = f", and {len(failed) - MOST_TITLES} more" * (len(failed) > MOST_TITLES)
        tests = "; ".join(f'"{title}"' for title in failed[:MOST_TITLES])
        click.echo(fill(f"It fails {tests}{more}.", 88) + "\n")
    click.echo(slip_text(slip, result.mistakes.get(slip.mistake or ""), numbered) + "\n")


def _show_failure(result: TaskCheck, output: Path, command: str) -> None:
    for place, slip in enumerate(result.slips):
        show_slip(result, place, numbered=True)
        if slip.example and slip.example.pictures:
            from autograder.clustering.diagrams import side_by_side

            picture = output / f"{result.task}{f'-{place + 1}' * bool(place)}.svg"
            write_atomically(picture, side_by_side(*slip.example.pictures))
            click.echo(f"Picture (open it in a browser): {picture}")
    which = "the first" if result.slips[1:] else "this"
    click.echo(f"To step through {which} call in a debugger: {command} --debug")


def show_remarks(check: SelfCheck) -> None:
    from autograder.diagnosis.story import harmless

    if remarks := check.remarks:
        click.echo("\nAlso in your file:\n" + indent(harmless("\n".join(remarks)), "  "))


def show_what_to_hand_in(release: Release, file: Path, work: Work) -> None:
    helpers = [f"{name.replace('.', '/')}.py" for name, text in work.helpers.items() if text]
    own = f", with your own {', '.join(helpers)}" if helpers else ""
    click.echo(f"When you are done, hand in {file.name}{own}.")
    if release.lab.get("has_written_part"):
        words = len(written_answer(parse_work(decode_text(file.read_bytes()), file.name)).split())
        state = f"has {words} word{'s' * (words != 1)}" if words else "is still empty"
        click.secho(f"Your written answer {state}.", fg=None if words else "yellow")
