"""Starts a lab of the instructor's own from a small one that works."""

import keyword
import re
import sys
from pathlib import Path
from string import Template

from autograder.authoring.release import files_under
from autograder.course.course import Course, Lab
from autograder.errors import UserError
from autograder.files import write_atomically

SCAFFOLD = Path(__file__).with_name("scaffold")
#: The student's file is named after the lab, and would hide a module of the same name.
TAKEN = {
    *sys.stdlib_module_names,
    *keyword.kwlist,
    *("autograder", "check", "checks", "conftest", "experiment", "materials", "practice", "tasks"),
    *("test_hidden", "test_public", "viva", "click", "matplotlib", "numpy", "pandas", "pytest"),
}


def new_lab(course: Course, name: str) -> Lab:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise UserError("A lab's name is lower-case letters, digits and _, such as graph_search.")
    if name in TAKEN:
        raise UserError(f"A student's {name}.py would hide another module. Try {name}_lab.")
    sides = [course.root / side for side in ("assignments", "solutions")]
    folders = [path.name.partition("_") for side in sides for path in side.glob("*_*")]
    folders = [parts for parts in folders if parts[0].isdigit()]
    if any(rest == name for _, _, rest in folders):
        raise UserError(f"This course already has a lab called {name}.")
    number = max((int(digits) for digits, _, _ in folders), default=0) + 1
    lab = Lab(course, f"{number:02}_{name}")

    words = {"name": name, "title": name.replace("_", " ").capitalize()}
    for side, folder in (("assignments", lab.public_dir), ("solutions", lab.secret_dir)):
        for path, file in files_under(SCAFFOLD / side):
            target = folder / Template(str(path.with_suffix(""))).substitute(words)
            write_atomically(target, Template(file.read_text(encoding="utf-8")).substitute(words))
    return lab
