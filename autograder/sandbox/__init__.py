"""Runs a student's code in another process. Only plain data comes back."""

#: Every lab allows these, besides the standard library.
USUAL_PACKAGES = ("numpy", "pandas")
