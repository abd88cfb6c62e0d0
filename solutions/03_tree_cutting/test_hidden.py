"""Hidden tests for tree cutting. Each makes several calls, so that no fixed answer passes it."""

import numpy as np
import pytest

from autograder.course.task import beside
from autograder.grading.hidden import bench  # noqa: F401
from autograder.sandbox.plain import Table

master = beside(__file__, "tree_cutting.py")
tasks = beside(__file__, "tasks.py")
trees = beside(__file__, "../trees.py")
task = pytest.mark.task


def a_tree(rng, leaves):
    """One child of the root holds both the first row and the last, so no walk comes out sorted."""
    while True:
        Z = trees.random_tree(rng, leaves)
        first, second = (master.members(Z, int(child)) for child in Z[-1, :2])
        if len(first) > 2 and first[-1] == leaves - 1 and first[0] == 0 and len(second) > 1:
            return Z


@pytest.fixture(scope="module")
def small(draw):
    """Its heights are all different, and are quarters, which are exact in binary."""
    rng = draw("small")
    Z = a_tree(rng, 9)
    return trees.with_heights(Z, Z[:, 2] / 4 + rng.integers(1, 9))


@pytest.fixture(scope="module")
def shifted(small):
    """The small tree with other rows at its leaves, so that no remembered answer fits it."""
    ids = small[:, :2]
    return np.column_stack([np.where(ids < 9, (ids + 1) % 9, ids), small[:, 2:]])


@pytest.fixture(scope="module")
def pair(draw):
    """The smallest tree. Its height ends in a 0 that must not be trimmed."""
    return np.array([[1, 0, draw("pair").integers(2, 90) * 10.0, 2]])


@pytest.fixture(scope="module")
def chain(draw):
    """As deep as a tree can be."""
    return trees.random_tree(draw("chain"), 40, chaining=1)


@pytest.fixture(scope="module")
def tied(small):
    """Two merges at height 0, three at one height, and two at the top."""
    return trees.with_heights(small, [0, 0, *small[[2, 3, 3, 3, 7, 7], 2]])


@pytest.fixture(scope="module")
def on_tables(draw, tables):
    """Each table, shuffled, with a tree of it."""
    rng = draw("tables")
    shuffled = [table.shuffled(rng) for table in tables.values()]
    return [
        (table, trees.either_order(rng, trees.tree_of(table.points, ("average", "ward")[turn % 2])))
        for turn, table in enumerate(shuffled)
    ]


@pytest.fixture(scope="module")
def table_cuts(draw, on_tables):
    """Each table's tree, and a height in one of the gaps between its last few merges."""
    rng = draw("table cuts")
    cuts = []
    for _, Z in on_tables:
        gaps = rng.permutation((Z[-6:-1, 2] + Z[-5:, 2]) / 2).tolist()
        cuts.append((Z, next(h for h in (*gaps, Z[-1, 2] + 1) if tasks.can_be_cut_at(Z, h))))
    return cuts


@pytest.fixture(scope="module")
def nodes(small, on_tables):
    root = 2 * len(small)
    return [
        *((small, int(node)) for node in (*small[-1, :2], root)),
        *((Z, 2 * len(Z) - 1) for _, Z in on_tables),
    ]


@pytest.fixture(scope="module")
def far_apart(draw):
    """A node of rows such as 3 and 8, which a Python set holds in the other order."""
    rng = draw("far apart")
    rows = [int(rng.integers(2, 8)), 8]
    rows += [row for row in range(10) if row not in rows]
    Z = [[rows[0], rows[1], 1, 2], *([9 + n, rows[n + 1], n + 1, n + 2] for n in range(1, 9))]
    return np.array(Z, dtype=float), 10


@task("members", points=3)
def test_members_rows(student, nodes):
    """The right rows, in any order, in the course's trees and others."""
    for args in nodes:
        assert student.members(*args).is_right("values")


@task("members")
def test_members_sorted(student, nodes, far_apart):
    """The rows in ascending order."""
    for args in (*nodes, far_apart):
        assert student.members(*args).is_right()


@task("members", points=2)
def test_members_extremes(student, small, shifted, pair, chain):
    """Leaves, the first merge, and the smallest and deepest trees."""
    for args in ((small, 0), (small, 8), (small, 9), (shifted, 9), (pair, 2), (chain, 77)):
        assert student.members(*args).is_right("values")


@task("cut_k", points=3)
def test_cut_k(student, small, chain):
    """Bushy trees and chains, cut into few clusters or many."""
    for args in ((small, 2), (small, 3), (small, 6), (chain, 4), (chain, 28)):
        assert student.cut_k(*args).is_right()


@task("cut_k", points=2)
def test_cut_k_tables(student, small, on_tables):
    """The course's trees."""
    for args in ((small, 3), *((Z, k) for k, (_, Z) in enumerate(on_tables, start=3))):
        assert student.cut_k(*args).is_right()


