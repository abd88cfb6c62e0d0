"""Runs a lab's public tests under plain `pytest`."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from autograder.checks.bench import Bench
from autograder.checks.fixtures import bench_of
from autograder.checks.recorded import public_bench
from autograder.checks.release import Release
from autograder.diagnosis.story import as_text, tell
from autograder.errors import UserError
from autograder.sandbox.program import Program
from autograder.source.work import read_work
from autograder.student.self_check import check_work


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("clusterlab")
    group.addoption("--submission", type=Path, metavar="FILE", help="the student's file to test")
    group.addoption("--unconfined", action="store_true", help="run it without confinement")


@pytest.fixture(scope="module")
def bench(request: pytest.FixtureRequest) -> Iterator[Bench]:
    yield from released_bench(request)


def released_bench(request: pytest.FixtureRequest) -> Iterator[Bench]:
    try:
        release = Release(request.path.parent)
        work = release.work(
            *read_work(request.config.getoption("submission") or release.own_file())
        )
    except (UserError, OSError) as error:
        pytest.exit(str(error), returncode=pytest.ExitCode.USAGE_ERROR)
    with release.launcher() as launcher:
        program, public = Program(work, launcher), public_bench(release)
        if program.load().choices:
            # A test of the student's own may have no recorded answer. pytest will say so.
            with suppress(Exception):
                program = check_work(release, program, work.tasks, explain=False).program
            program.close()
        public.student.become(program)
        yield public


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, Any, Any]:
    """Under plain pytest, a failure tells the same story as `python check.py`."""
    report = yield
    failed = call.excinfo is not None and call.excinfo.errisinstance(AssertionError)
    if failed and (used := bench_of(item)):
        answers = used.student.answers
        if answers and not answers[-1].is_right():
            report.longrepr = as_text(tell(used.student, answers[-1]))
    return report
