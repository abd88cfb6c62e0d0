"""Auto-graded labs on hierarchical clustering and DBSCAN."""

__version__ = "0.1.0"
