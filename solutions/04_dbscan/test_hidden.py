"""Hidden tests for DBSCAN. Each makes several calls, so that no fixed answer passes it."""

import numpy as np
import pytest

from autograder.course.task import beside
from autograder.grading.hidden import bench  # noqa: F401

master = beside(__file__, "dbscan.py")
tasks = beside(__file__, "tasks.py")
clouds = beside(__file__, "../clouds.py")
task = pytest.mark.task


def an_eps(rng, X, low=0.08, high=0.25):
    """A radius that takes in a share of all pairs, halfway between two distances."""
    distances = np.unique(clouds.pair_distances(X))
    for share in (*rng.uniform(low, high, 20), *rng.uniform(0, 1, 50)):
        eps = float(distances[int(share * (len(distances) - 1)) :][:2].mean())
        if tasks.clear_of_rounding(X, eps):
            return eps
    return float(distances[-1] * 1.5 + 1)


def a_setting(rng, X, tries=60):
    """Arguments for which, if X allows it, there are several clusters, border points and noise."""

    def richness(args):
        return len(set(master.point_kinds(*args))) + (max(master.dbscan(*args)) >= 1)

    best = (X, an_eps(rng, X), 3)
    for _ in range(tries):
        if richness(best) == 4:
            break
        other = (X, an_eps(rng, X, 0.03, 0.3), int(rng.integers(3, 6)))
        best = max(best, other, key=richness)
    return best


@pytest.fixture(scope="module")
def on_tables(draw, tables):
    rng = draw("tables")
    return [a_setting(rng, table.shuffled(rng).points) for table in tables.values()]


@pytest.fixture(scope="module")
def generated(draw):
    """One to five columns, and coordinates from hundredths to thousands."""
    rng = draw("generated")
    shapes = [(9, 2, 1.0), (10, 1, 0.01), (12, 5, 1000.0)]
    return [a_setting(rng, clouds.blobs(rng, *shape)) for shape in shapes]


@pytest.fixture(scope="module")
def exactly_eps(draw):
    """A straight line of points exactly eps apart, and a stray point just out of reach."""
    rng = draw("exactly eps")
    cases = []
    for step, eps, rows in (([3.0, 4.0], 5.0, 3), ([0.0, 0.5], 0.5, 4), ([1.0, 2.0, 2.0], 3.0, 5)):
        line = np.arange(rows)[:, None] * step
        stray = line[-1] + step + np.eye(len(step))[-1] / 16
        X = np.vstack([line, stray]) + rng.integers(-9, 9, len(step))
        cases.append((rng.permutation(X), eps, 3))
    return cases


@pytest.fixture(scope="module")
def extremes(draw):
    """One row, equal rows, a hair's breadth, and the least and most that the settings can be."""
    rng = draw("extremes")
    X = clouds.lattice(rng, 6, side=5) * 4
    twins = rng.permutation(np.vstack([X[:3], X[:2], X[:1]]))
    # Too wide a hair for any guard against rounding, but lost by rounding to 6 decimals.
    hair = rng.permutation([[0.0], [0.01 - 4e-7], [0.02]])
    return [
        (rng.normal(size=(1, 3)), 1.0, 1),
        (rng.normal(size=(1, 2)), 1.0, 2),
        (twins, 1.5, 3),
        (hair, 0.01, 2),
        (X, 1.5, 1),
        (X, 100.5, 6),
        (X, 100.5, 7),
    ]


@pytest.fixture(scope="module")
def vast(draw):
    """Many rows, further apart than the numbers, such as 1e9, that get used for infinity."""
    return clouds.blobs(draw("vast"), 24, 2, 1e11)


