"""Whatever became of a class's sheets and stored files, each is read or refused with a message."""

import csv
import io
import json
import random
import re
import shutil
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.errors import UserError
from autograder.exports.lms.upload import Mark, Request
from autograder.people.deadline import LateOptions, next_policy
from autograder.people.extensions import read_extensions
from autograder.people.matching import Person
from autograder.people.roster import read_groups, read_roster
from autograder.records.late import LatePolicy, lateness
from autograder.records.submission import Submission
from tests.intake.test_fuzz import mutated
from tests.outputs.commands import refused
from tests.term.term import read_rows, work

PIECES = [*",;\t\n\"'#=-.|()[]<>% 09é\u0663\u00b2\0\ufeff", "\n\n", ",,", "9" * 400, "1e999", "nan"]
CELLS = [
    "",
    "-",
    "0",
    "-1",
    "1e999",
    "9" * 400,
    "\u00b2",
    "EX",
    "Total",
    "Group",
    "ID",
    "0001-01-01",
]
ROSTERS = [
    "name,username,email,section\nAda Quill,ada,ada@x.edu,A\nBo Lind,bo,bo@x.edu,B\n",
    'Student,ID,SIS Login ID,Section\nPoints Possible,,,\n"Quill, Ada",41,ada,A\n',
    "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Abgabe,Bewertet\n"
    'Teilnehmer/in1,Ada Quill,Ja,,"20,00","Montag, 2. März 2026, 21:07",-\n'
    'Teilnehmer/in2,Bo Lind,Nein,,"20,00",-,-\n',
]
GROUPS = ["student,group\nada,Red\nbo,Red\ncy,\n", 'team,members\nRed,"ada, bo"\nBlue,cy\n']
EXTENSIONS = [
    "student,deadline,submitted\nada,2026-03-06 12:00,\nbo,waived,4 March 2026 5pm +01:00\n",
    "name,username,days,hours\nAda Quill,ada,2,\nBo Lind,bo,1,1.5\nCy Ng,cy,cancelled,\n",
    ROSTERS[2],
]
SHEETS = {
    "canvas": "Student,ID,SIS Login ID,Section,DBSCAN (2)\nPoints Possible,,,,20\n"
    '"Quill, Ada",41,ada,A,\n"Lind, Bo",42,bo,A,3\n',
    "moodle": "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)\n"
    "Participant 1,Ada Quill,Red,,20,-\nParticipant 2,Bo Lind,Red,3,20,-\n",
    "blackboard": "Last Name,First Name,Username,Student ID,DBSCAN [Total Pts: 20 Score] |7\n"
    "Quill,Ada,ada,7,\nLind,Bo,bo,8,3\n",
    "brightspace": "Username,Last Name,First Name,DBSCAN Points Grade <Numeric MaxPoints:20>\n"
    "#ada,Quill,Ada,\n#bo,Lind,Bo,3\n",
}

POLICY = LatePolicy(deadline=datetime(2026, 3, 4, 23, 59, tzinfo=UTC), percent=10)
CLASS = [Submission(name, submitted_at=datetime(2026, 3, 7)) for name in ("ada", "bo", "cy")]


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def damaged(chance, sheet):
    """With slips in its text, or with a cell, a row or a column changed."""
    if chance.random() < 0.5:
        return mutated(chance, sheet, PIECES)
    rows = list(csv.reader(io.StringIO(sheet)))
    row, column = chance.choice(rows), chance.randrange(len(rows[0]))
    row[column] = chance.choice([*CELLS, *chance.choice(rows)])
    kept = chance.choice([range(len(row)), chance.choices(range(len(row)), k=len(row) - 1)])
    rows = [rows[0], *chance.choice([rows[1:], chance.choices(rows, k=chance.randrange(4))])]
    return as_csv([each[at] for at in kept] for each in rows)


def readings(tmp_path, read, samples, tries=600):
    """What was read from those damaged copies that were not refused."""
    chance, path, found = random.Random(0), tmp_path / "sheet.csv", []
    for _ in range(tries):
        path.write_bytes(damaged(chance, chance.choice(samples)).encode())
        with suppress(UserError):
            found.append(read(path))
    assert tries / 5 < len(found) < tries
    return found


