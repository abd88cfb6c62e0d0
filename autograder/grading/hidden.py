"""The fixture with which `pytest --submission FILE` runs a lab's hidden tests."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

import pytest

from autograder.checks.bench import GIVEN_BENCH, Bench
from autograder.checks.release import LAB_FILE
from autograder.course.course import Course
from autograder.errors import UserError
from autograder.grading.answer_key import AnswerKey
from autograder.grading.grader import Grader
from autograder.grading.lab_sandbox import prove, sandbox_for, work_for
from autograder.sandbox import Confinement
from autograder.sandbox.program import Program
from autograder.source.work import read_work
from autograder.student.plain_pytest import released_bench


@pytest.fixture(scope="module")
def bench(request: pytest.FixtureRequest) -> Iterator[Bench]:
    if GIVEN_BENCH in request.config.stash:
        yield request.config.stash[GIVEN_BENCH]
        return
    if (request.path.parent / LAB_FILE).is_file():
        yield from released_bench(request)
        return
    file = request.config.getoption("submission")
    confinement: Confinement = "none" if request.config.getoption("unconfined") else "landlock"
    with ExitStack() as stack:
        try:
            if file is None:
                raise UserError("Name the work to test: --submission FILE")
            lab = Course.find(request.path.parents[2]).lab(request.path.parent.name)
            launcher = stack.enter_context(sandbox_for(lab, confinement).launcher())
            key, work = AnswerKey(lab), work_for(lab, *read_work(file))
            prove(lab, launcher)
            with Grader(key, launcher) as grader:
                reading = grader.marker.mark(Program(work, launcher)).program.work.reading
            hidden = key.bench(lab.course.secret)
            hidden.student.become(Program(replace(work, reading=reading), launcher))
        except (UserError, OSError) as error:
            pytest.exit(str(error), returncode=pytest.ExitCode.USAGE_ERROR)
        yield hidden
