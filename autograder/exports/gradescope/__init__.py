"""A lab as a Gradescope autograder."""
