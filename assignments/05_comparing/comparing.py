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


def within_sum(X: np.ndarray, labels: np.ndarray) -> float:
    """Measure how far the rows lie from the means of their clusters.

    Add up every row's squared distance to the mean of its own cluster, and divide the total
    by the number of rows in `X`.

    >>> within_sum(np.array([[0.0], [4.0], [10.0], [12.0]]), np.array([0, 0, 3, 3]))
    2.5
    """
    # YOUR CODE HERE
    raise NotImplementedError


def pair_disagreement(a: np.ndarray, b: np.ndarray) -> float:
    """Find the share of pairs of rows on which two partitions disagree.

    `a` and `b` label the same n rows, with n >= 2, so there are n(n - 1)/2 pairs of different
    rows. They disagree on a pair when either one puts its two rows together and the other puts
    them apart. The share is a number from 0 to 1.

    >>> pair_disagreement(np.array([0, 0, 1, 1]), np.array([1, 1, 1, 0]))
    0.5
    """
    # YOUR CODE HERE
    raise NotImplementedError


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
    # YOUR CODE HERE
    raise NotImplementedError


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
    # YOUR CODE HERE
    raise NotImplementedError


# Written question: A manager wants three groups of employees, and plans to let the lowest
# within-sum choose the method. In two or three sentences, say which partition you would offer,
# and what it means for those employees. If several methods give that same partition, name them
# all. Look at its sizes, too: is it really three groups?
WRITTEN_ANSWER = """
"""
