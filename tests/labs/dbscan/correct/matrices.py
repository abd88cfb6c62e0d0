"""Vectorised: distances by dot products, clusters by matrix powers, borders to the nearest core."""

import numpy as np
import pandas as pd


def pairwise(X):
    squares = (X * X).sum(axis=1)
    D = np.sqrt(np.maximum(squares[:, None] + squares - 2 * X @ X.T, 0))
    np.fill_diagonal(D, 0)
    return D


def neighbours(X, eps):
    return [np.where(row)[0][::-1] for row in pairwise(X) <= eps]


def point_kinds(X, eps, min_points):
    near = pairwise(X) <= eps
    core = near.sum(axis=1) >= min_points
    return np.where(core, "core", np.where((near & core).any(axis=1), "border", "noise"))


def dbscan(X, eps, min_points):
    D = pairwise(X)
    near = eps >= D
    core = near.sum(axis=1) >= min_points
    linked = (near & core & core[:, None]).astype(float)
    for _ in range(7):
        linked = np.minimum(linked @ linked, 1)
    names = linked.argmax(axis=1) * 10.0
    to_core = np.where(near & core, D, np.inf)
    return np.where(np.isfinite(to_core.min(axis=1)), names[to_core.argmin(axis=1)], -1)


def k_distances(X, min_points):
    return np.sort(np.partition(pairwise(X), min_points - 1)[:, min_points - 1])


def parameter_grid(X, eps_values, min_points_values):
    table = {"noise": [], "clusters": [], "min_points": [], "eps": []}
    for least in min_points_values:
        for eps in eps_values[::-1]:
            labels = dbscan(X, eps, least)
            table["noise"].append((labels < 0).sum())
            table["clusters"].append(np.unique(labels[labels >= 0]).size)
            table["min_points"].append(least)
            table["eps"].append(eps)
    return pd.DataFrame(table)
