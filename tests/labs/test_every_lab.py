"""What must hold for each built-in lab."""

import json
import re
import subprocess
import sys

import pytest

from autograder.authoring.audit import audit
from autograder.authoring.build import build
from autograder.authoring.release import release_files, write_release
from autograder.checks.release import EXPECTED_FILE
from autograder.course.course import Course
from autograder.course.mistakes import read_catalogue
from autograder.course.stub import make_stub
from autograder.grading.answer_key import AnswerKey
from autograder.grading.grader import Grader
from autograder.grading.lab_sandbox import sandbox_for
from autograder.records.submission import Submission
from tests.depth import THOROUGH, only_if_thorough, some
from tests.labs import solutions

SECRETS = 50 if THOROUGH else 2
CORE = ("agglomeration", "tree_cutting", "dbscan")


@pytest.fixture(scope="module", params=[lab.name for lab in Course.builtin().labs])
def lab(request):
    return Course.builtin().lab(request.param)


@pytest.fixture(scope="module")
def key(lab):
    return AnswerKey(lab)


@pytest.fixture(scope="module")
def launcher(lab, confinement):
    with sandbox_for(lab, confinement).launcher() as launcher:
        yield launcher


@pytest.fixture(scope="module")
def grader(key, launcher):
    with Grader(key, launcher) as grader:
        yield grader


@pytest.fixture(scope="module")
def release(key, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    write_release(key.lab, release_files(key), folder)
    return folder


def run(folder, *arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def lost(result):
    return result.fault or [
        (name, check.title)
        for name, task in result.tasks.items()
        for check in task.checks
        if check.outcome != "passed"
    ]


def assert_fair_under_many_secrets(key, launcher):
    lab = key.lab
    right = {**solutions.correct(lab.name), "master": lab.master_source}
    assert len(right) > 3
    idle = []
    for secret in map(str, range(SECRETS)):
        with Grader(key, launcher, secret) as grader:
            for name, source in right.items():
                result = grader.grade(Submission(name, source=source))
                assert result.score == result.max_score, (secret, name, lost(result))
                assert not result.mistakes and not result.flags
            idle.append(grader.grade(Submission("stub", source=make_stub(lab)), False).score)
    assert idle == [0] * SECRETS


def test_right_answers_get_full_marks_under_many_secrets(key, launcher):
    assert_fair_under_many_secrets(key, launcher)


def test_right_answers_get_full_marks_on_the_reference_tables(lab, launcher, reference_course):
    assert_fair_under_many_secrets(AnswerKey(reference_course.lab(lab.name)), launcher)


@only_if_thorough
def test_the_audit_passes_with_other_tables_and_another_secret(lab, reference_course):
    assert audit(reference_course.root, lab.name, secret="another").problems == []


def test_the_audit_passes_and_only_equivalent_mutants_survive(lab):
    findings = audit(lab.course.root, lab.name, mutate=THOROUGH)
    assert findings.problems == []
    assert findings.mistakes >= (15 if lab.name in CORE else 8)
    assert not THOROUGH or findings.survivors.keys() == read_catalogue(lab).equivalent.keys()


def test_mistakes_are_named_in_other_solutions(lab, grader, capsys):
    remade = list(solutions.remade(lab.name))
    assert {mistake for mistake, _ in remade} == {m.id for m in read_catalogue(lab).mistake}
    unnamed, remade = [], some(remade, 20)
    for mistake, source in remade:
        result = grader.grade(Submission("remade", source=source))
        assert result.score < result.max_score and not result.fault, (mistake, result.fault)
        failed = {name: task for name, task in result.tasks.items() if task.outcome != "passed"}
        roots = [task for name, task in failed.items() if not result.cause_of(name)]
        assert all(task.example and task.example.rows <= 8 for task in roots), mistake
        if mistake not in (named := [found.id for found in result.mistakes]):
            unnamed.append((mistake, named))
    with capsys.disabled():
        print(f"\n{lab.name}: {len(remade) - len(unnamed)} of {len(remade)} named; not {unnamed}")
    assert len(unnamed) <= len(remade) / 10, unnamed
    misnamed = [(mistake, named) for mistake, named in unnamed if named]
    assert len(misnamed) <= 1, misnamed


def test_generated_files_are_up_to_date(key):
    assert build(key, write=False) == [], "run `clusterlab build`"


def test_every_public_case_checks_values(lab):
    cases = json.loads((lab.public_dir / EXPECTED_FILE).read_bytes())["cases"]
    assert [key for key, case in cases.items() if case.get("form_only")] == []


def test_the_docstring_examples_are_true(lab):
    outcome = run(lab.secret_dir, "-B", "-m", "doctest", lab.master_path.name)
    assert (outcome.returncode, outcome.stdout) == (0, "")


def test_a_release_holds_no_solution_and_no_hidden_input(lab, grader, release):
    files = [file for file in release.rglob("*.*") if file.suffix not in (".pyc", ".png")]
    text = re.sub(r"\s+", "", "".join(file.read_text(encoding="utf-8") for file in files))
    regions = re.findall(r"### BEGIN SOLUTION(.*?)### END SOLUTION", lab.master_source, re.DOTALL)
    lines = [re.sub(r"\s+", "", line) for region in regions for line in region.split("\n")]
    telling = [line for line in lines if len(line) > 35]
    assert telling and [line for line in telling if line in text] == []

    hidden = [call for task in lab.marks for call in grader.suite.calls(task)]
    public = json.loads((release / EXPECTED_FILE).read_bytes())["cases"]
    assert [call.task for call in hidden if call.key in public] == []
    assert "secret=" not in text.replace('secret="public"', "")


def test_a_release_checks_right_answers(lab, release):
    file = release / f"{lab.name}.py"
    stub = file.read_bytes()
    try:
        assert run(release, "check.py").stdout.count("not started") == len(lab.marks)
        for name, source in some(solutions.correct(lab.name).items(), 2):
            file.write_text(source, encoding="utf-8")
            outcome = run(release, "check.py")
            assert outcome.returncode == 0, (name, outcome.stdout, outcome.stderr)
    finally:
        file.write_bytes(stub)


@only_if_thorough
def test_a_release_runs_its_experiment(lab, release):
    """test_experiments.py runs the same experiments on every run, without a release."""
    file = release / f"{lab.name}.py"
    stub = file.read_bytes()
    try:
        assert "not written yet" in run(release, "experiment.py").stdout
        file.write_text(lab.master_source, encoding="utf-8")
        outcome = run(release, "experiment.py")
        assert outcome.returncode == 0 and "not written" not in outcome.stdout, outcome.stderr
        assert list(release.glob("output/*.png"))
    finally:
        file.write_bytes(stub)
