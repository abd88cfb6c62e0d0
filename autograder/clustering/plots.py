"""Dendrograms, scatter plots and curves for the experiments and for `explore`.

Figures are made without pyplot, so no window opens and no display is needed.
"""

import io
import math
import warnings
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from autograder.clustering.diagrams.markers import COLOURS, NOISE
from autograder.clustering.layout import lay_out
from autograder.files import write_atomically

SHAPES = "os^Dv*>P"
GREY = "#5a6672"
RED = "#b01e20"
PANEL_INCHES = (4.8, 3.7)
MOST_NAMED_LEAVES = 45


def panels(count: int, title: str = "") -> tuple[Figure, list[Axes]]:
    """A figure with `count` panels, at most three in a row."""
    columns = 2 if count == 4 else min(count, 3)
    rows = math.ceil(count / columns)
    width, height = PANEL_INCHES
    figure = Figure((width * columns, height * rows + 0.3 * bool(title)), layout="constrained")
    if title:
        figure.suptitle(title, fontweight="bold", parse_math=False)
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def draw_tree(
    ax: Axes, Z: Any, title: str, cut: float | None = None, labels: Any = None, rows: Any = None
) -> None:
    """A dendrogram, with a dashed line at the height `cut`.

    `labels` gives each row's cluster and colours the branches, as in `draw_points`.
    `rows` names the leaves, which are otherwise numbered from 0.
    """
    layout = lay_out(Z)
    n = len(layout.order)
    clusters = [] if labels is None else np.asarray(labels).tolist()
    places = _places(clusters)
    place_of = {row: places.get(label) for row, label in enumerate(clusters)}
    # One broken line per colour draws far faster than a line per branch.
    lines: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    gap = (math.nan, math.nan)
    for merge in layout.merges:
        left, right = place_of.get(merge.left), place_of.get(merge.right)
        place_of[n + merge.step] = left if left == right else None
        top_left, top_right = (merge.left_x, merge.height), (merge.right_x, merge.height)
        lines[_colour(left)] += [(merge.left_x, merge.left_height), top_left, gap]
        lines[_colour(right)] += [(merge.right_x, merge.right_height), top_right, gap]
        lines[_colour(place_of[n + merge.step])] += [top_left, top_right, gap]
    for colour, corners in lines.items():
        ax.plot(*np.transpose(corners), color=colour, linewidth=1.3 if n <= 150 else 0.6)
    heights = [merge.height for merge in layout.merges] + [cut or 0]
    ax.set_xlim(-0.5 - n / 100, n - 0.5 + n / 100)
    ax.set_ylim(0, 1.05 * max(filter(math.isfinite, heights), default=0) or 1)
    if n <= MOST_NAMED_LEAVES:
        names = [str(row if rows is None else list(rows)[row]) for row in layout.order]
        ax.set_xticks(range(n), names, rotation=90 if n > 15 else 0, parse_math=False)
        ax.tick_params(axis="x", length=0, labelsize=min(9, 270 / n))
    else:
        ax.set_xticks([])
    if cut is not None:
        ax.axhline(cut, color=RED, linestyle="--", linewidth=1)
    _caption(ax, title, "row" if n <= MOST_NAMED_LEAVES else f"{n:,} rows", "height")


def plane(X: Any) -> np.ndarray:
    """Where each row is drawn: at its first column and its last, or its position if it has one."""
    table = np.asarray(X, dtype=float).reshape(len(X), -1)
    return np.column_stack([table[:, 0], table[:, -1] if table.shape[1] > 1 else range(len(X))])


