import numpy as np
import pandas as pd


def neighbours(X, eps):
    everyone = []
    for point in X:
        close = []
        for j, other in enumerate(X):
            gap = np.sqrt(np.sum((point - other) ** 2))
            if gap <= eps:
                close.append(j)
        everyone.append(close)
    return everyone


def point_kinds(X, eps, min_points):
    lists = neighbours(X, eps)
    answer = {}
    for i, close in enumerate(lists):
        answer[i] = "core" if len(close) >= min_points else "noise"
    for i, close in enumerate(lists):
        if answer[i] == "core":
            for j in close:
                if answer[j] != "core":
                    answer[j] = "border"
    return list(answer.values())


def dbscan(X, eps, min_points):
    lists = neighbours(X, eps)
    labels = np.full(len(X), -1)

    def spread(i, name):
        labels[i] = name
        if len(lists[i]) >= min_points:
            for j in lists[i]:
                if labels[j] == -1:
                    spread(j, name)

    for start in range(len(X)):
        if labels[start] == -1 and len(lists[start]) >= min_points:
            spread(start, labels.max() + 1)
    return labels


def k_distances(X, min_points):
    found = []
    for point in X:
        gaps = []
        for other in X:
            gaps.append(np.linalg.norm(point - other))
        gaps.sort()
        found.append(gaps[min_points - 1])
    return sorted(found)


def parameter_grid(X, eps_values, min_points_values):
    table = pd.DataFrame(columns=["eps", "min_points", "clusters", "noise"])
    for radius in eps_values:
        for least in min_points_values:
            labels = pd.Series(dbscan(X, radius, least))
            groups = labels[labels != -1].nunique()
            table.loc[len(table)] = [radius, least, groups, (labels == -1).sum()]
    return table
