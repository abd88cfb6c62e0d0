"""Recursion for walking the tree, dictionaries for counting, and a little pandas."""

import numpy as np
import pandas as pd


def members(Z: np.ndarray, node: int) -> list[int]:
    n = len(Z) + 1
    if node < n:
        return [node]
    left = int(Z[node - n][0])
    right = int(Z[node - n][1])
    return sorted(members(Z, left) + members(Z, right))


def cut_k(Z: np.ndarray, k: int) -> list[int]:
    n = len(Z) + 1
    labels = list(range(n))
    for s in range(n - k):
        for row in members(Z, n + s):
            labels[row] = n + s
    return labels


def cut_height(Z: np.ndarray, height: float) -> list[int]:
    undone = 0
    for merge in Z:
        if merge[2] > height:
            undone += 1
    return cut_k(Z, undone + 1)


def cluster_sizes(labels: np.ndarray) -> list[int]:
    counts = {}
    for label in labels:
        if label != -1:
            counts[label] = counts.get(label, 0) + 1
    return sorted(counts.values(), reverse=True)


def is_nested(fine: np.ndarray, coarse: np.ndarray) -> bool:
    home = {}
    for f, c in zip(fine, coarse, strict=True):
        if f in home and home[f] != c:
            return False
        home[f] = c
    return True


def to_newick(Z: np.ndarray) -> str:
    n = len(Z) + 1
    text = [str(i) for i in range(n)]
    heights = [0.0] * n
    for a, b, h, _ in Z:
        parts = []
        for child in (int(a), int(b)):
            length = h - heights[child]
            parts.append(f"{text[child]}:{length:.6f}")
        text.append("(" + ",".join(parts) + ")")
        heights.append(h)
    return text[-1] + ";"


def cluster_profile(table: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    numbers = table.select_dtypes("number")
    keep = labels != -1
    return numbers[keep].groupby(labels[keep]).mean()
