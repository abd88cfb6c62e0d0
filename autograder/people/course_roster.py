"""The roster that a course keeps for all its labs."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.people.enrolment import Enrolment
from autograder.people.matching import Person
from autograder.records.register import FILE_NAME, Record, Register, load_register


def for_this_lab(rows: Sequence[Person], register: Register) -> Sequence[Person]:
    """Moodle's participant numbers and groups hold only for the worksheet's own assignment."""
    numbers = {record.ids.get("moodle") for record in register.records}
    if any(row.ids.get("moodle", "") in numbers for row in rows):
        return rows
    return [
        replace(row, ids={k: v for k, v in row.ids.items() if k != "moodle"}, group="")
        if "moodle" in row.ids
        else row
        for row in rows
    ]


def follow_course(enrolment: Enrolment, course: Path, force: bool = False) -> None:
    """A results folder with a roster of its own takes only what is known of its own people."""
    register = enrolment.register
    if not (course / FILE_NAME).is_file():
        return
    digest = f"{zlib.crc32((course / FILE_NAME).read_bytes()):08x}"
    if digest == register.course_roster and not force:
        return
    register.course_roster = digest
    register.has_roster |= register.follows_course
    people = load_register(course).people()
    rows = [replace(Person.known_as(p), section=p.known("section")) for p in people]
    records = enrolment.add_roster(rows, only_known=not register.follows_course)
    taken = {record.key.casefold() for record in register.records}
    for person, record in zip(people, records, strict=True):
        if record is None:
            continue
        if not record.key and person.key.casefold() not in taken:
            record.key = person.key
        names = [id_ for each in person.records for id_ in (*each.former_ids, each.key)]
        names = [name for name in (*record.former_ids, *names) if name != record.key]
        record.former_ids = list(dict.fromkeys(names))
        record.withdrawn |= person.own.withdrawn and not record.withdrawn_in_course
        record.withdrawn_in_course = person.own.withdrawn


def left_off(register: Register, listed: Sequence[Record | None]) -> list[str]:
    """Those whom an earlier roster had, in the sections that the latest one covers."""
    here = set(filter(None, listed))
    sections = {record.section for record in here}
    return [
        person.key
        for person in register.members()
        if person.on_roster
        and here.isdisjoint(person.records)
        and person.known("section") in sections
    ]
