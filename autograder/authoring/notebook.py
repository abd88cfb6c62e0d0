"""A lab as a notebook, made from the files of its release.

All that is ours is a magic (see student/in_notebook.py) or the call that unpacks the self-check.
Grading passes over both, so no name of ours can replace a student's helper of the same name.
"""

import ast
import base64
import html
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.authoring.handout_page import HANDOUT, HANDOUT_PAGE, data_url, handout_page
from autograder.authoring.release import STUDENT_PACKAGES, by_name
from autograder.course.course import Lab
from autograder.errors import UserError
from autograder.files import decode_text, zipped
from autograder.source.notebook import UNPACK
from autograder.source.written import GIVEN, INVITATION

Files = dict[Path, bytes]

REQUIREMENTS = Path("requirements.txt")
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
RUN_FIRST = "Run this cell first, and again after restarting the kernel. It makes %check work."
LOAD = "%reload_ext autograder.student.in_notebook"
#: Colab shows such a cell as its title alone.
PACKED_SETUP = f'''\
# @title {RUN_FIRST}
def {UNPACK}(lab, packed):
    """Finds the self-check beside this notebook, or else unpacks it in a temporary folder."""
    import base64, importlib, io, pathlib, sys, tempfile, zipfile

    folder = pathlib.Path.cwd()
    about = folder / "checks" / "lab.json"
    is_beside = (folder / "autograder.py").is_file() and about.is_file()
    if not (is_beside and f'"name": "{{lab}}"' in about.read_text("utf-8")):
        folder = tempfile.mkdtemp(prefix="clusterlab-")
        zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))).extractall(folder)
    for name in [name for name in sys.modules if name.split(".")[0] == "autograder"]:
        del sys.modules[name]
    sys.path.insert(0, str(folder))
    importlib.import_module("autograder")
    del sys.path[0]
{UNPACK}("LAB", "PACKED")
{LOAD}'''
LAST_LOOK = """\
## Before you hand in

Restart the kernel and run all cells, so that nothing rests on a cell that you have since changed \
or deleted. When the check below passes, save the notebook and hand it in."""

_FENCE_OR_HEADING = re.compile(r"^(?:(```|~~~)[\s\S]*?^\1|## )", re.MULTILINE)
_PICTURE = re.compile(r"!\[([^\]]*)\]\(([^)\s]+)\)")


def with_notebook(lab: Lab, files: Files) -> Files:
    """A release with the notebook, and with what it takes to open it."""
    pointer = (
        f"\n## If you prefer a notebook\n\n`{lab.name}.ipynb` holds this whole lab. Open it with "
        f"`jupyter lab {lab.name}.ipynb`\nor in VS Code, or upload it to Colab. Hand it in "
        f"instead of `{lab.name}.py`.\n"
    )
    cells = lab_cells(lab, files)
    _invite_prose(lab, cells)
    _pack_release(lab, files, next(cell for cell in cells if cell.id == "setup"))
    files = files | {HANDOUT: files[HANDOUT] + pointer.encode()}
    return {
        **files,
        HANDOUT_PAGE: handout_page(lab.settings.title, files),
        Path(f"{lab.name}.ipynb"): notebook_bytes(cells),
        REQUIREMENTS: files[REQUIREMENTS] + b"jupyterlab>=4\n",
    }


def _invite_prose(lab: Lab, cells: list[NotebookNode]) -> None:
    """Marks our Markdown cells, so that grading can tell the student's own from them."""
    for place in [at for at, cell in enumerate(cells) if cell.id == "written_answer"]:
        if cells[place - 1].cell_type == "markdown":
            cells[place - 1].source += f"\n\n{INVITATION}"
        else:
            question = f"## The written question\n\n{lab.settings.written.question}"
            where = f"Put your answer in `WRITTEN_ANSWER` below. {INVITATION}"
            cells.insert(place, new_markdown_cell(f"{question}\n\n{where}", id="question"))
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = f"{GIVEN}\n\n{cell.source}"


def _pack_release(lab: Lab, files: Files, setup: NotebookNode) -> None:
    """So that the notebook works without its folder."""
    in_cells = (HANDOUT.name, HANDOUT_PAGE.name, "pictures", "experiment.py", f"{lab.name}.py")
    rest = {path: content for path, content in files.items() if path.parts[0] not in in_cells}
    packed = base64.b64encode(zipped(by_name(rest))).decode()
    setup.source = PACKED_SETUP.replace('"LAB", "PACKED"', f'"{lab.name}", "{packed}"')
    setup.metadata.update(cellView="form", jupyter={"source_hidden": True})


def notebook_bytes(cells: list[NotebookNode]) -> bytes:
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    return f"{nbformat.writes(notebook)}\n".encode()


def cell_id(role: str, task: str) -> str:
    return re.sub(r"[^\w-]", "-", f"{role}-{task}", flags=re.ASCII)[:64]


