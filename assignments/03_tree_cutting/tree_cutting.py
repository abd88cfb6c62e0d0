"""Lab 3: tree cutting, from a tree of merges to groups that you can describe.

Fill in each function, then run `python check.py`. README.md explains the ideas.

Throughout this lab:

* `Z` is a tree over n >= 2 rows, as SciPy writes it: a float array of n - 1 merges, in the
  order in which they happened. `Z[s]` is (id, id, height, size), and makes the node n + s.
  Nodes 0 to n - 1 are the leaves, one for each row. The two ids may be in either order, and
  they are floats like the rest: use int() before you index with one.
* Labels give each row's cluster. They are whole numbers from 0 up, consecutive or not.
  A row that is in no cluster is called noise, and labelled -1. A cut never makes any.
  As an argument, labels come as a 1-D array of ints with at least one item.
* Where a list is asked for, a tuple, an array or a Series is just as good.
* Do not round, except where a task says that you may.
* Use the standard library, numpy and pandas. Plain loops are fast enough for full marks.
"""

import numpy as np
import pandas as pd


def members(Z: np.ndarray, node: int) -> list[int]:
    """List the rows under a node, in ascending order.

    `node` is any id from 0 to 2n - 2. The only row under a leaf is its own.

    >>> Z = np.array([[2, 0, 1.0, 2], [1, 3, 4.0, 3]])
    >>> members(Z, 1), members(Z, 3), members(Z, 4)
    ([1], [0, 2], [0, 1, 2])
    """
    # YOUR CODE HERE
    raise NotImplementedError


def cut_k(Z: np.ndarray, k: int) -> list[int]:
    """Undo the last k - 1 merges, and label each row with its cluster.

    1 <= `k` <= n, and there are always exactly k clusters. "Last" goes by position in `Z`:
    heights may be equal, and may even fall from one merge to the next.

    Number the clusters with any whole numbers from 0 up. There is no rule to find in the
    example: any labels that group the rows alike are right, such as [0, 1, 0] or [3, 1, 3].

    >>> cut_k(np.array([[2, 0, 1.0, 2], [1, 3, 4.0, 3]]), k=2)
    [1, 0, 1]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def cut_height(Z: np.ndarray, height: float) -> list[int]:
    """Keep the merges at or below `height`, and label each row with its cluster.

    Here the heights in `Z` never fall from one merge to the next, but some may be equal.
    `height` is 0 or more, and may lie below the first merge or above the last.
    Number the clusters as you like, as in `cut_k`.

    >>> cut_height(np.array([[2, 0, 1.0, 2], [1, 3, 4.0, 3]]), height=1.0)
    [1, 0, 1]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def cluster_sizes(labels: np.ndarray) -> list[int]:
    """Count the rows in each cluster, largest cluster first.

    Noise is not a cluster, and nor is a number that no row has. If every row is noise,
    the list is empty.

    >>> cluster_sizes(np.array([0, 7, -1, 7, 3, 7]))
    [3, 1, 1]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def is_nested(fine: np.ndarray, coarse: np.ndarray) -> bool:
    """Say whether each coarse cluster is made of whole fine clusters.

    Both label the same rows, and neither has noise. Only the groupings count, not the
    numbers. One whole cluster is enough, so every grouping is nested in itself. Despite
    the names, `fine` may have fewer clusters than `coarse`.

    >>> is_nested(np.array([0, 0, 1, 2]), np.array([5, 5, 5, 3]))
    True
    >>> is_nested(np.array([0, 0, 1, 2]), np.array([5, 3, 3, 3]))
    False
    """
    # YOUR CODE HERE
    raise NotImplementedError


def to_newick(Z: np.ndarray) -> str:
    """Write the tree as Newick text.

    A leaf is its row number. A merge is `(child:length,child:length)`, where a length is
    the merge's height minus the child's height, and a leaf's height is 0. The root has no
    length, and the text ends with `;`. No merge here is lower than its children.

    Children may be in either order, and spaces do not matter. Write every length, even
    one of 0, right to at least 6 decimals: f"{length:.6f}" does that.

    >>> to_newick(np.array([[2, 0, 1.0, 2], [1, 3, 4.0, 3]]))
    '(1:4.000000,(2:1.000000,0:1.000000):3.000000);'
    """
    # YOUR CODE HERE
    raise NotImplementedError


def cluster_profile(table: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """Describe each cluster by the mean of each numeric column.

    `table` has one row for each label, indexed from 0, with nothing missing. At least one
    column holds ints or floats, and any others hold text. At least one row is not noise.

    Return a DataFrame with one row for each cluster, indexed by its label, and with the
    table's numeric columns and no others. Leave out the noise, and do not round.
    Its rows and columns may be in any order.

    >>> table = pd.DataFrame({"age": [20, 30, 50, 99], "team": ["a", "b", "a", "b"]})
    >>> cluster_profile(table, np.array([4, 4, 0, -1]))
        age
    0  50.0
    4  25.0
    """
    # YOUR CODE HERE
    raise NotImplementedError


# Written question: Choose one cut of the employee table's tree. In two or three sentences, say
# why you cut it there and what its clusters mean for those employees.
WRITTEN_ANSWER = """
"""
