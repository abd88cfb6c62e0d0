"""Plain Python, as in a first programming course."""

import itertools
import math


def average(points):
    return [sum(column) / len(points) for column in zip(*points, strict=True)]


def within_sum(X, labels):
    groups = {}
    for point, label in zip(X.tolist(), labels, strict=True):
        groups.setdefault(label, []).append(point)
    result = 0
    for points in groups.values():
        middle = average(points)
        for point in points:
            result += math.dist(point, middle) ** 2
    return result / len(labels)


def pair_disagreement(a, b):
    n = len(a)
    differ = 0
    for i in range(n):
        for j in range(i + 1, n):
            if (a[i] == a[j]) != (b[i] == b[j]):
                differ += 1
    return differ / (n * (n - 1) / 2)


def points_apart(a, b):
    k = max(max(a), max(b)) + 1
    fewest = len(a)
    for renaming in itertools.permutations(range(k)):
        wrong = 0
        for i in range(len(a)):
            if renaming[a[i]] != b[i]:
                wrong += 1
        fewest = min(fewest, wrong)
    return fewest


def k_means(X, centres):
    rows, means = X.tolist(), centres.tolist()
    old = None
    while True:
        new = []
        for row in rows:
            gaps = [math.dist(row, mean) for mean in means]
            new.append(max(c for c in range(len(means)) if gaps[c] == min(gaps)))
        if new == old:
            return new
        old = new
        for c in range(len(means)):
            mine = [rows[i] for i in range(len(rows)) if new[i] == c]
            if mine:
                means[c] = average(mine)
