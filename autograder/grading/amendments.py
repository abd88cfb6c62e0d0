"""Changing a graded class without a download: decisions on people, confirming, and undoing."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from autograder.course.course import Course
from autograder.errors import UserError
from autograder.grading.classroom import Classroom
from autograder.grading.lab_sandbox import sandbox_for
from autograder.grading.pool import cores
from autograder.grading.run import Run
from autograder.grading.same_course import require_same_course
from autograder.outputs.owned import Tell
from autograder.people.deadline import LateOptions
from autograder.people.decisions import Directory
from autograder.records.clashes import for_edition, sides_of
from autograder.records.history import Typed
from autograder.records.late import load_policy, save_policy, with_times_bound
from autograder.records.store import Store
from autograder.reports.publish import publish
from autograder.sandbox import Confinement


@dataclass(frozen=True)
class Means:
    """What it takes to grade, should work that has no result come to count."""

    course: Path | None = None
    confinement: Confinement = "landlock"


@contextmanager
def amending(store: Store, command: str, tell: Tell) -> Iterator[Run]:
    with store.finished():
        run = Run(store, command, tell)
        run.note_typed_marks()
        yield run


def conclude(run: Run, means: Means, retyped: Mapping[str, Typed] = {}) -> None:
    """Bring the results and the pages into line with the register, and with these typed marks."""
    store, scheme, classroom = run.store, run.store.scheme(), None
    plan = run.plan(scheme, LateOptions())
    if plan.waiting:
        lab = Course.find(means.course).lab(scheme.lab)
        require_same_course(store, lab)
        if lab.marks != scheme.marks:
            raise UserError(f"The marks of {lab.name} have changed. Run `clusterlab grade` first.")
        classroom = Classroom(lab, sandbox_for(lab, means.confinement, store.root), store)
    store.check_room_for(plan.students)
    run.carry_out(plan, classroom, cores())
    book = run.book()
    book.retype(retyped)
    run.tell("\n".join(publish(book, run.tell, run.command, run.causes).lines()))


def confirm(run: Run, names: Sequence[str] | None) -> None:
    """The held marks of these students, or of all, now count for the work that is there."""
    book, directory = run.book(), Directory(run.register)
    entries = {entry.result.student: entry for entry in book.entries()}
    keys = list(entries) if names is None else [directory.require(name).key for name in names]
    policy = load_policy(run.store.root)
    timed = policy and with_times_bound(
        policy, [entries[key].result.submission for key in keys if key in entries], afresh=True
    )
    for key in keys:
        entry = entries.get(key)
        for part, marks in entry.held.items() if entry else ():
            if len(marks) > 1:
                raise UserError(f"{key} has two {part} marks in marks.csv. Leave only one.")
            assert entry
            for row in book.row_keys(entry.result):
                if (given := book.typed(row).get(part)) and sides_of(given)[0].value in marks:
                    rebound = for_edition(given, book.editions[key])
                    book.retype({row: book.typed(row) | {part: rebound}})
                    run.causes |= dict.fromkeys((row, key), "confirmed")
    if not run.causes and timed == policy:
        raise UserError("No mark of theirs is held." if names else "No mark is held.")
    save_policy(run.store.root, timed)
    run.tell("\n".join(publish(book, run.tell, run.command, run.causes).lines()))
