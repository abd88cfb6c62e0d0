"""The desk beside a spreadsheet, a second tab and a regrade."""

import shutil
import subprocess

import pytest

from autograder.records import marks_sheet
from autograder.records.store import Store
from tests.term.term import read_rows, write_rows


def saved_over(office, copy, **cells):
    """A spreadsheet saves the rows that it opened earlier, with `ada_viva=7` typed in."""
    for name, value in cells.items():
        student, column = name.split("_")
        copy[student][column] = value
    write_rows(office.root / "marks.csv", copy.values())


@pytest.fixture
def copy(office):
    return read_rows(office.root / "marks.csv")


@pytest.mark.parametrize("is_written_out", [False, True])
def test_an_old_copy_of_the_sheet_adds_its_edits_and_erases_nothing(
    term, office, copy, is_written_out
):
    office.open("/written/{ada}").mark(tick=[0, 1, 2], comment="Good.")
    for viva in (7, 8):
        if is_written_out:
            office.desk.write_out()
        saved_over(office, copy, ada_viva=viva, bo_written=1)
        term.do("report")
        assert term.column("written") == {"ada": "3", "bo": "1", "cy": ""}
        assert term.rows()["ada"]["viva"] == str(viva) and "Good." in term.page("ada")
        assert read_rows(office.root / "marks.csv")["ada"]["written"] == "3"


def test_a_row_with_another_rows_stamp_counts_as_an_old_copy(office, copy):
    for key in ("ada", "bo"):
        office.open(f"/written/{{{key}}}").mark(tick=[0])
    for row in copy.values():
        row["desk step"] = "99"
    saved_over(office, copy, bo_written=3)
    assert (office.entry("ada").written, office.entry("bo").held) == (1, {"written": [1, 3]})


def test_a_chinese_comment_is_not_taken_for_windows_1252(office):
    (office.root / "marks.csv").write_bytes(
        "student,name,written,viva,override,reason,comment,page,desk step\n"
        "ada,,3.5,5,15,Ill,壕臣冀疯壕臣冀,feedback/ada.html,5\n"
        'bo,,1.5,7.5,,,"Très bien, see line 3; it\'s ""close"".",feedback/bo.html,8\n'
        "cy,,3 [or] 4,,,,,feedback/cy.html,7\n".encode()
    )
    assert office.entry("ada").comment == "壕臣冀疯壕臣冀"


def test_a_fresh_copy_changes_and_empties_the_desks_marks(term, office):
    for key in ("ada", "bo"):
        office.open(f"/written/{{{key}}}").mark(tick=[0, 1, 2], comment="Good.")
    office.desk.write_out()
    saved_over(office, read_rows(office.root / "marks.csv"), ada_written=1, bo_written="")
    term.do("report")
    assert term.column("written") == {"ada": "1", "bo": "", "cy": ""}
    assert "Good." in term.page("ada") and "not added up from" in term.page("ada")


@pytest.mark.parametrize("settled_in", ["desk", "sheet"])
def test_a_clash_with_the_sheet_is_shown_everywhere_until_it_is_settled(
    term, office, copy, settled_in
):
    office.open("/written/{ada}").mark(tick=[0, 1, 2], comment="Good.")
    saved_over(office, copy, ada_written=2, ada_viva=5)
    assert "Two marks in marks.csv, of which one must go: ada" in term.do("report")
    assert [term.rows()["ada"][c] for c in ("written", "held", "total")] == ["", "written", ""]
    assert read_rows(office.root / "marks.csv")["ada"]["written"] == "3 [or] 2"
    assert "Good." not in term.page("ada") and "two written" in term.do(
        "confirm", "ada", fails=True
    )
    page = office.open("/decisions/")
    assert "3 by Ann" in page.words and "2 in marks.csv" in page.words
    if settled_in == "desk":
        page.send("cell/written", side=0)
        saved_over(office, copy)
    else:
        term.type("ada", written="3")
    term.do("report")
    assert term.rows()["ada"]["total"] == "52.5" and "Good." in term.page("ada")


def test_emptying_a_cell_that_the_desk_has_changed_is_a_clash(term, office):
    term.type("ada", written="1")
    copy = read_rows(office.root / "marks.csv")
    office.open("/written/{ada}").mark(mark="3")
    saved_over(office, copy, ada_written="")
    term.do("report")
    assert office.entry("ada").held == {"written": [3, ""]}
    office.open("/decisions/").send("cell/written", side=1)
    term.do("report")
    assert (
        read_rows(office.root / "marks.csv")["ada"]["written"] == "" == term.rows()["ada"]["held"]
    )


def test_comments_that_clash_wait_and_do_not_hold_the_marks(term, office, copy):
    office.open("/code/{ada}").mark(comment="From the desk.")
    saved_over(office, copy, ada_comment="From the sheet.", ada_written=4, ada_viva=10)
    assert "one must go: ada" in term.do("report")
    assert term.rows()["ada"]["total"] == "65" and "From the" not in term.page("ada")
    office.open("/code/{ada}").send("cell/comment", side=1)
    assert office.entry("ada").comment == "From the sheet."


