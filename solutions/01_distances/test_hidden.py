"""Hidden tests for distances. Each makes several calls, so that no fixed answer passes it."""

import numpy as np
import pytest

from autograder.course.task import beside
from autograder.grading.hidden import bench  # noqa: F401
from autograder.sandbox.plain import Table

master = beside(__file__, "distances.py")
tasks = beside(__file__, "tasks.py")
clouds = beside(__file__, "../clouds.py")
task = pytest.mark.task


@pytest.fixture(scope="module")
def shuffled(draw, tables):
    rng = draw("tables")
    return [table.shuffled(rng) for table in tables.values()]


@pytest.fixture(scope="module")
def raw_tables(shuffled):
    return [tasks.in_fair_units(table.raw) for table in shuffled]


@pytest.fixture(scope="module")
def mixed(draw):
    """Words and numbers, with the names in neither alphabetical order nor its reverse."""
    rng = draw("mixed")
    made = []
    for rows, kinds in ((8, "wtfw"), (12, "tfttwftt")):
        columns = tasks.mixed_table(rng, rows, kinds).columns
        first, *middle, last = sorted(columns)
        names = [*middle[:-1], last, first, middle[-1]]
        made.append(Table(dict(zip(names, columns.values(), strict=True))))
    return made


@pytest.fixture(scope="module")
def lookalikes(draw):
    rng = draw("lookalikes")
    shapes = [(4, "dwf"), (1, "fdt"), (3, "tt"), (5, "bwrf"), (24, "tbdrw")]
    unusual = {
        "ID": [1, 2, 3],
        "Monthly Pay": [2.5e20, 1e-7, float(rng.integers(2, 90))],
        "Grade 2": ["1.5", "-2", "1e3"],
        "absences": [0, 0, 0],
    }
    return [*(tasks.mixed_table(rng, *shape) for shape in shapes), Table(unusual)]


def in_odd_units(rng, rows, columns):
    """Each column has a unit and an offset of its own, and never starts at 0."""
    evenly = np.argsort(rng.random((rows, columns)), axis=0) / rows
    unit = np.resize([30.0, 0.5, 4000.0, 7.0], columns)
    offset = np.resize([2.0, -3.0, 1.0, -0.4, 5.0], columns)
    return (evenly + rng.uniform(0, 0.3 / rows, evenly.shape) + offset) * unit


@pytest.fixture(scope="module")
def generated(draw):
    """Tall, square and wide."""
    rng = draw("generated")
    return [in_odd_units(rng, *shape) for shape in ((6, 2), (4, 4), (3, 7))]


@pytest.fixture(scope="module")
def with_constants(draw):
    """Constants that are exact in binary, in 4 or 8 rows: any formula gives a deviation of 0."""
    rng = draw("constants")
    first, second = in_odd_units(rng, 4, 2), in_odd_units(rng, 8, 5)
    first[:, 0] = rng.integers(2, 90)
    second[:, [1, 3, 4]] = [-rng.integers(2, 90) / 4, 0, 1]
    return [first, second]


@pytest.fixture(scope="module")
def extremes(draw):
    """One row, one column, equal rows, whole numbers, and very large and small ones."""
    rng = draw("extremes")
    billions = (rng.permutation([0, 1, 3, 4]) + 512.0) * 2**22
    # One column ends at 0. The other has a mean of 0, which is also its first and last value.
    zeros = [-rng.permutation(4), [0, *rng.permutation([-3, 3]), 0]]
    return [
        rng.integers(2, 9, (1, 3)).astype(float),
        in_odd_units(rng, 5, 1),
        clouds.with_repeats(rng, clouds.lattice(rng, 5, side=4) - 2, repeats=3),
        in_odd_units(rng, 2, 2) * [1e5, 0.4],
        in_odd_units(rng, 6, 12),
        np.column_stack([billions, -billions, *zeros]),
    ]


@task("numeric_columns", points=2)
def test_words_left_out(student, mixed):
    """It finds numeric columns, and leaves the words out."""
    for table in mixed:
        answer = student.numeric_columns(table)
        assert answer.is_right("extra") and answer.value


@task("numeric_columns", points=2)
def test_which_columns(student, mixed):
    """Whole numbers and floats are numeric, and words are not."""
    for table in mixed:
        assert student.numeric_columns(table).is_right("missing", "extra")


@task("numeric_columns")
def test_column_order(student, mixed):
    """The names come in the table's order."""
    for table in mixed:
        assert student.numeric_columns(table).is_right()


