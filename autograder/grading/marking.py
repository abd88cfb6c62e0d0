"""Marks a submission as a person would: finds each slip, charges it once, and goes on as if mended.

A task's mark is the best of its hidden tests as they stand, the same tests with right functions in
place of wrong earlier tasks, and either of those with catalogued mistakes charged at their prices.
"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice

from autograder.checks.call import Call
from autograder.checks.judge import Answer
from autograder.checks.readings import best_reading
from autograder.checks.suite import Suite
from autograder.diagnosis.naming import are_alike
from autograder.grading.answer_key import AnswerKey
from autograder.grading.behaviour import behaviour
from autograder.grading.examples import first_examples
from autograder.grading.faulty_master import Edits
from autograder.grading.hidden_tests import WORKER_LOST, HiddenTests, TaskRun
from autograder.grading.lab_sandbox import work_for
from autograder.grading.matching import Match, Matcher, find_matches
from autograder.grading.prices import Prices
from autograder.grading.settlement import Option, Settled, settle
from autograder.grading.variants import Variants
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.lender import Lender, Loan
from autograder.sandbox.loans import Model, containers
from autograder.sandbox.program import Program

UNWRITTEN = ("not_started", "missing")
MOST_RIVALS = 3


@dataclass
class Marking:
    """One reading of one submission."""

    program: Program
    #: Each task as it was handed in.
    runs: dict[str, TaskRun] = field(default_factory=dict)
    options: dict[str, list[Option]] = field(default_factory=dict)
    settled: dict[str, Settled] = field(default_factory=dict)

    @property
    def score(self) -> float:
        return -round(sum(task.loss for task in self.settled.values()), 6)

    @property
    def failures(self) -> list[Answer]:
        return [answer for run in self.runs.values() for answer in run.blamed.values()]

    @property
    def known(self) -> Edits:
        """One variant for each mistake that has been matched so far."""
        matches = [task.option.match for task in self.settled.values() if task.option.match]
        return tuple({v.mistake: v for m in reversed(matches) for v in m.variants}.values())


class Marker:
    def __init__(self, key: AnswerKey, suite: Suite, launcher: Launcher) -> None:
        self.key, self.launcher, self.student = key, launcher, suite.bench.student
        self.tests = {
            task: HiddenTests(suite, task, worth) for task, worth in key.lab.marks.items()
        }
        self.variants = Variants(key)
        self.prices = Prices(self.variants, self.tests)
        self.lender = lender_for(key, launcher)
        self.behaviours = {b: m for m in self.variants.mistakes.values() for b in m.behaviour}
        self.homes = {id: mistake.task for id, mistake in self.variants.mistakes.items()}

    def mark(self, program: Program) -> Marking:
        with closing(self.lender):
            return best_reading(program, self._mark, self._differs)

    def _mark(self, program: Program) -> Marking:
        self.student.become(program)
        marking = Marking(program)
        for task, tests in self.tests.items():
            faulty = [earlier for earlier, run in marking.runs.items() if run.failed]
            known = marking.known
            run = marking.runs[task] = tests.run()
            self._offer(marking, run)
            if not run.failed or run.outcome in UNWRITTEN:
                continue
            # Each step is put off for as long as the other may make it needless.
            are_explained = all(marking.settled[earlier].option.match for earlier in faulty)
            if are_explained:
                self._offer_prices(marking, run, known)
            if faulty and self._may_suffer(marking.settled[task]):
                self._follow_through(marking, run, faulty, known)
            if not are_explained and marking.settled[task].unexcused:
                self._offer_prices(marking, run, known)
        for task, run in marking.runs.items():
            # An error may hide another fault. Where following through could tell, it has.
            is_followed = any(option.run.loan for option in marking.options[task])
            if marking.settled[task].unexcused and marking.known and not is_followed:
                matcher = Matcher(self.variants, task, run.answers, marking.known)
                self._offer_cheapest(marking, run, matcher.of_known())
        return marking

    def _may_suffer(self, task: Settled) -> bool:
        """Whether it loses anything that might be an earlier task's doing."""
        charged = [id for id, amount in task.charges.items() if amount]
        return bool(task.unexcused) or any(self.homes[id] != task.option.run.task for id in charged)

    def _follow_through(
        self, marking: Marking, run: TaskRun, faulty: list[str], known: Edits
    ) -> None:
        for loan in self._loans(marking, faulty):
            followed = self.tests[run.task].run(loan, before=run)
            if not loan.used:
                return
            self._offer(marking, followed)
            if not followed.failed:
                return
            self._offer_prices(marking, followed, known)

    def _loans(self, marking: Marking, tasks: list[str]) -> Iterator[Loan]:
        """In the containers that the student's own functions gave, and then in the master's."""
        parameters, own = self.key.parameters, {}
        for task in tasks:
            packings = (list(answer.reply.containers) for answer in marking.runs[task].answers)
            packing = max(packings, key=len, default=[])
            call = _typical_call(self.key, task)
            master = None if self.key.raises(call) else call.make(self.key.function(task))
            own[task] = packing if packing != containers(master) else []
        if any(own.values()):
            yield Loan(self.lender, {task: (parameters[task], own[task]) for task in tasks})
        yield Loan(self.lender, {task: (parameters[task], []) for task in tasks})

    def _offer_prices(self, marking: Marking, run: TaskRun, known: Edits) -> None:
        if self.behaviours and (mistake := self.behaviours.get(behaviour(run))):
            lost = self.tests[run.task].loss(run.failed)
            self._offer(
                marking, run, Option(run, lost, None, lost, {mistake.id: mistake.price or 0})
            )
        for matches in find_matches(self.variants, run.task, run.answers, known):
            self._offer_cheapest(marking, run, matches)

    def _offer_cheapest(self, marking: Marking, run: TaskRun, matches: list[Match]) -> None:
        """Where several mistakes fit equally, a later task may show which it is."""
        priced = [self._priced(run, match) for match in matches]
        priced.sort(key=lambda option: sum(option.prices.values()) - option.excused)
        cheapest: dict[frozenset[str], Option] = {}
        for option in (option for option in priced if option.excused):
            cheapest.setdefault(frozenset(option.prices), option)
        for option in islice(cheapest.values(), MOST_RIVALS):
            self._offer(marking, run, option)

    def _priced(self, run: TaskRun, match: Match) -> Option:
        """A check that the mistakes alone would pass is still lost."""
        tests = self.tests[run.task]
        failed = {
            place
            for place in run.failed
            if match.calls.issuperset(call.pickled for call in tests.calls_by_check[place])
        }
        if not match.is_exact:
            failed &= self.prices.checks_failed(match.master, run.task)
        prices = {v.mistake or "": self.prices.of(v, run.task) for v in match.variants}
        return Option(run, tests.loss(run.failed), match, tests.loss(failed), prices)

    def _offer(self, marking: Marking, run: TaskRun, priced: Option | None = None) -> None:
        options = marking.options.setdefault(run.task, [])
        options.append(priced or Option(run, self.tests[run.task].loss(run.failed)))
        options.sort(key=_truest_first)
        marking.settled = settle(marking.options, self.homes)

    def _differs(self, first: Marking, other: Program) -> bool:
        """Whether any call that failed ends in another way."""
        self.student.become(other)
        runs = dict.fromkeys(option.run for options in first.options.values() for option in options)
        for run in sorted((run for run in runs if run.blamed), key=lambda run: bool(run.loan)):
            other.take_loan(run.loan)
            for answer in run.blamed.values():
                if not are_alike(answer, self.student.answer(answer.call)):
                    return True
                if answer.outcome in WORKER_LOST:
                    break
        return False


def lender_for(key: AnswerKey, launcher: Launcher) -> Lender:
    lab = key.lab
    master = replace(work_for(lab, lab.master_source), on_disk=False)
    models = {
        task: Model(key.named(_typical_call(key, task)), key.may_raise(task)) for task in lab.marks
    }
    return Lender(master, launcher, models, lab.settings.limits.cpu_seconds)


def _typical_call(key: AnswerKey, task: str) -> Call:
    calls = first_examples(key, task, 20 if key.may_raise(task) else 1)
    return next((call for call in calls if call.rows and not key.raises(call)), calls[0])


def _truest_first(option: Option) -> tuple[object, ...]:
    """Between options that lose the same, the one that says most truly why."""
    run, match = option.run, option.match
    doubt = 2 - bool(option.prices) if not match else 3 if not match.is_sure else not match.is_exact
    has_no_answer = sum(not answer.fits for answer in run.blamed.values())
    return bool(run.failed), doubt, has_no_answer, not run.loan
