"""Sets, a class and union-find. A border point takes the last cluster in reach."""

import heapq
import itertools
import math

import pandas as pd


class Forest:
    def __init__(self, size):
        self.parent = list(range(size))

    def root(self, item):
        while self.parent[item] != item:
            item = self.parent[item]
        return item

    def join(self, a, b):
        self.parent[self.root(a)] = self.root(b)


def neighbours(X, eps):
    rows = X.tolist()
    return tuple({j for j, q in enumerate(rows) if math.dist(p, q) <= eps} for p in rows)


def point_kinds(X, eps, min_points):
    around = neighbours(X, eps)
    cores = {i for i, others in enumerate(around) if len(others) >= min_points}
    return pd.Series(
        "core" if i in cores else "border" if around[i] & cores else "noise" for i in range(len(X))
    )


def dbscan(X, eps, min_points):
    around = neighbours(X, eps)
    cores = {i for i, others in enumerate(around) if len(others) >= min_points}
    forest = Forest(len(X))
    for a in cores:
        for b in around[a] & cores:
            forest.join(a, b)
    return tuple(forest.root(max(near & cores)) if near & cores else -1 for near in around)


def k_distances(X, min_points):
    rows = X.tolist()
    reach = (heapq.nsmallest(min_points, [math.dist(p, q) for q in rows])[-1] for p in rows)
    return tuple(sorted(reach))


def parameter_grid(X, eps_values, min_points_values):
    rows = []
    for eps, min_points in itertools.product(eps_values, min_points_values):
        labels = dbscan(X, eps, min_points)
        rows.append([eps, min_points, len({*labels, -1}) - 1, sum(x == -1 for x in labels)])
    frame = pd.DataFrame(rows, columns=["eps", "min_points", "clusters", "noise"])
    return frame.set_index(["eps", "min_points"])
