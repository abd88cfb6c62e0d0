"""The commands that make, maintain and hand out a course."""

from functools import partial
from pathlib import Path

import click

from autograder.cli.group import main
from autograder.cli.options import EXISTING_FOLDER, FOLDER, course_option, out_folder
from autograder.errors import UserError


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option(
    "--from",
    "earlier",
    type=EXISTING_FOLDER,
    metavar="COURSE",
    help="Copy this course of yours, with its edits, but not its people, marks or releases.",
)
def init(folder: Path, earlier: Path | None) -> None:
    """Make your own editable copy of the course, with its own secret.

    \b
    Examples:
      clusterlab init my-course
      clusterlab init next-year --from my-course
    """
    from autograder.authoring.init import copy_course
    from autograder.course.course import Course

    copy_course(Course.find(earlier) if earlier else Course.builtin(), folder)
    click.echo(f"Made a course in {folder}. Keep its solutions/ folder from students.")
    if earlier:
        click.echo(f"It has the labs and tables of {earlier}, and a new secret.")
        click.echo(f"Next: cd {folder}, then clusterlab upgrade, to take in any newer labs")
    else:
        click.echo(f"Next: cd {folder}, then clusterlab release dbscan --out release/dbscan")


@main.command()
@click.argument("name", metavar="[LAB]", required=False)
@click.option("--check", is_flag=True, help="Change nothing, and fail if anything is out of date.")
@course_option
def build(name: str | None, check: bool, course: Path | None) -> None:
    """Regenerate stubs, handout figures and the public tests' answers.

    Run it after you change a master, a table or a lab.toml. Without LAB, it builds every lab.
    """
    from autograder.authoring.build import build
    from autograder.course.course import Course
    from autograder.grading.answer_key import AnswerKey

    found = Course.find(course)
    notes: list[str] = []
    stale = False
    for lab in [found.lab(name)] if name else found.labs:
        key = AnswerKey(lab)
        notes += key.table_notes
        changed = [path.name for path in build(key, write=not check)]
        notes += key.warnings
        stale |= bool(changed)
        state = f"{'out of date:' if check else 'rebuilt'} {', '.join(changed)}"
        click.echo(f"{lab.name}: {state if changed else 'up to date'}")
    for note in dict.fromkeys(notes):
        click.echo(note)
    if check and stale:
        raise UserError("Generated files are out of date. Run `clusterlab build`.")


@main.command()
@click.argument("name", metavar="LAB")
@course_option
def new(name: str, course: Path | None) -> None:
    """Add a small working lab to your course, to rewrite on a subject of your own.

    \b
    Example:
      clusterlab new graph_search
    """
    from autograder.authoring.build import build
    from autograder.authoring.new_lab import new_lab
    from autograder.course.course import Course
    from autograder.grading.answer_key import AnswerKey

    found = Course.find(course)
    if course is None and not Path.cwd().is_relative_to(found.root):
        raise UserError("You are not inside a course. Make one with `clusterlab init DIR`.")
    lab = new_lab(found, name)
    build(AnswerKey(lab))
    click.echo(f"Made solutions/{lab.folder} and assignments/{lab.folder}.")
    click.echo(f"Edit them, then run: clusterlab build {name} && clusterlab audit {name}")


@main.command()
@click.argument("name", metavar="[LAB]", required=False)
@click.option("--mutate", is_flag=True, help="Also try automatic mutants of the master (slower).")
@click.option("--pairs", is_flag=True, help="Try every pair of mistakes, not a sample (slower).")
@course_option
def audit(name: str | None, mutate: bool, pairs: bool, course: Path | None) -> None:
    """Prove the graders: full marks for masters, none for stubs, every mistake caught and named.

    Without LAB, it audits every lab. It exits with 0 only if it finds no problem.
    """

    from autograder.authoring.audit import audit
    from autograder.checks.forms import count
    from autograder.course.course import Course
    from autograder.grading.pool import cores, process_pool

    found = Course.find(course)
    names = [lab.name for lab in ([found.lab(name)] if name else found.labs)]
    problems, notes = 0, []
    with process_pool(max(1, min(cores(), len(names)))) as pool:
        for findings in pool.map(
            partial(audit, found.root, mutate=mutate, every_pair=pairs), names
        ):
            state = click.style("FAILED", fg="red") if findings.problems else "passed"
            counts = (
                f"{count(findings.checks, 'hidden test')}, {count(findings.mistakes, 'mistake')}"
            )
            if findings.mutants:
                counts += f", {findings.mutants} mutants, {len(findings.survivors)} survivors"
            click.echo(f"{findings.lab}: {state} ({counts})")
            for label, reason in findings.survivors.items():
                if reason:
                    click.echo(f"  Equivalent: {label}\n    {reason}")
            for problem in findings.problems:
                click.echo(f"  {problem}")
            problems += len(findings.problems)
            notes += findings.notes
    for note in dict.fromkeys(notes):
        click.echo(note)
    if problems:
        raise UserError(f"The audit found {count(problems, 'problem')}.")


@main.command()
@click.argument("name", metavar="LAB")
@out_folder("The folder to hand to students.")
@click.option("--notebook", is_flag=True, help="Add the whole lab as a Jupyter notebook.")
@course_option
def release(name: str, out: Path, notebook: bool, course: Path | None) -> None:
    """Write the student's folder: stub, handout, public tests and data.

    It needs nothing but the packages in its requirements.txt, and holds no solution.

    \b
    Example:
      clusterlab release dbscan --out release/dbscan
    """
    from autograder.authoring.release import release_files, write_release
    from autograder.course.course import Course
    from autograder.grading.answer_key import AnswerKey

    key = AnswerKey(Course.find(course).lab(name))
    files = release_files(key)
    if notebook:
        from autograder.authoring.notebook import with_notebook

        files = with_notebook(key.lab, files)
    write_release(key.lab, files, out, click.echo)
    for note in (*key.table_notes, *key.warnings):
        click.echo(note)
    start = f"{key.lab.name}.ipynb or handout.html" if notebook else "handout.html"
    click.echo(
        f"Released {key.lab.name}, from {key.lab.course}, in {out}. Students start with {start}."
    )


@main.command()
@click.option("--dry-run", is_flag=True, help="Say what would happen, and write nothing.")
@click.option(
    "--keep",
    multiple=True,
    metavar="NAME",
    help="A lab or shared file to leave as you have it, without this kit's changes.",
)
@course_option
def upgrade(dry_run: bool, keep: tuple[str, ...], course: Path | None) -> None:
    """Take this version's labs into your course, merged with your edits.

    A lab that conflicts, or fails its own tests, stays as it was until you mend it and run this
    again. All that is replaced is kept in clusterlab-kept/. A regrade can change marks.

    \b
    Example:
      clusterlab upgrade --dry-run
    """
    from autograder.authoring.upgrade.kit import current_kit
    from autograder.authoring.upgrade.run import upgrade
    from autograder.course.course import Course
    from autograder.tables.text import listing

    held = upgrade(Course.find(course), current_kit(), click.echo, dry_run, keep)
    if held and not dry_run:
        raise UserError(f"The upgrade is not finished. Held back: {listing(sorted(held))}.")
