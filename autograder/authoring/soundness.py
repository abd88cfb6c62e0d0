"""What must hold of a lab before students see it. `audit` proves far more, and takes longer."""

import pickle
from collections.abc import Iterator

from autograder.checks.call import Call
from autograder.checks.plain_form import Plain
from autograder.checks.suite import Suite
from autograder.course.course import Lab
from autograder.course.mistakes import read_catalogue, routes_in, variants_in
from autograder.errors import UserError
from autograder.files import text_of
from autograder.grading.answer_key import AnswerKey
from autograder.grading.drawn_tests import hidden_suite
from autograder.grading.examples import first_examples
from autograder.sandbox.plain import as_plain

TRIED = 50


def require_usable_examples(key: AnswerKey) -> None:
    for task in key.lab.marks:
        calls = some_examples(key, task)
        for call in calls:
            try:
                pickle.loads(call.pickled)
            except Exception as error:
                raise UserError(
                    f"tasks.py: an example of {task} is not plain data: {error}"
                ) from None
        if not (returning := [call for call in calls if not key.raises(call)]):
            raise UserError(
                f"{key.lab.master_path}: {task} raises on every example, such as "
                f"{task}({calls[0].arguments()[:200]}): {key.valid(calls[0]).kinds[0]}."
            )
        for call in returning:
            key.masters_read(call)
        if type(key.forms[task]) is Plain:
            _require_comparable(key, returning)


def require_sound_grading(key: AnswerKey) -> None:
    for _, problem in misfits(key.lab):
        raise UserError(f"{problem} Mend that variant, or remove it.")
    with hidden_suite(key, key.lab.course.secret) as suite:
        require_master_passes(key, suite)


def misfits(lab: Lab) -> Iterator[tuple[str, str]]:
    """Each edit that the master no longer takes, and why. Its mistake would never be matched."""
    catalogue = read_catalogue(lab)
    for variant in (*variants_in(catalogue), *routes_in(catalogue)):
        try:
            if variant.task in lab.marks or variant.task not in lab.tasks:
                variant.applied_to(lab.master_source)
        except UserError as error:
            yield repr(variant.edits), f"mistakes.toml does not fit the master. {error}."


def require_master_passes(key: AnswerKey, suite: Suite) -> None:
    for check in suite.checks:
        where = f'the hidden test "{check.title}" of {check.task}'
        try:
            calls = suite.calls_of(check)
        except UserError:
            raise
        except Exception as error:
            raise UserError(f"The master's answer breaks {where}: {error!r}") from error
        # A test compares with the master, so only `verify` can disagree with an edited one.
        for call in calls:
            verify = None if key.raises(call) else key.tasks[call.task].verify
            for fault in call.ask(verify, key.masters_read(call)) if verify else ():
                raise UserError(f"In {where}, `verify` rejects the master: {fault.message}")


def unstated_exceptions(key: AnswerKey) -> Iterator[str]:
    handout = key.lab.public_dir / "README.md"
    told = text_of(handout) if handout.is_file() else ""
    for task in key.lab.marks:
        raising = {r.kinds[0]: call for call in some_examples(key, task) if (r := key.raises(call))}
        for kind, call in raising.items():
            if kind not in f"{told} {key.function(task).__doc__}":
                yield (
                    f"{task}({call.arguments()[:80]}) raises {kind}, so a student's must too. Say "
                    "so in its docstring, or keep such arguments out of its example."
                )


def some_examples(key: AnswerKey, task: str) -> list[Call]:
    return first_examples(key, task, TRIED)


def _require_comparable(key: AnswerKey, calls: list[Call]) -> None:
    """Where a wrong function would get full marks, or a right one none."""
    task, form = calls[0].task, Plain()
    where = f"{key.lab.master_path}: {task}"
    if all(key.valid(call) is None for call in calls):
        raise UserError(f"{where} never returns anything. Only what a task returns is graded.")
    for call in calls:
        again = call.make(key.function(task))
        is_series = type(again).__name__ == "Series"
        if is_series and (again.index.dtype.kind != "i" or again.index.name):
            raise UserError(f"{where} returns a Series, whose index is lost. Return a dict.")
        has_others = key.tasks[task].every_answer or key.tasks[task].verify
        if not has_others and any(form.faults(as_plain(again), key.valid(call), call.args)):
            raise UserError(f"{where}({call.arguments()[:200]}) gives another answer each time.")
