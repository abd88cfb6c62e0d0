"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

course_option = click.option(
    "--course",
    type=EXISTING_FOLDER,
    metavar="DIR",
    help="The course to use. Default: the one you are inside, else the built-in one.",
)


def out_folder(description: str) -> Callable[[Any], Any]:
    return click.option("--out", type=FOLDER, required=True, metavar="DIR", help=description)
