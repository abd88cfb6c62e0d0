"""Markers, a spreadsheet, shares, regrades and kills, in a seeded order.

Every entry has a mark of its own. It may give way only to an entry whose maker had seen it.
"""

import itertools
import random
import re

import pytest

from autograder.records.clashes import OR
from autograder.records.entering import standing_in
from tests.depth import THOROUGH
from tests.desk.test_shares import hand_back, merge, take_away
from tests.term.term import read_rows, write_rows

CELLS = [(student, "written") for student in ("ada", "bo")]
SEEDS = 30 if THOROUGH else 3


def marks_at(office, student, part):
    entry = office.entry(student)
    return {side.value for side in standing_in(office.desk.folder.book, entry.result, part)} - {""}


class Play:
    def __init__(self, term, office, rng):
        self.term, self.office, self.rng = term, office, rng
        self.fresh = (hundredths / 100 for hundredths in itertools.count(1))
        self.alive = {cell: set() for cell in CELLS}
        self.tabs, self.sheet, self.share, self.places = [], None, None, itertools.count()
        #: What has not been handed back yet: by cell, the mark and those that its maker saw.
        self.unsent = {}

    def replaces(self, cell, mark, seen):
        self.alive[cell] = self.alive[cell] - seen | {mark}

    def open_tab(self):
        student, part = cell = self.rng.choice(CELLS)
        page = self.office.open(f"/{part}/{{{student}}}", self.rng.choice(["Ann", "Cat"]))
        self.tabs.append((page, cell, marks_at(self.office, *cell)))

    def enter(self):
        if not self.tabs:
            self.open_tab()
        page, cell, seen = self.tabs.pop(self.rng.randrange(len(self.tabs)))
        page.mark(mark=(mark := next(self.fresh)), comment=f"Worth {mark}.")
        self.replaces(cell, mark, seen)

    def open_sheet(self):
        self.sheet = read_rows(self.office.root / "marks.csv")

    def type_and_save(self):
        if self.sheet is None:
            self.open_sheet()
        if self.rng.random() < 0.7:
            student, part = cell = self.rng.choice(CELLS)
            seen = {
                float(x) for x in (self.sheet[student][part] or "").split(OR) if re.match(r"\d", x)
            }
            self.sheet[student][part] = str(mark := next(self.fresh))
            self.replaces(cell, mark, seen)
        write_rows(self.office.root / "marks.csv", self.sheet.values())

    def take_share(self):
        if not self.unsent:
            self.share = take_away(self.office, self.term.root / f"away{next(self.places)}")

    def mark_in_share(self):
        if self.share:
            student, part = cell = self.rng.choice(CELLS)
            seen = marks_at(self.share, *cell) | self.unsent.get(cell, (0, set()))[1]
            self.share.open(f"/{part}/{{{student}}}", "Ben").mark(mark=(mark := next(self.fresh)))
            self.unsent[cell] = mark, seen

    def merge_share(self):
        if self.share:
            merge(self.office, hand_back(self.share))
            while self.unsent:
                cell, (mark, seen) = self.unsent.popitem()
                self.replaces(cell, mark, seen)

    def regrade(self):
        self.term.harsher = self.rng.randrange(4)
        self.term.grade()

    def check(self):
        for (student, part), alive in self.alive.items():
            assert alive <= marks_at(self.office, student, part)
            counting = getattr(self.office.entry(student), part)
            assert counting is None or {counting} == alive


@pytest.mark.parametrize("seed", range(SEEDS))
def test_no_entry_is_lost_and_no_clash_is_settled_silently(term, office, seed, monkeypatch):
    monkeypatch.setattr("autograder.desk.vivas.Vivas.latest", lambda *given: None)
    play = Play(term, office, rng := random.Random(seed))
    often = [play.open_tab, play.enter, play.type_and_save, play.mark_in_share, play.check]
    often += [lambda: office.desk.folder.write_sheet()]
    seldom = [play.open_sheet, play.take_share, play.merge_share, play.merge_share, office.restart]
    seldom += [play.regrade, lambda: term.do("report")]
    for _ in range(60):
        rng.choice(often * 2 + seldom)()
    play.merge_share()
    term.do("report")
    play.check()
    for (student, part), alive in play.alive.items():
        in_sheet = read_rows(office.root / "marks.csv")[student][part].split(OR)
        assert {f"{mark:g}" for mark in alive} <= set(in_sheet)
