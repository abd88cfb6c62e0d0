"""What the diagrams share: the page, its title and legend, and round axis numbers.

The SVG is written directly: four kinds of element are enough, and building them through a
drawing library doubled the time of a diagram.
"""

import html
import math
import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

WIDTH = 320
INK, MUTED, FAINT, RED = "#1f2933", "#5f6b76", "#dde2e7", "#c2181b"
#: A character's width as a share of the font size, in the widest common sans-serif.
LETTER = 0.6
#: Larger numbers are drawn as this one, so that their differences do not overflow.
LARGEST = 1e300

NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
SIZE = re.compile(r'viewBox="0 0 (\d+) (\d+)"')
TITLE = re.compile(r"<title>(.*?)</title>", re.DOTALL)


class Pen(NamedTuple):
    stroke: str = INK
    width: float = 1.3
    dashes: str = "none"
    fill: str = "none"
    #: Higher layers are drawn over lower ones.
    layer: int = 2


class Font(NamedTuple):
    size: float = 10
    fill: str = INK
    anchor: str = "middle"
    weight: str = "normal"


GRID = Pen(FAINT, 1, layer=0)
AXIS = Pen(MUTED, 1, layer=1)
WRONG_RING = Pen(RED, 2, layer=4)
WRONG_LINE = Pen(RED, 3, "6 3", layer=3)
X_NUMBER, Y_NUMBER = Font(9, MUTED), Font(9, MUTED, "end")

#: Draws a legend's symbol at (x, y).
Symbol = Callable[[float, float], None]


class Canvas:
    """Strokes that share a pen become one path, which keeps a diagram small and quick."""

    def __init__(self, title: str, wording: Mapping[str, str] | None = None) -> None:
        self.title, self.wording = title, wording or {}
        self.legend: list[tuple[str, Symbol | None]] = []
        self._paths: dict[Pen, list[str]] = defaultdict(list)
        self._texts: dict[Font, list[str]] = defaultdict(list)
        self._below: list[str] = []
        heading = textwrap.wrap(self.title, 42, max_lines=3, placeholder=" …")
        for number, line in enumerate(heading):
            self.text(line, WIDTH / 2, 17 + 15 * number, Font(12, weight="bold"))
        self.top = 14.0 + 15 * len(heading)

    def path(self, outline: str, pen: Pen) -> None:
        self._paths[pen].append(outline)

    def line(self, x1: float, y1: float, x2: float, y2: float, pen: Pen) -> None:
        self.path(f"M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}", pen)

    def ring(self, x: float, y: float, radius: float, pen: Pen) -> None:
        self.path(circle(x, y, radius), pen)

    def text(self, words: str, x: float, y: float, font: Font) -> None:
        self._texts[font].append(f'<text x="{x:.1f}" y="{y:.1f}">{html.escape(words)}</text>')

    def clipped(self, outline: str, pen: Pen, box: tuple[float, float, float, float]) -> None:
        """Draw beneath all else, inside (x, y, width, height). A nested <svg> needs no id."""
        x, y, width, height = (f"{side:.1f}" for side in box)
        self._below.append(
            f'<svg x="{x}" y="{y}" width="{width}" height="{height}" '
            f'viewBox="{x} {y} {width} {height}">{_path(outline, pen)}</svg>'
        )

    def explain_line(self, words: str, pen: Pen) -> None:
        self.legend.append((words, lambda x, y: self.line(x - 8, y, x + 8, y, pen)))

    def explain_ring(self, words: str, pen: Pen) -> None:
        self.legend.append((words, lambda x, y: self.ring(x, y, 6, pen)))

    def finish(self, bottom: float) -> str:
        """Put the legend under `bottom`, and return the SVG document."""
        x, y = float(WIDTH), bottom - 4
        for usual, symbol in self.legend:
            words = self.wording.get(usual, usual)
            indent = 21 if symbol else 0
            width = indent + len(words) * 5
            if x + width > WIDTH - 6:
                x, y = 10, y + 16
            if symbol:
                symbol(x + 8, y - 3.5)
            self.text(words, x + indent, y, Font(10, anchor="start"))
            x += width + 12

        pens = sorted(self._paths, key=lambda pen: pen.layer)
        paths = [_path("".join(self._paths[pen]), pen) for pen in pens]
        texts = [
            f'<g font-size="{font.size}" fill="{font.fill}" text-anchor="{font.anchor}" '
            f'font-weight="{font.weight}">{"".join(texts)}</g>'
            for font, texts in self._texts.items()
        ]
        return _document(WIDTH, math.ceil(y + 10), self.title, self._below + paths + texts)


def side_by_side(*svgs: str) -> str:
    """Join diagrams into one, from left to right."""
    parts, titles = [], []
    width = height = 0
    for svg in svgs:
        size, title = SIZE.search(svg), TITLE.search(svg)
        if not (size and title):
            raise ValueError("side_by_side joins diagrams made by scatter and dendrogram")
        parts.append(f'<g transform="translate({width})">{svg}</g>')
        titles.append(html.unescape(title[1]))
        width, height = width + int(size[1]), max(height, int(size[2]))
    return _document(width, height, "; ".join(titles), parts)


def circle(x: float, y: float, radius: float) -> str:
    arc = f"a{radius:.1f} {radius:.1f} 0 1 0 "
    across = 2 * round(radius, 1)
    return f"M{x - radius:.1f} {y:.1f}{arc}{across:.1f} 0{arc}{-across:.1f} 0"


def round_step(span: float, most: float) -> float:
    """The smallest of 1, 2, 5, 10, 20... that parts `span` into at most `most` steps."""
    power = 10.0 ** math.floor(math.log10(span / most))
    return next(m * power for m in (1, 2, 5, 10, 20) if span / (m * power) <= most)


def multiples(low: float, high: float, step: float) -> list[float]:
    return [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _document(width: int, height: int, title: str, parts: list[str]) -> str:
    return NOT_XML.sub(
        " ",
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="Helvetica,Arial,sans-serif" '
        f'stroke-linejoin="round"><title>{html.escape(title)}</title>'
        f'<rect width="{width}" height="{height}" fill="#fff"/>{"".join(parts)}</svg>',
    )


def _path(outline: str, pen: Pen) -> str:
    return (
        f'<path d="{outline}" fill="{pen.fill}" stroke="{pen.stroke}" '
        f'stroke-width="{pen.width}" stroke-dasharray="{pen.dashes}"/>'
    )
