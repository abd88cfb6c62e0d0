"""A released lab's folder. Its checks/ files were written from the master by `clusterlab build`."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from autograder.errors import UserError
from autograder.sandbox.launcher import Launcher, Sandbox
from autograder.sandbox.versions import installed, series
from autograder.sandbox.work import Work

LAB_FILE = Path("checks", "lab.json")
EXPECTED_FILE = Path("checks", "expected.json")
DATA_FILE = Path("checks", "data.json")
#: Only `release` writes this. A folder without it is in the grader's own environment.
VERSIONS_FILE = Path("checks", "versions.json")


@dataclass(frozen=True)
class Release:
    folder: Path
    #: A browser can start no process, and puts its own way here.
    launcher_for: ClassVar[Callable[[Sandbox], Launcher]] = Sandbox.launcher

    @cached_property
    def lab(self) -> dict[str, Any]:
        """The lab's name, title, marks, parameters and limits."""
        return self.read(LAB_FILE)

    @cached_property
    def other_versions(self) -> dict[str, str]:
        """The grader's versions, where they are not the ones here."""
        is_recorded = (self.folder / VERSIONS_FILE).exists()
        grader = self.read(VERSIONS_FILE)["versions"] if is_recorded else {}
        return {name: v for name, v in grader.items() if series(v) != series(installed(name))}

    @property
    def grader_record(self) -> str:
        return str(self.folder.resolve() / VERSIONS_FILE) if self.other_versions else ""

    @property
    def versions_note(self) -> str:
        """Why code that runs for the student may fail here. It is empty if there is no reason."""
        theirs = ", ".join(f"{name} {version}" for name, version in self.other_versions.items())
        ours = ", ".join(f"{name} {installed(name)}" for name in self.other_versions)
        return theirs and f"\nGrading has {theirs}, and this check follows it.\nYou have {ours}.\n"

    def read(self, file: Path) -> dict[str, Any]:
        try:
            return json.loads((self.folder / file).read_bytes())
        except (OSError, ValueError):
            message = f"{self.folder / file} is missing or damaged. Get a fresh copy of the lab."
            raise UserError(message) from None

    def own_file(self) -> Path:
        """The student's .py file, or their notebook if that has less left to do."""
        files = [self.folder / f"{self.lab['name']}{suffix}" for suffix in (".py", ".ipynb")]
        if not (present := [file for file in files if file.is_file()]):
            raise UserError(f"{files[0].name} is not in {self.folder}. Keep that name for it.")
        return min(present, key=lambda file: file.read_bytes().count(b"raise NotImplementedError"))

    def work(self, source: str, helpers: dict[str, str]) -> Work:
        lab = self.lab
        libraries = lab.get("libraries", {})
        tasks = {task: lab["parameters"][task] for task in lab["marks"]}
        return Work(lab["name"], source, tasks, helpers, lab["packages"], libraries)

    def launcher(self) -> Launcher:
        """For one's own code on one's own machine. It refuses what grading would."""
        packages, memory = tuple(self.lab["packages"]), self.lab["memory_mb"]
        sandbox = Sandbox("none", packages, memory, imitates=True, grader_record=self.grader_record)
        return Release.launcher_for(sandbox)
