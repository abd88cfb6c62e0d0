"""The real nbgrader, run on an exported course."""

import csv
import multiprocessing
import os
import shutil
import sys
from copy import deepcopy
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from autograder.course.course import Course
from autograder.course.stub import make_stub
from autograder.exports.nbgrader.source import CONFIG_LINES
from autograder.records.store import Store
from autograder.sandbox.launcher import can_fork
from tests.depth import some
from tests.notebooks.notebooks import cell, clusterlab, printed, read, save

api = pytest.importorskip("nbgrader.api")
app = pytest.importorskip("nbgrader.apps.nbgraderapp")

LABS = Course.builtin().labs
ANSWER = "Two groups, and three unusual people."


def nbgrader(root, *arguments, code=0):
    """nbgrader's command. It is forked where it can be, as importing it takes seconds."""
    context = multiprocessing.get_context("fork" if can_fork() else "spawn")
    process = context.Process(target=run_nbgrader, args=(root, arguments))
    process.start()
    process.join()
    said = (root / "log.txt").read_text(encoding="utf-8")
    assert process.exitcode == code, said[-3000:]
    return said


def run_nbgrader(root, arguments):
    os.chdir(root)
    # nbgrader looks for alembic on the PATH.
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    sys.stdout = sys.stderr = Path("log.txt").open("w", buffering=1, encoding="utf-8")  # noqa: SIM115
    for stream in (1, 2):
        os.dup2(sys.stdout.fileno(), stream)
    sys.modules["nbgrader.validator"].Validator.stream = sys.stdout
    sys.argv = ["nbgrader", *arguments]
    app.main()


def autograde(root, confinement, *arguments, code=0):
    flag = f"--MarkLab.unconfined={confinement == 'none'}"
    return nbgrader(root, "autograde", *arguments, flag, code=code)


def grade(root, out, confinement):
    flags = ["--unconfined"] * (confinement == "none")
    course = root / "clusterlab" / "dbscan"
    clusterlab("grade", "dbscan", root / "submitted", "--out", out, "--course", course, *flags)
    return Store(out)


def hand_in(root, student, notebook, lab="dbscan"):
    save(notebook, root / "submitted" / student / lab / f"{lab}.ipynb")


def book(root):
    return api.Gradebook(f"sqlite:///{root / 'gradebook.db'}")


def grades(root, student, field="score"):
    with book(root) as gradebook:
        notebook = gradebook.find_submission_notebook("dbscan", "dbscan", student)
        return {grade.name: getattr(grade, field) for grade in notebook.grades}


