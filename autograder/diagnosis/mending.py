"""Searches for one small edit that makes wrong answers right, the likeliest edits first."""

import ast
import heapq
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, islice

from autograder.checks.call import Call
from autograder.checks.judge import Answer
from autograder.diagnosis.edits.additions import additions
from autograder.diagnosis.edits.draft import Edit, Spot, defined_by, names_in
from autograder.diagnosis.edits.expressions import changes, exchanges
from autograder.diagnosis.edits.scope import Scope
from autograder.diagnosis.edits.statements import rewrites
from autograder.diagnosis.trials import Edits, Sight, Trials
from autograder.sandbox.limit import SMALL_ROWS

BATCH = 10
#: If no edit mends every call, so many of those that mend the first are tried on all.
MOST_HOPEFUL = 6
#: How many wrong calls, and how many right ones, are watched to see which lines they run.
WATCHED = 4
#: An edit is taken not to end after this many times the steps of the wrong code, or LEAST_STEPS.
STEPS_TIMES, LEAST_STEPS, MOST_STEPS = 4, 1500, 6000
#: No edit of a statement has higher odds than the first, and no addition than the second.
BEST_ODDS, BEST_ADDITION = 12, 5
#: How much less a line is suspected if a task that passes uses it, or is it.
IF_SHARED, IF_PASSED = 0.25, 0.04


@dataclass
class Mend:
    edit: Edit
    #: The calls that it makes right, and those that are still wrong. It spoils none.
    fixed: list[Call]
    left: list[Call]


