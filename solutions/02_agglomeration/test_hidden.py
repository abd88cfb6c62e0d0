"""Hidden tests for agglomeration. Each makes several calls, so that no fixed answer passes it."""

import numpy as np
import pytest

from autograder.course.task import beside
from autograder.grading.hidden import bench  # noqa: F401

master = beside(__file__, "agglomeration.py")
tasks = beside(__file__, "tasks.py")
clouds = beside(__file__, "../clouds.py")
trees = beside(__file__, "../trees.py")
task = pytest.mark.task
LINKAGES = trees.LINKAGES
each_linkage = pytest.mark.parametrize("linkage", LINKAGES)
#: Above the numbers, such as 1e9, that get used in place of infinity.
HUGE = 1e11


@pytest.fixture(scope="module")
def cluster_pairs(draw, tables):
    """Either cluster may be the larger or a lone row, and the two may share a point."""
    rng = draw("cluster pairs")
    shapes = [(3, 4, 2, 1.0), (5, 1, 1, 0.001), (1, 2, 5, HUGE), (3, 3, 3, 1.0)]
    pairs = [np.split(clouds.blobs(rng, a + b, *rest), [a]) for a, b, *rest in shapes]
    X = clouds.lattice(rng, 4, side=9)
    pairs.append([X[[0, 0, 1, 2]], X[[3, 2]]])
    points = next(iter(tables.values())).shuffled(rng).points
    return [*pairs, np.split(points, [2 * len(points) // 3])]


@pytest.fixture(scope="module")
def same_points(draw):
    """Two clusters of the same points, which only complete and average linkage find apart."""
    A = draw("same points").normal(size=(2, 3))
    return {linkage: [(A, A.copy())] for linkage in ("complete", "average")}


def distances_among(A, B, C, linkage):
    between = [master.cluster_distance(*pair, linkage) for pair in ((A, C), (B, C), (A, B))]
    return linkage, *between, len(A), len(B), len(C)


@pytest.fixture(scope="module")
def updates(draw):
    """From real clusters: of three sizes, in both orders, at any scale, and in one place."""
    rng = draw("updates")

    def drawn(linkage, sizes, scale):
        while True:
            groups = [rng.normal(0, 3, 2) + rng.normal(size=(size, 2)) for size in sizes]
            args = distances_among(*(group * scale for group in groups), linkage)
            if tasks.could_be_clusters(*args) and np.diff(np.sort(args[1:4])).min() > scale / 10:
                return args

    def mirrored(linkage, d_ac, d_bc, d_ab, n_a, n_b, n_c):
        return linkage, d_bc, d_ac, d_ab, n_b, n_a, n_c

    cases = {}
    for linkage in LINKAGES:
        usual = drawn(linkage, rng.permutation([3, 4, 6]), 1.0)
        here, there = clouds.lattice(rng, 2, side=9)[:, None]
        cases[linkage] = [
            usual,
            mirrored(*usual),
            drawn(linkage, [1, 1, 1], 0.001),
            drawn(linkage, [25, 1, 14], HUGE),
            distances_among(here, there, here, linkage),
            distances_among(here, here, here, linkage),
        ]
    # C is equally far from A and B, and nearer to their middle than to either.
    corners = np.array([[[-4.0, 0.0]], [[4.0, 0.0]], [[0.0, 3.0]]]) * rng.uniform(2e-6, 3e-6)
    for linkage in ("centroid", "ward"):
        cases[linkage].append(distances_among(*corners, linkage))
    # A and B are 0 apart, and yet merging them changes the distance to C.
    cases["single"].append(distances_among(here, np.vstack([here, there]), there + 0.25, "single"))
    cases["ward"].append(distances_among(here, here, there, "ward"))
    return cases


@pytest.fixture(scope="module")
def generated(draw):
    """The first cloud gives each linkage its own sizes, which are not those of one long chain."""
    rng = draw("generated")
    while True:
        X = rng.uniform(-5, 5, (12, 2))
        sizes = {tuple(trees.tree_of(X, linkage)[:, 3]) for linkage in LINKAGES}
        if len(sizes - {tuple(range(2, 13))}) == len(LINKAGES):
            return [X, clouds.blobs(rng, 7, 1, 0.01), clouds.blobs(rng, 8, 5, 20.0)]


@pytest.fixture(scope="module")
def table_for(draw, tables):
    """The tables take turns, as a plain solution needs a good part of a second for each."""
    rng = draw("tables")
    points = [table.shuffled(rng).points for table in tables.values()]
    turns = ("single", "complete", "centroid", "average", "ward")
    return {linkage: points[turn % len(points)] for turn, linkage in enumerate(turns)}


@pytest.fixture(scope="module")
def tied(draw):
    """Two closest pairs whose rows interleave, evenly spaced rows, and a crowded lattice."""
    rng = draw("tied")
    interleaved = np.array([[0.0], [6.0], [7.0], [1.0], [20.0]]) + rng.integers(-99, 99)
    spaced = rng.permutation(np.arange(6.0)[:, None] * [3, 4] + rng.integers(-9, 9, 2))
    crowded = clouds.lattice(rng, 8, side=3)
    return [
        (interleaved, "single"),
        (interleaved, "complete"),
        (spaced, "single"),
        (spaced, "average"),
        (crowded, "complete"),
    ]


@pytest.fixture(scope="module")
def repeated(draw):
    rng = draw("repeated")
    X = clouds.lattice(rng, 4, side=12)
    twins = rng.permutation(X[[0, 0, 0, 1, 1, 2, 3]])
    return [*((twins, linkage) for linkage in LINKAGES), (X[[0, 0, 0]], "ward")]


@pytest.fixture(scope="module")
def extremes(draw):
    rng = draw("extremes")
    # Rows 1 and 2 are closest by a hair. Written side by side, they look like row 12.
    gaps = [0.0010004, 0.001, 0.0010004, *rng.uniform(0.002, 0.004, 9)]
    return [
        (rng.normal(size=(2, 2)) * HUGE, "single"),
        (clouds.blobs(rng, 6, 2, HUGE), "complete"),
        (np.cumsum([0, *gaps])[:, None], "average"),
        (clouds.blobs(rng, 6, 12, 0.0001), "average"),
    ]


@pytest.fixture(scope="module")
def inverted(draw):
    """Triangles whose third corner is nearer to the middle of the others than to either."""
    rng = draw("inverted")
    triangle = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, 0.93]])
    arrangements = (triangle, np.vstack([triangle, triangle * 2 + 9]))
    return [rng.permutation(X + rng.normal(0, 0.003, X.shape)) for X in arrangements]