def test_a_damaged_roster_names_nobody_blank(tmp_path):
    for people in readings(tmp_path, read_roster, ROSTERS):
        assert people and all(map(str, people))


def test_damaged_groups_put_nobody_in_two(tmp_path):
    for people in readings(tmp_path, read_groups, GROUPS):
        labels = [person.ids["student"] for person in people if "student" in person.ids]
        assert len(set(labels)) == len(labels)


def test_a_damaged_extension_never_costs_more_than_none(tmp_path):
    def read(path):
        options = LateOptions("2026-03-04 23:59 UTC", "10%/day", extensions=(path,))
        return next_policy(tmp_path, options, CLASS)

    for policy in readings(tmp_path, read, EXTENSIONS):
        for submission in CLASS:
            late, row = lateness(policy, submission), policy.extensions.get(submission.student)
            assert not late or late.penalty <= 0.3 or row.submitted_at


def test_scraps_of_late_options(tmp_path):
    chance, policies = random.Random(0), []
    typed = ["2026-03-04 23:59 +01:00", "2.5%/hour", "1d 12h", "50%"]
    for _ in range(1500):
        at = chance.randrange(len(typed))
        options = [*typed[:at], mutated(chance, typed[at], PIECES), *typed[at + 1 :]]
        with suppress(UserError):
            policies.append(next_policy(tmp_path, LateOptions(*options), CLASS))
    penalties = {late.penalty for policy in policies if (late := lateness(policy, CLASS[0]))}
    assert len(penalties) > 2 and 0 <= min(penalties) <= max(penalties) <= 1


@pytest.mark.parametrize("seed", range(20))
def test_nobody_is_lost_however_a_sheet_is_saved(tmp_path, seed):
    chance, path = random.Random(seed), tmp_path / "sheet.csv"
    names = ["Quill, Ada", "O'Neil", 'Bo "B" Li', "José; Ruiz", "Null", "NA", "Nan", "Sum"]
    rows = [
        [name, f"0{number}", f"Team {chance.randrange(3)}", str(chance.randint(1, 9))]
        for number, name in enumerate(chance.sample(names, chance.randint(1, len(names))))
    ]
    order = chance.sample(range(4), 4)
    table = [[row[at] for at in order] for row in (["Name", "Student ID", "Group", "Days"], *rows)]
    table = [*chance.choice([[], [["Data mining, spring"], []]]), *table, []]
    encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    path.write_bytes(as_csv(table, chance.choice(",;\t")).encode(encoding))

    for read in (read_roster, read_groups):
        assert [[p.name, p.ids["sid"], p.group] for p in read(path)] == [row[:3] for row in rows]
    minutes = [each.row.extra_minutes for each in read_extensions(path, POLICY)]
    assert minutes == [int(row[3]) * 24 * 60 for row in rows]


@pytest.mark.parametrize("lms", SHEETS)
def test_a_damaged_sheet_gives_nobody_anothers_mark(tmp_path, lms):
    ada = Person("Ada Quill", {"canvas": "41", "moodle": "1", "username": "ada"})

    def read(path):
        request = Request(("dbscan",), [Mark("ada", ada, 0.8765)], 20, path, out_of=200)
        return request.for_lms(lms).content

    for upload in readings(tmp_path, read, [SHEETS[lms]], tries=400):
        [row] = [row for row in csv.reader(io.StringIO(upload)) if "175.3" in row]
        assert re.search(r"Ada|ada|Quill|\b4?1\b", ",".join(row)), upload


def changed_json(chance, value):
    """With one part dropped, or replaced by another part or by something of another kind."""
    places, waiting = [], [value]
    for part in waiting:
        keys = list(part) if isinstance(part, dict) else range(len(part))
        places += [(part, key) for key in keys]
        waiting += [part[key] for key in keys if isinstance(part[key], dict | list)]
    (part, key), (other, its_key) = chance.choices(places, k=2)
    odd = [None, "", "ada", "bo", "../x", -1, 0, 1e308, [], {}, True]
    part[key] = json.loads(json.dumps(chance.choice([*odd, *[other[its_key]] * 4])))
    if chance.random() < 0.2:
        del part[key]
    return value


