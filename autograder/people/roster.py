"""Reading a class list, and a list of groups."""

import re
from pathlib import Path

from autograder.errors import UserError
from autograder.people.matching import Person
from autograder.people.sheets import GROUP, names_people, people_in, read_class_sheet
from autograder.people.worksheet import in_english
from autograder.tables.sheet import name_key, plain_cell, read_sheet
from autograder.tables.text import folded

_MEMBER = re.compile(r"(?:group|team)?(?:members?|partners?|students)\d*|student\d+")


def read_roster(path: Path) -> list[Person]:
    sheet = read_class_sheet(path)
    if not names_people(sheet.header):
        raise sheet.refusal(
            f"{path.name} has no column that identifies students. Its first row must name one of: "
            "student, name, username, email, student id."
        )
    people = [person for _, person in people_in(sheet)]
    return _each_once(people, path)


def read_groups(path: Path) -> list[Person]:
    """A row for each person with their group, or for each group with its members."""
    headings = set(map(name_key, GROUP))
    sheet = in_english(read_sheet(path, lambda cells: bool(headings & set(map(name_key, cells)))))
    group = sheet.column(*GROUP)
    members = [
        at for at, heading in enumerate(sheet.header) if _MEMBER.fullmatch(name_key(heading))
    ]
    if group is None or not (members or names_people(sheet.header)):
        raise sheet.refusal(
            f"{path.name} needs the columns group and student (or name, username, email, student "
            "id), or group and members."
        )
    if not members:
        people = [person for _, person in people_in(sheet)]
    else:
        people = [
            Person(ids={"student": label}, group=plain_cell(row.cells[group]))
            for row in sheet.rows
            for at in members
            for label in _labels(plain_cell(row.cells[at]), len(members) == 1)
        ]
    groups: dict[object, str] = {}
    spellings: dict[str, str] = {}
    for person in people:
        person.group = spellings.setdefault(folded(person.group), person.group)
        if person.ids and groups.setdefault(_identity(person), person.group) != person.group:
            raise UserError(
                f"{path.name} has {person} in two groups: {groups[_identity(person)] or 'none'} "
                f"and {person.group or 'none'}. Keep only this lab's groups."
            )
    return _each_once(people, path)


def _labels(cell: str, is_list: bool) -> list[str]:
    """Commas part a list only if no semicolons do, for the sake of "Quill, Ada; Li, Bo"."""
    parts = re.split("[;\n]" if ";" in cell else "[,\n]", cell) if is_list else [cell]
    return [" ".join(part.split()) for part in parts if part.strip()]


def _identity(person: Person) -> object:
    return person.name, *person.ids.items()


def _each_once(people: list[Person], path: Path) -> list[Person]:
    """Someone in two sections is listed twice. Namesakes without ids are not known to be one."""
    if not people:
        raise UserError(f"{path.name} lists no students.")
    unique: dict[object, Person] = {}
    for number, person in enumerate(people):
        first = unique.setdefault(_identity(person) if person.ids else number, person)
        if person.section not in first.section.split(", "):
            first.section = ", ".join(filter(None, (first.section, person.section)))
    return list(unique.values())
