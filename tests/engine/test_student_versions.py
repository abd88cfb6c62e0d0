"""The self-check on other versions than the grader's.

CLUSTERLAB_OLD_PYTHON names the Python of a student's environment. `.ci/run` builds one.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from autograder.authoring.release import release_files, write_release
from autograder.checks.release import VERSIONS_FILE, Release
from autograder.course.course import Course
from autograder.grading.answer_key import AnswerKey
from autograder.sandbox import versions
from autograder.source import statements
from tests.depth import some
from tests.engine.work import starting

ROOT = Path(__file__).parents[2]
COURSE = Course.builtin()
MASTER = COURSE.lab("distances").master_source
OLD = os.environ.get("CLUSTERLAB_OLD_PYTHON", "")
needs_old = pytest.mark.skipif(not OLD, reason="CLUSTERLAB_OLD_PYTHON names no older environment")
SHIPPED = {
    "Colab": "charset-normalizer 3.4.9, click 8.5.0, matplotlib 3.10.0, numpy 2.0.2, "
    "pandas 2.2.3, pytest 8.4.2",
    "Anaconda": "charset-normalizer 3.3.2, click 8.1.8, matplotlib 3.10.0, numpy 2.1.3, "
    "pandas 2.2.3, pytest 8.3.4",
}
#: docs/versions.md lists these.
STILL_DIFFER = {"pickle.loads(pickle.dumps(t)).dtypes.astype(str)", "np.reshape(X, newshape=4)"}
IN_IPYTHON = """
import sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in ("%reload_ext autograder.student.in_notebook", *sys.argv[1:]):
    shell.run_cell(cell, store_history=True)
