"""A dendrogram, also of a merge list that is not a valid one."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from autograder.clustering.diagrams.canvas import (
    AXIS,
    INK,
    LARGEST,
    MUTED,
    RED,
    WIDTH,
    WRONG_LINE,
    WRONG_RING,
    Y_NUMBER,
    Canvas,
    Font,
    Pen,
    multiples,
    round_step,
)
from autograder.clustering.diagrams.markers import mark_rows, rows_among
from autograder.clustering.layout import Layout, Merge, lay_out

BLUE = "#0072b2"
BRANCH = Pen()
MARKED = Pen(BLUE, 3)
MARKED_NODE = Pen(BLUE, 2.5, fill="#fff", layer=4)
CUT = Pen("#008a62", 1.5, "2 3")
LEFT, RIGHT, HEIGHT = 42, WIDTH - 8, 170
#: With more leaves than this, there is no room to write on the merges.
MOST_ANNOTATED = 10
MOST_STACKED, MOST_NUMBERED = 16, 64
#: A merge that is no higher than what it joins is drawn this much above it, or the tree is flat.
RISE, MOST_RISE = 16, 96


def dendrogram(
    Z: Any,
    *,
    title: str,
    wrong_step: int | None = None,
    marked_node: int | None = None,
    cut: float | None = None,
    labels: Any = None,
    wrong: Iterable[int] = (),
    show_heights: bool = True,
    leaves: int | None = None,
    wording: Mapping[str, str] | None = None,
    done: int | None = None,
) -> str:
    """Draw a merge list as an SVG document. Merges that cannot be drawn are named in the legend.

    `wording` replaces words of the legend, such as "noise".
    `wrong_step` is a row of `Z`, `marked_node` a node id and `cut` a height. `labels` and `wrong`
    mark the leaves. Give `leaves`, the number of points, if `Z` may have too few or too many rows.
    With `done`, only so many merges are drawn, where they stand in the whole tree.
    """
    canvas = Canvas(title, wording)
    rows = _as_rows(Z)
    if leaves is None:
        leaves = _likely_leaves(rows) if labels is None else len(labels)
    layout = lay_out(rows, leaves)
    if cut is not None and not math.isfinite(cut):
        cut = None
    frame = TreeFrame(layout, cut, canvas.top + 8)
    frame.draw_axis(canvas)
    bottom = _draw_leaves(canvas, frame, layout, labels, set(rows_among(wrong, leaves)))

    under_mark = {marked_node}
    for merge in reversed(layout.merges[:done]):
        pen = BRANCH
        if leaves + merge.step in under_mark:
            under_mark |= {merge.left, merge.right}
            pen = MARKED
        is_wrong = merge.step == wrong_step
        canvas.path(frame.bracket(merge), WRONG_LINE if is_wrong else pen)
        x, y = frame.tops[leaves + merge.step]
        if show_heights and (leaves <= MOST_ANNOTATED or is_wrong):
            font = Font(9, RED if is_wrong else INK, "start", "bold" if is_wrong else "normal")
            canvas.text(f"{merge.height:.4g}", x + 4, y - 4, font)
        if leaves <= MOST_ANNOTATED:
            canvas.text(f"#{leaves + merge.step}", x - 4, y - 4, Font(8, MUTED, "end"))

    drawn = {merge.step for merge in layout.merges}
    if wrong_step in drawn:
        canvas.explain_line(f"first wrong merge (step {wrong_step})", WRONG_LINE)
    elif wrong_step is not None:
        problem = "cannot be drawn" if wrong_step < len(rows) else "is missing"
        canvas.legend.append((f"the first wrong merge (step {wrong_step}) {problem}", None))
    if marked_node is not None and marked_node in frame.tops:
        canvas.ring(*frame.tops[marked_node], 4, MARKED_NODE)
        canvas.explain_ring(f"node {marked_node}", MARKED_NODE)
    if cut is not None:
        canvas.line(LEFT, frame.y(cut), RIGHT, frame.y(cut), CUT)
        canvas.explain_line(f"cut at {cut:.4g}", CUT)
    if drawn and leaves <= MOST_ANNOTATED:
        canvas.legend.append(("on each merge: #node" + " and height" * show_heights, None))
    if frame.bands:
        canvas.legend.append(("equal heights are drawn a little apart", None))
    if lost := [str(step) for step in range(len(rows)) if step not in drawn and step != wrong_step]:
        steps = ", ".join(lost if len(lost) <= 5 else [*lost[:4], "…"])
        canvas.legend.append((f"cannot be drawn: step{'s' * (len(lost) > 1)} {steps}", None))
    return canvas.finish(bottom)


class TreeFrame:
    """The plot's box, and where the top of each node falls in it."""

    def __init__(self, layout: Layout, cut: float | None, top: float) -> None:
        heights = [0.0, cut or 0.0, *(m.height for m in layout.merges if math.isfinite(m.height))]
        self.low, self.high = max(min(heights), -LARGEST), min(max(heights), LARGEST)
        if self.high - self.low < 1 / LARGEST:
            self.high = self.low + 1
        self.top, self.bottom = top, top + HEIGHT
        n = len(layout.order)
        self.pitch = (RIGHT - LEFT) / max(n, 1)
        #: For each level with ties, how many merges stand one on another there.
        self.bands: dict[float, int] = {}
        floors = self._stack_ties(layout) if n <= MOST_STACKED else {}
        self.rise = min(RISE, MOST_RISE / max(sum(self.bands.values()), 1))
        self.tops = {row: (self.x(place), self.y(0, 0)) for place, row in enumerate(layout.order)}
        for merge in layout.merges:
            y = self.y(merge.height, floors.get(n + merge.step, 0))
            if math.isnan(y):
                y = max(min(self.tops[merge.left][1], self.tops[merge.right][1]) - 14, top)
            self.tops[n + merge.step] = self.x(merge.x), y
        self._leaves = n

    def x(self, place: float) -> float:
        return LEFT + (place + 0.5) * self.pitch

    def y(self, height: float, floor: int | None = None) -> float:
        """Unless a `floor` is given, it lies above all the merges at that height, as a cut does."""
        level = self._level(height)
        floor = self.bands.get(level, 0) if floor is None else floor
        rises = floor + sum(floors for lower, floors in self.bands.items() if lower < level)
        room = HEIGHT - self.rise * sum(self.bands.values())
        return self.bottom - level * room - rises * self.rise

    def _level(self, height: float) -> float:
        return round((min(max(height, self.low), self.high) - self.low) / (self.high - self.low), 9)

    def _stack_ties(self, layout: Layout) -> dict[int, int]:
        """For each node, how many nodes of its own height it stands on."""
        levels, floors = dict.fromkeys(layout.order, self._level(0)), dict.fromkeys(layout.order, 0)
        for merge in layout.merges:
            node = len(layout.order) + merge.step
            level = levels[node] = self._level(merge.height)
            tied = [floors[part] for part in (merge.left, merge.right) if levels[part] == level]
            floors[node] = max(tied, default=-1) + 1
            if tied:
                self.bands[level] = max(self.bands.get(level, 0), floors[node])
        return floors

    def bracket(self, merge: Merge) -> str:
        (left_x, left_y), (right_x, right_y) = self.tops[merge.left], self.tops[merge.right]
        y = self.tops[self._leaves + merge.step][1]
        return f"M{left_x:.1f} {left_y:.1f}V{y:.1f}H{right_x:.1f}V{right_y:.1f}"

    def draw_axis(self, canvas: Canvas) -> None:
        canvas.line(LEFT - 2, self.top, LEFT - 2, self.bottom, AXIS)
        for height in multiples(self.low, self.high, round_step(self.high - self.low, 8)):
            y = self.y(height, 0)
            canvas.line(LEFT - 5, y, LEFT - 2, y, AXIS)
            canvas.text(f"{height:.4g}", LEFT - 7, y + 3, Y_NUMBER)


