"""Hidden tests for comparing. Each makes several calls, so that no fixed answer passes it."""

import math

import numpy as np
import pytest

from autograder.course.task import beside
from autograder.grading.hidden import bench  # noqa: F401

master = beside(__file__, "comparing.py")
tasks = beside(__file__, "tasks.py")
clouds = beside(__file__, "../clouds.py")
task = pytest.mark.task


def in_sizes(rng, *sizes):
    """Shuffled labels 0, 1, 2... for clusters of these sizes."""
    return rng.permutation(np.repeat(np.arange(len(sizes)), sizes))


def in_bands(column, k):
    """Labels for k bands of unequal size, from the lowest values to the highest."""
    ranks = np.argsort(np.argsort(column, kind="stable"))
    return np.unique((k * (ranks / len(ranks)) ** 1.3).astype(int), return_inverse=True)[1]


def sharing(rng, counts):
    a, b = tasks.from_counts(counts)
    order = rng.permutation(len(a))
    return a[order], b[order]


def in_proportion(answers, true_values):
    """Whether the answers are right but for one positive factor."""
    factors = [answer.value / true for answer, true in zip(answers, true_values, strict=True)]
    return 0 < factors[0] < math.inf and all(
        math.isclose(factor, factors[0], rel_tol=1e-4) for factor in factors
    )


@pytest.fixture(scope="module")
def table_points(draw, tables):
    rng = draw("tables")
    return [table.shuffled(rng).points for table in tables.values()]


@pytest.fixture(scope="module")
def tight_to_loose(draw):
    """Three groups, labelled as they are, then with some rows astray, then with all mixed up."""
    rng = draw("tight to loose")
    groups = np.repeat([0, 1, 2], [6, 3, 3])
    X = np.array([[0, 0], [9, 2], [3, 9]])[groups] + rng.uniform(-0.7, 0.7, (12, 2)) - 2
    astray = np.array([1, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 2])
    order = rng.permutation(12)
    return [(X[order], labels[order]) for labels in (groups, astray, np.arange(12) % 3)]


@pytest.fixture(scope="module")
def labelled(draw):
    """One to twelve columns, and coordinates from ten-thousandths to thousands."""
    rng = draw("labelled")
    return [
        (clouds.blobs(rng, 9, 2), in_sizes(rng, 2, 7)),
        (clouds.blobs(rng, 10, 1, 1e-4), in_sizes(rng, 5, 3, 2)),
        (clouds.blobs(rng, 12, 12, 1000.0), in_sizes(rng, 2, 3, 5, 2)),
    ]


@pytest.fixture(scope="module")
def odd_clusters(draw):
    """One cluster, clusters of one row, equal rows, and a single row."""
    rng = draw("odd clusters")
    X = clouds.lattice(rng, 6, side=9)
    return [
        (X, np.zeros(6, dtype=int)),
        (X, rng.permutation(6)),
        (X[[0, 1, 0, 2, 0, 3, 3]], np.array([0, 0, 0, 1, 0, 2, 2])),
        (X[:1] + 1, np.zeros(1, dtype=int)),
    ]


@pytest.fixture(scope="module")
def true_sums(tight_to_loose):
    return [master.within_sum(*args) for args in tight_to_loose]


@task("within_sum", points=2)
def test_tighter_is_smaller(student, tight_to_loose):
    """Tighter clusters get a smaller number."""
    tight, astray, mixed = (student.within_sum(*args).value for args in tight_to_loose)
    assert 0 < tight < astray < mixed


@task("within_sum", points=5)
def test_sums_in_proportion(student, tight_to_loose, true_sums):
    """The squared distances to each cluster's mean, whatever the total is divided by."""
    assert in_proportion([student.within_sum(*args) for args in tight_to_loose], true_sums)


@task("within_sum", points=2)
def test_sums_generated(student, labelled):
    """Points of any scale, with any number of columns."""
    for args in labelled:
        assert student.within_sum(*args).is_right()


@task("within_sum")
def test_sums_with_gaps(student, labelled):
    """Labels with gaps."""
    for (X, labels), names in zip(labelled, ([1, 2], [7, 0, 3], [40, 2, 11, 1025]), strict=True):
        assert student.within_sum(X, np.array(names)[labels]).is_right()


