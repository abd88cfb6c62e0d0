import numpy as np
import pytest
from scipy.cluster import hierarchy

from autograder.clustering.layout import lay_out


@pytest.mark.parametrize("method", ["single", "average", "ward", "centroid"])
@pytest.mark.parametrize("seed", range(5))
def test_the_layout_is_scipys(method, seed):
    Z = hierarchy.linkage(np.random.default_rng(seed).normal(size=(25, 2)), method)
    theirs = hierarchy.dendrogram(Z, no_plot=True)
    layout = lay_out(Z)

    assert layout.order == theirs["leaves"]
    # SciPy stands leaf i at 10 i + 5.
    ours = [
        [10 * m.left_x + 5, 10 * m.right_x + 5, m.left_height, m.height, m.right_height]
        for m in layout.merges
    ]
    brackets = zip(theirs["icoord"], theirs["dcoord"], strict=True)
    expected = [[x[0], x[3], y[0], y[1], y[3]] for x, y in brackets]
    np.testing.assert_allclose(sorted(ours), sorted(expected))


def test_a_long_chain_needs_no_recursion():
    n = 5000
    Z = [[0, 1, 1, 2]] + [[n + step - 1, step + 1, step, step + 2] for step in range(1, n - 1)]
    assert lay_out(Z).order == list(range(n))


def test_a_merge_of_clusters_that_do_not_exist_is_left_out():
    layout = lay_out([[0, 1, 1, 2], [0, 2, 2, 2], [2, 9, 3, 2], [3, 3, 3, 2]], leaves=4)
    assert [merge.step for merge in layout.merges] == [0]
    assert sorted(layout.order) == [0, 1, 2, 3]
