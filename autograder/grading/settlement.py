"""Chooses, among the ways in which each task can be marked, those that lose least in all."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product

from autograder.grading.hidden_tests import TaskRun
from autograder.grading.matching import Match


@dataclass(frozen=True, eq=False)
class Option:
    """One way to mark a task."""

    run: TaskRun
    #: What the run's failed checks are worth.
    lost: float
    match: Match | None = None
    #: The part of `lost` that the matched mistakes account for, and their prices by id.
    excused: float = 0
    prices: dict[str, float] = field(default_factory=dict)


@dataclass
class Settled:
    option: Option
    #: What this task pays of each mistake's price.
    charges: dict[str, float] = field(default_factory=dict)

    @property
    def unexcused(self) -> float:
        return round(self.option.lost - self.option.excused, 9)

    @property
    def loss(self) -> float:
        return self.unexcused + sum(self.charges.values())


def settle(options: Mapping[str, list[Option]], homes: Mapping[str, str]) -> dict[str, Settled]:
    """Each task's options come with the one to prefer first. `homes` gives each mistake's task."""
    settlements = (
        _charge(dict(zip(options, chosen, strict=True)), homes)
        for chosen in product(*options.values())
    )
    return min(settlements, key=lambda tasks: round(sum(t.loss for t in tasks.values()), 6))


def _charge(chosen: dict[str, Option], homes: Mapping[str, str]) -> dict[str, Settled]:
    """A price is paid once: by the mistake's own task, as far as its failed checks go."""
    tasks = {task: Settled(option) for task, option in chosen.items()}
    for mistake in dict.fromkeys(id for option in chosen.values() for id in option.prices):
        spoilt = [task for task, option in chosen.items() if mistake in option.prices]
        spoilt.sort(key=lambda task: task != homes[mistake])
        due = chosen[spoilt[0]].prices[mistake]
        for task in spoilt:
            room = chosen[task].excused - sum(tasks[task].charges.values())
            paid = max(0.0, round(min(due, room), 9))
            if paid > 0 or task == spoilt[0]:
                tasks[task].charges[mistake] = paid
                due -= paid
    return tasks
