"""A course that 0.1 made works as it is, though its labs import from all over the engine."""

import subprocess
import sys

import pytest

from autograder.course.course import Course
from autograder.grading.answer_key import AnswerKey
from autograder.grading.grader import Grader
from autograder.grading.lab_sandbox import sandbox_for
from autograder.records.submission import Submission
from autograder.viva.validate import bank_problems
from tests.depth import some
from tests.engine.kits import first_course
from tests.engine.work import clusterlab, scores, write_class
from tests.outputs.commands import contents, run

LABS = ["distances", "agglomeration", "tree_cutting", "dbscan", "comparing", "divisive", "pruning"]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return Course(first_course(tmp_path_factory.mktemp("first")))


@pytest.mark.parametrize("name", some(LABS, 3))
def test_every_lab_marks_its_master_and_is_released(first, name, tmp_path):
    lab = first.lab(name)
    with (
        sandbox_for(lab, "none").launcher() as launcher,
        Grader(AnswerKey(lab), launcher) as grader,
    ):
        result = grader.grade(Submission("ada", source=lab.master_source), explain=False)
    assert (result.fault, result.score) == ("", 20)
    assert bank_problems(lab) == []
    run("release", name, "--out", tmp_path, "--course", first.root)
    assert "YOUR CODE HERE" in (tmp_path / f"{name}.py").read_text(encoding="utf-8")


def test_a_lab_is_handed_out_graded_and_examined(first, tmp_path, confinement):
    def succeed(*arguments):
        done = clusterlab(*arguments, cwd=first.root, env={"PYTHONDONTWRITEBYTECODE": "1"})
        assert done.returncode == 0, done.stderr

    before, master = contents(first.root), first.lab("dbscan").master_source
    release, marks, viva = (tmp_path / name for name in ("release", "marks", "viva"))
    succeed("release", "dbscan", "--out", release)
    stub = (release / "dbscan.py").read_text(encoding="utf-8")
    for source, passes in ((stub, False), (master, True)):
        (release / "dbscan.py").write_text(source, encoding="utf-8")
        check = subprocess.run([sys.executable, "check.py"], cwd=release, capture_output=True)
        assert (check.returncode == 0, check.stderr) == (passes, b"")

    slip = master.replace("<= eps", "< eps")
    work = write_class(tmp_path / "in", {"ada": master, "bo": slip, "cy": stub})
    options = ["--unconfined"] * (confinement == "none")
    succeed("grade", "dbscan", work, "--out", marks, *options)
    given = {student: float(score) for student, score in scores(marks).items()}
    assert given["ada"] == 20 > given["bo"] > given["cy"] == 0
    assert "exactly eps is left outside" in (marks / "feedback/bo.html").read_text("utf-8")

    succeed("viva", "dbscan", "--results", marks, "--out", viva, *options)
    assert {page.stem for page in (viva / "for-students").glob("*.html")} >= set(given)
    assert contents(first.root) == before