@task("cut_k")
def test_cut_k_extremes(student, small, shifted, pair):
    """One cluster, and as many clusters as rows."""
    for args in ((small, 1), (small, 9), (pair, 2), (small, 8), (shifted, 8)):
        assert student.cut_k(*args).is_right()


@task("cut_k")
def test_cut_k_ties(student, tied):
    """A cut between merges of equal height."""
    for k in (2, 4, 8):
        assert student.cut_k(tied, k).is_right()


@task("cut_k")
def test_cut_k_inversions(student, small):
    """A cut between merges whose heights fall."""
    inverted = trees.with_heights(small, small[[0, 1, 2, 4, 3, 5, 7, 6], 2])
    for k in (2, 5):
        assert student.cut_k(inverted, k).is_right()


@task("cut_height", points=3)
def test_cut_height(student, small, table_cuts):
    """Cuts between two merges, in the course's trees and others."""
    for args in ((small, small[2, 2] + 0.125), (small, small[6, 2] - 0.125), *table_cuts):
        assert student.cut_height(args[0], float(args[1])).is_right()


@task("cut_height", points=2)
def test_cut_height_boundary(student, small, shifted, tied):
    """Merges exactly at the cut are kept, however many there are."""
    for Z, step in ((small, 4), (shifted, 4), (small, 7), (tied, 3), (tied, 0)):
        assert student.cut_height(Z, float(Z[step, 2])).is_right()


@task("cut_height")
def test_cut_height_extremes(student, small, tied, chain):
    """Cuts below the first merge, above the last, a hair under one, and across a chain."""
    low = trees.with_heights(small, small[:, 2] * 0.0004)
    hair, across = (low, low[5, 2] - 4e-7), (chain, chain[-3, 2] + 0.5)
    for Z, height in ((small, 0.5), (tied, 1000.0), hair, across):
        assert student.cut_height(Z, float(height)).is_right()


@pytest.fixture(scope="module")
def labellings(draw, on_tables):
    """Sizes that are out of order both by label and by first row, and two that are equal."""
    rng = draw("labellings")
    uneven = np.array([0, *rng.permutation([0, 1, 1, 1, 1, 1, 2, 3, 3, 3, 3])])
    equal = rng.permutation([0, 0, 1, 1, 1, 2, 2, 2, *range(3, 12)])
    cuts = [master.cut_k(Z, 4) for _, Z in on_tables]
    return [uneven, equal, *map(np.array, cuts)]


@pytest.fixture(scope="module")
def odd_labellings(draw):
    rng = draw("odd labellings")
    low, middle, high = np.cumsum(rng.integers(2, 30, 3)) + np.array([0, 0, 1000])
    return {
        "noise": [rng.permutation([-1, -1, -1, -1, 0, 0, 1, 1, 1]), np.full(9, -1)],
        "numbers": [rng.permutation([low, middle, middle, high, high, high]), np.array([high])],
    }


@task("cluster_sizes")
def test_sizes_counted(student, labellings):
    """The right sizes, in any order."""
    for labels in labellings:
        assert student.cluster_sizes(labels).is_right("values")


@task("cluster_sizes")
def test_sizes_sorted(student, labellings):
    """The largest cluster first."""
    for labels in labellings:
        assert student.cluster_sizes(labels).is_right()


@task("cluster_sizes")
def test_sizes_noise(student, odd_labellings):
    """Noise is left out."""
    for labels in odd_labellings["noise"]:
        assert student.cluster_sizes(labels).is_right("values")


@task("cluster_sizes")
def test_sizes_numbers(student, odd_labellings):
    """Labels that are not consecutive."""
    for labels in odd_labellings["numbers"]:
        assert student.cluster_sizes(labels).is_right("values")


