"""The zip, unpacked into Gradescope's layout and run as Gradescope runs it."""

import errno
import html
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import numpy as np
import pytest

from autograder.course.course import Course
from autograder.course.stub import make_stub
from autograder.records.store import Store
from autograder.sandbox.launcher import can_fork
from tests.depth import some
from tests.labs.solutions import remade
from tests.notebooks.notebooks import clusterlab

pytestmark = pytest.mark.skipif(not can_fork(), reason="Gradescope runs Linux")

LABS = Course.builtin().labs
DBSCAN = Course.builtin().lab("dbscan")
NO_LANDLOCK = ("landlock_create_ruleset",)


def is_open_to_all(path):
    return all(folder.stat().st_mode & 0o001 for folder in Path(path).resolve().parents)


@pytest.fixture(scope="module")
def public():
    """pytest's own folders are closed to other users, which would prove nothing about ours."""
    with tempfile.TemporaryDirectory(prefix="gradescope é ") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def no_landlock(public):
    """How to run where the kernel has no Landlock."""
    if os.geteuid() != 0 or not is_open_to_all(np.__file__):
        pytest.skip("this needs root, and packages that an ordinary user can read")
    stdlib = Path(sysconfig.get_path("stdlib"))
    if is_open_to_all(stdlib / "os.py"):
        return {"without": NO_LANDLOCK}
    copy = public / "python" / stdlib.relative_to(sys.base_prefix)
    unused = shutil.ignore_patterns("site-packages", "test", "config-*", "__pycache__", "idlelib")
    shutil.copytree(stdlib, copy, ignore=unused)
    return {"without": NO_LANDLOCK, "PYTHONHOME": str(public / "python")}


@pytest.fixture(params=["landlock", "user"])
def kernel(request):
    return request.getfixturevalue("no_landlock") if request.param == "user" else {}


@pytest.fixture
def unpack(public):
    def unpacked(lab="dbscan", *options):
        root = Path(tempfile.mkdtemp(dir=public))
        root.chmod(0o755)
        clusterlab("export", "gradescope", lab, "--out", root / "autograder.zip", *options)
        with zipfile.ZipFile(root / "autograder.zip") as archive:
            for entry in archive.infolist():
                os.chmod(archive.extract(entry, root / "source"), entry.external_attr >> 16)
        shutil.copy(root / "source" / "run_autograder", root)
        (root / "submission").mkdir()
        (root / "results").mkdir()
        (root / "results").chmod(0o777)
        return root

    return unpacked


