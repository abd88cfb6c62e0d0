"""What `audit` checks in a lab's bank."""

import math
from collections.abc import Iterator

from autograder.course.course import Lab
from autograder.errors import UserError
from autograder.viva.bank import BANK_FILE, read_whole_bank
from autograder.viva.computed import Computed
from autograder.viva.practice_file import INSTANCES

TRIAL_DRAWS = 3


def bank_problems(lab: Lab) -> list[str]:
    """Each names its file and question. A small bank, or none, is no problem."""
    bank, problems = read_whole_bank(lab)
    where = f"{lab.secret_dir / BANK_FILE}, question"
    needs = [
        *((f"{where} {q.id!r}", task) for q in bank.questions for task in q.needs),
        *((f"{where} {q.id!r}", q.task) for q in bank.code),
        *((kind.where, kind.task) for kind in bank.computed if kind.task),
    ]
    problems += [
        f"{question}: the lab has no task called {task!r}."
        for question, task in needs
        if task not in lab.settings.marks and not hasattr(lab.master, task)
    ]
    for kind in bank.computed:
        if kind.task is None or kind.task in lab.marks:
            try:
                problems += dict.fromkeys(f"{kind.where}: {fault}." for fault in _faults(kind))
            except UserError as error:
                problems.append(str(error))
    return problems


def _faults(kind: Computed) -> Iterator[str]:
    # A viva needs instances beyond those that students practise on.
    drawn = kind.instances("audit", INSTANCES + 1 if kind.public else TRIAL_DRAWS)
    if kind.instance("audit/0").wording != drawn[0].wording:
        yield "one seed gave two instances; take every random choice from `rng`"
    for instance in drawn:
        if not (instance.ask and instance.parts and instance.working):
            yield "an instance needs `ask`, `parts` and `working`"
        if any(part.kind == "number" and not math.isfinite(part.value) for part in instance.parts):
            yield "an answer is not a finite number"
        if instance.picture and not (instance.given or instance.sketch):
            yield "a terminal cannot show its picture; add `given` or `sketch`"
        if instance.args is not None and kind.task is None:
            yield "it has `args`, but names no `task`"
