"""The master against scikit-learn and the reference answers, and the verifier against a search."""

import json
from itertools import product

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import minmax_scale, scale

from autograder.checks.call import Call
from autograder.clustering.forms import renumbered
from autograder.course.course import Course
from autograder.grading.answer_key import AnswerKey
from autograder.tables.reader import read_table

LAB = Course.builtin().lab("dbscan")
master = LAB.master


def rows_of(values, wanted):
    return [row for row, value in enumerate(values) if value == wanted]


def reference_points(reference, name):
    table = read_table(next(f for f in reference.glob(f"{name}.*") if f.suffix != ".json"))
    raw = table.frame[table.numeric].to_numpy(dtype=float)
    return scale(raw)[:200] if name == "subscribers" else minmax_scale(raw)


@pytest.mark.parametrize("seed", range(40))
def test_the_master_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.integers(6, 60), rng.integers(1, 5)))
    eps, min_points = rng.uniform(0.1, 1.2), int(rng.integers(1, 7))
    theirs, search = DBSCAN(eps, min_samples=min_points).fit(X), NearestNeighbors().fit(X)

    assert master.neighbours(X, eps) == list(map(sorted, search.radius_neighbors(X, eps)[1]))
    kinds = master.point_kinds(X, eps, min_points)
    assert rows_of(kinds, "core") == theirs.core_sample_indices_.tolist()
    assert rows_of(kinds, "noise") == rows_of(theirs.labels_, -1)
    assert master.dbscan(X, eps, min_points) == theirs.labels_.tolist()
    reach = np.sort(search.kneighbors(X, min_points)[0][:, -1])
    assert master.k_distances(X, min_points) == pytest.approx(reach, abs=1e-7)
    counts = [theirs.labels_.max() + 1, (theirs.labels_ < 0).sum()]
    assert master.parameter_grid(X, [eps], [min_points]).iloc[0].tolist() == [
        eps,
        min_points,
        *counts,
    ]


@pytest.mark.parametrize("name", ["employee", "student", "subscribers"])
def test_the_reference_answers(reference, name):
    X = reference_points(reference, name)
    settings = json.loads((reference / f"{name}.json").read_bytes())["dbscan"]
    assert settings
    for known in settings:
        args = X, known["eps"], known["min_points"]
        labels = np.array(master.dbscan(*args))
        assert sorted(np.bincount(labels[labels >= 0]), reverse=True) == known["sizes"]
        assert rows_of(labels, -1) == known["noise"]
        assert rows_of(master.point_kinds(*args), "core") == known["core"]


def test_the_published_employee_figures(reference):
    X = reference_points(reference, "employee")
    labels = master.dbscan(X, 0.15, 3)
    assert (labels.count(0), rows_of(labels, -1)) == (28, [19, 28])
    assert rows_of(master.dbscan(X, 0.15, 5), -1) == [18, 19, 28]


def test_exactly_the_valid_labellings_are_accepted():
    """Row 0 is a border point of both clusters."""
    X = np.array([[2, 1], [3, 1], [4, 1], [3, 2], [1, 1], [0, 1], [1, 0]], dtype=float)
    key, call = AnswerKey(LAB), Call("dbscan", (X, 1.0, 4))
    every = map(list, product([-1, 0, 1, 2], repeat=len(X)))
    accepted = {tuple(renumbered(labels)) for labels in every if not key.faults(call, labels)}
    assert accepted == {(0, 0, 0, 0, 1, 1, 1), (0, 1, 1, 1, 0, 0, 0)}
