"""The divisive master against SciPy, scikit-learn and R, and its verifiers against brute force."""

import json
from itertools import combinations, product

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

from autograder.checks.call import Call
from autograder.clustering.forms import renumbered
from autograder.course.course import Course
from autograder.grading.answer_key import AnswerKey
from autograder.tables.reader import read_table
from tests.labs import solutions

LAB = Course.builtin().lab("divisive")
KEY = AnswerKey(LAB)
master = LAB.master


def partition(labels):
    return tuple(renumbered([int(label) for label in labels]))


def cloud(seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rng.integers(4, 40), rng.integers(1, 6))) * 10.0 ** rng.integers(-2, 4)


def crowded(seed, rows=5):
    """Ties and equal rows."""
    X = np.random.default_rng(seed).integers(0, 3, (rows, 2)).astype(float)
    return X + np.eye(rows, 2) * (np.ptp(X) == 0)


def accepts(task, answer, *args):
    return not KEY.faults(Call(task, args), KEY.forms[task].read(answer, args))


def linked(n, edges):
    graph = np.zeros((n, n))
    for i, j, _ in edges:
        graph[i, j] = 1
    return partition(connected_components(graph, directed=False)[1])


def edge_sets(X):
    """Every n - 1 edges, and the minimum spanning trees among them."""
    n, D = len(X), squareform(pdist(X))
    edges = [(i, j, float(D[i, j])) for i, j in combinations(range(n), 2)]
    every = list(combinations(edges, n - 1))
    totals = {tree: sum(e[2] for e in tree) for tree in every if max(linked(n, tree)) == 0}
    least = min(totals.values())
    return every, {tree for tree, total in totals.items() if total < least + 1e-9}


@pytest.mark.parametrize("seed", range(15))
def test_the_tree_is_scipys_and_its_cuts_are_single_linkage(seed):
    X = cloud(seed)
    theirs = minimum_spanning_tree(squareform(pdist(X))).tocoo()
    mine = {frozenset(edge[:2]): edge[2] for edge in master.spanning_tree(X)}
    ends = map(frozenset, zip(theirs.row.tolist(), theirs.col.tolist(), strict=True))
    assert mine == pytest.approx(dict(zip(ends, theirs.data, strict=True)))
    for k in (1, 2, 3, len(X) - 1):
        cut = fcluster(linkage(X, "single"), k, "maxclust")
        assert partition(master.split_by_tree(X, k)) == partition(cut)


@pytest.mark.parametrize("seed", range(15))
def test_ward_split_is_scikit_learns_k_means_from_its_pca(seed):
    X = cloud(seed) * np.arange(1, cloud(seed).shape[1] + 1) ** 2
    scores = PCA(1).fit_transform(X)[:, 0]
    theirs = set()
    for half in (scores > np.median(scores), scores >= np.median(scores)):
        centres = np.array([X[half].mean(axis=0), X[~half].mean(axis=0)])
        theirs.add(partition(KMeans(2, init=centres, n_init=1, tol=0).fit_predict(X)))
    assert partition(master.ward_split(X)) in theirs
    if KEY.tasks["ward_split"].fair(X):
        assert set(map(partition, KEY.tasks["ward_split"].every_answer(X))) == theirs


def test_ward_split_ends_when_most_rows_are_equal():
    assert partition(master.ward_split(np.array([[0.0], [5], [5], [5]]))) == (0, 1, 1, 1)


@pytest.mark.parametrize("name", ["employee.arff", "student.arff", "subscribers.csv"])
def test_diana_gives_the_labels_of_r(reference, name):
    answers = json.loads((reference / name).with_suffix(".json").read_bytes())
    raw = read_table(reference / name).frame[answers["columns"]].to_numpy(dtype=float)
    if answers["scaling"].startswith("min-max"):
        X = (raw - raw.min(axis=0)) / np.ptp(raw, axis=0)
    else:
        X = ((raw - raw.mean(axis=0)) / raw.std(axis=0))[: answers["rows"]]
    for k in (2, 3, 4):
        theirs = answers["diana"]["labels"][str(k)]
        assert partition(master.diana(X, k)) == partition(theirs)
        assert partition(theirs) in map(partition, KEY.tasks["diana"].every_answer(X, k))


def test_the_spanning_tree_finds_elongated_clusters_and_complete_linkage_does_not(reference):
    frame = read_table(reference / "files" / "long1.arff").frame
    X, truth = frame.iloc[:, :2].to_numpy(dtype=float), frame.iloc[:, -1]
    complete = fcluster(linkage(X, "complete"), 2, "maxclust")
    assert round(adjusted_rand_score(truth, master.split_by_tree(X, 2)), 3) == 1
    assert round(adjusted_rand_score(truth, complete), 3) == 0.007


@pytest.mark.parametrize("seed", range(8))
def test_exactly_the_minimum_spanning_trees_and_their_cuts_are_accepted(seed):
    X = crowded(seed)
    every, shortest = edge_sets(X)
    assert {t for t in every if accepts("spanning_tree", list(map(list, t)), X)} == shortest
    assert {tuple(sorted(t)) for t in KEY.tasks["spanning_tree"].every_answer(X)} == shortest

    partitions = set(map(partition, product(range(5), repeat=5)))
    for k in range(1, 6):
        valid = {
            linked(5, kept)
            for tree in shortest
            for kept in combinations(tree, 5 - k)
            if sorted(e[2] for e in kept) == sorted(e[2] for e in tree)[: 5 - k]
        }
        assert {p for p in partitions if accepts("split_by_tree", list(p), X, k)} == valid
        assert set(map(partition, KEY.tasks["split_by_tree"].every_answer(X, k))) == valid


def test_the_listed_diana_answers_are_those_that_random_tie_breaking_reaches():
    tossing = {}
    exec(solutions.correct("divisive")["shuffled"], tossing)
    tossing["random"].seed(0)
    with_ties = 0
    for seed, k in product(range(15), (2, 3)):
        if KEY.tasks["diana"].fair(X := crowded(seed, 6), k):
            listed = set(map(partition, KEY.tasks["diana"].every_answer(X, k)))
            assert {partition(tossing["diana"](X, k)) for _ in range(60)} == listed
            with_ties += len(listed) > 1
    assert with_ties >= 3


@pytest.mark.parametrize(
    ("task", "points"),
    [
        ("ward_split", [[0, 0], [0, 1], [1, 0], [1, 1]]),
        ("ward_split", [[0], [4], [4], [9]]),
        ("diana_split", [[0.1], [0.2], [0.3]]),
        ("diana_split", np.eye(30)),
    ],
)
def test_inputs_that_leave_the_answer_to_rounding_are_unfair(task, points):
    points = np.array(points, dtype=float)
    assert not KEY.tasks[task].fair(points)
