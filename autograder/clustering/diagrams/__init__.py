"""Small annotated SVG diagrams, quick enough to draw one for every failed task."""

from autograder.clustering.diagrams.canvas import side_by_side
from autograder.clustering.diagrams.points import scatter
from autograder.clustering.diagrams.trees import dendrogram

__all__ = ["dendrogram", "scatter", "side_by_side"]
