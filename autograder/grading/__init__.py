"""Marks submissions with the hidden tests, and explains each failure."""
