import html
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.course.course import Course
from autograder.records.store import Store
from tests.desk.desks import Office
from tests.term.term import read_rows, work

RUBRIC = Course.builtin().lab("dbscan").scheme.written.rubric
STORED = Path(__file__).parents[1] / "engine" / "stored"


def reweigh(office, **worths):
    fields = {name.replace("_", "-"): worth for name, worth in worths.items()}
    return office.open("/written/rubric").send("rubric", apply="", **fields)


def test_ticks_and_comments_reach_the_sheet_the_grades_and_the_feedback(term, office):
    following = office.open("/written/{ada}").mark(tick=[0, 2], comment="Say what eps is.")
    assert "Saved: ada, written 2." in following.words and "Answer 10" not in following.words
    assert "Q Say what eps is." in following.words
    term.type("ada", comment="See me.")
    office.desk.write_out()
    page = html.unescape(term.page("ada")).replace("<code>", "`").replace("</code>", "`")
    assert f"✓</td><td>{RUBRIC[0]}" in page and f"✗</td><td>{RUBRIC[1]}" in page
    assert "Say what eps is." in page and "See me." in page and "Ann" not in page
    assert term.rows()["ada"]["comment"] == "Say what eps is.\nSee me."
    assert read_rows(office.root / "marks.csv")["ada"]["written"] == "2"
    assert "written, by Ann" in term.do("history", "ada") and "eps is." not in term.page("bo")


def test_nothing_ticked_is_no_mark_unless_the_marker_says_so(office):
    office.open("/written/{ada}").mark()
    assert "press 0" in office.open("/written/{ada}").mark(400, comment="Hm.").words
    for typed in ("4.5", "-1", "inf", "two"):
        assert "from 0 to 4" in office.open("/written/{ada}").mark(400, mark=typed).words
    assert office.entry("ada").written is None
    office.open("/written/{ada}").mark(none="on")
    office.open("/written/{bo}").mark(mark="2,5")
    assert [office.entry(key).written for key in ("ada", "bo")] == [0, 2.5]


def test_a_points_worth_moves_all_who_have_it_and_can_be_undone(term, office):
    office.open("/written/{ada}").mark(tick=[0, 1])
    office.open("/written/{cy}").mark(tick=[0], mark="3")
    open_tab = office.open("/written/{ada}")
    preview = office.open("/written/rubric").send("rubric", **{"worth-0": "0.25"})
    assert "would move: 1 ada: 2 to 1.25" in preview.words and office.entry("ada").written == 2
    preview.send("rubric", apply="")
    step = term.last_step()
    office.open("/written/{bo}").mark(tick=[0])
    assert [office.entry(key).written for key in ("ada", "bo", "cy")] == [1.25, 0.25, 3]
    open_tab.mark(tick=[0, 1, 2])
    assert office.entry("ada").written == 2.25
    term.do("undo", step)
    assert term.column("written") == {"ada": "3", "bo": "1", "cy": "3"}


def test_a_mark_is_capped_and_an_undone_one_has_todays_worths(term, office):
    office.open("/written/{ada}").mark(tick=[0, 1])
    changed = office.open("/written/{ada}").mark(tick=[0, 1, 2, 3])
    reweigh(office, worth_0="2.5")
    assert office.entry("ada").written == 4
    assert "Answer 10" in changed.send("undo").words
    assert office.entry("ada").written == 3.5
    assert "nothing that still stands" in changed.send("undo", 400).words


def test_hidden_names_are_nowhere_in_the_page_or_its_address(term, office):
    term.grade({"quill.py": work(3, "Mine")})
    page = office.open("/written/{quill}?hide=1")
    following = page.mark(tick=[0])
    assert "Mine" in page.words and "hide=1" in following.response.request.url
    for each in (page, following, office.open("/written/?hide=1"), office.open("/history?hide=1")):
        assert "quill" not in each.response.text + each.response.request.url


def test_an_entry_is_for_the_answer_that_was_on_the_screen(term, office):
    page = office.open("/written/{ada}")
    term.grade({"ada.py": work(10, "Rewritten")})
    held = page.mark(tick=[0], comment="Thin.")
    assert office.entry("ada").held == {"written": [1]} and not office.entry("ada").notes
    assert "given for other work" in held.words and "Answer 10" in held.words
    held.mark()
    assert office.entry("ada").written is None
    held.send("cell/written", side=0)
    assert (office.entry("ada").written, office.entry("ada").notes["written"].comment) == (
        1,
        "Thin.",
    )


def test_a_new_point_in_the_rubric_moves_no_mark_unasked(office):
    office.open("/written/{ada}").mark(tick=[0, 1, 2])
    scheme = (store := Store(office.root)).scheme()
    longer = type(scheme.written)("Why?", [*scheme.written.rubric, "One more."], 4)
    store.save_scheme(replace(scheme, written=longer))
    office.open("/viva/{ada}").mark(mark=7).send("undo")
    assert office.entry("ada").written == 3 and office.entry("ada").viva is None
    assert "earlier rubric" in office.open("/written/{ada}").words
    page = office.open("/written/rubric")
    assert "ada: 3 to 2.4" in page.words
    page.send("rubric", apply="")
    assert office.entry("ada").written == 2.4


def test_ticks_never_land_on_another_rubric(office):
    office.open("/written/{bo}").mark(tick=[3])
    page, store = office.open("/written/{ada}"), Store(office.root)
    scheme = store.scheme()
    store.save_scheme(replace(scheme, written=type(scheme.written)("Why?", ["New.", "Too."], 4)))
    assert "rubric has changed" in page.mark(400, tick=[0]).words
    assert "earlier rubric" in office.open("/written/{bo}").words
    reweigh(office, worth_0="3")
    assert [office.entry(key).written for key in ("ada", "bo")] == [None, 1]


def test_a_group_is_marked_once_and_a_members_own_mark_stays(term, office):
    groups = term.file("g.csv", "student,group\nada,T\nbo,T\ncy,T\n")
    term.grade({"ada.py": work(9, "Ours")}, "--groups", groups)
    office.open("/written/{cy}").mark(tick=[0], group=[])
    office.open("/written/{ada}").mark(tick=[0, 1, 2])
    assert [office.entry(key).written for key in ("ada", "bo", "cy")] == [3, 3, 1]


def test_two_markers_are_not_sent_to_the_same_answer(office):
    pages = [office.open("/written/next", marker) for marker in ("Ann", "Ben", "Cat")]
    assert len({page.response.request.path for page in pages}) == 3


@pytest.mark.parametrize("folder", sorted(STORED.iterdir()), ids=lambda folder: folder.name)
def test_a_folder_of_an_earlier_format_opens_whole(term, no_experiment, folder):
    for name in ("reported", "marked"):
        shutil.copytree(folder, term.root / name)
    term.do("report", lab="reported")
    office = Office(term.root / "marked")
    for key in office.desk.folder.entries:
        for screen in ("written", "viva", "code"):
            office.open(f"/{screen}/{{{key}}}")
    office.desk.write_out()
    assert term.rows("marked") == term.rows("reported") and any(
        term.column("total", "marked").values()
    )
    office.open("/written/{ines}").mark(tick=[0])
    assert office.entry("ines").written == 1
