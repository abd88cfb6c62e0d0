"""Plain loops over lists of row numbers, with math.dist, and numpy only for Ward."""

import math

import numpy as np


def spanning_tree(X: np.ndarray) -> list[tuple[int, int, float]]:
    reached = [0]
    waiting = list(range(1, len(X)))
    edges = []
    while waiting:
        best = None
        for i in reached:
            for j in waiting:
                d = math.dist(X[i], X[j])
                if best is None or d < best[2]:
                    best = (i, j, d)
        edges.append(best)
        reached.append(best[1])
        waiting.remove(best[1])
    return edges


def split_by_tree(X: np.ndarray, k: int) -> list[int]:
    edges = sorted(spanning_tree(X), key=lambda edge: edge[2])
    kept = edges[: len(X) - k]
    piece = list(range(len(X)))
    for i, j, _ in kept:
        old, new = piece[j], piece[i]
        for row in range(len(X)):
            if piece[row] == old:
                piece[row] = new
    return piece


def ward_split(X: np.ndarray) -> list[int]:
    C = X - X.mean(axis=0)
    _, vectors = np.linalg.eigh(C.T @ C)
    scores = C @ vectors[:, -1]
    side = [int(s > np.median(scores)) for s in scores]
    while True:
        mean0 = X[np.array(side) == 0].mean(axis=0)
        mean1 = X[np.array(side) == 1].mean(axis=0)
        moved = [int(math.dist(x, mean1) < math.dist(x, mean0)) for x in X]
        if moved == side:
            return side
        side = moved


def diana_split(X: np.ndarray) -> list[int]:
    def mean_distance(i, rows):
        others = [j for j in rows if j != i]
        return sum(math.dist(X[i], X[j]) for j in others) / len(others)

    rest = list(range(len(X)))
    first = max(rest, key=lambda i: mean_distance(i, rest))
    group = [first]
    rest.remove(first)
    while len(rest) > 1:
        excess = {}
        for i in rest:
            excess[i] = mean_distance(i, rest) - mean_distance(i, group)
        keenest = max(excess, key=excess.get)
        if excess[keenest] <= 0:
            break
        group.append(keenest)
        rest.remove(keenest)
    return [int(i in group) for i in range(len(X))]


def diana(X: np.ndarray, k: int) -> list[int]:
    def diameter(rows):
        return max(math.dist(X[i], X[j]) for i in rows for j in rows)

    clusters = [list(range(len(X)))]
    for _ in range(k - 1):
        widest = max(clusters, key=diameter)
        halves = diana_split(X[widest])
        clusters.remove(widest)
        for half in (0, 1):
            clusters.append([widest[p] for p in range(len(widest)) if halves[p] == half])
    labels = [0] * len(X)
    for number, rows in enumerate(clusters):
        for row in rows:
            labels[row] = number
    return labels
