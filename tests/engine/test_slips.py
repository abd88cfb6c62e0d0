"""Each slip is found, at its line, with an example of its own."""

import html
import random
import re
import tomllib

import pytest

from autograder.course.course import Course
from autograder.diagnosis.wording import NAMES
from autograder.grading.grader import Grader
from autograder.records.submission import Submission
from autograder.reports.common import common_mistakes
from tests.engine.work import MASTER, clusterlab, impatient_course, scores, starting, write_class
from tests.labs import pairs

#: One-line faults that are in no catalogue: the right text, and the wrong one.
FAULTS = {
    "operator": ("cluster += 1", "cluster -= 1"),
    "constant": ("    cluster = 0\n", "    cluster = -1\n"),
    "index": ("for other in near[row]", "for other in near[0]"),
    "name": ("rows.append((eps, min_points, clusters,", "rows.append((eps, eps, clusters,"),
    "condition": ("if is_core[row]:", "if is_core[row] and row:"),
    "block": ("    return kinds\n", "        return kinds\n"),
    "return": ("    return sorted(nearest_first", "    sorted(nearest_first"),
}


def made(*faults):
    source = MASTER
    for right, wrong in faults:
        assert source.count(right) == 1
        source = source.replace(right, wrong)
    return source


def line_of(source, text):
    return source[: source.index(text)].count("\n") + 1


def words_of(page):
    text = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]+>", "", page.read_text(encoding="utf-8"))
    return html.unescape(text)


@pytest.mark.parametrize("kind", FAULTS)
def test_a_one_line_fault_is_shown_at_its_line(grade, kind):
    source = made(FAULTS[kind])
    [slip] = grade(source).slips
    assert slip.line == line_of(MASTER, FAULTS[kind][0])
    assert slip.edit and slip.hint
    assert dict(slip.context)[slip.line] == source.split("\n")[slip.line - 1]


def test_code_that_no_small_edit_mends_gets_no_line(grade):
    source = MASTER + "\ndef dbscan(X, eps, min_points):\n    return [0] * len(X)\n"
    assert [(slip.line, slip.edit) for slip in grade(source).slips] == [(None, "")]


def test_the_search_repeats_and_changes_no_mark(grade, grader, monkeypatch):
    source = made(FAULTS["condition"], FAULTS["return"])
    first, again = grade(source), grade(source)
    assert first.slips == again.slips and all(slip.edit for slip in first.slips)
    monkeypatch.setattr(grader.diagnoser, "effort", 0)
    unsearched = grade(source)
    assert not any(slip.edit for slip in unsearched.slips)
    assert unsearched.score == first.score


@pytest.mark.parametrize("seed", range(6))
def test_slips_in_different_tasks_share_the_lost_marks_with_the_costliest_first(grade, seed):
    rng = random.Random(seed)
    by_task = [["operator", "constant"], ["index", "block"], ["return"]]
    faults = [FAULTS[rng.choice(kinds)] for kinds in rng.sample(by_task, 2)]
    result = grade(made(*faults))
    assert {slip.line for slip in result.slips} == {line_of(MASTER, right) for right, _ in faults}
    costs = [slip.cost for slip in result.slips]
    assert costs == sorted(costs, reverse=True)
    assert sum(costs) == pytest.approx(result.max_score - result.score, abs=0.02)


def test_no_example_belongs_to_the_other_of_two_mistakes(grader):
    # Under some secrets, one of a pair is named as its near twin.
    with Grader(grader.key, grader.launcher, secret="built-in") as seeded:
        drawn = pairs.drawn(seeded, 12, seed=1)
        found = [(p, seeded.grade(Submission("ada", source=p.source)).slips) for p in drawn]
        assert [pair.alone.keys() for pair, slips in found if pair.misplaced(slips)] == []
    named = [
        ({slip.mistake for slip in slips} - {None}, pair.alone.keys()) for pair, slips in found
    ]
    assert [(names, true) for names, true in named if not names <= true] == []
    assert sum(names == true for names, true in named) >= 10


