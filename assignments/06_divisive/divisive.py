"""Lab 6: divisive clustering, from the whole table downwards.

Fill in each function, then run `python check.py`. README.md explains the ideas.

Throughout this lab:

* `X` is a 2-D float array with one row per point. Rows count from 0. Some rows may be equal,
  but at least two are different.
* Distance is Euclidean, on `X` as it is given: do not rescale it.
* Labels are one whole number per row, from 0 up. Only the grouping counts, not the numbers.
* Where several choices are tied, any of them is right.
* Where a list is asked for, a tuple, an array or a Series is just as good.
* Numbers may be tiny or huge. Do not round them, and use `np.inf` for "further than anything".
* Use the standard library, numpy and pandas. Plain loops are fast enough for full marks.
"""

import numpy as np


def spanning_tree(X: np.ndarray) -> list[tuple[int, int, float]]:
    """Find the n - 1 edges that link all n rows with the least total length.

    An edge is `(i, j, length)`: two rows, in either order, and the distance between them.
    The edges may be in any order. Equal rows are linked like any others, at length 0.
    If several trees are equally short, any of them is right.

    >>> spanning_tree(np.array([[0.0], [5.0], [1.0]]))
    [(0, 2, 1.0), (2, 1, 4.0)]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def split_by_tree(X: np.ndarray, k: int) -> list[int]:
    """Remove the k - 1 longest edges of a minimum spanning tree, and label the k pieces.

    Rows share a label when a path of remaining edges links them, and 1 <= `k` <= n.
    Remove exactly k - 1 edges, even if others are just as long.

    Any labels that group the rows alike are right: below, [0, 0, 1, 1] is just as good.

    >>> split_by_tree(np.array([[0.0], [1.0], [5.0], [7.0]]), k=2)
    [0, 0, 2, 2]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def ward_split(X: np.ndarray) -> list[int]:
    """Halve the rows along their first principal component, then improve that by 2-means.

    1. Subtract each column's mean. The first principal component is the direction in which
       the rows then spread most. Either sign of it will do, and `np.linalg` can find it.
    2. Score each row by its position along that direction. The rows below the median score
       form one cluster, and those above it the other. If n is odd, the median row may go on
       either side.
    3. Work out the two clusters' means, then give every row to the nearer mean, all at once
       and using all columns. Repeat this step until no row changes cluster.

    Return labels for the two clusters. No test has a tie for the direction, two rows at the
    median, or a row equally near both means.

    >>> ward_split(np.array([[0.0], [1.0], [2.0], [9.0]]))
    [0, 0, 0, 1]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def diana_split(X: np.ndarray) -> list[int]:
    """Let a splinter group break away from the other rows, and label the two clusters.

    The row with the largest mean distance to the other rows starts the splinter group.
    Each row that remains then has an excess:

        its mean distance to the other remaining rows (not to itself)
        minus its mean distance to the rows of the splinter group

    Move the one row with the largest excess into the group, and work out the excesses again.
    Stop when no excess is above 0, or when only one row remains. No row ever moves back.

    >>> diana_split(np.array([[0.0], [1.0], [2.0], [7.0], [9.0]]))
    [0, 0, 0, 1, 1]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def diana(X: np.ndarray, k: int) -> list[int]:
    """Start with one cluster, and keep splitting the widest until there are k.

    The widest cluster has the largest diameter: the distance between its two furthest rows,
    or 0 if it has one row. Split it as `diana_split` would, looking at its own rows alone.
    `k` is at least 1, and at most the number of different rows.

    Any labels that group the rows alike are right: below, [0, 0, 0, 1, 2] is just as good.

    >>> diana(np.array([[0.0], [1.0], [2.0], [10.0], [15.0]]), k=3)
    [0, 0, 0, 2, 1]
    """
    # YOUR CODE HERE
    raise NotImplementedError


# Written question: Each of the three methods splits the employee table in two. In two or three
# sentences, say which split you would show to a manager, what it means for those employees, and
# why you prefer it.
WRITTEN_ANSWER = """
"""
