"""A tree as text. Leaves carry their row in the table."""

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

    def text(node: int, indent: str) -> str:
        if node < len(rows):
            return f"row {rows[node]}"
        left, right, height, size = Z[node - len(rows)]
        merge = f"{decimals(height)} ({size:.0f} rows)"
        if node <= 2 * len(Z) - MOST_OUTLINED_MERGES:
            return f"{merge} …"
        first, second = text(int(left), f"{indent}│ "), text(int(right), f"{indent}  ")
        return f"{merge}\n{indent}├ {first}\n{indent}└ {second}"

    return text(2 * len(Z), "")


def newick(Z: np.ndarray, rows: np.ndarray) -> str:
    """From the leaves up, as a tree may be too deep to recurse into."""
    trees = {node: (str(row), 0.0) for node, row in enumerate(rows)}
    for node, (left, right, height, _) in enumerate(Z.tolist(), start=len(rows)):
        (first, low), (second, other_low) = trees.pop(int(left)), trees.pop(int(right))
        trees[node] = f"({first}:{height - low:.10g},{second}:{height - other_low:.10g})", height
    return f"{trees[2 * len(Z)][0]};"
