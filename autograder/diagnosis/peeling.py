"""Peels one task's slips apart: once one is named or mended, it looks for the next."""

from collections.abc import Callable
from itertools import islice

from autograder.checks.call import Call
from autograder.checks.judge import Answer
from autograder.diagnosis.findings import Account, Finding
from autograder.diagnosis.mending import Mend
from autograder.diagnosis.naming import Suspect, are_alike, identify, identify_two
from autograder.diagnosis.signs import FLOAT_AS_INDEX, lead, plain_sign
from autograder.diagnosis.trials import STEPS, Edits

MOST_IN_A_TASK = 4
CONFIRMATIONS = 5
#: While another slip stays unmended, an edit needs so many right calls, and such odds, to count.
LEAST_FIXED, LEAST_ODDS = 4, 5.5
#: Before a loop is called endless, it gets this many times the usual steps.
PATIENCE = 5


def peel(account: Account) -> None:
    left = len(account.wrong(account.edits))
    for finding in account.inherited:
        finding.shares[account.task] += max(0, len(account.wrong(account.without(finding))) - left)
    _take_plain_signs(account)
    if not account.evidence(account.edits, account.calls):
        return
    for suspect in _newly_named(account):
        _place(account, suspect)
    if not account.brief.is_explained:
        _take_the_rest(account)
    for finding in account.found:
        _name(account, finding)
    found, account.found = account.found, []
    for finding in found:
        account.add(finding)


def _take_plain_signs(account: Account) -> None:
    draft = account.trials.draft
    for _ in range(MOST_IN_A_TASK):
        seen = {a: sign for a in account.wrong(account.edits) if (sign := plain_sign(draft, a))}
        if not seen:
            return
        failure, (kind, line, edit) = next(iter(seen.items()))
        if not edit or any(map(edit.clashes_with, account.edits)):
            edit, account.aside[kind] = None, account.edits
        finding = Finding(account.task, kind, line, edit, failure=failure, is_plain=True)
        finding.shares[account.task] = sum(sign.kind == kind for sign in seen.values())
        account.add(finding)


def _newly_named(account: Account) -> list[Suspect]:
    """All that are named become pending. Those that an earlier task has shown stay so."""
    named = account.brief.known or _identified(account, account.edits) or _two_identified(account)
    earlier = {finding.mistake: finding for finding in account.earlier}
    for suspect in named:
        if suspect.mistake in earlier:
            earlier[suspect.mistake].shares[account.task] += 1
    account.pending = list(named)
    return [suspect for suspect in named if suspect.mistake not in earlier]


def _identified(
    account: Account, edits: Edits, keeps: Callable[[Call], bool] = lambda call: True
) -> list[Suspect]:
    brief = account.brief
    answers = account.evidence(edits, list(filter(keeps, account.calls)))
    first = identify(answers, brief.suspects)
    if not (first and first.mistake):
        return []
    # The calls are few, and chosen to be odd. The suspect must predict ordinary ones too.
    predicted = (c for c in brief.fresh if first.wrong_answer(c) is not None and keeps(c))
    answers += account.evidence(edits, list(islice(predicted, CONFIRMATIONS)))
    second = identify(answers, brief.suspects)
    is_named = second and second.mistake == first.mistake and not brief.refutes(second)
    return [second] if second and is_named else []


def _two_identified(account: Account) -> list[Suspect]:
    brief, edits = account.brief, account.edits
    if not identify_two(account.evidence(edits, account.calls), brief.suspects, least=1):
        return []
    return identify_two(account.evidence(edits, account.calls + brief.fresh), brief.suspects)


def _place(account: Account, suspect: Suspect) -> None:
    """Find the line of a named mistake, by an edit that leaves just the other mistakes."""

    def shows(answer: Answer) -> bool:
        theirs = suspect.wrong_answer(answer.call)
        return theirs is not None and are_alike(answer, theirs)

    account.pending.remove(suspect)
    finding, mend = Finding(account.task, suspect=suspect), None
    if (first := account.next_wrong(account.edits)) is not None:
        wrong = account.wrong(account.edits)
        alike = sorted(filter(shows, wrong), key=lambda answer: not answer.fits)
        failure = finding.failure = account.smallest(alike[0], shows) if alike else first
        finding.shares[account.task] = len(alike) or len(wrong)
        mender = account.mender()
        mend = mender.find(failure.call)
        if mend and (not mend.left or _is_its_doing(mend, suspect)):
            _take_mend(finding, mend, failure)
        elif sign := lead(mender, mender.sights(failure.call)[0], alike):
            finding.kind, finding.line = sign.kind, sign.line
    account.found.append(finding)
    if not (finding.edit and mend and not mend.left):
        account.pending.append(suspect)