def exported(root):
    nbgrader(root, "export")
    with (root / "grades.csv").open(encoding="utf-8") as file:
        return {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def collected(tmp_path_factory):
    """A course whose students have handed in."""
    root = tmp_path_factory.mktemp("course é")
    clusterlab("export", "nbgrader", "dbscan", "--out", root)
    nbgrader(root, "generate_assignment", "dbscan")
    stub = read(root / "release" / "dbscan" / "dbscan.ipynb")
    master = deepcopy(stub)
    for each in read(root / "source" / "dbscan" / "dbscan.ipynb").cells:
        if each.id.startswith("task-"):
            cell(master, each.id).source = each.source
    cell(master, "written_answer").source = ANSWER

    faulty = deepcopy(stub)
    cell(faulty, "task-neighbours").source = (
        "def neighbours(X, eps):\n    print('<script>alert(1)</script>')\n"
        "    return [[j for j, q in enumerate(X) if np.linalg.norm(p - q) < eps] for p in X]"
    )
    awkward = deepcopy(master)
    awkward.cells.remove(cell(awkward, "check-dbscan"))
    cell(awkward, "check-neighbours").source = "99"
    cell(awkward, "check-k_distances").metadata.nbgrader.points = 50
    cell(awkward, "check-point_kinds").metadata.nbgrader = {"grade": "perhaps"}
    for name in ("task-dbscan", "check-parameter_grid", "written_answer"):
        awkward.cells.append(deepcopy(cell(stub, name)))
        awkward.cells[-1].id = f"copy-{name}"
    scratch = ["while True: pass", "exit()", "import sys; print('x', file=sys.stderr)", "def ("]
    awkward.cells[3:3] = map(new_code_cell, scratch)
    stripped = deepcopy(master)
    for number, each in enumerate(stripped.cells):
        each.metadata, each.id = {}, f"cell{number}"

    notebooks = {"ada": master, "bo": stub, "cy": faulty, "di": awkward, "ed": stripped}
    for student, notebook in notebooks.items():
        hand_in(root, student, notebook)
    shutil.copytree(root / "release" / "dbscan", root / "submitted/bo/dbscan", dirs_exist_ok=True)
    (root / "submitted/ada/dbscan/timestamp.txt").write_bytes(b"2026-03-02 12:00:00 UTC")
    return root


@pytest.fixture
def course(collected, tmp_path):
    return shutil.copytree(collected, tmp_path / "course")


@pytest.fixture(scope="module")
def graded(collected, tmp_path_factory, confinement):
    return grade(collected, tmp_path_factory.mktemp("marks"), confinement)


@pytest.fixture
def results(graded, tmp_path):
    return shutil.copytree(graded.root, tmp_path / "marks")


def test_autograde_gives_the_marks_of_grade(course, graded, confinement):
    autograde(course, confinement, "dbscan")
    scores = {result.student: result.score for result in graded.results()}
    assert 0 < scores["cy"] < 3
    assert scores == {"ada": 20, "bo": 0, "cy": scores["cy"], "di": 20, "ed": 20}
    assert exported(course) == scores
    for result in graded.results():
        marks = {f"check-{name}": task.score for name, task in result.tasks.items()}
        assert grades(course, result.student) == marks | {"written_answer": 0}
    to_mark = [s for s in scores if grades(course, s, "needs_manual_grade")["written_answer"]]
    assert to_mark == ["ada", "di", "ed"]

    nbgrader(course, "generate_feedback", "dbscan")
    page = (course / "feedback/cy/dbscan/dbscan.html").read_text(encoding="utf-8")
    assert graded.result("cy").mistakes[0].name in page
    assert "<script>alert" not in page
    assert ANSWER in (course / "feedback/di/dbscan/dbscan.html").read_text(encoding="utf-8")
    for student in ("bo", "cy"):
        assert_no_secret(Course.builtin().lab("dbscan"), course / "feedback" / student)
        assert_no_secret(Course.builtin().lab("dbscan"), course / "autograded" / student)


def assert_no_secret(lab, folder):
    files = [file for file in folder.rglob("*") if file.is_file()]
    assert not [file for file in files if "hidden" in file.name or file.name == "course.toml"]
    text = "".join(file.read_text(encoding="utf-8", errors="replace") for file in files)
    public = make_stub(lab) + "".join(
        file.read_text(encoding="utf-8")
        for file in (*lab.public_dir.rglob("*.py"), *(lab.course.root / "autograder").rglob("*.py"))
    )
    tests = (lab.secret_dir / "test_hidden.py").read_text(encoding="utf-8")
    lines = [line.strip() for line in (lab.master_source + tests).split("\n")]
    secrets = [line for line in lines if len(line) > 30 and line not in public]
    assert secrets
    assert not [line for line in secrets if line in text]


@pytest.fixture(scope="module")
def every_lab(tmp_path_factory, confinement):
    root = tmp_path_factory.mktemp("all")
    clusterlab("export", "nbgrader", "--out", root)
    nbgrader(root, "generate_assignment", "*")
    for lab in LABS:
        hand_in(root, "ada", read(root / "source" / lab.name / f"{lab.name}.ipynb"), lab.name)
    autograde(root, confinement, "*")
    return root


@pytest.mark.parametrize("lab", some(LABS, 2), ids=lambda lab: lab.name)
def test_each_lab_is_released_without_secrets_and_marks_its_master(lab, every_lab):
    assert_no_secret(lab, every_lab / "release" / lab.name)
    with book(every_lab) as gradebook:
        submission = gradebook.find_submission(lab.name, "ada")
        assert submission.score == lab.scheme.max_score
        assert submission.max_score == lab.scheme.max_score + lab.settings.written.marks


def test_validate_runs_the_public_tests(course):
    assert "Success" in nbgrader(course, "validate", "source/dbscan/dbscan.ipynb")
    shutil.copy(course / "submitted/cy/dbscan/dbscan.ipynb", course / "release/dbscan")
    report = nbgrader(course, "validate", "release/dbscan/dbscan.ipynb")
    assert "VALIDATION FAILED ON 6 CELL" in report
    assert "known mistake" in report


def test_a_fault_of_the_graders_is_no_mark(course, confinement):
    with (course / "clusterlab/dbscan/solutions/04_dbscan/test_hidden.py").open("ab") as tests:
        tests.write(b"\n@pytest.mark.task('dbscan')\ndef test_broken(student):\n    1 / 0\n")
    log = autograde(course, confinement, "dbscan", "--student", "ada", code=1)
    assert "ada has no mark. Grader fault" in log
    assert set(grades(course, "ada", "auto_score").values()) == {None}
    assert all(grades(course, "ada", "needs_manual_grade").values())


def test_a_course_in_use_keeps_its_config_and_other_assignments(course, confinement):
    config = course / "nbgrader_config.py"
    config.write_bytes(b"c.Execute.timeout = 20\n")
    before = (course / "gradebook.db").read_bytes()
    assert "use_clusterlab(" in clusterlab("export", "nbgrader", "dbscan", "--out", course)
    assert config.read_bytes() == b"c.Execute.timeout = 20\n"
    assert (course / "gradebook.db").read_bytes() == before

    log = nbgrader(course, "autograde", "dbscan", "--student", "ada", code=1)
    assert "must call use_clusterlab" in log
    assert set(grades(course, "ada", "auto_score").values()) == {None}

    config.write_bytes(config.read_bytes() + CONFIG_LINES.encode())
    other = read(course / "source/dbscan/dbscan.ipynb")
    other.cells = [cell(other, "check-dbscan")]
    other.cells[0].source = "print('in a kernel'); 2.5"
    save(other, course / "source/other/other.ipynb")
    nbgrader(course, "generate_assignment", "other")
    hand_in(course, "ada", read(course / "release/other/other.ipynb"), "other")
    autograde(course, confinement, "other")
    assert "in a kernel" in printed(read(course / "autograded/ada/other/other.ipynb").cells[0])


def test_an_edited_assignment_is_not_replaced(course):
    file = course / "source/dbscan/dbscan.ipynb"
    edited = file.read_bytes().replace(b"DBSCAN", b"Density")
    file.write_bytes(edited)
    assert "Nothing was written" in clusterlab(
        "export", "nbgrader", "dbscan", "--out", course, code=1
    )
    assert file.read_bytes() == edited


def send(results, course, *options, code=0):
    arguments = ["--results", results, "--gradebook", course, *options]
    return clusterlab("export", "nbgrader-marks", *arguments, code=code)


def type_marks(results, *rows):
    lines = ["student,written,viva,override,reason", *rows]
    (results / "marks.csv").write_text("\n".join(lines), encoding="utf-8")


def test_marks_go_into_the_gradebook(course, results, graded):
    type_marks(results, "ada,3,,,", "bo,,,7.77,Marked on paper")
    assert "Written answer not marked yet" in send(results, course)
    cy = graded.result("cy").score
    totals = [sum(grades(course, student).values()) for student in ("ada", "bo", "cy", "di")]
    assert totals == pytest.approx([23, 7.77, cy, 20])
    assert grades(course, "di", "needs_manual_grade")["written_answer"]
    assert grades(course, "di", "manual_score")["written_answer"] is None

    type_marks(results, "ada,2,,,", "bo,,,,")
    assert "by hand" not in send(results, course)
    assert [sum(grades(course, student).values()) for student in ("ada", "bo")] == [22, 0]


def test_a_mark_given_in_nbgrader_stays(course, results):
    type_marks(results, "ada,3,,,")
    send(results, course)
    with book(course) as gradebook:
        for student, name in (("ada", "written_answer"), ("di", "written_answer")):
            gradebook.find_grade(name, "dbscan", "dbscan", student).manual_score = 1
        gradebook.find_grade("check-dbscan", "dbscan", "dbscan", "bo").manual_score = 4
        gradebook.db.commit()

    def totals():
        return [sum(grades(course, student).values()) for student in ("ada", "bo", "di")]

    said = send(results, course)
    assert "ada, written_answer: 1 there, 3 here" in said
    assert "bo, check-dbscan: 4 there, 0 here" in said
    assert totals() == [21, 4, 21]
    send(results, course, "--overwrite")
    assert totals() == [23, 0, 21]


def test_lateness_absence_and_strangers(course, tmp_path, confinement):
    (course / "submitted/fi/dbscan").mkdir(parents=True)
    (course / "submitted/fi/dbscan/notes.pdf").write_bytes(b"%PDF")
    flags = ["--unconfined"] * (confinement == "none")
    late = ["--deadline", "2026-03-02 09:00 UTC", "--late-penalty", "10%"]
    clusterlab("grade", "dbscan", course / "submitted", "--out", tmp_path / "out", *late, *flags)
    shutil.rmtree(course / "submitted/cy")
    said = send(tmp_path / "out", course)
    assert "fi: no_file" in said
    assert "no student with this id (1):\n  cy" in said
    with book(course) as gradebook:
        submissions = {each.student.id: each for each in gradebook.assignment_submissions("dbscan")}
        assert sorted(submissions) == ["ada", "bo", "di", "ed"]
        assert (submissions["ada"].score, submissions["ada"].late_submission_penalty) == (20, 2)

    (tmp_path / "out" / "late.json").unlink()
    for rows, mark in ((["fi,,,20,Sent by email"], 8), (["fi,,,,"], None)):
        type_marks(tmp_path / "out", *rows)
        send(tmp_path / "out", course)
        assert grades(course, "fi", "manual_score")["check-dbscan"] == mark
    with book(course) as gradebook:
        assert gradebook.find_submission("dbscan", "ada").late_submission_penalty == 0


def test_marks_need_a_gradebook_that_fits(course, results, tmp_path):
    assert "generate_assignment" in send(results, tmp_path, code=1)
    assert not (tmp_path / "gradebook.db").exists()
    with book(course) as gradebook:
        gradebook.find_grade_cell("check-dbscan", "dbscan", "dbscan").max_score = 5
        gradebook.db.commit()
    assert "disagree on what check-dbscan" in send(results, course, code=1)
    (course / "gradebook.db").write_bytes(b"not a database" * 100)
    assert "cannot be written" in send(results, course, code=1)


def test_without_nbgrader_the_message_says_so(course, results, monkeypatch):
    monkeypatch.setitem(sys.modules, "nbgrader", None)
    assert "nbgrader is not installed" in send(results, course, code=1)


def test_a_lab_without_one_task_or_a_question(tmp_path, confinement):
    clusterlab("init", tmp_path / "ours")
    settings = tmp_path / "ours/solutions/04_dbscan/lab.toml"
    text = settings.read_text(encoding="utf-8").partition("[written]")[0]
    settings.write_text(text.replace("point_kinds = 3", "point_kinds = 0"), encoding="utf-8")
    root = tmp_path / "course"
    clusterlab("export", "nbgrader", "dbscan", "--out", root, "--course", tmp_path / "ours")
    nbgrader(root, "generate_assignment", "dbscan")
    released = b"".join(file.read_bytes() for file in (root / "release").rglob("*.*"))
    assert Course(tmp_path / "ours").secret.encode() not in released
    assert b"def point_kinds" not in (root / "release/dbscan/dbscan.ipynb").read_bytes()

    shutil.copytree(root / "source/dbscan", root / "submitted/ada/dbscan")
    send(grade(root, tmp_path / "marks", confinement).root, root)
    assert exported(root) == {"ada": 17}
