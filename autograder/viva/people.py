"""Who sits the viva: those with a result, those on a roster, or both."""

from dataclasses import dataclass
from pathlib import Path

from autograder.course.course import Lab
from autograder.errors import UserError
from autograder.people.enrolment import Enrolment
from autograder.people.roster import read_roster
from autograder.records.migration import register_of
from autograder.records.register import Register, is_in_section, require_section
from autograder.records.result import FOLDER_FORMAT, Result
from autograder.records.store import Store


@dataclass(frozen=True)
class Examinee:
    student: str
    name: str
    result: Result | None


def read_candidates(
    lab: Lab, results: Path | None, roster: Path | None, section: str | None = None
) -> list[Examinee]:
    register, graded = Register(FOLDER_FORMAT), []
    if results:
        store = store_at(results)
        with store.finished():
            if (other := store.scheme().lab) != lab.name:
                raise UserError(f"{results} holds the marks of {other}, not of {lab.name}.")
            graded = store.results()
            register = register_of(store, graded)
    if roster:
        enrolment = Enrolment(register)
        enrolment.add_roster(read_roster(roster))
        enrolment.finish()
    members, by_key = register.members(), {result.student: result for result in graded}
    if not members:
        raise UserError(f"{results} holds no results. Run `clusterlab grade` first.")
    if section is not None:
        require_section(section, (member.known("section") for member in members))
        members = [m for m in members if is_in_section(m.known("section"), section)]
    return [Examinee(m.key, m.known("name"), by_key.get(m.key)) for m in members]


def store_at(folder: Path) -> Store:
    """Its own `results` folder does as well."""
    store, above = Store(folder), Store(folder.resolve().parent)
    is_inside = folder.resolve().name == "results" and above.has_scheme and not store.has_scheme
    return above if is_inside else store