@pytest.fixture(scope="module")
def borders(draw):
    """Border points that come first or last, lie between two clusters, or lead on to noise."""
    rng = draw("borders")
    group = np.array([[1.0, 0.0], [1.5, 0.3], [1.5, -0.3], [1.9, 0.0]])
    bridge = np.vstack([[[0.0, 0.0]], group, -group])
    tail = np.vstack([[[-1.0, 0.0], [0.0, 0.0]], group])
    # Whichever cluster loses the shared point is left smaller than min_points.
    lean = np.vstack(
        [[[0.0, 0.0]], *(side * np.array([[1, 0], [1.9, 0.4], [1.9, -0.4]]) for side in (1, -1))]
    )
    # Each border point is nearer to the other than to its own core point.
    facing = np.vstack([tail[1:] + np.array([0.2, 0]), -tail[1:] - np.array([0.2, 0])])
    # One of them is also nearer to the mean of the other cluster than to that of its own.
    facing = np.vstack([facing, [[3.0, 0.0], [3.5, 0.3], [3.5, -0.3], [3.8, 0.0]]])
    arrangements = (
        tail,
        # The border point's only core point is row 0.
        np.roll(tail, -2, axis=0),
        tail[::-1],
        bridge,
        bridge[::-1],
        *map(rng.permutation, (lean, facing, bridge)),
    )
    return [(X + rng.normal(0, 0.005, X.shape) + rng.normal(size=2), 1.1, 4) for X in arrangements]


@pytest.fixture(scope="module")
def sprawling(draw):
    """Clusters that take many hops to cross, and a dozen clusters at once."""
    rng = draw("sprawling")
    two_chains = rng.permutation(np.vstack([clouds.chain(rng, 8), clouds.chain(rng, 4) - 30]))
    # In this order, a label that is passed along in sweeps moves one or two rows a sweep.
    places = np.cumsum(rng.uniform(0.8, 1, 30))
    zigzag = places[[0, *range(28, 0, -2), *range(1, 30, 2)]][:, None]
    pairs = np.repeat(np.arange(12.0) * 4, 2)[:, None] + rng.uniform(0, 1, (24, 1))
    return [(two_chains, 1.1, 3), (zigzag, 1.1, 3), (rng.permutation(pairs), 1.5, 2)]


@task("neighbours", points=2)
def test_neighbours_generated(student, generated):
    """Points of any scale, with any number of columns."""
    for X, eps, _ in generated:
        assert student.neighbours(X, eps).is_right()


@task("neighbours")
def test_neighbours_boundary(student, exactly_eps):
    """A distance of exactly eps is inside."""
    for X, eps, _ in exactly_eps:
        assert student.neighbours(X, eps).is_right()


@task("neighbours")
def test_neighbours_extremes(student, extremes, vast):
    """One row, equal rows, and a tiny or huge eps."""
    for X, eps, _ in (*extremes, (vast, 1e13, 1)):
        assert student.neighbours(X, eps).is_right()


@task("neighbours", points=2)
def test_neighbours_tables(student, generated, on_tables):
    """One of the course's tables."""
    for X, eps, _ in (generated[0], on_tables[0]):
        assert student.neighbours(X, eps).is_right()


@task("point_kinds", points=2)
def test_kinds_borders(student, borders, generated):
    """Core, border and noise points, in any order of rows."""
    for args in (*borders, *generated):
        assert student.point_kinds(*args).is_right()


@task("point_kinds")
def test_kinds_boundary(student, exactly_eps):
    """Exactly min_points neighbours, at exactly eps."""
    for args in exactly_eps:
        assert student.point_kinds(*args).is_right()


@task("point_kinds")
def test_kinds_extremes(student, extremes):
    """One row, equal rows, and the smallest and largest settings."""
    for args in extremes:
        assert student.point_kinds(*args).is_right()


@task("point_kinds", points=2)
def test_kinds_tables(student, generated, on_tables):
    """One of the course's tables."""
    for args in (generated[0], on_tables[-1]):
        assert student.point_kinds(*args).is_right()


