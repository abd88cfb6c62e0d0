"""The site's pictures, which your own functions drive."""

import numpy as np

from autograder.clustering import NOISE, diagrams

TWO_GROUPS = [
    *([0.1, 0.4], [0.2, 0.6], [0.28, 0.45], [0.16, 0.25], [0.05, 0.58]),
    *([0.7, 0.5], [0.82, 0.64], [0.9, 0.42], [0.76, 0.3], [0.95, 0.58]),
]


def real_splits(page):
    """Raise min_size, and watch the twigs go.

    Your `prune` keeps only the splits with `min_size` rows on both sides. Over which sizes does the
    number of clusters stay the same? Does one blob have such a range?
    """
    samples = page.data["shapes"] | page.data["tables"]
    sample = samples[page.choice("Data", sorted(samples, key=lambda name: name != "three groups"))]
    X, Z = np.array(sample["X"]), np.array(sample["Z"])
    rest = page.choice("Pruned rows", ["left out", "given to the nearest cluster"])
    labels = page.mine.prune(Z, page.slider("min_size", 1, 40, start=10))
    page.say(f"Clusters: {len(set(labels) - {NOISE})}. Pruned rows: {labels.count(NOISE)}.")
    if rest != "left out":
        labels = page.mine.assign_rest(X, np.array(labels))
    words = {"noise": "pruned"}
    page.show(diagrams.scatter(X, title="Your clusters", labels=labels, wording=words))
    page.show(diagrams.dendrogram(Z, title="The tree", labels=labels, wording=words))
    runts = sorted(page.mine.runt_sizes(Z), reverse=True)[:6]
    page.say(f"The largest runt sizes are {', '.join(map(str, runts))}.")


def gap(page):
    """Is the gap real?

    The first rows are cluster 0 and the rest are cluster 1. Move a point sideways, and then
    towards the other cluster. Which move does your `separation` mind?
    """
    X = page.points({"two groups": TWO_GROUPS}, fewest=3)
    size = page.slider("rows in cluster 0", 1, len(X) - 1, start=5)
    A, B = X[:size], X[size:]
    means = [A.mean(axis=0), B.mean(axis=0)]
    labels = [0] * len(A) + [1] * len(B)
    page.plot("Two clusters", labels=labels, centres=means, wording={"centre": "mean"})
    page.say(f"Their separation is {float(page.mine.separation(A, B)):.2f}.")


PLAYGROUNDS = [real_splits, gap]
