"""Runs a lab's public tests on a student's own work."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from autograder.checks.asking import Asker
from autograder.checks.call import Call
from autograder.checks.judge import Answer
from autograder.checks.readings import best_reading
from autograder.checks.recorded import RecordedJudge, public_bench
from autograder.checks.release import Release
from autograder.checks.suite import Suite, Verdict
from autograder.diagnosis.brief import Brief
from autograder.diagnosis.example import Example, NamedMistake, Slip
from autograder.diagnosis.naming import Suspect, is_refuted
from autograder.diagnosis.remarks import absence, remarks, stranded
from autograder.diagnosis.story import tell
from autograder.sandbox.limit import SMALL_ROWS
from autograder.sandbox.program import Program


@dataclass
class TaskCheck:
    task: str
    state: Literal["passed", "failed", "not started"]
    #: By each test's title.
    verdicts: list[tuple[str, Verdict]]
    #: The call that is shown first.
    blamed: Answer | None = None
    slips: list[Slip] = field(default_factory=list)
    #: The catalogue's entries for them, by id.
    mistakes: dict[str, NamedMistake] = field(default_factory=dict)
    #: The earlier task whose slip spoils this one.
    caused_by: str | None = None

    @property
    def tests(self) -> list[tuple[str, bool]]:
        return [(title, verdict.passed) for title, verdict in self.verdicts]

    @property
    def answers(self) -> list[Answer]:
        made = (answer for _, verdict in self.verdicts for answer in verdict.answers)
        return [answer for answer in made if answer.call.task == self.task]


@dataclass
class SelfCheck:
    #: In the reading that did best.
    program: Program
    tasks: list[TaskCheck] = field(default_factory=list)

    @property
    def score(self) -> float:
        return sum(passed for task in self.tasks for _, passed in task.tests)

    @property
    def failures(self) -> list[Answer]:
        return [task.blamed for task in self.tasks if task.blamed is not None]

    @property
    def remarks(self) -> list[str]:
        unwritten = [task.task for task in self.tasks if task.state == "not started"]
        return [
            *remarks(self.program),
            *filter(None, (stranded(self.program, task) for task in unwritten)),
            *(map(absence, self.program.loaded.forgotten) if self.failures else ()),
        ]


def check_work(
    release: Release, program: Program, tasks: Collection[str], explain: bool = True
) -> SelfCheck:
    with Suite.collect(release.folder / "test_public.py", public_bench(release)) as suite:
        check = best_reading(program, lambda reading: _check_tasks(suite, reading, tasks))
    if explain and any(result.state == "failed" for result in check.tasks):
        suite.bench.student.become(check.program)
        with check.program:
            _explain(suite, check)
    return check


def _check_tasks(suite: Suite, program: Program, tasks: Collection[str]) -> SelfCheck:
    suite.bench.student.become(program)
    return SelfCheck(program, [_check_task(suite, task) for task in tasks])


def _check_task(suite: Suite, task: str) -> TaskCheck:
    verdicts = [(check.title, suite.run(check)) for check in suite.of(task)]
    blamed = next((verdict.answers[-1] for _, verdict in verdicts if not verdict.passed), None)
    if blamed is None:
        return TaskCheck(task, "passed", verdicts)
    state: Any = "not started" if blamed.outcome == "not_started" else "failed"
    return TaskCheck(task, state, verdicts, blamed)


def _explain(suite: Suite, check: SelfCheck) -> None:
    """With no master to lend, a task is examined once the earlier ones that it uses are mended."""
    from autograder.diagnosis.inquiry import EFFORT, Inquiry

    student, judge = suite.bench.student, suite.bench.student.judge
    assert isinstance(judge, RecordedJudge)
    inquiry = Inquiry(student, EFFORT)
    unmended: list[str] = []
    for result in check.tasks:
        used = inquiry.trials.draft.reach([result.task])
        if result.state == "failed":
            result.caused_by = next((task for task in unmended if task in used), None)
        if result.state == "failed" and not result.caused_by:
            found = inquiry.examine(_brief(judge, check, result))
            found.sort(key=lambda finding: -finding.shares[result.task])
            causes = [each.task for each in inquiry.findings if each.shares[result.task]]
            result.caused_by = None if found else next(iter(causes), None)
            result.slips = [inquiry.slip(finding) for finding in found]
            shown = [finding.failure for finding in found if finding.example]
            if not (result.caused_by or shown):
                result.slips.append(Slip(result.task, example=_first_failure(student, result)))
            result.blamed = shown[0] if shown else result.blamed
            for id in filter(None, (slip.mistake for slip in result.slips)):
                result.mistakes[id] = NamedMistake(id=id, **judge.expected["mistakes"][id])
            if result.task in inquiry.mended:
                continue
        unmended += [result.task] * (result.state != "passed")


def _brief(judge: RecordedJudge, check: SelfCheck, result: TaskCheck) -> Brief:
    def calls_of(result: TaskCheck, small: bool) -> list[Call]:
        made = {a.call.key: a.call for a in result.answers if judge.is_recorded(a.call)}
        return [call for call in made.values() if (call.rows <= SMALL_ROWS) == small]

    task, catalogue = result.task, judge.expected["mistakes"]
    telling, ordinary = judge.spare_calls(task)
    suspects = [
        Suspect(id, partial(judge.variant_answer, variant), not id or catalogue[id]["task"] == task)
        for variant, id in judge.expected["variants"].get(task, {}).items()
    ]
    return Brief(
        task,
        sorted(calls_of(result, small=True) + telling, key=lambda call: call.rows),
        ordinary,
        partial(calls_of, result, small=False),
        suspects,
        {t.task: partial(calls_of, t, small=True) for t in check.tasks if t.state == "passed"},
        may_loop=any(answer.outcome == "timeout" for answer in result.answers),
        refutes=partial(
            is_refuted, answers=[a for a in result.answers if judge.is_recorded(a.call)]
        ),
    )


def _first_failure(student: Asker, result: TaskCheck) -> Example:
    """For a test that asks for more than a right answer."""
    verdict = next(verdict for _, verdict in result.verdicts if not verdict.passed)
    example = tell(student, verdict.answers[-1])
    example.reason = example.reason or verdict.message or "The test's own assertion failed."
    return example