@task("cluster_distance")
@each_linkage
def test_cluster_distance(student, cluster_pairs, same_points, linkage):
    """Clusters of any size and scale."""
    for A, B in (*cluster_pairs, *same_points.get(linkage, ())):
        assert student.cluster_distance(A, B, linkage).is_right()


@task("updated_distance")
@each_linkage
def test_updated_distance(student, updates, linkage):
    """The update for clusters of any size and scale."""
    for args in updates[linkage]:
        assert student.updated_distance(*args).is_right()


@task("agglomerate", points=4)
@each_linkage
def test_order(student, generated, table_for, linkage):
    """Each step merges a closest pair, in a course table and others."""
    for X in (*generated, table_for[linkage]):
        assert student.agglomerate(X, linkage).is_right("order")


def assert_column(student, generated, table, linkage, aspect):
    """A table may have ties, and then only right ids say which numbers belong in a column."""
    for X in generated:
        assert student.agglomerate(X, linkage).is_right(aspect)
    answer = student.agglomerate(table, linkage)
    assert answer.is_right(aspect) or (answer.fits and not answer.is_right("order"))


@task("agglomerate", points=3)
@each_linkage
def test_heights(student, generated, table_for, linkage):
    """The height of each merge."""
    assert_column(student, generated, table_for[linkage], linkage, "heights")


@task("agglomerate", points=1)
@each_linkage
def test_sizes(student, generated, table_for, linkage):
    """The size of each new cluster."""
    assert_column(student, generated, table_for[linkage], linkage, "sizes")


@task("agglomerate", points=3)
def test_ties(student, tied):
    """Several pairs that are equally close."""
    for args in tied:
        assert student.agglomerate(*args).is_right("order", "count")


@task("agglomerate", points=3)
def test_equal_rows(student, repeated):
    """Equal rows, which merge at height 0."""
    for args in repeated:
        assert student.agglomerate(*args).is_right("order", "heights", "count")


@task("agglomerate", points=2)
def test_extremes(student, extremes):
    """Two rows, tiny or huge coordinates, and a pair that is only just the closest."""
    for args in extremes:
        assert student.agglomerate(*args).is_right()


@task("agglomerate", points=2)
def test_inversions(student, inverted):
    """A centroid merge that is lower than the one before it."""
    for X in inverted:
        assert student.agglomerate(X, "centroid").is_right()
