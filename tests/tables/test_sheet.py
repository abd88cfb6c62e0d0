import random
import subprocess
import sys

import pytest

from autograder.errors import UserError
from autograder.files import decode_text
from autograder.records.sheet_editor import SheetEditor
from autograder.tables.numbers import parse_number
from autograder.tables.sheet import csv_text, plain_cell, read_sheet


@pytest.fixture
def sheet_of(tmp_path):
    def read(content, is_header=None):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_sheet(path, is_header)

    return read


def cells(sheet):
    return [sheet.header, *(row.cells for row in sheet.rows)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "id,name\n7,Zoë\n8,Bo\n",
        "id;name\r\n7;Zoë\r\n8;Bo",
        "id\tname\r7\tZoë\r8\tBo\r",
        "sep=|\nid|name\n7|Zoë\n8|Bo\n",
        'id , name\n7, "Zoë"\n8 ,Bo,,\n',
        "Class list\n\nid,name\n\n7,Zoë\n,\n8,Bo\n\n",
        "Class list, spring;;\n;;\n;id;name\n;7;Zoë\n;8;Bo\n",
        "Course,Mining\nYear,2026\n\nid,name\n7,Zoë\n8,Bo\n",
        "A\nB\nC\nD\nid,name\n7,Zoë\n8,Bo\n",
        "```csv\nid,name\n7,Zoë\n8,Bo\n```\n",
    ],
)
def test_every_way_of_saving_gives_the_same_cells(sheet_of, text, encoding):
    assert cells(sheet_of(text.encode(encoding))) == [["id", "name"], ["7", "Zoë"], ["8", "Bo"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("marks", [1, 2])
def test_no_byte_order_mark_reaches_the_text(encoding, marks):
    assert decode_text(("\ufeff" * marks + "Zoë\r\n").encode(encoding)) == "Zoë\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id;name\r\n7;Léa\r\n", "utf-8"),
        ("id;name\r\n7;Léa\r\n", "cp1252"),
        *(("\ufeffSEP=;\r\nid;name\r\n", code) for code in ("utf-8", "utf-16-le", "utf-16-be")),
    ],
)
def test_a_row_is_added_in_the_files_own_encoding(tmp_path, text, encoding):
    path = tmp_path / "sheet.csv"
    path.write_bytes(text.encode(encoding))
    editor = SheetEditor(path, ";")
    assert editor.cells(1) == ["id", "name"]
    editor.change(editor.add_row(2), {0: "8", 1: "Zoë"})
    editor.save()
    assert path.read_bytes() == f"{text}8;Zoë\r\n".encode(encoding)


def test_lines_are_a_spreadsheets_row_numbers(sheet_of):
    sheet = sheet_of('Title\n\nid,note,mark\n1,"two\nlines",3\n\n2\n')
    assert [(row.line, row.cells) for row in sheet.rows] == [
        (4, ["1", "two\nlines", "3"]),
        (6, ["2", "", ""]),
    ]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("name,age\n\nAda,NA\nBo,3\nCy,4\n", 3),
        ("name,age\n\nAda,3\n\nBo,old\n\nCy,4\n", 3),
        ("x,y\n1,2\n\nu,v\n3,4\n", 3),
        ("name,,age,z\nAda,x,3,y\nBo,x,4,y\n", 2),
    ],
)
def test_no_row_of_data_is_taken_for_the_header(sheet_of, text, rows):
    sheet = sheet_of(text)
    assert (sheet.header_line, len(sheet.rows)) == (1, rows)


def test_the_caller_can_recognise_its_header(sheet_of):
    sheet = sheet_of("a;b\nc;d\nStudent ID;Mark\nada;1,5\n", lambda row: "Mark" in row)
    assert (cells(sheet), sheet.delimiter) == ([["Student ID", "Mark"], ["ada", "1,5"]], ";")
    assert [sheet.column("login", "student_id"), sheet.column("MARK", "student id")] == [0, 1]
    assert sheet.column("email") is None


def test_a_single_column_keeps_its_commas(sheet_of):
    assert cells(sheet_of("x\n1,5\n2\n3,25\n")) == [["x"], ["1,5"], ["2"], ["3,25"]]
    names = sheet_of("name\nQuill, Ada\n", lambda row: row == ["name"])
    assert cells(names) == [["name"], ["Quill, Ada"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ('a,b\n1,"x\n2,y\n', "line 2: a quotation mark"),
        ('a,b\n1,"x\n2,"y\n3,z\n', "line 2: a quotation mark"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3: 3 cells"),
        (b"PK\x03\x04rest", "Save the sheet as CSV"),
        (b"a,b\n1,\x002\n", "Save it as CSV"),
        pytest.param('a,b\n1,"x\n' + "2,y\n" * 50_000, "quotation mark", id="endless cell"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(sheet_of, content, message):
    with pytest.raises(UserError, match=message):
        sheet_of(content)


def test_numbers():
    written = ["1.5", " 1,5 ", "-,5", "1e3", "1.234,5", "1,234.5", "1 234", "\u22122", "1,23,456"]
    assert [*map(parse_number, written)] == [1.5, 1.5, -0.5, 1e3, 1234.5, 1234.5, 1234, -2, 123456]
    others = ["", "-", "nan", "inf", "1e999", "1_0", "1,2,3", "3.4.2026", "50%", "7/10", "1 2"]
    assert [text for text in others if parse_number(text) is not None] == []


def test_formulas_stay_text_and_numbers_stay_numbers():
    row = ["=1+1", "@x", "-a", " +b", -1.5, "-1,5", None, "'tis"]
    assert csv_text([row], ";") == "'=1+1;'@x;'-a;' +b;-1.5;-1,5;;'tis\n"


def test_what_is_written_is_read_back(sheet_of):
    rng = random.Random(0)
    for _ in range(300):
        texts = ["".join(rng.choices("='-+@\",;\t\n a1é", k=5)).strip() for _ in range(9)]
        rows = [["id", "a", "b", "c"], *([str(i), *texts[i::3]] for i in range(3))]
        sheet = sheet_of(csv_text(rows, rng.choice(",;\t")), lambda row: row[0] == "id")
        assert [[*map(plain_cell, row)] for row in cells(sheet)] == rows


def test_sheets_load_neither_pandas_nor_numpy():
    code = "import sys, autograder.tables.sheet; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
