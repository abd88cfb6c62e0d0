"""Grades one submission after another, for one lab."""

import traceback
from collections.abc import Collection
from contextlib import ExitStack
from functools import cached_property
from typing import Self

from autograder.checks.call import Call
from autograder.checks.suite import Suite
from autograder.errors import UserError
from autograder.grading.answer_key import AnswerKey
from autograder.grading.diagnosis import Diagnoser
from autograder.grading.marking import mark_task
from autograder.grading.setup import work_for
from autograder.records.result import Flag, Result, ungraded
from autograder.records.submission import Status, Submission
from autograder.sandbox.launcher import Launcher, LaunchError
from autograder.sandbox.program import Program


class Grader:
    def __init__(self, key: AnswerKey, launcher: Launcher, secret: str | None = None) -> None:
        self.key, self.lab, self.launcher = key, key.lab, launcher
        self.secret = self.lab.course.secret if secret is None else secret
        self._stack = ExitStack()
        self.suite = self._collect(self.secret)
        if untested := [task for task in self.lab.marks if not self.suite.of(task)]:
            raise UserError(
                f"{self.lab.secret_dir / 'test_hidden.py'} has no test of {untested[0]}."
            )
        self.diagnoser = Diagnoser(key, self._decoy_for)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def grade(self, submission: Submission, explain: bool = True) -> Result:
        if submission.problem:
            return ungraded(submission, submission.problem, self.lab.scheme)
        work = work_for(self.lab, submission.source, submission.helpers)
        result = ungraded(submission, Status.GRADER_FAULT, self.lab.scheme)
        with Program(work, self.launcher) as program:
            try:
                result = self._mark(submission, program)
                if explain and result.score != result.max_score:
                    result.mistakes = self.diagnoser.explain(program, result.tasks)
            except LaunchError:
                raise
            except Exception:
                # A fault in the explanation leaves the marks standing.
                result.fault = traceback.format_exc(limit=-4)
        return result

    def _mark(self, submission: Submission, program: Program) -> Result:
        hidden_calls, student = self._hidden_calls, self.suite.bench.student
        student.become(program)
        marked = {}
        for task, worth in self.lab.marks.items():
            student.foresee(hidden_calls[task])
            marked[task] = mark_task(self.suite, task, worth)
        tasks = {task: result for task, (result, _) in marked.items()}
        flags: dict[object, Flag] = {}
        for task, (_, flag) in marked.items():
            if flag:
                flags.setdefault(flag.line or task, flag)
        if all(result.outcome == "missing" for result in tasks.values()):
            message = "The file has none of this lab's functions. Is it the right file?"
            flags[None] = Flag("no_tasks", message)
        return Result(
            student=submission.student,
            status=Status.GRADED,
            score=round(sum(result.score for result in tasks.values()), 2),
            max_score=self.lab.scheme.max_score,
            tasks=tasks,
            flags=list(flags.values()),
            notes=program.remarks(),
            submission=submission,
        )

    def _collect(self, secret: str) -> Suite:
        tests = self.lab.secret_dir / "test_hidden.py"
        return self._stack.enter_context(Suite.collect(tests, self.key.bench(secret)))

    @cached_property
    def _decoy(self) -> Suite:
        return self._collect(f"not {self.secret}")

    @cached_property
    def _hidden_calls(self) -> dict[str, list[Call]]:
        """For each task, the different calls that its tests make when all goes well."""
        calls: dict[str, list[Call]] = {task: [] for task in self.lab.marks}
        for task in calls:
            try:
                made = self.suite.calls(task)
            except UserError:
                # A test that the master fails would take marks from every right answer.
                raise
            except Exception:
                # A test that raises is a fault only for the students on whom it does.
                continue
            calls[task] = list({c.pickled: c for c in made if c.task == task}.values())
        return calls

    def _decoy_for(self, task: str) -> tuple[Suite, Collection[bytes]]:
        """Some inputs are the same under every secret, and those must stay hidden too."""
        return self._decoy, {call.pickled for call in self._hidden_calls[task]}
