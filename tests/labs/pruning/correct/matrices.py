"""Vectorised, with arrays as answers, and the last of every tie. Model-written."""

import numpy as np


def separation(A, B):
    w = A.mean(axis=0) - B.mean(axis=0)
    a, b = A @ w, B @ w
    pooled = (len(a) * a.var() + len(b) * b.var()) / (len(a) + len(b))
    return abs(a.mean() - b.mean()) / np.sqrt(pooled)


def runt_sizes(Z):
    sizes = np.concatenate([np.ones(len(Z) + 1), Z[:, 3]])
    return sizes[Z[:, :2].astype(int)].min(axis=1)


def prune(Z, min_size):
    n, kids = len(Z) + 1, Z[:, :2].astype(int)
    under = np.eye(2 * n - 1, dtype=bool)
    for step, pair in enumerate(kids):
        under[n + step] |= under[pair].any(axis=0)
    real = np.flatnonzero(runt_sizes(Z) >= min_size)
    if len(real) == 0:
        return np.full(n, 3.0)
    candidates = kids[real].ravel()
    clusters = candidates[~under[candidates][:, n + real].any(axis=1)]
    member = under[clusters, :n]
    return np.where(member.any(axis=0), member.argmax(axis=0), -1).astype(float)


def assign_rest(X, labels):
    known = np.flatnonzero(labels >= 0)[::-1]
    squares = (X * X).sum(axis=1)
    D = squares[:, None] + squares[known] - 2 * X @ X[known].T
    return np.where(labels < 0, labels[known[D.argmin(axis=1)]], labels)
