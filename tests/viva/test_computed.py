"""Each computed question is solved again from its printed words alone, without the masters."""

import re
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.cluster.vq import kmeans2
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import zscore
from sklearn.cluster import DBSCAN
from sklearn.metrics import rand_score
from sklearn.preprocessing import minmax_scale

from autograder.grading.answer_key import AnswerKey
from tests.viva.banks import LABS, built_in

DRAWS = 200


class Printed:
    def __init__(self, instance):
        self.words = " ".join([instance.ask, *(part.prompt for part in instance.parts)])
        self.lines = {}
        for name, *cells in map(str.split, instance.given.splitlines()):
            self.lines[name] = np.array(cells, dtype=str if name == "cluster" else float)

    def number(self, before):
        return float(re.search(rf"{before}(\d+(?:\.\d+)?)", self.words)[1])

    def whole(self, before):
        return int(self.number(before))

    def cluster(self, name):
        return self.X[self.lines["cluster"] == name]

    @property
    def X(self):
        return np.column_stack([self.lines[axis] for axis in "xy" if axis in self.lines])

    @property
    def Z(self):
        sizes = [1] * (len(self.lines["node"]) + 1)
        for a, b in zip(self.lines["joins"], self.lines["and"], strict=True):
            sizes.append(sizes[int(a)] + sizes[int(b)])
        columns = [self.lines[name] for name in ("joins", "and", "height")]
        return np.column_stack([*columns, sizes[len(sizes) // 2 + 1 :]])

    @property
    def nodes(self):
        return hierarchy.to_tree(self.Z, rd=True)[1]


def rows(mask):
    return set(np.flatnonzero(mask).tolist())


def only_least(values):
    order = np.argsort(values)
    assert values[order[1]] - values[order[0]] > 1e-6, "a tie was not rejected"
    return order[0]


def scaled_value(p):
    return [minmax_scale(p.X)[p.whole("does row "), 0]]


def z_score(p):
    assert p.number("the mean ") == p.X.mean()
    slope, intercept = np.polyfit(p.X[:, 0], zscore(p.X[:, 0]), 1)
    return [1 / slope, slope * p.number("the value ") + intercept]


def matrix_entry(p):
    return [cdist(p.X, p.X)[p.whole(r"D\["), p.whole(r"D\[\d, ")]]


def nearest_two(p):
    squared = pdist(p.X, "sqeuclidean")
    return [set(list(combinations(range(4), 2))[only_least(squared)]), squared.min()]


def nearest_after_scaling(p):
    row = p.whole("nearest to row ")
    return [{KDTree(X).query(X[row], k=2)[1][1]} for X in (p.X, minmax_scale(p.X))]


def three_linkages(p):
    across = cdist(p.cluster("A"), p.cluster("B"))
    return [across.min(), across.max(), across.mean()]


def next_merge(p):
    linkage = re.search(r"under (\w+) linkage", p.words)[1]
    Z, names = hierarchy.linkage(p.X, linkage), p.lines["cluster"]
    assert rand_score(hierarchy.cut_tree(Z, 3)[:, 0], names) == 1
    assert hierarchy.linkage(p.X[::-1], linkage)[:, 2] == pytest.approx(Z[:, 2])
    return [set(names[hierarchy.to_tree(Z, rd=True)[1][7].pre_order()]), Z[2, 2]]


def average_update(p):
    A, B, C = map(p.cluster, "ABC")
    stated = [p.number(words) for words in ("A is ", "B is ", "A has size ", "B has size ")]
    assert stated == [cdist(A, C).mean(), cdist(B, C).mean(), len(A), len(B)]
    return [cdist(np.vstack([A, B]), C).mean()]


def last_merge(p):
    return [hierarchy.linkage(p.X, linkage)[-1, 2] for linkage in ("single", "complete")]


def centroid_heights(p):
    Z = hierarchy.linkage(p.X, "centroid")
    assert [p.number("rows "), p.number("and "), p.number("at height ")] == Z[0, :3].tolist()
    return [Z[1, 2], {"no" if hierarchy.is_monotonic(Z) else "yes"}]


def ward_height(p):
    A, B = p.cluster("A"), p.cluster("B")
    at_their_means = np.repeat([A.mean(axis=0), B.mean(axis=0)], [len(A), len(B)], axis=0)
    return [B.mean() - A.mean(), hierarchy.linkage(at_their_means, "ward")[-1, 2] ** 2]


def rows_under_node(p):
    node = p.whole("under node ")
    return [set(p.nodes[node].pre_order()), p.lines["node"].tolist().index(node)]


def cut_into_k(p):
    labels, row = hierarchy.fcluster(p.Z, p.whole("k = "), "maxclust"), p.whole("with row ")
    return [rows(labels == labels[row]) - {row}]


def cut_at_height(p):
    labels = hierarchy.fcluster(p.Z, p.number("at height "), "distance")
    return [labels.max(), np.bincount(labels).max()]


def neighbouring_leaves(p):
    i, j, Z = p.whole("Rows "), p.whole("and "), p.Z
    order = hierarchy.leaves_list(Z).tolist()
    assert abs(order.index(i) - order.index(j)) == 1
    cuts = {k: hierarchy.fcluster(Z, k, "maxclust") for k in range(1, 6)}
    together = [k for k, labels in cuts.items() if labels[i] == labels[j]]
    return [squareform(hierarchy.cophenet(Z))[i, j], max(together)]


def branch_length(p):
    nodes = p.nodes
    node = nodes[p.whole("of node ")]
    return [next(n.dist for n in nodes if node is n.left or node is n.right) - node.dist]


def profile_mean(p):
    labels = p.lines["label"]
    return [len(set(labels) - {-1}), p.X[labels == p.whole("for label ")].mean()]


def neighbours_of_a_row(p):
    return [set(KDTree(p.X).query_ball_point(p.X[p.whole("of row ")], p.number("eps = ")))]


def fitted(p, min_points):
    return DBSCAN(p.number("eps = "), min_samples=min_points, algorithm="kd_tree").fit(p.X)


def core_and_noise(p):
    found = fitted(p, p.whole("min_points = "))
    return [set(found.core_sample_indices_), rows(found.labels_ == -1)]


def clusters_on_a_line(p):
    labels = fitted(p, p.whole("min_points = ")).labels_
    return [labels.max() + 1, rows(labels == -1)]


def eps_to_become_core(p):
    return [KDTree(p.X).query(p.X[p.whole("which row ")], k=p.whole("min_points = "))[0][-1]]


def raising_min_points(p):
    before, after = (rows(fitted(p, least).labels_ == -1) for least in (3, 4))
    stated = re.search(r"\{(.*)\}|no noise", p.words)[1] or ""
    assert set(map(int, re.findall(r"\d", stated))) == before
    return [after - before]


def within_sum_by_hand(p):
    clusters = [p.X[p.lines["label"] == label] for label in (0, 1)]
    return [sum((pdist(C) ** 2).sum() / len(C) for C in clusters) / len(p.X)]


def disagreeing_pairs(p):
    return [1 - rand_score(p.lines["a"], p.lines["b"])]


def rows_left_over(p):
    shared = np.histogram2d(p.lines["a"], p.lines["b"], [range(4), range(4)])[0]
    return [shared.sum() - shared[linear_sum_assignment(shared, maximize=True)].sum()]


def two_means(X, centres):
    return kmeans2(X, np.reshape(centres, (2, 1)), minit="matrix")


def lloyd_steps(p):
    centres, labels = two_means(p.X, [p.number("at x = "), p.number("and x = ")])
    return [rows(labels == 0), centres[0, 0]]


def tree_length(p):
    tree = minimum_spanning_tree(cdist(p.X, p.X)).toarray()
    return [tree.sum(), set(divmod(only_least(-tree.ravel()), 5))]


def pieces_of_the_tree(p):
    edges = np.argwhere(minimum_spanning_tree(cdist(p.X, p.X)).toarray())
    assert {f"{min(edge)}-{max(edge)}" for edge in edges} == set(re.findall(r"\d-\d", p.words))
    labels = hierarchy.fcluster(hierarchy.linkage(p.X, "single"), 3, "maxclust")
    return [rows(labels == only_least(-np.bincount(labels)))]


def median_then_means(p):
    low = np.median(p.X) > p.X
    return [rows(two_means(p.X, [p.X[low].mean(), p.X[~low].mean()])[1] == 0)]


def splinter_group(p):
    D = cdist(p.X, p.X)
    group = [only_least(-D.sum(axis=0))]
    while len(rest := [row for row in range(len(D)) if row not in group]) > 1:
        gains = [np.mean([D[r, o] for o in rest if o != r]) - D[r, group].mean() for r in rest]
        if (best := only_least(-np.array([*gains, 0]))) == len(rest):
            break
        group.append(rest[best])
    return [{group[0]}, set(group)]


def widest_cluster(p):
    assert splinter_group(p)[1] in (rows(p.lines["cluster"] == name) for name in "AB")
    diameters = np.array([pdist(p.cluster(name)).max() for name in "AB"])
    return [{"AB"[only_least(-diameters)]}, diameters.max()]


def separation_by_hand(p):
    A, B = p.cluster("A"), p.cluster("B")
    line = B.mean(axis=0) - A.mean(axis=0)
    return [np.hypot(*line), line @ line / np.sqrt(((A @ line).var() + (B @ line).var()) / 2)]


def runts(p):
    sizes = [min(node.left.count, node.right.count) for node in p.nodes if not node.is_leaf()]
    return [sizes[-1], sizes.count(1)]


def pruned_rows(p):
    def clusters(node):
        if node.is_leaf():
            return []
        sides = node.left, node.right
        if min(side.count for side in sides) < p.whole("min_size = "):
            return [cluster for side in sides for cluster in clusters(side)]
        return [cluster for side in sides for cluster in clusters(side) or [side.pre_order()]]

    found = clusters(p.nodes[-1])
    return [len(found), set(range(8)).difference(*found)]


def nearest_labelled_row(p):
    labels = p.lines["label"]
    gaps = cdist(p.X, p.X[labels >= 0])
    return [{r for r in rows(labels < 0) if labels[labels >= 0][only_least(gaps[r])] == 0}]


KINDS = [pytest.param(kind, id=kind.id) for name in LABS for kind in built_in(name)[1].computed]


@pytest.mark.parametrize("kind", KINDS)
def test_answers_agree_with_an_independent_solution(kind):
    solve, wordings, answers = globals()[kind.draw.__name__], set(), set()
    for seed in range(DRAWS):
        instance = kind.instance(f"test/{seed}")
        for part, found in zip(instance.parts, solve(Printed(instance)), strict=True):
            if part.kind == "number":
                assert part.value == pytest.approx(found), instance.wording
                assert part.value == round(part.value, 2), "awkward arithmetic"
            else:
                assert set(part.value) == set(map(str, found)), instance.wording
            assert part.is_right(part.answer)
        assert instance.picture.startswith("<svg")
        wordings.add(instance.wording)
        answers.add(tuple(part.answer for part in instance.parts))
    assert len(wordings) > 0.9 * DRAWS
    assert len(answers) > 1


@pytest.mark.parametrize("name", LABS)
def test_the_instances_are_fair_calls_of_their_tasks(name):
    lab, bank = built_in(name)
    tasks = AnswerKey(lab).tasks
    for kind in bank.computed:
        fair = [tasks[kind.task].fair(*instance.args) for instance in kind.instances("fair", 10)]
        assert sum(fair) >= 5, kind.id


def test_a_spanning_tree_question_has_only_one_tree():
    kind = next(kind for kind in built_in("divisive")[1].computed if kind.id == "tree-length")
    for instance in kind.instances("one tree", 3):
        X, trees = instance.args[0], set()
        for order in map(np.array, permutations(range(5))):
            edges = np.argwhere(minimum_spanning_tree(cdist(X[order], X[order])).toarray())
            trees.add(frozenset(map(frozenset, order[edges].tolist())))
        assert len(trees) == 1
