"""A tree as text. Leaves carry their row in the table, and nothing here recurses."""

import math
from collections.abc import Sequence

import numpy as np

MOST_OUTLINED_MERGES = 99


def decimals(value: float) -> str:
    """Four decimals, or four significant digits where those would hide or bloat the value."""
    return f"{value:.4f}" if value == 0 or 0.001 <= abs(value) < 1e7 else f"{value:.4g}"


def aligned(values: Sequence[float]) -> list[str]:
    """A column of numbers with equally many decimals, enough for four digits of the largest."""
    largest = max(map(abs, values))
    if not 0.001 <= largest < 1e12:
        return [f"{value:.4g}" for value in values]
    places = max(2, 3 - math.floor(math.log10(largest)))
    return [f"{value:z.{places}f}" for value in values]


def merge_list(Z: np.ndarray, rows: np.ndarray) -> str:
    n = len(rows)
    names = [f"row {row}" for row in rows] + [f"node {node}" for node in range(n, 2 * n - 1)]
    width = max(map(len, names)) + 2
    lines = [f"{'node':>5} {'joins':{width}}{'and':{width}}{'height':>8} {'size':>5}"]
    for node, (left, right, height, size) in enumerate(Z.tolist(), start=n):
        pair = f"{names[int(left)]:{width}}{names[int(right)]:{width}}"
        lines.append(f"{node:5} {pair}{decimals(height):>8} {size:5.0f}")
    return "\n".join(lines)


def outline(Z: np.ndarray, rows: np.ndarray) -> str:
    """The tree as indented text. In a large tree, only the last merges are opened."""
    n = len(rows)
    lines = []
    waiting = [(2 * n - 2, "", "")]
    while waiting:
        node, lead, indent = waiting.pop()
        if node < n:
            lines.append(f"{lead}row {rows[node]}")
            continue
        left, right, height, size = Z[node - n]
        is_open = node - n >= len(Z) - MOST_OUTLINED_MERGES
        lines.append(f"{lead}{decimals(height)} ({size:.0f} rows){'' if is_open else ' …'}")
        if is_open:
            waiting.append((int(right), f"{indent}└ ", f"{indent}  "))
            waiting.append((int(left), f"{indent}├ ", f"{indent}│ "))
    return "\n".join(lines)


def newick(Z: np.ndarray, rows: np.ndarray) -> str:
    n = len(rows)
    merges = Z.tolist()
    heights = [0.0] * n + Z[:, 2].tolist()
    pieces = []
    waiting: list[int | str] = [";", 2 * n - 2]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            pieces.append(item)
        elif item < n:
            pieces.append(str(rows[item]))
        else:
            left, right = map(int, merges[item - n][:2])
            to_left, to_right = (heights[item] - heights[child] for child in (left, right))
            waiting += [f":{to_right:.10g})", right, f":{to_left:.10g},", left, "("]
    return "".join(pieces)
