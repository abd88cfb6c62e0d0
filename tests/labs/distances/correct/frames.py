"""pandas throughout: it returns an Index, DataFrames and a set."""

import math
from itertools import combinations

import pandas as pd


def numeric_columns(table):
    return table.select_dtypes(include="number").columns


def min_max(X):
    df = pd.DataFrame(X)
    return ((df - df.min()) / (df.max() - df.min())).fillna(0)


def z_scores(X, train):
    new, known = pd.DataFrame(X), pd.DataFrame(train)
    out = (new - known.mean()) / known.std(ddof=0)
    out.loc[:, known.nunique() == 1] = 0.0
    return out


def distance_matrix(X):
    return pd.DataFrame([[math.dist(p, q) for q in X] for p in X])


def closest_pair(D):
    return set(min(combinations(range(len(D)), 2), key=lambda pair: D[pair]))
