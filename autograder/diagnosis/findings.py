"""What has been found in one task so far, and so which wrong answers are accounted for."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from autograder.checks.call import Call
from autograder.checks.judge import Answer
from autograder.diagnosis.brief import Brief
from autograder.diagnosis.edits.draft import Edit, defined_by
from autograder.diagnosis.example import Example
from autograder.diagnosis.mending import Mender
from autograder.diagnosis.naming import Suspect, are_alike
from autograder.diagnosis.signs import plain_sign
from autograder.diagnosis.trials import Edits, Trials

#: Once an edit is made, larger calls take too long to try.
RARE_ROWS = 16
#: A mistake that has its name and hint needs its line less, so that search gets this share.
IF_EXPLAINED = 0.6


@dataclass(eq=False)
class Finding:
    task: str
    #: A key of `wording.NAMES` or `wording.HINTS`, or nothing.
    kind: str = ""
    line: int | None = None
    edit: Edit | None = None
    suspect: Suspect | None = None
    #: A wrong answer that it causes; in the end, the one in its example.
    failure: Answer | None = None
    example: Example | None = None
    #: For each task, how many wrong answers it accounts for.
    shares: Counter[str] = field(default_factory=Counter)
    #: Whether the failure itself shows the cause, whatever lies behind it.
    is_plain: bool = False

    @property
    def mistake(self) -> str | None:
        return self.suspect.mistake if self.suspect else None

    def is_same_as(self, other: "Finding") -> bool:
        """A helper that several tasks use has one slip, and not one for each."""
        if self.mistake and other.mistake:
            return self.mistake == other.mistake
        is_one_place = self.line and self.line == other.line and not (self.edit and other.edit)
        return self.kind == other.kind and bool(is_one_place or self.kind == "unavailable")


class Account:
    def __init__(self, trials: Trials, brief: Brief, earlier: list[Finding]) -> None:
        self.trials, self.brief, self.earlier = trials, brief, earlier
        self.task, self.calls = brief.task, list(brief.calls)
        self.found: list[Finding] = []
        #: Mistakes that are named but not mended. Their wrong answers are let pass.
        self.pending: list[Suspect] = []
        #: Plain signs that no edit takes away, each with the edits under which it showed.
        self.aside: dict[str, Edits] = {}
        used = trials.draft.reach([self.task])
        spots = {f: trials.draft.spot_at(f.edit.line) for f in earlier if f.edit}
        #: The earlier tasks' findings whose edits are of code that this task uses.
        self.inherited = [f for f, at in spots.items() if at and used & {*defined_by(at.top)}]

    @property
    def edits(self) -> Edits:
        return self.without(None)

    def without(self, finding: Finding | None) -> Edits:
        """With these edits, that slip alone is left."""
        return tuple(f.edit for f in (*self.inherited, *self.found) if f.edit and f is not finding)

    def add(self, finding: Finding) -> None:
        if same := next(filter(finding.is_same_as, (*self.earlier, *self.found)), None):
            same.shares += finding.shares
        else:
            self.found.append(finding)

    def is_good(self, answer: Answer) -> bool:
        if answer.is_right() or self.is_aside(answer):
            return True
        theirs = [a for s in self.pending if (a := s.wrong_answer(answer.call)) is not None]
        return len(theirs) > 1 or any(are_alike(answer, other) for other in theirs)

    def is_aside(self, answer: Answer) -> bool:
        """An edit that only makes a call stop at such a sign has not mended it."""
        draft = self.trials.draft
        sign = plain_sign(draft, answer) if self.aside and not answer.is_right() else None
        if not (sign and sign.kind in self.aside):
            return False
        before = plain_sign(draft, self.trials.answer(self.aside[sign.kind], answer.call))
        return bool(before and before.kind == sign.kind)

    def is_touched(self, call: Call, but: Suspect | None = None) -> bool:
        """Whether a pending mistake spoils it."""
        return any(s is not but and s.wrong_answer(call) is not None for s in self.pending)

    def evidence(self, edits: Edits, calls: list[Call]) -> list[Answer]:
        answers = self.trials.answers(edits, calls)
        return [a for a in answers if a.outcome != "skipped" and not self.is_aside(a)]

    def wrong(self, edits: Edits, calls: list[Call] | None = None) -> list[Answer]:
        answers = self.trials.answers(edits, self.calls if calls is None else calls)
        return [a for a in answers if a.outcome != "skipped" and not self.is_good(a)]

    def next_wrong(self, edits: Edits) -> Answer | None:
        """A fresh or rare call that is needed joins the usual ones."""
        if wrong := self.wrong(edits):
            return wrong[0]
        wrong = self.wrong(edits, self.brief.fresh)
        if not wrong and not (edits and self.brief.is_explained):
            rare = (call for call in self.brief.rare() if not edits or call.rows <= RARE_ROWS)
            wrong = list(islice((a for call in rare for a in self.wrong(edits, [call])), 2))
        self.calls += [answer.call for answer in wrong[:3]]
        return min(wrong, key=lambda answer: answer.call.rows, default=None)

    def smallest(self, failure: Answer, keeps: Callable[[Answer], bool] | None = None) -> Answer:
        def fails(call: Call) -> Answer | None:
            answer = self.trials.answer(edits, call)
            return answer if not self.is_good(answer) and (not keeps or keeps(answer)) else None

        edits = self.edits
        return self.brief.shrunk(failure, fails)

    def mender(self) -> Mender:
        brief, share = self.brief, IF_EXPLAINED if self.brief.is_explained else 1
        return Mender(
            self.trials, self.edits, self.calls, brief.fresh, self.is_good, brief.passing, share
        )
