"""Fills in the generated regions of a handout. The rest of it is the instructor's to edit."""

import inspect
import re
from textwrap import fill

from autograder.course.course import Lab
from autograder.course.materials import markdown_table
from autograder.course.settings import RubricPoint
from autograder.errors import UserError
from autograder.files import text_of
from autograder.records.gradebook import shares
from autograder.sandbox.libraries import does_the_work
from autograder.tables.text import listing

REGION = re.compile(r"<!-- generated: ([\w-]+) -->\n(.*?)<!-- end -->", re.DOTALL)
PARTS = {
    "automatic": ("Your functions", "Hidden tests"),
    "written": ("The written answer", "A person"),
    "viva": ("The viva", "An examiner"),
}


def fill_handout(lab: Lab, sections: dict[str, str]) -> str:
    path = lab.public_dir / "README.md"
    usual = {
        "tasks": _tasks,
        "rules": _rules,
        "written": _written,
        "rubric": _rubric,
        "marks": _marks,
    }
    sections = {name: write(lab) for name, write in usual.items()} | sections

    def refill(region: re.Match[str]) -> str:
        name = region[1]
        if "<!-- generated:" in region[2]:
            raise UserError(f"{path}: the region {name} has no <!-- end -->.")
        if name not in sections:
            raise UserError(f"{path}: materials.py makes no section called {name}.")
        return f"<!-- generated: {name} -->\n{sections[name].strip()}\n<!-- end -->"

    if not path.is_file():
        raise UserError(f"The lab needs a handout: {path}")
    return REGION.sub(refill, text_of(path))


def without_markers(handout: str) -> str:
    return REGION.sub(lambda region: region[2].rstrip(), handout)


def shown_of_settings(lab: Lab) -> str:
    """The words of lab.toml that the handout shows on purpose, and which are thus no secret."""
    path, points = lab.public_dir / "README.md", lab.settings.written.points
    is_shown = path.is_file() and "<!-- generated: rubric -->" in text_of(path)
    quoted = [str(point.taught) for point in points if isinstance(point, RubricPoint)]
    return "\n".join([*quoted, _rubric(lab) * is_shown])


def _tasks(lab: Lab) -> str:
    rows = []
    for task, marks in lab.marks.items():
        function = getattr(lab.master, task)
        summary = (inspect.getdoc(function) or "").partition("\n")[0]
        parameters = ", ".join(inspect.signature(function).parameters)
        rows.append((f"`{task}({parameters})`", summary, f"{marks:g}"))
    rows.append(("Total", "", f"{lab.scheme.max_score:g}"))
    return markdown_table(["Function", "What it does", "Marks"], rows)


def _rules(lab: Lab) -> str:
    whole_tasks = [
        f"`{task}`"
        for task in lab.marks
        if does_the_work("scipy.spatial.distance.cdist", task, lab.settings.libraries)
    ]
    exception = f", though {listing(whole_tasks)} must not hand all its pairs to one"
    rules = [
        "**One slip is charged once.** If a task calls an earlier one that is wrong or unwritten, "
        "it is marked with a right one in its place. So if you are stuck, go on to the next.",
        f"**You may use** {listing(['the standard library', *lab.packages])}. The distance "
        "functions and norms of SciPy and scikit-learn work too"
        f"{exception * bool(whole_tasks)}. Plots, progress bars and what you only print are free.",
        "**The method must be your own.** Other packages are not there when you are graded, and a "
        "task that one of them does for you gets 0. The self-check says if your code needs one.",
        "**Hand in your own helper files** with your work. Your functions cannot read other files, "
        "or start other processes.",
    ]
    return "\n".join(fill(f"- {rule}", 100, subsequent_indent="  ") for rule in rules)


def _written(lab: Lab) -> str:
    written = lab.settings.written
    if not written.question:
        return "This lab has no written question."
    where = (
        f"Put your answer in `WRITTEN_ANSWER`, at the end of your file. "
        f"A person marks it, out of {written.marks:g}."
    )
    return f"{fill(written.question, 100, break_on_hyphens=False)}\n\n{fill(where, 100)}"


def _rubric(lab: Lab) -> str:
    written = lab.settings.written
    if not (written.question and written.rubric):
        return ""
    points = (fill(f"- {point}", 100, subsequent_indent="  ") for point in written.rubric)
    return "\n".join(["A good answer:\n", *points])


def _marks(lab: Lab) -> str:
    rows = [
        (*PARTS[part], f"{most:g}", f"{percent:.3g}%")
        for part, (most, percent) in shares(lab.scheme).items()
    ]
    return markdown_table(["Part", "Marked by", "Out of", "Share of the lab's mark"], rows)
