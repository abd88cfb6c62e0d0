"""The command that writes the students' site."""

from pathlib import Path

import click

from autograder.cli.group import main
from autograder.cli.options import EXISTING_FOLDER, course_option, out_folder


@main.command()
@click.argument("names", metavar="[LAB]...", nargs=-1)
@out_folder("The folder to put on a web server.")
@click.option(
    "--runtime",
    type=EXISTING_FOLDER,
    metavar="DIR",
    help="Take Pyodide and the editor from this folder, and fetch nothing.",
)
@course_option
def site(names: tuple[str, ...], out: Path, runtime: Path | None, course: Path | None) -> None:
    """Write a static site in which students do the labs, with nothing to install.

    It has the named labs, or else all. It holds no solution, and asks no other host for anything.

    \b
    Example:
      clusterlab site --out site
      python -m http.server --directory site
    """
    from autograder.course.course import Course
    from autograder.site.publish import write_site

    found = Course.find(course)
    named = {found.lab(name).name for name in names}
    labs = [lab for lab in found.labs if lab.name in named or not names]
    write_site(labs, out, runtime, click.echo)
    click.echo(
        f"Wrote {', '.join(lab.name for lab in labs)}, from {found}, in {out}.\n"
        f"Put that folder on any web server. To try it: python -m http.server --directory {out}"
    )
