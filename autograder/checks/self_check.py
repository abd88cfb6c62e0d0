"""Runs a lab's public tests on a student's own work."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from autograder.checks.call import Call
from autograder.checks.example import Example, NamedMistake
from autograder.checks.recorded import RecordedJudge, public_bench
from autograder.checks.release import Release
from autograder.checks.story import tell
from autograder.checks.suite import Suite
from autograder.sandbox.program import Program


@dataclass
class TaskCheck:
    task: str
    state: Literal["passed", "failed", "not started"]
    #: Each test's title, and whether it passed.
    tests: list[tuple[str, bool]]
    #: The rest describes the first failure.
    call: Call | None = None
    example: Example | None = None
    mistake: NamedMistake | None = None
    caused_by: str | None = None


def check_tasks(release: Release, program: Program, tasks: Collection[str]) -> Iterator[TaskCheck]:
    bench = public_bench(release)
    bench.student.become(program)
    failed: list[str] = []
    with Suite.collect(release.folder / "test_public.py", bench) as suite:
        for task in tasks:
            result = _check_task(suite, task)
            if result.state == "failed" and failed:
                used = program.tasks_used().get(task, [])
                result.caused_by = next((other for other in failed if other in used), None)
            if result.state != "passed":
                failed.append(task)
            yield result


def _check_task(suite: Suite, task: str) -> TaskCheck:
    student = suite.bench.student
    verdicts = [(check.title, suite.run(check)) for check in suite.of(task)]
    tests = [(title, verdict.passed) for title, verdict in verdicts]
    failures = [verdict for _, verdict in verdicts if not verdict.passed]
    if not failures:
        return TaskCheck(task, "passed", tests)
    blamed = failures[0].answers[-1]
    if blamed.outcome == "not_started":
        return TaskCheck(task, "not started", tests)

    example = tell(student, blamed)
    example.reason = example.reason or failures[0].message or "The test's own assertion failed."
    assert isinstance(student.judge, RecordedJudge)
    answers = [a for _, verdict in verdicts for a in verdict.answers if a.call.task == task]
    mistake = student.judge.name_mistake(task, answers)
    return TaskCheck(task, "failed", tests, blamed.call, example, mistake)
