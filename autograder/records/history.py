"""history.jsonl: every change of a mark, a line for each step. Lines are only ever added.

It is also the memory of which work each typed mark was given for.
"""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from autograder.errors import UserError
from autograder.records.submission import Edition

FILE_NAME = "history.jsonl"
#: The environment variable that says who is running a command.
MARKER_VARIABLE = "CLUSTERLAB_MARKER"


class Criterion(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A point of the rubric, or a viva's question with a box for each of its points."""

    name: str
    #: A question that was not asked has none.
    ticks: tuple[bool, ...] = ()
    worth: float = 0
    #: What a question is called in the class's figures.
    id: str = ""


class MarkNotes(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """Why a mark is what it is. The student reads the criteria and the comment."""

    criteria: tuple[Criterion, ...] = ()
    comment: str = ""
    #: Whether the mark was typed, and does not follow from the ticks.
    by_hand: bool = False
    #: Of a viva: which sheet it was on, and how long it took.
    sheet: str = ""
    seconds: int = 0


class Given(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A cell of marks.csv, and the work that was there when it was typed."""

    #: Empty for a viva that is under way, and for the side of a clash that emptied the cell.
    value: float | str
    edition: Edition
    out_of: float = 0
    #: The marker, if it was given at a desk.
    by: str = ""
    notes: MarkNotes | None = None
    #: Entries that clash. `value` then lists theirs.
    sides: tuple["Given", ...] = ()
    #: The share that it was handed back in, and its step there.
    source: tuple[str, int] | None = None


#: By column.
Typed = dict[str, Given]


class Floor(msgspec.Struct, frozen=True, gc=False):
    """A mark that a run was told not to lower."""

    code: str
    #: The score as a share of the maximum, and how much of the late penalty it is spared.
    share: float
    spared: float


class Standing(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """What counted for a person after a step."""

    edition: Edition = Edition()
    out_of: float = 0
    score: float | None = None
    penalty: float = 0
    #: For this work or for earlier work, which may come to count again.
    floors: tuple[Floor, ...] = ()
    override: float | None = None
    automatic: float | None = None
    written: float | None = None
    viva: float | None = None
    total: float | None = None
    held: tuple[str, ...] = ()
    excused: bool = False
    group: str = ""
    shares_work: bool = False
    in_class: bool = True
    #: Why they are not, if it is one of these.
    withdrawn: bool = False
    merged_into: str = ""


class Change(msgspec.Struct, omit_defaults=True, gc=False):
    """None is what the step left as it was."""

    student: str
    cause: str = ""
    typed: Typed | None = None
    standing: Standing | None = None


class Step(msgspec.Struct, omit_defaults=True):
    number: int
    time: datetime
    command: str
    changes: list[Change]
    by: str = ""
    #: Whether its cells came here first, and reach marks.csv later.
    at_desk: bool = False
    #: What the rubric's points are worth from now on, by their text.
    worths: dict[str, float] | None = None


class Overwrite(NamedTuple):
    """A change of a cell that a copy of marks.csv from before its step does not have."""

    step: int
    column: str
    before: Given | None
    after: Given | None


class Move(NamedTuple):
    """A change, beside what it replaced."""

    change: Change
    typed: Typed
    standing: Standing | None

    @property
    def changed_columns(self) -> list[str]:
        after = self.typed if self.change.typed is None else self.change.typed
        return [name for name in self.typed | after if self.typed.get(name) != after.get(name)]


class History:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._rows: dict[str, list[Typed]] = defaultdict(list)
        self.steps: list[Step] = []
        self.typed: dict[str, Typed] = {}
        self.standings: dict[str, Standing] = {}
        self.overwrites: dict[str, list[Overwrite]] = {}
        self.worths: dict[str, float] = {}
        with suppress(FileNotFoundError):
            for number, line in enumerate(self._path.read_bytes().splitlines(), start=1):
                try:
                    self._apply(msgspec.json.decode(line, type=Step))
                except msgspec.ValidationError as error:
                    raise UserError(
                        f"{self._path}, line {number} is damaged ({error}). Put back a copy, or "
                        "delete that line and check the marks that it changed."
                    ) from None
                except (msgspec.DecodeError, UnicodeError):
                    pass  # A line that a kill cut short is a step that was never taken.

    def add(self, command: str, changes: list[Change], **facts: Any) -> list[Move]:
        """`facts` are the other fields of a step. It is on the disk when this returns."""
        moves = [_move(change, self.typed, self.standings) for change in changes]
        if changes or facts:
            number = self.steps[-1].number + 1 if self.steps else 1
            now = datetime.now().astimezone().replace(microsecond=0)
            facts.setdefault("by", marker_in_charge())
            step = Step(number, now, command, changes, **facts)
            with self._path.open("ab") as file:
                file.write(b"\n" * bool(file.tell()) + msgspec.json.encode(step))
                file.flush()
                os.fsync(file.fileno())
            self._apply(step)
        return moves

    def stamp(self, student: str) -> int:
        """The step that their row of marks.csv has to be from, to be up to date."""
        return self.overwrites[student][-1].step if student in self.overwrites else 0

    def replay(self) -> Iterator[tuple[Step, list[Move]]]:
        typed: dict[str, Typed] = {}
        standings: dict[str, Standing] = {}
        for step in self.steps:
            yield step, [_move(change, typed, standings) for change in step.changes]
            _fold(step, typed, standings)

    def step(self, number: int) -> tuple[Step, list[Move]]:
        typed: dict[str, Typed] = {}
        standings: dict[str, Standing] = {}
        for step in self.steps:
            if step.number == number:
                return step, [_move(change, typed, standings) for change in step.changes]
            _fold(step, typed, standings)
        raise UserError(f"There is no step {number}. `clusterlab history` lists them.")

    def earlier_rows(self, student: str) -> Iterator[Typed]:
        """Their row of marks.csv as it has been, the latest first."""
        return reversed(self._rows[student])

    def _apply(self, step: Step) -> None:
        for change in step.changes:
            if change.typed is not None:
                self._note_overwrites(step, change.student, change.typed)
            if change.typed:
                self._rows[change.student].append(change.typed)
        self.steps.append(step)
        if step.worths is not None:
            self.worths = step.worths
        _fold(step, self.typed, self.standings)

    def _note_overwrites(self, step: Step, student: str, row: Typed) -> None:
        earlier = self.typed.get(student, {})
        for column in earlier | row:
            before, after = earlier.get(column), row.get(column)
            if (step.at_desk or (after and after.sides)) and cell_of(before) != cell_of(after):
                overwrite = Overwrite(step.number, column, before, after)
                self.overwrites.setdefault(student, []).append(overwrite)


def marker_in_charge() -> str:
    return os.environ.get(MARKER_VARIABLE, "")


def cell_of(given: Given | None) -> float | str:
    return given.value if given else ""


def _move(change: Change, typed: dict[str, Typed], standings: dict[str, Standing]) -> Move:
    return Move(change, typed.get(change.student, {}), standings.get(change.student))


def _fold(step: Step, typed: dict[str, Typed], standings: dict[str, Standing]) -> None:
    for change in step.changes:
        if change.typed is not None:
            typed[change.student] = change.typed
        if change.standing is not None:
            standings[change.student] = change.standing
