"""Judges answers with the master. This runs only in trusted processes."""

import inspect
import re
import textwrap
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from typing import Any

from autograder.checks.bench import Bench
from autograder.checks.call import Call
from autograder.checks.dataset import Dataset
from autograder.checks.forms import Fault, Misfit
from autograder.checks.judge import Judge
from autograder.checks.plain_form import Plain
from autograder.checks.student import Student
from autograder.course.course import Lab
from autograder.course.datasets import load_dataset
from autograder.course.task import Task
from autograder.errors import UserError
from autograder.sandbox.plain import NotPlain, Raised, as_plain

MAX_REMEMBERED = 20_000
MAX_LISTED = 10_000
#: No master means to raise these.
SLIPS = (NameError, ImportError, NotImplementedError, RecursionError, MemoryError)


class AnswerKey(Judge):
    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.tasks: dict[str, Task] = lab.tasks
        for task in lab.marks:
            _require(hasattr(lab.master, task), f"{lab.master_path} has no function {task}")
            _require(task in self.tasks, f"{lab.secret_dir / 'tasks.py'}: TASKS lacks {task}")
        self.signatures = {task: inspect.signature(self.function(task)) for task in lab.marks}
        super().__init__(lab.public_dir, lab.parameters)
        #: What `build` and `release` should tell the author.
        self.warnings: list[str] = []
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

    def function(self, task: str) -> Callable[..., Any]:
        return getattr(self.lab.master, task)

    def named(self, call: Call) -> dict[str, Any]:
        """The arguments, as the function gets them."""
        return dict(call.make(self.signatures[call.task].bind).arguments)

    def may_raise(self, task: str, kind: str = r"\w*(?:Error|Exception)") -> bool:
        """A form describes values, so a task that has one raises only what its docstring names."""
        is_named = re.search(rf"\b{kind}\b", self.function(task).__doc__ or "")
        return type(self.forms[task]) is Plain or bool(is_named)

    def valid(self, call: Call) -> Any:
        def ask_master() -> Any:
            try:
                value = call.make(self.function(call.task))
            except Exception as error:
                kind = type(error).__name__
                if self.may_raise(call.task, kind) and not isinstance(error, SLIPS):
                    return Raised.of(error)
                raise self._master_fault(call, f"raises {kind}: {error}") from error
            try:
                return as_plain(value)
            except (NotPlain, ValueError) as error:
                raise self._master_fault(
                    call, f"returns what cannot be an answer: {error}"
                ) from None

        return self._once("plain", call, ask_master)

    def masters_read(self, call: Call) -> Any:
        form = self.forms[call.task]
        try:
            return self._once("read", call, lambda: form.read(self.valid(call), call.args))
        except Misfit as misfit:
            refusal = f"returns what its form, `{type(form).__name__}`, refuses: {misfit}"
            raise self._master_fault(call, refusal) from None

    def _master_fault(self, call: Call, what: str) -> UserError:
        shown = textwrap.shorten(call.arguments(), 200, placeholder=" ...")
        return UserError(f"{self.lab.master_path}: {call.task}({shown}) {what}")

    def every_valid(self, call: Call, most: int) -> list[Any]:
        """The master's answer, then the others that are right."""
        listing = self.tasks[call.task].every_answer
        others = islice(call.ask(listing), most) if listing and not self.raises(call) else []
        return [self.valid(call), *map(as_plain, others)]

    def faults(self, call: Call, got: Any) -> list[Fault]:
        form, task = self.forms[call.task], self.tasks[call.task]
        faults = list(form.faults(got, self.masters_read(call), call.args))
        if faults and task.verify:
            return list(call.ask(task.verify, got))
        if faults and task.every_answer:
            return form.faults_against_nearest(got, self._listed(call), call.args)
        return faults

    def has_ties(self, call: Call) -> bool:
        def differ() -> bool:
            form = self.forms[call.task]
            first, *others = (form.read(a, call.args) for a in self.every_valid(call, 16))
            return any(any(form.faults(other, first, call.args)) for other in others)

        return not self.raises(call) and self._once("ties", call, differ)

    def facts(self, call: Call) -> dict[str, Any]:
        facts = self.tasks[call.task].facts
        return as_plain(call.ask(facts)) if facts and not self.raises(call) else {}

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
