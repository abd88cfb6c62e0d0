"""The notebook without its folder, as in Colab, and answers typed as prose."""

import copy
import json
import os
import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.course.course import Course
from autograder.exports.nbgrader.source import fill_in_master
from autograder.source.notebook import read_notebook
from autograder.source.written import GIVEN, written_answer
from tests.notebooks.notebooks import cell, clusterlab, printed, read, run, shown

ANSWER = "With eps = 0.15 there's a junior and a senior group."


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    clusterlab("release", "dbscan", "--out", folder, "--notebook")
    return folder


@pytest.fixture
def notebook(release):
    return read(release / "dbscan.ipynb")


def test_it_checks_experiments_and_drills_in_an_empty_folder(notebook, tmp_path):
    fill_in_master(Course.builtin().lab("dbscan"), notebook.cells)
    drill = "import builtins; builtins.input = lambda prompt: ''\n%practice --count 2 --seed 1"
    notebook.cells += [
        new_code_cell(drill, id="drill"),
        new_code_cell("%practice --count none", id="misused"),
        new_code_cell("import autograder; print(autograder.__file__)", id="where"),
    ]
    run(notebook, tmp_path)
    assert "5 of 5 passed" in printed(cell(notebook, "self-check"))
    assert "image/png" in shown(cell(notebook, "experiment-1"))
    assert "Question 2 of 2" in printed(cell(notebook, "drill"))
    assert "'none' is not a valid" in printed(cell(notebook, "misused"))
    # Not the copy that is installed for these tests.
    assert f"{os.sep}clusterlab-" in printed(cell(notebook, "where"))
    assert list(tmp_path.iterdir()) == []


def test_it_does_not_take_another_labs_folder_for_its_own(notebook, tmp_path):
    clusterlab("release", "distances", "--out", tmp_path)
    cells = [cell(notebook, "setup"), cell(notebook, "self-check")]
    assert "neighbours" in printed(run(new_notebook(cells=cells), tmp_path).cells[1])


def test_it_runs_alone_on_the_versions_that_colab_has(notebook, tmp_path):
    if not (python := os.environ.get("CLUSTERLAB_OLD_PYTHON")):
        pytest.skip("CLUSTERLAB_OLD_PYTHON names no Python with older packages")
    fill_in_master(Course.builtin().lab("dbscan"), notebook.cells)
    wanted = ("setup", "given-", "task-", "self-check")
    sources = [each.source for each in notebook.cells if each.id.startswith(wanted)]
    shell = (
        "import json, sys; from IPython import InteractiveShell as I\n"
        "for source in json.load(sys.stdin): I.instance().run_cell(source, store_history=True)"
    )
    environment = os.environ | {"IPYTHONDIR": str(tmp_path)}
    options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
    done = subprocess.run([python, "-c", shell], input=json.dumps(sources), **options)
    assert "5 of 5 passed" in done.stdout, done.stdout + done.stderr


def test_grading_reads_none_of_the_packed_release_but_all_that_is_added_to_its_cell(notebook):
    setup = cell(notebook, "setup")
    setup.source += "\n\ndef near(p, q):\n    return p == q"
    source = read_notebook(json.dumps(notebook)).source
    assert "zipfile" not in source and max(map(len, source.split("\n"))) < 200
    first = source.split("\n")[1:]
    assert first.index("def near(p, q):") == setup.source.split("\n").index("def near(p, q):")


def place(notebook, id):
    return notebook.cells.index(cell(notebook, id))


def adding(id, offset, text=ANSWER):
    return lambda book: book.cells.insert(place(book, id) + offset, new_markdown_cell(text))


def in_the_questions_cell(notebook):
    notebook.cells[place(notebook, "written_answer") - 1].source += f"\n\n{ANSWER}"


def in_place_of_the_code_cell(text):
    def edit(notebook):
        notebook.cells[place(notebook, "written_answer")] = new_markdown_cell(text)

    return edit


WAYS = {
    "above the code cell": adding("written_answer", 0),
    "below the code cell": adding("written_answer", 1),
    "at the very end": adding("self-check", 1),
    "in the question's cell": in_the_questions_cell,
    "in place of the code cell": in_place_of_the_code_cell(ANSWER),
    "code cell made Markdown": in_place_of_the_code_cell(f'WRITTEN_ANSWER = """\n{ANSWER}\n"""'),
}


def answer_in(notebook, ids=True, marks=True):
    notebook = copy.deepcopy(notebook)
    for each in notebook.cells:
        each.id = each.id if ids else "x"
        each.source = each.source if marks else each.source.replace(GIVEN, "")
    return written_answer(read_notebook(json.dumps(notebook)))


@pytest.mark.parametrize("way", WAYS)
def test_an_answer_in_markdown_is_found(notebook, way):
    WAYS[way](notebook)
    assert answer_in(notebook) == answer_in(notebook, ids=False) == ANSWER
    assert answer_in(notebook, marks=False) == ANSWER


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("marks", [True, False])
def test_neither_the_handout_nor_an_earlier_note_is_an_answer(notebook, ids, marks):
    adding("check-dbscan", 1, "Note to self: ask about border points.")(notebook)
    assert answer_in(notebook, ids, marks) == ""


def test_both_places_are_read_but_not_notes_further_down(notebook):
    cell(notebook, "written_answer").source = 'WRITTEN_ANSWER = "See below."'
    adding("written_answer", 1, f"## Why 0.15\n{ANSWER}")(notebook)
    adding("self-check", 1, "Revise for the viva.")(notebook)
    assert answer_in(notebook) == f"See below.\n\n## Why 0.15\n{ANSWER}"


def test_check_py_takes_the_notebook(release):
    command = [sys.executable, "check.py", "dbscan.ipynb"]
    output = subprocess.run(command, cwd=release, capture_output=True, text=True).stdout
    assert "0 of 5 passed" in output and "Also in your file" not in output