@task("numeric_columns")
def test_lookalike_columns(student, lookalikes):
    """Text made of digits, numbers with few values, and no numbers at all."""
    for table in lookalikes:
        assert student.numeric_columns(table).is_right("missing", "extra")


@task("numeric_columns", points=2)
def test_columns_of_tables(student, mixed, shuffled):
    """The columns of the course's tables."""
    for table in (mixed[0], *(dataset.table for dataset in shuffled)):
        assert student.numeric_columns(table).is_right("missing", "extra")


@task("min_max", points=3)
def test_min_max_generated(student, generated):
    """Columns in different units, some of them below zero."""
    for X in generated:
        assert student.min_max(X).is_right()


@task("min_max", points=2)
def test_min_max_constant(student, with_constants):
    """A constant column becomes 0."""
    for X in with_constants:
        assert student.min_max(X).is_right()


@task("min_max")
def test_min_max_extremes(student, extremes, generated):
    """One row, one column, equal rows, and very large and small numbers."""
    looks_scaled = 0.2 + master.min_max(generated[0]) / 2
    for X in (*extremes, looks_scaled):
        assert student.min_max(X).is_right()


@task("min_max", points=2)
def test_min_max_tables(student, generated, raw_tables):
    """The course's tables."""
    for X in (generated[0], *raw_tables):
        assert student.min_max(X).is_right()


def strangers(rng, train, rows):
    """Rows that lie mostly above train's, with one below them all."""
    spread = np.ptp(train, axis=0) + 1
    steps = rng.uniform(0.3, 2, (rows, train.shape[1]))
    steps[1:2] = -rng.uniform(1.1, 1.3, train.shape[1])
    return train.max(axis=0) + spread * steps


@pytest.fixture(scope="module")
def new_rows(draw, generated):
    """X is shorter than train, as long, and longer. Some of it is just above train's mean."""
    rng = draw("new rows")
    cases = []
    for train, rows in zip(generated, (4, 4, 9), strict=True):
        X = strangers(rng, train, rows)
        X[0] = train.mean(axis=0) + 0.1 * train.std(axis=0)
        cases.append((X, train))
    return cases


@pytest.fixture(scope="module")
def constant_in_train(draw, with_constants):
    """The last X has a constant column too, which is scaled like any other."""
    rng = draw("constant in train")
    cases = [(strangers(rng, train, 3), train) for train in with_constants]
    cases[-1][0][:, 0] = cases[-1][0][0, 0]
    return cases


@pytest.fixture(scope="module")
def extreme_trains(draw, extremes):
    rng = draw("extreme trains")
    rows = (2, 1, 3, 1, 7, 2)
    return [(strangers(rng, train, n), train) for train, n in zip(extremes, rows, strict=True)]


@pytest.fixture(scope="module")
def split_tables(shuffled):
    train_rows = slice(3, None)
    whole = [tasks.in_fair_units(table.raw, train_rows) for table in shuffled]
    return [(X, X[train_rows]) for X in whole]


@task("z_scores", points=2)
def test_z_centred(student, new_rows):
    """Values above train's mean come out positive, and those below it negative."""
    for X, train in new_rows:
        assert student.z_scores(X, train).is_right("sign")


@task("z_scores", points=2)
def test_z_in_proportion(student, generated):
    """Each column is measured in its own standard deviations, of either kind."""
    for X in generated:
        assert student.z_scores(X, X.copy()).is_right("proportion")


@task("z_scores")
def test_z_own_rows(student, generated):
    """An array that is scaled by itself, with the population standard deviation."""
    for X in generated:
        assert student.z_scores(X, X.copy()).is_right()


@task("z_scores")
def test_z_new_rows(student, new_rows):
    """New rows are scaled by train's mean and deviation."""
    for X, train in new_rows:
        assert student.z_scores(X, train).is_right()


@task("z_scores", points=2)
def test_z_constant(student, constant_in_train):
    """A column that is constant in train becomes 0, whatever X holds."""
    for X, train in constant_in_train:
        assert student.z_scores(X, train).is_right("constant", "sign")


@task("z_scores")
def test_z_extremes(student, extreme_trains):
    """One row, one column, equal rows, and very large and small numbers."""
    for X, train in extreme_trains:
        assert student.z_scores(X, train).is_right()


@task("z_scores")
def test_z_tables(student, new_rows, split_tables):
    """The course's tables, scaled by some of their rows."""
    for X, train in (new_rows[0], *split_tables):
        assert student.z_scores(X, train).is_right()


