import io
import json
import zipfile
from contextlib import suppress

import pytest

from autograder.desk.handback import checksum_of
from tests.desk.desks import Office
from tests.outputs.commands import refused
from tests.term.term import work


def take_away(office, place, name="Ben"):
    packed = office.open("/", name).send("take-away", name=name).response.data
    zipfile.ZipFile(io.BytesIO(packed)).extractall(place)
    return Office(next(place.iterdir()))


def hand_back(share, name="Ben"):
    return share.open("/", name).send("hand-back").response.data


def merge(office, data, status=200):
    page = office.upload(office.address("/shares/merge"), data)
    assert page.status == status, page.words
    return page.words


def resealed(content):
    with suppress(UnicodeError):
        content = content | {"checksum": checksum_of(content)}
    return json.dumps(content).encode()


@pytest.fixture
def share(office, tmp_path):
    office.open("/").send(r"markers\?", name="Ben", part=1, parts=2)
    return take_away(office, tmp_path / "away")


def test_parts_and_sections_cover_the_class_and_a_newcomer_moves_nobody(term, office):
    def shares():
        office.desk.folder.refresh()
        return {
            m.name: sorted(office.desk.folder.share(m)) for m in office.desk.folder.markers.markers
        }

    assert (
        "nobody's share: 1"
        in office.open("/").send(r"markers\?", name="Ann", part=1, parts=2).words
    )
    office.open("/").send(r"markers\?", name="Ben", part=2, parts=2)
    assert shares() == {"Ann": ["ada", "cy"], "Ben": ["bo"]}
    term.grade({"abe.py": work(1)}, "--section", "B")
    office.open("/").send(r"markers\?", name="Cat", section="B", part=1, parts=1)
    assert shares() == {"Ann": ["ada", "cy"], "Ben": ["abe", "bo"], "Cat": ["abe"]}
    for wrong in ({"section": "Z"}, {"part": 3}, {"parts": "x"}, {"name": " "}):
        office.open("/").send(r"markers\?", 400, **wrong)


def test_a_share_holds_nobody_else_and_gives_no_totals(share, tmp_path):
    files = [file.read_bytes() for file in share.root.rglob("*") if file.is_file()]
    assert sorted(share.desk.folder.entries) == ["ada", "cy"]
    assert not any(b"Answer 12" in data or b'"bo"' in data for data in files)
    assert "0.15 3" in share.open("/written/figures").words and share.desk.lab() is None
    for command in (["report"], ["grade", "dbscan", "--out"], ["gradebook", "--out", "f.csv"]):
        assert "marker's share" in refused(tmp_path, *command, share.root)


def test_entries_come_back_with_their_marker_and_follow_the_worths_at_home(term, office, share):
    share.open("/written/{ada}", "Ben").mark(tick=[0, 1], comment="From afar.")
    share.open("/viva/{ada}", "Ben").mark(tick=["0.0"], asked=[0])
    viva = share.entry("ada").viva
    term.type("cy", lab=share.root, viva="6")
    office.open("/written/rubric").send("rubric", apply="", **{"worth-0": "0.5"})
    assert "taken in: 3" in merge(office, hand_back(share))
    office.desk.write_out()
    assert (office.entry("ada").written, office.entry("ada").viva) == (1.5, viva)
    assert term.rows()["cy"]["viva"] == "6" and "From afar." in term.page("ada")
    assert "Given by Ben" in office.open("/viva/{ada}").words
    assert office.open("/viva/{ada}").form("^/viva")[1]["tick"] == ["0.0"]


def test_a_share_merges_again_and_again_in_any_order(term, office, share):
    files = []
    for mark in (3, 2, 3, 1):
        share.open("/written/{ada}", "Ben").mark(mark=mark)
        files.append(hand_back(share))
    for at, expected in [(0, 3), (1, 2), (2, 3), (1, 3), (3, 1), (0, 1), (3, 1)]:
        merge(office, files[at])
        assert office.entry("ada").written == expected
    office.open("/written/{ada}").mark(mark=4)
    assert "Here already: 1" in merge(office, files[3]) and office.entry("ada").written == 4


