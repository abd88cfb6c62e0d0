"""Forms of answer that belong to clustering."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from autograder.checks.forms import Args, Fault, Form, Misfit, as_list, count, whole_numbers

NOISE = -1


@dataclass(frozen=True)
class Labels(Form):
    """One label per row. Only the partition counts.

    A fault's aspect is "noise" (which rows), "sizes" (of the clusters) or "partition".
    """

    noise: bool = False
    #: How many rows the arguments describe.
    rows: Callable[[Args], int] = lambda args: len(args[0])

    def read(self, value: Any, args: Args) -> list[int]:
        labels = whole_numbers(value, "one whole number for each row")
        if len(labels) != self.rows(args):
            raise Misfit(
                f"It should return one label for each of the {self.rows(args)} rows, "
                f"but it returned {count(len(labels), 'label')}."
            )
        lowest = min(labels, default=0)
        if lowest < (NOISE if self.noise else 0):
            allowed = "0 or more, or -1 for noise" if self.noise else "0 or more"
            raise Misfit(f"Labels should be {allowed}, but one is {lowest}.")
        return labels

    def faults(self, got: list[int], valid: list[int], args: Args) -> Iterator[Fault]:
        got, valid = renumbered(got), renumbered(valid)
        if got == valid:
            return
        pairs = list(zip(got, valid, strict=True))
        if rows := tuple(row for row, (a, b) in enumerate(pairs) if (a == NOISE) != (b == NOISE)):
            if got[rows[0]] == NOISE:
                yield Fault(f"Row {rows[0]} is labelled -1, but it is in a cluster.", "noise", rows)
            else:
                yield Fault(f"Row {rows[0]} is in a cluster, but it should be -1.", "noise", rows)
        yield _partition_fault(pairs)
        if _sizes(got) != _sizes(valid):
            yield Fault(f"The sizes are {_sizes(got)}, but should be {_sizes(valid)}.", "sizes")


class RowSets(Form):
    """For each row, some rows, in any order. A fault's aspect is "missing" or "extra"."""

    def read(self, value: Any, args: Args) -> list[list[int]]:
        wanted = "a list of rows for each row"
        if isinstance(value, dict) and set(value) == set(range(len(value))):
            value = [value[row] for row in range(len(value))]
        if len(as_list(value, wanted)) != len(args[0]):
            raise Misfit(
                f"It should return a list for each of the {len(args[0])} rows, "
                f"but it returned {count(len(value), 'item')}."
            )
        return [
            sorted(whole_numbers(list(rows) if isinstance(rows, list) else rows, wanted))
            for rows in value
        ]

    def faults(self, got: list[list[int]], valid: list[list[int]], args: Args) -> Iterator[Fault]:
        if got == valid:
            return
        for aspect, have, want in (("missing", got, valid), ("extra", valid, got)):
            for row in range(len(got)):
                if odd := Counter(want[row]) - Counter(have[row]):
                    other = min(odd)
                    problem = "lacks" if aspect == "missing" else "should not hold"
                    again = " twice" if aspect == "extra" and other in valid[row] else ""
                    message = f"The list for row {row} {problem} row {other}{again}."
                    yield Fault(message, aspect, (row, other))
                    break


def renumbered(labels: list[int]) -> list[int]:
    """The same partition, with clusters numbered in order of appearance."""
    numbers = {NOISE: NOISE}
    return [numbers.setdefault(label, len(numbers) - 1) for label in labels]


def _sizes(labels: list[int]) -> list[int]:
    return sorted(Counter(label for label in labels if label != NOISE).values(), reverse=True)


def _partition_fault(pairs: list[tuple[int, int]]) -> Fault:
    first_of_got: dict[int, int] = {}
    first_of_valid: dict[int, int] = {}
    for row, (got, valid) in enumerate(pairs):
        if NOISE in (got, valid):
            continue
        other = first_of_got.setdefault(got, row)
        if pairs[other][1] != valid:
            message = f"Rows {other} and {row} share a label, but belong to different clusters."
            return Fault(message, "partition", (other, row))
        other = first_of_valid.setdefault(valid, row)
        if pairs[other][0] != got:
            message = f"Rows {other} and {row} have different labels, but belong to one cluster."
            return Fault(message, "partition", (other, row))
    return Fault("The clusters do not hold the right rows.", "partition")
