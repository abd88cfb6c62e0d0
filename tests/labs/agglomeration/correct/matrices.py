"""Vectorised: one matrix, updated in place by the general Lance-Williams formula."""

import numpy as np


def pairwise(P, Q):
    squares = (P**2).sum(axis=1)[:, None] + (Q**2).sum(axis=1) - 2 * P @ Q.T
    return np.sqrt(np.clip(squares, 0, None))


def cluster_distance(A, B, linkage):
    reducers = {"single": np.min, "complete": np.max, "average": np.mean}
    if linkage in reducers:
        return reducers[linkage](pairwise(A, B))
    between = np.linalg.norm(np.mean(A, axis=0) - np.mean(B, axis=0))
    harmonic = 2 / (1 / len(A) + 1 / len(B))
    return between * np.sqrt(harmonic) if linkage == "ward" else between


def updated_distance(linkage, d_ac, d_bc, d_ab, n_a, n_b, n_c):
    two, three = n_a + n_b, n_a + n_b + n_c
    alpha_a, alpha_b, beta, gamma = {
        "single": (0.5, 0.5, 0, -0.5),
        "complete": (0.5, 0.5, 0, 0.5),
        "average": (n_a / two, n_b / two, 0, 0),
        "centroid": (n_a / two, n_b / two, -n_a * n_b / two**2, 0),
        "ward": ((n_a + n_c) / three, (n_b + n_c) / three, -n_c / three, 0),
    }[linkage]
    power = 2 if linkage in ("centroid", "ward") else 1
    x, y, z = d_ac**power, d_bc**power, d_ab**power
    return np.maximum(alpha_a * x + alpha_b * y + beta * z + gamma * abs(x - y), 0) ** (1 / power)


def agglomerate(X, linkage):
    n = len(X)
    D = pairwise(X, X)
    np.fill_diagonal(D, np.inf)
    name, weight, alive = np.arange(n), np.ones(n), np.ones(n, dtype=bool)
    Z = np.zeros((n - 1, 4))
    for step in range(n - 1):
        i, j = sorted(np.unravel_index(np.argmin(D), D.shape))
        Z[step] = name[i], name[j], D[i, j], weight[i] + weight[j]
        alive[j] = False
        rest = np.flatnonzero(alive & (np.arange(n) != i))
        sizes = weight[i], weight[j], weight[rest]
        D[i, rest] = D[rest, i] = updated_distance(linkage, D[i, rest], D[j, rest], D[i, j], *sizes)
        D[j, :] = D[:, j] = np.inf
        weight[i] += weight[j]
        name[i] = n + step
    return Z