GENERAL = {
    "print": (made(("    return kinds\n", "    print(kinds)\n")), "print(kinds)"),
    "raise left": (starting("k_distances", "raise NotImplementedError"), "raise Not"),
    "remembers": (made(("    kinds = []\n", "    kinds = SEEN\n")) + "SEEN = []\n", "SEEN = []"),
    "main guard": (
        made(("axis=1)", "axis=AXIS)")) + 'if __name__ == "__main__":\n    AXIS = 1\n',
        "if __name__",
    ),
    "float index": (made(("min_points - 1]", "(2 * min_points - 2) / 2]")), "(2 * min"),
    "endless": (made(("near[frontier.pop()]", "near[seed]")), "while frontier"),
}


@pytest.mark.parametrize("kind", GENERAL)
def test_a_slip_that_any_lab_can_have_needs_no_catalogue(grade, kind):
    source, text = GENERAL[kind]
    [slip] = grade(source).slips
    assert slip.name == NAMES[kind][0]
    assert line_of(source, text) in (slip.line, slip.example.line)


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory, confinement):
    """Three make one uncatalogued slip, each in their own way."""
    folder = tmp_path_factory.mktemp("class")
    alike = made(FAULTS["name"])
    sources = {
        "ada": alike,
        "bo": alike.replace("rows.append((eps, eps,", "rows.append((eps, float(eps),"),
        "cy": alike.replace("    rows = []\n", "    rows = list()\n"),
        "di": made(FAULTS["operator"]),
        "ed": made(("    return kinds\n", "    return kinds)\n")),
    }
    course = impatient_course(folder / "course")
    write_class(folder / "in", sources)

    def grade():
        options = ["--out", folder / "out", "--course", course]
        options += ["--unconfined"] * (confinement == "none")
        run = clusterlab("grade", "dbscan", folder / "in", *options)
        assert run.returncode == 0, run.stderr
        return folder / "out"

    return course, grade(), grade


def feedback(out, student):
    return words_of(out / "feedback" / f"{student}.html")


def test_the_edit_is_for_the_instructor_alone(graded_class):
    _, out, _ = graded_class
    assert "cluster -= 1" in feedback(out, "di") and "cluster += 1" not in feedback(out, "di")
    assert "cluster += 1" in words_of(out / "report.html")


def test_a_syntax_error_that_cost_marks_is_not_called_free(graded_class):
    page = feedback(graded_class[1], "ed")
    assert NAMES["syntax error"][0] in page and "cost no marks" not in page


def test_slips_that_behave_alike_are_grouped_and_can_be_named_and_priced(graded_class):
    course, out, grade_again = graded_class
    before = scores(out)
    entries = re.findall(
        r"(?s)\[\[mistake\]\].*?behaviour = \[.*?\]", words_of(out / "report.html")
    )
    entry = entries[0].replace('name = ""', 'name = "eps twice"')
    assert tomllib.loads(entry)["mistake"][0]["task"] == "parameter_grid"
    catalogue = Course(course).lab("dbscan").secret_dir / "mistakes.toml"
    with catalogue.open("a", encoding="utf-8") as file:
        file.write("\n" + re.sub(r"price = .*", "price = 0.5", entry) + "\n")
    after = scores(grade_again())
    assert after == before | dict.fromkeys(["ada", "bo", "cy"], "19.5") != before
    assert "eps twice" in feedback(out, "bo") and "eps twice" not in feedback(out, "di")


def test_a_group_counts_each_student_once(grade):
    results = [grade(made(FAULTS[kind])) for kind in ("name", "operator", "name")]
    groups = common_mistakes(results).unnamed
    assert [(group.slip.task, len(group.made_by)) for group in groups] == [
        ("parameter_grid", 2),
        ("dbscan", 1),
    ]
