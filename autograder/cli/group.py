"""The top-level command, which turns errors that users can mend into messages."""

import os
from typing import Any

import click

from autograder import __version__
from autograder.errors import UserError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="clusterlab")
def main() -> None:
    """Auto-graded labs on hierarchical clustering and DBSCAN.

    Start with `clusterlab demo`.
    """
    # The arrays are tiny, and the cores are better spent on one student each.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@main.group()
def export() -> None:
    """Write files for an LMS, nbgrader or Gradescope."""
