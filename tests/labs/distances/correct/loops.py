"""Plain Python, as in a first programming course."""

import math
import numbers


def numeric_columns(table):
    names = []
    for name in table:
        first = table[name].iloc[0]
        if isinstance(first, numbers.Number):
            names.append(name)
    return names


def min_max(X):
    rows = X.tolist()
    result = [[0.0] * len(rows[0]) for _ in rows]
    for j in range(len(rows[0])):
        low = min(row[j] for row in rows)
        high = max(row[j] for row in rows)
        if high == low:
            continue
        for i in range(len(rows)):
            result[i][j] = (rows[i][j] - low) / (high - low)
    return result


def z_scores(X, train):
    scores = [[] for _ in X]
    for j in range(len(X[0])):
        values = [float(row[j]) for row in train]
        mean = sum(values) / len(values)
        sd = math.sqrt(sum((v - mean) ** 2 for v in values) / len(values))
        for i in range(len(X)):
            scores[i].append((float(X[i][j]) - mean) / sd if sd != 0 else 0)
    return scores


def distance_matrix(X):
    n = len(X)
    D = [[0] * n for _ in range(n)]
    for i in range(n):
        for j in range(i):
            total = 0
            for c in range(len(X[i])):
                total += (X[i][c] - X[j][c]) ** 2
            D[i][j] = D[j][i] = math.sqrt(total)
    return D


def closest_pair(D):
    best = math.inf
    pair = None
    for i in range(len(D)):
        for j in range(len(D)):
            if i != j and D[i][j] <= best:
                best = D[i][j]
                pair = [i, j]
    return pair
