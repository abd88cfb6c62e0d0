"""What a lab asks of the sandbox. Light enough to use before numpy and pytest are imported."""

import os
from pathlib import Path

from autograder.course.course import SETTINGS, Course, Lab
from autograder.sandbox import Confinement
from autograder.sandbox.launcher import Launcher, Sandbox, can_fork
from autograder.sandbox.self_test import prove_closed, prove_confinement
from autograder.sandbox.work import Work


def sandbox_for(lab: Lab, confinement: Confinement, *private: Path) -> Sandbox:
    """Where Landlock is asked for and missing, root has a separate user take its place."""
    if confinement == "landlock" and can_fork() and os.geteuid() == 0:
        from autograder.sandbox.confinement import has_landlock

        confinement = "landlock" if has_landlock() else "user"
    secrets, memory_mb = (lab.course.root / "solutions", *private), lab.settings.limits.memory_mb
    return Sandbox(confinement, tuple(lab.packages), memory_mb, secrets, confinement == "none")


def prove(lab: Lab, launcher: Launcher) -> None:
    sandbox = launcher.sandbox
    if sandbox.confinement == "none":
        return
    secrets = [lab.master_path, lab.secret_dir / "tasks.py", lab.secret_dir / "test_hidden.py"]
    secrets.append(lab.course.root / SETTINGS)
    if sandbox.confinement == "user":
        # A course holds masters in its copies and history too, and the built-in ones are like its.
        courses = [lab.course.root, Course.builtin().root]
        courses += [other.secret_dir for other in lab.course.labs]  # These may be links.
        downloads = (path for folder in sandbox.private for path in _downloads_behind(folder))
        prove_closed(launcher, [*secrets, *courses, *sandbox.private, *downloads])
    prove_confinement(launcher, secrets)


def _downloads_behind(folder: Path) -> set[Path]:
    """If it is a results folder, where its work came from, in this run or an earlier one."""
    if not (folder / "scheme.json").is_file():
        return set()
    # Gradescope has no such folder, and does not install what this imports.
    from autograder.records.register import load_register

    records = load_register(folder).records
    return {folder / place for each in records for done in each.attempts for place in done.places}


def work_for(lab: Lab, source: str, helpers: dict[str, str] | None = None) -> Work:
    return Work(
        lab.name, source, lab.parameters, helpers or {}, lab.packages, lab.settings.libraries
    )