def draw_points(
    ax: Axes,
    X: Any,
    labels: Any,
    title: str,
    names: Any = None,
    kinds: Any = None,
    noise: str = "noise",
) -> None:
    """The rows of `X` in their `plane`, with a shape and colour per cluster and crosses for -1.

    `names` are the columns' names. With `kinds`, the "border" rows are hollow.
    `noise` is what the legend calls the crosses.
    """
    points = plane(X)
    clusters = [0] * len(points) if labels is None else np.asarray(labels).tolist()
    places = _places(clusters)
    # Looks repeat after this many clusters, which keeps thousands of clusters quick to draw.
    looks = np.array(
        [places[c] % (len(SHAPES) * len(COLOURS)) if c in places else -1 for c in clusters]
    )
    hollow = np.zeros(len(points), bool) if kinds is None else np.asarray(kinds) == "border"

    def style(place: int, is_hollow: bool = False) -> dict[str, Any]:
        colour = _colour(None if place == NOISE else place)
        shape = "x" if place == NOISE else SHAPES[place % len(SHAPES)]
        face = "white" if is_hollow else colour
        return {"linestyle": "", "marker": shape, "color": colour, "markerfacecolor": face}

    # Small groups go on top and stay large, so that a crowd does not hide an outlier.
    groups = Counter(zip(looks.tolist(), hollow.tolist(), strict=True))
    crowd_size = 5.5 if len(points) <= 150 else 3.5 if len(points) <= 1000 else 2.2
    for (look, is_hollow), count in groups.most_common():
        x, y = points[(looks == look) & (hollow == is_hollow)].T
        ax.plot(x, y, markersize=crowd_size if count > 10 else 5.5, **style(look, is_hollow))
    ax.locator_params(nbins=6)

    entries = {}
    if 1 < len(places) <= len(COLOURS):
        entries = {str(c).removesuffix(".0"): style(place) for c, place in sorted(places.items())}
    if hollow.any():
        entries["border"] = style(0, is_hollow=True) | {"color": GREY}
    if NOISE in clusters:
        entries[noise] = style(NOISE)
    if entries:
        handles = [Line2D([], [], **look) for look in entries.values()]
        legend = ax.legend(
            handles, entries, loc="upper left", bbox_to_anchor=(1, 1), fontsize=8, frameon=False,
            handletextpad=0.1, borderaxespad=0, borderpad=0.1,
        )  # fmt: skip
        for text in legend.get_texts():
            text.set_parse_math(False)
    _caption(ax, title, *_axis_names(names, np.size(X) // len(X)))


def draw_curve(
    ax: Axes, values: Any, title: str, xlabel: str, ylabel: str, level: float | None = None
) -> None:
    """`values` against their position from 0, with a dashed line at the height `level`."""
    heights = np.asarray(values, dtype=float)
    ax.plot(heights, color=COLOURS[0], marker="o" if len(heights) <= 60 else "", markersize=3)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    if level is not None:
        ax.axhline(level, color=RED, linestyle="--", linewidth=1, label=f"{level:.4g}")
        ax.legend(loc="upper left", frameon=False)
    ax.grid(axis="y", color="#dde2e7")
    _caption(ax, title, xlabel, ylabel)


def image_bytes(figure: Figure, kind: str = "png") -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # A column's name may be in a script that the font lacks; the picture is still of use.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(buffer, format=kind, dpi=150)
    return buffer.getvalue()


def save(figure: Figure, path: Path | str) -> None:
    """Write the figure as PNG, SVG or PDF, by the ending of `path`. Makes its folder."""
    path = Path(path)
    write_atomically(path, image_bytes(figure, path.suffix[1:].lower() or "png"))


def _axis_names(names: Any, columns: int) -> tuple[str, str]:
    known = [*([] if names is None else map(str, names)), *[""] * columns]
    note = f"\n(only 2 of the {columns} columns are drawn)" if columns > 2 else ""
    return (known[0] + note).strip(), known[columns - 1] if columns > 1 else "position"


def _places(clusters: list[Any]) -> dict[Any, int]:
    """Clusters in order of appearance, so equal partitions look alike whatever their numbers."""
    distinct = (label for label in dict.fromkeys(clusters) if label != NOISE)
    return {label: place for place, label in enumerate(distinct)}


def _colour(place: int | None) -> str:
    return GREY if place is None else COLOURS[place % len(COLOURS)]


def _caption(ax: Axes, title: str, xlabel: str, ylabel: str) -> None:
    ax.set_title(title, fontsize=11, parse_math=False)
    ax.set_xlabel(xlabel, parse_math=False)
    ax.set_ylabel(ylabel, parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)
