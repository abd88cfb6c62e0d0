"""What a desk once wrote must open whole in every later release. Never regenerate stored/."""

import shutil
from pathlib import Path

import pytest

from tests.desk.desks import Office
from tests.desk.test_shares import hand_back, merge


@pytest.fixture
def stored(term, no_experiment):
    return shutil.copytree(Path(__file__).with_name("stored"), term.root / "stored")


def test_a_marked_folder_opens_whole(term, stored):
    office = Office(stored / "marks")
    office.desk.write_out()
    assert term.column("written", "stored/marks") == {"ada": "2.5", "bo": "1.5", "cy": ""}
    ada = term.rows("stored/marks")["ada"]
    assert (ada["total"], ada["reason"], ada["comment"]) == ("68.75", "Ill", "Très bien.\nSee me.")
    assert "3 by Ann" in office.open("/decisions/").words
    assert office.open("/viva/{ada}").form("^/viva")[1]["tick"] == ["0.0"]
    assert "part 2 of 2" in office.open("/", "Ben").words


def test_a_share_and_its_file_still_merge(stored):
    office, share = Office(stored / "marks"), Office(stored / "share")
    assert "in: 1. Here already: 1" in merge(office, (stored / "handed-back.json").read_bytes())
    assert office.entry("bo").viva == share.entry("bo").viva == 10
    assert "0.15 3" in share.open("/written/figures", "Ben").words
    assert share.open("/viva/{bo}", "Ben").form("^/viva")[1]["tick"] == ["0.0", "0.1"]
    share.open("/written/{bo}", "Ben").mark(tick=[0, 1])
    assert "in: 1. Here already: 1" in merge(office, hand_back(share))
    assert office.entry("bo").written == 2.5
