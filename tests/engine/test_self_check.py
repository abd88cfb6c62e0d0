"""The student's side, run from a release in which the installed package cannot be seen."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.engine.work import MASTER, WRONG, clusterlab, starting

INSTRUCTORS_ONLY = ["scipy", "sklearn", "msgspec", "jinja2", "yaml", "filelock", "nbformat"]
ALONE = f"""
import runpy, sys
sys.modules.update(dict.fromkeys({INSTRUCTORS_ONLY}))
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release") / "lab 4"
    assert clusterlab("release", "dbscan", "--out", folder).returncode == 0
    return folder


@pytest.fixture
def release(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "my lab")


def python(release, source, *arguments, **options):
    (release / "dbscan.py").write_text(source, encoding="utf-8")
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=release, capture_output=True, encoding="utf-8", **options)


def check(release, source, *arguments, **options):
    return python(release, source, "-c", ALONE, "check.py", *arguments, **options)


def test_a_failure_tells_its_story_and_names_the_mistake(release):
    run = check(release, WRONG)
    assert run.returncode == 1
    for part in ("Border points go on", "print(dbscan(", "What came back", "A valid answer"):
        assert part in run.stdout
    assert "python check.py dbscan --debug" in run.stdout
    assert (release / "output/dbscan.svg").read_text(encoding="utf-8").count("<svg") > 1


def test_one_task_can_be_checked(release):
    assert check(release, WRONG, "neighbours").returncode == 0
    assert "The tasks are: neighbours" in check(release, WRONG, "neighbors").stderr


def test_a_faulty_helper_is_explained_once(release):
    run = check(release, MASTER.replace("<= eps", "< eps"))
    assert run.stdout.count("The call:") == 1 and "it depends on neighbours" in run.stdout


@pytest.mark.parametrize("spawn", ["", "1"])
def test_an_endless_loop_is_survived_and_prints_are_shown(release, monkeypatch, spawn):
    monkeypatch.setenv("CLUSTERLAB_SPAWN", spawn)
    run = check(
        release, starting("k_distances", "print('rows:', len(X), '\\x1b[2J')\nwhile True: pass")
    )
    assert "rows: 4 \\x1b[2J" in run.stdout and "while True: pass" in run.stdout
    assert "4 of 5 passed" in run.stdout


def test_the_debugger_starts_in_the_failing_call(release):
    run = check(release, WRONG, "dbscan", "--debug", input="p min_points * 1111\nc\n")
    assert "near = neighbours(X, eps)" in run.stdout and "4444" in run.stdout


def test_plain_pytest_works(release):
    assert python(release, MASTER, "-m", "pytest").returncode == 0
    run = python(release, WRONG, "-m", "pytest", "--disable-plugin-autoload")
    assert run.returncode == 1 and "A valid answer" in run.stdout


def test_the_command_checks_a_release_or_a_file_anywhere(release, tmp_path):
    (tmp_path / "lab4_final.py").write_text(MASTER, encoding="utf-8")
    assert clusterlab("check", tmp_path / "lab4_final.py", cwd=tmp_path).returncode == 0
    run = clusterlab("check", cwd=release)
    assert run.returncode == 1 and run.stdout.count("not started") == 5


def test_releasing_again_never_overwrites_work(release):
    assert clusterlab("release", "dbscan", "--out", release).returncode == 0
    (release / "dbscan.py").write_text(WRONG, encoding="utf-8")
    assert "someone's work" in clusterlab("release", "dbscan", "--out", release).stderr
    assert (release / "dbscan.py").read_text(encoding="utf-8") == WRONG


def test_the_line_is_shown_but_not_the_edit(release):
    said = check(release, MASTER.replace("cluster += 1", "cluster -= 1")).stdout
    assert re.search(r"> +\d+ \| +cluster -= 1", said) and "cluster += 1" not in said


def test_it_ends_with_what_to_hand_in(release):
    assert check(release, MASTER).stdout.endswith(
        "When you are done, hand in dbscan.py.\nYour written answer is still empty.\n"
    )
    (release / "tools.py").write_text("ONE = 1\n", encoding="utf-8")
    source = f'import tools\n{MASTER}WRITTEN_ANSWER = """Two crowds."""\n'
    assert check(release, source).stdout.endswith(
        "When you are done, hand in dbscan.py, with your own tools.py.\n"
        "Your written answer has 2 words.\n"
    )


def test_only_the_first_and_last_printed_lines_are_shown(release):
    source = starting("k_distances", "for i in range(100):\n    print('line', i)\nreturn []")
    printed = re.findall(r"(?m)^ +line (\d+)$", check(release, source).stdout)
    assert printed == ["0", "1", "2", "3", "96", "97", "98", "99"]
