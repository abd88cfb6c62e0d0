"""Slips that any lab can have, and lines that can be pointed at with no mend to confirm them."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.checks.judge import Answer
from autograder.diagnosis.edits.draft import Draft, Edit, Spot, defined_by
from autograder.diagnosis.edits.scope import Scope
from autograder.diagnosis.edits.statements import (
    LOOPS,
    changed_while_looped_over,
    printed_to_returned,
)
from autograder.diagnosis.mending import WATCHED, Mender
from autograder.diagnosis.trials import Sight
from autograder.sandbox.loader import SCRIPT_ONLY

FLOAT_AS_INDEX = re.compile(
    r"must be integers.*float|float.*cannot be interpreted as an integer|non-int of type '.*float"
    r"|^IndexError: (only integers|arrays used as indices)|slice indices must be integers"
)
#: These are nearly always raised at the very line that is wrong. Most others are raised later.
AT_THE_FAULT = re.compile(
    r"NameError|AttributeError: module|TypeError: .*(\(\) (missing|takes|got)|is not callable)"
    r"|TypeError: only (0-dimensional|length-1|size-1) arrays"
    r"|TypeError: 'int' object is not iterable"
)


class Sign(NamedTuple):
    #: A key of `wording.NAMES` or `wording.HINTS`.
    kind: str
    line: int | None
    #: What takes it out of the way, so that a slip behind it can be seen.
    edit: Edit | None = None


def plain_sign(draft: Draft, answer: Answer) -> Sign | None:
    """A cause that the failure itself shows beyond doubt."""
    reply = answer.reply
    if answer.outcome == "unavailable" and reply.need:
        return Sign("unavailable", reply.need.line)
    if answer.outcome == "syntax_error":
        return Sign("syntax error", reply.line)
    if fault := draft.broken_in(answer.call.task):
        return Sign("syntax error", fault.line)
    if answer.outcome in ("memory", "crashed", "missing", "not_started", "borrowed"):
        return Sign(f"no answer: {answer.outcome}", None)
    if reply.message.endswith(SCRIPT_ONLY):
        return Sign("main guard", reply.line)
    if "NotImplementedError" in reply.kinds:
        spot = draft.spot_at(reply.line)
        if spot and isinstance(spot.node, ast.Raise) and spot.node is not spot.block[-1]:
            edit = Scope(draft, spot.top, {}).put(spot.node, "pass", "raise left", 1)
            return Sign("raise left", reply.line, edit)
        return Sign("unfinished", reply.line)
    if reply.outcome == "returned" and reply.value is None:
        return _printing(draft, answer.call.task)
    return None


def lead(mender: Mender, target: Sight, alike: Sequence[Answer] = ()) -> Sign | None:
    """For a call that no edit mends. `alike` are known to go wrong through the same slip."""
    draft, reply = mender.trials.draft, target.answer.reply
    if target.circuit:
        return Sign("endless", loop_of(draft, target))
    spot = draft.spot_at(reply.line)
    # In code that other tasks pass with, an error is more likely the caller's doing.
    is_proven = bool(spot and draft.reach(mender.passing).intersection(defined_by(spot.top)))
    if reply.outcome == "raised" and FLOAT_AS_INDEX.search(reply.message) and not is_proven:
        used = (
            {node.id for node in ast.walk(spot.node) if isinstance(node, ast.Name)} if spot else ()
        )
        if "float" in reply.message or any((name, "float") in target.kinds for name in used):
            return Sign("float index", reply.line)
    if reply.outcome == "raised" and AT_THE_FAULT.match(reply.message) and not is_proven:
        return Sign("error", reply.line)
    for spot in draft.spots:
        if isinstance(spot.node, ast.For) and spot.node.lineno in target.lines:
            edit = changed_while_looped_over(Scope(draft, spot.top, {}), spot.node)
            if (
                edit
                and not any(map(edit.clashes_with, mender.base))
                and _matters(mender, edit, [target.answer, *alike])
            ):
                return Sign("changed in loop", edit.line)
    return _by_contrast(mender, target)


def _by_contrast(mender: Mender, target: Sight) -> Sign | None:
    """What happens in every wrong call, and in none of several right ones."""
    sights = mender.sights(target.answer.call)
    wrong = [sight for sight in sights if not mender.is_good(sight.answer)]
    right = [sight for sight in sights if sight.answer.is_right()]
    if len(right) < WATCHED:
        return None
    nan_lines = {sight.nan_line for sight in wrong}
    if target.nan_line and len(nan_lines) == 1 and not any(sight.nan_line for sight in right):
        return Sign("first nan", target.nan_line)
    lines = target.lines.intersection(*(s.lines for s in wrong)).difference(
        *(s.lines for s in right)
    )
    match [*{mender.trials.draft.spot_at(line) for line in lines}]:
        # Under any other condition, the fault may as well be in the condition.
        case [
            Spot(outer=Spot(node=ast.If(ast.Compare(comparators=[ast.Constant(str())])))) as spot
        ]:
            return Sign("one case", spot.node.lineno) if wrong[2:] else None
    return None


def loop_of(draft: Draft, sight: Sight) -> int | None:
    """The innermost loop that holds all the lines to which a call kept coming back."""
    first, last = min(sight.circuit), max(sight.circuit)
    spot = draft.spot_at(first)
    for each in (spot, *spot.around()) if spot else ():
        if isinstance(each.node, LOOPS) and last <= (each.node.end_lineno or 0):
            return each.node.lineno
    return None


def _matters(mender: Mender, edit: Edit, wrong: list[Answer]) -> bool:
    """Whether it changes one of these answers."""
    after = mender.trials.answers((*mender.base, edit), [answer.call for answer in wrong])
    return any(new.fits and not new.is_same_as(old) for old, new in zip(wrong, after, strict=True))


def _printing(draft: Draft, task: str) -> Sign | None:
    """A function that ends by printing, and returns nothing."""
    function = next((top for top in reversed(draft.tops) if getattr(top, "name", "") == task), None)
    if not isinstance(function, ast.FunctionDef):
        return None
    scope = Scope(draft, function, {})
    ends = {*_endings(function.body), *(n for n in scope.nodes if isinstance(n, ast.Return))}
    edits = sorted(filter(None, (printed_to_returned(scope, end) for end in ends)))
    if not edits:
        return None
    splices = tuple(splice for edit in edits for splice in edit.splices)
    return Sign("print", edits[0].line, edits[0]._replace(splices=splices))


def _endings(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    if block and isinstance(block[-1], ast.If):
        yield from (*_endings(block[-1].body), *_endings(block[-1].orelse))
    else:
        yield from block[-1:]
