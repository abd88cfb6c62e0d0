"""Replays the merges on a dictionary of groups, and answers in tuples and Series."""

import pandas as pd


def replay(Z, steps):
    count = len(Z) + 1
    groups = {row: [row] for row in range(count)}
    for step in range(steps):
        groups[count + step] = groups.pop(Z[step, 0]) + groups.pop(Z[step, 1])
    return groups


def members(Z, node):
    made = max(node - len(Z), 0)
    return tuple(sorted(replay(Z, made)[node]))


def as_labels(groups):
    label = {row: 10 * number for number, rows in enumerate(groups.values(), 1) for row in rows}
    return pd.Series(label).sort_index()


def cut_k(Z, k):
    return as_labels(replay(Z, len(Z) + 1 - k))


def cut_height(Z, height):
    kept = 0
    while kept < len(Z) and Z[kept, 2] <= height + 1e-12:
        kept += 1
    return cut_k(Z, len(Z) + 1 - kept)


def cluster_sizes(labels):
    return pd.Series(labels).value_counts().drop(-1, errors="ignore")


def is_nested(fine, coarse):
    home = {}
    return all(home.setdefault(f, c) == c for f, c in zip(fine, coarse, strict=True))


def to_newick(Z):
    parts = {row: (f"'{row}'", 0.0) for row in range(len(Z) + 1)}
    for new, (left, right, top, _) in enumerate(Z.tolist(), start=len(Z) + 1):
        both = sorted([parts.pop(left), parts.pop(right)])
        inner = " , ".join(f"{text} : {round(top, 6) - round(low, 6)}" for text, low in both)
        parts[new] = f"( {inner} )", top
    ((whole, _),) = parts.values()
    return whole + " ;"


def cluster_profile(table, labels):
    table["cluster"] = labels
    kept = table[table["cluster"] != -1]
    profile = kept.groupby("cluster").mean(numeric_only=True)
    return profile.iloc[::-1, ::-1]