def damage_stored(chance, path):
    text = path.read_text(encoding="utf-8")
    if chance.random() < 0.2:
        path.write_bytes(mutated(chance, text, PIECES).encode() + chance.choice([b"", b"\xff"]))
        return
    lines = text.splitlines() if path.suffix == ".jsonl" else [text]
    at = chance.randrange(len(lines))
    lines[at] = json.dumps(changed_json(chance, json.loads(lines[at])))
    path.write_text("\n".join(lines), encoding="utf-8")


@pytest.mark.parametrize(
    "name", ["people.json", "history.jsonl", "late.json", "scheme.json", "work/*", ".grade.written"]
)
def test_a_damaged_stored_file_loses_no_typed_mark(term, name):
    extensions = term.file("extensions.csv", "student,days\nada,1\n")
    late = "--deadline", "2026-03-04 23:59 Europe/London", "--extensions", extensions
    term.grade({f"{name}.py": work(len(name)) for name in ("ada", "bo", "b.lind")}, *late)
    term.do("people", "--merge", "bo", "b.lind", "--withdraw", "ada")
    term.do("people", "--restore", "ada")
    term.type("ada", viva="7")
    term.grade({"ada.py": work(9)})
    chance, marks = random.Random(name), term.root / "dbscan"
    sound = shutil.copytree(marks, term.root / "sound")
    commands = [
        ["grade", "dbscan", "--out", marks, "--attempt", "ada", 1],
        ["report", marks],
        ["history", marks, "ada"],
        ["undo", marks, term.last_step()],
        ["people", marks],
        ["gradebook", marks, "--out", term.root / "final.csv"],
    ]
    for _ in range(25):
        shutil.rmtree(marks)
        shutil.copytree(sound, marks)
        damage_stored(chance, chance.choice(sorted(marks.glob(name))))
        for command in chance.sample(commands, 2):
            CliRunner().invoke(main, list(map(str, command)), catch_exceptions=False)
        assert read_rows(marks / "marks.csv")["ada"]["viva"] == "7"


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("people.json", '"merged_into":"bo"', '"merged_into":"cy"', "leads to nobody"),
        ("people.json", '"merged_into":"bo"', '"merged_into":"di"', "leads to nobody"),
        ("people.json", '"key":"ada"', '"key":"../ada"', "is not a file name"),
        ("history.jsonl", '"number":1', '"number":"1"', "line 1 is damaged"),
    ],
)
def test_a_stored_file_that_was_edited_into_nonsense_is_refused(term, name, old, new, message):
    term.grade({f"{name}.py": work(5) for name in ("ada", "bo", "cy")})
    term.do("people", "--merge", "bo", "cy")
    path = term.root / "dbscan" / name
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    assert message in refused(path.parent, "report", path.parent)


@pytest.mark.parametrize("sheet", ["student,group\n,Red\n", "group,members\nRed,\n"])
def test_groups_without_members_are_refused(term, sheet):
    with pytest.raises(UserError, match="lists no students"):
        read_groups(term.file("groups.csv", sheet))


def test_scraps_of_weights(term):
    term.grade({"ada.py": work(10)})
    term.grade({"ada.py": work(0, lab="pruning")}, lab="pruning")
    chance, out, totals = random.Random(0), term.root / "final.csv", set()
    for _ in range(60):
        weight = chance.choice(["dbscan=", "pruning="]) + mutated(chance, "2.5", PIECES)
        command = [
            "gradebook",
            "dbscan",
            "pruning",
            "--out",
            out,
            "--code-only",
            "--weight",
            weight,
        ]
        if not CliRunner().invoke(main, list(map(str, command)), catch_exceptions=False).exit_code:
            totals.add(float(read_rows(out)["ada"]["total"]))
    assert len(totals) > 2 and 0 <= min(totals) <= max(totals) <= 50
