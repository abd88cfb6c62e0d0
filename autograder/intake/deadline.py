"""Turning the options of `grade` and an extensions file into the stored late policy."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import UserError
from autograder.intake.people import Person, match, names_people, people_in
from autograder.intake.times import parse_minutes, parse_moment, parse_time
from autograder.records.late import (
    Extension,
    LatePolicy,
    lateness,
    load_policy,
    save_policy,
    time_zone,
)
from autograder.records.submission import Submission
from autograder.tables.numbers import parse_number
from autograder.tables.sheet import name_key, read_sheet

_COLUMNS = {
    "deadline": ("deadline", "new deadline", "extended deadline", "due", "due date", "new due date",
                 "until", "extended to", "extension"),
    "days": ("days", "extra days", "extension days"),
    "hours": ("hours", "extra hours", "extension hours"),
    "submitted": ("submitted", "submitted at", "handed in", "submission time",
                  "Last modified (submission)"),
}  # fmt: skip
_RULE = re.compile(r"([\d.,]+) *%(?: *(?:/|per|an?|each) *(?:started +)?(d|day|h|hr|hour))?")
_WAIVED = {"waived", "exempt", "excused"}
_BLANK = {"", "-", "na", "nan", "none", "null"}


@dataclass(frozen=True)
class LateOptions:
    """As typed. What is None keeps its stored value."""

    deadline: str | None = None
    late_penalty: str | None = None
    late_grace: str | None = None
    late_cap: str | None = None
    extensions: Path | None = None


def update_policy(root: Path, late: LateOptions, submissions: list[Submission]) -> None:
    """Check the options and store them in the results folder. Call it on every run."""
    forget = (late.deadline or "").strip().lower() == "none"
    policy = None if forget else load_policy(root)
    if late.deadline is not None and not forget:
        clock, zone = parse_time(late.deadline)
        if not (zone := zone or (policy.zone if policy else None)):
            raise UserError(
                f'The deadline needs a time zone, as in "{clock:%Y-%m-%d %H:%M} Europe/London".'
            )
        deadline = clock.replace(tzinfo=time_zone(zone))
        policy = replace(policy or LatePolicy(deadline=deadline), deadline=deadline, zone=zone)
    if policy is None:
        if replace(late, deadline=None) != LateOptions():
            raise UserError("A late penalty or extensions need a deadline. Add --deadline.")
    else:
        policy = _with_rule(policy, late)
        stored = [*policy.extensions.values(), *policy.unmatched]
        rows = read_extensions(late.extensions) if late.extensions else stored
        policy = _with_extensions(policy, rows, submissions)
    save_policy(root, policy)


def read_extensions(path: Path) -> list[Extension]:
    sheet = read_sheet(path, names_people)
    found = {kind: sheet.column(*headings) for kind, headings in _COLUMNS.items()}
    columns = {kind: column for kind, column in found.items() if column is not None}
    if not names_people(sheet.header) or not columns:
        raise UserError(
            f"{path.name} needs a column student (or name, username, email, student id), and one "
            f"of: {', '.join(_COLUMNS)}. Found: {', '.join(sheet.header[:10])}."
        )
    people = {row.line: person for row, person in people_in(sheet)}
    extensions = []
    for row in sheet.rows:
        cells = {kind: row.cells[at] for kind, at in columns.items()}
        cells = {kind: cell for kind, cell in cells.items() if name_key(cell) not in _BLANK}
        try:
            if cells and row.cells != sheet.header:
                extensions.append(_extension(people.get(row.line), cells))
        except UserError as error:
            raise UserError(f"{path.name}, line {row.line}: {error}") from None
    return extensions


def _extension(person: Person | None, cells: dict[str, str]) -> Extension:
    if person is None:
        raise UserError("no student is named.")
    deadline = cells.get("deadline", "")
    waived = deadline.lower() in _WAIVED
    lengths = [
        cell if (number := parse_number(cell)) is None else f"{number:g} {unit}"
        for unit, cell in cells.items()
        if unit in ("days", "hours")
    ]
    if re.fullmatch(r"\+?[\d.,]+ *(?:d|days?|h|hours?)", deadline, re.IGNORECASE):
        lengths.append(deadline)
        deadline = ""
    if deadline and lengths:
        raise UserError("give either a new deadline or extra time, not both.")
    return Extension(
        person.name,
        person.ids,
        parse_moment(deadline) if deadline and not waived else None,
        sum(map(parse_minutes, lengths)),
        waived,
        parse_moment(cells["submitted"]) if "submitted" in cells else None,
    )


def _with_rule(policy: LatePolicy, late: LateOptions) -> LatePolicy:
    if late.late_penalty is not None:
        if not (rule := _RULE.fullmatch(late.late_penalty.strip().lower())):
            raise UserError(
                f'"{late.late_penalty}" is not a penalty. Write 10%/day, 2%/hour or a flat 25%.'
            )
        policy = replace(policy, percent=_percent(f"{rule[1]}%"), per=None)
        if rule[2]:
            policy = replace(policy, per="day" if rule[2].startswith("d") else "hour")
    if late.late_grace is not None:
        policy = replace(policy, grace_minutes=parse_minutes(late.late_grace))
    if late.late_cap is not None:
        policy = replace(policy, cap_percent=_percent(late.late_cap))
    return policy


def _percent(text: str) -> float:
    # The sign is required, since 0.5 may mean a half.
    number = re.fullmatch(r"(\d+(?:[.,]\d+)?) *%", text.strip())
    if not number or (percent := float(number[1].replace(",", "."))) > 100:
        raise UserError(f'"{text}" is not a percentage. Write one from 0% to 100%, with the sign.')
    return percent


def _with_extensions(
    policy: LatePolicy, rows: list[Extension], submissions: list[Submission]
) -> LatePolicy:
    rows = list({repr(row): row for row in rows}.values())
    people = [Person(row.name, row.ids) for row in rows]
    students = [Person.of(submission) for submission in submissions]
    matches = match(students, people)
    spare = sorted(set(range(len(rows))) - set(matches.rows.values()))
    again = match(students, [people[at] for at in spare])
    if unclear := [*matches.unclear, *again.rows]:
        names = ", ".join(submissions[number].student for number in unclear)
        raise UserError(
            f"It is unclear which row of the extensions belongs to: {names}. "
            "Give each student one row, and name them as they are written here."
        )
    policy = replace(
        policy,
        extensions={submissions[number].student: rows[at] for number, at in matches.rows.items()},
        unmatched=[rows[at] for at in spare],
    )
    # A misspelt row would cost its student marks.
    penalised = [
        submission.student
        for submission in submissions
        if submission.student not in policy.extensions
        and (late := lateness(policy, submission))
        and late.penalty
    ]
    if spare and penalised:
        raise UserError(
            f"The extensions name students who are not in this class: "
            f"{', '.join(str(people[at]) for at in spare)}. If one of them is among the late "
            f"({', '.join(penalised[:20])}), write the name that way. If they have handed in "
            "nothing yet, add --roster or take out their rows."
        )
    return policy
