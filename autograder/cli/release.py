from pathlib import Path

import click

from autograder.cli.group import main
from autograder.cli.options import course_option, out_folder


@main.command()
@click.argument("name", metavar="LAB")
@out_folder("The folder to hand to students.")
@course_option
def release(name: str, out: Path, course: Path | None) -> None:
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
    write_release(key.lab, release_files(key), out)
    for note in key.table_notes:
        click.echo(note)
    click.echo(f"Released {key.lab.name} in {out}. Students start with README.md.")
