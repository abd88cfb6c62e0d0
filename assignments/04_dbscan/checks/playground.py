"""The site's pictures, which your own functions drive."""

import numpy as np

from autograder.clustering import NOISE

CROWDS = [(0.2, 0.25), (0.75, 0.3), (0.45, 0.78)]
STRAYS = [(0.02, 0.65), (0.1, 0.95), (0.48, 0.02), (0.47, 0.46), (0.85, 0.72), (0.98, 0.95)]


def clusters(page):
    """Drag eps, and watch your clusters.

    Your `dbscan` colours the points. Find the range of `eps` that gives two rings. Then add points
    between the rings: how few does it take to join them?
    """
    X, eps, min_points = settings(page, "rings", eps=0.14)
    labels = page.mine.dbscan(X, eps, min_points)
    page.plot("Your dbscan", labels=labels, eps=eps)
    page.say(f"Clusters: {len(set(labels) - {NOISE})}. Noise rows: {labels.count(NOISE)}.")


def kinds(page):
    """Core, border or noise?

    Choose a point. Your `neighbours` draws its lines, and your `point_kinds` says what it is.
    Can you turn a core point into a border point by moving only one other?
    """
    X, eps, min_points = settings(page, "three crowds", eps=0.08)
    row = page.chosen
    near = page.mine.neighbours(X, eps)[row]
    lines = {"edges": [(row, other) for other in near], "wording": {"edge": "neighbour"}}
    page.plot("Your neighbours", eps=eps, **lines)
    page.say(f"Row {row} has {len(near)} in its circle, counting itself.")
    found = page.mine.point_kinds(X, eps, min_points)
    page.plot("Your point_kinds", kinds=found, eps=eps, **lines)
    page.say(f"With `min_points` = {min_points}, it is {found[row]}.")


def knee(page):
    """Find the knee.

    The curve is your `k_distances`, and the dotted line is `eps`. Every row below the line is a
    core point. Slide `eps` through the knee, and watch the clusters beside it.
    """
    X, eps, min_points = settings(page, "three crowds", eps=0.08)
    distances = page.mine.k_distances(X, min_points)
    page.curve("Your k_distances, for the rows in order", distances, level=eps)
    page.say(f"{(distances <= eps).sum()} of {len(X)} rows are at or below `eps`.")
    page.plot("Your dbscan", labels=page.mine.dbscan(X, eps, min_points), eps=eps)


def settings(page, first, eps):
    crowds = np.tile(CROWDS, (24, 1)) + np.random.default_rng(4).normal(0, 0.06, (72, 2))
    clouds = {name: page.data[name] for name in ("rings", "uneven")}
    clouds["three crowds"] = np.vstack([crowds, STRAYS])
    X = page.points({first: clouds[first]} | clouds)
    eps = page.slider("eps", 0.01, 0.4, start=eps, step=0.005)
    return X, eps, page.slider("min_points", 1, min(12, len(X)), start=4)


PLAYGROUNDS = [clusters, kinds, knee]
