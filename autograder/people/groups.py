"""Work that bears a group's name, while its members have the rows."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from autograder.people.matching import Person, letters
from autograder.records.register import Record
from autograder.tables.text import folded

#: What Moodle leaves out of a file's name. It writes "&" as "&amp;" first.
_DROPPED = re.compile(r"""amp;|[&<>"`|':\\/*?]""")
#: For each student who is a group, its members' rows.
Rows = dict[int, list[int]]


class GroupNames:
    """Finds a group by what an LMS has left of its name."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_folder, self._by_letters = defaultdict(set), defaultdict(set)
        for name in filter(None, names):
            self._by_folder[_as_folder(name)].add(name)
            self._by_letters[letters(name)].add(name)

    def __bool__(self) -> bool:
        return bool(self._by_folder)

    def fitting(self, label: str) -> set[str]:
        found = self._by_folder.get(_as_folder(label))
        return found or (self._by_letters.get(letters(label), set()) if letters(label) else set())


class GroupFinder:
    """Tells which group a sender is, or "" for a person."""

    def __init__(self, records: list[Record], more: Iterable[str] = ()) -> None:
        self._names = GroupNames([*(record.group for record in records), *more])
        people = [record for record in records if record.on_roster and self._names]
        self._people = {letters(text) for r in people for text in (r.name, *r.ids.values())}

    def __call__(self, sender: Person) -> str:
        for label in filter(None, (sender.name, sender.ids["student"]) if self._names else ()):
            fitting = self._names.fitting(label)
            if len(fitting) == 1 and letters(label) not in self._people:
                return min(fitting)
        return ""


def find_groups(students: Sequence[Person], rows: Sequence[Person]) -> tuple[Rows, Rows]:
    """For Moodle's worksheet, where a group's members were not known when it was graded.

    First the groups that are sure, then those whose name fits several, or is another's too.
    """
    rows_of = defaultdict(list)
    for position, row in enumerate(rows):
        if row.group and "moodle" in row.ids:
            rows_of[row.group].append(position)
    if not (names := GroupNames(rows_of)):
        return {}, {}
    people = {(row.ids.get("moodle"), letters(row.name)) for row in rows if row.name}

    found = {
        number: names.fitting(student.name)
        for number, student in enumerate(students)
        if "moodle" in student.ids and (student.ids["moodle"], letters(student.name)) not in people
    }
    claims = Counter(name for fitting in found.values() for name in fitting)
    sure, unclear = Rows(), Rows()
    for number, fitting in found.items():
        if positions := sorted(position for name in fitting for position in rows_of[name]):
            is_sure = len(fitting) == 1 and claims[min(fitting)] == 1
            (sure if is_sure else unclear)[number] = positions
    return sure, unclear


def _as_folder(name: str) -> str:
    return folded(" ".join(_DROPPED.sub("", html.unescape(name)).replace("_", " ").split()))