@task("within_sum")
def test_sums_extremes(student, odd_clusters):
    """One cluster, clusters of one row, and equal rows."""
    for args in odd_clusters:
        assert student.within_sum(*args).is_right()


@pytest.fixture(scope="module")
def banded_tables(table_points):
    return [(X, in_bands(X[:, 0], 6 - n % 3)) for n, X in enumerate(table_points)]


@task("within_sum", points=2)
def test_sums_tables(student, labelled, banded_tables):
    """The course's tables."""
    for args in (*labelled[:2], *banded_tables):
        assert student.within_sum(*args).is_right()


@pytest.fixture(scope="module")
def near_to_far(draw):
    """Partitions of 12 rows that differ more and more, although their labels agree more."""
    rng = draw("near to far")
    tables = ([[0, 6], [5, 1]], [[1, 0, 4], [4, 1, 0], [0, 2, 0]], [[6, 2, 1], [1, 1, 1]])
    return [sharing(rng, counts) for counts in tables]


@pytest.fixture(scope="module")
def true_shares(near_to_far):
    return [master.pair_disagreement(*args) for args in near_to_far]


@pytest.fixture(scope="module")
def unlike(draw):
    """Two, four and six clusters, matched by nothing so simple as their numbers."""
    rng = draw("unlike")
    four = np.diag([3, 2, 2, 1])[:, [1, 0, 2, 3]] + np.diag([0, 1, 1], 1)
    six = np.diag([3, 3, 3, 3, 4, 2])[:, [5, 3, 4, 0, 2, 1]] + np.eye(6, dtype=int)
    return [sharing(rng, counts) for counts in ([[1, 4], [2 + rng.integers(3), 0]], four, six)]


@pytest.fixture(scope="module")
def lopsided(draw):
    """Each has more clusters in a than in b, and the largest are not the first."""
    rng = draw("lopsided")
    tables = (
        [[1, 0], [0, 3], [4, 1]],
        [[1], [2], [1], [5]],
        [[1, 0], [2, 0], [0, 1], [5, 0], [3, 0]],
    )
    return [sharing(rng, counts) for counts in tables]


@pytest.fixture(scope="module")
def with_gaps(draw):
    """The labels stay small, so that trying every order of range(highest + 1) is still quick."""
    rng = draw("gaps")
    a, b = sharing(rng, [[1, 4], [3, 0]])
    c, d = sharing(rng, [[0, 5, 1], [4, 1, 0], [2, 0, 6]])
    return [(a + 1, 3 * b), (np.array([5, 0, 2])[c], np.array([1, 4, 6])[d])]


@pytest.fixture(scope="module")
def alike_or_opposite(draw):
    """The same partition twice, one cluster against six, two rows, and nothing in common."""
    rng = draw("alike or opposite")
    labels, six = in_sizes(rng, 3, 4, 4), rng.permutation(6)
    two_rows = np.array([2, 2]), np.array([1, 0])
    crossed = sharing(rng, np.ones((3, 3), dtype=int))
    return [(labels, labels.copy()), (labels, (labels + 1) % 3), (six * 0, six), two_rows, crossed]


@pytest.fixture(scope="module")
def table_partitions(table_points):
    """Bands of a table's first column, against bands of its last."""
    return [
        (in_bands(X[:, 0], 4), in_bands(-X[:, -1], 3 + n % 3)) for n, X in enumerate(table_points)
    ]


@pytest.fixture(scope="module")
def confusable(draw):
    """Pairs of labels that become equal if joined as text, or as 10a + b and the like."""
    a = np.array([0, 0, 0, 0, 0, 0, 1, 1, 11, 11])
    b = np.array([3, 6, 10, 100, 1000, 1000, 0, 10, 0, 3])
    order = draw("confusable").permutation(len(a))
    return a[order], b[order]


@task("pair_disagreement", points=2)
def test_nearer_is_smaller(student, near_to_far):
    """Partitions that are more alike get a smaller number, whatever their labels."""
    near, middling, far = (student.pair_disagreement(*args).value for args in near_to_far)
    assert 0 < near < middling < far


@task("pair_disagreement", points=5)
def test_pairs_in_proportion(student, near_to_far, true_shares):
    """The pairs on which they disagree, whatever the count is divided by."""
    assert in_proportion([student.pair_disagreement(*args) for args in near_to_far], true_shares)


