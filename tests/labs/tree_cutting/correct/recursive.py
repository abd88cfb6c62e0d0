"""Pure Python that walks down from the root by recursion."""

import pandas as pd


def members(Z, node):
    n = len(Z) + 1
    if node < n:
        return [node]
    left, right = int(Z[node - n][0]), int(Z[node - n][1])
    return sorted(members(Z, left) + members(Z, right))


def paint(Z, keeps):
    size = len(Z) + 1
    labels = [-1] * size

    def visit(node):
        if node < size or keeps(node - size):
            for row in members(Z, node):
                labels[row] = node
        else:
            visit(int(Z[node - size][0]))
            visit(int(Z[node - size][1]))

    visit(2 * size - 2)
    return labels


def cut_k(Z, k):
    return paint(Z, lambda step: step < len(Z) - (k - 1))


def cut_height(Z, height):
    return paint(Z, lambda step: Z[step][2] <= height)


def cluster_sizes(labels):
    tally = {}
    for label in labels:
        if label >= 0:
            tally[label] = tally.get(label, 0) + 1
    return sorted(tally.values())[::-1]


def is_nested(fine, coarse):
    for i in range(len(fine)):
        for j in range(i):
            if fine[i] == fine[j] and coarse[i] != coarse[j]:
                return False
    return True


def to_newick(Z):
    leaves = len(Z) + 1

    def write(node, above):
        if node < leaves:
            return f"{node}:{above}"
        a, b, own, _ = Z[node - leaves].tolist()
        return f"({write(int(a), own)}, {write(int(b), own)}):{above - own}"

    return write(2 * leaves - 2, float(Z[-1][2])) + ";"


def cluster_profile(table, labels):
    names = [name for name in table.columns if pd.api.types.is_numeric_dtype(table[name])]
    rows = {}
    for label in labels:
        if label != -1 and label not in rows:
            inside = [row for row in range(len(labels)) if labels[row] == label]
            rows[label] = [sum(table[name][row] for row in inside) / len(inside) for name in names]
    return pd.DataFrame(list(rows.values()), index=list(rows), columns=names)