@dataclass
class Mender:
    """For one task, in code that already has the `base` edits."""

    trials: Trials
    base: Edits
    calls: list[Call]
    #: These play no part in the search, and only confirm what it finds.
    fresh: list[Call]
    is_good: Callable[[Answer], bool]
    #: For each task that passes, calls on which it must go on passing.
    passing: dict[str, Callable[[], list[Call]]]
    #: Of the usual allowance.
    share: float = 1

    def find(self, target: Call) -> Mend | None:
        """One that leaves nothing wrong, or else the best there is when the allowance is spent."""
        trials, until, partial = self.trials, self.trials.limit(self.share), []
        sights = self.sights(target)
        steps = _steps_allowed(sights)
        size = max(1, min(BATCH, BATCH * MOST_STEPS // steps))
        ranked, hopeful = self._ranked(sights), []
        wrong, right = self._sorted()
        # The call that last refuted an edit is likely to refute the next.
        hurdles = [a.call for a in (*reversed(wrong), *reversed(right)) if a.call is not target]
        hurdles.sort(key=lambda call: call.rows > SMALL_ROWS)
        while trials.effort < until and (batch := list(islice(ranked, size))):
            runs = trials.each([(*self.base, edit) for edit in batch], [target], steps)
            for edit in (
                e for e, [answer] in zip(batch, runs, strict=True) if self.is_good(answer)
            ):
                hopeful.append(edit)
                if self._clears(edit, hurdles) and (mend := self.measure(edit, target)):
                    if not mend.left:
                        return mend
                    partial.append(mend)
        for edit in hopeful[:MOST_HOPEFUL] if not partial else ():
            partial += filter(None, [self.measure(edit, target)])
        return max(partial, key=lambda mend: len(mend.fixed), default=None)

    def _clears(self, edit: Edit, hurdles: list[Call]) -> bool:
        for calls in (hurdles[:1], hurdles[1:3], hurdles[3:]):
            for answer in self.trials.answers((*self.base, edit), calls):
                if not self.is_good(answer):
                    hurdles.sort(key=lambda call: call.pickled != answer.call.pickled)
                    return False
        return True

    def sights(self, target: Call) -> list[Sight]:
        """Of the target first, then of a few other calls."""
        wrong, right = self._sorted()
        ending = [a.call for a in wrong if a.outcome not in ("timeout", "skipped")]
        calls = [target, *ending[: WATCHED - 1], *(a.call for a in right[:WATCHED])]
        return self.trials.watch(self.base, list({c.pickled: c for c in calls}.values()))

    def measure(self, edit: Edit, target: Call) -> Mend | None:
        """None if it spoils a call, or seems to fit the target alone."""
        trials, edits = self.trials, (*self.base, edit)
        wrong, right = self._sorted()
        others = [a.call for a in wrong if a.call.pickled != target.pickled]
        few = [a.call for a in right[-2:]] + others[:: max(1, len(others) // 3)][:3]
        fixed: dict[bytes, Call] = {target.pickled: target}
        left: dict[bytes, Call] = {}
        for calls in (few, self.calls, self.fresh):
            after = trials.answers(edits, calls)
            still = [answer.call for answer in after if not self.is_good(answer)]
            if any(map(self.is_good, trials.answers(self.base, still))):
                return None
            left |= {call.pickled: call for call in still}
            if calls is few and len(left) >= 3:
                return None
        if not self._spares_others(edit):
            return None
        tried = self.calls + self.fresh * bool(left)
        for before in trials.answers(self.base, tried):
            if not self.is_good(before) and before.call.pickled not in left:
                fixed[before.call.pickled] = before.call
        return Mend(edit, list(fixed.values()), list(left.values()))

    def _sorted(self) -> tuple[list[Answer], list[Answer]]:
        answers = self.trials.answers(self.base, self.calls)
        return [a for a in answers if not self.is_good(a)], [a for a in answers if a.is_right()]

    def _spares_others(self, edit: Edit) -> bool:
        draft, trials = self.trials.draft, self.trials
        changed = set(defined_by(spot.top)) if (spot := draft.spot_at(edit.line)) else set()
        for task, calls in self.passing.items():
            if changed & draft.reach([task]):
                after = trials.answers((*self.base, edit), calls())
                wrong = [answer.call for answer in after if not answer.is_right()]
                if any(answer.is_right() for answer in trials.answers(self.base, wrong)):
                    return False
        return True

    def _ranked(self, sights: list[Sight]) -> Iterator[Edit]:
        """A statement's edits are written only when the best of them could be next."""
        kinds: dict[str, set[str]] = {}
        for name, kind in (pair for sight in sights for pair in sight.kinds):
            kinds.setdefault(name, set()).add(kind)
        scopes: dict[ast.stmt, Scope] = {}
        order = count()
        queue: list[tuple[float, int, Edit | tuple[Spot, float, bool]]] = []
        # Between equals, the later line: it may have been copied from the earlier one.
        for spot, weight in reversed(self._suspicion(sights).items()):
            queue.append((-weight * BEST_ODDS, next(order), (spot, weight, False)))
            queue.append((-weight * BEST_ADDITION, next(order), (spot, weight, True)))
        heapq.heapify(queue)
        seen = set()
        while queue:
            if isinstance(item := heapq.heappop(queue)[2], Edit):
                if item.splices not in seen and not any(map(item.clashes_with, self.base)):
                    seen.add(item.splices)
                    yield item
                continue
            spot, weight, adds = item
            if spot.top not in scopes:
                scopes[spot.top] = Scope(self.trials.draft, spot.top, kinds)
            for edit in _edits_of(scopes[spot.top], spot, adds):
                if edit.odds:
                    heapq.heappush(queue, (-weight * edit.odds, next(order), edit))

    def _suspicion(self, sights: list[Sight]) -> dict[Spot, float]:
        """A statement that wrong calls run and right ones do not is suspected most."""
        draft, target = self.trials.draft, sights[0]
        wrong = [sight for sight in sights if not self.is_good(sight.answer)]
        shared, used = draft.reach(self.passing), draft.reach([target.answer.call.task])
        stop = None if target.answer.fits else draft.spot_at(target.answer.reply.line)
        weights = {}
        for spot in draft.spots:
            names = set(defined_by(spot.top))
            if isinstance(spot.top, ast.Assign | ast.AnnAssign):
                weight = 1.0 * bool(names & used)
            elif _ran(spot, target):
                ran = sum(_ran(spot, sight) for sight in sights)
                share = sum(_ran(spot, sight) for sight in wrong)
                weight = (share / math.sqrt(ran * max(len(wrong), 1))) ** 3
            else:
                # A line that is never reached may stand in the wrong place.
                weight = 0.15 * bool(spot.outer and _ran(spot.outer, target))
            weight *= IF_PASSED if names & {*self.passing} else IF_SHARED if names & shared else 1
            if target.circuit:
                weight *= 3 if target.circuit.intersection(spot.lines) else 1
            elif stop:
                weight *= 8 if spot is stop else 2.5 if _feeds(spot, stop) else 1
            if weight:
                weights[spot] = weight
        return weights


def _steps_allowed(sights: list[Sight]) -> int:
    """Judged by the target, or if that never ends, by the longest call that does."""
    ended = [sight.steps for sight in sights if sight.answer.fits]
    usual = sights[0].steps if not sights[0].circuit else max(ended, default=MOST_STEPS)
    most = MOST_STEPS + usual * (not sights[0].circuit)
    return min(max(STEPS_TIMES * usual, LEAST_STEPS), most)


def _ran(spot: Spot, sight: Sight) -> bool:
    if isinstance(spot.node, ast.FunctionDef):
        return not sight.lines.isdisjoint(range(spot.node.lineno, (spot.node.end_lineno or 0) + 1))
    return not sight.lines.isdisjoint(spot.lines)


def _feeds(spot: Spot, stop: Spot) -> bool:
    """Whether it sets a name that the other reads, or decides whether the other runs."""
    targets = getattr(spot.node, "targets", None) or [getattr(spot.node, "target", None)]
    read = getattr(stop.node, "test", None) or getattr(stop.node, "iter", None) or stop.node
    sets = any(target and names_in(target) & names_in(read) for target in targets)
    return spot.top is stop.top and (sets or spot is stop.outer)


def _edits_of(scope: Scope, spot: Spot, adds: bool) -> Iterator[Edit]:
    if not adds:
        yield from rewrites(scope, spot)
    if not (isinstance(spot.node, ast.Raise) or scope.text(spot.node).startswith("print(")):
        nodes = scope.expressions(spot)
        if adds:
            yield from exchanges(scope, nodes)
        for node in nodes:
            yield from (additions if adds else changes)(scope, node)
