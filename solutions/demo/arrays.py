import numpy as np
import pandas as pd


def neighbours(X, eps):
    return [np.nonzero(np.linalg.norm(X - row, axis=1) <= eps)[0] for row in X]


def point_kinds(X, eps, min_points):
    hoods = neighbours(X, eps)
    dense = np.array([len(hood) for hood in hoods]) >= min_points
    touching = np.array([dense[list(hood)].any() for hood in hoods])
    return np.select([dense, touching], ["core", "border"], default="noise")


def dbscan(X, eps, min_points):
    hoods = neighbours(X, eps)
    dense = np.array([len(hood) >= min_points for hood in hoods])
    owner = np.where(dense, np.arange(len(X)), -1)
    changed = True
    while changed:
        before = owner.copy()
        for i in np.flatnonzero(dense):
            owner[list(hoods[i])] = np.maximum(owner[list(hoods[i])], owner[i])
        changed = (owner != before).any()
    return owner


def k_distances(X, min_points):
    matrix = np.linalg.norm(X[:, np.newaxis] - X[np.newaxis], axis=-1)
    matrix.sort(axis=1)
    return np.sort(matrix[:, min_points - 1])


def parameter_grid(X, eps_values, min_points_values):
    grid = pd.MultiIndex.from_product([eps_values, min_points_values], names=["eps", "min_points"])
    runs = [np.asarray(dbscan(X, *setting)) for setting in grid]
    counts = {
        "clusters": [len(np.unique(run[run >= 0])) for run in runs],
        "noise": [np.count_nonzero(run < 0) for run in runs],
    }
    return pd.DataFrame(counts, index=grid).reset_index()
