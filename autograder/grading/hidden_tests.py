"""One task's hidden tests, run on one student's function."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from autograder.checks.call import Call
from autograder.checks.judge import Answer
from autograder.checks.outcomes import Outcome
from autograder.checks.suite import Check, Suite
from autograder.errors import UserError
from autograder.sandbox.lender import Loan

#: After one of these, asking for the answers that no test reached would cost a worker each.
WORKER_LOST = ("timeout", "memory", "crashed")


@dataclass(frozen=True, eq=False)
class TaskRun:
    task: str
    #: One for each check.
    outcomes: list[Outcome]
    #: For each failed check, by its place, the call to blame.
    blamed: dict[int, Answer]
    #: To every hidden call, if the task failed and all could be had.
    answers: list[Answer]
    #: What took the place of earlier tasks.
    loan: Loan | None = None

    @property
    def failed(self) -> set[int]:
        return {place for place, outcome in enumerate(self.outcomes) if outcome != "passed"}

    @property
    def outcome(self) -> Outcome:
        return next((outcome for outcome in self.outcomes if outcome != "passed"), "passed")


class HiddenTests:
    """The tests of one task. The worker has seen hidden inputs, so none of its words are kept."""

    def __init__(self, suite: Suite, task: str, worth: float) -> None:
        self.suite, self.task, self.worth = suite, task, worth
        self.checks = suite.of(task)
        points = sum(check.points for check in self.checks)
        self.worths = [check.points * worth / points for check in self.checks]

    @cached_property
    def calls_by_check(self) -> list[list[Call]]:
        """The calls that each check makes when all goes well."""
        return [self._calls_of(check) for check in self.checks]

    @cached_property
    def calls(self) -> list[Call]:
        return _distinct(self.calls_by_check)

    def run(self, loan: Loan | None = None, before: TaskRun | None = None) -> TaskRun:
        """A check that was passed `before` stays passed."""
        student = self.suite.bench.student
        outcomes: list[Outcome] = (
            list(before.outcomes) if before else ["skipped"] * len(self.checks)
        )
        open_places = [place for place, outcome in enumerate(outcomes) if outcome != "passed"]
        calls = _distinct([self.calls_by_check[place] for place in open_places])
        student.program.take_loan(loan)
        student.forget(self.task)
        student.foresee(calls)

        blamed = {}
        was_right = {a.call.pickled for a in (before.answers if before else ()) if a.is_right()}
        for place in open_places:
            verdict = self.suite.run(self.checks[place])
            # An edge test excuses a case that is broken anyway, but the loan may have broken it.
            is_spoilt = any(
                a.call.pickled in was_right and not a.is_right() for a in verdict.answers
            )
            if before and verdict.passed and is_spoilt:
                blamed[place] = before.blamed[place]
                continue
            outcomes[place] = "passed"
            if not verdict.passed:
                blamed[place] = verdict.answers[-1]
                outcomes[place] = cast(Outcome, blamed[place].outcome)
            if outcomes[place] == "borrowed":
                return TaskRun(
                    self.task, ["borrowed"] * len(outcomes), {place: blamed[place]}, [], loan
                )

        answers = {answer.call.pickled: answer for answer in (before.answers if before else ())}
        if not blamed or any(outcome in WORKER_LOST for outcome in outcomes):
            return TaskRun(self.task, outcomes, blamed, [], loan)
        for call in calls:
            answer = answers[call.pickled] = student.answer_once(call)
            if answer.outcome in WORKER_LOST:
                return TaskRun(self.task, outcomes, blamed, [], loan)
        return TaskRun(self.task, outcomes, blamed, list(answers.values()), loan)

    def loss(self, places: Container[int]) -> float:
        """What the checks at these places are worth."""
        return sum(worth for place, worth in enumerate(self.worths) if place in places)

    def _calls_of(self, check: Check) -> list[Call]:
        try:
            return [call for call in self.suite.calls_of(check) if call.task == self.task]
        except UserError:
            # A test that the master fails would take marks from every right answer.
            raise
        except Exception:
            # A test that raises is a fault only for the students on whom it does.
            return []


def _distinct(groups: list[list[Call]]) -> list[Call]:
    return list({call.pickled: call for calls in groups for call in calls}.values())
