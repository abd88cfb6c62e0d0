"""A scatter plot on which every row can be found by its number."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from autograder.clustering.diagrams.canvas import (
    AXIS,
    GRID,
    INK,
    LARGEST,
    MUTED,
    WIDTH,
    WRONG_LINE,
    WRONG_RING,
    X_NUMBER,
    Y_NUMBER,
    Canvas,
    Font,
    Pen,
    circle,
    multiples,
    round_step,
)
from autograder.clustering.diagrams.markers import mark_rows, rows_among
from autograder.clustering.diagrams.rows import Point, draw_rows

REACH = Pen("#7f9bb3", 1, "3 2")
EDGE = Pen(MUTED, 1.5)
CENTRE = Pen(INK, 2, layer=7)
LEFT, RIGHT, TALLEST, MARGIN = 36, WIDTH - 10, 250, 20


def scatter(
    points: Any,
    *,
    title: str,
    labels: Any = None,
    kinds: Any = None,
    eps: float | None = None,
    circled: Iterable[int] | None = None,
    wrong: Iterable[int] = (),
    edges: Iterable[Any] = (),
    wrong_edges: Iterable[Any] = (),
    centres: Any = None,
    grid: bool = False,
    axes: tuple[str, str] | None = None,
    wording: Mapping[str, str] | None = None,
) -> str:
    """Draw the rows of `points` as an SVG document, with one scale on both axes.

    `labels` are cluster numbers, -1 for noise, and `kinds` are "core", "border" or "noise".
    Circles of radius `eps` go round the `circled` rows: by default the core rows, else the
    `wrong` ones. Edges are pairs of rows. `grid` rules the plot in units, to count distances by.
    `axes` names the two axes, and `wording` replaces words of the legend, such as "edge".
    """
    canvas = Canvas(title, wording)
    if axes:
        canvas.text(axes[1], 10, canvas.top + 4, Font(10, MUTED, "start"))
        canvas.top += 12
    located, n, columns = _locate(points)
    middles = {} if centres is None else _locate(centres)[0]
    marking = mark_rows(canvas, n, labels, kinds)
    wrong = rows_among(wrong, n)

    if circled is None:
        core = [] if kinds is None else [row for row, kind in enumerate(kinds) if kind == "core"]
        circled = core or wrong
    # Seen from above, a point can lie inside a circle and yet out of reach.
    radius = min(float(eps), LARGEST) if eps is not None and eps > 0 and columns <= 2 else 0
    hubs = [located[row] for row in rows_among(circled, n) if row in located and radius]

    frame = Frame([*located.values(), *middles.values()], radius, canvas.top, columns == 1)
    frame.draw_axes(canvas, grid)
    spots = {row: frame.place(point) for row, point in located.items()}

    if hubs:
        reach = min(radius * frame.scale, 10 * WIDTH)
        outlines = "".join(circle(*frame.place(hub), reach) for hub in dict.fromkeys(hubs))
        canvas.clipped(outlines, REACH, (LEFT, frame.top, RIGHT - LEFT, frame.height))
        canvas.explain_ring(f"eps = {eps:g}", REACH)
    elif eps is not None:
        canvas.legend.append((f"eps = {eps:g}", None))
    draw_edges(canvas, spots, edges, EDGE, "edge", frame.flat)
    draw_edges(canvas, spots, wrong_edges, WRONG_LINE, "wrong edge", frame.flat)
    for middle in middles.values():
        draw_centre(canvas, *frame.place(middle))
    if middles:
        canvas.legend.append(("centre", partial(draw_centre, canvas)))
    draw_rows(canvas, spots, marking, set(wrong), frame.flat)

    if wrong:
        canvas.explain_ring("wrong", WRONG_RING)
    if marking.written:
        canvas.legend.append(("numbers are row (cluster)", None))
    if columns > 2:
        canvas.legend.append((f"only the first 2 of {columns} columns are drawn", None))
    if len(located) < n:
        canvas.legend.append(("rows that are not finite are left out", None))
    bottom = frame.top + frame.height + 22
    if axes:
        canvas.text(axes[0], (LEFT + RIGHT) / 2, bottom + 4, Font(10, MUTED))
        bottom += 12
    return canvas.finish(bottom)


class Frame:
    """The plot's box, and where a point falls in it."""

    def __init__(self, points: list[Point], radius: float, top: float, flat: bool) -> None:
        xs, ys = (list(axis) for axis in zip(*points or [(0.0, 0.0)], strict=True))
        spread = max(max(xs) - min(xs), max(ys) - min(ys))
        # Room for a circle round any point, so that two plots of the same points have one scale,
        # but never so much that it squeezes them into a dot.
        room = min(radius, spread) if spread else radius
        self.middle = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        wide, tall = max(xs) - min(xs) + 2 * room, max(ys) - min(ys) + 2 * room
        # Points that rounding cannot tell apart are drawn as one, with some room around it.
        least = max(1e-9 * max(map(abs, self.middle)), 1 / LARGEST if wide or tall else 2)
        self.scale = 1 / max(
            max(wide, least) / (RIGHT - LEFT - 2 * MARGIN), tall / (TALLEST - 2 * MARGIN)
        )
        self.top, self.flat = top, flat
        self.height = max(tall * self.scale + 2 * MARGIN, 76 if flat else 110)

    def place(self, point: Point) -> Point:
        return (
            (LEFT + RIGHT) / 2 + (point[0] - self.middle[0]) * self.scale,
            self.top + self.height / 2 - (point[1] - self.middle[1]) * self.scale,
        )

    def draw_axes(self, canvas: Canvas, grid: bool) -> None:
        bottom = self.top + self.height
        half_wide, half_tall = (RIGHT - LEFT) / 2 / self.scale, self.height / 2 / self.scale
        x_range = self.middle[0] - half_wide, self.middle[0] + half_wide
        y_range = self.middle[1] - half_tall, self.middle[1] + half_tall
        step = round_step(2 * half_wide, 13 if grid else 8)
        longest = max(len(f"{x:.10g}") for x in multiples(*x_range, step))
        step = max(step, round_step(2 * half_wide, (RIGHT - LEFT) / (longest * 5.5 + 6)))
        ruling = step
        if grid:
            ruling = 1 if 6 <= self.scale <= 130 else step
            step = max(step, ruling)
            canvas.legend.append((f"grid lines are {ruling:g} apart", None))
            for x in multiples(*x_range, ruling):
                across = self.place((x, 0))[0]
                canvas.line(across, self.top, across, bottom, GRID)
            for y in [] if self.flat else multiples(*y_range, ruling):
                down = self.place((0, y))[1]
                canvas.line(LEFT, down, RIGHT, down, GRID)

        canvas.line(LEFT, bottom, RIGHT, bottom, AXIS)
        for x in multiples(*x_range, step):
            across = self.place((x, 0))[0]
            canvas.line(across, bottom, across, bottom + 3, AXIS)
            canvas.text(f"{x:.10g}", across, bottom + 13, X_NUMBER)
        if self.flat:
            canvas.line(LEFT, bottom - self.height / 2, RIGHT, bottom - self.height / 2, GRID)
            return
        canvas.line(LEFT, self.top, LEFT, bottom, AXIS)
        for y in multiples(*y_range, step):
            down = self.place((0, y))[1]
            canvas.line(LEFT - 3, down, LEFT, down, AXIS)
            canvas.text(f"{y:.5g}", LEFT - 5, down + 3, Y_NUMBER)