"""


def released(name, folder):
    lab = COURSE.lab(name)
    write_release(lab, release_files(AnswerKey(lab)), folder)
    return folder


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    return released("distances", tmp_path_factory.mktemp("release"))


@pytest.fixture
def release(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "lab")


def run(python, folder, *arguments, source=None, path="", **options):
    if source:
        (folder / "distances.py").write_text(source, encoding="utf-8")
    env = {**os.environ, "PYTHONPATH": str(path), "IPYTHONDIR": str(folder / "output")}
    options |= {"cwd": folder, "env": env, "capture_output": True, "encoding": "utf-8"}
    return subprocess.run([python, *arguments], **options)


def pretend_installed(folder, name, version):
    info = folder / f"{name}-{version}.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    return info


def test_only_a_release_records_the_graders_versions(pristine):
    recorded = Release(pristine).read(VERSIONS_FILE)["versions"]
    assert recorded["pandas"] == sys.modules["pandas"].__version__
    assert not any((lab.public_dir / VERSIONS_FILE).exists() for lab in COURSE.labs)
    for folder in (pristine, COURSE.lab("distances").public_dir):
        assert Release(folder).grader_record == Release(folder).versions_note == ""


@pytest.mark.parametrize("place", SHIPPED)
def test_the_requirements_ask_for_nothing_newer_than_is_shipped(pristine, place):
    has = dict(map(str.split, SHIPPED[place].split(",")))
    for wanted in map(Requirement, (pristine / "requirements.txt").read_text().split()):
        assert has[wanted.name] in wanted.specifier


@pytest.mark.parametrize(
    "command", [["check.py"], ["-m", "pytest"], ["-c", IN_IPYTHON, "%check"]], ids=lambda c: c[0]
)
def test_packages_that_are_too_old_get_one_plain_message(release, tmp_path, command):
    pretend_installed(tmp_path / "site", "numpy", "1.26.4")
    pretend_installed(tmp_path / "site", "pandas", "2.1.4")
    told = run(sys.executable, release, *command, path=tmp_path / "site")
    assert "numpy 1.26.4 is too old" in told.stderr
    assert 'pip install "numpy>=2.0" "pandas>=2.2"' in told.stderr
    assert "Traceback" not in told.stdout + told.stderr and "passed" not in told.stdout


def test_an_old_python_is_told_so(monkeypatch):
    monkeypatch.setattr(versions, "OLDEST_PYTHON", (4, 0))
    assert "needs Python" in versions.shortfall()


@pytest.mark.parametrize("python", [sys.executable, pytest.param(OLD, marks=needs_old)])
def test_no_installed_plugin_is_loaded(release, tmp_path, python):
    info = pretend_installed(tmp_path / "site", "meddler", "1.0")
    (info / "entry_points.txt").write_text("[pytest11]\nmeddler = meddler\n")
    (tmp_path / "site/meddler.py").write_text("raise SystemExit('loaded')")
    assert run(python, release, "check.py", source=MASTER, path=tmp_path / "site").returncode == 0


@pytest.mark.parametrize("spawn", ["", "1"])
def test_a_name_that_the_grader_lacks_is_missing(release, monkeypatch, spawn):
    monkeypatch.setenv("CLUSTERLAB_SPAWN", spawn)
    record = Release(release).read(VERSIONS_FILE)
    record["versions"]["Python"] = "3.10.0"
    record["names"]["math"] = record["names"]["math"].replace(" cbrt ", " ")
    (release / VERSIONS_FILE).write_text(json.dumps(record))
    source = starting("min_max", "import math\nmath.cbrt(8)", MASTER)
    told = run(sys.executable, release, "check.py", source=source).stdout
    assert "the grader's math has no attribute 'cbrt'" in told
    assert "Grading has Python 3.10.0" in told
    debugged = run(sys.executable, release, "check.py", "min_max", "--debug", input="c\nq\n")
    assert "has no attribute 'cbrt'" in debugged.stderr


def test_newer_syntax_spoils_only_its_function(monkeypatch):
    monkeypatch.setattr(statements, "older_python", (3, 9))
    source = "def new(x):\n    match x:\n        case 1: pass\n\ndef old(x):\n    return x\n"
    sound, (broken,) = statements.split(source, "student.py")
    assert [statement.name for statement in sound] == ["old"]
    assert broken.name == "new" and "grading uses Python 3.9" in broken.message


@needs_old
def test_idioms_end_as_they_do_in_grading(pristine):
    real, imitated = (
        json.loads(run(python, ROOT, "-m", "tests.engine.idioms", *record).stdout)
        for python, *record in ([sys.executable], [OLD, pristine / VERSIONS_FILE])
    )
    differing = {idiom for idiom in real if real[idiom] != imitated[idiom]} - STILL_DIFFER
    assert {idiom: (real[idiom], imitated[idiom]) for idiom in differing} == {}


@needs_old
@pytest.mark.parametrize(
    "code",
    [
        "return [c for c in table if table[c].dtype != object]",
        "return [c for c in table if np.issubdtype(table[c].dtype, np.number)]",
        "import warnings\nwarnings.filterwarnings('ignore')\nint(np.array([1]))",
        'f"{"text"}"',
    ],
)
def test_every_way_of_checking_agrees_with_the_grader(release, code):
    source = starting("numeric_columns", code, MASTER)
    passes = run(sys.executable, release, "check.py", source=source).returncode == 0
    assert ("numeric_columns  failed" in run(OLD, release, "check.py").stdout) != passes
    assert run(OLD, release, "-m", "pytest").returncode == int(not passes)


@needs_old
def test_the_notebook_agrees_with_the_grader(release):
    if run(OLD, release, "-c", "import IPython").returncode:
        pytest.skip("that environment has no IPython")
    wrong = "def numeric_columns(table):\n    return [c for c in table if table[c].dtype != object]"
    assert "not started" not in (
        told := run(OLD, release, "-c", IN_IPYTHON, MASTER, "%check").stdout
    )
    assert "The hidden tests try" in told
    told = run(OLD, release, "-c", IN_IPYTHON, wrong, "%check numeric_columns").stdout
    assert "numeric_columns  failed" in told and "Grading has" in told


@needs_old
@pytest.mark.parametrize("name", some([lab.name for lab in COURSE.labs], 2))
def test_right_answers_pass_and_the_experiment_runs(name, tmp_path):
    folder = released(name, tmp_path)
    solutions = sorted((ROOT / "tests/labs" / name / "correct").glob("*.py"))
    assert solutions
    for solution in solutions:
        shutil.copy(solution, folder / f"{name}.py")
        checked = run(OLD, folder, "check.py")
        assert checked.returncode == 0, (solution.name, checked.stdout, checked.stderr)
    experiment = run(OLD, folder, "experiment.py")
    assert experiment.returncode == 0, experiment.stderr
