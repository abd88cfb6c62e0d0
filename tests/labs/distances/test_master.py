"""The master against SciPy and scikit-learn, and the forms against brute force."""

import json
from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from autograder.checks.call import Call
from autograder.course.course import Course
from autograder.files import load_module
from autograder.grading.answer_key import AnswerKey
from autograder.tables.reader import read_table

LAB = Course.builtin().lab("distances")
master = LAB.master
tasks = load_module(LAB.secret_dir / "tasks.py")


@pytest.fixture(scope="module")
def key():
    return AnswerKey(LAB)


def faults(key, task, value, *args):
    return key.faults(Call(task, args), key.forms[task].read(value, args))


@pytest.mark.parametrize("seed", range(20))
def test_the_master_agrees_with_scipy_and_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    columns = rng.integers(1, 13)
    units = 10.0 ** rng.integers(-3, 6, columns)
    X, train = (rng.normal(3, 1, (rng.integers(2, 40), columns)) * units for _ in range(2))
    assert np.allclose(master.min_max(X), MinMaxScaler().fit_transform(X))
    assert np.allclose(master.z_scores(X, train), StandardScaler().fit(train).transform(X))
    D = master.distance_matrix(X)
    assert np.allclose(D, squareform(pdist(X)))
    assert D[master.closest_pair(D)] == pytest.approx(pdist(X).min())


def test_a_constant_that_is_not_exact_is_zero_in_the_master_and_is_never_graded():
    train = np.array([[0.1, 1.0], [0.1, 2.0], [0.1, 4.0]])
    assert train[:, 0].std() > 0
    assert not master.z_scores(train + 1, train)[:, 0].any()
    assert not master.min_max(train)[:, 0].any()
    assert not tasks.clear_of_rounding(train)
    nudged = tasks.in_fair_units(train)
    assert tasks.clear_of_rounding(nudged)
    assert nudged[:, 0].std() == 0 and np.array_equal(nudged[:, 1], train[:, 1])


@pytest.mark.parametrize("name", ["employee", "student"])
def test_the_closest_pair_is_the_reference_tables_first_merge(reference, name):
    answers = json.loads((reference / f"{name}.json").read_bytes())
    table = read_table(reference / f"{name}.arff").frame
    columns = master.numeric_columns(table)
    assert columns == answers["columns"]
    D = master.distance_matrix(master.min_max(table[columns].to_numpy(float)))
    pair = master.closest_pair(D)
    assert D[pair] == pytest.approx(answers["linkage"]["single"]["scipy_merges"][0][2])
    if name == "employee":
        assert (pair, round(D[pair], 4)) == ((0, 21), 0.0281)


def test_z_scores_give_the_subscribers_first_merge(reference):
    raw = read_table(reference / "subscribers.csv").frame.to_numpy(float)
    D = master.distance_matrix(master.z_scores(raw[:200], raw))
    assert master.closest_pair(D) == (112, 189)
    assert round(D[112, 189], 3) == 0.079


def test_exactly_the_closest_pairs_are_accepted(key):
    rng = np.random.default_rng(0)
    for _ in range(30):
        X = rng.integers(0, 4, (rng.integers(2, 7), 2)) * 0.1
        D = squareform(pdist(X))
        for i, j in product(range(len(X)), repeat=2):
            is_closest = i != j and round(D[i, j], 9) == round(pdist(X).min(), 9)
            assert (faults(key, "closest_pair", [i, j], D) == []) == is_closest


def test_a_nearly_right_matrix_is_wrong_only_in_its_own_aspects(key):
    X = np.random.default_rng(0).normal(size=(6, 2))
    D = squareform(pdist(X))
    expected = {
        "entries": np.triu(D),
        "entries values": D**2,
        "entries values ranking": 9 - D,
    }
    for aspects, matrix in expected.items():
        found = faults(key, "distance_matrix", matrix.tolist(), X)
        assert [fault.aspect for fault in found] == aspects.split()
