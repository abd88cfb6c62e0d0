"""Whole-array numpy that changes its arguments, with the usual tolerances and short cuts."""

import numpy as np


def numeric_columns(table):
    return np.array([name for name, dtype in table.dtypes.items() if dtype.kind in "iuf"])


def min_max(X):
    X -= X.min(0)
    X /= X.max(0) + 1e-9
    return X


def z_scores(X, train):
    mu = train.mean(0)
    sigma = np.sqrt(np.maximum((train**2).mean(0) - mu**2, 0))
    flat = np.isclose(sigma, 0)
    sigma[flat] = 1
    Z = (X - mu) / sigma
    Z[:, flat] = 0
    return Z.astype(np.float32)


def distance_matrix(X):
    lengths = (X * X).sum(1)
    squared = lengths[:, None] + lengths - 2 * X @ X.T
    return np.sqrt(squared.clip(0))


def closest_pair(D):
    np.fill_diagonal(D, np.inf)
    return np.argwhere(np.isclose(D, D.min()))[-1]
