"""`clusterlab mark`"""

from pathlib import Path

import click

from autograder.cli.group import main
from autograder.cli.options import EXISTING_FOLDER, course_option, unconfined_option
from autograder.sandbox import Confinement


@main.command()
@click.argument("results", type=EXISTING_FOLDER, metavar="RESULTS")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Default: 8427, if free.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@unconfined_option
@course_option
def mark(
    results: Path,
    port: int | None,
    no_browser: bool,
    confinement: Confinement,
    course: Path | None,
) -> None:
    """Mark written answers and vivas, and settle what waits for a decision, in a browser.

    RESULTS is a folder that `grade` wrote, or a marker's share. The page is served to this machine
    alone, until you press Ctrl-C.

    \b
    Example:
      clusterlab mark marks/dbscan
    """
    from autograder.desk.server import serve

    serve(results, port, not no_browser, course, confinement, click.echo)
