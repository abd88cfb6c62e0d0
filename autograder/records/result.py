"""The stored result of grading one student, and the marking scheme behind it."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

import msgspec

from autograder.checks.outcomes import Outcome
from autograder.diagnosis.example import Example, NamedMistake, Slip
from autograder.records.submission import Status, Submission
from autograder.source.reading import Reading

FORMAT = 1
#: Of a results folder as a whole. It stands in the scheme.
FOLDER_FORMAT = 2

Marks = Annotated[float, msgspec.Meta(ge=0, le=10_000)]


class CheckResult(msgspec.Struct, frozen=True, gc=False):
    """One hidden test. It holds nothing that came from a worker that saw hidden inputs."""

    title: str
    score: float
    max_score: float
    outcome: Outcome


@dataclass
class TaskResult:
    score: float
    max_score: float
    #: "passed", or how the task failed.
    outcome: Outcome
    checks: list[CheckResult] = field(default_factory=list)
    #: The id of an entry in the result's `mistakes`.
    mistake: str | None = None
    #: The task whose fault spoils this one, if this one has none of its own.
    caused_by: str | None = None
    example: Example | None = None
    #: The earlier tasks in whose place right ones stood, for the checks above.
    followed: list[str] = field(default_factory=list)
    #: How the score came about, in words.
    how: str = ""

    @property
    def is_excused(self) -> bool:
        """Whether it goes wrong only through another task's fault, and loses nothing for that."""
        return bool(self.caused_by) and self.score == self.max_score


@dataclass
class Flag:
    """Something for the instructor to look at. The student sees it too."""

    kind: Literal["library", "no_tasks"]
    message: str
    task: str | None = None
    line: int | None = None
    line_text: str = ""
    place: str = ""


@dataclass
class Missing:
    """A package or a file of the student's that their code imports and that was not there."""

    name: str
    message: str
    #: The tasks that are known to have needed it.
    tasks: list[str]


@dataclass(kw_only=True)
class Result:
    format: int = FORMAT
    student: str
    status: Status
    #: None where nothing could be marked.
    score: float | None
    max_score: float
    tasks: dict[str, TaskResult] = field(default_factory=dict)
    flags: list[Flag] = field(default_factory=list)
    missing: list[Missing] = field(default_factory=list)
    mistakes: list[NamedMistake] = field(default_factory=list)
    #: The costliest first.
    slips: list[Slip] = field(default_factory=list)
    #: How the file was run to get these marks.
    reading: Reading = field(default_factory=Reading)
    #: Remarks that cost no marks, for the student.
    notes: list[str] = field(default_factory=list)
    #: What went wrong in the grader, for the instructor alone.
    fault: str = ""
    #: Changes when the work, the tests or the data change.
    fingerprint: str = ""
    submission: Submission

    @property
    def all_slips(self) -> list[Slip]:
        """The costliest first. A result that was stored without slips has them in its tasks."""
        if self.slips:
            return self.slips
        prices = {mistake.id: mistake.cost for mistake in self.mistakes}
        slips = []
        for name, task in self.tasks.items():
            is_written = task.outcome not in ("not_started", "missing")
            if (task.example or task.mistake) and is_written and not task.caused_by:
                cost = prices.get(task.mistake or "") or round(task.max_score - task.score, 2)
                slips.append(Slip(name, None, task.mistake, cost, example=task.example))
        others = [m for m in self.mistakes if all(slip.mistake != m.id for slip in slips)]
        slips += [Slip(mistake.task, None, mistake.id, mistake.cost or 0) for mistake in others]
        return sorted(slips, key=lambda slip: -slip.cost)

    def slips_in(self, task: str) -> list[Slip]:
        return [slip for slip in self.all_slips if slip.task == task]

    def cause_of(self, task: str) -> str | None:
        """For a task with no slip of its own, the one under which its trouble is shown."""
        causes = (slip.task for slip in self.slips if task in slip.spoils)
        return None if self.slips_in(task) else self.tasks[task].caused_by or next(causes, None)


class Written(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    question: str = ""
    rubric: list[str] = []
    marks: Marks = 0


class Weights(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Each part's share of the total."""

    automatic: Marks = 70
    written: Marks = 10
    viva: Marks = 20


@dataclass(frozen=True)
class Scheme:
    """What a lab is marked out of. It is stored with the results, which then need no course."""

    lab: str
    title: str
    marks: dict[str, float]
    written: Written
    viva_marks: float
    weights: Weights
    #: Whether the marks come from the built-in course, rather than the instructor's own.
    builtin: bool = False
    #: A digest of the course's secret, and where the course lies as seen from the results.
    course: str = ""
    course_place: str = ""
    format: int = FOLDER_FORMAT

    @property
    def max_score(self) -> float:
        return round(sum(self.marks.values()), 2)


def ungraded(submission: Submission, status: Status, scheme: Scheme) -> Result:
    return Result(
        student=submission.student,
        status=status,
        score=None,
        max_score=scheme.max_score,
        submission=submission,
    )
