"""Trees from SciPy, their cuts, and the ties that change a cut."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

LINKAGES = ("single", "complete", "average", "centroid", "ward")
TIE = 1e-11
"""Distances that differ by less than this share are tied."""


@dataclass
class Cut:
    k: int | None
    height: float | None
    labels: np.ndarray
    """Clusters are numbered from 0, largest first."""
    tied: bool = False
    """Whether another valid choice among tied merges is known to give other clusters."""
    other_sizes: list[int] | None = None

    @property
    def name(self) -> str:
        return f"k = {self.k}" if self.k else f"height {self.height:g}"

    @property
    def sizes(self) -> list[int]:
        return np.bincount(self.labels).tolist()

    @property
    def alone(self) -> np.ndarray:
        """Whether each row is a cluster by itself."""
        return np.bincount(self.labels)[self.labels] == 1


@dataclass
class Hierarchy:
    linkage: str
    Z: np.ndarray
    cuts: list[Cut]

    @property
    def has_equal_heights(self) -> bool:
        heights = np.sort(self.Z[self.Z[:, 2] > 0, 2])
        return bool(np.any(np.diff(heights) <= TIE * heights[1:]))

    @property
    def inversions(self) -> int:
        heights = self.Z[:, 2]
        return int(np.sum(heights[1:] < heights[:-1] * (1 - TIE)))


def grow(
    distances: np.ndarray, name: str, ks: Sequence[int], heights: Sequence[float]
) -> Hierarchy:
    Z = linkage(distances, name)
    cuts = [Cut(k, None, _labels(Z, k, None)) for k in ks]
    return Hierarchy(name, Z, cuts + [Cut(None, h, _labels(Z, None, h)) for h in heights])


def largest_first(labels: np.ndarray) -> np.ndarray:
    """The same partition, numbered by size and then by first row."""
    _, first, inverse, sizes = np.unique(labels, True, True, True)
    return np.argsort(np.lexsort((first, -sizes)))[inverse]


def _labels(Z: np.ndarray, k: int | None, height: float | None) -> np.ndarray:
    if height is not None:
        return largest_first(fcluster(Z, height * (1 + 1000 * TIE), "distance"))
    # Cutting by step, not by height, gives exactly k clusters where heights tie or invert.
    by_step = Z.copy()
    by_step[:, 2] = np.arange(1, len(Z) + 1)
    return largest_first(fcluster(by_step, len(Z) + 1 - (k or 1), "distance"))


def tie_trials(rows: int) -> int:
    """As many as fit in about a second: a table of lab size gets a thorough search."""
    return min(10_000_000 // rows**2, 40)


def mark_ties(distances: np.ndarray, trees: list[Hierarchy]) -> None:
    """Mark the cuts that depend on a tie.

    Nudging every distance by less than a tie and growing the tree again breaks each tie at
    random, even one that rounding hides from a shuffle of the rows.
    """
    for tree in trees:
        heights = tree.Z[:, 2]
        # A centroid merge can bring a third cluster as near, so its equal heights prove nothing.
        for cut in tree.cuts if tree.linkage != "centroid" else []:
            if cut.k and 1 < cut.k <= len(heights):
                kept, undone = heights[-cut.k], heights[1 - cut.k]
                cut.tied = bool(abs(undone - kept) <= TIE * undone)

    random = np.random.default_rng(0)
    # For single linkage, equal heights on both sides of the cut are the only way.
    open_trees = [tree for tree in trees if tree.linkage != "single"]
    for _ in range(tie_trials(len(trees[0].Z) + 1)):
        nudged = distances * random.uniform(1 - TIE / 10, 1 + TIE / 10, len(distances))
        for tree in open_trees:
            undecided = [cut for cut in tree.cuts if cut.other_sizes is None]
            if not undecided:
                continue
            Z = linkage(nudged, tree.linkage)
            for cut in undecided:
                other = _labels(Z, cut.k, cut.height)
                if not np.array_equal(other, cut.labels):
                    cut.tied, cut.other_sizes = True, np.bincount(other).tolist()
