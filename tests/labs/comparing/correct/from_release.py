"""Short numpy: masks, broadcasting and a padded table of overlaps."""

from itertools import permutations

import numpy as np


def within_sum(X: np.ndarray, labels: np.ndarray) -> float:
    total = 0.0
    for label in np.unique(labels):
        rows = X[labels == label]
        total += ((rows - rows.mean(axis=0)) ** 2).sum()
    return total / len(X)


def pair_disagreement(a: np.ndarray, b: np.ndarray) -> float:
    n = len(a)
    same_a = a[:, None] == a[None, :]
    same_b = b[:, None] == b[None, :]
    differ = np.triu(same_a != same_b, 1).sum()
    return differ / (n * (n - 1) / 2)


def points_apart(a: np.ndarray, b: np.ndarray) -> int:
    names_a, names_b = np.unique(a), np.unique(b)
    size = max(len(names_a), len(names_b))
    common = np.zeros((size, size), dtype=int)
    for i, p in enumerate(names_a):
        for j, q in enumerate(names_b):
            common[i, j] = np.sum((a == p) & (b == q))
    kept = max(common[range(size), order].sum() for order in permutations(range(size)))
    return len(a) - kept


def k_means(X: np.ndarray, centres: np.ndarray) -> list[int]:
    centres = centres.copy()
    labels = None
    while True:
        dist = np.linalg.norm(X[:, None] - centres[None], axis=2)
        new = dist.argmin(axis=1)
        if labels is not None and (new == labels).all():
            break
        labels = new
        for c in range(len(centres)):
            if (labels == c).any():
                centres[c] = X[labels == c].mean(axis=0)
    return labels.tolist()
