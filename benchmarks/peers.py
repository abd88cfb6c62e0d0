"""The same submissions under stock nbgrader and under one pytest run each, at their best.

Their tests are tiny: 20 calls on at most 8 rows, checking only that something comes back. They
give no confinement, diagnosis or report, and nbgrader's start-up is left out.
"""

import compileall
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from autograder.checks.call import pasteable
from autograder.grading.answer_key import AnswerKey
from autograder.grading.probes import load_probes
from benchmarks.timing import seconds

TESTS = 20
NBGRADER = [sys.executable, "-m", "nbgrader"]


def tiny_tests(key: AnswerKey) -> list[str]:
    tasks = islice(cycle(key.lab.marks), TESTS)
    calls = [load_probes(key, task)[n // len(key.lab.marks)] for n, task in enumerate(tasks)]
    scripts = [pasteable([call], key.parameters[call.task]).rpartition("print") for call in calls]
    return [f"{setup}assert {call} is not None" for setup, _, call in scripts]


def pytest_each(key: AnswerKey, texts: list[str], folder: Path, at_once: int) -> float:
    """Seconds per submission."""
    bodies = [test.replace("\n", "\n    ") for test in tiny_tests(key)]
    tests = f"from {key.lab.name} import *\n" + "".join(
        f"\ndef test_{n}():\n    {body}\n" for n, body in enumerate(bodies)
    )
    folders = [folder / f"{at_once}-{n}" for n in range(len(texts))]
    for own, text in zip(folders, texts, strict=True):
        own.mkdir(parents=True)
        (own / f"{key.lab.name}.py").write_text(text, encoding="utf-8")
        (own / "test_lab.py").write_text(tests, encoding="utf-8")
    compileall.compile_dir(folder, quiet=1)
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider"]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}

    def run(own: Path) -> float:
        return seconds(command, cwd=own, env=environment, allowed=(0, 1))

    with ThreadPoolExecutor(at_once) as pool:
        return sum(pool.map(run, folders)) / len(folders) / at_once


class Nbgrader:
    def __init__(self, key: AnswerKey, course: Path) -> None:
        self.course, self.tests = course, tiny_tests(key)
        self._write(Path("source/lab"), key.lab.master_source)
        (course / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "bench"\n')
        self._run("generate_assignment", "lab")

    def per_submission(self, texts: list[str]) -> float:
        """autograde and generate_feedback on all the texts, less the same on just one."""
        self._grade(texts[:1])
        return (self._grade(texts) - self._grade(texts[:1])) / (len(texts) - 1)

    def validate(self, text: str) -> float:
        return self._run("validate", self._write(Path("mine"), text))

    def _grade(self, texts: list[str]) -> float:
        for step in ("submitted", "autograded", "feedback"):
            shutil.rmtree(self.course / step, ignore_errors=True)
        for number, text in enumerate(texts):
            self._write(Path(f"submitted/s{number}/lab"), text)
        return self._run("autograde", "lab") + self._run("generate_feedback", "lab")

    def _run(self, *arguments: object) -> float:
        environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
        return seconds([*NBGRADER, *arguments], cwd=self.course, env=environment)

    def _write(self, folder: Path, source: str) -> Path:
        cells = [_cell(source, "solution", solution=True, grade=False)]
        cells += [
            _cell(test, f"test{n}", solution=False, grade=True, points=1)
            for n, test in enumerate(self.tests)
        ]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        file = self.course / folder / "lab.ipynb"
        file.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), file)
        return file


def _cell(source: str, name: str, **kind: object) -> nbformat.NotebookNode:
    metadata = {"grade_id": name, "locked": kind["grade"], "schema_version": 3, "task": False}
    return new_code_cell(source, metadata={"nbgrader": metadata | kind})
