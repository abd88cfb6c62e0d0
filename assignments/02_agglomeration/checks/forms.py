"""What each task returns, and how a wrong answer is drawn."""

import numpy as np

from autograder.checks.forms import Number
from autograder.checks.judge import Mismatch
from autograder.clustering import diagrams
from autograder.clustering.merges import MergeList, draw_merges


def draw_two_clusters(wrong: Mismatch) -> list[str]:
    A, B, linkage = wrong.args
    return [
        diagrams.scatter(
            np.vstack([A, B]),
            title=f"A (cluster 0), then B (1): {linkage}",
            labels=[0] * len(A) + [1] * len(B),
            edges=wrong.facts.get("pairs", ()),
            centres=wrong.facts.get("means"),
            wording={"edge": "distance across", "centre": "mean"},
            grid=True,
        )
    ]


FORMS = {
    "cluster_distance": Number(distance=True),
    "updated_distance": Number(),
    "agglomerate": MergeList(),
}
PICTURES = {"cluster_distance": draw_two_clusters, "agglomerate": draw_merges}
