"""Hidden tests for divisive clustering. Each makes several calls, so no fixed answer passes it."""

import numpy as np
import pytest

from autograder.course.task import beside
from autograder.grading.hidden import bench  # noqa: F401

tasks = beside(__file__, "tasks.py")
master, clouds = tasks.master, tasks.clouds
task = pytest.mark.task

# A method that goes slightly astray mostly ends at the right split all the same. These points were
# searched for because it does not. One list per column.
# fmt: off
START_MATTERS = [
    [[3, 18, 11, 16, 3, 17, 5, 12, 4, 10, 15, 3], [41, 43, 48, 38, 38, 47, 49, 45, 44, 30, 30, 42]],
    [[5, 15, 2, 7, 0, 16, 10, 5, 13, 9], [32, 42, 46, 34, 43, 32, 32, 40, 39, 45],
     [-23, -31, -36, -33, -38, -36, -25, -23, -23, -25]],
    [[14, 0, 17, 14, 17, 4, 4, 18, 10, 14], [48, 44, 49, 34, 45, 39, 46, 36, 35, 47],
     [-30, -33, -31, -37, -23, -32, -36, -30, -21, -33]],
]
MANY_STEPS = [
    [[7, 15, 8, 14, 17, 7, 9, 15, 4, 16, 6, 11], [42, 48, 30, 40, 39, 31, 42, 47, 41, 35, 46, 40]],
    [[3, 15, 5, 11, 18, 11, 17, 1, 10, 13], [42, 34, 32, 35, 40, 36, 39, 32, 47, 34]],
]
CLOSE_CALLS = [
    [[7, 0, 15, 8, 8, 6, 11, 16, 1, 2], [19, 0, 0, 17, 11, 16, 9, 6, 13, 6]],
    [[11, 8, 12, 19, 4, 10, 18, 2, 0, 16], [5, 3, 18, 8, 12, 8, 2, 7, 8, 10]],
    [[13, 5, 12, 11, 4, 12, 17, 11, 2, 0], [3, 16, 19, 7, 12, 17, 11, 11, 1, 7]],
]
ALL_BUT_ONE_LEAVE = [
    [73, 62, -140, 113, -20, 0, 33], [110, -15, 55, 119, 31, 71, -179],
    [108, 52, 123, 190, -125, 87, 59], [36, 90, 176, -132, -29, 67, 101],
]
WIDTH_MATTERS = [
    [[14, 18, 10, 5, 16, 7, 11, 19, 5, 5], [4, 17, 8, 3, 10, 11, 18, 18, 1, 7]],
    [[16, 19, 11, 1, 4, 3, 13, 9, 11, 8], [9, 15, 12, 15, 16, 9, 12, 1, 19, 16]],
]
# 2-means moves one row a round, for 24 rounds.
CREEPING = [[
    *np.linspace(0, 7, 26), 31, 308, 320, 332, 344, 357, 369, 383, 397, 411, 426, 442, 459, 478,
    497, 519, 543, 571, 602, 639, 684, 740, 815, 925, 2000, 2000,
]]
# In these, it also matters that a repeated row counts each time.
REPEATS_TO_HALVE = [
    [[12, 18, 15, 10, 8, 14, 2, 18, 0, 18, 18, 18], [6, 0, 8, 4, 5, 18, 2, 13, 2, 0, 0, 0],
     [19, 9, 9, 15, 14, 18, 14, 19, 17, 9, 9, 9], [12, 16, 8, 1, 14, 3, 19, 17, 1, 16, 16, 16]],
    [[0, 11, 10, 19, 3, 15, 11, 14, 0, 11, 11], [2, 2, 5, 5, 6, 15, 15, 4, 2, 2, 2],
     [14, 16, 16, 7, 7, 8, 2, 5, 14, 16, 16], [12, 15, 10, 16, 14, 12, 6, 19, 12, 15, 15]],
]
REPEATS_TO_SPLINTER = [
    [2, 17, 6, 11, 0, 18, 1, 6, 2, 17, 17], [8, 18, 19, 5, 12, 9, 10, 1, 8, 18, 18],
]
REPEATS_TO_DIVIDE = [
    ([[19, 11, 5, 12, 1, 6, 9, 4, 17, 19, 11, 19], [7, 10, 1, 7, 1, 2, 14, 8, 8, 7, 10, 7],
      [1, 2, 6, 2, 14, 2, 14, 13, 6, 1, 2, 1]], 6),
    ([[0, 16, 11, 15, 3, 15, 13, 0, 11, 15, 17, 0], [9, 14, 16, 2, 9, 19, 17, 5, 16, 9, 3, 9],
      [8, 18, 12, 4, 6, 17, 19, 14, 11, 16, 14, 8]], 6),
    ([[8, 6, 6, 18, 1, 18, 9, 4, 15, 4, 13, 8], [14, 1, 19, 16, 0, 13, 5, 16, 2, 0, 19, 14]], 3),
]
# fmt: on


