"""Pure Python: Kruskal, power iteration, and every distance worked out afresh. Model-written."""

import math


def dist(p, q):
    return math.sqrt(sum((a - b) ** 2 for a, b in zip(p, q, strict=True)))


def spanning_tree(X):
    points = X.tolist()
    n = len(points)
    pairs = []
    for i in range(n):
        for j in range(i + 1, n):
            pairs.append((dist(points[i], points[j]), i, j))
    pairs.sort()
    piece = list(range(n))
    tree = []
    for length, i, j in pairs:
        if piece[i] != piece[j]:
            tree.append((i, j, length))
            old, new = piece[j], piece[i]
            piece = [new if p == old else p for p in piece]
    return tree


def split_by_tree(X, k):
    edges = sorted(spanning_tree(X), key=lambda e: e[2], reverse=True)
    kept = edges[k - 1 :]
    labels = list(range(len(X)))
    for i, j, _ in reversed(kept):
        old, new = labels[j], labels[i]
        labels = [new if label == old else label for label in labels]
    return labels


def mean_of(points):
    return [sum(column) / len(points) for column in zip(*points, strict=True)]


def dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=True))


def leading_direction(rows):
    columns = list(zip(*rows, strict=True))
    scatter = [[dot(a, b) for b in columns] for a in columns]
    v = [math.sin(1 + c) for c in range(len(columns))]
    for _ in range(100):
        v = [dot(line, v) for line in scatter]
        v = [x / math.hypot(*v) for x in v]
    return v


def ward_split(X):
    points = X.tolist()
    middle = mean_of(points)
    rows = [[x - m for x, m in zip(p, middle, strict=True)] for p in points]
    v = leading_direction(rows)
    order = sorted(range(len(rows)), key=lambda i: dot(rows[i], v))
    lower = set(order[: len(rows) // 2])
    labels = [0 if i in lower else 1 for i in range(len(rows))]
    changed = True
    while changed:
        a = mean_of([p for i, p in enumerate(points) if labels[i] == 0])
        b = mean_of([p for i, p in enumerate(points) if labels[i] == 1])
        new = [0 if dist(p, a) < dist(p, b) else 1 for p in points]
        changed = new != labels
        labels = new
    return labels


def average(points, i, rows):
    others = [dist(points[i], points[j]) for j in rows if j != i]
    return sum(others) / len(others)


def diana_split(X):
    points = X.tolist()
    rest = list(range(len(points)))
    first = max(rest, key=lambda i: average(points, i, rest))
    rest.remove(first)
    splinter = [first]
    while len(rest) > 1:
        best, mover = 0, None
        for i in rest:
            excess = average(points, i, rest) - average(points, i, splinter)
            if excess > best:
                best, mover = excess, i
        if mover is None:
            break
        rest.remove(mover)
        splinter.append(mover)
    return [1 if i in splinter else 0 for i in range(len(points))]


def diana(X, k):
    points = X.tolist()
    clusters = [list(range(len(points)))]
    while len(clusters) < k:
        widest = max(clusters, key=lambda c: max(dist(points[i], points[j]) for i in c for j in c))
        clusters.remove(widest)
        sides = diana_split(X[widest])
        for side in (0, 1):
            clusters.append([widest[p] for p in range(len(widest)) if sides[p] == side])
    labels = [0] * len(points)
    for number, cluster in enumerate(clusters):
        for i in cluster:
            labels[i] = number
    return labels
