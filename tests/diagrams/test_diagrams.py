import math
import random
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage

from autograder.clustering.diagrams import dendrogram, scatter, side_by_side
from autograder.clustering.diagrams.canvas import RED
from autograder.clustering.diagrams.trees import TreeFrame
from autograder.clustering.layout import lay_out

SVG = "{http://www.w3.org/2000/svg}"
X = np.array([[0, 0], [1, 0], [1, 1], [5, 3], [6, 3], [6, 3], [3, 5.0]])
Z = linkage(X, "average")
ODD = [math.nan, math.inf, -math.inf, 1e308, -1e308, 5e-324, 1e-200, -1, 0, 0.5, 3, 7, 1e18]


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def outlines(svg, **attributes):
    paths = ElementTree.fromstring(svg).iter(f"{SVG}path")
    return "".join(path.get("d") for path in paths if attributes.items() <= path.attrib.items())


def circles(outline):
    found = re.findall(r"M(\S+) (\S+)a(\S+)", outline)
    return [(float(x) + float(r), float(y), float(r)) for x, y, r in found]


def assert_drawable(svg):
    root = ElementTree.fromstring(svg)
    assert 0 < int(root.get("height")) < 600
    assert not re.search("nan|inf", " ".join(v for e in root.iter() for v in e.attrib.values()))


def test_the_axes_and_the_eps_circles_have_one_scale():
    svg = scatter([[0, 0], [3, 4], [10, 0]], title="t", eps=5, circled=[0])
    first, second, third = (circle[:2] for circle in circles(outlines(svg, fill="#1f2933")))
    [(*hub, radius)] = circles(outlines(svg, stroke="#7f9bb3"))[:1]
    assert hub == pytest.approx(first, abs=0.2)
    assert math.dist(first, second) == pytest.approx(radius, abs=0.3)
    assert math.dist(first, third) == pytest.approx(2 * radius, abs=0.3)
    assert second[1] < first[1]


@pytest.mark.parametrize(
    ("given", "count"),
    [
        ({"kinds": ["core"] * 3 + ["noise"] * 4}, 3),
        ({"wrong": [6]}, 1),
        ({"wrong": [6], "circled": np.array([0, 1])}, 2),
    ],
)
def test_which_rows_are_circled(given, count):
    svg = scatter(X, title="t", eps=1, **given)
    in_legend = 1
    assert len(circles(outlines(svg, stroke="#7f9bb3"))) == count + in_legend


def test_the_legend_names_what_is_used_and_no_more():
    plain = words(scatter(X, title="t"))
    assert not [word for word in plain if word[0].isalpha() and word != "t"]
    svg = scatter(
        X,
        title="t",
        labels=[4, 4, 4, 9, 9, 9, -1],
        kinds=["core"] * 5 + ["border", "noise"],
        wrong=[1],
        wrong_edges=[(0, 6)],
        centres=[[1, 1]],
    )
    legend = {"cluster 4", "cluster 9", "core", "border", "noise", "wrong", "wrong edge", "centre"}
    assert set(words(svg)) - set(plain) == legend


def test_two_plots_of_the_same_points_put_them_in_the_same_places():
    yours, valid = (scatter(X, title="t", eps=2, circled=[row]) for row in (0, 2))
    assert outlines(yours, fill="#1f2933") == outlines(valid, fill="#1f2933")


def test_equal_points_share_a_number():
    assert "4, 5" in words(scatter(X, title="t"))


def test_clusters_differ_in_shape_and_then_in_writing():
    svg = scatter(np.arange(7), title="t", labels=range(7))
    paths = ElementTree.fromstring(svg).iter(f"{SVG}path")
    shapes = {
        re.match(r"M[\d. ]+([^M]+)", path.get("d"))[1]
        for path in paths
        if path.get("fill") != "none"
    }
    assert len(shapes) == 7
    assert "8 (18)" in words(scatter(np.arange(9), title="t", labels=range(10, 19)))


def test_more_columns_are_mentioned():
    assert "only the first 2 of 3 columns are drawn" in words(scatter(np.eye(3), title="t"))