def test_two_tabs_on_one_student_keep_both_entries(office):
    first, second, third = (office.open("/written/{ada}", name) for name in ("Ann", "Ben", "Ann"))
    first.mark(tick=[0], comment="One.")
    third.mark(tick=[0], comment="One.")
    assert office.entry("ada").written == 1 and not office.entry("ada").clashes
    shown = second.mark(tick=[1, 2], comment="Two.")
    assert all(text in shown.words for text in ("clash", "1 by Ann", "One.", "2 by Ben", "Two."))
    assert office.entry("ada").written is None
    shown.mark(tick=[3])
    assert "has changed since" in shown.send("cell/written", 400, side=0).words
    assert office.entry("ada").written == 1 and not office.entry("ada").clashes


def test_an_entry_waits_for_a_regrade_and_for_one_that_was_killed(term, office):
    page, store = office.open("/written/{ada}"), Store(office.root)
    with store.locked():
        store.begin_run()
        assert "an entry has to wait" in office.open("/written/{bo}").words
        page.mark(503, tick=[0])
    assert "did not finish" in page.mark(503, tick=[0]).words
    term.harsher = 2
    term.grade()
    page.mark(tick=[0])
    assert (office.entry("ada").written, office.entry("ada").automatic) == (1, 8)


def test_a_faulty_sheet_holds_up_no_entry_and_is_left_as_it_is(term, office, copy):
    saved_over(office, copy, bo_viva=11, cy_viva=3)
    faulty = (office.root / "marks.csv").read_bytes()
    assert "row 3" in office.open("/written/{ada}").mark(tick=[0]).words
    office.desk.folder.write_sheet()
    assert (office.root / "marks.csv").read_bytes() == faulty
    saved_over(office, copy, bo_viva=1)
    office.desk.write_out()
    assert (term.column("viva"), term.rows()["ada"]["written"]) == (
        {"ada": "", "bo": "1", "cy": "3"},
        "1",
    )


def test_a_sheet_that_is_saved_while_it_is_being_filled_in_is_not_replaced(
    term, office, copy, monkeypatch
):
    office.open("/written/{ada}").mark(tick=[0])
    with monkeypatch.context() as patch:
        patch.setattr(
            marks_sheet, "_as_typed", lambda *_: saved_over(office, copy, bo_viva=6) or ""
        )
        with pytest.raises(marks_sheet.SheetSaved):
            office.desk.folder.write_sheet()
    office.desk.write_out()
    assert (term.rows()["ada"]["written"], term.rows()["bo"]["viva"]) == ("1", "6")


@pytest.mark.parametrize("text", ["Très bien, 好", "=1+1", ' a;"b"\r\n\r\nc\0 ', "x [or] y", "-"])
def test_text_survives_the_sheet_whatever_its_encoding(term, office, text):
    sheet = office.root / "marks.csv"
    sheet.write_bytes("student;name;written;viva;override;reason\r\nada;Zoë\r\n".encode("cp1252"))
    office.open("/code/{ada}").mark(override="12,5", comment=text)
    entered, step = office.entry("ada").comment, term.last_step()
    term.do("report")
    term.do("report")
    assert entered and office.entry("ada").comment == entered and term.last_step() == step
    assert "Zoë" in marks_sheet.read_sheet(sheet).rows[0].cells and b";=1" not in sheet.read_bytes()


def test_a_plain_sheet_gets_a_byte_order_mark_with_its_first_accent(office):
    office.open("/code/{ada}").mark(comment="Très bien.")
    office.desk.folder.write_sheet()
    assert (office.root / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on the PATH")
def test_a_sheet_that_libreoffice_saves_meanwhile_loses_nothing(term, office):
    office.open("/written/{cy}").mark(mark="2.5")
    office.open("/code/{cy}").mark(override="19", reason="=ill", comment="Très bien,\nCy.")
    office.desk.write_out()
    opened = read_rows(office.root / "marks.csv")
    opened["bo"] |= {"viva": "7.5", "written": "4"}
    write_rows(term.root / "marks.csv", opened.values())
    for key in ("ada", "bo"):
        office.open(f"/written/{{{key}}}").mark(tick=[0])
    office.desk.write_out()
    profile = f"-env:UserInstallation={(term.root / 'profile').as_uri()}"
    convert = [
        "--infilter=CSV:44,34,76",
        "--convert-to",
        "csv:Text - txt - csv (StarCalc):59,34,76",
    ]
    command = ["soffice", profile, "--headless", *convert, "--outdir", office.root, "marks.csv"]
    subprocess.run(command, check=True, capture_output=True, cwd=term.root)
    assert b";" in (office.root / "marks.csv").read_bytes()
    office.desk.write_out()
    assert term.column("written") == {"ada": "1", "bo": "", "cy": "2.5"}
    assert office.entry("bo").held == {"written": [1, 4]} and office.entry("bo").viva == 7.5
    assert (office.entry("cy").reason, office.entry("cy").comment) == ("=ill", "Très bien,\nCy.")
