"""Explains failed tasks, in a fresh worker that never sees a hidden input."""

import time
from collections.abc import Callable, Collection
from functools import cache
from itertools import islice

from autograder.checks.example import NamedMistake
from autograder.checks.judge import Answer
from autograder.checks.naming import identify
from autograder.checks.student import Student
from autograder.checks.suite import Suite
from autograder.grading.answer_key import AnswerKey
from autograder.grading.counterexample import NOT_WORTH_SHRINKING, counterexample
from autograder.grading.probes import examples, load_probes
from autograder.grading.variants import Edits, Variants, VariantSuspect
from autograder.records.result import TaskResult
from autograder.sandbox.program import Program

#: A few disagreements are allowed: where a faulty function meets a tie, its answer is its own.
LEAST_SHARE, LEAST_ALIKE = 0.8, 2
EXTRA_EXAMPLES = 40
CONFIRMATIONS = 5
#: For one task. It changes no mark, so the clock may decide.
SEARCH_SECONDS = 10


class Diagnoser:
    def __init__(
        self, key: AnswerKey, decoy: Callable[[str], tuple[Suite, Collection[bytes]]]
    ) -> None:
        """`decoy` gives the hidden tests under another secret, and a task's real inputs."""
        self.key, self.decoy = key, decoy
        self.variants = Variants(key)
        self.student = Student(key, key.lab.settings.limits.cpu_seconds, listen=True)
        self.probes = cache(lambda task: load_probes(key, task))
        self.extras = cache(
            lambda task: [
                c for _, c in islice(examples(key, task, range(1000, 9000)), EXTRA_EXAMPLES)
            ]
        )

    def explain(self, program: Program, results: dict[str, TaskResult]) -> list[NamedMistake]:
        """Fill in each failed task's example, mistake and cause."""
        program.close()
        self.student.become(program)
        failed = [task for task, result in results.items() if result.outcome != "passed"]
        uses = program.tasks_used() if len(failed) > 1 else {}
        found: dict[str, Edits] = {}
        named: dict[str, NamedMistake] = {}
        # A task uses all that its helpers use, so this order puts helpers first.
        for task in sorted(failed, key=lambda task: len(uses.get(task, ()))):
            result = results[task]
            causes = [other for other in found if other in uses.get(task, ())]
            found[task] = ()
            result.caused_by = causes[0] if causes else None
            if result.outcome == "borrowed" or (causes and result.outcome in NOT_WORTH_SHRINKING):
                continue
            answers = self._probe(task)
            known = tuple(variant for cause in causes for variant in found[cause])
            suspect = self._identify(task, answers, known) if known or not causes else None
            if suspect and suspect.mistake:
                found[task] = suspect.edits[len(known) :]
                result.mistake, result.caused_by = suspect.mistake, None
                named.setdefault(suspect.mistake, self._named(suspect.mistake, task))
            self._add_example(result, task, answers)
        return list(named.values())

    def _probe(self, task: str) -> list[Answer]:
        answers = []
        self.student.foresee(self.probes(task))
        for call in self.probes(task):
            answers.append(self.student.answer(call))
            if answers[-1].outcome in NOT_WORTH_SHRINKING:
                break
        return answers

    def _identify(self, task: str, answers: list[Answer], known: Edits) -> VariantSuspect | None:
        if answers[-1].outcome in NOT_WORTH_SHRINKING:
            return None
        suspects = self.variants.suspects(task, known)
        first = identify(answers, suspects, LEAST_SHARE, LEAST_ALIKE)
        if not (first and first.mistake):
            return None
        # The probes are few, and chosen to be odd. The suspect must predict ordinary calls too.
        predicted = (call for call in self.extras(task) if first.wrong_answer(call) is not None)
        self.student.foresee(calls := list(islice(predicted, CONFIRMATIONS)))
        answers = answers + [self.student.answer(call) for call in calls]
        second = identify(answers, suspects, LEAST_SHARE, LEAST_ALIKE)
        return second if second and second.mistake == first.mistake else None

    def _named(self, id: str, task: str) -> NamedMistake:
        entry = next(mistake for mistake in self.variants.catalogue.mistake if mistake.id == id)
        return NamedMistake(id, entry.name, entry.explanation, entry.hint, task)

    def _add_example(self, result: TaskResult, task: str, answers: list[Answer]) -> None:
        # The example of a task that only follows from another is not worth a search.
        deadline = time.monotonic() + (0 if result.caused_by else SEARCH_SECONDS)

        def in_time() -> bool:
            return time.monotonic() < deadline

        failure = next((answer for answer in answers if not answer.is_right()), None)
        if failure is None and in_time():
            failure = self._search(task, result, in_time)
        if failure is not None:
            earlier = [answer.call for answer in answers]
            result.example = counterexample(self.key, self.student, failure, earlier, in_time)

    def _search(self, task: str, result: TaskResult, in_time: Callable[[], bool]) -> Answer | None:
        """More small calls; then calls of the kind that failed, drawn from another secret."""
        for call in self.extras(task):
            if in_time() and not (answer := self.student.answer(call)).is_right():
                return answer
        suite, hidden = self.decoy(task)
        suite.bench.student.listen = True
        suite.bench.student.become(self.student.program, withheld=hidden)
        for check, marked in zip(suite.of(task), result.checks, strict=True):
            if marked.outcome != "passed" and in_time():
                last = suite.run(check).answers[-1]
                if not last.is_right() and last.reply.outcome != "skipped":
                    return last
        return None
