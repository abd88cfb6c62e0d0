"""Explains failed tasks, in a fresh worker that never sees a hidden input."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial

from autograder.checks.asking import Asker
from autograder.checks.call import Call
from autograder.checks.suite import Suite
from autograder.diagnosis.brief import Brief
from autograder.diagnosis.inquiry import EFFORT, Inquiry
from autograder.diagnosis.naming import Suspect, is_refuted
from autograder.errors import UserError
from autograder.grading.marking import Marking, lender_for
from autograder.grading.matching import Match
from autograder.grading.probes import fresh_calls, load_probes
from autograder.grading.slips import record_slips
from autograder.grading.variants import Variants
from autograder.records.result import Result
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.lender import Loan


class Diagnoser:
    def __init__(
        self,
        variants: Variants,
        launcher: Launcher,
        redrawn: Callable[[str], tuple[Suite, Collection[bytes]]],
    ) -> None:
        """`redrawn` gives the hidden tests under another secret, and a task's real inputs."""
        key = self.key = variants.key
        self.variants, self.redrawn, self.effort = variants, redrawn, EFFORT
        # Not the marker's lender: how soon that answers would tell what it has been asked before.
        self.lender = lender_for(key, launcher)
        self.student = Asker(key, key.lab.settings.limits.cpu_seconds, listen=True)
        self.probes, self.fresh = cache(partial(load_probes, key)), cache(partial(fresh_calls, key))
        self.suspects, self._calls_like = cache(variants.suspects), cache(self._redrawn_calls)

    def explain(self, marking: Marking, result: Result, leaving: Collection[str]) -> None:
        """Find the slips of each task that has a fault of its own. No mark changes."""
        marking.program.close()
        self.student.become(marking.program)
        inquiry = Inquiry(self.student, self.effort)
        for name, task in result.tasks.items():
            if task.outcome in ("passed", "borrowed") or task.caused_by or name in leaving:
                continue
            loan = marking.settled[name].option.run.loan
            marking.program.take_loan(loan and Loan(self.lender, loan.terms))
            inquiry.examine(self._brief(name, marking, result))
        record_slips(inquiry, marking, self.variants, result)

    def _brief(self, name: str, marking: Marking, result: Result) -> Brief:
        settled, task = marking.settled[name], result.tasks[name]
        passing = [other for other, marked in result.tasks.items() if marked.outcome == "passed"]
        failed = tuple(check.title for check in task.checks if check.outcome != "passed")
        return Brief(
            name,
            self.probes(name),
            self.fresh(name),
            partial(self._calls_like, name, failed),
            self.suspects(name),
            {other: partial(self.probes, other) for other in passing},
            may_loop=any(check.outcome == "timeout" for check in task.checks),
            known=self._each_alone(settled.option.match),
            is_explained=bool(settled.option.match) and not settled.unexcused,
            refutes=partial(is_refuted, answers=settled.option.run.answers),
            simpler=self._simpler,
        )

    def _each_alone(self, match: Match | None) -> list[Suspect]:
        edits = match.master.edits if match else ()
        return [
            Suspect(
                id,
                self.variants.master(*(v for v in edits if v.mistake in (id, None))).wrong_answer,
            )
            for id in dict.fromkeys(variant.mistake for variant in edits if variant.mistake)
        ]

    def _redrawn_calls(self, task: str, titles: tuple[str, ...]) -> list[Call]:
        """Those of these tests under another secret, the smallest first."""
        suite, hidden = self.redrawn(task)
        checks = [c for c in suite.of(task) if c.title in titles or suite.is_drawn(task)]
        calls = {call.pickled: call for check in checks for call in suite.calls_of(check)}
        own = (call for call in calls.values() if call.task == task and call.pickled not in hidden)
        return sorted(own, key=lambda call: call.rows)

    def _simpler(self, larger: Call) -> Iterator[Call]:
        """Shrinking must not leave the inputs that the task is meant for."""
        key, task = self.key, self.key.tasks[larger.task]
        for args in larger.ask(task.simpler):
            filled = key.parameters[larger.task][: len(args)]
            keywords = {name: arg for name, arg in larger.keywords.items() if name not in filled}
            call = Call(larger.task, tuple(args), keywords)
            try:
                is_fair = call.ask(task.fair) and key.raises(call) == key.raises(larger)
            except UserError:
                continue
            if is_fair:
                yield call