def lab_cells(lab: Lab, files: Files) -> list[NotebookNode]:
    """The handout, with each kind of work below the section that asks for it."""
    sections = _sections(decode_text(files[HANDOUT]))
    *tasks, last = _stub_cells(lab, decode_text(files[Path(f"{lab.name}.py")]))
    written = [last] if last.id == "written_answer" else []
    script = files.get(Path("experiment.py"))
    work = {
        f"| `{next(iter(lab.marks))}(": tasks if written else [*tasks, last],
        "python experiment.py": list(_experiment_cells(lab, decode_text(script))) if script else [],
        "WRITTEN_ANSWER": written,
    }
    below: list[list[NotebookNode]] = [[] for _ in sections]
    place = 0
    for sign, cells in work.items():
        if cells:
            asking = (at for at in range(place, len(sections)) if sign in sections[at])
            place = next(asking, len(sections) - 1)
            below[place] += cells

    cells = []
    for number, section in enumerate(sections):
        text = _with_pictures(_reworded(section, lab), files)
        cells += [new_markdown_cell(text, id=f"handout-{number}"), *below[number]]
    return [
        *cells,
        new_markdown_cell(LAST_LOOK, id="hand-in"),
        new_code_cell("%check", id="self-check"),
    ]


def _sections(handout: str) -> list[str]:
    starts = [found.start() for found in _FENCE_OR_HEADING.finditer(handout) if not found[1]]
    parts = (handout[start:end].strip() for start, end in pairwise([0, *starts, len(handout)]))
    return [part for part in parts if part] or [""]


def _reworded(text: str, lab: Lab) -> str:
    """The handout speaks of files and a terminal."""
    packages = " ".join(STUDENT_PACKAGES)
    for phrase, instead in (
        (r"(?m)^python check\.py (\w+)$", r"%check \1"),
        (r"`python\s+check\.py\s+(\w+)`", r"`%check \1`"),
        (r"`(?:python\s+)?check\.py`", "`%check`"),
        (r"`python\s+experiment\.py`", "the experiment, in the cells below"),
        (r"`python\s+practice\.py\b", "`%practice"),
        (r"(?m)^python check\.py$", "%check"),
        (r"(?m)^python -m pip install -r requirements\.txt$", f"%pip install {packages}"),
        (rf"`{lab.name}\.py`", "this notebook"),
        (r"`experiment\.py`", "the experiment"),
        (r",\s+at\s+the\s+end\s+of\s+your\s+file", " below"),
    ):
        text = re.sub(phrase, instead, text)
    return text


def _with_pictures(text: str, files: Files) -> str:
    def inline(link: re.Match[str]) -> str:
        if not (data := data_url(link[2], files)):
            return link[0]
        # JupyterLab does not show an SVG attachment, but it does show this.
        return f'<img alt="{html.escape(" ".join(link[1].split()))}" src="{data}">'

    return _PICTURE.sub(inline, text)


def _stub_cells(lab: Lab, stub: str) -> Iterator[NotebookNode]:
    rules = (ast.get_docstring(ast.parse(stub)) or "").split("\n\n")[1:]
    if rules := [paragraph for paragraph in rules if "check.py" not in paragraph]:
        yield new_markdown_cell(_reworded("\n\n".join(rules), lab), id="rules")
    yield new_code_cell(f"# {RUN_FIRST}\n{LOAD}", id="setup")
    given = ""
    for node, text in statements(stub):
        task = getattr(node, "name", "")
        is_written = isinstance(node, ast.Assign) and ast.unparse(node).startswith("WRITTEN_ANSWER")
        if task not in lab.marks and not is_written:
            given += text
            continue
        if given:
            yield new_code_cell(given.strip(), id=f"given-{node.lineno}")
            given = ""
        if is_written:
            yield new_code_cell(ast.get_source_segment(stub, node), id="written_answer")
        else:
            heading = f"### `{task}` ({lab.marks[task]:g} mark{'s' * (lab.marks[task] != 1)})"
            yield new_markdown_cell(heading, id=cell_id("about", task))
            yield new_code_cell(text.strip(), id=cell_id("task", task))
            yield new_code_cell(f"%check {task}", id=cell_id("check", task))
    if given:
        yield new_code_cell(given.strip(), id="given-last")


def _experiment_cells(lab: Lab, script: str) -> Iterator[NotebookNode]:
    """One cell for the settings, and one for each part with the helpers just above it."""
    try:
        found = list(statements(script))
    except SyntaxError as error:
        raise UserError(f"{lab.public_dir / 'experiment.py'} does not load: {error}") from None
    code, part = "", 0
    for node, text in found:
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"))):
                pass
            case ast.FunctionDef(decorator_list=[ast.Call(ast.Attribute(attr="part"))]):
                if not part:
                    yield _experiment_cell(code, part)
                    code = ""
                part += 1
                yield _experiment_cell(code + text, part)
                code = ""
            case ast.Import([ast.alias(lab.name)]):
                code += f"{text.rstrip()}  # Your functions, from this notebook.\n"
            case _:
                code += text
    if code:
        yield _experiment_cell(code, part + 1)


def _experiment_cell(code: str, part: int) -> NotebookNode:
    return new_code_cell(f"%%experiment\n{code.strip()}", id=f"experiment-{part}")


def statements(source: str) -> Iterator[tuple[ast.stmt, str]]:
    """Each top-level statement but the docstring, with the comments and blank lines above it."""
    module, lines = ast.parse(source), source.split("\n")
    start = 0
    for number, node in enumerate(module.body):
        assert node.end_lineno
        if number or ast.get_docstring(module) is None:
            yield node, "".join(f"{line}\n" for line in lines[start : node.end_lineno])
        start = node.end_lineno
