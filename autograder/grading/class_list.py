"""`people`: one change, made in the course's roster and in each lab's results."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from autograder.course.course import Course
from autograder.errors import UserError
from autograder.grading.amendments import Means, amending, conclude
from autograder.grading.same_course import is_of_course
from autograder.outputs.owned import Tell
from autograder.people import course_roster
from autograder.people.across_labs import Enrollee, join
from autograder.people.decisions import Decisions
from autograder.people.enrolment import Enrolment
from autograder.people.roster import read_roster
from autograder.records.migration import register_of
from autograder.records.register import FILE_NAME, load_register, save_register
from autograder.records.store import Store
from autograder.tables.text import first_few, one_line

NO_COURSE = "Name the results folders, or run this inside a course that `clusterlab init` made."


def change_people(
    results: Sequence[Path],
    rosters: Sequence[Path],
    section: str,
    decisions: Decisions,
    means: Means,
    tell: Tell,
) -> None:
    stores = [Store(folder) for folder in {path.resolve(): path for path in results}.values()]
    rows = [
        [replace(row, section=row.section or section) for row in read_roster(p)] for p in rosters
    ]
    course = Course.find(means.course)
    is_ours = not course.is_builtin and all(is_of_course(store, course) for store in stores)
    if not (stores or is_ours):
        raise UserError(NO_COURSE)
    with ExitStack() as stack:
        runs = [stack.enter_context(amending(store, "people", tell)) for store in stores]
        registers, roster = [run.register for run in runs], None
        if is_ours and (rows or (course.root / FILE_NAME).is_file()):
            stack.enter_context(FileLock(course.root / ".people.lock"))
            registers.append(roster := load_register(course.root))
        left_off = []
        for register in registers if rows else ():
            enrolment, listed = Enrolment(register), []
            for each in rows:
                listed += enrolment.add_roster(course_roster.for_this_lab(each, register))
            enrolment.finish()
            register.has_roster = True
            left_off += course_roster.left_off(register, listed)
        causes = decisions.apply(registers)
        for run in runs:
            run.causes |= causes
        if roster:
            save_register(course.root, roster)
            tell(f"{course.root / FILE_NAME} has {len(roster.members())} people.")
        if left_off:
            who = first_few(sorted(set(left_off)), 10)
            tell(one_line(f"Not on this roster, but in the class until --withdraw: {who}."))
        for run in runs:
            conclude(run, means)


def list_people(results: Sequence[Path], course_folder: Path | None) -> list[str]:
    labs = {}
    for store in map(Store, results):
        store.scheme()
        labs[str(store.root)] = register_of(store, store.scores()).people()
    if not labs:
        if (course := Course.find(course_folder)).is_builtin:
            raise UserError(NO_COURSE)
        labs[""] = load_register(course.root).people()
    students = join(
        {lab: [p for p in people if not p.own.set_aside] for lab, people in labs.items()}
    )
    if not students:
        return ["The course has no roster yet. Add one with --roster."]
    doubts = {
        tuple(sorted(pair))
        for student in students
        for pair in (
            *((student.key, other.key) for other in student.doubts),
            *((member.key, key) for member in student.members.values() for key in member.doubts),
        )
    }
    lines = list(map(_line, students))
    if doubts:
        lines.append("May be the same person. Settle each with --merge KEEP OTHER or --apart A B:")
        lines += [f"  {first} and {second}" for first, second in sorted(doubts)]
    return list(map(one_line, lines))


def _line(student: Enrollee) -> str:
    records = student.records
    names = {name for r in records for name in (r.key, *r.labels, *r.ids.values(), *r.former_ids)}
    section = student.known("section")
    facts = [student.known("name"), section and f"section {section}"]
    facts += ["withdrawn" * student.is_withdrawn, " ".join(sorted(names - {student.key}))]
    return f"{student.key}: {'; '.join(filter(None, facts))}".removesuffix(": ")