def disguised(rng, columns, shuffle=True):
    """Scaled, and jittered too slightly to change what any method does."""
    X = np.transpose(columns)
    X = (X + rng.uniform(-0.005, 0.005, X.shape)) * rng.uniform(0.2, 5)
    return rng.permutation(X) if shuffle else X


def rescaled(rng, columns):
    """In another unit, with the rows in the same order and equal rows still equal."""
    return np.transpose(columns) * rng.uniform(0.2, 5)


def made_fair(rng, name, X, *rest):
    """The task's arguments, with X stretched and jittered ever more until they are fair."""
    nudged, strength = X, 0.002
    while not tasks.TASKS[name].fair(nudged, *rest):
        nudged = X * rng.uniform(1 - strength, 1 + strength, X.shape[1])
        nudged += rng.normal(0, strength * np.ptp(X, axis=0).max() / 5, X.shape)
        strength = min(2 * strength, 0.9)
    return nudged, *rest


def groups(rng, sizes, columns=2, scale=1.0):
    """Tight groups that lie far apart along one slanted line, never listed one after the other."""
    centres = np.outer(np.arange(1, len(sizes) + 1) ** 2, rng.uniform(6, 9, columns))
    X = np.repeat(centres, sizes, axis=0) + rng.uniform(-1, 1, (sum(sizes), columns))
    between = rng.permutation(np.delete(X, [0, 1, -1], axis=0))
    return np.vstack([X[0], X[-1], between, X[1]]) * scale


@pytest.fixture(scope="module")
def points(draw, tables):
    rng = draw("tables")
    return [table.shuffled(rng).points for table in tables.values()]


@pytest.fixture(scope="module")
def generated(draw):
    """One to twelve columns, and coordinates from hundredths to trillions."""
    rng = draw("generated")
    shapes = [(11, 2, 1.0), (10, 1, 0.01), (12, 12, 1e13), (22, 3, 1.0)]
    return [clouds.blobs(rng, *shape) for shape in shapes]


@pytest.fixture(scope="module")
def tied(draw):
    """Evenly spaced rows, a grid, and equal rows."""
    rng = draw("tied")
    line = rng.permutation(np.arange(7.0))[:, None] * [3, 4] + rng.integers(-9, 9, 2)
    twins = clouds.with_repeats(rng, clouds.blobs(rng, 5), repeats=3)
    return [line, clouds.lattice(rng, 11, side=4), twins]


@pytest.fixture(scope="module")
def two_rows(draw):
    return draw("two rows").normal(size=(2, 3))


@pytest.fixture(scope="module")
def far_chains(draw):
    """Two long chains and an outlier. No row of one chain is among the other's 15 nearest.

    The links get shorter from row 0 on, so a label that is handed along them needs many passes.
    """
    rng = draw("far chains")
    chain = np.cumsum(np.sort(rng.uniform(1, 2, 16))[::-1])
    return np.concatenate([chain, chain * 0.4 + 70, [200]])[:, None]


