"""Finds the catalogued mistakes that answer the hidden calls just as a student's code does."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice, product

from autograder.checks.judge import Answer
from autograder.course.mistakes import Variant
from autograder.diagnosis.naming import are_alike
from autograder.grading.faulty_master import Edits, FaultyMaster
from autograder.grading.variants import Variants

#: Short of an exact fit, this share of the calls that either gets wrong must be wrong alike.
LEAST_SHARE = 0.8
#: How many right and wrong answers a mistake is tried on, before it is tried in pairs.
SAMPLE = 4
#: How many ways of making the known mistakes are tried: alone, and with one more mistake.
MOST_WAYS, FEW_WAYS = 50, 4


@dataclass(frozen=True)
class Match:
    master: FaultyMaster
    #: Whether every answer is the same, and not only most.
    is_exact: bool
    #: Whether the evidence is enough to name the mistakes, and no other fits as well.
    is_sure: bool
    #: The arguments of the calls that it accounts for.
    calls: frozenset[bytes]

    @property
    def variants(self) -> Edits:
        return tuple(variant for variant in self.master.edits if variant.mistake)


def find_matches(
    variants: Variants, task: str, answers: list[Answer], known: Edits
) -> list[list[Match]]:
    """Groups of matches, each of which fit equally well."""
    matcher = Matcher(variants, task, answers, known)
    groups = matcher.matches()
    returned = [answer for answer in answers if answer.reply.outcome == "returned"]
    if not groups and len(returned) < len(answers):
        # A case that is unfinished must not hide the mistake in those that are written.
        groups = Matcher(variants, task, returned, known).matches()
    return [list(filter(matcher.is_borne_out, group)) for group in groups]


class Matcher:
    """For one task of one student."""

    def __init__(self, variants: Variants, task: str, answers: list[Answer], known: Edits) -> None:
        """`known` are the variants that earlier tasks were found to match."""
        self.variants, self.task, self.known = variants, task, known
        smallest_first = sorted(answers, key=lambda answer: answer.call.rows)
        self.wrong = [answer for answer in smallest_first if not answer.is_right()]
        self.right = [answer for answer in smallest_first if answer.is_right()]
        # Most candidates fall at a small wrong answer, and the large calls take longest.
        self.answers = list(dict.fromkeys([*self.wrong[:SAMPLE], *smallest_first]))
        self.routes = [(), *((route,) for route in variants.routes if route.task == task)]

    def matches(self) -> list[list[Match]]:
        """Fewer mistakes, and known ones, are tried first."""
        if not self.shows_work():
            return []
        known = list(self._known())
        if found := self._exact(known) or self._near(known, least=1):
            return [found]
        singles, more = list(self._singles()), list(self._known_and_one())
        exact = self._exact(singles) or self._exact(more)
        # Short of an exact fit, a further mistake of an earlier task's would be a guess.
        rough = [*singles, *(edits for edits in more if edits[-1].task == self.task)]
        exact = exact or self._near(rough, least=1) or self._exact(self._pairs())
        # What looks like a new mistake may be an old one, met by code of another shape.
        near = self._near(known if exact else [*known, *rough])
        return [group for group in (exact, near or self._in_part(known)) if group]

    def of_known(self) -> list[Match]:
        """For mistakes that other tasks have shown, raising on just the same calls is enough."""
        raises = any(answer.reply.outcome == "raised" for answer in self.wrong)
        return self._exact(self._known()) if (raises and self.right) or self.shows_work() else []

    def _exact(self, candidates: Iterable[Edits]) -> list[Match]:
        """One for each set of mistakes that fits."""
        fits: dict[frozenset[str | None], FaultyMaster] = {}
        for master in self._masters(candidates):
            mistakes = frozenset(variant.mistake for variant in master.edits) - {None}
            if mistakes not in fits and self._is_exact(master):
                fits[mistakes] = master
        return self._as_matches(list(fits.values()), is_exact=True)

    def _near(self, candidates: Iterable[Edits], least: float = LEAST_SHARE) -> list[Match]:
        shares = {master: self._share(master, least) for master in self._masters(candidates)}
        best = max(shares.values(), default=0)
        return self._as_matches([m for m, share in shares.items() if share == best > 0], False)

    def _in_part(self, known: list[Edits]) -> list[Match]:
        """A mistake that is already known accounts for the calls on which it agrees."""
        return [
            Match(master, False, True, frozenset(a.call.pickled for a in alike + self.right))
            for master in self._masters(known)
            if (alike := [a for a in self.wrong if are_alike(a, master.answer(a.call))])
        ]

    def shows_work(self) -> bool:
        """An error says nothing of the code behind it, and nor does an idle answer."""
        answers = self.answers
        mostly_answers = 2 * len(_returned(answers)) >= len(answers)
        return (
            bool(self.wrong)
            and _vary(_returned(answers if mostly_answers else self.wrong))
            and not any(map(self._is_exact, self._idle))
        )

    def is_borne_out(self, match: Match) -> bool:
        """A mistake may make most answers idle ones, such as all noise, and those prove nothing."""
        if match.is_exact and len(match.calls) == len(self.answers):
            return True
        agreements = [
            _agrees(answer, match.master)
            for answer in self.answers
            if (theirs := match.master.answer(answer.call)).reply.outcome == "returned"
            and not any(are_alike(theirs, idle.answer(answer.call)) for idle in self._idle)
        ]
        return 2 * sum(agreements) > len(agreements)

    @cached_property
    def _idle(self) -> list[FaultyMaster]:
        idle = ((v,) for v in self.variants.all if v.task == self.task and not v.mistake)
        return list(self._masters(idle))

    def _known(self) -> Iterator[Edits]:
        for route in self.routes:
            yield from ((*route, *way) for way in islice(self._ways(route), MOST_WAYS))

    def _singles(self) -> Iterator[Edits]:
        return (edits for r in self.routes for v in self._showing(r) for edits in self._by(r, v))

    def _known_and_one(self) -> Iterator[Edits]:
        known = {variant.mistake for variant in self.known}
        for route in self.routes:
            others = [variant for variant in self._showing(route) if variant.mistake not in known]
            for way in islice(self._ways(route), FEW_WAYS):
                yield from (edits for other in others for edits in self._by(route, *way, other))

    def _pairs(self) -> Iterator[Edits]:
        """There are thousands, so what each mistake does alone rules most of them out."""
        for route in self.routes:
            effects = {}
            for variant in self._showing(route):
                master = self.variants.master(*route, variant)
                if sum(not _agrees(answer, master) for answer in self.right[:SAMPLE]) < SAMPLE:
                    effects[variant] = [_effect(answer, master) for answer in self.wrong[:SAMPLE]]
            for a, b in combinations(effects, 2):
                if a.mistake != b.mistake and _may_add_up(effects[a], effects[b]):
                    yield from self._by(route, a, b)

    def _showing(self, route: Edits) -> list[Variant]:
        return self.variants.showing_in(self.task, *route)

    def _ways(self, route: Edits) -> Iterator[Edits]:
        """The known mistakes may be made here as other variants. Those found come first."""
        variants = [
            sorted(
                (v for v in self._showing(route) if v.mistake == found.mistake), key=found.__ne__
            )
            for found in self.known
        ]
        return filter(None, product(*filter(None, variants)))

    def _by(self, route: Edits, *variants: Variant) -> Iterator[Edits]:
        """A new mistake is sought by another route only if the master's own does not meet it."""
        if not route or any(variant not in self._showing(()) for variant in variants):
            yield *route, *variants

    def _masters(self, candidates: Iterable[Edits]) -> Iterator[FaultyMaster]:
        masters = (self.variants.master(*edits) for edits in dict.fromkeys(candidates))
        return (master for master in masters if master.loads)

    def _is_exact(self, master: FaultyMaster) -> bool:
        return all(_agrees(answer, master) for answer in self.answers)

    def _share(self, master: FaultyMaster, least: float) -> float:
        """Of the calls that either gets wrong, the share that are wrong alike. 0 is no fit.

        The same mistake gives other answers where ties are broken differently, so `least` is the
        share that is needed without those calls.
        """
        alike = either = len(self.wrong)
        tied = 0
        for answer in self.answers:
            if not _agrees(answer, master):
                alike -= not answer.is_right()
                either += answer.is_right()
                tied += answer.judge.has_ties(answer.call)
                if alike < max(2, either / 2, least * (either - tied)):
                    return 0
        return alike / either

    def _as_matches(self, masters: list[FaultyMaster], is_exact: bool) -> list[Match]:
        known = {variant.mistake for variant in self.known} | {None}
        news = {master: frozenset(v.mistake for v in master.edits) - known for master in masters}
        # A mistake of this task is likelier than a copy of an earlier task's that acts the same.
        ranks = {
            master: (
                len(new),
                sum(self.variants.mistakes[id].task != self.task for id in new if id),
            )
            for master, new in news.items()
        }
        best = [master for master in masters if ranks[master] == min(ranks.values())]
        is_sure = len({news[master] for master in best}) == 1
        is_sure = is_sure and (len(self.wrong) > 1 or not news[best[0]])
        return [Match(master, is_exact, is_sure, self._covered(master)) for master in best]

    def _covered(self, master: FaultyMaster) -> frozenset[bytes]:
        """One mistake may give other wrong answers in other code. An error is another fault."""
        covered = (a for a in self.answers if a.reply.outcome == "returned" or _agrees(a, master))
        return frozenset(answer.call.pickled for answer in covered)


def _agrees(answer: Answer, master: FaultyMaster) -> bool:
    theirs = master.answer(answer.call)
    if answer.is_right():
        # The same answer need not be judged again.
        return theirs.reply.value == answer.reply.value or theirs.is_right()
    return are_alike(answer, theirs)


def _effect(wrong: Answer, master: FaultyMaster) -> bool | None:
    """None if the mistake alone leaves this call right; else whether it gives the same answer."""
    return None if master.wrong_answer(wrong.call) is None else _agrees(wrong, master)


def _may_add_up(first: list[bool | None], second: list[bool | None]) -> bool:
    """Where only one of two mistakes shows, the pair mostly answers as that one does."""
    shown = [(a, b) for a, b in zip(first, second, strict=True) if (a, b) != (None, None)]
    lone = [a or b for a, b in shown if None in (a, b)]
    return bool(shown) and (len(lone) < SAMPLE - 1 or any(lone))


def _returned(answers: list[Answer]) -> list[object]:
    return [answer.reply.value for answer in answers if answer.reply.outcome == "returned"]


def _vary(values: list[object]) -> bool:
    return any(value != values[0] for value in values)
