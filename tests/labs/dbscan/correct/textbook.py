"""Pure Python, after the usual pseudocode: visit, mark as noise, expand a seed list."""

import math

import pandas as pd


def dist(p, q):
    return math.sqrt(sum((a - b) ** 2 for a, b in zip(p, q, strict=True)))


def neighbours(X, eps):
    points = X.tolist()
    result = []
    for i in range(len(points)):
        found = []
        for j in range(len(points)):
            if dist(points[i], points[j]) <= eps:
                found.append(j)
        result.append(found)
    return result


def point_kinds(X, eps, min_points):
    hood = neighbours(X, eps)
    kinds = ["noise"] * len(X)
    for i in range(len(X)):
        if len(hood[i]) >= min_points:
            kinds[i] = "core"
    for i in range(len(X)):
        for j in hood[i]:
            if kinds[i] == "noise" and kinds[j] == "core":
                kinds[i] = "border"
    return kinds


def dbscan(X, eps, min_points):
    hood = neighbours(X, eps)
    labels = [None] * len(X)
    current = -1
    for p in range(len(X)):
        if labels[p] is not None:
            continue
        if len(hood[p]) < min_points:
            labels[p] = -1
            continue
        current += 1
        labels[p] = current
        seeds = list(hood[p])
        for q in seeds:
            if labels[q] == -1:
                labels[q] = current
            if labels[q] is not None:
                continue
            labels[q] = current
            if len(hood[q]) >= min_points:
                seeds.extend(hood[q])
    return labels


def k_distances(X, min_points):
    points = X.tolist()
    out = []
    for p in points:
        ds = sorted(dist(p, q) for q in points)
        out.append(ds[min_points - 1])
    out.sort()
    return out


def parameter_grid(X, eps_values, min_points_values):
    records = []
    for e, m in [(e, m) for e in eps_values for m in min_points_values]:
        found = dbscan(X, e, m)
        real = {label for label in found if label != -1}
        records.append({"eps": e, "min_points": m, "clusters": len(real), "noise": found.count(-1)})
    return pd.DataFrame(records)
