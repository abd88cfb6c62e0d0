"""Putting marks into a grade sheet, the same way for every LMS."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from autograder.errors import UserError
from autograder.people.matching import Index, Matches, Person, match
from autograder.records.gradebook import Entry, Gradebook, in_section, passed_on, why_unmarked
from autograder.records.marks_sheet import EXCUSES
from autograder.records.result import Scheme
from autograder.records.store import Store
from autograder.tables.numbers import parse_number
from autograder.tables.sheet import Row, Sheet, name_key, plain_cell
from autograder.tables.text import one_line

NO_MARK = "No mark, so left as they are"
SAME_PERSON = "NOT UPLOADED, as two records may be one person (settle it with `clusterlab people`)"


@dataclass
class Mark:
    student: str
    person: Person
    #: From 0 to 1, or None with the reason in `remark`.
    share: float | None
    remark: str = ""
    #: Whether other work may be this person's too, and may be the one that counts.
    is_doubtful: bool = False
    has_work: bool = False
    #: None for a final mark, which is no one lab's.
    entry: Entry | None = None


@dataclass
class Upload:
    """A file's content, and what the instructor should know before uploading it."""

    content: str | bytes = ""
    summary: str = ""
    #: People, under a heading that says what is the matter with them.
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def after(self, opening: str) -> str:
        """The remarks, below this line."""
        lines = [opening]
        for heading, people in self.remarks.items():
            lines.append(f"{heading} ({len(people)}):")
            lines += [f"  {one_line(each)}" for each in people]
        return "\n".join(lines)


@dataclass
class Request:
    #: What the column may be called. The last is what a new one is called.
    titles: tuple[str, ...]
    marks: list[Mark]
    #: What the marks are out of here, which need not be the LMS's maximum.
    maximum: float
    #: What the LMS gave: a sheet to fill in, or for Canvas's feedback the submissions.
    sheet: Path | None = None
    column: str | None = None
    out_of: float | None = None
    #: Those in other sections, which are not to be uploaded.
    others: list[Mark] = field(default_factory=list)
    #: None for final marks, which are no one lab's.
    scheme: Scheme | None = None

    def for_lms(self, lms: str, what: str = "upload") -> Upload:
        """`what` is a function of that LMS's module."""
        return getattr(import_module(f"autograder.exports.lms.{lms}"), what)(self)

    def choose_column(self, sheet: Sheet, heading: re.Pattern[str]) -> int:
        """The grade column that was asked for, or else the only one that can be this lab's."""
        assert self.sheet is not None
        titles = {at: m[1] for at, m in enumerate(map(heading.fullmatch, sheet.header)) if m}
        if not titles:
            raise sheet.refusal(
                f"{self.sheet.name} has no grade column. Create the assignment in the LMS, and "
                "download the sheet again."
            )
        if self.column:
            wanted = name_key(self.column)
            fitting = [
                at for at in titles if wanted in map(name_key, (titles[at], sheet.header[at]))
            ]
        else:
            names = set(map(name_key, self.titles))
            fitting = [at for at in titles if any(name in name_key(titles[at]) for name in names)]
            # Another assignment's marks must not be overwritten just because it is the only one.
            has_marks = any(
                parse_number(row.cells[at]) is not None
                and name_key(row.cells[0]) != "pointspossible"
                for row in sheet.rows
                for at in titles
            )
            if len(titles) == 1 and not has_marks:
                fitting = list(titles)
        if len(fitting) != 1:
            choices = "".join(f"\n  {sheet.header[at]}" for at in titles)
            raise UserError(f"Say with --column which of these takes the marks:{choices}")
        return fitting[0]

    def sheet_maximum(self, stated: str) -> float:
        maximum = self.out_of or parse_number(stated)
        if not maximum or maximum < 0:
            raise UserError(
                "The sheet does not say what the column is out of. Say it with --out-of."
            )
        return maximum

    def fill(
        self,
        people: list[tuple[Row, Person]],
        sheet: Sheet,
        column: int,
        maximum: float,
        matches: Matches | None = None,
    ) -> Upload:
        """Write each mark into its student's row. Every other cell keeps its value."""
        marks, listed = self.marks, [person for _, person in people]
        matches = matches or match([mark.person for mark in marks], listed)
        upload = Upload()
        for row in sheet.rows:
            # A spreadsheet may have saved 17.5 as 17,5, which an LMS can read as 17.
            if "," in row.cells[column] and (old := parse_number(row.cells[column])) is not None:
                row.cells[column] = f"{old:g}"

        filled, twice = 0, _claimed_twice([*marks, *self.others], listed, matches)
        for number, mark in enumerate(marks):
            if mark.share is None:
                upload.remarks[NO_MARK].append(f"{mark.student} ({mark.remark})")
                continue
            if mark.is_doubtful or number in twice:
                upload.remarks[SAME_PERSON].append(mark.student)
                continue
            if number not in matches.rows:
                upload.remarks[self.why_unmatched(matches, number)].append(mark.student)
                continue
            row, person = people[matches.rows[number]]
            before, value = row.cells[column], number_text(mark.share * maximum)
            if before.lower() in EXCUSES:
                upload.remarks["Excused in the sheet, so left as they are"].append(mark.student)
                continue
            if parse_number(before) not in (None, float(value)):
                upload.remarks["Changed"].append(f"{mark.student} ({before} to {value})")
            if number in matches.by_name:
                upload.remarks["Matched by name alone"].append(f"{mark.student} ({person})")
            if mark.remark:
                upload.remarks[mark.remark].append(mark.student)
            row.cells[column] = value
            filled += 1

        used = set(matches.rows.values())
        rest = [str(person) for at, person in enumerate(listed) if at not in used]
        if self.sheet and rest and not self.others:
            upload.remarks["In the sheet, with no result"] = rest
        upload.summary = f'{filled} of {len(marks)} marks in "{sheet.header[column]}"'
        upload.summary += f", out of {number_text(maximum)}"
        if maximum != self.maximum:
            upload.summary += f" (scaled from {number_text(self.maximum)})"
        if not filled:
            raise UserError(upload.after("There is no mark to upload."))
        return upload

    def why_unmatched(self, matches: Matches, number: int) -> str:
        if number in matches.unclear:
            return "NOT UPLOADED, as the sheet cannot tell them from another student"
        if self.sheet:
            doubt = "" if matches.rows else " (is it another class's or assignment's?)"
            return f"NOT UPLOADED, as they are not in the sheet{doubt}"
        return "NOT UPLOADED, as the LMS's id for them is unknown (give --sheet)"

    def new_sheet(
        self, columns: dict[str, str], keys: set[str], title: str
    ) -> tuple[Upload, Sheet]:
        """A filled sheet of our own. `columns` has each heading's kind of id, or "name".

        A student gets a row if they have a mark and one of the ids in `keys`.
        """
        sheet = Sheet([*columns, title], [])
        people: list[tuple[Row, Person]] = []
        matches = Matches()
        for number, mark in enumerate(self.marks):
            if mark.share is not None and keys & mark.person.ids.keys():
                values = {**mark.person.ids, "name": mark.person.name or mark.student}
                row = Row(number, [*(values.get(kind, "") for kind in columns.values()), ""])
                matches.rows[number] = len(people)
                people.append((row, mark.person))
                sheet.rows.append(row)
        maximum = self.out_of or self.maximum
        return self.fill(people, sheet, len(columns), maximum, matches), sheet


