"""Which questions a student gets. It depends on nobody else, and is the same on every run."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from autograder.course.course import Lab
from autograder.viva.bank import Bank, CodeQuestion, Question
from autograder.viva.computed import LEVELS, Computed

Dealt = TypeVar("Dealt", Question, CodeQuestion, Computed)


@dataclass
class Hand:
    """Each question has its own lot, so adding one to the bank changes few other sheets."""

    seed: str
    ids: set[str] = field(default_factory=set)
    topics: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, lab: Lab, student: str, sitting: int) -> "Hand":
        return cls(f"{lab.course.secret}/{lab.name}/viva/{sitting}/{student}")

    def lot(self, name: str) -> int:
        return int.from_bytes(hashlib.sha256(f"{self.seed}/{name}".encode()).digest()[:8])

    def take(
        self, questions: Iterable[Dealt], drawbacks: Callable[[Dealt], tuple[bool, ...]]
    ) -> Dealt | None:
        """By lot, among the new questions that best avoid the drawbacks, the worst first."""
        fresh = [question for question in questions if question.id not in self.ids]
        taken = min(fresh, key=lambda q: (drawbacks(q), self.lot(q.id)), default=None)
        if taken:
            self.ids.add(taken.id)
            self.topics.add(getattr(taken, "topic", ""))
        return taken

    def spoken(self, bank: Bank) -> list[Question]:
        """One of each level, on different topics. Everyone gets just one that is public."""
        practised = LEVELS[self.lot("public") % len(LEVELS)]

        def drawbacks(level: str, q: Question) -> tuple[bool, ...]:
            return q.level != level, q.public != (level == practised), q.topic in self.topics

        # The public questions are the fewer, so they get the first choice of topics.
        levels = sorted(LEVELS, key=lambda level: level != practised)
        taken = [self.take(bank.questions, partial(drawbacks, level)) for level in levels]
        return sorted(filter(None, taken), key=lambda question: LEVELS.index(question.level))

    def computed(self, bank: Bank, easy: bool) -> Computed | None:
        return self.take(
            bank.computed,
            lambda kind: ((kind.level == "recall") != easy, kind.topic in self.topics),
        )
