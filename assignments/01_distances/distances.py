"""Lab 1: distances, or what it means for two rows to be alike.

Fill in each function, then run `python check.py`. README.md explains the ideas.

Throughout this lab:

* `X` is a 2-D float array with one row per point. It has at least one row and one column, and no
  missing values. Rows count from 0, and two rows may be equal.
* Return your answer: do not print it, and do not round it.
* Where an array is asked for, a list of lists is just as good, and so is a tuple for a list.
* Numbers may be tiny or huge, so use `np.inf` for "further than anything".
* Use the standard library, numpy and pandas. Plain loops are fast enough for full marks.
"""

import numpy as np
import pandas as pd


def numeric_columns(table: pd.DataFrame) -> list[str]:
    """List the names of the table's numeric columns, in the table's order.

    Every column holds whole numbers, floats or text. The first two kinds are numeric, whatever
    their values. Text is not, even when it is made of digits, like the room "101" below.
    If no column is numeric, the list is empty.

    Ask whether a column holds numbers, not whether it holds text: the dtype of text is `object`
    in some versions of pandas and `str` in others.

    >>> numeric_columns(pd.DataFrame({"pay": [9.5, 12.0], "room": ["101", "7"], "age": [30, 41]}))
    ['pay', 'age']
    """
    # YOUR CODE HERE
    raise NotImplementedError


def min_max(X: np.ndarray) -> np.ndarray:
    """Scale each column so that its lowest value is 0 and its highest is 1.

        (value - lowest) / (highest - lowest)

    A constant column, whose values are all equal, becomes all 0. The result has the shape of `X`.

    >>> min_max(np.array([[20.0, 7.0], [30.0, 7.0], [60.0, 7.0]]))
    array([[0.  , 0.  ],
           [0.25, 0.  ],
           [1.  , 0.  ]])
    """
    # YOUR CODE HERE
    raise NotImplementedError


def z_scores(X: np.ndarray, train: np.ndarray) -> np.ndarray:
    """Scale each column of `X` by the mean and standard deviation of that column in `train`.

        (value - mean) / deviation

    `train` is an array like `X`, with the same columns and one or more rows of its own.
    Use the population standard deviation, which divides by the number of rows n, not by n - 1.
    A column that is constant in `train` becomes all 0, whatever `X` holds there.
    The result has the shape of `X`.

    >>> z_scores(np.array([[9.0, 8.0], [2.0, 5.0]]), train=np.array([[1.0, 5.0], [5.0, 5.0]]))
    array([[ 3. ,  0. ],
           [-0.5,  0. ]])
    """
    # YOUR CODE HERE
    raise NotImplementedError


def distance_matrix(X: np.ndarray) -> np.ndarray:
    """Measure the Euclidean distance from every row to every row.

    For n rows the result is n by n. Its entry [i, j] is the square root of the sum, over all
    the columns, of the squared difference between row i and row j. Use `X` as it is given:
    do not scale it.

    >>> distance_matrix(np.array([[0.0, 0.0], [3.0, 4.0], [3.0, 0.0]]))
    array([[0., 5., 3.],
           [5., 0., 4.],
           [3., 4., 0.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError


def closest_pair(D: np.ndarray) -> tuple[int, int]:
    """Find the two different rows that are nearest each other.

    `D` is a distance matrix: an n by n float array, with n >= 2. Return the two row numbers, in
    either order. If several pairs are equally close, any one of them is right. Two rows with
    equal values are still two different rows, and their distance is 0.

    >>> closest_pair(np.array([[0.0, 5.0, 3.0], [5.0, 0.0, 4.0], [3.0, 4.0, 0.0]]))
    (0, 2)
    """
    # YOUR CODE HERE
    raise NotImplementedError


# Written question: Would you compare the employees by raw or by scaled distances? In two or three
# sentences, support your choice with the experiment, and say what it means for two employees to
# be close.
WRITTEN_ANSWER = """
"""
