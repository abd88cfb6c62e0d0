"""Awkward tables and awkward answers, for the distances and comparing labs."""

import math
from itertools import islice

import numpy as np
import pandas as pd

from autograder.authoring.init import copy_course
from autograder.checks.forms import Misfit
from autograder.checks.judge import Mismatch
from autograder.course.course import Course
from autograder.grading.answer_key import AnswerKey
from autograder.grading.grader import Grader
from autograder.grading.probes import examples
from autograder.grading.setup import sandbox_for
from autograder.records.submission import Submission
from autograder.sandbox.plain import Opaque, ReturnedTable, Unordered
from tests.labs import solutions

TABLES = {
    "two values": lambda rng: {"x": [0] * 9 + [1], "kind": ["a"] * 10},
    "constants and ties": lambda rng: {
        "tenth": [0.1] * 21,
        **{name: rng.integers(0, 2, 21) for name in "ab"},
        "large": [1234567.1] * 21,
    },
    "huge and tiny": lambda rng: {
        "stamp": 1.7e9 + rng.integers(0, 60, 40),
        **{f"e{power}": rng.normal(size=40) * 10.0**power for power in range(-15, 16, 3)},
    },
}
CELLS = [0, 1, 2, -1, 2.5, 2**63, 1e308, math.nan, math.inf, -math.inf, True, None, "size", []]
ODD_VALUES = [
    *CELLS,
    [[]],
    {0: 1},
    Opaque("thing"),
    Unordered([0, 1]),
    ReturnedTable({}),
    ReturnedTable({"0": [1, "x"], "1": [None, []]}),
    [0] * 100_000,
    [[0.5] * 300] * 300,
]


def write_course(table, root):
    copy_course(Course.builtin(), root)
    for seed, name in enumerate(("employee", "student")):
        (root / "datasets" / f"{name}.arff").unlink()
        frame = pd.DataFrame(TABLES[table](np.random.default_rng(seed)))
        frame.to_csv(root / "datasets" / f"{name}.csv", index=False, encoding="utf-8")
    return Course(root)


def assert_fair_on(table, name, root, confinement):
    key = AnswerKey(write_course(table, root).lab(name))
    with sandbox_for(key.lab, confinement).launcher() as launcher, Grader(key, launcher) as grader:
        for task, described in key.tasks.items():
            assert all(described.fair(*call.args) for call in grader.suite.calls(task)), task
        for style, source in solutions.correct(name).items():
            result = grader.grade(Submission(style, source=source), False)
            assert result.score == result.max_score, (style, result.fault, result.tasks)


def spoilt(value, rng):
    """A value of the right shape, with some odd cells in it."""
    if isinstance(value, list):
        return [spoilt(item, rng) for item in value]
    return CELLS[rng.integers(len(CELLS))] if rng.random() < 0.3 else value


def assert_forms_survive(key):
    rng = np.random.default_rng(0)
    for task, form in key.forms.items():
        judged = 0
        for _, call in islice(examples(key, task, range(100)), 4):
            valid = form.read(key.valid(call), call.args)
            for value in (*ODD_VALUES, *(spoilt(key.valid(call), rng) for _ in range(60))):
                try:
                    got = form.read(value, call.args)
                except Misfit:
                    continue
                judged += 1
                assert list(form.faults(got, got, call.args)) == []
                if (faults := key.faults(call, got)) and task in key.pictures:
                    wrong = Mismatch(call.args, got, valid, faults[0], key.facts(call))
                    assert all(svg.startswith("<svg") for svg in key.pictures[task](wrong))
        assert judged > 20, task
