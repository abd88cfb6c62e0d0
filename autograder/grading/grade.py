"""`grade`: downloads and rosters go into a results folder, and all that is new there is marked."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.course.course import Lab
from autograder.course.places import require_place_for_marks
from autograder.course.stub import make_stub
from autograder.errors import UserError
from autograder.grading.classroom import Classroom
from autograder.grading.lab_sandbox import sandbox_for
from autograder.grading.pool import cores
from autograder.grading.run import Follow, Run, quietly
from autograder.grading.same_course import place_of, require_same_course, scheme_for
from autograder.intake.candidates import Wanted
from autograder.intake.download import read_download
from autograder.outputs.owned import Tell
from autograder.people import course_roster
from autograder.people.deadline import LateOptions
from autograder.people.decisions import Directory
from autograder.people.enrolment import Enrolment
from autograder.people.filing import file_download
from autograder.people.matching import Person
from autograder.people.roster import read_groups, read_roster
from autograder.people.work import attempts_of, choose
from autograder.records import moves
from autograder.records.marks_sheet import require_restated_marks
from autograder.records.migration import OLD_ROSTER
from autograder.records.store import PATIENCE, STORED_FILES, STORED_FOLDERS, UNFINISHED, Store
from autograder.records.submission import HandIn
from autograder.reports.publish import publish
from autograder.reports.similarity import save_baseline
from autograder.sandbox import Confinement
from autograder.tables.text import first_few, one_line

MOST_NAMED = 10
WOULD_MOVE = "Marks that would move"


@dataclass(frozen=True)
class Order:
    """What `grade` was told."""

    downloads: Sequence[Path] = ()
    rosters: Sequence[Path] = ()
    #: None forgets all groups so far.
    groups: Sequence[Path | None] = ()
    section: str = ""
    late: LateOptions = field(default_factory=LateOptions)
    #: Students, each with the number of the attempt that is to count.
    attempts: Sequence[tuple[str, int]] = ()
    never_lower: bool = False
    dry_run: bool = False
    same_class: bool = False
    confinement: Confinement = "landlock"
    jobs: int | None = None


@dataclass
class Delivery:
    """The files of an order, read before anything is written."""

    #: By the place that each came from.
    downloads: list[tuple[str, list[list[HandIn]]]]
    rosters: list[list[Person]]
    groups: list[tuple[str, list[Person]] | None]


def grade_class(lab: Lab, out: Path, order: Order, tell: Tell, follow: Follow = quietly) -> None:
    require_place_for_marks(out)
    if (store := Store(out)).has_scheme:
        store.refuse_a_share()
        require_same_course(store, lab, order.same_class)
    delivery = _read(lab, out, order)
    if not store.has_scheme:
        if not (order.downloads or order.rosters):
            raise UserError(f"{out} holds no work to regrade. Give a folder or zip of submissions.")
        # Before a lock file is left in a stranger's folder.
        senders = (each[-1].submission for _, found in delivery.downloads for each in found)
        store.check_room_for([sender.student for sender in senders])
    order = replace(order, never_lower=order.never_lower or store.was_to_lower_no_mark)
    if order.dry_run:
        _preview(lab, store, order, delivery, tell, follow)
        return
    with store.locked(PATIENCE):
        run = Run(store, "grade", tell)
        _grade(lab, run, out, order, delivery, follow)
        save_baseline(store, make_stub(lab), lab.master_source)
        tell("\n".join(publish(run.book(), tell, "grade", run.causes, order.never_lower).lines()))


def _read(lab: Lab, out: Path, order: Order) -> Delivery:
    wanted, downloads = Wanted(lab.name, list(lab.marks), make_stub(lab)), []
    for path in order.downloads:
        if path.resolve() in (out.resolve() / name for name in ("", *STORED_FOLDERS, "feedback")):
            raise UserError(
                f"The marks would be mixed with the submissions in {path}. Change --out."
            )
        found = read_download(path, wanted, ignore=[out])
        # Each such file would replace the one before, as one student's attempts.
        is_nameless = [each[-1].submission.student for each in found] == [lab.name]
        if is_nameless and set(Store(out).students()) - {lab.name}:
            raise UserError(f"Nothing says whose {path} is. Name the file after their login.")
        texts = (
            t for *_, h in found for t in (h.submission.source, *h.submission.helpers.values())
        )
        is_this_lab = any(map(wanted.task_definition.search, texts))
        if len(found) > 2 and not is_this_lab and Store(out).students():
            raise UserError(
                f"Nobody in {path} has any function of {lab.name}. Is it another lab's?"
            )
        downloads.append((place_of(path, out), found))
    rosters = list(map(read_roster, order.rosters))
    if (out / OLD_ROSTER).exists():
        rosters.insert(0, read_roster(out / OLD_ROSTER))
    return Delivery(
        downloads, rosters, [(p.name, read_groups(p)) if p else None for p in order.groups]
    )


def _grade(lab: Lab, run: Run, out: Path, order: Order, delivery: Delivery, follow: Follow) -> None:
    store, scheme = run.store, scheme_for(lab, out)
    if store.has_scheme:
        require_restated_marks(store, scheme)
        if order.never_lower:
            run.book().entries()  # A fault in the sheet would hide which marks to keep.
    run.note_typed_marks()
    notices = _take_in(lab, run, order, delivery)
    sandbox = sandbox_for(lab, order.confinement, *order.downloads, out, store.root)
    classroom = Classroom(lab, sandbox, store)
    plan = run.plan(scheme, order.late, classroom)
    store.check_room_for(plan.students)

    run.tell("\n".join(map(one_line, [f"Grading {lab.name} with {lab.course}.", *notices])))
    if plan.unchanged and any(result.tasks for result in plan.ready.values()):
        changed = len(plan.students) - plan.unchanged
        run.tell(f"{plan.unchanged} unchanged since the last run, {changed} to grade.")
    run.carry_out(plan, classroom, order.jobs or cores(), follow, order.never_lower)
    (store.root / OLD_ROSTER).unlink(missing_ok=True)


def _take_in(lab: Lab, run: Run, order: Order, delivery: Delivery) -> list[str]:
    """Returns what the instructor should be told."""
    register, enrolment = run.register, Enrolment(run.register)
    if not register.records:
        register.follows_course = not delivery.rosters
    register.has_roster |= bool(delivery.rosters)
    listed = []
    for rows in delivery.rosters:
        placed = [replace(row, section=row.section or order.section) for row in rows]
        listed += enrolment.add_roster(placed)
    if not lab.course.is_builtin:
        course_roster.follow_course(enrolment, lab.course.root, force=bool(listed))
    for groups in delivery.groups:
        if groups is None:
            enrolment.forget_groups()
        else:
            enrolment.add_groups(groups[1], groups[0])
    arrivals, outdated = register.arrivals, []
    for place, download in delivery.downloads:
        outdated += file_download(enrolment, run.shelf, download, place, lab.name, order.section)
    enrolment.finish()

    for name, number in order.attempts:
        member = Directory(register).require(name)
        line = [attempt for attempt in attempts_of(member) if not attempt.chosen]
        if not 1 <= number <= len(line):
            raise UserError(
                f"{member.key} has {len(line)} attempts. `clusterlab history` has them."
            )
        choose(member, line[number - 1], register)
        run.causes[member.key] = f"attempt {number} was chosen"

    gone = [r for r in register.records if r.withdrawn and r.attempts]
    notices = {
        "Another attempt than the one given now goes on counting (see --attempt) for": [
            r.key for r in outdated
        ],
        "Withdrawn, so their new work is kept but not graded": [
            record.key for record in gone if record.attempts[-1].arrival > arrivals
        ],
        "Not on this roster, but in the class until `clusterlab people --withdraw`": (
            course_roster.left_off(register, listed) if order.rosters else []
        ),
    }
    return [f"{what}: {first_few(who, MOST_NAMED)}." for what, who in notices.items() if who]


def _preview(
    lab: Lab, store: Store, order: Order, delivery: Delivery, tell: Tell, follow: Follow
) -> None:
    """The whole run, on a copy."""
    with tempfile.TemporaryDirectory(prefix="clusterlab-") as folder:
        for name in (*STORED_FILES, *STORED_FOLDERS, OLD_ROSTER, UNFINISHED):
            copy = shutil.copytree if os.path.isdir(store.root / name) else shutil.copyfile
            with suppress(FileNotFoundError):
                copy(store.root / name, Path(folder, name))
        run = Run(Store(Path(folder)), "grade", lambda line: None)
        run.note_typed_marks()
        run.tell = tell
        _grade(lab, run, store.root, order, delivery, follow)
        book = run.book()
        entries = book.entries(order.never_lower)
        made = [m for m in book.record(entries, "grade", run.causes) if moves.differences(m)]
    tell(f"{WOULD_MOVE}: {len(made) or 'none'}.")
    for move in made:
        tell(f"  {one_line(moves.sentence(move))}")
    if doubtful := [entry.result.student for entry in entries if entry.doubts]:
        tell(one_line(f"May be the same person: {first_few(doubtful, MOST_NAMED)}."))
    tell("Nothing was written.")
