"""One slip is charged once, and nothing is gained by leaning on the functions that we lend."""

import json
import re
import shutil

import msgspec
import numpy as np
import pytest

from autograder.authoring.charging import in_every_task, in_helpers
from autograder.checks.call import Call
from autograder.course.course import Course
from autograder.course.mistakes import Variant
from autograder.course.stub import make_stub
from autograder.errors import UserError
from autograder.exports.embedding.feedback import task_text
from autograder.grading.answer_key import AnswerKey
from autograder.grading.grader import Grader
from autograder.records.submission import Submission
from tests.engine.work import MASTER, TASKS, WRONG, starting

STUB = make_stub(Course.builtin().lab("dbscan"))
NOT_OWN = MASTER.replace(
    "distances(X) <= eps", "(distances(X) <= eps) & ~np.eye(len(X), dtype=bool)"
)
#: No catalogue has this one.
ODD = starting("neighbours", "return [[0]] * len(X)")


def only(task, source=MASTER):
    """The stub, with one task written."""
    return STUB + "NOISE = -1\n" + re.search(rf"(?ms)^def {task}\(.*?### END SOLUTION", source)[0]


def marks(result):
    return [task.score for task in result.tasks.values()]


def test_a_wrong_earlier_task_is_charged_once(grade):
    result = grade(ODD)
    assert marks(result) == [0, 3, 8, 3, 3]
    assert result.tasks["dbscan"].followed == ["neighbours", "point_kinds"]
    assert "marked with right ones" in result.tasks["dbscan"].how


def test_a_task_keeps_its_own_slip_and_gets_an_example_of_that(grade):
    result = grade(starting("neighbours", "return None", WRONG))
    assert marks(result) == [0, 3, grade(WRONG).tasks["dbscan"].score, 3, 3]
    assert result.tasks["dbscan"].mistake == "border-expands" and result.tasks["dbscan"].example.got


@pytest.mark.parametrize(("task", "score"), [("parameter_grid", 3), ("dbscan", 8)])
def test_a_task_alone_gets_its_own_marks(grade, task, score):
    assert grade(only(task)).score == score


CALLS = {
    "an alias": ("near = ALIAS(X, eps)", "ALIAS = neighbours"),
    "a registry": ("near = STEPS[0](X, eps)", "STEPS = [neighbours]"),
    "keywords": ("near = neighbours(eps=eps, X=X)", ""),
    "a list for an array": ("near = neighbours(X.tolist(), eps)", ""),
    "a DataFrame for an array": ("near = neighbours(pd.DataFrame(X), eps)", ""),
    "a decorator": (
        "near = CACHED(X, eps)",
        "def logged(f):\n    return lambda *args: f(*args)\nCACHED = logged(neighbours)",
    ),
    "threads": (
        "near = list(POOL.map(neighbours, [X, X + 1], [eps, eps]))[0]",
        "from concurrent.futures import ThreadPoolExecutor\nPOOL = ThreadPoolExecutor(2)",
    ),
    "a change to the answer": ("neighbours(X, eps).clear(); near = neighbours(X, eps)", ""),
}


@pytest.mark.parametrize("kind", CALLS)
def test_an_earlier_task_is_replaced_however_it_is_called(grade, kind):
    call, below = CALLS[kind]
    assert grade(ODD.replace("near = neighbours(X, eps)", call) + below).score == 17


def test_a_lent_answer_comes_as_the_students_own_did(grade):
    source = starting("dbscan", "return np.zeros(len(X), dtype=int)")
    result = grade(source.replace("labels.count(NOISE)", "(labels == NOISE).sum()"))
    assert marks(result) == [3, 3, 0, 3, 3]


@pytest.mark.parametrize(
    "source",
    [
        STUB,
        STUB + "def dbscan(X, eps, least):\n    return dbscan(X, eps, least)",
        STUB + "own = dbscan\ndef dbscan(X, eps, least):\n    return own(X, eps, least)",
        STUB + "def point_kinds(*args):\n    return dbscan(*args)",
        STUB + "def neighbours(X, eps):\n    return point_kinds(X, eps, 1)",
        STUB + "def dbscan(*args):\n    return point_kinds(*args)",
        STUB + "parameter_grid = dbscan = point_kinds",
    ],
    ids=lambda source: source[len(STUB) :],
)
def test_nothing_is_gained_by_leaning(grade, source):
    assert grade(source).score == 0


@pytest.mark.parametrize("wanted", ["dbscan", "k_distances", "distances", "__builtins__"])
def test_only_an_earlier_task_can_be_asked_for(grade, wanted):
    asking = f"""
def dbscan(X, eps, least):
    import json, pickle
    return pickle.loads(neighbours.ask({wanted!r}, json.dumps([X.tolist(), eps, least])))
"""
    assert grade(STUB + asking).score == 0


def test_the_lender_gives_away_neither_code_nor_inputs(grade, grader):
    prying = """
        import gc, os
        try:
            neighbours(X, "not a number")
        except ValueError as error:
            LOOT.append(repr((error, error.__cause__, error.__context__)))
        LOOT.extend([X.tolist(), neighbours(X, eps)])
        texts = [r for o in gc.get_objects() for r in gc.get_referents(o) if isinstance(r, str)]
        start, end = "within_", "reach"
        LOOT.extend([text for text in texts if start + end in text] + os.listdir())
        print(LOOT[::-1])
        return [LOOT] * len(X)
    """
    source = STUB + "LOOT = []\ndef point_kinds(X, eps, least):" + prying
    result = grade(source)
    stored = json.loads(msgspec.json.encode(result))
    text = str({key: value for key, value in stored.items() if key != "submission"})
    assert result.tasks["point_kinds"].followed and "cannot work on these arguments" in text
    assert "within_reach" not in text and "UFunc" not in text
    numbers = np.concatenate([call.args[0].ravel() for call in grader.suite.calls("point_kinds")])
    telling = {repr(abs(x))[2:12] for x in numbers.tolist() if len(repr(x)) > 14}
    assert len(telling) > 50 and [digits for digits in telling if digits in text] == []