def _locate(points: Any) -> tuple[dict[int, Point], int, int]:
    """Each finite row's first two columns, and the numbers of rows and columns."""
    table = np.asarray(points, dtype=float)
    if table.ndim < 2:
        table = table.reshape(-1, 1)
    located = {}
    for row, values in enumerate(table[:, :2].tolist()):
        x, y = [*values, 0.0, 0.0][:2]
        if abs(x) <= LARGEST and abs(y) <= LARGEST:
            located[row] = x, y
    return located, len(table), table.shape[1]


def draw_edges(
    canvas: Canvas, spots: dict[int, Point], edges: Iterable[Any], pen: Pen, name: str, flat: bool
) -> None:
    ends = [(spots[i], spots[j]) for i, j, *_ in edges if i in spots and j in spots]
    for (x1, y1), (x2, y2) in ends:
        # On a line, straight edges would hide one another.
        bow = min(abs(x2 - x1) / 2, 60) if flat else 0
        bend = f"{(x1 + x2) / 2:.1f} {(y1 + y2) / 2 + bow:.1f}"
        canvas.path(f"M{x1:.1f} {y1:.1f}Q{bend} {x2:.1f} {y2:.1f}", pen)
    if ends:
        canvas.explain_line(name, pen)


def draw_centre(canvas: Canvas, x: float, y: float) -> None:
    canvas.path(f"M{x - 7:.1f} {y:.1f}h14m-7 -7v14", CENTRE)
