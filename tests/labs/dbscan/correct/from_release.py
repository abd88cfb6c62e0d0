"""Plain loops, a hand-written distance and a to-do list that grows each cluster."""

import pandas as pd


def distance(p, q):
    total = 0.0
    for k in range(len(p)):
        total += (p[k] - q[k]) ** 2
    return total**0.5


def neighbours(X, eps):
    result = []
    for i in range(len(X)):
        close = []
        for j in range(len(X)):
            if distance(X[i], X[j]) <= eps:
                close.append(j)
        result.append(close)
    return result


def point_kinds(X, eps, min_points):
    near = neighbours(X, eps)
    core = [len(rows) >= min_points for rows in near]
    kinds = []
    for i in range(len(X)):
        if core[i]:
            kinds.append("core")
        elif any(core[j] for j in near[i]):
            kinds.append("border")
        else:
            kinds.append("noise")
    return kinds


def dbscan(X, eps, min_points):
    circles = neighbours(X, eps)
    kinds = point_kinds(X, eps, min_points)
    labels = [-1] * len(X)
    cluster = 0
    for start in range(len(X)):
        if kinds[start] != "core" or labels[start] != -1:
            continue
        labels[start] = cluster
        todo = [start]
        while todo:
            row = todo.pop()
            for other in circles[row]:
                if labels[other] == -1:
                    labels[other] = cluster
                    if kinds[other] == "core":
                        todo.append(other)
        cluster += 1
    return labels


def k_distances(X, min_points):
    answer = []
    for p in X:
        ds = [distance(p, q) for q in X]
        ds.sort()
        answer.append(ds[min_points - 1])
    return sorted(answer)


def parameter_grid(X, eps_values, min_points_values):
    records = []
    for eps in eps_values:
        for m in min_points_values:
            found = dbscan(X, eps, m)
            clusters = len(set(found) - {-1})
            noise = found.count(-1)
            records.append([eps, m, clusters, noise])
    return pd.DataFrame(records, columns=["eps", "min_points", "clusters", "noise"])
