"""Numbers against their position, with a level to compare them with."""

import math
from collections.abc import Iterable

from autograder.clustering.diagrams.canvas import X_NUMBER, Canvas, Pen, multiples, round_step
from autograder.clustering.diagrams.trees import BLUE, CUT, LEFT, RIGHT, TreeFrame
from autograder.clustering.layout import Layout


def curve(title: str, values: Iterable[float], level: float) -> str:
    heights = [float(value) for value in values]
    canvas = Canvas(title)
    # A tree with no merges has just the axes that are needed, up to its cut.
    highest = max(filter(math.isfinite, [level, *heights]))
    frame = TreeFrame(Layout(list(range(len(heights))), []), highest, canvas.top + 8)
    frame.draw_axis(canvas)
    for place in multiples(0, len(heights) - 1, max(1, round_step(len(heights) or 1, 6))):
        canvas.text(f"{place:g}", frame.x(place), frame.bottom + 13, X_NUMBER)
    for place, height in enumerate(heights):
        if math.isfinite(height):
            canvas.ring(frame.x(place), frame.y(height), 1.4, Pen(BLUE, fill=BLUE))
    canvas.line(LEFT, frame.y(level), RIGHT, frame.y(level), CUT)
    canvas.explain_line(f"{level:g}", CUT)
    return canvas.finish(frame.bottom + 22)
