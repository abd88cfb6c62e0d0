"""The handout's pictures and figures, and the experiment's shapes."""

import numpy as np

from autograder.checks.dataset import Dataset
from autograder.clustering.diagrams import scatter
from autograder.course.course import Lab
from autograder.course.datasets import load_dataset
from autograder.course.materials import Materials, markdown_table

WORKED = np.array([[0, 1], [1, 1], [2, 1], [2, 2], [3, 1], [5, 3], [6, 3]], dtype=float)


def materials(lab: Lab, tables: dict[str, Dataset]) -> Materials:
    master = lab.master
    worked = scatter(
        WORKED,
        title="eps = 1, min_points = 3",
        labels=master.dbscan(WORKED, 1.0, 3),
        kinds=master.point_kinds(WORKED, 1.0, 3),
        eps=1.0,
        grid=True,
    )
    rows = []
    for table in tables.values():
        labels = np.array(master.dbscan(table.points, 0.15, 3))
        sizes = sorted(np.bincount(labels[labels >= 0]).tolist(), reverse=True)
        noise = np.flatnonzero(labels < 0).tolist()
        rows.append(
            (table.name, len(labels), ", ".join(table.columns), listed(sizes), listed(noise))
        )
    header = ["Table", "Rows", "Columns", "Cluster sizes", "Noise rows"]
    shapes = {name: load_dataset(lab.course, name, 120)[0].points for name in ("rings", "uneven")}
    return Materials({"figures": markdown_table(header, rows)}, {"worked": worked}, shapes)


def listed(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers)) or "none"
