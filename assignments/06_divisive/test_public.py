"""The public tests. Run them with `python check.py`, or with `pytest`.

`student.diana(...)` calls your function, and `.is_right()` accepts every valid answer.
The hidden tests work the same way, on other inputs.
"""

import numpy as np
import pytest

from autograder import task


def on_a_line(*positions):
    return np.array(positions, dtype=float)[:, None]


def in_a_plane(xs, ys):
    return np.column_stack([xs, ys]).astype(float)


# The examples that README.md works by hand.
ISLANDS = in_a_plane([0, 0, 2, 6, 6], [0, 1, 1, 4, 7])
WORKED = on_a_line(0, 1, 2, 3, 10, 14)
# The shortest tree branches, and its edges are found in no order of length.
BRANCHING = in_a_plane([9, 1, 4, 12, 3, 4, 0], [2, 1, 2, 6, 8, 3, 0])
# No clear gap: a split that starts wrong, or strays, ends somewhere else.
SCATTERED = in_a_plane([1, 13, 4, 9, 10, 17, 6, 2], [25, 22, 30, 27, 36, 31, 21, 38])


@task("spanning_tree")
def test_two_islands_need_a_bridge(student):
    assert student.spanning_tree(ISLANDS).is_right()


@task("spanning_tree")
def test_a_tree_may_branch(student):
    assert student.spanning_tree(BRANCHING).is_right()


@task("spanning_tree")
def test_equal_rows_and_equal_lengths(student):
    assert student.spanning_tree(in_a_plane([0, 1, 0, 1, 1], [0, 0, 1, 1, 1])).is_right()


@task("spanning_tree")
def test_trees_of_the_tables(student, tables):
    for table in tables.values():
        assert student.spanning_tree(table.points[:12]).is_right()


@task("split_by_tree")
def test_the_longest_edges_go(student):
    assert student.split_by_tree(ISLANDS, 2).is_right()
    assert student.split_by_tree(BRANCHING, 3).is_right()


@task("split_by_tree")
def test_k_of_1_and_of_n(student):
    assert student.split_by_tree(ISLANDS, 1).is_right()
    assert student.split_by_tree(ISLANDS, 5).is_right()


@task("split_by_tree")
def test_only_one_of_two_tied_edges_goes(student):
    assert student.split_by_tree(on_a_line(0, 1, 4, 7), 2).is_right()


@task("split_by_tree")
def test_cuts_of_the_tables(student, tables):
    for table in tables.values():
        assert student.split_by_tree(table.points, 3).is_right()


@task("ward_split")
def test_two_means_mends_the_median_split(student):
    assert student.ward_split(WORKED).is_right()


@task("ward_split")
def test_the_median_row_may_go_either_way(student):
    assert student.ward_split(on_a_line(0, 5, 9)).is_right()


@task("ward_split")
def test_two_means_may_need_several_steps(student):
    assert student.ward_split(on_a_line(0, 1, 2, 3, 5, 10, 19, 28)).is_right()


@task("ward_split")
def test_a_tiny_move_is_still_a_move(student):
    assert student.ward_split(on_a_line(0, 1, 2, 3, 5, 10, 19, 28) / 2e7).is_right()


@task("ward_split")
def test_the_first_split_decides_the_last(student):
    assert student.ward_split(SCATTERED).is_right()


@task("ward_split")
def test_ward_on_the_tables(student, tables):
    for table in tables.values():
        assert student.ward_split(table.points).is_right()


@task("diana_split")
def test_the_splinter_group_in_the_worked_example(student):
    assert student.diana_split(WORKED).is_right()


@task("diana_split")
def test_an_excess_of_zero_moves_nothing(student):
    assert student.diana_split(on_a_line(0, 2, 5, 9)).is_right()


@task("diana_split")
def test_each_move_changes_the_excesses(student):
    assert student.diana_split(SCATTERED).is_right()
    assert student.diana_split(BRANCHING).is_right()


@task("diana_split")
def test_rows_that_stand_side_by_side_both_move(student):
    assert student.diana_split(on_a_line(0, 2, 3, 10, 12, 13)).is_right()


@task("diana_split")
def test_two_rows_part(student):
    assert student.diana_split(on_a_line(3, 8)).is_right()


@task("diana_split")
def test_splinter_groups_of_the_tables(student, tables):
    for table in tables.values():
        assert student.diana_split(table.points).is_right()


@task("diana")
def test_the_widest_cluster_is_not_the_biggest(student):
    assert student.diana(WORKED, 3).is_right()


@task("diana")
def test_no_split_and_several(student):
    assert student.diana(SCATTERED, 1).is_right()
    assert student.diana(SCATTERED, 4).is_right()


@task("diana")
def test_diana_on_the_tables(student, tables):
    for table in tables.values():
        assert student.diana(table.points, 3).is_right()
