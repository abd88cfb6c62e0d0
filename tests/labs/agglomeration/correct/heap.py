"""A heap of candidate pairs, with ties broken at random, and Ward from sums of squares."""

import heapq
import itertools
import math
import random
import statistics

import numpy as np


def scatter(points):
    return float(((points - points.mean(axis=0)) ** 2).sum())


def cluster_distance(A, B, linkage):
    if linkage == "ward":
        growth = scatter(np.vstack([A, B])) - scatter(A) - scatter(B)
        return math.sqrt(2 * abs(growth))
    if linkage == "centroid":
        A, B = [A.mean(axis=0)], [B.mean(axis=0)]
    lengths = [math.hypot(*(p - q)) for p, q in itertools.product(A, B)]
    return {"single": min, "complete": max}.get(linkage, statistics.fmean)(lengths)


def updated_distance(linkage, d_ac, d_bc, d_ab, n_a, n_b, n_c):
    match linkage:
        case "single" | "complete":
            return sorted([d_ac, d_bc])[linkage == "complete"]
        case "average":
            return np.average([d_ac, d_bc], weights=[n_a, n_b])
        case "centroid":
            weights = [n_a, n_b, -n_a * n_b / (n_a + n_b)]
            divisor = n_a + n_b
        case _:
            weights = [n_a + n_c, n_b + n_c, -n_c]
            divisor = sum(weights)
    return abs(np.dot(weights, np.square([d_ac, d_bc, d_ab])) / divisor) ** 0.5


def agglomerate(X, linkage):
    chance = random.Random(len(X))
    rows_of, queue, steps = {}, [], []
    numbers = itertools.count()

    def enter(rows):
        node = next(numbers)
        for other, theirs in rows_of.items():
            gap = cluster_distance(X[rows], X[theirs], linkage)
            heapq.heappush(queue, (float(f"{gap:.11g}"), chance.random(), other, node))
        rows_of[node] = rows

    for row in range(len(X)):
        enter([row])
    while len(steps) < len(X) - 1:
        gap, _, left, right = heapq.heappop(queue)
        if left in rows_of and right in rows_of:
            rows = rows_of.pop(left) + rows_of.pop(right)
            steps.append((left, right, gap, len(rows)))
            enter(rows)
    return tuple(steps)