def read_request(
    results: Path, total: bool = False, section: str | None = None, **options: Any
) -> Request:
    book = Gradebook(Store(results))
    entries, maximum = passed_on(book, "export"), 100 if total else book.scheme.max_score
    with_work = {entry.result.student for entry in entries if entry.result.submission.source}
    chosen, marks, others = set(map(id, in_section(entries, section))), list[Mark](), list[Mark]()
    for entry in entries:
        value = entry.total if total else entry.automatic
        mark = Mark(entry.result.student, Person.of(entry.result.submission), None, entry=entry)
        mark.has_work = entry.result.student in with_work
        mark.is_doubtful = not with_work.isdisjoint(entry.doubts)
        if value is None:
            mark.remark = why_unmarked(entry)
        else:
            mark.share = value / maximum if maximum else 0
            if entry.override is None and entry.lateness and entry.lateness.needs_attention:
                mark.remark = "No late penalty applied, as the time of handing in is unknown"
        (marks if id(entry) in chosen else others).append(mark)
    titles = book.scheme.lab, book.scheme.title
    return Request(titles, marks, maximum, others=others, scheme=book.scheme, **options)


def number_text(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _claimed_twice(marks: list[Mark], rows: list[Person], matches: Matches) -> set[int]:
    """The sheet can show that an emailed file is from someone who has other work."""
    owners, index = {at: number for number, at in matches.rows.items()}, Index(rows)
    twice = set()
    for number, mark in enumerate(marks):
        if number not in matches.rows and number not in matches.unclear and mark.has_work:
            found = index.find(mark.person).positions
            if len(found) == 1 and (owner := owners.get(found.pop())) is not None:
                twice |= {number, owner}
    return twice


def table(sheet: Sheet, columns: list[int] | None = None) -> list[list[str]]:
    rows = [sheet.header, *(row.cells for row in sheet.rows)]
    return [[plain_cell(row[at]) for at in columns or range(len(row))] for row in rows]