def _take_mend(finding: Finding, mend: Mend, failure: Answer) -> None:
    finding.edit, finding.line, finding.kind = mend.edit, mend.edit.line, mend.edit.kind
    # `int()` and `//` mend more than an index.
    if not FLOAT_AS_INDEX.search(failure.reply.message):
        finding.kind = "rounding" if finding.kind == "float index" else finding.kind
    elif any("//" in splice[-1] for splice in mend.edit.splices):
        finding.kind = "float index"


def _is_its_doing(mend: Mend, suspect: Suspect) -> bool:
    """Whether an edit that leaves some calls wrong mends those that the mistake spoils."""
    fixed = sum(suspect.wrong_answer(call) is not None for call in mend.fixed)
    left = sum(suspect.wrong_answer(call) is not None for call in mend.left)
    return fixed == len(mend.fixed) and fixed >= max(LEAST_FIXED, left)


def _take_the_rest(account: Account) -> None:
    """Mend after mend. One that leaves wrong answers is believed if the next ones finish."""
    chain: dict[Finding, Mend] = {}
    while account.next_wrong(account.edits) is not None:
        _take_plain_signs(account)
        if (wrong := account.next_wrong(account.edits)) is None:
            break
        failure = account.smallest(wrong)
        mend = account.mender().find(failure.call) if len(chain) < MOST_IN_A_TASK else None
        if not mend:
            while chain and not _stands_alone(account, *(last := chain.popitem())):
                account.found.remove(last[0])
                failure = failure if last[0].failure is None else last[0].failure
            _leave_unmended(account, failure)
            return
        finding = Finding(account.task, failure=failure)
        finding.shares[account.task] = len(mend.fixed)
        _take_mend(finding, mend, failure)
        account.found.append(finding)
        chain[finding] = mend
    for finding in list(chain)[:-1]:
        if not account.wrong(account.without(finding), account.calls + account.brief.fresh):
            account.found.remove(finding)


def _stands_alone(account: Account, finding: Finding, mend: Mend) -> bool:
    """An edit that only makes up for another slip is unlikely, or alters every answer."""
    before = account.trials.answers(account.without(finding), mend.left)
    after = account.trials.answers(account.edits, mend.left)
    is_apart = any(map(are_alike, before, after)) or not all(a.fits for a in (*before, *after))
    is_likely = len(mend.fixed) >= LEAST_FIXED and mend.edit.odds >= LEAST_ODDS
    still_loops = any(answer.outcome == "timeout" for answer in after)
    if not mend.left or (is_likely and is_apart and not still_loops):
        return True
    _name(account, finding)
    return bool(finding.suspect and _is_its_doing(mend, finding.suspect))


def _leave_unmended(account: Account, failure: Answer) -> None:
    # The same mistake can give other answers in code of another shape.
    if account.is_touched(failure.call):
        others = [a for a in account.wrong(account.edits) if not account.is_touched(a.call)]
        if not others:
            return
        failure = account.smallest(others[0], lambda answer: not account.is_touched(answer.call))
    [sight] = account.trials.watch(account.edits, [failure.call])
    if sight.circuit:
        [sight] = account.trials.watch(account.edits, [failure.call], PATIENCE * STEPS)
        if account.is_good(failure := sight.answer):
            return
    finding = Finding(account.task, failure=failure)
    if sign := lead(account.mender(), sight):
        finding.kind, finding.line = sign.kind, sign.line
    finding.shares[account.task] = len(account.wrong(account.edits)) or 1
    account.add(finding)


def _name(account: Account, finding: Finding) -> None:
    """By how the code behaves with this slip alone in it."""

    def is_clear(call: Call) -> bool:
        if finding.edit:
            return account.trials.answer(account.edits, call).is_right()
        return not account.is_touched(call)

    if not (finding.suspect or finding.is_plain) and (account.edits or account.pending):
        named = _identified(account, account.without(finding), is_clear)
        finding.suspect = named[0] if named else None
