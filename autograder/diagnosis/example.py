"""A failure told as a story: this call, that outcome, what was expected."""

from dataclasses import dataclass, field

from autograder.checks.outcomes import Outcome


@dataclass
class Example:
    """Every field is plain text that the student may see; `pictures` are SVG documents."""

    #: Code to paste, which ends with the call.
    code: str
    #: What is wrong, in a sentence or two.
    reason: str
    #: What came back; empty if nothing did.
    got: str = ""
    #: One valid answer.
    valid: str = ""
    #: The length of the longest argument.
    rows: int = 0
    #: Where in the student's file it stopped, if it gave no answer.
    line: int | None = None
    line_text: str = ""
    #: That line in words, such as "Line 3 of cell 7".
    place: str = ""
    printed: str = ""
    #: How the call ended.
    outcome: Outcome | None = None
    pictures: list[str] = field(default_factory=list)


@dataclass
class NamedMistake:
    id: str
    name: str
    explanation: str
    hint: str
    #: The task in which it showed.
    task: str
    #: The marks that it cost, if it was charged at its price.
    cost: float | None = None


@dataclass
class Slip:
    """One fault, apart from any other in the same file."""

    task: str
    #: In the student's file. It is given only on strong evidence.
    line: int | None = None
    #: The id of a catalogued mistake.
    mistake: str | None = None
    cost: float = 0
    #: What to call it, if it is in no catalogue but any lab can have it.
    name: str = ""
    hint: str = ""
    #: The line in words, such as "Line 3 of cell 7".
    place: str = ""
    #: The line and those around it, each with its number.
    context: list[tuple[int, str]] = field(default_factory=list)
    #: A call that this slip alone spoils.
    example: Example | None = None
    #: A change that mends it. It is for the instructor and the examiner, never for the student.
    edit: str = ""
    #: The later tasks that go wrong through it.
    spoils: list[str] = field(default_factory=list)
    #: For each task that it spoils, a name that is the same for all code that answers alike.
    behaviour: list[str] = field(default_factory=list)

    @property
    def number(self) -> int | None:
        """Of its line in `context`. In a notebook, that counts within the cell."""
        return int(self.place.split()[1]) if self.place else None