@pytest.fixture(scope="module")
def points(draw):
    """In the plane, as in the handout."""
    rng = draw("points")
    return [clouds.blobs(rng, 9, 2), clouds.blobs(rng, 12, 2, scale=0.01)]


@pytest.fixture(scope="module")
def many_columns(draw):
    rng = draw("many columns")
    return [clouds.blobs(rng, 4, 4), clouds.blobs(rng, 3, 7, 1000.0), clouds.blobs(rng, 8, 3, 1e-4)]


@task("distance_matrix", points=4)
def test_distances_ranked(student, points):
    """Nearer rows get smaller numbers."""
    for X in points:
        assert student.distance_matrix(X).is_right("ranking")


@task("distance_matrix", points=2)
def test_distances_in_the_plane(student, points):
    """The distances between different points in the plane."""
    for X in points:
        assert student.distance_matrix(X).is_right("values")


@task("distance_matrix", points=2)
def test_distances_many_columns(student, many_columns):
    """The distances between points of any scale, with any number of columns."""
    for X in many_columns:
        assert student.distance_matrix(X).is_right("values")


@task("distance_matrix")
def test_distances_extremes(student, extremes):
    """The whole matrix, with one row, one column or equal rows."""
    for X in extremes:
        assert student.distance_matrix(X).is_right()


@task("distance_matrix", points=2)
def test_distances_tables(student, points, raw_tables):
    """The whole matrix, for the course's tables."""
    for X in (points[0], *(table[:22] for table in raw_tables)):
        assert student.distance_matrix(X).is_right()


def planted(rng, rows, pair, gap=0.5, scale=1.0):
    """Distances among points that are all at least 2 apart, but for this pair."""
    X = clouds.lattice(rng, rows, side=8) * 4 + rng.uniform(-0.2, 0.2, (rows, 2))
    X[pair[1]] = X[pair[0]] + gap * np.array([0.6, 0.8])
    return master.distance_matrix(X * scale)


@pytest.fixture(scope="module")
def placed(draw):
    """The closest pair in each corner of the matrix, and in its middle."""
    rng = draw("placed")
    return [planted(rng, 7, pair) for pair in ((2, 5), (0, 1), (5, 6), (0, 6), (3, 1))]


@pytest.fixture(scope="module")
def tied(draw):
    """Equal rows, and several pairs that are equally close."""
    rng = draw("tied")
    two_pairs = np.array([[9.0], [0.0], [20.0], [2.0], [22.0], [40.0]]) * rng.integers(2, 90)
    crossed = np.array([[0.0], [10.0], [30.0], [11.0], [1.0]]) * rng.integers(2, 90)
    triplets = np.vstack([rng.normal(size=(2, 2)), np.full((3, 2), 5.0)])
    return [
        planted(rng, 6, (1, 4), gap=0),
        *map(master.distance_matrix, (two_pairs, crossed, triplets)),
        np.zeros((3, 3)),
    ]


@pytest.fixture(scope="module")
def far_and_near(draw):
    """Two rows, huge and tiny distances, a narrow win, and many rows."""
    rng = draw("far and near")
    narrow = np.array([[0.0], [1.0], [5.0], [5.9998], [9.0], [10.0]]) * rng.uniform(0.5, 0.9)
    return [
        planted(rng, 2, (0, 1)),
        planted(rng, 5, (2, 4), scale=1e13),
        planted(rng, 6, (1, 3), scale=1e-4),
        master.distance_matrix(narrow),
        planted(rng, 30, (27, 22)),
    ]


@pytest.fixture(scope="module")
def table_distances(shuffled):
    """Rounded, so that two distances are either equal or clearly not."""
    return [master.distance_matrix(table.points).round(4) for table in shuffled]


@task("closest_pair", points=3)
def test_pair_anywhere(student, placed):
    """Two different rows, wherever they are in the matrix."""
    for D in placed:
        assert student.closest_pair(D).is_right()


@task("closest_pair", points=2)
def test_pair_ties(student, tied):
    """Equal rows, and pairs that are equally close."""
    for D in tied:
        assert student.closest_pair(D).is_right()


@task("closest_pair")
def test_pair_extremes(student, far_and_near):
    """Two rows or many, and huge or tiny distances."""
    for D in far_and_near:
        assert student.closest_pair(D).is_right()


@task("closest_pair", points=2)
def test_pair_tables(student, placed, table_distances):
    """The course's tables."""
    for D in (*placed[:2], *table_distances):
        assert student.closest_pair(D).is_right()