def test_a_merge_shows_clashes_holds_marks_for_changed_work_and_can_be_undone(term, office, share):
    for key in ("ada", "cy"):
        share.open(f"/written/{{{key}}}", "Ben").mark(mark=3)
    office.open("/written/{ada}").mark(mark=1)
    term.grade({"cy.py": work(20, "Rewritten")})
    assert "Clashes to settle: 1" in merge(office, hand_back(share))
    assert [office.entry(key).held for key in ("ada", "cy")] == [
        {"written": [1, 3]},
        {"written": [3]},
    ]
    term.do("undo", term.last_step())
    assert (
        term.column("written") == {"ada": "1", "bo": "", "cy": ""} and not office.entry("cy").held
    )


def test_marks_follow_a_merged_person_and_wait_for_a_withdrawn_one(term, office, share):
    for key in ("ada", "cy"):
        share.open(f"/viva/{{{key}}}", "Ben").mark(mark=7)
    term.grade({"bo.py": work(13)})
    term.do("people", "--merge", "bo", "ada", "--withdraw", "cy")
    assert "cy, viva: they are not in the class" in merge(office, hand_back(share))
    term.do("people", "--restore", "cy")
    merge(office, hand_back(share))
    assert [office.entry(key).viva for key in ("bo", "cy")] == [7, 7]


def test_a_wrong_file_changes_nothing(term, office, share):
    share.open("/written/{ada}", "Ben").mark(mark=3)
    good, step = hand_back(share), term.last_step()
    for data in (b"", b"PK\x03\x04\xff\x81", good[:-9], b"[]"):
        assert "is not a share" in merge(office, data, 400)
    for change, message in [({"id": "other"}, "not taken from"), ({"format": 9}, "newer")]:
        assert message in merge(office, resealed(json.loads(good) | change), 400)
    edited = good.replace(b'"value":3.0', b'"value":30')
    assert "has been changed since" in merge(office, edited, 400)
    assert "no mark from 0 to 4" in merge(office, resealed(json.loads(edited)))
    assert term.last_step() == step


def test_what_was_taken_away_at_home_stays_away_but_an_undone_merge_can_be_redone(
    term, office, share
):
    share.open("/code/{ada}", "Ben").mark(override=18, reason="Generous")
    merge(office, hand_back(share))
    term.do("undo", term.last_step())
    merge(office, hand_back(share))
    assert office.entry("ada").automatic == 18
    office.open("/code/{ada}").mark(override="")
    share.open("/viva/{cy}", "Ben").mark(mark=7)
    assert "taken in: 1. Here already: 2" in merge(office, hand_back(share))
    assert office.entry("ada").automatic == 10


def test_two_of_a_share_who_are_one_person_keep_both_marks(term, office, share):
    for key, mark in (("ada", 3), ("cy", 8)):
        share.open(f"/viva/{{{key}}}", "Ben").mark(mark=mark)
    term.do("people", "--merge", "ada", "cy")
    assert "Clashes to settle: 1" in merge(office, hand_back(share))
    assert "taken in: 0" in merge(office, hand_back(share))
    assert office.entry("ada").held == {"viva": [3, 8]}


def test_an_override_whose_comment_has_gone_meanwhile_leaves_a_sound_sheet(term, office, tmp_path):
    office.open("/code/{ada}").mark(comment="See me.")
    share = take_away(office, tmp_path / "away")
    share.open("/code/{ada}", "Ben").mark(override=15)
    office.open("/code/{ada}").mark(comment="")
    merge(office, hand_back(share))
    term.do("report")
    term.do("report")
    assert term.rows()["ada"]["automatic"] == "15"


def test_a_second_share_is_not_unpacked_over_the_first(office, share, tmp_path):
    assert take_away(office, tmp_path / "again").root.name != share.root.name
