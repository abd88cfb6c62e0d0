"""Puts what an inquiry found into a result, and shares the lost marks among the slips."""

from collections.abc import Collection

from autograder.diagnosis.example import Slip
from autograder.diagnosis.findings import Finding
from autograder.diagnosis.inquiry import Inquiry
from autograder.grading.behaviour import behaviour
from autograder.grading.marking import UNWRITTEN, Marking
from autograder.grading.variants import Variants
from autograder.records.result import Result


def record_slips(inquiry: Inquiry, marking: Marking, variants: Variants, result: Result) -> None:
    prices = {mistake.id: mistake.cost or 0 for mistake in result.mistakes}
    slips: dict[Finding, Slip] = {}
    for finding in inquiry.findings:
        if result.tasks[finding.task].outcome in UNWRITTEN:
            result.tasks[finding.task].example = finding.example
        else:
            slips[finding] = inquiry.slip(finding)
    others = []
    for mistake in result.mistakes:
        if all(slip.mistake != mistake.id for slip in slips.values()):
            # One that was priced by its behaviour is all that is wrong with its task.
            own = [
                slip for slip in slips.values() if slip.task == mistake.task and not slip.mistake
            ]
            if not (own and variants.mistakes[mistake.id].behaviour):
                others.append(Slip(mistake.task))
                own = others[-1:]
            own[0].mistake = mistake.id
    for slip in (*slips.values(), *others):
        slip.cost = prices.get(slip.mistake or "", 0)
        if slip.mistake and slip.mistake not in prices:
            result.mistakes.append(variants.named(slip.mistake, slip.task))
    for name, settled in marking.settled.items():
        if settled.unexcused and result.tasks[name].outcome not in (*UNWRITTEN, "borrowed"):
            shares = _shares(name, slips, prices)
            for finding, share in shares.items():
                slips[finding].cost += settled.unexcused * share / sum(shares.values())
                slips[finding].spoils += [name] * (name != finding.task)
            if len(shares) == 1 and not settled.option.prices:
                slips[next(iter(shares))].behaviour += filter(None, [behaviour(settled.option.run)])
            others += [Slip(name, cost=settled.unexcused)] * (not shares)
    result.slips = sorted([*slips.values(), *others], key=lambda slip: -slip.cost)
    _agree_with_slips(result)


def _shares(
    task: str, findings: Collection[Finding], priced: Collection[str]
) -> dict[Finding, int]:
    """The slips behind what a task loses beyond any price, each with its wrong answers."""
    showing = {finding: finding.shares[task] for finding in findings if finding.shares[task]}
    return {each: share for each, share in showing.items() if each.mistake not in priced} or showing


def _agree_with_slips(result: Result) -> None:
    """A task's own example is that of the mistake that it names."""
    for slip in result.slips:
        slip.cost = round(slip.cost, 2)
    for name, task in result.tasks.items():
        if own := result.slips_in(name) if result.slips else []:
            first = next((slip for slip in own if slip.mistake == task.mistake), own[0])
            task.mistake, task.example = first.mistake or task.mistake, first.example
            shown = {slip.example.outcome for slip in own if slip.example}
            if task.outcome == "raised" and shown == {"wrong"}:
                task.outcome = "wrong"
    places = tuple(f"{slip.place}:" for slip in result.slips if slip.place and slip.cost)
    result.notes = [note for note in result.notes if not note.startswith(places)]
