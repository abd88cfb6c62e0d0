"""DBSCAN over a grid, with the labels that scikit-learn gives.

scikit-learn lists every neighbourhood anew for each setting, which is slow on a dense table.
Here one single-linkage tree per min_points answers every eps: two rows are core points within eps
of each other when their distance and both their k-distances are at most eps.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from autograder.explore.trees import TIE

MIN_MAX_EPS = (0.05, 0.10, 0.15, 0.20, 0.30)


@dataclass
class Setting:
    eps: float
    min_points: int
    labels: np.ndarray
    core: np.ndarray

    @property
    def sizes(self) -> list[int]:
        return sorted(np.bincount(self.labels[self.labels >= 0]).tolist(), reverse=True)

    @property
    def noise(self) -> np.ndarray:
        return self.labels < 0

    @property
    def border(self) -> np.ndarray:
        return ~self.core & ~self.noise


class Neighbours:
    """Each row's nearest rows, itself among them, from SciPy's condensed distances."""

    def __init__(self, distances: np.ndarray, n: int, count: int) -> None:
        self.distances = distances
        count = min(count, n)
        self.rows = np.empty((n, count), dtype=int)
        self.lengths = np.empty((n, count))
        every = np.arange(n)
        # The distance between rows i < j is distances[offset[i] + j].
        self._offset = n * every - every * (every + 3) // 2 - 1
        for row in range(n):
            before = distances[self._offset[:row] + row]
            lengths = np.concatenate([before, [0], distances[self._after(row)]])
            nearest = np.argpartition(lengths, count - 1)[:count]
            self.rows[row] = nearest[np.argsort(lengths[nearest])]
            self.lengths[row] = lengths[self.rows[row]]

    def _after(self, row: int) -> slice:
        return slice(self._offset[row] + row + 1, self._offset[row] + len(self.rows))

    def k_distances(self, min_points: int) -> np.ndarray:
        return self.lengths[:, min_points - 1]

    def suggested_eps(self, min_points: int) -> list[float]:
        """Round values at which from a quarter to nearly all of the rows are core points."""
        reach = self.k_distances(min(max(min_points, 2), self.lengths.shape[1]))
        steps = np.quantile(reach[reach > 0], [0.25, 0.5, 0.75, 0.9, 0.97]) if reach.any() else [1]
        return sorted({float(f"{step:.2g}") for step in steps})

    def dbscan(self, eps_values: Sequence[float], min_points: int) -> list[Setting]:
        n = len(self.rows)
        if min_points > n or self.k_distances(min_points).min() > max(eps_values) * (1 + TIE):
            return [Setting(e, min_points, np.full(n, -1), np.zeros(n, bool)) for e in eps_values]
        reach = self.k_distances(min_points)
        mutual = np.empty_like(self.distances)
        for row in range(n - 1):
            after = self._after(row)
            floor = np.maximum(reach[row + 1 :], reach[row])
            np.maximum(self.distances[after], floor, out=mutual[after])
        Z = linkage(mutual, "single")
        return [self._setting(Z, eps, min_points) for eps in eps_values]

    def _setting(self, Z: np.ndarray, eps: float, min_points: int) -> Setting:
        # A distance of exactly eps is inside, whichever way scaling has rounded it.
        radius = eps * (1 + TIE)
        n = len(self.rows)
        core = self.k_distances(min_points) <= radius
        groups = fcluster(Z, radius, "distance")[core]
        _, first, inverse = np.unique(groups, return_index=True, return_inverse=True)
        labels = np.full(n, n)
        labels[core] = np.argsort(np.argsort(first))[inverse]
        # Any other row has fewer than min_points neighbours, so all are among its nearest.
        reached = np.where(self.lengths <= radius, labels[self.rows], n).min(axis=1)
        labels[~core] = reached[~core]
        return Setting(eps, min_points, np.where(labels == n, -1, labels), core)
