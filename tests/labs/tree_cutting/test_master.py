"""The master and the shared trees, against SciPy and published figures."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from autograder.clustering.newick import Newick
from autograder.course.course import Course
from autograder.course.task import beside
from autograder.tables.reader import read_table
from tests.labs.agglomeration.test_master import groups, reference_table

LAB = Course.builtin().lab("tree_cutting")
master = LAB.master
trees = beside(LAB.master_path, "../trees.py")


def random_trees(count, **shape):
    rng = np.random.default_rng(count)
    return [trees.random_tree(rng, rng.integers(2, 25), **shape) for _ in range(count)]


def test_members_agree_with_scipy():
    for Z in random_trees(20, ties=0.3, chaining=0.3):
        for node in hierarchy.to_tree(Z, rd=True)[1]:
            assert master.members(Z, node.id) == sorted(node.pre_order())


def test_cut_k_agrees_with_scipy_and_ignores_the_heights():
    rng = np.random.default_rng(0)
    for Z in random_trees(20):
        muddled = trees.with_heights(Z, rng.integers(3, size=len(Z)))
        for k in range(1, len(Z) + 2):
            expected = hierarchy.fcluster(Z, [0, *Z[:, 2]][-k], "distance")
            assert len(set(expected)) == k
            assert groups(master.cut_k(Z, k)) == groups(expected)
            assert groups(master.cut_k(muddled, k)) == groups(expected)


def test_cut_height_agrees_with_scipy_and_its_cuts_nest():
    for Z in random_trees(20, ties=0.4):
        finer = np.arange(len(Z) + 1)
        for height in np.arange(0, Z[-1, 2] + 1, 0.5):
            labels = np.array(master.cut_height(Z, height))
            assert groups(labels) == groups(hierarchy.fcluster(Z, height, "distance"))
            assert master.is_nested(finer, labels)
            assert master.is_nested(labels, finer) == (groups(labels) == groups(finer))
            finer = labels


def test_is_nested_agrees_with_its_definition():
    rng, seen = np.random.default_rng(1), set()
    for fine, coarse in rng.integers(3, size=(300, 2, 4)):
        expected = all(
            np.array_equal(np.isin(fine, fine[coarse == c]), coarse == c) for c in coarse
        )
        assert master.is_nested(fine, coarse) == expected
        seen.add(expected)
    assert seen == {True, False}


def test_newick_paths_are_twice_scipys_cophenetic_distances():
    for Z in random_trees(20, ties=0.3):
        paths = np.zeros((len(Z) + 1,) * 2)
        for rows, length in Newick().read(master.to_newick(Z), (Z,)).branches.items():
            below = np.isin(range(len(Z) + 1), rows)
            paths += length * (below[:, None] != below)
        np.testing.assert_allclose(squareform(paths), 2 * hierarchy.cophenet(Z))


def test_dropping_a_leaf_keeps_the_other_rows_distances():
    for Z in random_trees(15, ties=0.3):
        before = squareform(hierarchy.cophenet(Z))
        for leaf in range(len(Z) + 1) if len(Z) > 1 else ():
            smaller, _ = trees.without_leaf(Z, leaf)
            expected = np.delete(np.delete(before, leaf, axis=0), leaf, axis=1)
            assert hierarchy.is_valid_linkage(smaller) and smaller[-1, 3] == len(Z)
            np.testing.assert_array_equal(squareform(hierarchy.cophenet(smaller)), expected)


@pytest.mark.parametrize("name", ["employee", "student", "subscribers"])
def test_the_reference_cuts(reference, name):
    for answers in reference_table(reference, name)[1]["linkage"].values():
        Z = np.array(answers["scipy_merges"])
        for k, valid in answers["valid_cuts"].items():
            assert groups(master.cut_k(Z, int(k))) in map(sorted, valid)


def test_the_published_employee_profile(reference):
    labels = np.array(
        master.cut_k(trees.tree_of(reference_table(reference, "employee")[0], "average"), 3)
    )
    assert master.cluster_sizes(labels) == [19, 10, 1]
    profile = master.cluster_profile(read_table(reference / "employee.arff").frame, labels)
    largest = profile.loc[pd.Series(labels).value_counts().index[:2]]
    assert largest.round(1).to_numpy().tolist() == [[28.4, 4.5, 41.0], [39.3, 15.3, 85.3]]


@pytest.mark.parametrize(
    ("linkage", "counts"),
    [
        ("single", [62, 16, 3, 1, 1, 1]),
        ("complete", [123, 80, 56, 26, 13, 9]),
        ("average", [114, 59, 37, 10, 4, 1]),
    ],
)
def test_the_published_subscriber_cuts(reference, linkage, counts):
    Z = np.array(reference_table(reference, "subscribers")[1]["linkage"][linkage]["scipy_merges"])
    assert [len(set(master.cut_height(Z, h))) for h in (1, 1.5, 2, 3, 4, 5)] == counts
