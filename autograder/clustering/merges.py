"""The form of a merge list: one row of (id, id, height, size) for each step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checks.forms import Args, Fault, Form, Misfit, close, count, number_array, reach
from autograder.checks.judge import Mismatch
from autograder.clustering import diagrams


class MergeList(Form):
    """For a task whose first argument is the points.

    A fault's aspect is "order" (the ids), "heights", "sizes", or "count" (a step too few or many).
    """

    def read(self, value: Any, args: Args) -> np.ndarray:
        Z = number_array(value, 2)
        if len(Z) == 0:
            raise Misfit("It should return one row for each merge, but it returned no rows.")
        if Z.shape[1] != 4:
            raise Misfit(
                "Each row should be (id, id, height, size), "
                f"but its rows hold {count(Z.shape[1], 'number')}."
            )
        return Z

    def faults(self, got: np.ndarray, valid: np.ndarray, args: Args) -> Iterator[Fault]:
        """The first fault of each aspect, earliest step first."""
        n, steps = len(args[0]), min(len(got), len(valid))
        found: list[tuple[int, str | None, str]] = []
        if (step := _steps_alike(got, valid)) < steps:
            found.append((step, "order", _wrong_pair(got, valid, step, n)))
        for column, aspect, scale in ((2, "heights", reach(args)), (3, "sizes", 0)):
            right = close(got[:steps, column], valid[:steps, column], scale)
            if not right.all():
                step = int(right.argmin())
                message = (
                    f"Step {step} merges {_pair(got[step], n)}, but gives the "
                    f"{aspect[:-1]} as {got[step, column]:.7g}, not {valid[step, column]:.7g}."
                )
                found.append((step, aspect, message))
        if len(got) != len(valid):
            message = f"It lists {count(len(got), 'merge')}, but {n} rows need {n - 1}."
            found.append((steps, "count" if abs(len(got) - len(valid)) == 1 else None, message))
        for step, part, message in sorted(found, key=lambda fault: fault[0]):
            yield Fault(message, part, step=step, valid=valid.tolist())

    def faults_against_nearest(
        self, got: np.ndarray, answers: list[np.ndarray], args: Args
    ) -> list[Fault]:
        """The nearest answer is the one that breaks ties as `got` does for longest."""
        nearest = max(answers, key=lambda valid: _steps_alike(got, valid))
        return list(self.faults(got, nearest, args))


def draw_merges(wrong: Mismatch) -> list[str]:
    """The student's tree beside a valid one, which agrees with it up to the first wrong step."""
    n, step = len(wrong.args[0]), wrong.fault.step or 0
    return [
        diagrams.dendrogram(wrong.got[: 2 * n], title="Your tree", wrong_step=step, leaves=n),
        diagrams.dendrogram(wrong.valid, title="A valid tree", marked_node=n + step),
    ]


def _steps_alike(got: np.ndarray, valid: np.ndarray) -> int:
    """For how many steps, from the first, the two merge the same pairs."""
    steps = min(len(got), len(valid))
    ours, theirs = np.sort(got[:steps, :2]), np.sort(valid[:steps, :2])
    differs = ((ours != theirs) & ~(np.isnan(ours) & np.isnan(theirs))).any(axis=1)
    return int(differs.argmax()) if differs.any() else steps


def _wrong_pair(got: np.ndarray, valid: np.ndarray, step: int, n: int) -> str:
    closest = f"{_pair(valid[step], n)}, at a distance of {valid[step, 2]:.7g}"
    for node in got[step, :2].tolist():
        earlier = np.flatnonzero((got[:step, :2] == node).any(axis=1))
        if not (node.is_integer() and 0 <= node < n + step):
            problem = f"names the id {node:g}, but the ids so far are 0 to {n + step - 1}"
        elif len(earlier):
            problem = f"merges {_node(node, n)} again, after step {earlier[0]} has used it up"
        elif got[step, 0] == got[step, 1]:
            problem = f"merges {_node(node, n)} with itself"
        else:
            continue
        return f"Step {step} {problem}. It should merge a closest pair: {closest}."
    return f"Step {step} merges {_pair(got[step], n)}, and so misses a closer pair: {closest}."


def _pair(merge: np.ndarray, n: int) -> str:
    return " and ".join(_node(node, n) for node in sorted(merge[:2].tolist()))


def _node(node: float, n: int) -> str:
    return f"{'row' if node < n else 'node'} {node:g}"
