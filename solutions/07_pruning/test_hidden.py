"""Hidden tests for pruning. Each makes several calls, so that no fixed answer passes it."""

import numpy as np
import pytest

from autograder.course.task import beside
from autograder.grading.hidden import bench  # noqa: F401

tasks = beside(__file__, "tasks.py")
master, clouds, trees = tasks.master, tasks.clouds, tasks.trees
task = pytest.mark.task


def fair_pair(rng, rows_a, rows_b, columns, scale=1.0):
    """Two clusters of different spread, with the line between them at a slant."""
    while True:
        A = rng.normal(size=(rows_a, columns)) * rng.uniform(0.5, 1, columns)
        B = rng.normal(size=(rows_b, columns)) * rng.uniform(1.5, 2.5, columns)
        shift = rng.uniform(-3, 3, columns)
        B += rng.uniform(2, 5, columns) * rng.choice([-1, 1], columns)
        if tasks.well_defined(*(pair := ((A + shift) * scale, (B + shift) * scale))):
            return pair


def shaped(rng, shape):
    """A tree from nested pairs, in which a number stands for a chain of that many rows."""

    def leaves(part):
        return part if isinstance(part, int) else sum(map(leaves, part))

    def grow(part):
        if part == 1:
            return rows.pop()
        pairs.append([grow(child) for child in ((part - 1, 1) if isinstance(part, int) else part)])
        return n + len(pairs) - 1

    n, pairs = leaves(shape), []
    rows = rng.permutation(n).tolist()
    grow(shape)
    return trees.from_pairs(pairs, np.cumsum(rng.uniform(0.1, 2, n - 1)))


def mirrored(Z):
    return np.ascontiguousarray(Z[:, [1, 0, 2, 3]])


def both_ways(rng, *cases):
    """Each tree and min_size, and then again with the children of every merge swapped."""
    grown = [(shaped(rng, shape), min_size) for shape, min_size in cases]
    return [(tree, min_size) for Z, min_size in grown for tree in (Z, mirrored(Z))]


@pytest.fixture(scope="module")
def points(draw, tables):
    rng = draw("tables")
    return [table.shuffled(rng).points for table in tables.values()]


@pytest.fixture(scope="module")
def pairs(draw):
    rng = draw("pairs")
    # Some rows are equal, and one mean lies straight above the other.
    upright = [[0, 0], [0, 0], [0, 0], [4, 4]], [[0, 7], [2, rng.integers(9, 20)]]
    return {
        "on a line": [fair_pair(rng, 4, 4, 1), fair_pair(rng, 6, 6, 1, 0.01)],
        "equal": [fair_pair(rng, 5, 5, 2), fair_pair(rng, 4, 4, 12, 1000.0)],
        "unequal": [fair_pair(rng, 3, 8, 2), fair_pair(rng, 24, 6, 3, 0.001)],
        "tiny": [fair_pair(rng, 1, 4, 3), fair_pair(rng, 2, 1, 1), fair_pair(rng, 2, 2, 2)],
        "upright": [np.array(rows, dtype=float) for rows in upright],
    }