@pytest.mark.parametrize(
    "greed",
    ["neighbours(np.zeros((30000, 1)), 1.0)", "while True:\n    eps += 1\n    neighbours(X, eps)"],
)
def test_the_lender_has_limits(grade, greed):
    source = starting("parameter_grid", f"eps = 1\n{greed}", ODD)
    assert marks(grade(source)) == [0, 3, 8, 3, 0]


@pytest.mark.parametrize("form", [lambda source, tasks: source, in_helpers, in_every_task])
def test_a_catalogued_mistake_costs_its_price_wherever_it_is_made(grade, form):
    result = grade(form(NOT_OWN, TASKS))
    assert marks(result) == [1.5, 3, 8, 3, 3]
    assert [(mistake.id, mistake.cost) for mistake in result.mistakes] == [
        ("not-own-neighbour", 1.5)
    ]
    assert "charged under `neighbours`" in " ".join(task_text(result, "dbscan").split())


def test_two_mistakes_cost_the_sum_of_each_and_have_their_own_examples(grade):
    strict = MASTER.replace("<= eps", "< eps")
    both = grade(in_helpers(WRONG.replace("<= eps", "< eps"), TASKS))
    assert 20 - both.score == pytest.approx(40 - grade(strict).score - grade(WRONG).score)
    call = both.tasks["dbscan"].example.code
    assert (
        printed(WRONG, call)
        == printed(WRONG.replace("<= eps", "< eps"), call)
        != printed(MASTER, call)
    )


def printed(source, code):
    answers = []
    exec(source + code, {"print": answers.append})
    return answers


@pytest.mark.parametrize("fault", ["assert X.shape[1] > 1", "X = X * (X.shape[1] > 1)"])
def test_a_price_does_not_cover_another_fault(grade, fault):
    strict = MASTER.replace("<= eps", "< eps")
    losses = [20 - grade(source).score for source in (strict, starting("parameter_grid", fault))]
    both = grade(in_helpers(starting("parameter_grid", fault, strict), TASKS))
    assert min(losses) > 0 and 20 - both.score == pytest.approx(sum(losses), abs=0.011)
    assert "for another reason" in both.tasks["parameter_grid"].how


def test_idle_answers_do_not_pass_for_the_effect_of_a_mistake(grade):
    """Squaring a small eps leaves little but noise."""
    source = only("neighbours", MASTER.replace("distances(X) <= eps", "gaps(X) <= eps**2"))
    source += """
def gaps(X):
    return np.linalg.norm(X[:, None] - X, axis=2)
def dbscan(X, eps, least):
    return [-1 if len(X) > 3 else 0] * len(X)
def point_kinds(X, eps, least):
    assert eps < 1
    return ["noise" if len(X) > 3 else "core"] * len(X)
"""
    assert marks(grade(source)) == [1.5, 0, 0, 0, 0]


def test_a_variant_that_never_ends_is_stopped(grader):
    """Mistakes that end alone may not end together, and they run in the grader itself."""
    endless = Variant("endless", "endless", "dbscan", (("frontier.pop()", "frontier[-1]"),))
    call = Call("dbscan", (np.zeros((2, 1)), 1.0, 1))
    assert grader.marker.variants.master(endless).answer(call).reply.message == "TimeoutError"


def priced(course, folder, launcher, price, source):
    shutil.copytree(course, folder, dirs_exist_ok=True)
    file = folder / "solutions" / "04_dbscan" / "mistakes.toml"
    line = 'id = "not-own-neighbour"\n'
    file.write_text(file.read_text("utf-8").replace(line, f"{line}price = {price}\n"), "utf-8")
    with Grader(AnswerKey(Course(folder).lab("dbscan")), launcher) as grader:
        return grader.grade(Submission("ada", source=source))


@pytest.mark.parametrize(
    ("price", "in_the_task", "in_a_helper"), [(0, 20, 20), (0.25, 19.75, 19.75), (5, 17, 15)]
)
def test_the_instructor_sets_a_price(course, tmp_path, grader, price, in_the_task, in_a_helper):
    for source, score in ((NOT_OWN, in_the_task), (in_helpers(NOT_OWN, TASKS), in_a_helper)):
        result = priced(course, tmp_path, grader.launcher, price, source)
        assert (result.score, result.fault) == (score, "")
        assert result.tasks["neighbours"].example


@pytest.mark.parametrize("price", ["-1", "nan", '"two"'])
def test_a_price_that_makes_no_sense_is_refused(course, tmp_path, grader, price):
    with pytest.raises(UserError, match="price"):
        priced(course, tmp_path, grader.launcher, price, MASTER)


def test_a_price_does_not_excuse_an_error_that_the_mistake_would_not_raise(grade):
    slip = MASTER.replace('if kinds[row] == "core":', "if True:")
    crashing = starting("dbscan", "assert len(X) != 36", slip)
    assert grade(crashing).tasks["dbscan"].score < grade(slip).tasks["dbscan"].score


@pytest.mark.parametrize(
    ("head", "is_meant"),
    [("kdistances(rows, k)", True), ("get_k_distances(X, k)", True), ("distance(a, b)", False)],
)
def test_a_helper_is_not_taken_for_a_misspelt_task(grade, head, is_meant):
    source = "import numpy as np\ndef " + head + ":\n    return [0.0]\n"
    assert grade(source).tasks["k_distances"].outcome == ("wrong" if is_meant else "missing")
