"""The frame of a lab's experiment.py: its data, its parts, and where its pictures go."""

import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from traceback import extract_tb
from typing import Any

import click

from autograder.checks.dataset import Dataset
from autograder.checks.recorded import released_tables
from autograder.checks.release import DATA_FILE, Release

Part = Callable[[], None]


class Experiment:
    def __init__(self, script: str) -> None:
        self.release = Release(Path(script).resolve().parent)
        self.parts: dict[str, Part] = {}

    @cached_property
    def tables(self) -> dict[str, Dataset]:
        return released_tables(self.release)

    @cached_property
    def data(self) -> dict[str, Any]:
        """What the lab has worked out for you, such as trees that another lab would build."""
        return self.release.read(DATA_FILE)["given"]

    def part(self, title: str) -> Callable[[Part], Part]:
        return lambda function: self.parts.setdefault(title, function)

    def save(self, figure: Any, name: str) -> None:
        picture = self.release.folder / "output" / f"{name}.png"
        picture.parent.mkdir(exist_ok=True)
        figure.savefig(picture, dpi=110)
        # A notebook that stands alone has its release in a temporary folder.
        if "ipykernel" not in sys.modules or self.release.folder == Path.cwd().resolve():
            click.echo(f"Picture: output/{picture.name}")
        if "ipykernel" in sys.modules:
            notebook = sys.modules["IPython.display"]
            notebook.display(notebook.Image(picture))

    def run(self) -> None:
        """Run each part whose functions have been written."""
        for number, (title, part) in enumerate(self.parts.items(), start=1):
            click.secho(f"\n{number}. {title}\n", bold=True)
            self.run_part(part)

    def run_part(self, part: Part) -> None:
        try:
            part()
        except NotImplementedError as error:
            unwritten = extract_tb(error.__traceback__)[-1].name
            click.echo(f"This part needs {unwritten}, which is not written yet.")
        except AttributeError as error:
            if error.name not in self.release.lab["left_out"]:
                raise
            click.echo(f"This part needs {error.name}, which is not in your version of the lab.")
