"""Lab 7: pruning, for when a cut at k misleads.

Fill in each function, then run `python check.py`. README.md explains the ideas.

Throughout this lab:

* `X`, `A` and `B` are 2-D float arrays with one row per point. Rows count from 0, and two rows
  may be equal. Distance is Euclidean, on the points as they are given: do not rescale them.
* `Z` is a tree over n >= 2 rows: a float array of n - 1 merges, each `(id, id, height, size)`.
  Ids 0 to n - 1 are the rows, and merge `s` makes node n + s. The two ids come in either order,
  and they are floats, so use `int(...)` before you index with one. Heights may tie or fall.
* Labels are one whole number per row, from 0 up, or -1 for a row in no cluster.
  Only the grouping counts, not the numbers that the clusters get.
* Where a list is asked for, a tuple, an array or a Series is just as good.
* Numbers may be tiny or huge. Do not round them, and use `np.inf` for "further than anything".
* Use the standard library, numpy and pandas. Plain loops are fast enough for full marks.
"""

import numpy as np

### BEGIN SOLUTION
PRUNED = -1
TIED = 1e-12


def children(Z: np.ndarray) -> list[list[int]]:
    """The two ids that each merge joins."""
    return Z[:, :2].astype(int).tolist()


def rows_under(Z: np.ndarray) -> list[list[int]]:
    """For each node, by id, the rows beneath it."""
    rows = [[row] for row in range(len(Z) + 1)]
    for left, right in children(Z):
        rows.append(rows[left] + rows[right])
    return rows


### END SOLUTION


def separation(A: np.ndarray, B: np.ndarray) -> float:
    """Measure how far apart two clusters are, in units of their own spread.

    Draw the line from the mean of `A` to the mean of `B`. A point's offset is how far it lies
    from its own cluster's mean along that line; how far it lies to the side does not count.

        separation = distance between the two means / sqrt(mean of the squared offsets)

    That last mean is over all len(A) + len(B) points together. A cluster may be a single point.
    In every test the two means differ, and at least one offset is not 0.

    >>> separation(np.array([[0.0], [2.0]]), np.array([[6.0], [8.0]]))
    6.0
    """
    ### BEGIN SOLUTION
    mean_a, mean_b = A.mean(axis=0), B.mean(axis=0)
    gap = np.linalg.norm(mean_b - mean_a)
    direction = (mean_b - mean_a) / gap
    offsets = np.vstack([A - mean_a, B - mean_b]) @ direction
    spread = np.sqrt(np.mean(offsets**2))
    return float(gap / spread)
    ### END SOLUTION


def runt_sizes(Z: np.ndarray) -> list[int]:
    """For each merge, in the order of `Z`, count the rows in its smaller child.

    A child that is a single row has size 1.

    >>> runt_sizes(np.array([[0, 1, 1.0, 2], [2, 3, 1.5, 2], [5, 6, 4.0, 4], [7, 4, 9.0, 5]]))
    [1, 1, 2, 1]
    """
    ### BEGIN SOLUTION
    sizes = [1] * (len(Z) + 1) + Z[:, 3].astype(int).tolist()
    return [min(sizes[left], sizes[right]) for left, right in children(Z)]
    ### END SOLUTION


def prune(Z: np.ndarray, min_size: int) -> list[int]:
    """Keep only the real splits of the tree, and label the clusters that they leave.

    A merge is a real split when both its children hold at least `min_size` rows (`min_size` >= 1).
    A child of a real split is a cluster, with all the rows beneath it, if it is not a real split
    itself and has none anywhere beneath it. Rows that are in no such cluster get -1.

    If the tree has no real split at all, then all its rows are one cluster.

    >>> prune(np.array([[0, 1, 1.0, 2], [2, 3, 1.5, 2], [5, 6, 4.0, 4], [7, 4, 9.0, 5]]), 2)
    [5, 5, 6, 6, -1]
    """
    ### BEGIN SOLUTION
    n = len(Z) + 1
    is_real = [runt >= min_size for runt in runt_sizes(Z)]
    if not any(is_real):
        return [0] * n

    rows = rows_under(Z)
    labels = np.full(n, PRUNED)
    # By id, whether a node is a real split or has one beneath it. Children precede their parent.
    holds_split = [False] * n
    for real, pair in zip(is_real, children(Z), strict=True):
        for child in pair:
            if real and not holds_split[child]:
                labels[rows[child]] = child
        holds_split.append(real or any(holds_split[child] for child in pair))
    return labels.tolist()
    ### END SOLUTION


def assign_rest(X: np.ndarray, labels: np.ndarray) -> list[int]:
    """Give each row labelled -1 the label of the nearest row that has a cluster.

    `labels` is an array of whole numbers, one per row of `X`, and at least one is not -1.
    Its clusters may be numbered with gaps. Only rows that have a cluster in `labels` can pass
    it on: a row that you have just assigned cannot. If several are equally near, any is right.

    Return the labels of all the rows. Those that had a cluster stay in it.

    >>> assign_rest(np.array([[0.0], [2.0], [6.0], [7.0]]), np.array([0, -1, -1, 3]))
    [0, 0, 3, 3]
    """
    ### BEGIN SOLUTION
    labels = np.asarray(labels)
    donors = np.flatnonzero(labels != PRUNED)
    assigned = labels.copy()
    for row in np.flatnonzero(labels == PRUNED):
        gaps = np.linalg.norm(X[donors] - X[row], axis=1)
        nearest = donors[np.argmax(gaps - gaps.min() <= TIED)]
        assigned[row] = labels[nearest]
    return assigned.tolist()
    ### END SOLUTION
