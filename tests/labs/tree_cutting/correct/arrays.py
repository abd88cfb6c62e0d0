"""Vectorised: a table of which rows lie under which node."""

import numpy as np
import pandas as pd


def membership(Z):
    n = Z.shape[0] + 1
    under = np.eye(2 * n - 1, n, dtype=bool)
    for node, pair in enumerate(Z[:, :2].astype(int), start=n):
        under[node] = under[pair].any(axis=0)
    return under


def members(Z, node):
    return np.flatnonzero(membership(Z)[node])


def after(Z, steps):
    """Each row's label is the last of these merges that holds it, as a float."""
    labels = np.arange(len(Z) + 1.0)
    under = membership(Z)
    for step in steps:
        labels[under[len(labels) + step]] = 100 + step
    return labels


def cut_k(Z, k):
    return after(Z, range(len(Z) + 1 - k))


def cut_height(Z, height):
    return after(Z, np.flatnonzero(Z[:, 2] <= height))


def cluster_sizes(labels):
    _, counts = np.unique(labels[labels != -1], return_counts=True)
    return -np.sort(-counts)


def is_nested(fine, coarse):
    together = fine[:, None] == fine
    return np.all(together <= (coarse[:, None] == coarse))


def to_newick(Z):
    n = len(Z) + 1
    level = np.concatenate([np.zeros(n), Z[:, 2]])
    ids = Z[:, :2].astype(int)
    drop = Z[:, [2]] - level[ids]
    text = dict(enumerate(map(str, range(n))))
    for node, ((a, b), (x, y)) in enumerate(zip(ids, drop, strict=True), start=n):
        text[node] = f"({text.pop(b)}:{y:.12e},{text.pop(a)}:{x:.12e})"
    return f"{text[2 * n - 2]};\n"


def cluster_profile(table, labels):
    numeric = table.select_dtypes("number")
    found = np.unique(labels[labels >= 0])
    weights = (found[:, None] == labels).astype(float)
    means = weights @ numeric.to_numpy(dtype=float) / weights.sum(axis=1, keepdims=True)
    return pd.DataFrame(means, index=found, columns=numeric.columns)
