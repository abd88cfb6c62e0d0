"""Short numpy with masks, and one plain loop for the closest pair."""

import numpy as np
import pandas as pd


def numeric_columns(table):
    return [name for name in table.columns if pd.api.types.is_numeric_dtype(table[name])]


def min_max(X):
    low = X.min(axis=0)
    high = X.max(axis=0)
    span = high - low
    span = np.where(span == 0, 1.0, span)
    return (X - low) / span


def z_scores(X, train):
    mu = train.mean(axis=0)
    sigma = train.std(axis=0)
    varies = train.max(axis=0) != train.min(axis=0)
    out = np.zeros(X.shape)
    for c in range(X.shape[1]):
        if varies[c]:
            out[:, c] = (X[:, c] - mu[c]) / sigma[c]
    return out


def distance_matrix(X):
    n = len(X)
    D = np.zeros((n, n))
    for i in range(n):
        diff = X - X[i]
        D[i] = np.sqrt((diff**2).sum(axis=1))
    return D


def closest_pair(D):
    best = float("inf")
    pair = None
    for i in range(len(D)):
        for j in range(i + 1, len(D)):
            if D[i, j] < best:
                best = D[i, j]
                pair = (i, j)
    return pair
