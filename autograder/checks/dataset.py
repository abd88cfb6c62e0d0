"""One of the course's tables, ready to be clustered."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from autograder.sandbox.plain import Table, as_data_frame


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    #: Every column, in its own units. As an argument, it reaches the student as a DataFrame.
    table: Table
    #: The numeric columns.
    columns: list[str]
    #: Those columns, each scaled to 0..1.
    points: np.ndarray

    @property
    def raw(self) -> np.ndarray:
        """The numeric columns, in their own units."""
        return np.array([self.table.columns[name] for name in self.columns], dtype=float).T.copy()

    @property
    def frame(self) -> Any:
        return as_data_frame(self.table.columns)

    def shuffled(self, rng: np.random.Generator) -> "Dataset":
        """The rows in another order, so that an answer learnt by heart does not fit."""
        order = rng.permutation(len(self.points))
        return replace(self, table=self.table.take(order), points=self.points[order])

    def to_json(self) -> dict[str, Any]:
        return {
            "table": self.table.columns,
            "columns": self.columns,
            "points": self.points.tolist(),
        }

    @classmethod
    def from_json(cls, name: str, data: dict[str, Any]) -> "Dataset":
        return cls(name, Table(data["table"]), data["columns"], np.array(data["points"]))
