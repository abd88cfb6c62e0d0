"""The built-in banks, and courses in which to spoil them."""

from functools import cache

from autograder.authoring.init import copy_course
from autograder.course.course import Course
from autograder.viva.bank import read_bank

LABS = [lab.name for lab in Course.builtin().labs]

QUESTION = """
[[question]]
id = "{id}"
topic = "Sorting"
level = "recall"
ask = "Why sort?"
answer = "To search."
points = ["Names a use"]
wrong = "For fun."
follow_up = "At what cost?"
"""


@cache
def built_in(name):
    lab = Course.builtin().lab(name)
    return lab, read_bank(lab)


def own_lab(root, toml=None, script=None):
    """The DBSCAN lab of a new course, with these two files in place of its bank."""
    copy_course(Course.builtin(), root)
    lab = Course(root).lab("dbscan")
    for name, text in {"viva.toml": toml, "viva.py": script}.items():
        (lab.secret_dir / name).unlink()
        if text is not None:
            (lab.secret_dir / name).write_text(text, encoding="utf-8")
    return lab
