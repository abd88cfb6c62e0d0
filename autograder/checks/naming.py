"""Names a mistake by behaviour: the student's function answers as a faulty variant does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from autograder.checks.call import Call
from autograder.checks.judge import Answer


@dataclass(frozen=True)
class Suspect:
    #: None for a decoy: a wrong function that has no name, such as one that returns a constant.
    mistake: str | None
    #: Its answer to a call, or None if that answer is right.
    wrong_answer: Callable[[Call], Answer | None]
    #: Whether the mistake belongs to this task, rather than to one that the master's version calls.
    own: bool = True


AnySuspect = TypeVar("AnySuspect", bound=Suspect)


def identify(
    answers: list[Answer], suspects: list[AnySuspect], least_share: float, least_alike: int
) -> AnySuspect | None:
    """The suspect that fits best, or None if none fits well or two mistakes fit equally.

    The fit is the share, of the calls that either gets wrong, that both get wrong alike.
    """
    wrong = [answer for answer in answers if not answer.is_right()]
    right = [answer for answer in answers if answer.is_right()]
    ranked: dict[tuple[int, float, bool], list[AnySuspect]] = {}
    for suspect in suspects:
        alike, either = len(wrong), len(wrong)
        for answer in (*wrong, *right):
            theirs = suspect.wrong_answer(answer.call)
            if answer.is_right():
                either += theirs is not None
            elif theirs is None or not answer.is_same_as(theirs):
                alike -= 1
                # The same mistake can give different answers when ties are broken differently.
                either -= theirs is not None and answer.judge.has_ties(answer.call)
            if alike < least_alike or alike < least_share * either:
                break
        else:
            ranked.setdefault((alike, alike / max(either, 1), suspect.own), []).append(suspect)
    best = ranked[max(ranked)] if ranked and wrong else []
    return best[0] if len({suspect.mistake for suspect in best}) == 1 else None
