"""The code screen, prices and decisions. What grades here is the real command."""

import io
import re
import shutil
from dataclasses import replace

import pytest

from autograder.course.mistakes import Catalogue, Mistake
from autograder.course.settings import read_toml
from autograder.desk.prices import PriceChange, set_price, with_price
from autograder.diagnosis.example import Slip
from autograder.errors import UserError
from autograder.grading.amendments import Means
from autograder.records.store import Store
from tests.desk.desks import Office
from tests.outputs.commands import append, contents, run
from tests.reports.classes import STRICT, example, mistaken
from tests.term.term import read_rows, work

MASTER = '''def tally(words):
    """How many are not empty."""
    return sum(len(word) > 0 for word in words)
'''
TASKS = """from autograder import Task

TASKS = {"tally": Task(example=lambda rng: (rng.choice(["", "a", "bc"], 4).tolist(),))}
"""
MISTAKES = """# Ours.
[[mistake]]
id = "short"  # The usual one.
task = "tally"
name = "Short words are left out"
explanation = "One letter is a word."
hint = "Try one."
[[mistake.variant]]
old = "> 0"
new = "> 1"
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory, confinement):
    tmp_path = tmp_path_factory.mktemp("own")
    files = {
        "course/solutions/course.toml": 'secret = "ours"',
        "course/solutions/01_tally/tally.py": MASTER,
        "course/solutions/01_tally/tasks.py": TASKS,
        "course/solutions/01_tally/mistakes.toml": MISTAKES,
        "course/assignments/01_tally/README.md": "Count.",
        "in/ada.py": MASTER,
        "in/bo.py": MASTER.replace("> 0", "> 1"),
        "in/cy.py": "",
        "in/di.py": MASTER.replace("> 0", "== 1"),
        "in/ed.py": MASTER.replace("len(word) > 0", "1 == len(word)"),
    }
    for name, text in files.items():
        append(tmp_path / name, text)
    options = ["--course", tmp_path / "course", *["--unconfined"] * (confinement == "none")]
    run("build", *options[:2])
    run("grade", "tally", tmp_path / "in", "--out", tmp_path / "marks", *options)
    return tmp_path


@pytest.fixture
def own(graded, tmp_path, confinement):
    shutil.copytree(graded, tmp_path, dirs_exist_ok=True)
    return Office(tmp_path / "marks", Means(None, confinement))


def test_slips_are_shown_with_their_line_example_and_edit_or_made_from_the_tasks(term, office):
    store = Store(office.root)
    result = replace(mistaken("ada"), submission=store.result("ada").submission)
    store.save(result)
    assert STRICT.name in (plain := office.open("/code/{ada}").words) and "I ran this" in plain
    slip = Slip("neighbours", 2, None, 1.5, "Off by one", example=example(), edit="use <= here")
    store.save(replace(result, slips=[slip]))
    page = office.open("/code/{ada}")
    assert all(text in page.words for text in ("Off by one", "1.5", "use <= here", "I ran this"))
    assert re.search(r'id="line-2" class="slip"> +return 10', page.response.text)
    assert "use <= here" not in office.open("/code/{ada}/feedback").words


def test_the_master_stands_beside_a_copy_of_it_and_stays_out_of_the_folder(term, office):
    master = office.desk.lab().master_source
    term.grade({"ada.py": master.replace("labels", "tags")})
    assert "Like the master solution ada" in office.open("/similar/").words
    page = office.open("/similar/pair?first={ada}&second=master").response.text
    assert "<mark>tags</mark>" in page and "<mark>labels</mark>" in page
    assert not any(b"labels[seed]" in (data or b"") for data in contents(office.root).values())


def test_an_override_needs_a_reason_which_stays_private(term, office):
    assert "needs a reason" in office.open("/code/{ada}").mark(400, override=15).words
    assert "from 0 to 20" in office.open("/code/{ada}").mark(400, override=21, reason="x").words
    page = office.open("/code/{ada}").mark(override=15, reason="Copied", comment="See me.")
    page.mark(400, reason="", comment="")
    office.desk.write_out()
    assert term.rows()["ada"]["automatic"] == "15"
    assert "See me." in term.page("ada") and "Copied" not in term.page("ada")
    term.grade({"ada.py": work(3)})
    office.open("/code/{ada}").mark(comment="Later.")
    assert office.entry("ada").held == {"override": [15]}
    decisions = office.open("/decisions/")
    assert "- return 10" in decisions.words and "+ return 3" in decisions.words
    decisions.send("cell/override", side=0)
    assert (office.entry("ada").automatic, office.entry("ada").comment) == (15, "Later.")


def test_a_price_is_previewed_and_the_regrade_gives_just_that(own, tmp_path):
    catalogue, before = (
        tmp_path / "course/solutions/01_tally/mistakes.toml",
        own.entry("bo").automatic,
    )
    own.desk.write_out()
    page, stored = own.open("/prices/"), contents(own.root)
    preview = own.errand_done(page.send("preview", price="0,25"))
    moves = re.findall("<li>(.*?)</li>", preview.response.text)
    assert [move.partition(",")[0] for move in moves] == [f"bo: code {before:g} to 9.75"]
    assert contents(own.root) == stored and catalogue.read_text() == MISTAKES
    done = own.errand_done(preview.send("preview"))
    assert re.findall(r"(?m)^  (\w+: code .*)", done.response.text) == moves
    assert read_rows(own.root / "grades.csv")["bo"]["automatic"] == "9.75"
    assert catalogue.read_text().replace("price = 0.25\n", "") == MISTAKES
    assert "has changed since this preview" in preview.send("preview", 400).words
    assert "price of short set to 0.25, by Ann" in run("history", own.root)


def test_slips_that_behave_alike_are_named_and_priced_for_the_class(own, tmp_path):
    catalogue, page = tmp_path / "course/solutions/01_tally/mistakes.toml", own.open("/prices/")
    assert "Made by 2" in page.words and "Name and price it" in own.open("/code/{di}").words
    assert "needs a name" in page.send("new=1", 400, name=" ", price=1).words
    preview = own.errand_done(page.send("new=1", name="Short", price=0.5, hint='Try "bc".'))
    moves = re.findall(r"<li>(\w+): code [\d.]+ to ([\d.]+)", preview.response.text)
    assert moves == [("di", "9.5"), ("ed", "9.5")] and catalogue.read_text() == MISTAKES
    own.errand_done(preview.send("preview"))
    assert [own.entry(key).automatic for key in ("di", "ed")] == [9.5, 9.5]
    assert catalogue.read_text().startswith(MISTAKES + '\n[[mistake]]\nid = "short-2"')
    assert 'Try "bc".' in own.open("/code/{ed}/feedback").words
    assert "Nobody has that slip" in page.send("new=1", 400, name="Again", price=1).words
    assert "has no default" in own.open("/prices/").send("preview", 400, price="").words


@pytest.mark.parametrize(
    "before", [None, b"", b"# \xe9t\xe9\r\n[no_work]\r\ntally = []", MISTAKES.encode("utf-16")]
)
def test_a_new_mistake_is_added_to_any_catalogue(tmp_path, before):
    new = Mistake("x", "tally", 'A "\\" 好 😀', "One.\nTwo.", "", behaviour=["tally:1"], price=0.5)
    if before is not None:
        (tmp_path / "mistakes.toml").write_bytes(before)
    set_price(tmp_path, PriceChange("x", 0.5, False, "", new))
    assert read_toml(tmp_path / "mistakes.toml", Catalogue).mistake[-1] == new


def test_the_built_in_courses_prices_stay(office):
    address = office.address("/prices/preview")
    assert "clusterlab init" in office.post(address, {"mistake": "x", "price": 1}, 400).words


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_price_is_one_line_of_the_catalogue(line_end):
    other = MISTAKES.replace('"short"', "'long'\nprice=2")
    text = (other + MISTAKES).replace("\n", line_end)
    priced = with_price(with_price(text, "short", 2), "short", 1.5)
    assert priced.replace(f"price = 1.5{line_end}", "") == text != priced
    assert with_price(priced, "short", None) == text
    with pytest.raises(UserError, match="Type it in"):
        with_price('mistake = [{id = "short"}]', "short", 1)


def test_a_missing_file_can_be_added_unless_that_would_regrade_everyone(own, tmp_path):
    def add():
        return {"file": (io.BytesIO(MASTER.encode()), "from the email.py")}

    own.errand_done(own.open("/decisions/").send("/file", **add()))
    assert own.entry("cy").automatic == 10 and len(own.desk.folder.entries) == 5
    assert "Nothing waits" in own.open("/decisions/").words
    append(tmp_path / "course/solutions/01_tally/tasks.py")
    assert "regrade everyone" in own.post(own.address("/decisions/{cy}/file"), add(), 400).words


@pytest.mark.parametrize(("choice", "total"), [("excused", ""), ("work", ""), ("all", "0")])
def test_someone_with_no_file_is_a_decision_and_not_for_ever_unmarked(term, office, choice, total):
    said = term.grade("--roster", term.file("r.csv", "student\nada\nbo\ncy\ndi\n"))
    assert "3 written, 3 viva" in said and "0 of 3 marked" in office.open("/written/").words
    assert "nothing handed in" in term.page("di") and "not marked yet" not in term.page("di")
    assert "Nothing waits" in office.open("/decisions/").send("missing", choice=choice).words
    office.desk.write_out()
    assert term.rows()["di"]["total"] == total
    assert term.rows()["di"]["override"] == ("excused" if choice == "excused" else "0")


def test_a_doubtful_match_is_settled_and_undone(term, office):
    term.grade({"Ada.py": work(15, "Again")})
    page, twin = office.open("/decisions/"), office.entry("ada").doubts[0]
    assert "May be the same person: 1" in page.words
    assert "Done." in office.errand_done(page.send("person", choice="keep")).words
    assert len(term.rows()) == 3 and "people, by Ann" in term.do("history")
    office.errand_done(office.open("/history").send(f"undo/{term.last_step()}"))
    assert {"ada", twin} < term.rows().keys()