@task("spanning_tree", points=3)
def test_tree_edges(student, generated):
    """The right edges, at any scale and with any number of columns."""
    for X in generated:
        assert student.spanning_tree(X).is_right("edges")


@task("spanning_tree", points=2)
def test_tree_lengths(student, generated, two_rows, far_chains):
    """The right edges with the right lengths, from two rows up."""
    for X in (two_rows, *generated, far_chains):
        assert student.spanning_tree(X).is_right()


@task("spanning_tree")
def test_tree_ties(student, tied):
    """Equal lengths and equal rows."""
    for X in tied:
        assert student.spanning_tree(X).is_right("edges")


@task("spanning_tree", points=2)
def test_tree_tables(student, generated, points):
    """The course's tables."""
    for X in (generated[0], *points):
        assert student.spanning_tree(X).is_right()


@task("split_by_tree", points=2)
def test_cut_generated(student, generated, far_chains):
    """Two or more clusters, in points of any scale."""
    for X, k in zip((*generated, far_chains), (2, 3, 7, 13, 2), strict=True):
        assert student.split_by_tree(X, k).is_right()


@task("split_by_tree")
def test_cut_ties(student, tied):
    """Exactly k clusters, even where lengths tie or rows are equal."""
    for X, k in zip(tied, (3, 4, 6), strict=True):
        assert student.split_by_tree(X, k).is_right()


@task("split_by_tree")
def test_cut_extremes(student, generated, two_rows):
    """k from 1 to n."""
    X = generated[0]
    for args in ((X, 1), (X, len(X)), (X, len(X) - 1), (X, len(X) - 4), (two_rows, 2)):
        assert student.split_by_tree(*args).is_right()


@task("split_by_tree", points=2)
def test_cut_tables(student, generated, points):
    """The course's tables."""
    for X, k in zip((generated[0], *points), (2, 3, 5), strict=False):
        assert student.split_by_tree(X, k).is_right()


@pytest.fixture(scope="module")
def halvings(draw, generated, points, two_rows):
    rng = draw("halvings")
    cases = {
        "equal": [groups(rng, (4, 4)), groups(rng, (5, 5), 4, 0.001)],
        "unequal": [groups(rng, (3, 8)), groups(rng, (9, 3), 1, 1e13)],
        "steps": [disguised(rng, columns) for columns in (*MANY_STEPS, CREEPING)],
        "start": [disguised(rng, columns) for columns in START_MATTERS],
        "extremes": [
            two_rows,
            clouds.blobs(rng, 3, 5),
            np.insert(groups(rng, (2, 5)), 0, 7.0, axis=1),
            np.vstack([groups(rng, (3, 3))] * 2),
            *(rescaled(rng, columns) for columns in REPEATS_TO_HALVE),
        ],
        "tables": [generated[0], generated[-1], *points],
    }
    return {kind: [made_fair(rng, "ward_split", X) for X in cases[kind]] for kind in cases}


@task("ward_split")
def test_ward_equal_groups(student, halvings):
    """Two clear groups of the same size."""
    for args in halvings["equal"]:
        assert student.ward_split(*args).is_right()


@task("ward_split", points=2)
def test_ward_unequal_groups(student, halvings):
    """Two clear groups of different sizes, which the median alone cannot part."""
    for args in halvings["unequal"]:
        assert student.ward_split(*args).is_right()


@task("ward_split", points=2)
def test_ward_steps(student, halvings):
    """2-means runs until nothing changes."""
    for args in halvings["steps"]:
        assert student.ward_split(*args).is_right()


@task("ward_split", points=2)
def test_ward_start(student, halvings):
    """2-means starts from the median of the first principal component."""
    for args in halvings["start"]:
        assert student.ward_split(*args).is_right()


@task("ward_split")
def test_ward_extremes(student, halvings):
    """Two rows, more columns than rows, a constant column, and equal rows."""
    for args in halvings["extremes"]:
        assert student.ward_split(*args).is_right()


@task("ward_split", points=2)
def test_ward_tables(student, halvings):
    """The course's tables, and others."""
    for args in halvings["tables"]:
        assert student.ward_split(*args).is_right()


