"""Runs a student's code in another process. Only plain data comes back."""

from typing import Literal

#: "user" drops from root to an ordinary user in place of Landlock.
Confinement = Literal["landlock", "user", "none"]
#: Every lab allows these, besides the standard library.
USUAL_PACKAGES = ("numpy", "pandas")
#: A launcher has two slots: for the student's code, and for the master that is lent to it.
STUDENT, LENDER = 0, 1