@task("pair_disagreement", points=2)
def test_pairs_generated(student, unlike, lopsided):
    """The share of all pairs, with as many clusters on each side or not."""
    for a, b in (*unlike, lopsided[0], lopsided[2][::-1]):
        assert student.pair_disagreement(a, b).is_right()


@task("pair_disagreement")
def test_pairs_extremes(student, alike_or_opposite, with_gaps, confusable):
    """Equal partitions, opposite ones, two rows, and labels with gaps."""
    for a, b in (*alike_or_opposite, with_gaps[0], confusable, confusable[::-1]):
        assert student.pair_disagreement(a, b).is_right()


@task("pair_disagreement", points=2)
def test_pairs_tables(student, near_to_far, table_partitions):
    """Partitions of the course's tables."""
    for a, b in (*near_to_far[:2], *table_partitions):
        assert student.pair_disagreement(a, b).is_right()


@pytest.fixture(scope="module")
def traps(draw):
    """The largest overlap is not in the best matching, or no single swap leads to it."""
    rng = draw("traps")
    tables = (
        [[3, 2], [2, 0]],
        [[0, 3], [3, 4]],
        [[3, 4, 0], [0, 3, 4], [4, 0, 3]],
        [[1, 3, 2], [3, 2, 0], [3, 1, 0]],
        [[4, 0, 3, 0], [0, 5, 0, 4], [0, 4, 0, 1], [3, 1, 0, 0]],
    )
    return [sharing(rng, counts) for counts in tables]


@task("points_apart", points=3)
def test_matching_generated(student, unlike):
    """The same number of clusters on each side, numbered differently."""
    for a, b in unlike:
        assert student.points_apart(a, b).is_right()


@task("points_apart", points=3)
def test_matching_is_the_best(student, traps):
    """The best matching, where the most tempting one is not."""
    for a, b in traps:
        assert student.points_apart(a, b).is_right()


@task("points_apart", points=2)
def test_matching_lopsided(student, lopsided):
    """More clusters on one side than on the other, either way round."""
    for a, b in lopsided:
        assert student.points_apart(a, b).is_right()
        assert student.points_apart(b, a).is_right()


@task("points_apart")
def test_matching_with_gaps(student, with_gaps):
    """Labels with gaps."""
    for a, b in with_gaps:
        assert student.points_apart(a, b).is_right()


@task("points_apart")
def test_matching_extremes(student, alike_or_opposite):
    """Equal partitions, opposite ones, and one or two rows."""
    last_of_720 = np.arange(6), np.arange(5, -1, -1)
    for a, b in (*alike_or_opposite, last_of_720, (np.array([1]), np.array([0]))):
        assert student.points_apart(a, b).is_right()


@task("points_apart", points=2)
def test_matching_tables(student, unlike, table_partitions):
    """Partitions of the course's tables."""
    for a, b in (*unlike[:2], *table_partitions):
        assert student.points_apart(a, b).is_right()


