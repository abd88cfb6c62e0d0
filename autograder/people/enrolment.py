"""Adding to the register what rosters and downloads say. What is not sure becomes a doubt."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from autograder.errors import UserError
from autograder.people.groups import GroupFinder
from autograder.people.keys import give_keys, safe
from autograder.people.linking import find_links
from autograder.people.matching import LMS_KINDS, Index, Person, match, names_overlap
from autograder.records.register import Member, Record, Register, root_of
from autograder.tables.text import first_few, folded


class Enrolment:
    """Call `finish` at the end: new people get their keys only when all their names are in."""

    def __init__(self, register: Register) -> None:
        self.register = register
        self._doubts: list[tuple[Record, Record]] = []

    def add_roster(self, rows: Sequence[Person], only_known: bool = False) -> list[Record | None]:
        """Gives the record of each row. Nobody is ever dropped."""
        self._find_groups(row.group for row in rows)
        people = self.register.people()
        found = self._owners(people, rows)
        if any("moodle" in row.ids for row in rows):
            _require_own_names(people, rows, found, "The worksheet")
        _require_own_labels(people, rows, found)
        records: list[Record | None] = []
        for at, row in enumerate(rows):
            record = found[at].own if at in found else None if only_known else self._new_record()
            records.append(record)
            if record:
                _learn(record, row)
                record.on_roster, record.set_aside = True, False
                record.section = row.section or record.section
                if not record.shares_work:
                    record.group = row.group or record.group
        return records

    def add_groups(self, rows: Sequence[Person], source: str) -> None:
        """A later row replaces an earlier, and one with no group takes its person out of theirs."""
        self._find_groups(row.group for row in rows)
        people = self.register.people()
        found = self._owners(people, rows)
        _require_own_names(people, rows, found, source)
        index = Index([Person.known_as(person) for person in people])
        for at, row in enumerate(rows):
            if at in found:
                continue
            # A misspelt member would lose the group's mark.
            if possible := [str(_shown(people[n])) for n in sorted(index.find(row).positions)]:
                raise UserError(
                    f"{source}: it is unclear who {row} is, or they have two rows. Name each "
                    f"student once, by login or as here: {first_few(possible)}."
                )
            if self.register.has_roster and row.group:
                raise UserError(f"{source}: {row} is not on the roster. Mend one or the other.")
        for at, row in enumerate(rows):
            if at in found or row.group:
                record = found[at].own if at in found else self._new_record()
                # Their spelling here is no better than the roster's.
                _learn(record, replace(row, name=record.name or row.name, ids=row.ids | record.ids))
                record.group, record.shares_work = row.group, bool(row.group)
                record.on_roster, record.set_aside = True, False
        self._find_groups()

    def forget_groups(self) -> None:
        for record in self.register.records:
            record.group, record.shares_work, record.work_of_group = "", False, ""

    def identify(self, senders: Sequence[Person]) -> list[Record]:
        """The record of each sender of one download. `ids["student"]` is the download's label."""
        found = self._by_label(senders)
        groups = GroupFinder(self.register.records)
        for at, sender in enumerate(senders):
            if at not in found and (group := groups(sender)):
                found[at] = self._new_record()
                found[at].work_of_group = group
        if left := [at for at in range(len(senders)) if at not in found]:
            self._by_evidence(senders, left, found)
        for at, record in found.items():
            sender, ids = senders[at], dict(senders[at].ids)
            if (label := ids.pop("student")) not in record.labels:
                record.labels.append(label)
                is_named = record.on_roster and record.name
                _learn(record, Person(record.name if is_named else sender.name, ids))
            record.set_aside = False
        return [found[at] for at in range(len(senders))]

    def finish(self) -> None:
        give_keys(self.register)
        records = self.register.records
        # An id that has passed to someone else, or was a slip, no longer leads here.
        if changed := [record for record in records if record.former_ids]:
            current = {id_ for r in records for kind, id_ in r.ids.items() if kind != "student"}
            for record in changed:
                record.former_ids = [id_ for id_ in record.former_ids if id_ not in current]
        links = list(find_links(self.register))
        self._merge_all([(one, other) for one, other, is_sure in links if is_sure])
        # What the roster now settles is no longer in doubt.
        listed = {record.key for record in records if record.on_roster}
        for record in (each for each in records if each.may_be and each.on_roster):
            record.may_be = [key for key in record.may_be if key not in listed]
        for record, other in [*self._doubts, *(link[:2] for link in links if not link[2])]:
            if other.key not in record.may_be:
                record.may_be.append(other.key)
        self._doubts = []

    def _merge_all(self, pairs: list[tuple[Record, Record]]) -> None:
        records = self.register.records if pairs else []
        by_key, places = {r.key: r for r in records}, {r: n for n, r in enumerate(records)}
        for pair in pairs:
            # The one that was here first keeps its key.
            first, second = sorted((root_of(each, by_key) for each in pair), key=places.__getitem__)
            if first is not second and second.key not in first.is_not:
                second.merged_into = first.key
                first.set_aside &= second.set_aside

    def _new_record(self) -> Record:
        self.register.records.append(Record())
        return self.register.records[-1]

    def _owners(self, people: list[Member], rows: Sequence[Person]) -> dict[int, Member]:
        """For each row that is surely somebody's, whose."""
        known = [Person.known_as(person) for person in people]
        exact = {_spelt(label): n for n, person in enumerate(known) for label in person.aliases}
        exact |= {person.ids["student"]: n for n, person in enumerate(known)}
        found: dict[int, int] = {}
        for at, row in enumerate(rows):
            # This holds even where a student number has been corrected.
            label = row.ids.get("student") or row.ids.get("username") or row.ids.get("email")
            n = exact.get(_spelt(label)) if label else None
            if n is not None and _may_be_theirs(row, known[n]):
                found.setdefault(n, at)
        claimed = set(found.values())
        others = [n for n in range(len(known)) if n not in found]
        left = [at for at in range(len(rows)) if at not in claimed]
        matches = match([known[n] for n in others], [rows[at] for at in left])
        found |= {others[n]: left[at] for n, at in matches.rows.items()}
        # Namesakes without any id can be told apart only by their order.
        for n, options in matches.unclear.items():
            bare = [left[at] for at in sorted(options) if not rows[left[at]].ids]
            if people[others[n]].on_roster and (free := set(bare) - set(found.values())):
                found[others[n]] = min(free)
        return {at: people[n] for n, at in found.items()}

    def _by_label(self, senders: Sequence[Person]) -> dict[int, Record]:
        """A label that is the same, letter for letter, is the same student."""
        records = self.register.records
        labelled = {_spelt(label): r for r in reversed(records) for label in r.labels}
        named = {_spelt(r.ids.get("student", "")): r for r in records}
        named |= {_spelt(r.key): r for r in records}
        labels = [sender.ids["student"] for sender in senders]
        found: dict[int, Record] = {}
        for table, spelling in ((labelled, _spelt), (named, lambda label: _spelt(safe(label)))):
            taken = set(found.values())
            for at, label in enumerate(labels):
                record = table.get(spelling(label))
                if at not in found and record and record not in taken:
                    found[at] = record
                    taken.add(record)
        return found

    def _by_evidence(
        self, senders: Sequence[Person], left: list[int], found: dict[int, Record]
    ) -> None:
        taken = set(found.values())
        people = self.register.people()
        free = [person for person in people if taken.isdisjoint(person.records)]
        known = [Person.known_as(person, labelled=False) for person in free]
        matches = match([senders[at] for at in left], known)
        for n, position in matches.rows.items():
            # A name is enough only if a roster shows that nobody else has it.
            if n not in matches.by_name or free[position].on_roster:
                found[left[n]] = free[position].own
        strangers = [at for at in left if at not in found]
        index = Index([Person.known_as(person) for person in people] if strangers else [])
        for at in strangers:
            found[at] = self._new_record()
            for other in (people[n] for n in sorted(index.find(senders[at]).positions)):
                # Two who stand side by side in one download are two.
                if other.on_roster or taken.isdisjoint(other.records):
                    self._doubts.append((found[at], other.own))

    def _find_groups(self, more: Iterable[str] = ()) -> None:
        """Work that came before its group was known."""
        groups = GroupFinder(self.register.records, more)
        for record in self.register.records:
            if record.attempts and not (record.on_roster or record.merged_into):
                ids = record.ids | {"student": record.labels[0]}
                record.work_of_group = groups(Person(record.name, ids))