@pytest.fixture(scope="module")
def splinters(draw, generated, points, tied, two_rows):
    rng = draw("splinters")
    cases = {
        "clear": [groups(rng, (5, 2)), groups(rng, (4, 7), 3, 0.001), groups(rng, (6, 6), 1, 1e3)],
        "close": [disguised(rng, columns) for columns in CLOSE_CALLS],
        "order": [disguised(rng, tasks.FIRST_IS_NOT_LARGEST, shuffle=False)],
        "zero": [tasks.on_the_fence(rng) / 4 - rng.integers(20, 60) for _ in range(2)],
        "extremes": [
            two_rows,
            tied[0][:5],
            tied[2],
            disguised(rng, ALL_BUT_ONE_LEAVE),
            rescaled(rng, REPEATS_TO_SPLINTER),
        ],
        "tables": [*generated, groups(rng, (12, 13)), *points],
    }
    return {kind: [made_fair(rng, "diana_split", X) for X in cases[kind]] for kind in cases}


@task("diana_split", points=3)
def test_splinter_clear(student, splinters):
    """Two clear groups, at any scale."""
    for args in splinters["clear"]:
        assert student.diana_split(*args).is_right()


@task("diana_split", points=3)
def test_splinter_close_calls(student, splinters):
    """Rows move one at a time, the largest excess first."""
    for args in (*splinters["close"], *splinters["order"]):
        assert student.diana_split(*args).is_right()


@task("diana_split")
def test_splinter_boundary(student, splinters):
    """An excess above 0 moves a row, and one of exactly 0 does not."""
    for args in (*splinters["zero"], splinters["clear"][0]):
        assert student.diana_split(*args).is_right()


@task("diana_split")
def test_splinter_extremes(student, splinters):
    """Two rows, ties, equal rows, and a group that takes all rows but one."""
    for args in splinters["extremes"]:
        assert student.diana_split(*args).is_right()


@task("diana_split", points=2)
def test_splinter_tables(student, splinters):
    """The course's tables, and others."""
    for args in splinters["tables"]:
        assert student.diana_split(*args).is_right()


@pytest.fixture(scope="module")
def divisions(draw, generated, points, tied):
    rng = draw("divisions")
    few = clouds.blobs(rng, 6)
    cases = {
        "clear": [(groups(rng, (3, 4)), 2), (groups(rng, (3, 4, 2), 3, 0.001), 3)],
        "width": [(disguised(rng, columns), 4) for columns in WIDTH_MATTERS],
        "extremes": [
            *((few, k) for k in (1, 6, 5)),
            (tied[2], 5),
            (tied[0], 3),
            # Two clusters tie for widest, and only one may be split.
            (rng.permutation([0.0, 1, 10, 11])[:, None] * rng.integers(2, 9), 3),
            (tasks.on_the_fence(rng), 2),
            (disguised(rng, ALL_BUT_ONE_LEAVE), 2),
            *((rescaled(rng, columns), k) for columns, k in REPEATS_TO_DIVIDE),
        ],
        "tables": list(zip((generated[2], *points), (11, 3, 4), strict=False)),
    }
    return {kind: [made_fair(rng, "diana", *args) for args in cases[kind]] for kind in cases}


@task("diana")
def test_diana_clear(student, divisions):
    """Clear groups."""
    for args in divisions["clear"]:
        assert student.diana(*args).is_right()


@task("diana", points=2)
def test_diana_widest(student, divisions):
    """The cluster with the largest diameter is split next."""
    for args in divisions["width"]:
        assert student.diana(*args).is_right()


@task("diana")
def test_diana_extremes(student, divisions):
    """k from 1 to n, equal rows, and ties."""
    for args in divisions["extremes"]:
        assert student.diana(*args).is_right()


@task("diana", points=2)
def test_diana_tables(student, divisions):
    """The course's tables."""
    for args in divisions["tables"]:
        assert student.diana(*args).is_right()