def a_start(rng, X, k, least_rounds=3, tries=25):
    """Rows and centres that meet no tie, and need several rounds if X allows it.

    A table with few different values ties from every start, so its rows are shaken apart.
    """
    unit, best, most, attempt = np.ptp(X) or 1, None, 0, 0
    while most < least_rounds and not (most and attempt >= tries):
        shaken = X + rng.normal(0, 0.002 * unit * (attempt // tries), X.shape)
        centres = rng.permutation(X)[:k] + rng.normal(0, 0.05 * unit, (k, X.shape[1]))
        if (rounds := tasks.clear_rounds(shaken, centres)) > most:
            best, most = (shaken, centres), rounds
        attempt += 1
    return best


def disguised(rng, rows, centres):
    """The same problem in another unit and order. The origin stays where it is."""
    unit = rng.uniform(1, 3) * rng.choice([-1, 1])
    X, centres = (unit * np.reshape(points, (len(points), -1)) for points in (rows, centres))
    return rng.permutation(X), centres


@pytest.fixture(scope="module")
def good_starts(draw):
    """Each centre starts in a group of its own, and the first rows all belong to one group."""
    rng = draw("good starts")
    cases = []
    for sizes, columns in (((3, 3), 2), ((3, 4, 2), 3)):
        centres = 10 * np.eye(columns) + rng.uniform(-1, 1, (columns, columns))
        groups = np.concatenate([[0, 0], in_sizes(rng, *sizes)])
        cases.append((centres[groups] + rng.uniform(-1, 1, (len(groups), columns)), centres))
    return cases


@pytest.fixture(scope="module")
def poor_starts(draw):
    """Shapeless clouds, in which the answer depends on every detail of the steps."""
    rng = draw("poor starts")
    shapes = ((12, 2, 3, 1.0), (12, 1, 2, 0.5), (30, 12, 4, 1e13), (24, 2, 6, 10.0))
    return [
        a_start(rng, rng.exponential(scale, (rows, columns)) - scale / 2, k)
        for rows, columns, k, scale in shapes
    ]


@pytest.fixture(scope="module")
def slow_starts(draw):
    """Several rounds while one centre rests; then over twenty, from six centres at one end."""
    rng = draw("slow starts")
    cases = [disguised(rng, [0, 3, 5, 7.5, 18, 60], [-1, 2, 60])]
    while len(cases) < 2:
        line = (np.arange(50) + rng.uniform(0.1, 0.3, 50)) ** 2
        if tasks.clear_rounds(*(case := disguised(rng, line, line[:6]))) > 20:
            cases.append(case)
    return cases


@pytest.fixture(scope="module")
def empty_clusters(draw):
    """A centre that never wins a row, two that win one later, and one that loses its rows."""
    rng = draw("empty clusters")
    return [
        disguised(rng, [0.5, 3, 4, 9, 12], [2, 40, 10]),
        disguised(rng, [20, 21, 22, 30], [25, 36]),
        disguised(rng, [20, 21, 22, 30, 70, 72], [36, 69, 25]),
        disguised(rng, [1, 4, 6, 14, 14, 15], [15, -5, 14]),
    ]


@pytest.fixture(scope="module")
def odd_starts(draw):
    """One centre, one for each row, a single row, equal rows, and a row that a slant decides."""
    rng = draw("odd starts")
    X = clouds.lattice(rng, 5, side=6) * 3
    return [
        (X, X[:1] + 1),
        (X, rng.permutation(X) + 0.25),
        (X[:1], X[1:2]),
        disguised(rng, [0, 0, 0, 0, 0, 4, 6.5, 10], [3, 7]),
        disguised(rng, [[0, 0], [6, 6], [-10, 0]], [[6, 6], [-10, 0]]),
        # As many centres as rows, and yet two rows share one.
        disguised(rng, [0, 1, 10], [0.2, 9, 30]),
        # Repeats weigh on a mean, a cluster has one row, and a round changes no size.
        disguised(
            rng,
            [[1, 5]] * 4 + [[4, 11], [18, 8], [9, 8], [8, 14], [3, 7], [8, 1]],
            [[12, 8], [8, 18], [11, 12]],
        ),
    ]


@pytest.fixture(scope="module")
def table_starts(draw, table_points):
    rng = draw("table starts")
    return [a_start(rng, X, 3 + n % 3) for n, X in enumerate(table_points)]


@task("k_means", points=2)
def test_good_starts(student, good_starts):
    """Each row goes to its nearest centre."""
    for args in good_starts:
        assert student.k_means(*args).is_right()


@task("k_means", points=3)
def test_poor_starts(student, poor_starts):
    """Centres that have to move, with any scale and any number of columns."""
    for args in poor_starts:
        assert student.k_means(*args).is_right()


@task("k_means", points=2)
def test_slow_starts(student, slow_starts):
    """It goes on until no label changes, however long that takes."""
    for args in slow_starts:
        assert student.k_means(*args).is_right()


@task("k_means", points=2)
def test_empty_clusters(student, empty_clusters):
    """A centre with no rows stays where it is, and may win some later."""
    for args in empty_clusters:
        assert student.k_means(*args).is_right()


@task("k_means")
def test_odd_starts(student, odd_starts):
    """One centre, a centre for each row, and equal rows."""
    for args in odd_starts:
        assert student.k_means(*args).is_right()


@task("k_means", points=2)
def test_k_means_tables(student, good_starts, table_starts):
    """The course's tables."""
    for args in (*good_starts, *table_starts):
        assert student.k_means(*args).is_right()
