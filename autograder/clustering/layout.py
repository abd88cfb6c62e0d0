"""Where a dendrogram's lines go, whatever draws them."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class Merge(NamedTuple):
    """One bracket: up from each child to `height`, and across."""

    step: int
    left: int
    right: int
    left_x: float
    right_x: float
    left_height: float
    right_height: float
    height: float

    @property
    def x(self) -> float:
        return (self.left_x + self.right_x) / 2


@dataclass(frozen=True)
class Layout:
    #: The rows from left to right. Row `order[i]` stands at x = i.
    order: list[int]
    merges: list[Merge]


def lay_out(Z: Any, leaves: int | None = None) -> Layout:
    """Place a linkage matrix's leaves and merges, each merge's first child on the left.

    Heights are taken as they are, so inversions show. A merge is left out unless it joins
    two clusters that exist at that step; the trees that remain stand side by side.
    """
    rows = Z.tolist() if hasattr(Z, "tolist") else list(Z)
    n = len(rows) + 1 if leaves is None else leaves

    roots = set(range(n))
    children: dict[int, tuple[int, int]] = {}
    for node, (left, right, *_) in enumerate(rows, start=n):
        if left != right and left in roots and right in roots:
            children[node] = int(left), int(right)
            roots.difference_update(children[node])
            roots.add(node)

    order = []
    waiting = sorted(roots, reverse=True)
    while waiting:
        node = waiting.pop()
        if node < n:
            order.append(node)
        else:
            waiting += reversed(children[node])

    tops = {row: (float(x), 0.0) for x, row in enumerate(order)}
    merges = []
    for node, (left, right) in children.items():
        (left_x, left_height), (right_x, right_height) = tops[left], tops[right]
        height = float(rows[node - n][2])
        merge = Merge(node - n, left, right, left_x, right_x, left_height, right_height, height)
        tops[node] = merge.x, height
        merges.append(merge)
    return Layout(order, merges)
