"""Labs as nbgrader assignments, and marks for its gradebook."""
