"""One student's page. This module decides what a student may see."""

import re
from collections import Counter
from dataclasses import replace

from autograder.records.gradebook import Entry, shares
from autograder.records.result import Result, Scheme, TaskResult
from autograder.reports.pages import render
from autograder.reports.wording import OUTCOMES, PARTS, STATUSES

WORD = re.compile(r"\w[\w.@-]+\w")


def feedback_page(
    scheme: Scheme, entry: Entry, *, show_reason: bool = True, provisional: bool = False
) -> str:
    """`provisional` says that lateness and typed marks could not be read, and may yet change it."""
    result = entry.result
    tasks = {} if result.score is None else result.tasks
    return render(
        "feedback.html",
        scheme=scheme,
        entry=entry,
        result=replace(result, fault=""),
        tasks=tasks,
        reason=entry.reason if show_reason else "",
        provisional=provisional,
        shares=shares(scheme),
        to_fix=tasks_to_fix(result) if tasks else [],
        praise=_praise(tasks),
        mistakes={mistake.id: mistake for mistake in result.mistakes},
        outcomes=OUTCOMES,
        status=STATUSES[result.status],
        parts=PARTS,
    )


def tasks_to_fix(result: Result) -> list[str]:
    """The failed tasks in the lab's order, but with the best one to start on in front.

    That is a task whose fault is its own. One that was attempted comes before one that was
    not, and then the one whose mending wins most marks, counting the tasks that it breaks.
    """
    failed = {name: task for name, task in result.tasks.items() if task.outcome != "passed"}
    at_stake = dict.fromkeys(failed, 0.0)
    for name, task in failed.items():
        root = name
        for _ in failed:
            if (cause := failed[root].caused_by) in failed:
                root = cause or root
        at_stake[root] += task.max_score - task.score

    def promise(name: str) -> tuple[bool, bool, float]:
        task = failed[name]
        attempted = task.outcome not in ("not_started", "missing", "skipped")
        return task.caused_by is None, attempted, at_stake[name] if attempted else 0

    first = max(failed, key=promise, default=None)
    return sorted(failed, key=lambda name: name != first)


def private_reasons(entries: list[Entry]) -> set[str]:
    """The students whose override's reason seems to name a classmate, and so is kept from them."""
    with_reason = [entry for entry in entries if entry.override is not None]
    if not with_reason:
        return set()
    bearers = Counter(word for entry in entries for word in _names(entry.result))
    return {
        entry.result.student
        for entry in with_reason
        if any(
            bearers[word] and word not in _names(entry.result)
            for word in WORD.findall(entry.reason.casefold())
        )
    }


def _praise(tasks: dict[str, TaskResult]) -> str:
    whole = [f"`{name}`" for name, task in tasks.items() if task.outcome == "passed"]
    if tasks and len(whole) == len(tasks):
        return "Everything: every task passed every check. Well done."
    sentences = []
    if whole:
        names = " and ".join(filter(None, [", ".join(whole[:-1]), whole[-1]]))
        sentences.append(f"Your {names} passed every check.")
    for name, task in tasks.items():
        passed = sum(check.outcome == "passed" for check in task.checks)
        if task.outcome != "passed" and task.score and passed:
            sentences.append(f"`{name}` passed {passed} of its {len(task.checks)} checks.")
    return " ".join(sentences)


def _names(result: Result) -> set[str]:
    return set(WORD.findall(f"{result.student} {result.submission.name}".casefold()))
