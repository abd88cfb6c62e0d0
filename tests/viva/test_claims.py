"""What the banks' model answers say, wherever it can be run. A test is named after its question."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, is_monotonic, linkage
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import DBSCAN, OPTICS, KMeans, cluster_optics_dbscan
from sklearn.datasets import make_circles
from sklearn.metrics import rand_score
from sklearn.preprocessing import minmax_scale, scale

from tests.viva.banks import built_in

distances, agglomeration, cutting, density, comparing, divisive, pruning = (
    built_in(name)[0].master
    for name in (
        *("distances", "agglomeration", "tree_cutting", "dbscan"),
        *("comparing", "divisive", "pruning"),
    )
)
RINGS, RING = make_circles(120, factor=0.4, noise=0.02, random_state=0)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def clouds(rng):
    return [rng.normal(size=(20, 2)) for _ in range(25)]


def line(*values):
    return np.array(values, dtype=float)[:, None]


def cut(X, method, k):
    return fcluster(linkage(X, method), k, "maxclust")


def same(a, b):
    return rand_score(a, b) == 1


def count(labels):
    return len(set(labels) - {-1})


def test_which_deviation():
    assert (np.std([1, 3]), pd.Series([1, 3]).std()) == (1, pytest.approx(math.sqrt(2)))


def test_outlier_and_min_max():
    salaries = line(20, 30, 40, 50, 500)
    assert minmax_scale(salaries)[:4].max() <= 0.1
    assert np.ptp(scale(salaries)[:4]) < np.ptp(scale(salaries[:4])) / 10


def test_train_not_new():
    assert not distances.z_scores(np.array([[3.0, 9.0]]), np.array([[3.0, 9.0]])).any()


def test_many_columns(rng):
    few = rng.random((40, 2))
    many = np.hstack([few, rng.random((40, 500))])
    assert pdist(few).max() / pdist(few).min() > 20 > 1.3 > pdist(many).max() / pdist(many).min()


def test_the_large_numbers():
    assert math.comb(50, 2) == 1225 and math.comb(40, 2) == 780
    assert math.comb(500_000, 2) > 100e9 and round(math.comb(500_000, 2) * 8 / 1e12) == 1
    assert round(math.comb(100_000, 2) / 1e9) == 5
    assert 2**39 - 1 > 500e9 and math.factorial(20) > 2e18
    assert math.ceil(math.log2(5000)) == 13


def test_what_is_inversion(clouds):
    methods = ("single", "complete", "average", "centroid", "ward")
    inverted = {m for m in methods for X in clouds if not is_monotonic(linkage(X, m))}
    assert inverted == {"centroid"}


def test_three_definitions_and_heights_across_linkages(clouds):
    for X in clouds:
        single, complete, average = (linkage(X, m) for m in ("single", "complete", "average"))
        assert single[0].tolist() == complete[0].tolist() == average[0].tolist()
        assert single[-1, 2] <= complete[-1, 2]


def test_average_or_centroid(clouds):
    for X in clouds:
        assert math.dist(X[:7].mean(axis=0), X[7:].mean(axis=0)) <= cdist(X[:7], X[7:]).mean()


def test_ward_idea_and_ward_sizes(clouds):
    X = clouds[0]
    total = ((X - X.mean(axis=0)) ** 2).sum()
    assert (linkage(X, "ward")[:, 2] ** 2 / 2).sum() == pytest.approx(total)
    assert linkage(line(*[0] * 50, *[1] * 50), "ward")[-1, 2] == pytest.approx(math.sqrt(50))


def test_ties_and_order():
    X = line(0, 1, 2, 3.5)
    assert not same(cut(X, "complete", 2), cut(X[::-1], "complete", 2)[::-1])


def test_long_thin_groups():
    X = np.array([[x, y] for y in (0, 3) for x in range(30)], dtype=float)
    found = {m for m in ("single", "complete", "ward") if same(cut(X, m, 2), X[:, 1] > 0)}
    assert found == {"single"}


def test_squared_by_accident(clouds):
    changed = {
        method
        for method in ("single", "complete", "average")
        for X in clouds
        if (linkage(pdist(X), method)[:, :2] != linkage(pdist(X) ** 2, method)[:, :2]).any()
    }
    assert changed == {"average"}


def test_newick_parts():
    text = cutting.to_newick(np.array([[0, 1, 1.0, 2], [3, 2, 4.0, 3]]))
    assert text.replace(".000000", "") == "((0:1,1:1):3,2:4);"


def test_tied_heights():
    Z = linkage(line(0, 1, 2), "single")
    assert {fcluster(Z, height, "distance").max() for height in (0.99, 1, 1.01)} == {1, 3}
    assert count(cutting.cut_k(Z, 2)) == 2


def test_same_height_elsewhere(clouds):
    for X in clouds:
        labels = fcluster(linkage(X, "complete"), 0.5, "distance")
        assert cdist(X, X)[labels[:, None] == labels].max() <= 0.5


def test_k_distance_plot_and_min_points_one(clouds):
    for X in clouds[:8]:
        core = DBSCAN(0.6, min_samples=4).fit(X).core_sample_indices_
        assert sum(gap <= 0.6 for gap in density.k_distances(X, 4)) == len(core)
        single = fcluster(linkage(X, "single"), 0.6, "distance")
        assert same(DBSCAN(0.6, min_samples=1).fit_predict(X), single)


def test_growing_eps(clouds):
    X = clouds[0]
    runs = [density.dbscan(X, eps, 3) for eps in np.linspace(0.01, 5, 60)]
    noise, counts = [labels.count(-1) for labels in runs], list(map(count, runs))
    assert noise == sorted(noise, reverse=True)
    assert counts[0] == 0 and max(counts) > 1 and counts[-1] == 1
    split = [count(density.dbscan(line(0, 0, 1, 2, 3, 4, 4), 1, least)) for least in (3, 4)]
    assert split == [1, 2]


def test_row_order():
    X = line(0, 0, 1, 2, 3, 4, 4)
    forwards, backwards = (DBSCAN(1, min_samples=4).fit_predict(rows) for rows in (X, X[::-1]))
    assert not same(forwards, backwards[::-1])
    assert same(np.delete(forwards, 3), np.delete(backwards[::-1], 3))


def test_uneven_density_and_optics():
    X = line(*range(10), *range(13, 23), *range(100, 160, 6))
    groups = np.repeat([0, 1, 2], 10)
    for eps in np.arange(0.5, 80):
        labels = density.dbscan(X, eps, 3)
        assert -1 in labels or not same(labels, groups)

    optics = OPTICS(min_samples=3).fit(X)
    assert np.median(optics.reachability_[:20]) < np.median(optics.reachability_[20:])
    level = cluster_optics_dbscan(
        reachability=optics.reachability_,
        core_distances=optics.core_distances_,
        ordering=optics.ordering_,
        eps=1.5,
    )
    plain = DBSCAN(1.5, min_samples=3).fit(X)
    assert same(level[plain.core_sample_indices_], plain.labels_[plain.core_sample_indices_])


def test_ten_times_the_rows(rng):
    X = rng.normal(size=(600, 2))
    small, large = (np.mean(DBSCAN(0.3).fit_predict(rows) == -1) for rows in (X[:60], X))
    assert large < small / 3


def test_greedy_matching():
    assert comparing.points_apart(np.repeat([0, 1], [9, 4]), np.repeat([0, 1, 0], [5, 4, 4])) == 5


def test_random_labels_and_divide_by_n(rng):
    X, labels = rng.normal(size=(500, 3)), rng.integers(4, size=500)
    whole, random = comparing.within_sum(X, labels * 0), comparing.within_sum(X, labels)
    assert whole == pytest.approx(X.var(axis=0).sum())
    assert 0.98 * whole < random <= whole
    assert comparing.within_sum(2 * X, labels) == pytest.approx(4 * random)
    assert comparing.within_sum(np.vstack([X, X]), np.tile(labels, 2)) == pytest.approx(random)


def test_many_small_clusters(rng):
    def by_chance(k):
        return 1 - rand_score(*(rng.permutation(np.arange(1000) % k) for _ in "ab"))

    assert by_chance(20) < 0.1 and by_chance(2) == pytest.approx(0.5, abs=0.01)


def test_home_advantage(clouds):
    means = {
        method: np.mean([comparing.within_sum(X, cut(X, method, 3)) for X in clouds])
        for method in ("single", "complete", "average", "ward")
    }
    best = np.mean([KMeans(3, n_init=5, random_state=0).fit(X).inertia_ / 20 for X in clouds])
    assert best < means["ward"] == min(means.values())


def test_rings():
    assert comparing.within_sum(RINGS, RINGS[:, 0] > 0) < comparing.within_sum(RINGS, RING)


def test_agreeing_on_little():
    a = np.repeat([0, 1], [97, 3])
    assert comparing.points_apart(a, a[::-1]) == 6
    assert comparing.pair_disagreement(a, a[::-1]) < 0.12


def test_two_rings():
    assert same(divisive.split_by_tree(RINGS, 2), RING)
    assert not same(divisive.ward_split(RINGS), RING)
    assert not same(divisive.diana_split(RINGS), RING)


def test_same_as_single_and_nearest_neighbour_edges(clouds):
    for X in clouds:
        D = cdist(X, X)
        tree = minimum_spanning_tree(D).toarray()
        assert np.sort(tree[tree > 0]) == pytest.approx(linkage(X, "single")[:, 2])
        assert (tree + tree.T)[range(20), D.argsort(axis=1)[:, 1]].all()


def test_why_centre():
    X = np.column_stack([np.linspace(-5, 5, 11), np.full(11, 100)])
    assert abs(np.linalg.svd(X)[2][0, 1]) > 0.99


def test_no_way_back():
    labels = divisive.ward_split(line(0, 1, 2, 3, 10, 11, 12, 13, 20, 21, 22, 23))
    assert len(set(labels[4:8])) == 2


def test_far_outlier():
    X = line(0, 1, 2, 10, 11, 12, 100)
    assert same(divisive.split_by_tree(X, 2), X[:, 0] > 50)
    assert same(divisive.diana_split(X), X[:, 0] > 50)


def test_unscaled_component(rng):
    X = np.column_stack([rng.uniform(20, 60, 30), rng.uniform(20_000, 90_000, 30)])
    assert same(divisive.ward_split(X), divisive.ward_split(X[:, 1:]))


def test_half_a_blob(rng):
    for X, figure in ((rng.normal(size=(100_000, 1)), 2.65), (line(*range(-500, 500)), 3.46)):
        assert pruning.separation(X[X[:, 0] < 0], X[X[:, 0] >= 0]) == pytest.approx(figure, 0.01)


def test_raising_min_size_and_pruned_meaning(clouds):
    for X in clouds:
        Z = linkage(X, "average")
        for size in range(1, 21):
            labels = pruning.prune(Z, size)
            assert count(labels) == 1 + sum(runt >= size for runt in pruning.runt_sizes(Z))
            assert min(labels.count(label) for label in set(labels) - {-1}) >= size


def test_different_heights():
    X = line(0, 1, 2, 3, 6, 7, 8, 9, 50, 55, 61, 68)
    Z, groups = linkage(X, "single"), np.repeat([0, 1, 2], 4)
    assert same(pruning.prune(Z, 3), groups)
    assert not any(same(fcluster(Z, height, "distance"), groups) for height in Z[:, 2])


def test_small_real_group(rng):
    X = np.vstack([rng.normal(size=(994, 2)) + rng.choice([0, 12], (994, 1)), [[90, 0]] * 6])
    labels = np.array(pruning.prune(linkage(X, "single"), 20))
    assert (labels[-6:] == -1).all()
    assert set(pruning.assign_rest(X, labels)[-6:]) <= set(labels[:-6]) - {-1}


def test_ward_runts(rng):
    blobs = [rng.normal(size=(200, 2)) for _ in range(10)]
    ward, single = (
        np.median([count(pruning.prune(linkage(X, method), 20)) for X in blobs])
        for method in ("ward", "single")
    )
    assert ward >= 4 and 1 < single < ward / 1.5


def test_more_data(rng):
    runts = pruning.runt_sizes(linkage(rng.normal(size=(3000, 2)), "single"))
    assert sum(runt >= 5 for runt in runts) > 100
