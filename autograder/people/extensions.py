"""Reading extensions files, and adding their rows to those that the late policy holds."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import UserError
from autograder.people.groups import find_groups
from autograder.people.matching import Index, Person
from autograder.people.sheets import names_people, people_in, read_class_sheet
from autograder.people.times import parse_minutes, parse_moment
from autograder.people.worksheet import MARKED, SUBMITTED, date_in_english
from autograder.records.late import Extension, LatePolicy, time_zone
from autograder.records.submission import Submission
from autograder.tables.numbers import parse_number
from autograder.tables.sheet import name_key
from autograder.tables.text import first_few

_COLUMNS = {
    "deadline": ("deadline", "new deadline", "extended deadline", "due", "due date", "new due date",
                 "until", "extended to", "extension"),
    "days": ("days", "extra days", "extension days"),
    "hours": ("hours", "extra hours", "extension hours"),
    "submitted": ("submitted", "submitted at", "handed in", "submission time", SUBMITTED),
}  # fmt: skip
_WAIVED = {"waived", "exempt", "excused"}
_CANCELLED = {"cancelled", "canceled", "cancel", "removed", "remove"}
_BLANK = {"", "-", "na", "nan", "none", "null"}


@dataclass(frozen=True)
class ExtensionRow:
    """A row says how long a student has, when they handed in, or both. The other fact stays."""

    row: Extension
    sets_allowance: bool
    sets_time: bool

    @classmethod
    def stored(cls, row: Extension) -> "ExtensionRow":
        return cls(row, row.allowance != Extension().allowance, row.submitted_at is not None)

    @property
    def person(self) -> Person:
        return Person(self.row.name, self.row.ids, self.row.group)

    def applied_to(self, earlier: Extension) -> Extension:
        timed = self.row if self.sets_time else earlier
        # The same file, given again with a later download, does not speak of the later work.
        bound = earlier if earlier.submitted_at == timed.submitted_at else timed
        return replace(
            self.row if self.sets_allowance else earlier,
            name=self.row.name or earlier.name,
            ids=earlier.ids | self.row.ids,
            group=self.row.group or earlier.group,
            submitted_at=timed.submitted_at,
            submitted_code=bound.submitted_code,
        )


def read_extensions(path: Path, policy: LatePolicy) -> list[ExtensionRow]:
    sheet = read_class_sheet(path)
    columns = sheet.columns(_COLUMNS)
    if not names_people(sheet.header) or not columns:
        raise sheet.refusal(
            f"{path.name} needs a column student (or name, username, email, student id), and one "
            f"of: {', '.join(_COLUMNS)}."
        )
    people = {row.line: person for row, person in people_in(sheet, test_students=True)}
    is_worksheet = sheet.column(MARKED) is not None
    changes = []
    for row in sheet.rows:
        cells = {kind: row.cells[at] for kind, at in columns.items()}
        cells = {kind: cell for kind, cell in cells.items() if name_key(cell) not in _BLANK}
        person = people.get(row.line)
        try:
            # A worksheet may give everyone's due date, which must not undo an extension.
            if is_worksheet and _is_within_deadline(cells.get("deadline", ""), policy):
                del cells["deadline"]
            if cells and not (person and person.is_test_student):
                changes.append(_change(person, cells))
        except UserError as error:
            hint = " Or download the worksheet in English." * is_worksheet
            raise UserError(f"{path.name}, line {row.line}: {error}{hint}") from None
    return changes


def _is_within_deadline(cell: str, policy: LatePolicy) -> bool:
    if not (policy.deadline and re.search(r"\d{4}", cell)):
        return False
    moment = parse_moment(date_in_english(cell))
    return moment.replace(tzinfo=moment.tzinfo or time_zone(policy.zone)) <= policy.deadline


def _change(person: Person | None, cells: dict[str, str]) -> ExtensionRow:
    if person is None:
        raise UserError("no student is named.")
    given = {kind: cell for kind, cell in cells.items() if cell.lower() not in _CANCELLED}
    deadline = given.get("deadline", "")
    waived = deadline.lower() in _WAIVED
    lengths = [
        cell if (number := parse_number(cell)) is None else f"{number:g} {unit}"
        for unit, cell in given.items()
        if unit in ("days", "hours")
    ]
    if re.fullmatch(r"\+?[\d.,]+ *(?:d|days?|h|hours?)", deadline, re.IGNORECASE):
        lengths.append(deadline)
        deadline = ""
    if deadline and lengths:
        raise UserError("give either a new deadline or extra time, not both.")
    row = Extension(
        person.name,
        person.ids,
        parse_moment(date_in_english(deadline)) if deadline and not waived else None,
        sum(map(parse_minutes, lengths)),
        waived,
        parse_moment(date_in_english(given["submitted"])) if "submitted" in given else None,
        group=person.group,
    )
    return ExtensionRow(row, bool(cells.keys() - {"submitted"}), "submitted" in cells)


def with_rows(
    policy: LatePolicy, new: list[ExtensionRow], submissions: list[Submission]
) -> LatePolicy:
    """Rows that matched nobody are tried again, as their student's work may have come in."""
    changes = [*map(ExtensionRow.stored, policy.unmatched), *new]
    students = {submission.student: Person.of(submission) for submission in submissions}
    for student, row in policy.extensions.items():
        students.setdefault(student, Person(row.name, row.ids | {"student": student}))
    keys, owners = list(students), _owners(list(students.values()), changes)
    extensions = dict(policy.extensions)
    unmatched: dict[str, Extension] = {}
    for at, change in enumerate(changes):
        key = _identity(change.row)
        if at in owners:
            student = keys[owners[at]]
            extensions[student] = change.applied_to(extensions.get(student, Extension()))
        elif change.row.says_something or key in unmatched:
            unmatched[key] = change.applied_to(unmatched.pop(key, Extension()))
        elif extensions:
            raise UserError(
                f"There is no extension to take away from {change.person}. "
                f"These have one: {first_few(list(extensions), 20)}."
            )
    return replace(
        policy,
        extensions={student: row for student, row in extensions.items() if row.says_something},
        unmatched=[row for row in unmatched.values() if row.says_something],
    )


