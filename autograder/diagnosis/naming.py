"""Names a mistake by behaviour: the student's function answers as a faulty variant does."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from autograder.checks.call import Call, rounded
from autograder.checks.judge import Answer

#: A few disagreements are allowed: where a faulty function meets a tie, its answer is its own.
LEAST_SHARE, LEAST_ALIKE = 0.8, 2


@dataclass(frozen=True)
class Suspect:
    #: None for a wrong function that has no name, such as one that returns a constant.
    mistake: str | None
    #: Its answer to a call, or None if that answer is right.
    wrong_answer: Callable[[Call], Answer | None]
    #: Whether the mistake belongs to this task, rather than to one that the master's version calls.
    own: bool = True


def identify(answers: list[Answer], suspects: Sequence[Suspect]) -> Suspect | None:
    """The suspect that fits best, or None if none fits well or two mistakes fit equally.

    The fit is the share, of the calls that either gets wrong, that both get wrong alike.
    """
    wrong = [answer for answer in answers if not answer.is_right()]
    if len(wrong) < LEAST_ALIKE:
        return None
    ordered = wrong + [answer for answer in answers if answer.is_right()]
    # A perfect fit cannot be beaten, and most suspects fall at the first call when it is asked for.
    for own in (True, False):
        perfect = []
        for suspect in suspects:
            if suspect.own == own and _fit(suspect, ordered, len(wrong), 1, len(wrong)):
                if suspect.mistake is None:
                    return None
                perfect.append(suspect)
        if perfect:
            return _only(perfect)

    ranked: dict[tuple[int, float, bool], list[Suspect]] = {}
    for suspect in suspects:
        if fit := _fit(suspect, ordered, len(wrong), LEAST_SHARE, LEAST_ALIKE):
            ranked.setdefault((*fit, suspect.own), []).append(suspect)
    return _only(ranked[max(ranked)]) if ranked else None


def _fit(
    suspect: Suspect, answers: list[Answer], wrong: int, least_share: float, least_alike: int
) -> tuple[int, float] | None:
    """How many calls are wrong alike, and their share. The `wrong` answers come first."""
    alike = either = wrong
    for position, answer in enumerate(answers):
        theirs = suspect.wrong_answer(answer.call)
        if position >= wrong:
            either += theirs is not None
        elif theirs is None or not answer.is_same_as(theirs):
            alike -= 1
            # The same mistake can give different answers when ties are broken differently.
            either -= theirs is not None and answer.judge.has_ties(answer.call)
        if alike < least_alike or alike < least_share * either:
            return None
    return alike, alike / either


def is_refuted(suspect: Suspect, answers: list[Answer]) -> bool:
    """Whether most of the calls that the mistake would spoil were answered well."""
    spoilt = [answer for answer in answers if suspect.wrong_answer(answer.call) is not None]
    return 2 * sum(answer.is_right() for answer in spoilt) > len(spoilt)


def _only(best: list[Suspect]) -> Suspect | None:
    return best[0] if len({suspect.mistake for suspect in best}) == 1 else None


def identify_two(
    answers: list[Answer], suspects: Sequence[Suspect], least: int = LEAST_ALIKE
) -> list[Suspect]:
    """Two mistakes, each of which accounts for the calls that the other leaves alone."""
    right = [answer.call for answer in answers if answer.is_right()]
    wrong = [answer for answer in answers if not answer.is_right()]
    effects = {
        suspect: [_effect(answer, suspect) for answer in wrong]
        for suspect in suspects
        if suspect.mistake
        and all(suspect.wrong_answer(call) is None for call in right)
        and any(suspect.wrong_answer(answer.call) is None for answer in wrong)
    }
    pairs: dict[frozenset[str | None], list[Suspect]] = {}
    for a, b in combinations(effects, 2):
        seen = Counter(zip(effects[a], effects[b], strict=True))
        is_refuted = any(seen[pair] for pair in ((None, None), (False, None), (None, False)))
        alone = min(seen[True, None], seen[None, True])
        if a.mistake != b.mistake and not is_refuted and alone >= least:
            pairs.setdefault(frozenset({a.mistake, b.mistake}), [a, b])
    return next(iter(pairs.values())) if len(pairs) == 1 else []


def _effect(wrong: Answer, suspect: Suspect) -> bool | None:
    """None if the mistake alone leaves this call right; else whether it gives the same answer."""
    theirs = suspect.wrong_answer(wrong.call)
    return None if theirs is None else are_alike(wrong, theirs)


def are_alike(answer: Answer, other: Answer) -> bool:
    """Two answers of the wrong shape must be the very same, or any rubbish would do."""
    if answer.fits or other.fits or answer.reply.outcome != "returned":
        return answer.is_same_as(other)
    return repr(rounded(answer.reply.value, 6)) == repr(rounded(other.reply.value, 6))
