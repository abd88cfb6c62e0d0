"""What each task returns, and how a wrong answer is drawn."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from autograder import (
    Args,
    Fault,
    Form,
    Misfit,
    Mismatch,
    Numbers,
    ReturnedTable,
    Words,
    count,
    is_rounded,
    kind_of,
    number_array,
)
from autograder.clustering import Labels, RowSets, diagrams

KINDS = ("core", "border", "noise")
GRID_COLUMNS = ("eps", "min_points", "clusters", "noise")

Counts = dict[tuple[float, float], tuple[float, float]]


class Kinds(Words):
    def read(self, value: Any, args: Args) -> list[str]:
        kinds = super().read(value, args)
        if len(kinds) != len(args[0]):
            raise Misfit(
                f"It has {count(len(kinds), 'item')}, but X has {count(len(args[0]), 'row')}."
            )
        if odd := [kind for kind in kinds if kind not in KINDS]:
            raise Misfit(f'It holds {odd[0][:20]!r}, which is not "core", "border" or "noise".')
        return kinds

    def faults(self, got: list[str], valid: list[str], args: Args) -> Iterator[Fault]:
        if wrong := tuple(row for row, kind in enumerate(got) if kind != valid[row]):
            row = wrong[0]
            yield Fault(f"Row {row} is called {got[row]}, but it is {valid[row]}.", rows=wrong)


class Distances(Numbers):
    """A fault's aspect is "values", "order" or "rounding"."""

    def faults(self, got: np.ndarray, valid: np.ndarray, args: Args) -> Iterator[Fault]:
        for fault in super().faults(got, valid, args):
            if fault.aspect == "values" and is_rounded(np.sort(got), np.sort(valid)):
                yield replace(fault, message=f"{fault.message} Is it rounded?", aspect="rounding")
                if not is_rounded(got, valid):
                    yield Fault("The numbers are not in the right order.", "order")
            else:
                yield fault


class Grid(Form):
    """A fault's aspect is "clusters" or "noise". A missing row spoils both."""

    def read(self, value: Any, args: Args) -> Counts:
        if not isinstance(value, ReturnedTable):
            raise Misfit(f"It should return a DataFrame, but it returned {kind_of(value)}.")
        columns = {**(value.levels or {}), **value.columns}
        if missing := [name for name in GRID_COLUMNS if name not in columns]:
            raise Misfit(f"The DataFrame has no column called {missing[0]!r}.")
        rows = number_array([columns[name] for name in GRID_COLUMNS], 2).T.tolist()
        counts = {(_short(eps), least): (clusters, noise) for eps, least, clusters, noise in rows}
        settings = [(_short(eps), least) for eps in args[1] for least in args[2]]
        if len(rows) > len(settings) or len(counts) < min(len(rows), len(set(settings))):
            raise Misfit(f"It has {count(len(rows), 'row')} for {count(len(settings), 'setting')}.")
        if odd := [setting for setting in counts if setting not in settings]:
            raise Misfit("No row should have eps {:g} with min_points {:g}.".format(*odd[0]))
        return counts

    def faults(self, got: Counts, valid: Counts, args: Args) -> Iterator[Fault]:
        if absent := sorted(got.keys() ^ valid.keys()):
            yield Fault("It has no row for eps {:g} with min_points {:g}.".format(*absent[0]))
            return
        for place, column in enumerate(GRID_COLUMNS[2:]):
            for (eps, least), counts in valid.items():
                given = got[eps, least][place]
                if given != counts[place] and not np.isnan([given, counts[place]]).all():
                    setting = f"At eps {eps:g} and min_points {least:g}"
                    yield Fault(
                        f"{setting}, `{column}` is {given:g}, not {counts[place]:g}.", column
                    )
                    break


def _short(eps: float) -> float:
    return float(f"{eps:.5g}")


def draw_neighbours(wrong: Mismatch) -> list[str]:
    X, eps = wrong.args
    row, other = wrong.fault.rows
    return [
        diagrams.scatter(
            X,
            title=f"{whose} neighbours of row {row}",
            eps=eps,
            circled=[row],
            edges=[(row, end) for end in lists[row] if 0 <= end < len(X) and end != row],
            wrong=marked,
        )
        for whose, lists, marked in (("Your", wrong.got, [other]), ("The right", wrong.valid, []))
    ]


def draw_kinds(wrong: Mismatch) -> list[str]:
    X, eps, _ = wrong.args
    return [
        diagrams.scatter(X, title="Your answer", kinds=wrong.got, eps=eps, wrong=wrong.fault.rows),
        diagrams.scatter(X, title="The right answer", kinds=wrong.valid, eps=eps),
    ]


def draw_clusters(wrong: Mismatch) -> list[str]:
    X, eps, _ = wrong.args
    kinds = wrong.facts["kinds"]
    return [
        diagrams.scatter(X, title="Your labels", labels=wrong.got, eps=eps, wrong=wrong.fault.rows),
        diagrams.scatter(X, title="A valid answer", labels=wrong.valid, kinds=kinds, eps=eps),
    ]


FORMS = {
    "neighbours": RowSets(),
    "point_kinds": Kinds(),
    "dbscan": Labels(noise=True),
    "k_distances": Distances(distance=True),
    "parameter_grid": Grid(),
}
PICTURES = {"neighbours": draw_neighbours, "point_kinds": draw_kinds, "dbscan": draw_clusters}
