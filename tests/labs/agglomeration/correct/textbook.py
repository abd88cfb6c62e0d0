"""Pure Python that measures every pair of clusters afresh at each step. The last tie wins."""

import math


def dist(p, q):
    return math.sqrt(sum((x - y) ** 2 for x, y in zip(p, q, strict=True)))


def centre(points):
    return [sum(column) / len(points) for column in zip(*points, strict=True)]


def cluster_distance(A, B, linkage):
    if linkage == "centroid":
        return dist(centre(A), centre(B))
    if linkage == "ward":
        factor = 2 * len(A) * len(B) / (len(A) + len(B))
        return math.sqrt(factor) * dist(centre(A), centre(B))
    found = []
    for p in A:
        for q in B:
            found.append(dist(p, q))
    found.sort()
    if linkage == "single":
        return found[0]
    if linkage == "complete":
        return found[-1]
    return sum(found) / (len(A) * len(B))


def updated_distance(linkage, d_ac, d_bc, d_ab, n_a, n_b, n_c):
    if linkage == "single":
        return d_ac if d_ac < d_bc else d_bc
    if linkage == "complete":
        return d_ac if d_ac > d_bc else d_bc
    share = n_a / (n_a + n_b)
    if linkage == "average":
        return share * d_ac + (1 - share) * d_bc
    if linkage == "centroid":
        return math.sqrt(share * d_ac**2 + (1 - share) * d_bc**2 - share * (1 - share) * d_ab**2)
    total = n_a + n_b + n_c
    top = (n_a + n_c) * d_ac**2 + (n_b + n_c) * d_bc**2 - n_c * d_ab**2
    return math.sqrt(top / total)


def agglomerate(X, linkage):
    clusters = [[list(map(float, row))] for row in X]
    ids = list(range(len(X)))
    next_id = len(X)
    Z = []
    while len(clusters) > 1:
        best, first, second = math.inf, None, None
        for i in range(len(clusters)):
            for j in range(i + 1, len(clusters)):
                d = cluster_distance(clusters[i], clusters[j], linkage)
                if d <= best:
                    best, first, second = d, i, j
        merged = clusters[first] + clusters[second]
        Z.append([ids[second], ids[first], best, len(merged)])
        del clusters[second], clusters[first], ids[second], ids[first]
        clusters.append(merged)
        ids.append(next_id)
        next_id += 1
    return Z
