"""The master and the verifier, against SciPy, published figures and brute force."""

import json
from itertools import combinations, islice

import numpy as np
import pytest
from scipy.cluster import hierarchy

from autograder.course.course import Course
from autograder.course.task import beside
from autograder.tables.reader import read_table

LAB = Course.builtin().lab("agglomeration")
master = LAB.master
tasks = beside(LAB.master_path, "tasks.py")
trees, clouds = tasks.trees, tasks.clouds
each_linkage = pytest.mark.parametrize("linkage", trees.LINKAGES)


def reference_table(reference, name):
    """The table's scaled points, and its answer file."""
    answers = json.loads((reference / f"{name}.json").read_bytes())
    file = reference / (f"{name}.csv" if name == "subscribers" else f"{name}.arff")
    raw = read_table(file).frame[answers["columns"]].to_numpy(dtype=float)
    if name == "subscribers":
        return ((raw - raw.mean(axis=0)) / raw.std(axis=0))[:200], answers
    return (raw - raw.min(axis=0)) / np.ptp(raw, axis=0), answers


def groups(labels):
    return sorted(np.flatnonzero(np.equal(labels, label)).tolist() for label in set(labels))


def faults(Z, X, linkage):
    return list(tasks.verify_merges(np.array(Z, dtype=float), X, linkage))


def all_merge_lists(X, linkage, clusters=None):
    """Every order of merges there is, and whether each of its steps joined a closest pair."""
    clusters = clusters or {row: [row] for row in range(len(X))}
    if len(clusters) == 1:
        yield [], True
        return
    apart = {
        (a, b): master.cluster_distance(X[clusters[a]], X[clusters[b]], linkage)
        for a, b in combinations(clusters, 2)
    }
    for (a, b), height in apart.items():
        rest = {node: rows for node, rows in clusters.items() if node not in (a, b)}
        merged = clusters[a] + clusters[b]
        is_closest = height < min(apart.values()) + 1e-9
        for later, is_valid in all_merge_lists(X, linkage, rest | {max(clusters) + 1: merged}):
            yield [[a, b, height, len(merged)], *later], is_closest and is_valid


@each_linkage
def test_the_master_and_the_shared_trees_agree_with_scipy(linkage):
    rng = np.random.default_rng(1)
    for _ in range(25):
        X = clouds.blobs(rng, rng.integers(2, 41), rng.integers(1, 13), 10 ** rng.uniform(-3, 5))
        expected = hierarchy.linkage(X, linkage)
        np.testing.assert_allclose(master.agglomerate(X, linkage), expected, rtol=1e-7)
        np.testing.assert_allclose(trees.tree_of(X, linkage), expected, rtol=1e-7)


@each_linkage
def test_the_update_equals_the_distance_measured_afresh(linkage):
    rng = np.random.default_rng(2)
    for _ in range(50):
        A, B, C = (rng.normal(size=(rng.integers(1, 7), 3)) for _ in range(3))
        old = [master.cluster_distance(*pair, linkage) for pair in ((A, C), (B, C), (A, B))]
        afresh = master.cluster_distance(np.vstack([A, B]), C, linkage)
        assert master.updated_distance(linkage, *old, len(A), len(B), len(C)) == pytest.approx(
            afresh
        )


@pytest.mark.parametrize("linkage", ["centroid", "ward"])
def test_the_update_survives_a_cluster_at_the_new_mean(linkage):
    rng = np.random.default_rng(3)
    for _ in range(100):
        A, B = rng.normal(size=(2, 2)), rng.normal(size=(3, 2))
        C = np.vstack([A, B]).mean(axis=0, keepdims=True)
        old = [master.cluster_distance(*pair, linkage) for pair in ((A, C), (B, C), (A, B))]
        assert master.updated_distance(linkage, *old, 2, 3, 1) < 1e-6
        assert not tasks.could_be_clusters(linkage, *old, 2, 3, 1)


