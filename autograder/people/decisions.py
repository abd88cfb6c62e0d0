"""What the instructor decides about people. A student may be named by key, id or name."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.errors import UserError
from autograder.people.across_labs import Enrollee, join
from autograder.people.matching import Index, Person
from autograder.records.register import Member, Register
from autograder.tables.text import first_few


class Directory:
    """Finds the one person whom the instructor means, in each of these registers."""

    def __init__(self, *registers: Register) -> None:
        self.students = join({str(n): register.people() for n, register in enumerate(registers)})

    def student(self, name: str) -> Enrollee:
        found = [student for student in self.students if name in student.keys]
        if not found:
            fit = Index([each.person for each in self.students]).find(Person(ids={"student": name}))
            found = [self.students[at] for at in sorted(fit.positions)]
        if not found:
            raise UserError(
                f"No student is called {name!r}. `clusterlab people RESULTS` lists them."
            )
        if len(found) > 1:
            keys = first_few([student.key for student in found])
            raise UserError(f"{name!r} could be {keys}. Give one key, and only their folders.")
        return found[0]

    def require(self, name: str) -> Member:
        """In the first register."""
        return self.student(name).members["0"]


@dataclass(frozen=True)
class Decisions:
    merge: Sequence[tuple[str, str]] = ()
    apart: Sequence[tuple[str, str]] = ()
    withdraw: Sequence[str] = ()
    restore: Sequence[str] = ()

    def apply(self, registers: Sequence[Register]) -> dict[str, str]:
        """Returns the cause to note for each key that it touched."""
        causes: dict[str, str] = {}
        for first, second in self.apart:
            causes |= _set_apart(Directory(*registers), first, second)
        for first, second in self.merge:
            directory = Directory(*registers)
            causes |= _merge(directory.student(first), directory.student(second))
        for names, leaves in ((self.withdraw, True), (self.restore, False)):
            for student in map(Directory(*registers).student, names) if names else ():
                for record in (member.own for member in student.members.values()):
                    record.withdrawn, record.set_aside = leaves, False
                    record.withdrawn_in_course |= leaves
                    causes[record.key] = "withdrawn" if leaves else "restored"
        return causes


def _merge(kept: Enrollee, other: Enrollee) -> dict[str, str]:
    keys, causes = list(dict.fromkeys(kept.keys + other.keys)), dict[str, str]()
    for record in kept.records + other.records:
        record.is_not = [key for key in record.is_not if key not in keys]
    for lab in kept.members | other.members:
        first, second = kept.members.get(lab), other.members.get(lab)
        person = first or other.members[lab]
        # Another lab may know them only by the other name.
        own = {name for record in person.records for name in (record.key, *record.former_ids)}
        person.own.former_ids += [key for key in keys if key not in own]
        if first and second and first is not second:
            second.own.merged_into, first.own.set_aside = first.key, False
            causes |= {
                first.key: f"merged with {second.key}",
                second.key: f"merged into {first.key}",
            }
    return causes


def _set_apart(directory: Directory, first: str, second: str) -> dict[str, str]:
    students = directory.student(first), directory.student(second)
    sides = [student.records for student in students]
    if students[0] is students[1]:
        sides = [[record for record in sides[0] if record.key == name] for name in (first, second)]
        if first == second or not all(sides):
            keys = first_few(students[0].keys)
            raise UserError(f"{first!r} and {second!r} are one person. Their keys are: {keys}.")
        for member in students[0].members.values():
            one, other = ({*side} & {*member.records} for side in sides)
            if one and other:
                [kept], [parted] = one, other
                is_second = parted.merged_into and kept.merged_into != parted.key
                (parted if is_second else kept).merged_into = ""
    causes = {}
    for ours, theirs in (sides, sides[::-1]):
        others = list(dict.fromkeys(record.key for record in theirs))
        for record in ours:
            record.is_not = list(dict.fromkeys([*record.is_not, *others]))
            record.former_ids = [id_ for id_ in record.former_ids if id_ not in others]
            causes[record.key] = f"set apart from {others[0]}"
    return causes
