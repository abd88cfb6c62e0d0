"""A scatter plot whose points are added, moved and removed by pointer or by key."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from textwrap import shorten
from typing import Any

import numpy as np

from autograder.clustering.diagrams.canvas import INK, Canvas, Pen, circle
from autograder.clustering.diagrams.markers import mark_rows
from autograder.clustering.diagrams.points import (
    EDGE,
    LEFT,
    REACH,
    RIGHT,
    Frame,
    draw_centre,
    draw_edges,
)
from autograder.clustering.diagrams.rows import draw_rows

#: It never changes, so that a point stays under the finger that drags it.
FRAME = Frame([(0.0, 0.0), (1.0, 1.0)], 0, top=29, flat=False)
LOWEST, HIGHEST = (-0.12, -0.07), (1.12, 1.07)
MOST_POINTS = 150
#: How near a press has to be to take hold of a point, and how far an arrow key moves one.
GRIP, STRIDE = 0.04, 0.02
MOVES = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
CHOSEN = Pen(INK, 1.2, layer=8)
STRESSED = Pen("#d98200", 3.5, layer=1)


@dataclass
class Board:
    #: The name of the points that it began with.
    cloud: str = ""
    points: list[list[float]] = field(default_factory=list)
    chosen: int = 0
    is_held: bool = False

    def begin(self, cloud: str, points: Any) -> None:
        """Points that lie outside the unit square are fitted into it, and keep their shape."""
        table = np.asarray(points, dtype=float)[:MOST_POINTS, [0, -1]]
        if table.min() < 0 or table.max() > 1:
            middle = (table.min(axis=0) + table.max(axis=0)) / 2
            table = 0.5 + (table - middle) / (np.ptp(table, axis=0).max() or 1)
        self.cloud, self.points, self.chosen = cloud, table.tolist(), 0

    def apply(self, event: dict[str, Any], fewest: int) -> None:
        match event:
            case {"press": [x, y]}:
                spot = _unplaced(x, y)
                gap, row = min((math.dist(spot, p), row) for row, p in enumerate(self.points))
                if gap <= GRIP:
                    self.chosen, self.is_held = row, True
                else:
                    self.is_held = spot == _within(spot) and self._add(spot)
            case {"drag": [x, y]} if self.is_held:
                self.points[self.chosen] = _within(_unplaced(x, y))
            case {"do": move} if move in MOVES:
                self.points[self.chosen] = self._beside_chosen(*MOVES[move])
            case {"do": "next" | "previous" as way}:
                self.chosen = (self.chosen + (1 if way == "next" else -1)) % len(self.points)
            case {"do": "add"}:
                self._add(self._beside_chosen(3, -2))
            case {"do": "remove"} if len(self.points) > fewest:
                del self.points[self.chosen]
                self.chosen = min(self.chosen, len(self.points) - 1)

    def in_words(self) -> str:
        x, y = self.points[self.chosen]
        full = " No more can be added." * (len(self.points) == MOST_POINTS)
        return (
            f"{len(self.points)} points. Row {self.chosen} is chosen, at ({x:.2f}, {y:.2f}).{full}"
        )

    def draw(
        self,
        title: str,
        labels: Any = None,
        kinds: Any = None,
        eps: float = 0,
        edges: Iterable[Any] = (),
        stressed: Iterable[Any] = (),
        centres: Any = (),
        wording: Mapping[str, str] | None = None,
    ) -> str:
        """As `scatter`. The `eps` circle is round the chosen row; `stressed` edges are bold."""
        canvas = Canvas(shorten(title, 42, placeholder=" …"), wording)
        marking = mark_rows(canvas, len(self.points), labels, kinds)
        FRAME.draw_axes(canvas, grid=False)
        spots = {row: FRAME.place((x, y)) for row, (x, y) in enumerate(self.points)}
        if eps:
            box = LEFT, FRAME.top, RIGHT - LEFT, FRAME.height
            canvas.clipped(circle(*spots[self.chosen], eps * FRAME.scale), REACH, box)
            canvas.explain_ring(f"eps = {eps:g}", REACH)
        draw_edges(canvas, spots, edges, EDGE, "edge", flat=False)
        draw_edges(canvas, spots, stressed, STRESSED, "stressed", flat=False)
        for x, y in centres:
            draw_centre(canvas, *FRAME.place((x, y)))
        if len(centres):
            canvas.legend.append(("centre", partial(draw_centre, canvas)))
        draw_rows(canvas, spots, marking._replace(written=[]), set(), flat=False)
        if marking.written:
            canvas.legend.append(("so many clusters that their marks repeat", None))
        canvas.ring(*spots[self.chosen], 7.5, CHOSEN)
        canvas.explain_ring("chosen", CHOSEN)
        return canvas.finish(FRAME.top + FRAME.height + 22)

    def _add(self, point: list[float]) -> bool:
        if has_room := len(self.points) < MOST_POINTS:
            self.points.append(point)
            self.chosen = len(self.points) - 1
        return has_room

    def _beside_chosen(self, right: int, up: int) -> list[float]:
        x, y = self.points[self.chosen]
        return _within([x + right * STRIDE, y + up * STRIDE])


def _unplaced(across: float, down: float) -> list[float]:
    left, bottom = FRAME.place((0, 0))
    return [(across - left) / FRAME.scale, (bottom - down) / FRAME.scale]


def _within(point: list[float]) -> list[float]:
    return np.clip(point, LOWEST, HIGHEST).tolist()
