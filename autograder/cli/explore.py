"""clusterlab explore"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from autograder.cli.group import main
from autograder.cli.options import EXISTING_FILE, out_folder

FILES = ("index.html", "summary.json")


def _list_option(*names: str, kind: Callable[..., Any], help: str) -> Callable[[Any], Any]:
    """An option that takes 2,3,4 and may be repeated."""

    def split(context: click.Context, option: click.Parameter, texts: list[str]) -> list[float]:
        parts = [part for text in texts for part in text.split(",") if part.strip()]
        values = [kind(part, option, context) for part in parts]
        if any(not abs(value) < math.inf for value in values):
            raise click.BadParameter("give finite numbers.")
        return values

    return click.option(*names, multiple=True, metavar="LIST", callback=split, help=help)


@main.command()
@click.argument("data", type=EXISTING_FILE)
@out_folder("Where to write index.html and summary.json.")
@click.option(
    "--scale",
    type=click.Choice(["min-max", "z-score", "none"], case_sensitive=False),
    default="min-max",
    show_default=True,
    help="How each column is scaled.",
)
@click.option(
    "--columns",
    multiple=True,
    metavar="LIST",
    help="The columns to cluster. Default: the numeric ones, without identifiers and those "
    "missing in most rows.",
)
@_list_option(
    "--k", "-k", "ks", kind=click.IntRange(1), help="Cut into this many clusters. Default: 2,3,4."
)
@_list_option("--height", "heights", kind=click.FloatRange(0), help="Cut at these heights.")
@_list_option(
    "--eps",
    "eps_values",
    kind=click.FloatRange(0, min_open=True),
    help="DBSCAN's radius, in scaled units. Default: 0.05,0.1,0.15,0.2,0.3 with min-max, else "
    "values from the k-distances.",
)
@_list_option(
    "--min-points",
    "min_points_values",
    kind=click.IntRange(1, 1000),
    help="Rows within eps that make a core point, itself included. Default: 2,3,5.",
)
@click.option(
    "--first",
    type=click.IntRange(2),
    metavar="N",
    help="Cluster only the first N complete rows. All rows still set the scale.",
)
def explore(
    data: Path, out: Path, scale: str, columns: list[str], first: int | None, **settings: Any
) -> None:
    """Cluster any ARFF or CSV table: five linkages and DBSCAN.

    Gives the answer sheet for a table of up to 10,000 rows, and points out ties that change a
    cut and clusters that are one outlier. A LIST is parted by commas.

    \b
    clusterlab explore datasets/employee.arff --out employee
    clusterlab explore marks.csv --out marks --columns maths,physics --k 3
    """
    from autograder.explore.selection import select
    from autograder.outputs.owned import Outputs

    # A table that is refused does not wait for SciPy and matplotlib to load.
    selection = select(data, columns, scale, first)
    summary = out / "summary.json"
    was_here = summary.is_file() and b'"columns_left_out"' in summary.read_bytes()
    outputs = Outputs(out, "explore", earlier=lambda: FILES if was_here else ())
    outputs.check(FILES)

    from autograder.explore.analysis import analyse
    from autograder.explore.page import page_html
    from autograder.explore.summary import summary_json, summary_text

    analysis = analyse(selection, **settings)
    contents = page_html(analysis), summary_json(analysis)
    outputs.replace(dict(zip(FILES, contents, strict=True)), click.echo)
    click.echo(summary_text(analysis))
    click.echo(f"Open {click.format_filename(out / 'index.html')}")
