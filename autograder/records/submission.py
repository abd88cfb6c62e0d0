"""One student's work, as intake found it."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum


class Status(StrEnum):
    """Why a student has a score, or has none."""

    GRADED = "graded"
    NO_FILE = "no_file"
    EMPTY_FILE = "empty_file"
    UNREADABLE = "unreadable"
    AMBIGUOUS = "ambiguous"
    REFUSED = "refused"
    GRADER_FAULT = "grader_fault"


@dataclass
class Submission:
    #: Unique in the class whatever the letter case, and safe as a file name.
    student: str
    name: str = ""
    #: What other systems call this student, such as {"canvas": "4107", "email": "..."}.
    ids: dict[str, str] = field(default_factory=dict)
    #: Set when there is nothing to grade; `note` then says why.
    problem: Status | None = None
    note: str = ""
    #: The file that was taken, relative to the download.
    file: str = ""
    #: Python source; a notebook's code cells are joined into one.
    source: str = ""
    #: The student's own modules that `source` imports, by module name.
    helpers: dict[str, str] = field(default_factory=dict)
    written_answer: str = ""
    #: As the download states it. Without a zone, it is the LMS's local time.
    submitted_at: datetime | None = None
    marked_late: bool = False
