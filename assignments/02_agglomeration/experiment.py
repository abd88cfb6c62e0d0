"""Runs your functions on the course's tables: `python experiment.py`."""

from functools import cache

import agglomeration as mine
import numpy as np

from autograder.checks.experiment import Experiment
from autograder.clustering import plots

lab = Experiment(__file__)

LINKAGES = ["single", "complete", "average", "centroid", "ward"]
# Change this to another of the course's tables, and run the experiment again.
TABLE = next(iter(lab.tables))


def tree(X: np.ndarray, linkage: str) -> np.ndarray:
    return np.array(mine.agglomerate(X, linkage), dtype=float)


@cache
def table_tree(name: str, linkage: str) -> np.ndarray:
    return tree(lab.tables[name].points, linkage)


def sides(Z: np.ndarray) -> list[list[int]]:
    """For each merge, the sizes of the two clusters that it joins, the larger first."""
    sizes = np.concatenate([np.ones(len(Z) + 1), Z[:, 3]]).astype(int)
    return np.sort(sizes[Z[:, :2].astype(int)])[:, ::-1].tolist()


@lab.part("One table, five trees")
def five_trees() -> None:
    figure, axes = plots.panels(len(LINKAGES), TABLE)
    print(f"{TABLE}: the last three merges, as size + size at height")
    for ax, linkage in zip(axes, LINKAGES, strict=True):
        Z = table_tree(TABLE, linkage)
        plots.draw_tree(ax, Z, linkage)
        steps = [f"{a:2} + {b:2} at {h:.3f}" for (a, b), h in zip(sides(Z), Z[:, 2], strict=True)]
        print(f"  {linkage:9}", "    ".join(steps[-3:]))
    lab.save(figure, "trees")


@lab.part("Single linkage chains")
def chaining() -> None:
    X = np.array(lab.data["bridge"])
    figure, axes = plots.panels(3)
    plots.draw_points(axes[0], X, None, "two groups, a bridge and a stray")
    for ax, linkage in zip(axes[1:], ["single", "ward"], strict=True):
        Z = tree(X, linkage)
        plots.draw_tree(ax, Z, linkage)
        print(f"bridge, {linkage}: the last merge joins {sides(Z)[-1][0]} and {sides(Z)[-1][1]}")
    for name in lab.tables:
        print(f"\n{name}: merges that add one lone row to a cluster of five or more")
        for linkage in LINKAGES:
            joined = sides(table_tree(name, linkage))
            print(f"  {linkage:9} {sum(a >= 5 and b == 1 for a, b in joined):2} of {len(joined)}")
    lab.save(figure, "chaining")


@lab.part("Heights do not compare across linkages")
def heights() -> None:
    figure, axes = plots.panels(len(LINKAGES), f"{TABLE}: the same trees, on one scale")
    tallest = max(table_tree(TABLE, linkage)[:, 2].max() for linkage in LINKAGES)
    print(f"{TABLE}\n            first  median    last   lower than the merge before")
    for ax, linkage in zip(axes, LINKAGES, strict=True):
        Z = table_tree(TABLE, linkage)
        plots.draw_tree(ax, Z, linkage)
        ax.set_ylim(0, 1.05 * tallest)
        h = Z[:, 2]
        falls = np.count_nonzero(np.diff(h) < -1e-9)
        print(f"  {linkage:9}{h[0]:6.3f}{np.median(h):8.3f}{h[-1]:8.3f}   {falls}")
    lab.save(figure, "heights")


@lab.part("A tie can change the tree")
def ties() -> None:
    print("Four points on a line, under complete linkage, listed in different orders:")
    for order in ([0, 1, 2, 3.5], [3.5, 2, 1, 0], [1, 2, 0, 3.5]):
        Z = tree(np.array(order)[:, None], "complete")
        a, b = sides(Z)[-1]
        print(f"  {order}: heights {Z[:, 2].tolist()}, and the last merge joins {a} and {b}")


if __name__ == "__main__":
    lab.run()
