"""Runs your functions on the course's tables: `python experiment.py`.

The trees and their cuts come ready made, so nothing here needs your earlier labs.
"""

from collections import Counter

import numpy as np

from autograder import Experiment, OwnFunctions
from autograder.clustering import plots, real_table, renumbered

lab = Experiment(__file__)
mine = OwnFunctions(lab)

# Change these two, and run the experiment again.
MIN_SIZE_FOR_SHAPES = 15
MIN_SIZE_FOR_TABLES = 5


def tidy(labels) -> np.ndarray:
    """The same clusters, numbered from 0."""
    return np.array(renumbered(list(labels)))


def sizes(labels) -> list[int]:
    return [size for label, size in Counter(labels).most_common() if label != -1]


def largest_runts(Z, count: int) -> list[int]:
    return sorted(mine.runt_sizes(np.array(Z)), reverse=True)[:count]


def cut_and_pruned(given: dict, min_size: int) -> dict[str, np.ndarray]:
    """Three clusterings from one single-linkage tree."""
    pruned = tidy(mine.prune(np.array(given["Z"]), min_size))
    return {
        f"cut at k = {given['k']}": tidy(given["cut"]),
        f"prune, min_size = {min_size}": pruned,
        "then assign_rest": tidy(mine.assign_rest(np.array(given["X"]), pruned)),
    }


@lab.part("Does a cut at 2 mean that there are two groups?")
def halves() -> None:
    figure, axes = plots.panels(len(lab.data["halved"]), "Each tree is cut at k = 2")
    for ax, (name, given) in zip(axes, lab.data["halved"].items(), strict=True):
        X, labels = np.array(given["X"]), tidy(given["cut"])
        separation = mine.separation(X[labels == 0], X[labels == 1])
        plots.draw_points(ax, X, labels, f"{name}: separation {separation:.2f}")
        ax.set_aspect("equal", adjustable="datalim")
        print(f"{name}: sizes {sizes(labels)}, separation {separation:.2f}")
    print("\nOne group cut in half gives about 2.65 if it is Gaussian, and 3.46 if it is uniform.")
    print("Two compact groups with a clear gap give about 6 or more. Long bands can give far less.")
    lab.save(figure, "halves")


@lab.part("Which splits are real?")
def runts() -> None:
    figure, axes = plots.panels(len(lab.data["shapes"]), "The largest runts of single linkage")
    for ax, (name, given) in zip(axes, lab.data["shapes"].items(), strict=True):
        largest = largest_runts(given["Z"], 12)
        plots.draw_curve(ax, largest, name, "merges, sorted", "runt size", MIN_SIZE_FOR_SHAPES)
        ax.set_ylim(0, 55)
        print(f"{name}: {largest}")
    lab.save(figure, "runts")


@lab.part("What does pruning mend, and what does it not?")
def shapes() -> None:
    figure, axes = plots.panels(3 * len(lab.data["shapes"]))
    for name, given in lab.data["shapes"].items():
        for method, labels in cut_and_pruned(given, MIN_SIZE_FOR_SHAPES).items():
            ax = axes.pop(0)
            plots.draw_points(ax, given["X"], labels, f"{name}: {method}", noise="pruned")
            ax.set_aspect("equal", adjustable="datalim")
            print(f"{name}, {method}: sizes {sizes(labels)}")
        print()
    lab.save(figure, "shapes")


@lab.part("How many groups do the tables hold?")
def tables() -> None:
    for table in lab.tables.values():
        given = lab.data["tables"][table.name]
        cut, pruned, assigned = cut_and_pruned(given, MIN_SIZE_FOR_TABLES).values()
        figure, (left, right) = plots.panels(2, f"{table.name}, min_size = {MIN_SIZE_FOR_TABLES}")
        plots.draw_tree(left, given["Z"], "single linkage, pruned", labels=pruned)
        plots.draw_points(right, table.raw, pruned, "the rows", table.columns, noise="pruned")

        members = table.frame[table.columns].groupby(assigned)
        means = members.mean().round(1)
        means.index = [f"mean of {size}" for size in members.size()]
        print(f"{table.name}: the largest runts are {largest_runts(given['Z'], 6)}")
        print(f"{table.name}: a cut at 2 gives sizes {sizes(cut)}. Pruning and assigning gives")
        print(f"{means}\n")
        if -1 in pruned:
            print(f"{table.name}: the pruned rows\n{table.frame[pruned == -1]}\n")
        lab.save(figure, f"pruned_{table.name}")
        print()


@lab.part("The same with scikit-learn, on real wines")
def with_libraries() -> None:
    if not (wine := real_table("wine")):
        return
    from scipy.cluster.hierarchy import fcluster, linkage
    from sklearn.cluster import HDBSCAN
    from sklearn.metrics import adjusted_rand_score
    from sklearn.preprocessing import scale

    X, min_size = scale(wine.data), 20
    Z = linkage(X, method="single")
    print(f"The largest runts are {largest_runts(Z, 6)}")
    found = cut_and_pruned({"X": X, "Z": Z, "k": 3, "cut": fcluster(Z, 3, "maxclust")}, min_size)
    for method, labels in found.items():
        # Pruned rows are no cluster, so only a full labelling is scored.
        index = adjusted_rand_score(wine.target, labels)
        score = "" if -1 in labels else f", adjusted Rand index {index:.2f}"
        print(f"{method}: sizes {sizes(labels)}{score}")
    theirs = HDBSCAN(min_size, min_samples=1, cluster_selection_method="leaf", copy=True)
    agree = np.array_equal(tidy(mine.prune(Z, min_size)), tidy(theirs.fit_predict(X)))
    print(f"Your pruned clusters {'match' if agree else 'DIFFER FROM'} HDBSCAN's")


if __name__ == "__main__":
    lab.run()