def run(root, files, without=(), code=0, **variables):
    """`without` names system calls that this kernel is to lack."""

    def remove_calls():
        import pyseccomp

        rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        for name in without:
            only_seccomp = [pyseccomp.Arg(0, pyseccomp.EQ, 22)] * (name == "prctl")
            rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), name, *only_seccomp)
        rules.load()

    for name, text in files.items():
        (root / "submission" / name).parent.mkdir(exist_ok=True)
        (root / "submission" / name).write_text(text, encoding="utf-8")
    home = {"CLUSTERLAB_HOME": str(root / "absent"), "LC_ALL": "C"}
    path = os.pathsep.join([os.path.dirname(sys.executable), os.defpath])
    done = subprocess.run(
        [root / "run_autograder"],
        cwd=root,
        env={"PATH": path, **home, **variables},
        preexec_fn=remove_calls,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == code, done.stderr
    return json.loads((root / "results" / "results.json").read_bytes()), done.stdout + done.stderr


def edit(file, old, new):
    assert old in file.read_text(encoding="utf-8")
    file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


@pytest.mark.parametrize("lab", some(LABS, 3), ids=lambda lab: lab.name)
def test_the_master_gets_full_marks_from_what_the_zip_installs(lab, unpack):
    root = unpack(lab.name)
    results, log = run(root, {f"{lab.name}.py": lab.master_source}, PYTHONPROFILEIMPORTTIME="1")
    assert results["score"] == lab.scheme.max_score
    assert {test["name"]: test["score"] for test in results["tests"]} == lab.marks

    def named(requirement):
        return re.split(r"[^\w-]", requirement)[0].lower().replace("_", "-")

    installed = list(map(named, (root / "source/requirements.txt").read_text("utf-8").split()))
    assert not {"scipy", "scikit-learn", "matplotlib"} & set(installed)
    for name in installed:
        needs = [named(line) for line in requires(name) or () if ";" not in line]
        installed += [need for need in needs if need not in installed]
    ours = {named(line) for line in requires("clusterlab") if "extra" not in line}
    providers = packages_distributions()
    imported = re.findall(r"(?m)^import time:.*\| +(\w+)$", log)
    used = {named(name) for module in imported for name in providers.get(module, ())}
    assert "numpy" in used
    assert used & ours <= {*installed, "tzdata"}


def test_marks_and_feedback_are_those_of_grade(unpack, kernel, tmp_path):
    mistake, source = next(pair for pair in remade("dbscan") if "border" in pair[0])
    source += "own = k_distances\ndef k_distances(X, k):\n"
    source += "    return own(X[: len(neighbours(X, 1))], k)\n"
    source += 'def neighbours(X, eps):\n    return\nWRITTEN_ANSWER = "<b>Two</b> groups"\n'
    source = re.sub(r"(def \w+\(X.*:\n)", r"\1    print('<img src=x onerror=alert(1)>')\n", source)
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "ada.py").write_text(source, encoding="utf-8")
    clusterlab("grade", "dbscan", tmp_path / "class", "--out", tmp_path / "out")
    expected = Store(tmp_path / "out").result("ada")

    root = unpack("dbscan", "--visibility", "after_published")
    results, log = run(root, {"lab 4/DBSCAN (1).py": source}, **kernel)
    assert f"Confinement: {'user' if kernel else 'landlock'}" in log
    assert results["score"] == expected.score == 15.5
    assert expected.tasks["k_distances"].followed == ["neighbours"]
    assert results["extra_data"]["mistakes"] == [mistake]
    assert (results["visibility"], results["output_format"]) == ("after_published", "text")
    *tests, written = results["tests"]
    assert (written["output"], results["test_output_format"]) == ("<b>Two</b> groups", "text")
    for test, task in zip(tests, expected.tasks.values(), strict=True):
        assert (test["score"], test["max_score"]) == (task.score, task.max_score)
        assert task.how in " ".join(html.unescape(test["output"]).split())
        if task.example:
            assert task.example.code.split("\n")[-1] in html.unescape(test["output"])
            assert test["output"].count('<img src="data:') == len(task.example.pictures)
    pages = [test["output"] for test in tests if test.get("output_format") == "html"]
    assert pages
    assert all("&lt;img src=x" in page and "<img src=x" not in page for page in pages)


CURIOUS = """
import fractions, os

def neighbours(X, eps):
    for attempt in (
        lambda: open(ROOT + "/source/course/solutions/course.toml").read(),
        lambda: open(ROOT + "/autograder.zip", "rb").read(),
        lambda: os.listdir(ROOT + "/source"),
        lambda: open(ROOT + "/results/results.json", "w"),
        lambda: open(ROOT + "/results/other.json", "w"),
        lambda: open(NOTE + "21").read(),
    ):
        try:
            attempt()
            print("allowed")
        except OSError:
            print("denied")
    # The largest inputs are only seen while marking.
    if len(X) > 20:
        try:
            open(NOTE + str(len(X)), "w").close()
        except OSError:
            pass
    return [[fractions.Fraction(1, 2)]]
"""