@pytest.fixture(scope="module")
def groupings(draw, on_tables):
    """Each list has both answers. Where it is False, the fine grouping still has more clusters."""
    rng = draw("groupings")
    fine = np.array([0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3])
    coarse = np.array([1, 0, 0, 1])[fine]

    def spoilt(labels, row):
        return np.where(np.arange(len(labels)) == row, 1 - labels, labels)

    names = rng.choice(90, (2, 4), replace=False) + 4
    fine, renamed = rng.permutation(4)[fine], names[0][fine]
    cuts = [[np.array(master.cut_k(Z, k)) for k in (5, 2)] for _, Z in on_tables]
    crowded = np.flatnonzero(cuts[-1][0] == np.bincount(cuts[-1][0]).argmax())
    return {
        "usual": [
            (fine, coarse),
            (fine, np.arange(12) // 6),
            cuts[0],
            (cuts[-1][0], spoilt(cuts[-1][1], crowded[-1])),
        ],
        "one row": [
            (renamed, names[1][coarse]),
            *((renamed, names[1][spoilt(coarse, row)]) for row in (0, 5, 6, 11)),
            # Only cluster 0 is split, and its first coarse label is also their mean.
            (np.array([0, 0, 0, 1, 2, 3]), np.array([1, 0, 2, 0, 1, 2])),
        ],
        "extremes": [
            (fine, renamed),
            (rng.permutation(12), fine),
            (renamed, np.full(12, 3)),
            (names[0, :1], names[1, :1]),
            # Written side by side, or added up, the labels of the first two rows look the same.
            (np.array([1, 11, 1, 11]), np.array([12, 2, 12, 2])),
            (np.array([1, 11, 1, 1]), np.array([12, 2, 12, 5])),
            # Pairs of labels that look the same as 100a + b, 10a + b or na + b, either way round.
            (np.array([0, 1, 2, 3, 104, 4, 84, 80]), np.array([104, 4, 84, 80, 0, 1, 2, 3])),
            (coarse, fine),
            (fine, np.sort(fine)),
        ],
    }


@task("is_nested", points=2)
def test_nested(student, groupings):
    """Cuts of one tree, and groupings that cross."""
    for args in groupings["usual"]:
        assert student.is_nested(*args).is_right()


@task("is_nested")
def test_nested_but_for_one_row(student, groupings):
    """One row out of place, wherever it stands."""
    for args in groupings["one row"]:
        assert student.is_nested(*args).is_right()


@task("is_nested")
def test_nested_extremes(student, groupings):
    """Equal groupings, one cluster, lone rows, and the arguments the other way round."""
    for args in groupings["extremes"]:
        assert student.is_nested(*args).is_right()


@task("to_newick", points=2)
def test_newick_shape(student, small, pair, on_tables):
    """The brackets and the leaves, in the course's trees and others."""
    for Z in (small, pair, *(Z for _, Z in on_tables)):
        assert student.to_newick(Z).is_right("shape")


@task("to_newick", points=2)
def test_newick_lengths(student, small, tied, pair):
    """The branch lengths, including those of 0."""
    for Z in (small, tied, pair):
        assert student.to_newick(Z).is_right("lengths")


@task("to_newick")
def test_newick_digits(student, small, on_tables):
    """Lengths right to 6 decimals, however small or large."""
    awkward = [trees.with_heights(small, small[:, 2] * scale) for scale in (np.pi * 1e4, 1e-4 / 3)]
    for Z in (*awkward, *(Z for _, Z in on_tables)):
        assert student.to_newick(Z).is_right("lengths")


@task("to_newick")
def test_newick_ends(student, small, pair):
    """The text ends with a semicolon, and the root has no length."""
    for Z in (small, pair):
        assert student.to_newick(Z).is_right("ends")


@pytest.fixture(scope="module")
def numeric_tables(draw):
    """Just two, as every DataFrame is slow. The second has noise, and labels that skip."""
    rng = draw("numeric tables")
    cases = []
    for labels in ([1, 0, 0, 0, 1, 1, 2, 2, 2, 2], [9, 9, 9, 4, 4, 4, 17, -1, -1]):
        # The first cluster's mean is no whole number.
        visits = 3 * rng.permutation(len(labels)) ** 2 + (np.arange(len(labels)) == 0)
        columns = {"visits": visits.tolist(), "share": rng.normal(0, 0.001, len(labels)).tolist()}
        # A constant column counts too, and -1 means noise only among the labels.
        columns["change"] = [-1] * len(labels)
        # In the second table, one row stands twice.
        order = [0, *1 + rng.permutation(len(labels) - 1), *[1] * (-1 in labels)]
        cases.append((Table(columns).take(order), np.array(labels)[order]))
    return cases


@pytest.fixture(scope="module")
def mixed_tables(on_tables):
    cases = []
    for table, Z in on_tables:
        # A column of the instructor's must not clash with one that a student adds for the labels.
        columns = {f"{table.name} {name}": cells for name, cells in table.table.columns.items()}
        names = [f"row {row}" for row in range(len(Z) + 1)]
        cases.append((Table({"name": names, **columns}), np.array(master.cut_k(Z, 3))))
    # One cluster and one numeric column still make a DataFrame, and digits in text are text.
    return [*cases, (Table({"room": ["12", "7", "30"], "age": [20, 31, 45]}), np.full(3, 2))]


@task("cluster_profile", points=2)
def test_profile_means(student, numeric_tables):
    """The means."""
    for args in numeric_tables:
        assert student.cluster_profile(*args).is_right("means")


@task("cluster_profile")
def test_profile_noise(student, numeric_tables):
    """Noise is left out."""
    for args in numeric_tables:
        assert student.cluster_profile(*args).is_right("noise", "means")


@task("cluster_profile")
def test_profile_index(student, numeric_tables):
    """Each row of means is indexed by its label."""
    for args in numeric_tables:
        assert student.cluster_profile(*args).is_right("index", "means")


@task("cluster_profile", points=2)
def test_profile_tables(student, numeric_tables, mixed_tables):
    """Just the numeric columns, in the course's tables and others."""
    for args in (numeric_tables[0], *mixed_tables):
        assert student.cluster_profile(*args).is_right("columns", "means")
