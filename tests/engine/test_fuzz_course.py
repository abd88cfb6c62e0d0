"""Whatever became of a course's own records, or of a notebook, it is read or refused."""

import json
import random
from contextlib import suppress

import pytest

from autograder import __version__
from autograder.authoring.upgrade.kit import BASE, Kit, base_of
from autograder.authoring.upgrade.merge import has_conflict, merge
from autograder.course.course import SETTINGS, Course, Lab
from autograder.errors import UserError
from autograder.files import write_atomically, zipped
from autograder.source.work import parse_work
from autograder.source.written import written_answer
from tests.intake.downloads import notebook
from tests.intake.test_fuzz import mutated
from tests.term.test_fuzz import changed_json

TOML = [*"\"'=.[]#\n\\-09é\u0663\0", "9" * 5000, "[" * 2000, "nan", "inf", "1e999", "true"]
KIT = Kit(__version__, {"solutions/01_a/a.py": b"def a(): ...\n", "datasets/b.csv": b"x\n1\n" * 9})


def test_a_damaged_version_record_never_gives_a_changed_file(tmp_path):
    chance, read = random.Random(0), 0
    settings = f'format = 1\nsecret = "s"\nkit = "{__version__}"\nlabs_not_set = ["a"]\n'
    for attempt in range(1500):
        packed = bytearray(zipped(KIT.files, __version__))
        for _ in range(attempt % 3):
            packed[chance.randrange(len(packed))] = chance.randrange(256)
        write_atomically(tmp_path / BASE, bytes(packed))
        write_atomically(
            tmp_path / SETTINGS, settings if attempt % 3 else mutated(chance, settings, TOML)
        )
        with suppress(UserError):
            assert base_of(Course(tmp_path), KIT).files.items() <= KIT.files.items()
            read += 1
    assert 200 < read < 1500


def test_damaged_lab_settings_give_a_scheme_or_a_message(tmp_path):
    chance, read = random.Random(0), 0
    settings = (
        'title = "A"\nviva_marks = 5\nextra_packages = ["json"]\n[marks]\na = 2\nb = 3\n[written]\n'
        'marks = 4\nrubric = ["x", {point = "y", taught = "z"}]\n[weights]\nviva = 1\n'
    )
    write_atomically(tmp_path / "solutions/01_a/tasks.py", "TASKS = None")
    for _ in range(1500):
        write_atomically(tmp_path / "solutions/01_a/lab.toml", mutated(chance, settings, TOML))
        with suppress(UserError):
            lab = Lab(Course(tmp_path), "01_a")
            assert 0 < lab.scheme.max_score < 1e9 and "numpy" in lab.packages
            read += 1
    assert 200 < read < 1500


def test_a_merge_loses_no_line_that_either_side_added():
    chance, clean = random.Random(0), 0

    def edited(lines, side):
        lines = list(lines)
        for number in range(chance.randrange(3)):
            at = chance.randrange(len(lines) + 1)
            lines[at : at + chance.randrange(3)] = [f"{side} {number}"] * chance.randrange(2)
        return lines

    for _ in range(1000):
        base = chance.choices(["a", "b", "", "c", "d"], k=chance.randrange(12))
        sides = [base, edited(base, "ours"), edited(base, "new")]
        ends = ["\n", chance.choice(["\n", "\r\n"]), "\n"]
        merged = merge(*(end.join(lines).encode() for lines, end in zip(sides, ends, strict=True)))
        assert {*sides[1], *sides[2]} - {*base} <= {*merged.decode().splitlines()}
        clean += not has_conflict(merged)
    assert 300 < clean < 1000


def test_a_damaged_notebook_is_read_or_refused():
    chance, read = random.Random(0), 0
    sound = notebook("%%time\ndef first(): return 1", 'WRITTEN_ANSWER = "mine"', "def last(): ...")
    for _ in range(2000):
        text = json.dumps(changed_json(chance, json.loads(sound)))
        with suppress(UserError):
            work = parse_work(text, "lab.ipynb")
            found = ["def first" in work.source, "def last" in work.source, written_answer(work)]
            # One change spoils one cell, or else all of them.
            assert sum(map(bool, found)) >= 2 or not work.cells, text
            read += 1
    assert 1000 < read < 2000


@pytest.mark.parametrize("quotes", ['"""', "'''"])
def test_an_answer_arrives_whole_whatever_its_punctuation(quotes):
    chance = random.Random(0)
    words = ["it's", '"eps"', "(a", "b)", "#1", "50%", "é", "=", "+", "{k}", ";", "def", "\nSo"]
    for _ in range(500):
        answer = " ".join(["First", *chance.choices(words, k=8), "last."])
        source = f"def a(): ...\nWRITTEN_ANSWER = {quotes}\n{answer}\n{quotes}\nprint('x')\n"
        for work in (parse_work(source, "lab.py"), parse_work(notebook(source), "lab.ipynb")):
            assert written_answer(work) == answer
