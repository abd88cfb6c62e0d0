"""If-chains, and a dictionary of pair distances kept up to date by Lance-Williams."""

import math

import numpy as np


def cluster_distance(A, B, linkage):
    across = []
    for p in A:
        for q in B:
            across.append(math.dist(p, q))
    if linkage == "single":
        return min(across)
    if linkage == "complete":
        return max(across)
    if linkage == "average":
        return sum(across) / len(across)
    gap = math.dist(A.mean(axis=0), B.mean(axis=0))
    if linkage == "centroid":
        return gap
    return gap * math.sqrt(2 * len(A) * len(B) / (len(A) + len(B)))


def updated_distance(linkage, d_ac, d_bc, d_ab, n_a, n_b, n_c):
    n_ab = n_a + n_b
    if linkage == "single":
        return min(d_ac, d_bc)
    if linkage == "complete":
        return max(d_ac, d_bc)
    if linkage == "average":
        return (n_a * d_ac + n_b * d_bc) / n_ab
    ac, bc, ab = d_ac**2, d_bc**2, d_ab**2
    if linkage == "centroid":
        square = (n_a * ac + n_b * bc) / n_ab - n_a * n_b * ab / n_ab**2
    else:
        square = ((n_a + n_c) * ac + (n_b + n_c) * bc - n_c * ab) / (n_ab + n_c)
    return math.sqrt(square)


def agglomerate(X, linkage):
    n = len(X)
    alive = list(range(n))
    size = {i: 1 for i in alive}  # noqa: C420
    dist = {}
    for i in range(n):
        for j in range(n):
            dist[i, j] = math.dist(X[i], X[j])
    Z = []
    for step in range(n - 1):
        best = math.inf
        for i in alive:
            for j in alive:
                if i < j and dist[i, j] < best:
                    best = dist[i, j]
                    a, b = i, j
        new = n + step
        size[new] = size[a] + size[b]
        Z.append([a, b, best, size[new]])
        alive.remove(a)
        alive.remove(b)
        for c in alive:
            d = updated_distance(linkage, dist[a, c], dist[b, c], best, size[a], size[b], size[c])
            dist[c, new] = dist[new, c] = d
        alive.append(new)
    return np.array(Z)
