"""What a feedback page says to mend, and in which order."""

from autograder.records.result import Result


def tasks_to_fix(result: Result) -> list[str]:
    """The failed tasks, with the best one to start on in front.

    That is a task whose fault is its own. One that was attempted comes before one that was
    not, and then the one with the costliest slip.
    """
    failed = {
        name: task
        for name, task in result.tasks.items()
        if (task.outcome != "passed" and not task.is_excused) or result.slips_in(name)
    }
    at_stake = dict.fromkeys(failed, 0.0)
    for name, task in failed.items():
        root = name
        for _ in failed:
            if (cause := failed[root].caused_by) in failed:
                root = cause or root
        at_stake[root] += task.max_score - task.score
    for slip in reversed(result.slips):
        at_stake[slip.task] = slip.cost

    def promise(name: str) -> tuple[bool, bool, float]:
        task = failed[name]
        attempted = task.outcome not in ("not_started", "missing", "skipped")
        return task.caused_by is None, attempted, at_stake[name] if attempted else 0

    return sorted(failed, key=promise, reverse=True)
