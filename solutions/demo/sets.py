import math
from collections import Counter, deque

import pandas as pd


def neighbours(X, eps):
    rows = range(len(X))
    return [[b for b in rows if math.dist(X[a], X[b]) <= eps] for a in rows]


def point_kinds(X, eps, min_points):
    circles = [set(rows) for rows in neighbours(X, eps)]
    cores = {a for a, circle in enumerate(circles) if len(circle) >= min_points}

    def kind(a):
        if a in cores:
            return "core"
        return "border" if circles[a] & cores else "noise"

    return list(map(kind, range(len(X))))


def dbscan(X, eps, min_points):
    circles = neighbours(X, eps)
    cores = [a for a, kind in enumerate(point_kinds(X, eps, min_points)) if kind == "core"]
    home = {}
    for first in cores:
        queue = deque([first])
        while queue:
            a = queue.popleft()
            if a not in home:
                home[a] = first
                queue.extend(circles[a] if a in cores else [])
    return [home.get(a, -1) for a in range(len(X))]


def k_distances(X, min_points):
    def reach(p):
        return max(sorted(math.dist(p, q) for q in X)[:min_points])

    return sorted(map(reach, X))


def parameter_grid(X, eps_values, min_points_values):
    def summary(eps, min_points):
        sizes = Counter(dbscan(X, eps, min_points))
        noise = sizes.pop(-1, 0)
        return {"eps": eps, "min_points": min_points, "clusters": len(sizes), "noise": noise}

    return pd.DataFrame(summary(e, m) for e in eps_values for m in min_points_values)