@pytest.fixture(scope="module")
def table_halves(draw, points):
    """Each table cut in two along its widest column, with some noise if that leaves no spread."""
    rng, halves = draw("halves"), []
    for X in points:
        X = X[np.argsort(X[:, X.var(axis=0).argmax()], kind="stable")]
        while not tasks.well_defined(*(pair := np.split(X, [len(X) * 2 // 5]))):
            X = X + rng.normal(0, 0.03, X.shape)
        halves.append([rng.permutation(half) for half in pair])
    return halves


@task("separation")
def test_separation_on_a_line(student, pairs):
    """Two clusters of equal size, in one column."""
    for A, B in pairs["on a line"]:
        assert student.separation(A, B).is_right()


@task("separation")
def test_separation_at_a_slant(student, pairs):
    """Only the offsets along the line between the means count."""
    for A, B in pairs["equal"]:
        assert student.separation(A, B).is_right()


@task("separation")
def test_separation_unequal(student, pairs):
    """Clusters of unequal size and spread, down to a single point."""
    for A, B in (*pairs["unequal"], *pairs["tiny"], pairs["upright"]):
        assert student.separation(A, B).is_right()


@task("separation")
def test_separation_tables(student, pairs, table_halves):
    """The course's tables, cut in two."""
    for A, B in (pairs["equal"][0], *table_halves):
        assert student.separation(A, B).is_right()


@pytest.fixture(scope="module")
def random_trees(draw):
    """Their runts neither rise nor fall throughout, and their heights tie, invert and are 0."""
    rng = draw("random trees")
    small = trees.either_order(rng, shaped(rng, (((2, 3), 1), (2, 2))))
    small[:, 2] -= small[0, 2]
    large = trees.random_tree(rng, 26, ties=0.3)
    return [small, mirrored(small), trees.with_heights(large, rng.permutation(large[:, 2]))]


@pytest.fixture(scope="module")
def table_trees(draw, points):
    rng = draw("table trees")
    return [
        trees.either_order(rng, trees.tree_of(X, linkage))
        for X, linkage in zip(points * 2, ["single", "average", "ward"], strict=False)
    ]


@task("runt_sizes")
def test_runt_values(student, random_trees):
    """The right sizes, in any order."""
    for Z in random_trees:
        assert student.runt_sizes(Z).is_right("values")


@task("runt_sizes")
def test_runt_order(student, random_trees, draw):
    """One size for each merge, in order, from a tree of two rows up."""
    two_rows = shaped(draw("two rows"), 2)
    for Z in (two_rows, *random_trees):
        assert student.runt_sizes(Z).is_right()


@task("runt_sizes")
def test_runt_tables(student, random_trees, table_trees):
    """Trees of the course's tables."""
    for Z in (random_trees[0], *table_trees):
        assert student.runt_sizes(Z).is_right()


@pytest.fixture(scope="module")
def prunings(draw):
    """Only in "boundary" does a merge have a runt of exactly min_size."""
    rng = draw("prunings")
    odd_heights = shaped(rng, ((((3, 4), 1), (3, 3)), (((3, 5), 1), 4)))
    odd_heights[:, 2] = rng.integers(1, 4, len(odd_heights))
    # Equal rows merge at height 0, and such a merge can be a real split.
    flat = shaped(rng, ((2, 2), 2))
    flat[:3, 2] = 0
    deep = (3, 3)
    for _ in range(12):
        deep = (deep, 1)
    return {
        "one split": both_ways(rng, ((3, 4), 2), ((5, (4, 2)), 3)),
        "nested": both_ways(rng, (((3, 3), 4), 2), (((4, 5), ((4, 4), 6)), 3)),
        "strays": both_ways(rng, ((((3, 4), 1), 1), 2), ((((4, 5), 2), 1), 3)),
        "buried": [
            *both_ways(rng, (((((3, 3), 1), 1), 3), 2), ((((((4, 4), 2), 1), 1), ((4, 5), 2)), 3)),
            (odd_heights, 2),
            (shaped(rng, (deep, 3)), 2),
        ],
        "boundary": [
            *both_ways(rng, (((3, 3), 2), 3), (((2, 2), 1), 1), (((5, 4), 5), 5)),
            (shaped(rng, (3, 3)), 3),
            (shaped(rng, 2), 1),
            (flat, 2),
        ],
        "no split": [
            (shaped(rng, shape), min_size)
            for shape, min_size in ((2, 2), (6, 2), ((3, 4), 4), ((2, 3), 9), ((3, 3), 2))
        ],
    }


@task("prune", points=2)
def test_one_split(student, prunings):
    """One real split gives two clusters."""
    for args in prunings["one split"]:
        assert student.prune(*args).is_right()


@task("prune", points=3)
def test_nested_splits(student, prunings):
    """Real splits beneath real splits."""
    for args in prunings["nested"]:
        assert student.prune(*args).is_right()


@task("prune", points=3)
def test_strays(student, prunings):
    """Rows that join above a real split are pruned."""
    for args in prunings["strays"]:
        assert student.prune(*args).is_right()


@task("prune", points=2)
def test_buried_splits(student, prunings):
    """A real split that lies several merges beneath another."""
    for args in prunings["buried"]:
        assert student.prune(*args).is_right()


@task("prune", points=2)
def test_prune_boundary(student, prunings):
    """A child of exactly min_size rows is large enough, and min_size may be 1."""
    for args in prunings["boundary"]:
        assert student.prune(*args).is_right()


@task("prune", points=2)
def test_no_split(student, prunings):
    """All rows are one cluster if, and only if, there is no real split."""
    for args in prunings["no split"]:
        assert student.prune(*args).is_right()


@task("prune", points=2)
def test_prune_tables(student, prunings, random_trees, table_trees):
    """Trees of the course's tables, and others."""
    assert student.prune(*prunings["strays"][0]).is_right()
    for Z, min_size in zip((random_trees[-1], *table_trees), (2, 3, 4, 3), strict=False):
        assert student.prune(Z, min_size).is_right()


def moved(rng, points, labels, scale=1.0):
    """Shuffled, shifted and jittered, too slightly to change which row is nearest."""
    X, order = np.array(points, dtype=float), rng.permutation(len(points))
    X += rng.uniform(-0.02, 0.02, X.shape) + rng.uniform(-9, 9, X.shape[1])
    return X[order] * scale, np.array(labels)[order]


def partly_labelled(rng, X, clusters):
    """Half the rows have a label, taken at random, so that only the very nearest row will do."""
    labels = [row % clusters if row < len(X) // 2 else -1 for row in range(len(X))]
    return X, rng.permutation(labels)


@pytest.fixture(scope="module")
def assignments(draw, points):
    rng = draw("assignments")
    apart = (
        [[0, 0], [1, 0], [2, 1], [20, 20], [21, 20], [19, 22], [-2, 1]],
        [0, 0, -1, 1, 1, -1, -1],
    )
    # The rows at 14 and 15 are nearest the long cluster's end, but not its mean or most of it.
    long = [[0], [4], [8], [13], [14], [15], [19], [20], [22]], [0, 0, 0, 0, -1, -1, 1, 1, -1]
    # A trail of unlabelled rows leads from one cluster almost to the other.
    trail = np.array([[0], [2], [3], [4], [6], [7], [8], [10]]), np.array([0, *[-1] * 6, 1])
    trail = trail[0] + rng.uniform(-0.1, 0.1, (8, 1)), trail[1]
    slant = [[0, 0, 0], [3, 3, 0], [-5, 0, 0], [0, 0, 9], [40, 0, 0]], [-1, 0, 1, 2, 2]
    corner = [[0, 0, 0], [4, 4, 0], [-5, 0, 0], [0, 1, 90]], [-1, 0, 1, 2]
    # A crowd of unlabelled rows, far from both clusters. Only the last of 12 columns decides.
    crowd = np.zeros((14, 12)), [0, 1, *[-1] * 12]
    crowd[0][2:, 0], crowd[0][:, -1] = 20, [-2, 2] * 7
    grid = clouds.lattice(rng, 12, side=4)
    return {
        "apart": [moved(rng, *apart), moved(rng, *apart, scale=1e13), moved(rng, *apart, 0.001)],
        "nearest": [moved(rng, *long), moved(rng, *slant), moved(rng, *corner, scale=0.01)],
        "trail": [trail, tuple(part[::-1].copy() for part in trail), moved(rng, *long)],
        "extremes": [
            moved(rng, apart[0], [7, 7, -1, 300, 0, -1, -1]),
            moved(rng, apart[0], [2, 0, 2, 0, 2, 1, 1]),
            moved(rng, apart[0], [-1, -1, -1, 4, -1, -1, -1]),
            moved(rng, *crowd),
            partly_labelled(rng, grid, 3),
            (grid[0] + [[-1, 0], [0, 0], [1, 0]], np.array([1, -1, 2])),
            (np.repeat(grid[:3], 2, axis=0), np.array([0, 1, -1, 2, 1, -1])),
        ],
        "tables": [partly_labelled(rng, X, 4) for X in (clouds.blobs(rng, 10, 4), *points)],
    }


@task("assign_rest", points=2)
def test_assign_apart(student, assignments):
    """Clusters that lie well apart, at any scale."""
    for args in assignments["apart"]:
        assert student.assign_rest(*args).is_right()


@task("assign_rest", points=2)
def test_assign_nearest_row(student, assignments):
    """The nearest row decides, measured in a straight line over all columns."""
    for args in assignments["nearest"]:
        assert student.assign_rest(*args).is_right()


@task("assign_rest", points=2)
def test_assign_no_relay(student, assignments):
    """A row that has just been assigned passes nothing on."""
    for args in assignments["trail"]:
        assert student.assign_rest(*args).is_right()


@task("assign_rest", points=2)
def test_assign_extremes(student, assignments):
    """Labels with gaps, no row to assign, one labelled row, ties and equal rows."""
    for args in assignments["extremes"]:
        assert student.assign_rest(*args).is_right()


@task("assign_rest", points=2)
def test_assign_tables(student, assignments):
    """The course's tables."""
    for args in assignments["tables"]:
        assert student.assign_rest(*args).is_right()
