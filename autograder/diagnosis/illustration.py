"""Gives each slip a call that it alone spoils."""

from dataclasses import replace
from functools import partial
from itertools import islice

from autograder.checks.call import Call
from autograder.checks.judge import Answer
from autograder.diagnosis.example import Example
from autograder.diagnosis.findings import Account, Finding
from autograder.diagnosis.naming import are_alike
from autograder.diagnosis.signs import loop_of, plain_sign
from autograder.diagnosis.story import tell
from autograder.diagnosis.trials import Edits, Trials
from autograder.diagnosis.wording import AFTER_OTHERS, UNSTEADY

MOST_TRIED = 8
ANSWERED = ("wrong", "raised")


def remembering(account: Account, wrong: Answer) -> Finding | None:
    """The slip, if a call is right when it is pasted and wrong after other calls."""
    trials, finding = account.trials, Finding(account.task, failure=wrong)
    if wrong.outcome not in ANSWERED or not trials.afresh(wrong.call).is_right():
        return None
    finding.shares[account.task] = 1
    finding.example = _prefaced(UNSTEADY, tell(trials.student, wrong))
    for earlier in (wrong.call, *account.calls[:5]):
        if not (answer := trials.afresh(earlier, wrong.call)).is_right():
            finding.kind, finding.line = "remembers", trials.remembered_at(earlier)
            finding.example = tell(trials.student, answer, earlier)
            break
    return finding


def illustrate(account: Account, finding: Finding) -> None:
    """A call that shows it in the code as it is, or else one that will once the rest is mended."""
    trials, others, suspect = account.trials, account.without(finding), finding.suspect
    shown, preface = _candidates(account, finding), AFTER_OTHERS
    for answer in shown:
        if not others or are_alike(trials.answer((), answer.call), answer):
            real = trials.afresh(answer.call) if answer.outcome in ANSWERED else answer
            if not real.is_right():
                finding.failure, finding.example = real, _told(trials, real, others)
                return
            preface = UNSTEADY
    if suspect and not shown:
        theirs = map(suspect.wrong_answer, account.calls)
        shown = list(islice((answer for answer in theirs if answer is not None and answer.fits), 1))
    if shown:
        finding.failure = shown[0]
        finding.example = _prefaced(preface, _told(trials, shown[0], others))


def _candidates(account: Account, finding: Finding) -> list[Answer]:
    failure, others = finding.failure, account.without(finding)
    if failure is not None and finding.is_plain:
        is_worth_it = failure.outcome in ANSWERED
        shows = partial(_showing, account.trials, others, finding.kind)
        return [account.brief.shrunk(failure, shows) if is_worth_it else failure]
    is_only = not (account.found[1:] or others) and account.pending in ([], [finding.suspect])
    if failure is not None and is_only:
        return [failure]
    calls = [*([] if failure is None else [failure.call]), *account.calls, *account.brief.fresh]
    answers = (account.trials.answer(others, call) for call in calls)
    return list(islice(filter(partial(_is_its_alone, account, finding), answers), MOST_TRIED))


def _is_its_alone(account: Account, finding: Finding, answer: Answer) -> bool:
    call, suspect = answer.call, finding.suspect
    if answer.is_right() or answer.outcome == "skipped" or account.is_aside(answer):
        return False
    is_mended = bool(finding.edit) and account.trials.answer(account.edits, call).is_right()
    if not suspect:
        return is_mended or not (finding.edit or account.is_touched(call))
    theirs = suspect.wrong_answer(call)
    if theirs is None or not are_alike(answer, theirs):
        return is_mended and not account.pending
    return is_mended or not account.is_touched(call, but=suspect)


def _showing(trials: Trials, edits: Edits, kind: str, call: Call) -> Answer | None:
    answer = trials.answer(edits, call)
    sign = None if answer.is_right() else plain_sign(trials.draft, answer)
    return answer if sign and sign.kind == kind else None


def _told(trials: Trials, answer: Answer, edits: Edits) -> Example:
    """An endless loop is shown at the loop, and not where it happened to be stopped."""
    if answer.outcome == "timeout" and (sight := trials.watch(edits, [answer.call])[0]).circuit:
        line = loop_of(trials.draft, sight) or answer.reply.line
        answer = replace(answer, reply=replace(answer.reply, line=line))
    return tell(trials.student, answer)


def _prefaced(preface: str, example: Example) -> Example:
    return replace(example, reason=f"{preface} {example.reason}")
