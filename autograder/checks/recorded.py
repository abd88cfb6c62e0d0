"""Judges the public tests from recorded answers, so that a release needs no solution code."""

from functools import cache
from typing import Any

from autograder.checks.bench import Bench
from autograder.checks.call import Call
from autograder.checks.dataset import Dataset
from autograder.checks.forms import Fault
from autograder.checks.judge import Answer, Judge
from autograder.checks.release import DATA_FILE, EXPECTED_FILE, Release
from autograder.checks.student import Student
from autograder.errors import UserError
from autograder.sandbox.plain import Raised, from_wire
from autograder.sandbox.replies import read_reply


class RecordedJudge(Judge):
    def __init__(self, release: Release) -> None:
        super().__init__(release.folder, release.lab["parameters"])
        self.expected = release.read(EXPECTED_FILE)
        self.variant_answer = cache(self._variant_answer)

    def valid(self, call: Call) -> Any:
        case = self._case(call)
        return Raised(tuple(case["raises"])) if "raises" in case else from_wire(case["valid"][0])

    def raises(self, call: Call) -> Raised | None:
        """A student's own test may make a call that has no recorded answer."""
        return super().raises(call) if call.key in self.expected["cases"] else None

    def has_ties(self, call: Call) -> bool:
        return len(self._case(call).get("valid", ())) > 1

    def facts(self, call: Call) -> dict[str, Any]:
        return self._case(call).get("facts", {})

    def faults(self, call: Call, got: Any) -> list[Fault]:
        case, form = self._case(call), self.forms[call.task]
        if case.get("form_only"):
            return []
        answers = [form.read(from_wire(valid), call.args) for valid in case["valid"]]
        return form.faults_against_nearest(got, answers, call.args)

    def spare_calls(self, task: str) -> list[list[Call]]:
        """Two lists of calls that no test makes: telling ones, and ordinary ones."""
        groups = self.expected.get("spare", {}).get(task, [[], []])
        return [[Call.from_arguments(task, text) for text in texts] for texts in groups]

    def is_recorded(self, call: Call) -> bool:
        return call.key in self.expected["cases"] and not self._case(call).get("form_only")

    def _variant_answer(self, variant: str, call: Call) -> Answer | None:
        reply = self._case(call).get("wrong", {}).get(variant)
        return None if reply is None else Answer(call, read_reply(reply), self)

    def _case(self, call: Call) -> dict[str, Any]:
        if call.key not in self.expected["cases"]:
            raise UserError(
                f"No answer is recorded for this call of {call.task}. In a test of your own, "
                "assert on the answer's .value instead of .is_right()."
            )
        return self.expected["cases"][call.key]


def released_tables(release: Release) -> dict[str, Dataset]:
    tables = release.read(DATA_FILE)["tables"]
    return {name: Dataset.from_json(name, data) for name, data in tables.items()}


def public_bench(release: Release) -> Bench:
    student = Student(RecordedJudge(release), release.lab["cpu_seconds"], listen=True)
    return Bench(student, released_tables(release), list(release.lab["marks"]))