@pytest.mark.parametrize("seed", range(5))
def test_forty_row_numbers_do_not_overlap(seed):
    svg = scatter(np.random.default_rng(seed).normal(size=(40, 2)), title="t")
    groups = ElementTree.fromstring(svg).iter(f"{SVG}g")
    [numbers] = [g for g in groups if g.get("font-size") == "9" and g.get("fill") == "#1f2933"]
    assert sorted(int(row) for text in numbers for row in text.text.split(",")) == list(range(40))
    for a, b in combinations(numbers, 2):
        across, down = (abs(float(a.get(axis)) - float(b.get(axis))) for axis in "xy")
        assert across >= 2.5 * (len(a.text) + len(b.text)) or down >= 6


def test_a_title_stays_text():
    title = '</title><script>&"'
    for svg in scatter(X, title=title + "\0\ud800"), dendrogram(Z, title=title):
        root = ElementTree.fromstring(side_by_side(svg, svg))
        assert root.find(f"{SVG}title").text.startswith(title)
        assert root.get("width") == "640"


def test_the_wrong_merge_is_dashed_and_named():
    svg = dendrogram(Z, title="t", wrong_step=3)
    assert outlines(svg, stroke=RED, **{"stroke-dasharray": "6 3"}).count("H") == 1
    assert "first wrong merge (step 3)" in words(svg)


@pytest.mark.parametrize("seed", range(20))
def test_no_tree_is_flat_and_a_cut_keeps_its_side_of_every_merge(seed):
    rng = np.random.default_rng(seed)
    Z = linkage(rng.integers(0, 3, (rng.integers(2, 9), 1)), "single")
    cut = rng.choice([0, 0.5, 1])
    frame = TreeFrame(lay_out(Z.tolist(), len(Z) + 1), cut, top=0)
    for node, (left, right, height, _) in enumerate(Z, start=len(Z) + 1):
        y = frame.tops[node][1]
        assert -1e-9 <= y <= min(frame.tops[left][1], frame.tops[right][1]) - 10
        assert (y >= frame.y(cut)) == (height <= cut)


def test_heights_can_be_kept_back():
    assert f"{Z[-1, 2]:.4g}" in words(dendrogram(Z, title="t"))
    assert f"{Z[-1, 2]:.4g}" not in words(dendrogram(Z, title="t", show_heights=False))


def test_a_merge_list_that_stops_early_keeps_its_leaves():
    assert dendrogram(Z[:-1], title="t") == dendrogram(Z[:-1], title="t", leaves=len(X))
    svg = dendrogram(Z[:-1], title="t", wrong_step=5)
    assert "the first wrong merge (step 5) is missing" in words(svg)


def test_a_table_of_merges_is_drawn_like_an_array():
    assert dendrogram(pd.DataFrame(Z), title="t") == dendrogram(Z, title="t")


def test_any_merge_list_can_be_drawn():
    rng = random.Random(0)
    for junk in None, 3, "text", [], [[]], [1, 2, 3], {"a": 1}, np.zeros((2, 2, 2)):
        assert_drawable(dendrogram(junk, title="t", wrong_step=0))
    for _ in range(400):
        rows = Z.tolist()[: rng.randint(1, 6)]
        for _ in range(rng.randint(1, 8)):
            rng.choice(rows)[rng.choice([0, 1, 2, 2, 2, 3])] = rng.choice(
                [*ODD, None, "a", 10**400]
            )
        del rng.choice(rows)[rng.randint(2, 6) :]
        marks = {"wrong_step": rng.randint(0, 7), "marked_node": rng.randint(0, 15)}
        assert_drawable(dendrogram(rows, title="t", cut=rng.choice(ODD), wrong=ODD, **marks))


def test_any_points_can_be_drawn():
    rng = random.Random(0)
    for _ in range(400):
        n, columns = rng.randint(0, 5), rng.randint(1, 3)
        values = rng.sample(ODD, rng.randint(1, 3))
        points = np.reshape(rng.choices(values, k=n * columns), (n, columns))
        svg = scatter(
            points,
            title="t",
            labels=rng.choices(ODD, k=rng.choice([n, 2])),
            eps=rng.choice(ODD),
            wrong=[0, 9, -1],
            edges=[(0, 1), (0, 9)],
            grid=rng.random() < 0.5,
        )
        assert_drawable(svg)


def test_a_growing_tree_keeps_its_leaves_and_its_axis():
    half, whole = (words(dendrogram(Z, title="So far", done=done)) for done in (3, None))
    assert "#9" in half and "#10" not in half
    rest = iter(whole)
    assert all(word in rest for word in half)
