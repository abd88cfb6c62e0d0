"""Submissions and classes for the DBSCAN lab, and the command that grades them."""

import csv
import os
import subprocess
import sys
from textwrap import dedent, indent

from autograder.authoring.init import copy_course
from autograder.course.course import Course

MASTER = Course.builtin().lab("dbscan").master_source
TASKS = ["neighbours", "point_kinds", "dbscan", "k_distances", "parameter_grid"]
WRONG = MASTER.replace('if kinds[row] == "core":', "if True:")


def starting(task, code, source=MASTER):
    """The source, with code put at the start of one task's body."""
    marker = source.index("    ### BEGIN SOLUTION", source.index(f"def {task}("))
    return source[:marker] + indent(dedent(code).strip("\n"), "    ") + "\n" + source[marker:]


def failed(result):
    return {name: task.outcome for name, task in result.tasks.items() if task.outcome != "passed"}


def impatient_course(root):
    """A copy of the course in which an endless loop is found sooner."""
    copy_course(Course.builtin(), root)
    settings = root / "solutions" / "04_dbscan" / "lab.toml"
    text = settings.read_text(encoding="utf-8")
    settings.write_text(text.replace("cpu_seconds = 5", "cpu_seconds = 2"), encoding="utf-8")
    return root


def write_class(folder, sources):
    for student, source in sources.items():
        (folder / student).mkdir(parents=True, exist_ok=True)
        data = source if isinstance(source, bytes) else source.encode()
        (folder / student / "dbscan.py").write_bytes(data)
    return folder


def command(*arguments):
    return [sys.executable, "-P", "-m", "autograder", *map(str, arguments)]


def clusterlab(*arguments, env=None, **options):
    return subprocess.run(
        command(*arguments),
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        **options,
    )


def grades(out):
    with open(out / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def scores(out):
    return {student: row["score"] for student, row in grades(out).items()}
