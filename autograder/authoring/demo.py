"""Writes the invented class of solutions/demo/."""

import ast
from pathlib import Path

from autograder.course.course import Course, Lab
from autograder.course.mistakes import Replacement
from autograder.course.places import require_place_for_marks
from autograder.course.settings import Strict, read_toml
from autograder.course.stub import make_stub
from autograder.errors import UserError
from autograder.outputs.owned import Outputs, Tell
from autograder.records.store import Store


class DemoStudent(Replacement, frozen=True, kw_only=True):
    styles: list[str]
    old: str | list[str] = []
    new: str | list[str] = []
    ending: str = ""
    written: str = ""


class DemoClass(Strict, frozen=True):
    lab: str
    students: dict[str, DemoStudent]


def write_demo_class(out: Path, tell: Tell = print) -> tuple[Lab, Path]:
    """Gives the lab, and the folder of submissions inside `out`."""
    require_place_for_marks(out)
    # Versions that kept no record left this empty file.
    is_earlier = (out / ".demo").exists()
    outputs = Outputs(out, "demo", earlier=lambda: files if is_earlier else ())
    if out.exists() and any(out.iterdir()) and not (is_earlier or outputs.has_record):
        raise UserError(f"{out} is not empty, and is not an earlier demo. Choose another --out.")
    course = Course.builtin()
    folder = course.root / "solutions" / "demo"
    demo = read_toml(folder / "class.toml", DemoClass)
    lab = course.lab(demo.lab)
    styles = {file.stem: file.read_text(encoding="utf-8") for file in folder.glob("*.py")}
    styles["stub"] = make_stub(lab)

    files: dict[str, str] = {
        f"submissions/{name}/{lab.name}.py": _source(lab, student, styles)
        for name, student in demo.students.items()
        if student.styles
    }
    Store(out).check_room_for(list(demo.students))
    outputs.replace(files, tell)
    for name in demo.students:
        (out / "submissions" / name).mkdir(exist_ok=True)
    return lab, out / "submissions"


def _source(lab: Lab, student: DemoStudent, styles: dict[str, str]) -> str:
    imports: dict[str, None] = {}
    functions = []
    for task, style in zip(lab.marks, student.styles, strict=True):
        for node in ast.parse(styles[style]).body:
            text = ast.get_source_segment(styles[style], node) or ""
            if isinstance(node, ast.Import | ast.ImportFrom):
                imports[text] = None
            elif getattr(node, "name", None) == task:
                functions.append(text)
    source = "\n\n\n".join(["\n".join(imports), *functions])
    for old, new in student.pairs():
        source = source.replace(old, new, 1)
    return f'{source}\n\n{student.ending}\nWRITTEN_ANSWER = """\n{student.written}\n"""\n'
