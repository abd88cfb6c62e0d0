"""Lab 5: comparing clusterings, with each other and with baselines.

Fill in each function, then run `python check.py`. README.md explains the ideas.

Throughout this lab:

* `X` is a 2-D float array with one row per point. Rows count from 0, and two rows may be equal.
* Distance is Euclidean, on `X` as it is given: do not rescale it.
* `labels`, `a` and `b` are 1-D integer arrays that give each row's cluster. Labels are whole
  numbers from 0 up and may have gaps: [5, 5, 2] is the same partition as [0, 0, 1].
* There is no noise label, and a partition has from 1 to 6 clusters.
* Do not round your answers. Where a list is asked for, a tuple, an array or a Series will do.
* Numbers may be tiny or huge, so use `np.inf` for "further than anything".
* Use the standard library, numpy and pandas. Plain loops are fast enough for full marks.
"""

import numpy as np

### BEGIN SOLUTION
from collections import Counter  # isort: skip
from itertools import permutations


def nearest_centres(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """For each row of X, the number of the centre that is nearest to it."""
    offsets = X[:, None, :] - centres[None, :, :]
    return np.linalg.norm(offsets, axis=2).argmin(axis=1)


### END SOLUTION


def within_sum(X: np.ndarray, labels: np.ndarray) -> float:
    """Measure how far the rows lie from the means of their clusters.

    Add up every row's squared distance to the mean of its own cluster, and divide the total
    by the number of rows in `X`.

    >>> within_sum(np.array([[0.0], [4.0], [10.0], [12.0]]), np.array([0, 0, 3, 3]))
    2.5
    """
    ### BEGIN SOLUTION
    total = 0.0
    for cluster in np.unique(labels):
        members = X[labels == cluster]
        offsets = members - members.mean(axis=0)
        total += (offsets**2).sum()
    return float(total / len(X))
    ### END SOLUTION


def pair_disagreement(a: np.ndarray, b: np.ndarray) -> float:
    """Find the share of pairs of rows on which two partitions disagree.

    `a` and `b` label the same n rows, with n >= 2, so there are n(n - 1)/2 pairs of different
    rows. They disagree on a pair when either one puts its two rows together and the other puts
    them apart. The share is a number from 0 to 1.

    >>> pair_disagreement(np.array([0, 0, 1, 1]), np.array([1, 1, 1, 0]))
    0.5
    """
    ### BEGIN SOLUTION
    first, second = np.triu_indices(len(a), k=1)
    together_in_a = a[first] == a[second]
    together_in_b = b[first] == b[second]
    return float((together_in_a != together_in_b).mean())
    ### END SOLUTION


def points_apart(a: np.ndarray, b: np.ndarray) -> int:
    """Count the rows that are left over when the clusters of `a` and `b` are best matched.

    `a` and `b` label the same rows. A matching gives clusters of `a` a partner each in `b`, and
    uses no cluster twice. A row is left over unless its cluster in `a` and its cluster in `b`
    are partners. Return the fewest rows that any matching leaves over.

    Either partition may have more clusters than the other, and then some get no partner.
    Trying every matching is fast enough: 6 clusters have only 720.

    >>> points_apart(np.array([0, 0, 0, 1, 1]), np.array([2, 2, 1, 0, 0]))
    1
    """
    ### BEGIN SOLUTION
    if len(set(a)) > len(set(b)):
        a, b = b, a
    shared = Counter(zip(a.tolist(), b.tolist(), strict=True))
    fewer, more = np.unique(a).tolist(), np.unique(b).tolist()

    most_kept = max(
        sum(shared[couple] for couple in zip(fewer, partners, strict=True))
        for partners in permutations(more, len(fewer))
    )
    return len(a) - most_kept
    ### END SOLUTION


def k_means(X: np.ndarray, centres: np.ndarray) -> list[int]:
    """Label each row by running Lloyd's steps from these centres until nothing changes.

    `centres` is a float array of 1 to 6 starting points, one per row, with the columns of `X`.

    1. Give every row to its nearest centre. If two are equally near, either is right.
    2. Move every centre to the mean of its rows. A centre with no rows stays where it is,
       and may win rows later.

    Repeat both until step 1 changes no label, however many rounds that takes.
    Number the clusters with any whole numbers from 0 up: only the grouping counts.

    >>> k_means(np.array([[0.0], [2.0], [3.0], [10.0]]), centres=np.array([[0.0], [3.0]]))
    [0, 0, 0, 1]
    """
    ### BEGIN SOLUTION
    centres = centres.copy()
    labels = nearest_centres(X, centres)
    while True:
        for cluster in np.unique(labels):
            centres[cluster] = X[labels == cluster].mean(axis=0)
        previous, labels = labels, nearest_centres(X, centres)
        if (labels == previous).all():
            return labels.tolist()
    ### END SOLUTION