def _learn(record: Record, person: Person) -> None:
    label = person.ids.get("student", "")
    record.name = person.name or record.name or (label if " " in label else "")
    for kind, value in person.ids.items():
        if (old := record.ids.get(kind, value)) != value and kind not in LMS_KINDS:
            record.former_ids.append(old)
    record.ids = record.ids | person.ids
    record.former_ids = [id_ for id_ in record.former_ids if id_ not in record.ids.values()]


def _may_be_theirs(row: Person, person: Person) -> bool:
    shared = row.ids.keys() & person.ids.keys() - {"student", "moodle"}
    agreeing = [folded(row.ids[kind]) == folded(person.ids[kind]) for kind in shared]
    is_named = names_overlap(row, person) or not (row.name and person.name)
    return is_named and (any(agreeing) or len(agreeing) < 2)


def _require_own_names(
    people: list[Member], rows: Sequence[Person], found: dict[int, Member], source: str
) -> None:
    """Two sections may each have a Team 1, and one's work must not replace the other's."""
    listed, newcomers = set(map(id, found.values())), Counter(row.group for row in rows)
    for at, person in found.items():
        if person.known("group") == rows[at].group:
            newcomers[rows[at].group] = 0
    for person in people:
        if (group := person.known("group")) and newcomers[group] > 1 and id(person) not in listed:
            raise UserError(
                f"{source} has a group {group!r}, and so have {_shown(person)} and others here. If "
                "they are two groups, rename one, or give each section its own --out. If they are "
                "one, list all its members."
            )


def _require_own_labels(
    people: list[Member], rows: Sequence[Person], found: dict[int, Member]
) -> None:
    """A folder of that name could be either's."""
    taken = {p.ids["student"]: p for p in people if p.on_roster and "student" in p.ids}
    placed = set(map(id, found.values()))
    for at, row in enumerate(rows):
        other = taken.get(row.ids.get("student", ""))
        if other and at not in found and id(other) not in placed and other.attempts:
            raise UserError(
                f"The roster calls {row} {row.ids['student']!r}, and an earlier one called "
                f"{Person.known_as(other)} that. Give one of them another name, here and in the "
                "download."
            )


def _shown(person: Member) -> object:
    return person.key or Person.known_as(person)


def _spelt(label: str) -> str:
    return unicodedata.normalize("NFC", label)
