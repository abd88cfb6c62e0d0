"""The site's pictures, which your own functions drive."""

import numpy as np

from autograder.clustering import diagrams

GROUPS = [(0.15, 0.2), (0.85, 0.25), (0.5, 0.85)]


def starts(page):
    """Where k-means starts decides where it ends.

    The first k rows are the starting centres of your `k_means`. Drag them, and try to make it end
    badly. Does your `within_sum` tell the bad ending from the good one?
    """
    scatter = np.random.default_rng(5).uniform(-0.12, 0.12, (36, 2))
    clouds = {
        "three groups": np.tile(GROUPS, (12, 1)) + scatter,
        "two bands": page.data["elongated"]["X"],
    }
    X = page.points(clouds, fewest=6)
    k = page.slider("k", 1, 6, start=3)
    labels = page.mine.k_means(X, X[:k])
    page.plot("Your k_means", labels=labels, centres=X[:k], wording={"centre": "start"})
    page.say(f"The within-sum is {float(page.mine.within_sum(X, np.array(labels))):.4f}.")


def two_partitions(page):
    """How far apart are two partitions?

    Two linkages cut the same table. Your functions measure how tight each cut is, and how much the
    two disagree. Can two cuts be about as tight, and yet disagree a lot?
    """
    table = page.data["tables"][page.choice("Table", list(page.data["tables"]))]
    X, names = np.array(table["X"]), list(table["cuts"])
    chosen = [page.choice("One", names), page.choice("The other", names[::-1])]
    k = page.slider("k", 2, 6, start=3)
    a, b = (np.array(table["cuts"][name][str(k)]) for name in chosen)
    for name, labels in zip(chosen, (a, b), strict=True):
        page.show(diagrams.scatter(X, title=f"{name} linkage", labels=labels))
    sums = [f"{float(page.mine.within_sum(X, labels)):.4f}" for labels in (a, b)]
    page.say(f"Their within-sums are {sums[0]} and {sums[1]}.")
    page.say(f"They disagree on {float(page.mine.pair_disagreement(a, b)):.1%} of the pairs.")
    page.say(f"Rows left over by the best matching: {float(page.mine.points_apart(a, b)):g}.")


PLAYGROUNDS = [starts, two_partitions]
