import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from autograder.authoring.notebook import lab_cells
from autograder.course.course import Course
from autograder.course.stub import make_stub
from autograder.exports.nbgrader.source import fill_in_master
from autograder.records.store import Store
from tests.depth import some
from tests.notebooks.notebooks import cell, clusterlab, printed, read, run, save, shown

LABS = Course.builtin().labs


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    root = tmp_path_factory.mktemp("releases é")

    def folder(lab):
        if not (root / lab).exists():
            clusterlab("release", lab, "--out", root / lab, "--notebook")
        return root / lab

    return folder


def solved(lab, folder):
    notebook = read(folder / f"{lab.name}.ipynb")
    fill_in_master(lab, notebook.cells)
    return notebook


def grade(lab, notebooks, folder, confinement):
    for student, notebook in notebooks.items():
        save(notebook, folder / "class" / student / f"{lab.name}.ipynb")
    flags = ["--unconfined"] * (confinement == "none")
    clusterlab("grade", lab.name, folder / "class", "--out", folder / "out", "--jobs", 1, *flags)
    return {result.student: result for result in Store(folder / "out").results()}


@pytest.mark.parametrize("lab", some(LABS, 2), ids=lambda lab: lab.name)
def test_a_notebook_goes_from_no_marks_to_all(lab, released, tmp_path, confinement):
    folder = released(lab.name)
    stub = read(folder / f"{lab.name}.ipynb")
    nbformat.validate(stub)
    text = "\n".join(each.source for each in stub.cells)
    assert "](pictures/" not in text
    assert "python experiment.py" not in text
    secret = set(lab.master_source.split("\n")) - set(make_stub(lab).split("\n"))
    code = [each.source for each in stub.cells if each.id.startswith(("task-", "given-"))]
    assert not secret & set("\n".join(code).split("\n"))

    master = solved(lab, folder)
    cell(master, "written_answer").source = 'WRITTEN_ANSWER = """\nTwo groups.\n"""'
    run(master, folder)
    assert f"{len(lab.marks)} of {len(lab.marks)} passed" in printed(cell(master, "self-check"))
    parts = [each for each in master.cells if each.id.startswith("experiment-")]
    assert any("image/png" in shown(part) for part in parts)
    assert not any("not written yet" in printed(part) for part in parts)
    outputs = [output for each in master.cells for output in each.get("outputs", ())]
    assert not [output for output in outputs if output.get("name") == "stderr"]

    results = grade(lab, {"ada": master, "bo": stub}, tmp_path, confinement)
    assert (results["ada"].score, results["bo"].score) == (lab.scheme.max_score, 0)
    assert [r.submission.written_answer for r in results.values()] == ["Two groups.", ""]
    assert {task.outcome for task in results["bo"].tasks.values()} == {"not_started"}
    assert not any(result.flags or result.notes for result in results.values())
    command = [sys.executable, "check.py", tmp_path / "class" / "ada" / f"{lab.name}.ipynb"]
    assert subprocess.run(command, cwd=folder, capture_output=True).returncode == 0


def test_releasing_again_changes_nothing_and_spares_work(released, tmp_path):
    for _ in range(2):
        clusterlab("release", "dbscan", "--out", tmp_path, "--notebook")
    file = tmp_path / "dbscan.ipynb"
    assert file.read_bytes() == (released("dbscan") / "dbscan.ipynb").read_bytes()
    assert "jupyterlab" in (tmp_path / "requirements.txt").read_text(encoding="utf-8")
    file.write_bytes(file.read_bytes().replace(b"YOUR CODE HERE", b"mine"))
    assert "someone's work" in clusterlab(
        "release", "dbscan", "--out", tmp_path, "--notebook", code=1
    )


def test_a_handout_without_the_usual_sections_still_has_every_cell():
    lab = Course.builtin().lab("dbscan")
    files = {
        path.relative_to(lab.public_dir): path.read_bytes() for path in lab.public_dir.glob("*.*")
    }
    usual = [each.id for each in lab_cells(lab, files) if each.cell_type == "code"]
    files[next(path for path in files if path.name == "README.md")] = b"# Hi\r\n```\r\n## no\r\n```"
    cells = lab_cells(lab, files)
    assert cells[0].source == "# Hi\n```\n## no\n```"
    assert [each.id for each in cells if each.cell_type == "code"] == usual


