"""Judges answers with the master. This runs only in trusted processes."""

import inspect
import pickle
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from typing import Any

from autograder.checks.call import Call
from autograder.checks.dataset import Dataset
from autograder.checks.forms import Fault
from autograder.checks.judge import Judge
from autograder.checks.student import Student
from autograder.checks.suite import Bench
from autograder.course.course import Lab
from autograder.course.datasets import load_dataset
from autograder.course.task import Task
from autograder.errors import UserError
from autograder.files import load_module
from autograder.sandbox.plain import as_plain

MAX_REMEMBERED = 20_000
MAX_LISTED = 10_000


class AnswerKey(Judge):
    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.tasks: dict[str, Task] = load_module(lab.secret_dir / "tasks.py").TASKS
        for task in lab.marks:
            _require(hasattr(lab.master, task), f"{lab.master_path} has no function {task}")
            _require(task in self.tasks, f"{lab.secret_dir / 'tasks.py'}: TASKS lacks {task}")
        signatures = {task: inspect.signature(getattr(lab.master, task)) for task in lab.marks}
        super().__init__(lab.public_dir, {t: list(s.parameters) for t, s in signatures.items()})
        for task in lab.marks:
            _require(task in self.forms, f"{lab.public_dir}/checks/forms.py: FORMS lacks {task}")
        self._known: dict[tuple[str, str, bytes], Any] = {}

    @cached_property
    def _datasets(self) -> list[tuple[Dataset, list[str]]]:
        return [load_dataset(self.lab.course, name) for name in self.lab.settings.tables]

    @property
    def tables(self) -> dict[str, Dataset]:
        return {dataset.name: dataset for dataset, _ in self._datasets}

    @property
    def table_notes(self) -> list[str]:
        return [note for _, notes in self._datasets for note in notes]

    def bench(self, secret: str) -> Bench:
        student = Student(self, self.lab.settings.limits.cpu_seconds, listen=False)
        return Bench(student, self.tables, list(self.lab.marks), f"{secret}/{self.lab.name}")

    def valid(self, call: Call) -> Any:
        function = getattr(self.lab.master, call.task)
        return self._once("plain", call, lambda: as_plain(function(*pickle.loads(call.pickled))))

    def every_valid(self, call: Call, most: int) -> list[Any]:
        """The master's answer, then the others that are right."""
        listing = self.tasks[call.task].every_answer
        others = islice(listing(*call.args), most) if listing else []
        return [self.valid(call), *map(as_plain, others)]

    def faults(self, call: Call, got: Any) -> list[Fault]:
        form, task = self.forms[call.task], self.tasks[call.task]
        masters = self._once("read", call, lambda: form.read(self.valid(call), call.args))
        faults = list(form.faults(got, masters, call.args))
        if faults and task.verify:
            return list(task.verify(got, *call.args))
        if faults and task.every_answer:
            return form.faults_against_nearest(got, self._listed(call), call.args)
        return faults

    def has_ties(self, call: Call) -> bool:
        def differ() -> bool:
            form = self.forms[call.task]
            first, *others = (form.read(a, call.args) for a in self.every_valid(call, 16))
            return any(any(form.faults(other, first, call.args)) for other in others)

        return self._once("ties", call, differ)

    def facts(self, call: Call) -> dict[str, Any]:
        facts = self.tasks[call.task].facts
        return as_plain(facts(*call.args)) if facts else {}

    def _listed(self, call: Call) -> list[Any]:
        def read_all() -> list[Any]:
            answers = self.every_valid(call, MAX_LISTED)
            _require(len(answers) <= MAX_LISTED, f"{call.task} has too many answers to list")
            return [self.forms[call.task].read(answer, call.args) for answer in answers]

        return self._once("listed", call, read_all)

    def _once(self, kind: str, call: Call, work_out: Callable[[], Any]) -> Any:
        """Remembers the master's side of a call. A student's answer is judged afresh each time."""
        key = (kind, call.task, call.pickled)
        if key not in self._known:
            if len(self._known) == MAX_REMEMBERED:
                self._known.clear()
            self._known[key] = work_out()
        return self._known[key]


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise UserError(f"{problem}.")
