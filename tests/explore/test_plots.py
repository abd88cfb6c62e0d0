import subprocess
import sys

import numpy as np
import pytest
from scipy.cluster.hierarchy import dendrogram, linkage

from autograder.clustering.plots import draw_curve, draw_points, draw_tree, panels, save

X = np.array([[0, 0], [0, 1], [5, 5], [5, 7], [20, 0]])


def test_a_tree_has_scipys_leaves_and_corners():
    Z = linkage(X, "average")
    _, (ax,) = panels(1)
    draw_tree(ax, Z.tolist(), "tree", labels=[0, 0, 1, 1, -1])
    expected = dendrogram(Z, no_plot=True)
    assert [tick.get_text() for tick in ax.get_xticklabels()] == expected["ivl"]
    corners = zip(
        (np.ravel(expected["icoord"]) - 5) / 10, np.ravel(expected["dcoord"]), strict=True
    )
    drawn = {(x, y) for line in ax.lines for x, y in line.get_xydata() if not np.isnan(x)}
    assert drawn == set(corners)
    assert len({line.get_color() for line in ax.lines}) == 3


def test_clusters_differ_in_shape_border_points_are_hollow_and_noise_is_crossed():
    _, (ax,) = panels(1)
    draw_points(ax, X, [7, 7, 3.0, 3, -1], "points", kinds=["core"] * 3 + ["border", "noise"])
    drawn = {
        (line.get_marker(), line.get_markerfacecolor() == "white"): line.get_xydata().tolist()
        for line in ax.lines
    }
    assert drawn == {
        ("o", False): [[0, 0], [0, 1]],
        ("s", False): [[5, 5]],
        ("s", True): [[5, 7]],
        ("x", False): [[20, 0]],
    }


@pytest.mark.filterwarnings("error")
def test_odd_names_and_shapes_are_saved(tmp_path):
    figure, axes = panels(4, "$a_$")
    draw_points(axes[0], X[:, :1], ["$_$", "b", "b", "b", "b"], "年", names=["$^$"])
    draw_points(axes[1], X, None, "no labels")
    draw_tree(axes[2], [], "one row", cut=1)
    draw_curve(axes[3], [1, 2, 9], "curve", "x", "y", level=2)
    save(figure, tmp_path / "new folder" / "é.png")
    assert (tmp_path / "new folder" / "é.png").read_bytes().startswith(b"\x89PNG")


def test_plots_load_neither_pyplot_nor_scipy():
    check = "sys.exit('scipy' in sys.modules or 'matplotlib.pyplot' in sys.modules)"
    code = f"import sys, autograder.clustering.plots; {check}"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
