"""The slips that a class has in common."""

import json
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.diagnosis.example import Example, NamedMistake, Slip
from autograder.diagnosis.wording import AFTER_OTHERS
from autograder.records.result import Result


@dataclass
class CommonMistake:
    mistake: NamedMistake
    made_by: list[Result] = field(default_factory=list)
    example: Example | None = None
    #: What it cost those who were charged its price.
    costs: set[float] = field(default_factory=set)


@dataclass
class SlipGroup:
    """Slips that behave alike. The one that shows it best stands for them."""

    slip: Slip
    owner: Result
    made_by: list[Result] = field(default_factory=list)
    behaviours: set[str] = field(default_factory=set)

    @property
    def entry(self) -> str:
        """For mistakes.toml."""
        if not self.behaviours:
            return ""
        fields = {
            "id": f"new-{min(self.behaviours)[-6:]}",
            "task": self.slip.task,
            "name": self.slip.name,
            "explanation": "",
            "hint": "",
            "price": round(min(self.slip.cost, self.owner.tasks[self.slip.task].max_score / 2), 2),
            "behaviour": sorted(self.behaviours),
        }
        return "\n".join(["[[mistake]]", *(f"{k} = {json.dumps(v)}" for k, v in fields.items())])


class Common(NamedTuple):
    """Each list has the commonest first."""

    named: list[CommonMistake]
    unnamed: list[SlipGroup]


def common_mistakes(marked: list[Result]) -> Common:
    named: dict[str, CommonMistake] = {}
    groups: dict[tuple[str, str], SlipGroup] = {}
    for result in marked:
        mistakes = {mistake.id: mistake for mistake in result.mistakes}
        for slip in result.all_slips:
            if mistake := mistakes.pop(slip.mistake or "", None):
                common = named.setdefault(mistake.id, CommonMistake(mistake))
                common.made_by.append(result)
                common.costs |= set() if mistake.cost is None else {mistake.cost}
                common.example = min(common.example, slip.example, key=_clearest_first)
            elif likeness := slip.name or next(iter(slip.behaviour), ""):
                group = groups.setdefault((slip.task, likeness), SlipGroup(slip, result))
                group.made_by += [result] * (not group.made_by or group.made_by[-1] is not result)
                group.behaviours.update(slip.behaviour)
                if _best_first(slip) < _best_first(group.slip):
                    group.slip, group.owner = slip, result
    return Common(
        sorted(named.values(), key=lambda common: (-len(common.made_by), common.mistake.id)),
        sorted(groups.values(), key=lambda group: (-len(group.made_by), -group.slip.cost)),
    )


def _clearest_first(example: Example | None) -> tuple[int, ...]:
    if example is None:
        return (2,)
    return example.reason.startswith(AFTER_OTHERS), not example.pictures, example.rows


def _best_first(slip: Slip) -> tuple[int, ...]:
    return not slip.edit, *_clearest_first(slip.example)
