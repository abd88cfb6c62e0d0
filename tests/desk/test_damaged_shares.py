"""Seeded damage to a share, and to the file that comes back from it."""

import copy
import json
import random
import re
import shutil

import pytest

from autograder.desk.handback import read_hand_back
from autograder.errors import UserError
from tests.desk.desks import Office
from tests.desk.test_nothing_lost import SEEDS, marks_at
from tests.desk.test_shares import hand_back, resealed, take_away

ODD = [None, True, -1, 0, 2.5, 1e300, 2**70, [], {}, [[]], "x" * 20_000, "a\0b", "\ud800"]
ODD += ["", "-", "3", "excused", "EX", "1 [or] 2", "x [or] y", "=1+1", "../bo", "bo"]
ODD += ["written", "viva", "override", "comment"]


@pytest.fixture
def share(office, tmp_path):
    """It has an entry of each kind, and so has the folder that it came from."""
    share = take_away(office, tmp_path / "away")
    share.open("/written/{ada}", "Ben").mark(tick=[0, 1], comment="Très bien.")
    share.open("/viva/{ada}", "Ben").mark(tick=["0.0"])
    share.open("/code/{ada}", "Ben").mark(override=15, reason="Ill", comment="See me.")
    for mark, tab in enumerate([share.open("/written/{cy}", "Ben") for _ in range(2)]):
        tab.mark(mark=mark)
    office.open("/written/{bo}").mark(mark=3.25)
    office.open("/viva/{ada}").mark(mark=9.25)
    return share


def damaged(data, rng):
    at, length = rng.randrange(len(data)), rng.choice([1, 1, 1, 5, 100, len(data)])
    put = rng.choice([b"", rng.randbytes(1), b"7", b'"', b"\n", data[at : at + length] * 2])
    return data[:at] + put + data[at + length :]


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def marks_in(data):
    return {(c.student, c.column): c.given.value for c in read_hand_back(data, "").cells}


def test_a_damaged_file_is_refused_or_read_as_it_was_written(share):
    good, rng, refusals = hand_back(share), random.Random(0), 0
    whole = read_hand_back(good, "marks.json")
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        laid_out = json.dumps(json.loads(good), indent=2, sort_keys=True, ensure_ascii=False)
        assert read_hand_back(laid_out.replace("\n", "\r\n").encode(encoding), "") == whole
    for _ in range(tries := 100 * SEEDS):
        try:
            assert read_hand_back(damaged(good, rng), "marks.json") == whole
        except UserError as error:
            refusals += str(error).startswith("marks.json ")
    assert refusals > 0.9 * tries


def test_no_value_in_a_file_costs_a_mark_or_spoils_the_sheet(term, office, share):
    good, rng, folder = json.loads(hand_back(share)), random.Random(0), office.desk.folder
    address, sound = office.address("/shares/merge"), term.root / "sound"
    shutil.copytree(office.root, sound)
    for _ in range(12 * SEEDS):
        content = copy.deepcopy(good)
        holder, key = rng.choice(list(places_in(content)))
        holder[key] = copy.deepcopy(rng.choice(ODD))
        page = office.upload(address, resealed(content))
        expected = "share is merged" if page.status == 200 else "marks.json|not taken from"
        assert page.status < 500 and re.search(expected, page.words), content
        step = folder.book.history.steps[-1].number
        folder.write_sheet()
        assert not folder.sheet_fault and folder.book.history.steps[-1].number == step, content
        assert 3.25 in marks_at(office, "bo", "written") and 9.25 in marks_at(office, "ada", "viva")
        assert all(0 <= (entry.written or 0) <= 4 for entry in folder.entries.values()), content
        shutil.copytree(sound, office.root, dirs_exist_ok=True)
        folder.refresh()


def test_a_damaged_share_says_so_or_hands_back_its_marks(term, office, share):
    share.desk.write_out()
    rng, opened, whole = random.Random(0), 0, marks_in(hand_back(share))
    files = sorted(file for file in share.root.rglob("*.json*"))
    for number in range(4 * SEEDS):
        root = shutil.copytree(share.root, term.root / f"copy{number}")
        file = root / rng.choice(files).relative_to(share.root)
        file.write_bytes(damaged(file.read_bytes(), rng))
        try:
            desk = Office(root)
        except UserError as error:
            assert file.name in str(error)
            continue
        for path in ("/written/figures", "/viva/next", "/decisions/"):
            assert (
                desk.client.get(desk.address(path, "Ben"), follow_redirects=True).status_code < 500
            )
        sent = desk.client.post(desk.address("/shares/hand-back", "Ben"))
        if sent.status_code == 200 and file.name != "history.jsonl":
            opened += 1
            assert marks_in(sent.data) == whole, file
    assert opened
