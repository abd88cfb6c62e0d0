"""people.json: who is in the class, what they are called elsewhere, and what they handed in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.records.attempts import Attempt
from autograder.records.result import FOLDER_FORMAT
from autograder.records.store import read_stored
from autograder.tables.text import first_few

FILE_NAME = "people.json"


class Record(msgspec.Struct, omit_defaults=True, eq=False, gc=False):
    """Nothing is ever taken out of a register, and a merge moves nothing, so both can be undone."""

    #: It never changes. It is unique whatever the letter case, and safe as a file name.
    key: str = ""
    name: str = ""
    #: By kind, as in `Submission`. "student" is what a roster has under that heading.
    ids: dict[str, str] = {}
    #: What downloads have called them, letter for letter.
    labels: list[str] = []
    former_ids: list[str] = []
    section: str = ""
    group: str = ""
    #: Whether what any member of the group hands in is the work of all.
    shares_work: bool = False
    on_roster: bool = False
    withdrawn: bool = False
    #: What the course's roster said of that when it was last read.
    withdrawn_in_course: bool = False
    #: Out of the class, but only until a download or a roster names them.
    set_aside: bool = False
    merged_into: str = ""
    #: Set where this is no person, but what was handed in under that group's name.
    work_of_group: str = ""
    #: Whom this may be, and whom the instructor has said that it is not.
    may_be: list[str] = []
    is_not: list[str] = []
    attempts: list[Attempt] = []


@dataclass(slots=True)
class Member:
    """One person: a record, and those that were merged into it."""

    records: list[Record]
    #: What bears their group's name, and the other members who share their work.
    team: list[Record] = field(default_factory=list)
    #: The keys of those who may be the same person.
    doubts: list[str] = field(default_factory=list)

    @property
    def own(self) -> Record:
        return self.records[0]

    @property
    def key(self) -> str:
        return self.records[0].key

    @property
    def ids(self) -> dict[str, str]:
        return {kind: id_ for each in reversed(self.records) for kind, id_ in each.ids.items()}

    @property
    def attempts(self) -> list[Attempt]:
        return [attempt for record in self.records for attempt in record.attempts]

    @property
    def on_roster(self) -> bool:
        return any(record.on_roster for record in self.records)

    @property
    def is_in_class(self) -> bool:
        return not (self.own.withdrawn or self.own.set_aside)

    def known(self, fact: str) -> str:
        """Their name, section or group, as the roster has it if it does."""
        if len(self.records) == 1:
            return getattr(self.own, fact)
        ranked = sorted(self.records, key=lambda record: not record.on_roster)
        return next(filter(None, (getattr(record, fact) for record in ranked)), "")


class Register(msgspec.Struct, omit_defaults=True):
    format: int
    records: list[Record] = []
    arrivals: int = 0
    has_roster: bool = False
    #: Whether everyone on the course's roster belongs here, and a digest of it when last read.
    follows_course: bool = False
    course_roster: str = ""

    def __post_init__(self) -> None:
        """What is raised here is reported as damage to the file."""
        merged_into = {record.key: record.merged_into for record in self.records}
        for key in merged_into:
            if "/" in key or "\\" in key:
                raise ValueError(f"the key {key!r} is not a file name")
            passed = {key}
            while key := merged_into[key]:
                if key in passed or key not in merged_into:
                    raise ValueError(f"a merge into {key!r} leads to nobody")
                passed.add(key)

    def next_arrival(self) -> int:
        self.arrivals += 1
        return self.arrivals

    def is_stranger(self, member: Member) -> bool:
        """Whether their work may be that of someone on the roster who seems to have none."""
        return self.has_roster and not member.on_roster

    def people(self) -> list[Member]:
        """Everyone, in the class or not."""
        roots = (r for r in self.records if not (r.merged_into or r.work_of_group))
        people = [Member([record]) for record in roots]
        by_key = {member.key: member for member in people}
        merged = [record for record in self.records if record.merged_into]
        records = {record.key: record for record in self.records if merged}
        for record in merged:
            if person := by_key.get(root_of(record, records).key):
                person.records.append(record)
                by_key[record.key] = person
        self._form_teams(people)
        for record in self.records:
            for other in record.may_be:
                _raise_doubt(by_key.get(record.key), by_key.get(other))
        return people

    def members(self) -> list[Member]:
        """The class, in the order of their keys."""
        people = sorted((p for p in self.people() if p.is_in_class), key=lambda p: p.key)
        # Namesakes on the roster who have all handed in, whoever is who, are not listed twice.
        claims = Counter(frozenset(p.doubts) for p in people if p.doubts and not p.on_roster)
        covered = {key for keys, count in claims.items() if count >= len(keys) > 1 for key in keys}
        return [p for p in people if p.key not in covered or p.attempts]

    def _form_teams(self, people: list[Member]) -> None:
        named, sharing = defaultdict[str, list[Record]](list), defaultdict[str, list[Record]](list)
        for record in self.records:
            if record.work_of_group:
                named[record.work_of_group].append(record)
        grouped = [(person, group) for person in people if (group := person.known("group"))]
        sharers = [pair for pair in grouped if any(r.shares_work for r in pair[0].records)]
        for person, group in grouped:
            person.team += named[group]
        for person, group in sharers:
            sharing[group] += person.records
        for person, group in sharers:
            person.team += [record for record in sharing[group] if record not in person.records]


def root_of(record: Record, by_key: dict[str, Record]) -> Record:
    while record.merged_into:
        record = by_key[record.merged_into]
    return record


def _raise_doubt(first: Member | None, second: Member | None) -> None:
    if not (first and second) or first is second or second.key in first.doubts:
        return
    is_settled = any(
        one.key in other.is_not or other.key in one.is_not
        for one in first.records
        for other in second.records
    )
    if first.is_in_class and second.is_in_class and not is_settled:
        first.doubts.append(second.key)
        second.doubts.append(first.key)


def load_register(folder: Path) -> Register:
    if not (folder / FILE_NAME).exists():
        return Register(FOLDER_FORMAT)
    remedy = "Put back a copy, or delete it and give the roster and the downloads again."
    return read_stored(folder / FILE_NAME, Register, FOLDER_FORMAT, remedy)


def save_register(folder: Path, register: Register) -> None:
    write_atomically(folder / FILE_NAME, msgspec.json.encode(register) + b"\n")


def is_in_section(theirs: str, wanted: str) -> bool:
    """Canvas writes "A and B" for someone who is in two."""
    names = theirs, *re.split(r",? and |[,;] *", theirs)
    return wanted.strip().casefold() in (name.casefold() for name in names)


def require_section(wanted: str, sections: Iterable[str]) -> None:
    known = sorted(set(sections) - {""})
    if not any(is_in_section(section, wanted) for section in known):
        advice = "Give a roster with a column `section`, or grade with --section."
        those = f"The sections are: {first_few(known, 20)}." if known else advice
        raise UserError(f"Nobody is in section {wanted!r}. {those}")
