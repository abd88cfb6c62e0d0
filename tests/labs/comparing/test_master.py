"""The master against SciPy and scikit-learn, and the fairness of k-means against brute force."""

import json
from itertools import combinations, product

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree
from scipy.cluster.vq import kmeans2
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.metrics import rand_score
from sklearn.metrics.cluster import contingency_matrix

from autograder.checks.release import DATA_FILE
from autograder.course.course import Course
from autograder.files import load_module

LAB = Course.builtin().lab("comparing")
master = LAB.master
tasks = load_module(LAB.secret_dir / "tasks.py")


@pytest.fixture(scope="module")
def given():
    """What the experiment is handed."""
    return json.loads((LAB.public_dir / DATA_FILE).read_bytes())["given"]


def cuts(case, k):
    return {name: np.array(by_k[str(k)]) for name, by_k in case["cuts"].items()}


def best_k_means(case, k):
    X = np.array(case["X"])
    runs = [np.array(master.k_means(X, X[rows[:k]])) for rows in case["starts"]]
    return min(runs, key=lambda labels: master.within_sum(X, labels))


@pytest.mark.parametrize("seed", range(20))
def test_the_two_differences_agree_with_scipy_and_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(2, 60)
    a, b = (rng.choice(rng.choice(50, rng.integers(1, 7)), rows) for _ in range(2))
    assert master.pair_disagreement(a, b) == pytest.approx(1 - rand_score(a, b))
    shared = contingency_matrix(a, b)
    kept = shared[linear_sum_assignment(shared, maximize=True)].sum()
    assert master.points_apart(a, b) == rows - kept
    assert sum(shared[cell] for cell in tasks.best_matching(a, b)["partners"]) == kept


@pytest.mark.parametrize("seed", range(10))
def test_k_means_and_its_sum_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X, k = rng.normal(size=(50, rng.integers(1, 6))), int(rng.integers(1, 7))
    theirs = KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    assert master.k_means(X, X[:k]) == theirs.labels_.tolist()
    assert master.within_sum(X, theirs.labels_) == pytest.approx(theirs.inertia_ / len(X))


@pytest.mark.filterwarnings("ignore:One of the clusters is empty")
def test_empty_clusters_keep_their_centres_as_in_scipy():
    rng, with_empty = np.random.default_rng(0), 0
    for _ in range(40):
        X, centres = rng.normal(size=(10, 2)), rng.normal(0, 2, (4, 2))
        labels = master.k_means(X, centres)
        assert labels == kmeans2(X, centres.copy(), iter=30, minit="matrix")[1].tolist()
        with_empty += len(set(labels)) < 4
    assert with_empty > 5


def every_ending(X, centres, previous=None):
    """The labels at which Lloyd's steps can stop, over every way of breaking ties."""
    squares = ((X[:, None] - centres) ** 2).sum(axis=2).round(9)
    for labels in product(*(np.flatnonzero(row == row.min()) for row in squares)):
        if labels == previous:
            yield labels
            continue
        moved = centres.copy()
        for cluster in set(labels):
            moved[cluster] = X[np.equal(labels, cluster)].mean(axis=0)
        if previous is None or not np.allclose(moved, centres):
            yield from every_ending(X, moved, labels)


def test_a_fair_start_has_only_one_ending():
    rng, ambiguous, fair = np.random.default_rng(0), 0, 0
    for _ in range(150):
        X = rng.choice(9, (5, 1), replace=False) * 0.1
        centres = rng.choice(9, (2, 1), replace=False) * 0.1
        endings = set(every_ending(X, centres))
        ambiguous += len(endings) > 1
        if tasks.TASKS["k_means"].fair(X, centres):
            fair += 1
            assert endings == {tuple(master.k_means(X, centres))}
    assert ambiguous > 10 and fair > 50


def test_the_subscribers_cuts_are_those_of_the_reference_trees(given, reference):
    trees = json.loads((reference / "subscribers.json").read_bytes())["linkage"]
    for name, labels in cuts(given["subscribers"], 4).items():
        theirs = cut_tree(np.array(trees[name]["scipy_merges"], dtype=float), 4).ravel()
        assert rand_score(labels, theirs) == 1


def test_the_published_figures_for_the_subscribers(given):
    case = given["subscribers"]
    X, found = np.array(case["X"]), cuts(case, 4)
    one, random = np.zeros(200, dtype=int), np.random.RandomState(0).randint(4, size=200)
    sums = [master.within_sum(X, labels) for labels in (one, *found.values())]
    assert sums == pytest.approx([6.3473, 6.0849, 4.5419, 5.0080], abs=5e-5)
    assert master.within_sum(X, random) == pytest.approx(6.23, abs=0.005)
    assert master.within_sum(X, best_k_means(case, 4)) == pytest.approx(3.424, abs=5e-4)
    differences = [
        (round(master.pair_disagreement(a, b), 4), master.points_apart(a, b))
        for a, b in combinations(found.values(), 2)
    ]
    assert differences == [(0.5451, 86), (0.1477, 17), (0.4673, 82)]


def test_the_experiment_shows_that_cuts_nest_and_k_means_does_not(given):
    case = given["subscribers"]
    for k in range(3, 7):
        fine, coarse = cuts(case, k)["complete"], cuts(case, k - 1)["complete"]
        assert np.count_nonzero(contingency_matrix(fine, coarse)) == k
    assert np.count_nonzero(contingency_matrix(best_k_means(case, 4), best_k_means(case, 3))) > 4


def test_the_experiment_shows_the_true_groups_with_the_worst_sum(given):
    case = given["elongated"]
    found = {**cuts(case, 2), "k-means": best_k_means(case, 2)}
    ranked = sorted(found, key=lambda name: master.within_sum(np.array(case["X"]), found[name]))
    assert (ranked[0], ranked[-1]) == ("k-means", "single")
    lines = LAB.course.table_file("elongated").read_text(encoding="utf-8").split()[1:]
    assert rand_score([line.split(",")[-1] for line in lines], found["single"]) == 1
