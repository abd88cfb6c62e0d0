import csv
import io
import zipfile

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.records.result import Result, Scheme, Weights, Written
from autograder.records.store import Store
from autograder.records.submission import Status, Submission

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),DBSCAN lab (2),Current Score
    Points Possible,,,,,5,50.00,(read only)
"Quill, Ada",41,007,ada,A,4,,80
"Lind, Bo",42,008,bo,A,3,12.50,60
=Cy(),43,009,cy,A,3,,60
"Roy, Di",44,010,di,A,3,EX,60
"""
MOODLE = """Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 1,Ada Quill,Red,,100.00,-,
Participant 2,Bo Lind,Red,40.00,100.00,"Monday, 2 March 2026","Well done,
Bo"
Participant 3,Cy Ng,Blue,,100.00,-,
"""


def student(key, score, name="", **ids):
    status = Status.NO_FILE if score is None else Status.GRADED
    submission = Submission(key, name, ids)
    return Result(student=key, status=status, score=score, max_score=20, submission=submission)


@pytest.fixture
def export(tmp_path):
    """Runs an export, and returns what it printed and the rows (or the zip) that it wrote."""

    def run(lms, results, sheet=None, *options):
        store = Store(tmp_path / "graded")
        store.save_scheme(Scheme("dbscan", "DBSCAN", {"a": 20}, Written(marks=4), 0, Weights()))
        (store.root / "feedback").mkdir(exist_ok=True)
        for result in results:
            store.save(result)
            (store.root / f"feedback/{result.student}.html").write_bytes(result.student.encode())
        out = tmp_path / "upload"
        arguments = ["export", lms, "--results", str(store.root), "--out", str(out), *options]
        if sheet:
            (tmp_path / "sheet").write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
            arguments += ["--sheet", str(tmp_path / "sheet")]
        ran = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert out.exists() == (ran.exit_code == 0)
        if ran.exit_code:
            return ran.output, None
        if lms == "moodle-feedback":
            archive = zipfile.ZipFile(io.BytesIO(out.read_bytes()))
            return ran.output, {name: archive.read(name).decode() for name in archive.namelist()}
        return ran.output, list(csv.reader(io.StringIO(out.read_text(encoding="utf-8"))))

    return run


def semicolons(text):
    rows = csv.reader(io.StringIO(text))
    return "\r\n".join(";".join(cell.replace(".", ",") for cell in row) for row in rows)


@pytest.mark.parametrize(
    "sheet", [CANVAS, CANVAS.encode("utf-16"), "\ufeffSpring\n\n" + CANVAS, semicolons(CANVAS)]
)
def test_canvas(export, sheet):
    results = [student("ada", 17.5), student("bo", None), student("di", 3), student("eve", 9)]
    output, rows = export("canvas", results, sheet)
    assert rows[0] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "DBSCAN lab (2)"]
    assert [float(rows[at][-1]) for at in (1, 2, 3)] == [50, 43.75, 12.5]
    assert (rows[4][0], rows[4][-1], rows[5][-1]) == ("'=Cy()", "", "EX")
    assert "not in the sheet (1):\n  eve" in output
    assert "bo (no_file)" in output


def test_a_zero_is_a_mark_and_a_change_is_listed(export):
    output, rows = export("canvas", [student("bo", 0)], CANVAS)
    assert rows[3][-1] == "0"
    assert "bo (12.50 to 0)" in output


def test_an_unclear_column_must_be_named(export):
    sheet = CANVAS.replace("DBSCAN lab", "Lab 4")
    output, rows = export("canvas", [student("ada", 10)], sheet)
    assert rows is None
    assert "--column" in output
    assert export("canvas", [], sheet, "--column", "lab 4")[1][2][-1] == "25"


def test_another_assignment_is_not_overwritten(export):
    sheet = "Student,ID,Section,Quiz (1)\nPoints Possible,,,5\nAda,41,A,4\n"
    assert export("canvas", [student("ada", 10, canvas="41")], sheet)[1] is None


def test_the_total_waits_for_every_part(export, tmp_path):
    results = [student("ada", 10), student("cy", 20)]
    assert "not marked" in export("canvas", results, CANVAS, "--total")[0]
    (tmp_path / "graded/marks.csv").write_text("student,written\nada,4\ncy,\n", encoding="utf-8")
    _, rows = export("canvas", results, CANVAS, "--total", "--out-of", "80")
    assert (rows[2][-1], rows[4][-1]) == ("45", "")


@pytest.mark.parametrize(
    ("lms", "expected"),
    [
        ("canvas", ["Ada Quill", "41", "007", "ada", "", "17.5"]),
        ("blackboard", ["ada", "17.5"]),
        ("brightspace", ["#007", "#ada", "17.5", "#"]),
    ],
)
def test_without_a_sheet(export, lms, expected):
    ada = student("a", 17.5, "Ada Quill", canvas="41", sid="007", username="ada")
    output, rows = export(lms, [ada, student("bo", 3), student("cy", None, username="cy")])
    assert rows[-1] == expected
    assert "(give --sheet) (1):\n  bo" in output


def test_namesakes_are_listed(export):
    sheet = (
        "Username,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:10 Weight:5>,End\n"
        "#a1,Quill,Ada,,#\n#a2,Quill,Ada,,#\n#bo,Lind,Bo,,#\n"
    )
    results = [student("x", 10, "Ada Quill"), student("y", 15, "Bo Lind")]
    output, rows = export("brightspace", results, sheet)
    assert [row[-2:] for row in rows[1:]] == [["", "#"], ["", "#"], ["7.5", "#"]]
    assert "another student (1):\n  x" in output


def test_a_blackboard_column_that_is_no_score(export):
    sheet = "Username,DBSCAN [Total Pts: 20 Letter] |5\nada,\n"
    assert "primary display" in export("blackboard", [student("ada", 1)], sheet)[0]


def test_moodle_keeps_marks_and_comments(export):
    results = [student("a", 17.5, "Ada Quill", moodle="1"), student("b", None, moodle="2")]
    _, rows = export("moodle", results, MOODLE)
    assert rows[1][3] == "87.5"
    assert rows[2] == list(csv.reader(io.StringIO(MOODLE)))[2]


def test_moodle_never_alters_a_comment(export):
    _, rows = export("moodle", [student("a", 1, moodle="1")], MOODLE.replace("Well", "- Well"))
    assert rows[0][-1] == "Last modified (grade)"


@pytest.mark.parametrize("name", ["Ada Quill", "Teilnehmer in"])
def test_moodle_in_another_language(export, name):
    sheet = (
        "ID,Vollständiger Name,Matrikelnummer,Status,Bewertung,Bestwertung,Zuletzt geändert\n"
        'Teilnehmer/in1,Ada Quill,7,Abgegeben,,"10,00",-\n'
        'Teilnehmer/in2,Bo Lind,8,Abgegeben,"4,50","10,00",-\n'
    )
    _, rows = export("moodle", [student("a", 15, name, moodle="1")], sheet)
    assert [row[4] for row in rows] == ["Bewertung", "7.5", "4.5"]


def test_a_moodle_group_reaches_its_members_and_nobody_else(export):
    results = [student("red", 10, "Red", moodle="3"), student("absent", None, moodle="1")]
    assert [row[3] for row in export("moodle", results, MOODLE)[1][1:]] == ["50", "50", ""]
    assert export("moodle-feedback", results, MOODLE)[1] == {
        "Ada Quill_1_assignsubmission_file/dbscan-feedback.html": "red",
        "Bo Lind_2_assignsubmission_file/dbscan-feedback.html": "red",
    }


def test_another_assignments_worksheet_matches_nobody(export):
    output, rows = export("moodle", [student("a", 5, "Ada Quill", moodle="77")], MOODLE)
    assert rows is None
    assert "not in the sheet" in output


@pytest.mark.parametrize(
    ("lms", "sheet", "message"),
    [
        ("canvas", MOODLE, "not a Canvas"),
        ("moodle", CANVAS, "not a Moodle"),
        ("moodle", None, "--sheet"),
        ("blackboard", CANVAS, "no grade column"),
        ("brightspace", CANVAS, "neither OrgDefinedId"),
    ],
)
def test_the_wrong_sheet(export, lms, sheet, message):
    assert message in export(lms, [student("ada", 1)], sheet)[0]
