"""Sets and Series, with arguments changed in place and ties broken at random. Model-written."""

import math
import random

import numpy as np
import pandas as pd


def separation(A, B):
    line = B.mean(axis=0) - A.mean(axis=0)
    A -= A.mean(axis=0)
    B -= B.mean(axis=0)
    along = pd.Series([point.dot(line) / math.hypot(*line) for point in [*A, *B]])
    return math.hypot(*line) / along.std(ddof=0)


def merged_sets(Z):
    waiting = {row: frozenset([row]) for row in range(len(Z) + 1)}
    for node, (a, b, _, _) in enumerate(Z, start=len(Z) + 1):
        left, right = waiting.pop(a), waiting.pop(b)
        waiting[node] = left | right
        yield left, right


def runt_sizes(Z):
    return tuple(min(len(left), len(right)) for left, right in merged_sets(Z))


def prune(Z, min_size):
    sides = [side for pair in merged_sets(Z) if min(map(len, pair)) >= min_size for side in pair]
    clusters = [side for side in sides if not any(other < side for other in sides)]
    labels = pd.Series(-1 if clusters else 0, index=range(len(Z) + 1))
    for cluster in clusters:
        labels[list(cluster)] = 5 * max(cluster)
    return labels


def assign_rest(X, labels):
    labelled = [row for row in range(len(X)) if labels[row] != -1]
    for row in np.flatnonzero(labels == -1):
        random.shuffle(labelled)
        gaps = {other: math.dist(X[row], X[other]) for other in labelled}
        labels[row] = labels[min(gaps, key=gaps.get)]
    return pd.Series(labels + 10)