def test_the_experiment_leaves_a_students_names_alone(released, tmp_path, confinement):
    lab, folder = Course.builtin().lab("dbscan"), released("dbscan")
    notebook = solved(lab, folder)
    assert "EPS = " in cell(notebook, "experiment-0").source
    task = cell(notebook, "task-neighbours")
    task.source = "EPS = 0\n" + task.source.replace("<= eps", "<= eps + EPS")
    assert "eps + EPS" in task.source
    assert grade(lab, {"ada": notebook}, tmp_path, confinement)["ada"].score == 20
    assert "5 of 5 passed" in printed(cell(run(notebook, folder), "self-check"))


RIGHT = """\
def neighbours(X, eps):
    return [[j for j, q in enumerate(X) if near(p, q, eps)] for p in X]"""
NEAR = "import math\ndef near(p, q, eps):\n    return math.dist(p, q) <= eps"
STUB = "def neighbours(X, eps):\n    raise NotImplementedError"
PASSED = "neighbours  passed"
#: One after another in a kernel: what is run, and then what the self-check says.
SITTING = {
    "nothing run": ([], "Has the cell that defines it been run"),
    "right": ([NEAR, RIGHT], PASSED),
    "helper changed": ([NEAR.replace("<=", "<")], "known mistake"),
    "two slips": ([RIGHT.replace("if near", "if p[0] <= 3 and near")], "another slip"),
    "earlier cell run again": ([NEAR, RIGHT], PASSED),
    "cell that did not compile": (["def near(p, q, eps:\n    return 0"], PASSED),
    "cell that stopped early": (["1 / 0\ndef near(p, q, eps):\n    return 0"], PASSED),
    "stub run again": ([STUB], "not started"),
    "endless": (["def neighbours(X, eps):\n    while True:\n        pass"], "still running"),
    "ends Python": (["def neighbours(X, eps):\n    import os; os._exit(3)"], "Python stopped"),
    "under a magic": (["%%time\n" + RIGHT], PASSED),
    "decorated": (["import functools\n@functools.wraps(neighbours)\n" + RIGHT], PASSED),
    "helper deleted": ([RIGHT, "del near"], "NameError"),
    "helper in a file": (["from geometry import near"], PASSED),
    "helper that is not text": (["import garbled"], "Save it as UTF-8"),
}


@pytest.fixture(scope="module")
def sitting(released):
    folder = released("dbscan")
    (folder / "geometry.py").write_text(NEAR, encoding="utf-8")
    (folder / "garbled.py").write_bytes(b"\x81\x8d\x90")
    checks = {name: new_code_cell("%check neighbours") for name in SITTING}
    checks["misspelt"] = new_code_cell("%check neighbors")
    cells = [cell(read(folder / "dbscan.ipynb"), "setup"), checks["misspelt"]]
    for name, (sources, _) in SITTING.items():
        cells += [*map(new_code_cell, sources), checks[name]]
    notebook = run(new_notebook(cells=cells), folder, allow_errors=True)
    return {name: cell(notebook, check.id) for name, check in checks.items()}


@pytest.mark.parametrize("step", SITTING)
def test_the_self_check_follows_the_kernel(sitting, step):
    assert SITTING[step][1] in printed(sitting[step])


def test_a_wrong_answer_is_told_and_drawn(sitting):
    assert "A valid answer" in printed(sitting["helper changed"])
    assert ">     return math.dist(p, q) < eps" in printed(sitting["helper changed"])
    assert "<=" not in printed(sitting["helper changed"])
    assert shown(sitting["two slips"]) == ["image/svg+xml"] * 2
    assert shown(sitting["helper changed"]) == ["image/svg+xml"]
    assert "The tasks are: neighbours" in printed(sitting["misspelt"])


def test_the_untouched_notebook_runs_without_an_error(released):
    notebook = run(read(released("dbscan") / "dbscan.ipynb"), released("dbscan"))
    assert "0 of 5 passed" in printed(cell(notebook, "self-check"))
    assert "not written yet" in printed(cell(notebook, "experiment-1"))