@task("dbscan", points=3)
def test_noise(student, generated, on_tables):
    """Which rows are noise, in the course's tables and others."""
    for args in (*generated, *on_tables):
        assert student.dbscan(*args).is_right("noise")


@task("dbscan", points=2)
def test_sizes(student, generated, on_tables):
    """The sizes of the clusters, in the course's tables and others."""
    for args in (*generated, *on_tables):
        assert student.dbscan(*args).is_right("sizes")


@task("dbscan", points=3)
def test_partition(student, generated, on_tables):
    """Which rows are together, in the course's tables and others."""
    for args in (*generated, *on_tables):
        assert student.dbscan(*args).is_right()


@task("dbscan", points=3)
def test_borders(student, borders):
    """Border points join a cluster, but do not extend it."""
    for args in borders:
        assert student.dbscan(*args).is_right()


@task("dbscan", points=3)
def test_sprawling(student, sprawling):
    """Long clusters, and many clusters."""
    for args in sprawling:
        assert student.dbscan(*args).is_right()


@task("dbscan")
def test_dbscan_boundary(student, exactly_eps):
    """Exactly min_points neighbours, at exactly eps."""
    for args in exactly_eps:
        assert student.dbscan(*args).is_right()


@task("dbscan")
def test_dbscan_extremes(student, extremes):
    """One row, equal rows, and the smallest and largest settings."""
    for args in extremes:
        assert student.dbscan(*args).is_right()


@task("k_distances", points=2)
def test_k_distances_values(student, generated):
    """The right distances, in any order."""
    for X, _, min_points in generated:
        assert student.k_distances(X, min_points).is_right("values")


@task("k_distances", points=2)
def test_k_distances_extremes(student, extremes, exactly_eps, vast):
    """Equal rows, equal distances, and min_points from 1 to n."""
    for X, _, min_points in (*extremes, *exactly_eps, (vast, None, 23)):
        assert student.k_distances(X, min(min_points, len(X))).is_right()


@task("k_distances", points=2)
def test_k_distances_tables(student, generated, on_tables):
    """One of the course's tables, sorted ascending."""
    for X, _, min_points in (generated[0], on_tables[0]):
        assert student.k_distances(X, min_points).is_right()


@pytest.fixture(scope="module")
def grids(draw):
    """Chains and strays, on which the slips of earlier tasks seldom cost marks a second time."""
    rng = draw("grids")
    strays = np.array([[40.0, 0.0], [0.0, 40.0]])
    X = rng.permutation(np.vstack([clouds.chain(rng, 5), clouds.chain(rng, 3) - 20, strays]))
    return [(X, [1.1, 0.1], [2, 1]), (clouds.chain(rng, 4), [1.1, 9.5], [5, 2, 1])]


@task("parameter_grid", points=2)
def test_grid_clusters(student, grids):
    """The number of clusters at each setting."""
    for args in grids:
        assert student.parameter_grid(*args).is_right("clusters")


@task("parameter_grid", points=2)
def test_grid_noise(student, grids):
    """The number of noise rows at each setting."""
    for args in grids:
        assert student.parameter_grid(*args).is_right("noise")


@task("parameter_grid")
def test_grid_extremes(student, exactly_eps, extremes):
    """A grid of one setting, distances of exactly eps, and eps from huge to tiny."""
    for X, eps, min_points in (exactly_eps[0], extremes[2]):
        assert student.parameter_grid(X, [eps], [min_points]).is_right()
    X, eps, min_points = exactly_eps[2]
    assert student.parameter_grid(X, [100.5, eps, 1 / 64], [min_points]).is_right()


@task("parameter_grid")
def test_grid_table(student, borders, on_tables):
    """Border points, and a part of one of the course's tables."""
    X, eps, _ = on_tables[0]
    lean, _, bridge = ((points, [1.1], [4]) for points, *_ in borders[-3:])
    for args in (bridge, lean, (X[:16], [eps], [2, 4])):
        assert student.parameter_grid(*args).is_right()
