"""An analysis as one self-contained page."""

import base64
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from autograder.clustering import plots
from autograder.explore import notation
from autograder.explore.analysis import Analysis
from autograder.explore.density import Setting
from autograder.explore.selection import MAX_COLUMNS, Selection
from autograder.explore.summary import brief, introduction
from autograder.explore.trees import Cut, Hierarchy, tie_trials
from autograder.reports.pages import render

MOST_CLUSTERS = 20
"""The rest of a cut's clusters are only in summary.json."""


def page_html(analysis: Analysis) -> str:
    data = analysis.data
    points, names = _plane(data)
    setting = _most_telling(analysis.grid)
    kinds = np.where(setting.border, "border", "")
    title = f"eps {setting.eps:g}, min_points {setting.min_points}"
    pictures = [_picture(plots.draw_points, points, setting.labels, title, names, kinds)]
    if setting.min_points in analysis.k_distances:
        curve = analysis.k_distances[setting.min_points]
        words = f"k-distances, min_points {setting.min_points}", "rows, sorted", "distance"
        pictures.append(_picture(plots.draw_curve, curve, *words, setting.eps))
    return render(
        "explore/index.html",
        analysis=analysis,
        data=data,
        introduction=introduction(data, MAX_COLUMNS),
        sections=[_section(analysis, tree, points, names) for tree in analysis.trees],
        dbscan_pictures=pictures,
        projected=len(data.columns) > 2,
        trials=tie_trials(len(data.X)),
        most_clusters=MOST_CLUSTERS,
        brief=brief,
        notation=notation,
    )


def _section(
    analysis: Analysis, tree: Hierarchy, points: np.ndarray, names: list[str]
) -> dict[str, Any]:
    rows, title = analysis.data.rows.tolist(), f"{tree.linkage.capitalize()} linkage"
    if tree.cuts:
        cut = tree.cuts[len(tree.cuts) // 2]
        caption = f"{title}, {cut.name}"
        pictures = [
            _picture(plots.draw_tree, tree.Z, caption, _level(tree, cut), cut.labels, rows),
            _picture(plots.draw_points, points, cut.labels, f"Clusters at {cut.name}", names),
        ]
    else:
        pictures = [_picture(plots.draw_tree, tree.Z, title, None, None, rows)]
    return {"tree": tree, "title": title, "pictures": pictures}


def _level(tree: Hierarchy, cut: Cut) -> float | None:
    """The height of a line that makes this cut. Ties and inversions may leave none."""
    if cut.k is None:
        return cut.height
    kept, undone = np.split(tree.Z[:, 2], [len(tree.Z) + 1 - cut.k])
    low, high = kept.max(initial=0), undone.min(initial=np.inf)
    return float(low + high) / 2 if low < high < np.inf else None


def _plane(data: Selection) -> tuple[np.ndarray, list[str]]:
    """The columns themselves if they fit on a page, else the view that spreads the rows most."""
    if len(data.columns) <= 2:
        return data.raw.to_numpy(), [name[:40] for name in data.columns]
    centred = data.X - data.X.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    leading = directions[:, :-3:-1]
    shares = np.abs(variances[:-3:-1]) / (variances.sum() or 1)
    names = [f"component {at} ({share:.0%} of variance)" for at, share in enumerate(shares, 1)]
    return centred @ (leading * np.where(leading.sum(axis=0) < 0, -1, 1)), names


def _most_telling(grid: list[Setting]) -> Setting:
    """The setting to draw: one with several large clusters and little noise, if there is one."""

    def merit(setting: Setting) -> tuple[bool, bool, int]:
        sizes, noise = setting.sizes, int(setting.noise.sum())
        clear = len(sizes) > 1 and 4 * noise < len(setting.labels)
        # Below min_points 3 there are no border points to show.
        return clear, setting.min_points >= 3, sum(sizes[1:]) * clear - noise - len(sizes)

    return max(grid, key=merit)


def _picture(draw: Callable[..., None], *arguments: Any) -> dict[str, str]:
    # Fixed margins: fitting them would draw every picture twice.
    figure = Figure(plots.PANEL_INCHES)
    ax = figure.add_axes((0.15, 0.15, 0.71 if draw is plots.draw_points else 0.83, 0.76))
    draw(ax, *arguments)
    png = base64.b64encode(plots.image_bytes(figure)).decode("ascii")
    return {"png": png, "alt": ax.get_title()}