@each_linkage
def test_the_verifier_accepts_just_the_valid_merge_lists(linkage):
    rng = np.random.default_rng(4)
    square = np.array([[0.0, 0.0], [0.0, 0.1], [0.1, 0.0], [0.1, 0.1]]) + 0.7
    twins = clouds.with_repeats(rng, clouds.lattice(rng, 3, side=3), repeats=2)
    for X in (square, twins, clouds.lattice(rng, 5, side=3), rng.normal(size=(4, 2))):
        valid = set()
        for Z, is_valid in all_merge_lists(X, linkage):
            assert (faults(trees.either_order(rng, np.array(Z)), X, linkage) == []) == is_valid
            valid |= {str([merge[:2] for merge in Z])} if is_valid else set()
        assert {str([merge[:2] for merge in Z]) for Z in tasks.every_tree(X, linkage)} == valid


@each_linkage
def test_the_verifier_blames_the_right_step_and_column(linkage):
    X = np.random.default_rng(5).normal(size=(9, 2))
    for step in range(8):
        for column, aspect in enumerate(["order", "order", "heights", "sizes"]):
            Z = hierarchy.linkage(X, linkage)
            Z[step, column] += 0.001 if aspect == "heights" else 1
            assert [(f.step, f.aspect) for f in faults(Z, X, linkage)] == [(step, aspect)]


@each_linkage
@pytest.mark.parametrize("name", ["employee", "student"])
def test_scipy_is_accepted_on_the_reference_tables_in_any_order(reference, name, linkage):
    X, answers = reference_table(reference, name)
    if linkage in answers["linkage"]:
        assert faults(answers["linkage"][linkage]["scipy_merges"], X, linkage) == []
    rng = np.random.default_rng(6)
    for shuffled in (rng.permutation(X) for _ in range(6)):
        assert faults(hierarchy.linkage(shuffled, linkage), shuffled, linkage) == []
        assert faults(master.agglomerate(shuffled, linkage), shuffled, linkage) == []


@pytest.mark.parametrize("linkage", ["complete", "average", "ward"])
def test_both_sides_of_the_reference_tie_are_reached_and_accepted(reference, linkage):
    X, answers = reference_table(reference, "student")
    cut_k = Course.builtin().lab("tree_cutting").master.cut_k
    rng, found = np.random.default_rng(7), set()

    for _ in range(20):
        forest = trees.Forest(X, linkage)
        while not forest.is_tree:
            forest.merge(*rng.choice(forest.closest_pairs()))
        assert faults(forest.merges, X, linkage) == []
        found.add(str(groups(cut_k(np.array(forest.merges), 3))))
    assert found == {str(sorted(cut)) for cut in answers["linkage"][linkage]["valid_cuts"]["3"]}


def test_the_published_employee_figures(reference):
    Z = master.agglomerate(reference_table(reference, "employee")[0], "average")
    assert Z[0, :2].tolist() == [0, 21]
    assert Z[:2, 2].round(4).tolist() == [0.0281, 0.0291]
    assert Z[-4:, 2].round(4).tolist() == [0.2442, 0.2975, 0.4740, 1.3367]


@pytest.mark.parametrize(
    ("linkage", "median", "root"),
    [("single", 0.896, 2.245), ("complete", 1.211, 8.917), ("average", 1.086, 4.994)],
)
def test_the_published_subscriber_figures(reference, linkage, median, root):
    heights = master.agglomerate(reference_table(reference, "subscribers")[0], linkage)[:, 2]
    assert np.round([heights[0], np.median(heights), heights[-1]], 3).tolist() == [
        0.079,
        median,
        root,
    ]


def test_a_table_of_nothing_but_ties_is_verified_without_listing_its_trees():
    X = np.repeat([[0.0], [1.0]], 20, axis=0)
    assert len(list(islice(tasks.every_tree(X, "ward"), 5))) == 5
    assert faults(hierarchy.linkage(X, "ward"), X, "ward") == []