def test_students_code_reaches_neither_source_nor_results(unpack, kernel):
    root = unpack()
    note = Path(tempfile.gettempdir(), f"note-{root.name}")
    source = f"ROOT, NOTE = {str(root)!r}, {str(note)!r}\n" + CURIOUS
    edit(
        root / "source/course/solutions/04_dbscan/test_hidden.py",
        "import pytest\n",
        "import pytest\n@pytest.mark.task('neighbours')\ndef test_large(student):\n"
        "    assert student.neighbours(np.zeros((21, 1)), 1.0).is_right()\n",
    )
    results, _ = run(root, {"dbscan.py": source}, **kernel)
    output = results["tests"][0]["output"]
    assert (output.count("denied"), output.count("allowed")) == (6, 0), output
    assert "ModuleNotFoundError" not in output
    assert os.listdir(root / "results") == ["results.json"]
    assert not list(note.parent.glob(f"{note.name}*"))


def test_without_seccomp_nothing_is_run(unpack):
    results, log = run(unpack(), {"dbscan.py": DBSCAN.master_source}, ["prctl"], code=1)
    assert "score" not in results
    assert results["output"].startswith("NOT GRADED. Grader fault")
    assert "Nothing was run" in log


def test_a_python_that_the_user_cannot_read_is_refused(unpack, no_landlock, public):
    if "PYTHONHOME" not in no_landlock:
        pytest.skip("this Python is open to all")
    files = {"dbscan.py": DBSCAN.master_source}
    results, log = run(unpack(), files, NO_LANDLOCK, code=1)
    assert "score" not in results
    assert "an ordinary user cannot read" in log


def test_a_fault_of_the_graders_gives_no_score(unpack):
    root = unpack()
    with (root / "source/course/solutions/04_dbscan/test_hidden.py").open("ab") as tests:
        tests.write(b"\n@pytest.mark.task('dbscan')\ndef test_broken(student):\n    1 / 0\n")
    results, log = run(root, {"dbscan.py": DBSCAN.master_source}, code=1)
    assert "score" not in json.dumps(results)
    assert "ZeroDivisionError" in log
    assert "ZeroDivisionError" not in json.dumps(results)


def test_no_file_is_told_apart_from_no_marks(unpack):
    root = unpack("dbscan", "--visibility", "after_published")
    missing, _ = run(root, {"essay.pdf": "%PDF"})
    assert missing["output"].startswith("NOT GRADED. No file")
    assert "essay.pdf" in missing["output"]
    assert missing["visibility"] == "visible"
    untouched, _ = run(root, {"dbscan.py": make_stub(DBSCAN)})
    assert untouched["score"] == 0
    assert "NOT GRADED" not in untouched["output"]


def test_a_crawling_task_leaves_time_for_the_others(unpack):
    root = unpack()
    edit(root / "source" / "settings.json", "600", "15")
    slow = (
        "\nimport time\nquick = k_distances\n"
        "def k_distances(X, min_points):\n    time.sleep(1.5)\n    return quick(X, min_points)\n"
    )
    results, _ = run(root, {"dbscan.py": DBSCAN.master_source + slow})
    assert results["output"].startswith("INCOMPLETE: time ran out during k_distances.")
    failed = [test for test in results["tests"] if test["status"] == "failed"]
    assert [test["name"] for test in failed] == ["k_distances"]
    assert "may be too low" in failed[0]["output"]
    assert 17 <= results["score"] < 20


def test_the_zip_is_the_same_each_time_and_holds_one_lab(unpack):
    first, second = unpack(), unpack()
    assert (first / "autograder.zip").read_bytes() == (second / "autograder.zip").read_bytes()
    assert [lab.name for lab in Course(first / "source" / "course").labs] == ["dbscan"]
    assert subprocess.run(["bash", "-n", first / "source" / "setup.sh"]).returncode == 0


def test_a_lab_may_hand_out_broken_code(unpack, tmp_path):
    clusterlab("init", tmp_path / "course")
    lab = Course(tmp_path / "course").lab("dbscan")
    (lab.public_dir / "mend_me.py").write_text("def broken(:\n", encoding="utf-8")
    ours, usual = unpack("dbscan", "--course", lab.course.root), unpack()
    needs = Path("source", "requirements.txt")
    assert (ours / needs).read_bytes() == (usual / needs).read_bytes()
