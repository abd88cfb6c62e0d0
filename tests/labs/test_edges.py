"""Answers that are right except on one edge, which should cost a little. Model-written."""

import tomllib

import pytest

from autograder.course.course import Course
from autograder.grading.answer_key import AnswerKey
from autograder.grading.grader import Grader
from autograder.grading.lab_sandbox import sandbox_for
from autograder.records.submission import Submission
from tests.depth import some
from tests.labs.solutions import HERE

#: Of its task's marks.
MOST_LOST = 1 / 5


@pytest.mark.parametrize("name", sorted(file.parent.name for file in HERE.glob("*/edges.toml")))
def test_one_edge_costs_something_but_at_most_a_fifth(name, confinement):
    edges = tomllib.loads((HERE / name / "edges.toml").read_text(encoding="utf-8"))["edge"]
    key = AnswerKey(Course.builtin().lab(name))
    assert {edge["task"] for edge in edges} == set(key.lab.marks)
    misjudged = []
    with sandbox_for(key.lab, confinement).launcher() as launcher:
        for secret in some("abc", 1):
            with Grader(key, launcher, secret) as grader:
                for edge in edges:
                    source = f"{key.lab.master_source}\n\n{edge['code']}"
                    result = grader.grade(Submission("edge", source=source), explain=False)
                    assert not result.fault, result.fault
                    marked = result.tasks[edge["task"]]
                    lost = round(marked.max_score - marked.score, 2)
                    if not 0 < lost <= round(MOST_LOST * marked.max_score, 2) or result.notes:
                        misjudged.append((secret, edge["task"], edge["what"], lost, result.notes))
    assert misjudged == []
