import re
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.cluster import DBSCAN

from autograder.explore.density import Neighbours
from autograder.explore.notation import newick, outline
from autograder.explore.trees import LINKAGES, grow, mark_ties


@pytest.mark.parametrize("seed", range(12))
def test_dbscan_gives_scikit_learns_labels_even_with_ties_and_duplicates(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 12, (rng.integers(2, 90), 1 + seed % 3)).astype(float)
    neighbours = Neighbours(pdist(X), len(X), 8)
    for min_points in (1, 2, 4, 8):
        for found in neighbours.dbscan([0.5, 1, 2, 3, 30], min_points):
            expected = DBSCAN(eps=found.eps, min_samples=min_points).fit(X)
            assert found.labels.tolist() == expected.labels_.tolist()
            assert np.flatnonzero(found.core).tolist() == expected.core_sample_indices_.tolist()


def test_a_distance_of_eps_is_inside_despite_rounding():
    X = np.arange(6.0)[:, None] / 5
    assert pdist(X[3:5])[0] > 0.2
    assert Neighbours(pdist(X), 6, 2).dbscan([0.2], 2)[0].sizes == [6]


def gap(A, B, name):
    means = np.linalg.norm(A.mean(0) - B.mean(0))
    ward = means * np.sqrt(2 * len(A) * len(B) / (len(A) + len(B)))
    D = cdist(A, B)
    return dict(zip(LINKAGES, [D.min(), D.max(), D.mean(), means, ward], strict=True))[name]


def every_valid_cut(X, name):
    level = {frozenset((row,) for row in range(len(X)))}
    cuts = {}
    for k in range(len(X) - 1, 1, -1):
        cuts[k] = set()
        for groups in level:
            gaps = {(a, b): gap(X[[*a]], X[[*b]], name) for a, b in combinations(groups, 2)}
            closest = [pair for pair in gaps if gaps[pair] < min(gaps.values()) + 1e-12]
            cuts[k] |= {groups - {a, b} | {tuple(sorted(a + b))} for a, b in closest}
        level = cuts[k]
    return cuts


@pytest.mark.parametrize("seed", range(8))
def test_ties_are_those_that_an_exhaustive_search_finds(seed):
    X = np.random.default_rng(seed).integers(0, 5, (7, 2)) / 7
    trees = [grow(pdist(X), name, [2, 3, 4], []) for name in LINKAGES]
    mark_ties(pdist(X), trees)
    for tree in trees:
        valid = every_valid_cut(X, tree.linkage)
        assert [cut.tied for cut in tree.cuts] == [len(valid[k]) > 1 for k in (2, 3, 4)]
        assert [len(cut.sizes) for cut in tree.cuts] == [2, 3, 4]


def test_newick_paths_are_twice_scipys_cophenetic_distances():
    Z = linkage(np.random.default_rng(0).normal(size=(12, 2)), "average")
    # Each subtree becomes a dict from its leaves to their depths.
    paths = np.zeros((12, 12))
    stack = []
    for leaf, closes, length in re.findall(
        r"(?:(\d+)|(\)))(?::([\d.e-]+)|;)", newick(Z, range(12))
    ):
        depths = {int(leaf): 0} if leaf else {}
        if closes:
            right, left = stack.pop(), stack.pop()
            for a in left:
                for b in right:
                    paths[a, b] = paths[b, a] = left[a] + right[b]
            depths = left | right
        stack.append({row: depth + float(length or 0) for row, depth in depths.items()})
    np.testing.assert_allclose(squareform(paths), 2 * cophenet(Z))


def test_outline():
    text = outline(linkage([[0], [1], [5]], "single"), [0, 2, 3])
    assert text == "4.0000 (3 rows)\n├ row 3\n└ 1.0000 (2 rows)\n  ├ row 0\n  └ row 2"


def test_a_tree_deeper_than_the_recursion_limit():
    tree = grow(pdist(np.cumsum(np.arange(1500.0))[:, None]), "single", [2], [])
    assert tree.cuts[0].sizes == [1499, 1]
    assert newick(tree.Z, range(1500)).count("(") == 1499
    assert outline(tree.Z, range(1500)).endswith("(1401 rows) …")
