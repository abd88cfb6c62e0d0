"""Pure Python, by recursion from the root. Model-written."""

import math


def mean_of(points):
    return [sum(column) / len(points) for column in zip(*points, strict=True)]


def separation(A, B):
    a, b = mean_of(A.tolist()), mean_of(B.tolist())
    distance = math.dist(a, b)
    unit = [(y - x) / distance for x, y in zip(a, b, strict=True)]
    total = 0.0
    for points, centre in ((A, a), (B, b)):
        for p in points:
            offset = sum((p[c] - centre[c]) * unit[c] for c in range(len(unit)))
            total += offset * offset
    return distance / math.sqrt(total / (len(A) + len(B)))


def runt_sizes(Z):
    n = len(Z) + 1

    def size(node):
        return 1 if node < n else int(Z[int(node) - n][3])

    return [min(size(merge[0]), size(merge[1])) for merge in Z]


def leaves(Z, node):
    if node <= len(Z):
        return [node]
    left, right = Z[node - len(Z) - 1][:2]
    return leaves(Z, int(left)) + leaves(Z, int(right))


def prune(Z, min_size):
    rows = len(Z) + 1

    def kids(node):
        return [] if node < rows else [int(child) for child in Z[node - rows][:2]]

    def real(node):
        return node >= rows and all(len(leaves(Z, kid)) >= min_size for kid in kids(node))

    def has_real(node):
        return real(node) or any(has_real(kid) for kid in kids(node))

    clusters = []

    def visit(node):
        for kid in kids(node):
            if has_real(kid):
                visit(kid)
            elif real(node):
                clusters.append(kid)

    visit(2 * rows - 2)
    if not clusters:
        return [0] * rows
    labels = [-1] * rows
    for number, node in enumerate(clusters):
        for row in leaves(Z, node):
            labels[row] = number
    return labels


def assign_rest(X, labels):
    result = list(labels)
    for i in range(len(X)):
        if labels[i] != -1:
            continue
        best = math.inf
        for j in range(len(X)):
            if j != i and labels[j] != -1 and math.dist(X[i], X[j]) < best:
                best = math.dist(X[i], X[j])
                result[i] = labels[j]
    return result
