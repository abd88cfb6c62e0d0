"""Runs a student's code in another process. Only plain data comes back."""
