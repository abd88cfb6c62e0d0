"""pandas and recursion, with clusters numbered 10, 20, 30."""

from math import comb

import numpy as np
import pandas as pd


def within_sum(X, labels):
    df = pd.DataFrame(X)
    residuals = df - df.groupby(labels).transform("mean")
    return residuals.pow(2).sum(axis=1).mean()


def joined(*partitions):
    sizes = pd.Series(list(zip(*partitions, strict=True))).value_counts()
    return sum(comb(size, 2) for size in sizes)


def pair_disagreement(a, b):
    disputed = joined(a) + joined(b) - 2 * joined(a, b)
    return disputed / comb(len(a), 2)


def points_apart(a, b):
    table = pd.crosstab(a, b).to_numpy().tolist()

    def keep(row, free):
        if row == len(table):
            return 0
        options = [table[row][column] + keep(row + 1, free - {column}) for column in free]
        return max([*options, keep(row + 1, free)])

    return len(b) - keep(0, set(range(len(table[0]))))


def k_means(X, centres):
    df, spots = pd.DataFrame(X), pd.DataFrame(centres)
    seen = []
    while len(seen) < 2 or not seen[-1].equals(seen[-2]):
        far = {k: np.linalg.norm(X - spot, axis=1) for k, spot in enumerate(spots.to_numpy())}
        seen.append(pd.DataFrame(far).idxmin(axis=1))
        spots = df.groupby(seen[-1]).mean().reindex(spots.index).fillna(spots)
    return 10 * seen[-1] + 10
