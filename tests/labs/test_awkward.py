"""Awkward tables and awkward answers, for every lab."""

import math
from itertools import islice

import numpy as np
import pandas as pd
import pytest

from autograder.authoring.init import copy_course
from autograder.checks.forms import Misfit
from autograder.checks.judge import Mismatch
from autograder.course.course import Course
from autograder.grading.answer_key import AnswerKey
from autograder.grading.grader import Grader
from autograder.grading.lab_sandbox import sandbox_for
from autograder.grading.probes import examples
from autograder.records.submission import Submission
from autograder.sandbox.plain import Opaque, ReturnedTable, Table, Unordered
from tests.depth import some
from tests.labs import solutions

pytestmark = pytest.mark.parametrize("name", some([lab.name for lab in Course.builtin().labs], 4))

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
NUMBERS = [
    0,
    1,
    2,
    3,
    -1,
    -7,
    2.0,
    2.5,
    2**63,
    1e308,
    -1e308,
    5e-324,
    math.nan,
    math.inf,
    -math.inf,
]
CELLS = [*NUMBERS, True, None, "", "1", "size", [], {}]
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
    [[0, 1, 1.0]] * 30_000,
    [[0, 1, 1.0, 2]] * 20_000,
]


def write_course(table, root):
    copy_course(Course.builtin(), root)
    for seed, name in enumerate(("employee", "student")):
        (root / "datasets" / f"{name}.arff").unlink()
        frame = pd.DataFrame(TABLES[table](np.random.default_rng(seed)))
        frame.to_csv(root / "datasets" / f"{name}.csv", index=False, encoding="utf-8")
    return Course(root)


@pytest.mark.parametrize("table", TABLES)
def test_awkward_tables_are_fair(table, name, tmp_path, confinement):
    key = AnswerKey(write_course(table, tmp_path).lab(name))
    with sandbox_for(key.lab, confinement).launcher() as launcher, Grader(key, launcher) as grader:
        for task, described in key.tasks.items():
            assert all(described.fair(*call.args) for call in grader.suite.calls(task)), task
        for style, source in solutions.correct(name).items():
            result = grader.grade(Submission(style, source=source), False)
            assert result.score == result.max_score, (style, result.fault, result.tasks)


def spoilt(value, rng, share):
    """A value of the right shape, with about this share of odd cells in it."""
    if isinstance(value, Table):
        columns = {name: spoilt(cells, rng, share) for name, cells in value.columns.items()}
        return ReturnedTable(
            columns, spoilt(list(value.index or range(len(value))), rng, share), {}
        )
    if isinstance(value, list):
        # Where only a few words are allowed, it takes a wrong order to get past `read`.
        order = rng.permutation(len(value)) if rng.random() < share else range(len(value))
        return [spoilt(value[place], rng, share) for place in order]
    if rng.random() > share:
        return value
    if isinstance(value, str) and rng.random() < 0.7:
        return value.replace(*rng.choice(list("0123."), 2))
    cells = NUMBERS if rng.random() < 0.7 else CELLS
    return cells[rng.integers(len(cells))]


@pytest.mark.filterwarnings("error")
def test_any_plain_data_is_a_misfit_or_is_judged_and_drawn(name):
    key, rng = AnswerKey(Course.builtin().lab(name)), np.random.default_rng(0)
    for task, form in key.forms.items():
        judged_wrong = 0
        for _, call in islice(examples(key, task, range(100)), 4):
            right = key.valid(call)
            valid = form.read(right, call.args)
            for value in (*ODD_VALUES, *(spoilt(right, rng, s) for s in (0.1, 0.3, 0.6) * 20)):
                assert isinstance(form.show(value), str)
                try:
                    got = form.read(value, call.args)
                except Misfit:
                    continue
                # Naming a mistake compares two wrong answers with each other.
                assert list(form.faults(got, got, call.args)) == [], (task, value)
                list(form.faults(valid, got, call.args))
                faults = key.faults(call, got)
                judged_wrong += bool(faults)
                if faults and task in key.pictures:
                    wrong = Mismatch(call.args, got, valid, faults[0], key.facts(call))
                    assert all(svg.startswith("<svg") for svg in key.pictures[task](wrong))
        assert judged_wrong >= 5, task