def _draw_leaves(
    canvas: Canvas, frame: TreeFrame, layout: Layout, labels: Any, wrong: set[int]
) -> float:
    """Draw what stands under the tree, and return where it ends."""
    n = len(layout.order)
    marking = mark_rows(canvas, n, labels)
    radius = min(4, max(frame.pitch * 0.3, 1))
    marked = labels is not None or bool(wrong)
    marker_y = frame.bottom + radius + 6
    number_y = marker_y + radius + 15 if marked else frame.bottom + 13
    # Crowded numbers take turns on several lines.
    size, lines = (11, 1) if n <= 16 else (9, min(math.ceil(13 / frame.pitch), 4))
    for place, row in enumerate(layout.order):
        x, y = frame.x(place), number_y + 10 * (place % lines)
        if marked:
            marking.markers[row].draw(canvas, x, marker_y, radius)
        if row in wrong:
            canvas.ring(x, marker_y, 2 * radius + 1, WRONG_RING)
        if n <= MOST_NUMBERED or row in wrong:
            canvas.text(
                str(row), x, y, Font(size, RED, weight="bold") if row in wrong else Font(size)
            )
        if marking.written and n <= MOST_NUMBERED:
            canvas.text(marking.written[row], x, y + 10 * lines + 3, Font(9, BLUE))
    if wrong:
        canvas.explain_ring("wrong", WRONG_RING)
    if marking.written and n <= MOST_NUMBERED:
        canvas.legend.append(("under the rows: their clusters", None))
        lines *= 2
    return number_y + 10 * lines + 2


def _as_rows(Z: Any) -> list[list[float]]:
    """Four numbers for each step, with NaN for whatever is absent or no number."""
    return [[*map(_number, _items(row)[:4]), *[math.nan] * 4][:4] for row in _items(Z)]


def _items(values: Any) -> list[Any]:
    values = getattr(values, "to_numpy", lambda: values)()
    values = getattr(values, "tolist", lambda: values)()
    return list(values) if isinstance(values, list | tuple) else []


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _likely_leaves(rows: list[list[float]]) -> int:
    """The number of points with which most of the size column comes out right."""

    def right_sizes(n: int) -> int:
        sizes: dict[float, float] = dict.fromkeys(range(n), 1)
        for node, (left, right, _, _) in enumerate(rows, start=n):
            sizes[node] = sizes.get(left, math.nan) + sizes.get(right, math.nan)
        return sum(sizes[node] == row[3] for node, row in enumerate(rows, start=n))

    usual = len(rows) + 1
    if right_sizes(usual) == len(rows):
        return usual
    return next((n for n in range(usual + 1, usual + 4) if right_sizes(n) == len(rows)), usual)
