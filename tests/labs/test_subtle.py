"""Answers that are only just wrong, or right in an unusual way. Model-written."""

import tomllib

import pytest

from autograder.course.course import Course
from autograder.grading.answer_key import AnswerKey
from autograder.grading.grader import Grader
from autograder.grading.lab_sandbox import sandbox_for
from autograder.records.submission import Submission
from tests.depth import some
from tests.labs.solutions import HERE


@pytest.mark.parametrize("name", sorted(file.parent.name for file in HERE.glob("*/subtle.toml")))
def test_subtle_answers_get_the_marks_that_they_deserve(name, confinement):
    cases = tomllib.loads((HERE / name / "subtle.toml").read_text(encoding="utf-8"))
    key = AnswerKey(Course.builtin().lab(name))
    misjudged = []
    with sandbox_for(key.lab, confinement).launcher() as launcher:
        for secret in some("abc", 1):
            with Grader(key, launcher, secret) as grader:
                for kind, entries in cases.items():
                    for entry in entries:
                        source = f"{key.lab.master_source}\n\n{entry['code']}"
                        result = grader.grade(Submission(kind, source=source), explain=False)
                        passed = result.tasks[entry["task"]].outcome == "passed"
                        if passed != (kind == "right") or result.notes:
                            misjudged.append((secret, kind, entry["what"], result.notes))
    assert cases and misjudged == []
