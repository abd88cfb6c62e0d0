"""Clouds of points that several labs' hidden tests draw on."""

import numpy as np


def blobs(rng: np.random.Generator, rows: int, columns: int = 2, scale: float = 1.0) -> np.ndarray:
    """Three loose groups of unequal size and spread, in no order, some of them below zero."""
    centres = rng.uniform(-4, 4, (3, columns))
    group = rng.choice(3, rows, p=[0.5, 0.3, 0.2])
    spread = rng.uniform(0.4, 1.2, 3)[group, None]
    return (centres[group] + spread * rng.normal(size=(rows, columns))) * scale


def lattice(rng: np.random.Generator, rows: int, side: int, columns: int = 2) -> np.ndarray:
    """Different points with whole coordinates below `side`: exact in binary, and full of ties."""
    cells = rng.choice(side**columns, rows, replace=False)
    return np.array(np.unravel_index(cells, (side,) * columns), dtype=float).T.copy()


def with_repeats(rng: np.random.Generator, X: np.ndarray, repeats: int) -> np.ndarray:
    """X with copies of some of its rows, shuffled."""
    return rng.permutation(np.vstack([X, X[rng.integers(len(X), size=repeats)]]))


def chain(rng: np.random.Generator, rows: int) -> np.ndarray:
    """A winding line in steps of 0.8 to 1, shuffled. Only next-door points are closer than 1.3."""
    angles = np.cumsum(rng.uniform(-0.3, 0.3, rows)).clip(-0.8, 0.8)
    steps = rng.uniform(0.8, 1, (rows, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    return rng.permutation(np.cumsum(steps, axis=0))


def pair_distances(X: np.ndarray) -> np.ndarray:
    """The distance of every pair of different rows, ascending."""
    first, second = np.triu_indices(len(X), 1)
    return np.sort(np.linalg.norm(X[first] - X[second], axis=1))


def is_exact(values: np.ndarray | float) -> bool:
    """Whether these are small multiples of 1/16, whose squares and sums need no rounding."""
    sixteenths = np.asarray(values) * 16
    return bool(np.all(sixteenths == np.round(sixteenths)) and np.all(np.abs(values) < 1000))
