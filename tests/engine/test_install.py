"""The wheel, unpacked as pip would, used away from this checkout and by an ordinary user."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from autograder.sandbox.launcher import can_fork
from tests.engine.work import MASTER, scores, starting, write_class

pytestmark = pytest.mark.skipif(not can_fork(), reason="confinement needs Linux")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The site-packages of a new environment, which borrows this one's dependencies."""
    folder = tmp_path_factory.mktemp("installed")
    wheel = next(WheelBuilder(str(Path(__file__).parents[2])).build(directory=str(folder)))
    venv.create(folder / "env", symlinks=True)
    site = next(folder.glob("env/lib/*/site-packages"))
    shutil.unpack_archive(wheel, site, "zip")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    assert {name.split("/")[0].split("-")[0] for name in zipfile.ZipFile(wheel).namelist()} == {
        "autograder",
        "clusterlab",
    }
    return site


def installed(site, *arguments, cwd):
    python = site.parents[2] / "bin/python"
    command = [python, "-m", "autograder", *arguments]
    run = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_the_commands_work_from_a_wheel(site, tmp_path):
    assert "11 of 12 graded" in installed(site, "demo", cwd=tmp_path)
    installed(site, "init", "course", cwd=tmp_path)
    installed(site, "new", "mine", cwd=tmp_path / "course")
    installed(site, "release", "dbscan", "--out", "release", cwd=tmp_path)
    assert not list(tmp_path.glob("release/**/builtin"))
    check = subprocess.run(
        [sys.executable, "check.py"], cwd=tmp_path / "release", capture_output=True
    )
    assert check.stdout.count(b"not started") == 5


def test_a_worker_cannot_read_the_installed_solutions(site, tmp_path):
    master = site / "autograder/builtin/solutions/04_dbscan/dbscan.py"
    assert master.read_text(encoding="utf-8") == MASTER
    reader = starting("k_distances", f"open({str(master)!r}).read()")
    write_class(tmp_path / "in", {"ada": MASTER, "reader": reader})
    installed(site, "init", "course", cwd=tmp_path)
    installed(site, "grade", "dbscan", "in", "--out", "out", "--course", "course", cwd=tmp_path)
    assert scores(tmp_path / "out") == {"ada": "20", "reader": "17"}


WITHOUT_PRIVILEGES = """
import ctypes, os, sys
for capability in range(64):
    ctypes.CDLL(None).prctl(24, capability, 0, 0, 0)  # PR_CAPBSET_DROP
os.execv(sys.executable, [sys.executable, "-m", "autograder", *sys.argv[1:]])
"""


@pytest.mark.skipif(not can_fork() or os.geteuid() != 0, reason="the other tests cover this")
def test_grading_needs_none_of_roots_privileges(tmp_path):
    locked = starting("k_distances", "import os\nos.makedirs('a/b', 0, exist_ok=True)")
    write_class(tmp_path / "in", {"ada": locked, "bo": MASTER})
    arguments = ["grade", "dbscan", "in", "--out", "out", "--jobs", "1"]
    subprocess.run([sys.executable, "-c", WITHOUT_PRIVILEGES, *arguments], cwd=tmp_path, check=True)
    assert scores(tmp_path / "out")["bo"] == "20"
