"""Sets, a heap and Series, with ties broken at random. Model-written."""

import heapq
import math
import random
from statistics import fmean, median

import numpy as np
import pandas as pd


def any_best(items, score):
    scores = {item: score(item) for item in items}
    top = max(scores.values())
    return random.choice([item for item in items if math.isclose(scores[item], top, rel_tol=1e-9)])


def spanning_tree(X):
    outside = set(range(len(X)))
    heap, tree = [(0.0, 0.0, None, random.randrange(len(X)))], set()
    while outside:
        length, _, parent, row = heapq.heappop(heap)
        if row not in outside:
            continue
        outside.remove(row)
        if parent is not None:
            tree.add((parent, row, length))
        for other in outside:
            heapq.heappush(heap, (math.dist(X[row], X[other]), random.random(), row, other))
    return tree


def split_by_tree(X, k):
    edges = list(spanning_tree(X))
    for _ in range(k - 1):
        edges.remove(any_best(edges, lambda edge: edge[2]))
    labels = {}

    def flood(row, label):
        if row not in labels:
            labels[row] = label
            for i, j, _ in edges:
                if row in (i, j):
                    flood(i + j - row, label)

    for row in range(len(X)):
        flood(row, 10 * row)
    return pd.Series([labels[row] for row in range(len(X))])


def ward_split(X):
    X -= X.mean(axis=0)
    direction = np.linalg.svd(X)[2][0] * random.choice([-1, 1])
    scores = X @ direction
    labels, before = tuple(int(score > median(scores)) for score in scores), None
    while labels != before:
        means = [X[np.array(labels) == side].mean(axis=0) for side in (0, 1)]
        before = labels
        labels = tuple(int(math.dist(x, means[1]) < math.dist(x, means[0])) for x in X)
    return labels


def diana_split(X):
    def towards(row, rows):
        return fmean(math.dist(X[row], X[other]) for other in rows - {row})

    def excess(row):
        return towards(row, old) - towards(row, everyone - old)

    everyone = set(range(len(X)))
    old = everyone - {any_best(everyone, lambda row: towards(row, everyone))}
    while len(old) > 1 and excess(keenest := any_best(old, excess)) > 0:
        old.remove(keenest)
    return pd.Series([int(row in old) for row in range(len(X))])


def diana(X, k):
    def diameter(rows):
        return max(math.dist(X[a], X[b]) for a in rows for b in rows)

    clusters = {tuple(range(len(X)))}
    for _ in range(1, k):
        rows = any_best(clusters, diameter)
        sides = np.array(diana_split(X[list(rows)]))
        clusters ^= {rows, *(tuple(np.array(rows)[sides == side]) for side in (0, 1))}
    return tuple(next(rows[-1] for rows in clusters if row in rows) for row in range(len(X)))
