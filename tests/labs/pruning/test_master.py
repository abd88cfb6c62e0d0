"""The pruning master against SciPy, scikit-learn and known figures, and its verifier."""

import json
from itertools import product

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage, to_tree
from scipy.stats import norm
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import KNeighborsClassifier

from autograder.checks.call import Call
from autograder.checks.release import DATA_FILE
from autograder.clustering.forms import renumbered
from autograder.course.course import Course
from autograder.grading.answer_key import AnswerKey
from autograder.tables.reader import read_table

LAB = Course.builtin().lab("pruning")
KEY = AnswerKey(LAB)
master = LAB.master


@pytest.mark.parametrize(("quantile", "figure"), [(norm.ppf, 2.65), (lambda share: share, 3.46)])
def test_the_separation_of_one_group_cut_in_half(quantile, figure):
    line = quantile((np.arange(20_000) + 0.5) / 20_000)[:, None]
    assert round(master.separation(line[:10_000], line[10_000:]), 2) == figure


def test_separation_ignores_turning_scaling_and_spread_to_the_side():
    rng = np.random.default_rng(0)
    A, B = rng.normal(size=(5, 1)), rng.normal(4, 2, (9, 1))
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    sides = [rng.normal(size=(len(points), 2)) for points in (A, B)]
    wide = [
        np.hstack([p, s - s.mean(axis=0)]) @ turn * 50 for p, s in zip((A, B), sides, strict=True)
    ]
    assert master.separation(*wide) == pytest.approx(master.separation(A, B))


def modes(node, min_size):
    """The clusters under a node of SciPy's tree, or none if it holds no real split."""
    if node.is_leaf():
        return []
    below = [(child, modes(child, min_size)) for child in (node.left, node.right)]
    real = min(node.left.count, node.right.count) >= min_size
    return [rows for child, found in below for rows in found or [child.pre_order()] * real]


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize("seed", range(15))
def test_runts_pruning_and_assigning_agree_with_scipy_and_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.integers(2, 60), rng.integers(1, 5)))
    Z = linkage(X, ["single", "average", "centroid"][seed % 3])
    root, nodes = to_tree(Z, rd=True)
    assert master.runt_sizes(Z) == [min(n.left.count, n.right.count) for n in nodes[len(X) :]]
    for min_size in (1, 2, 3, 6, 40):
        expected = np.full(len(X), -1)
        for label, rows in enumerate(modes(root, min_size) or [root.pre_order()]):
            expected[rows] = label
        assert renumbered(master.prune(Z, min_size)) == renumbered(expected.tolist())
        nearest = KNeighborsClassifier(1).fit(X[expected >= 0], expected[expected >= 0])
        assert master.assign_rest(X, expected) == nearest.predict(X).tolist()


@pytest.mark.parametrize(
    ("name", "min_size", "pruned", "cut"),
    [("R15", 20, 0.986, 0.542), ("D31", 40, 0.935, 0.174), ("aggregation", 20, 0.543, 0.804)],
)
def test_pruning_against_a_cut_on_the_benchmarks(reference, name, min_size, pruned, cut):
    frame = read_table(reference / "files" / f"{name}.arff").frame
    X, truth = frame.iloc[:, :2].to_numpy(dtype=float), frame.iloc[:, -1]
    Z = linkage(X, "single")
    labels = master.assign_rest(X, master.prune(Z, min_size))
    assert round(adjusted_rand_score(truth, labels), 3) == pruned
    assert round(adjusted_rand_score(truth, fcluster(Z, truth.nunique(), "maxclust")), 3) == cut


def test_the_experiment_shows_what_the_handout_says():
    given = json.loads((LAB.public_dir / DATA_FILE).read_bytes())["given"]

    def scores(name, truth, min_size=15):
        X, Z, cut = (np.array(given["shapes"][name][part]) for part in ("X", "Z", "cut"))
        labels = master.assign_rest(X, master.prune(Z, min_size))
        return [adjusted_rand_score(truth, found[: len(truth)]) for found in (cut, labels)]

    cut, pruned = scores("three groups", np.repeat([0, 1, 2], 40))
    assert cut < 0.1 and pruned > 0.9
    assert scores("one blob", [0] * 100)[1] == 1
    for min_size in range(1, 60):
        cut, pruned = scores("a band and a dot", [0] * 100 + [1] * 8, min_size)
        assert cut == 1 and pruned < 0.5
    expected = {"two bands, single linkage": (0, 2), "two blobs, Ward linkage": (6, 10)}
    assert expected.keys() < given["halved"].keys()
    for name, halved in given["halved"].items():
        X, labels = np.array(halved["X"]), np.array(renumbered(halved["cut"]))
        separation = master.separation(X[labels == 0], X[labels == 1])
        low, high = expected.get(name, (2, 3.5))
        assert low < separation < high, name


@pytest.mark.parametrize("seed", range(10))
def test_exactly_the_nearest_assignments_are_accepted(seed):
    rng = np.random.default_rng(seed)
    X, labels = rng.integers(0, 3, (6, 2)).astype(float), rng.permutation([0, 1, 2, 0, -1, -1])
    squares = np.where(labels < 0, np.inf, ((X[:, None] - X) ** 2).sum(axis=2))
    options = [
        [label] if label >= 0 else labels[row == row.min()].tolist()
        for label, row in zip(labels.tolist(), squares, strict=True)
    ]
    valid = {tuple(renumbered(list(answer))) for answer in product(*options)}
    call = Call("assign_rest", (X, labels))
    every = {tuple(renumbered(list(answer))) for answer in product(range(-1, 3), repeat=6)}
    assert {answer for answer in every if not KEY.faults(call, list(answer))} == valid
    assert {tuple(renumbered(answer)) for answer in KEY.every_valid(call, 99)} == valid