def _identity(row: Extension) -> str:
    return repr(sorted(filter(None, map(name_key, [row.name, *row.ids.values()]))))


def _owners(students: Sequence[Person], changes: list[ExtensionRow]) -> dict[int, int]:
    """For each row that is somebody's, which student's. A student may have several."""
    rows = [change.person for change in changes]
    sure, doubtful = find_groups(students, rows)
    groups, unclear = sure | doubtful, set(doubtful)
    owners = {at: number for number, members in sure.items() for at in members}
    for number, members in sure.items():
        allowances = {changes[at].row.allowance for at in members if changes[at].sets_allowance}
        if len(allowances) > 1:
            raise UserError(
                f"The members of {students[number]} have different extensions, but hand in once. "
                "Give the extension in one member's row."
            )
    # A group's number may be a participant's too, so its id must not take part.
    people = [
        Person(student.name, {"student": student.ids["student"]}) if number in groups else student
        for number, student in enumerate(students)
    ]
    index = Index(people)
    for at in (at for at in range(len(rows)) if at not in owners):
        if len(found := index.find(rows[at]).positions) == 1:
            owners[at] = found.pop()
        unclear |= found

    ids = defaultdict(set)
    for at, number in owners.items():
        for kind, value in rows[at].ids.items():
            if kind != "student" and number not in groups:
                ids[number, kind].add(name_key(value).lstrip("0"))
    if unclear := unclear | {number for (number, _), values in ids.items() if len(values) > 1}:
        names = ", ".join(students[number].ids["student"] for number in sorted(unclear))
        raise UserError(
            f"It is unclear which row of the extensions belongs to: {names}. "
            "Name each in the column student, as they are written here. If the row is from an "
            "earlier run, start afresh with --extensions none."
        )
    return owners
