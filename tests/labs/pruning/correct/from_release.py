"""Dictionaries of member lists filled in one pass, with numpy for the geometry."""

import numpy as np


def separation(A, B):
    mean_a, mean_b = A.mean(axis=0), B.mean(axis=0)
    line = mean_b - mean_a
    gap = np.linalg.norm(line)
    unit = line / gap
    off_a = (A - mean_a) @ unit
    off_b = (B - mean_b) @ unit
    offsets = np.concatenate([off_a, off_b])
    spread = np.sqrt(np.mean(offsets**2))
    return gap / spread


def runt_sizes(Z):
    sizes = [1] * (len(Z) + 1)
    runts = []
    for left, right, _, size in Z:
        runts.append(min(sizes[int(left)], sizes[int(right)]))
        sizes.append(int(size))
    return runts


def prune(Z, min_size):
    n = len(Z) + 1
    runts = runt_sizes(Z)
    members = {i: [i] for i in range(n)}
    has_split = {i: False for i in range(n)}  # noqa: C420
    labels = [-1] * n
    for s in range(n - 1):
        a, b = int(Z[s, 0]), int(Z[s, 1])
        members[n + s] = members[a] + members[b]
        real = runts[s] >= min_size
        has_split[n + s] = real or has_split[a] or has_split[b]
        if real:
            for child in (a, b):
                if not has_split[child]:
                    for row in members[child]:
                        labels[row] = child
    if max(labels) == -1:
        return [0] * n
    return labels


def assign_rest(X, labels):
    result = list(labels)
    for i in range(len(X)):
        if labels[i] == -1:
            donors = [j for j in range(len(X)) if labels[j] != -1]
            dists = [np.linalg.norm(X[i] - X[j]) for j in donors]
            result[i] = labels[donors[np.argmin(dists)]]
    return result
