import os
import sys
from datetime import UTC, datetime

import pytest

from autograder.errors import UserError
from autograder.records.submission import Status
from tests.intake.downloads import (
    STUB,
    notebook,
    read,
    receipt,
    work,
    write_folder,
    write_zip,
    zipped,
)

PLAIN = {
    "ada/dbscan.py": work("ada"),
    "Bo Lind.py": work("bo"),
    "c.j.ipynb": notebook(work("cj")),
    "dée.zip": zipped({"lab/dbscan.py": work("dee")}),
    "eve/": "",
    "notes.txt": "Not a student.",
    "__MACOSX/ada/._dbscan.py": "junk",
}


@pytest.mark.parametrize("wrapper", ["", "spring/", "spring/group a/"])
def test_plain_layouts(intake, wrapper):
    found = intake({wrapper + name: content for name, content in PLAIN.items()})
    assert list(found) == ["Bo Lind", "ada", "c.j", "dée", "eve"]
    assert found["ada"].source == work("ada")
    assert "'cj'" in found["c.j"].source
    assert found["dée"].file == f"{wrapper}dée.zip/lab/dbscan.py"
    assert [s.problem for s in found.values()] == [None] * 4 + [Status.NO_FILE]
    assert all(s.submitted_at is None for s in found.values())


def test_a_download_that_lies_zipped_in_a_folder(intake):
    assert len(intake({"spring.zip": zipped(PLAIN)})) == 5


@pytest.mark.parametrize(
    "files",
    [
        {"ada/dbscan.py": work(1)},
        {"ada/lab4_final.py": work(1), "ada/geometry.py": "x = 1"},
        {"ada/lab/dbscan.py": work(1)},
        {"ada/submission/lab4.ipynb": notebook(work(1))},
        {"ada/v1.py": work(1), "ada/v2.py": work(2)},
        {"ada/old/dbscan.py": work(1), "ada/new/dbscan.py": work(2)},
        {"ada.zip": zipped({"ada/dbscan.py": work(1)})},
        {"submissions/ada.py": work(1)},
        {"submissions/ada/dbscan.py": work(1)},
    ],
)
def test_a_class_of_one(intake, files):
    assert list(intake(files)) == ["ada"]


def test_nobody_imports_a_classmate(intake):
    assert intake({"ada.py": "import bo\n" + work(1), "bo.py": work(2)})["ada"].helpers == {}


def test_results_are_no_student(tmp_path):
    earlier = {f"old/{name}": "" for name in ("scheme.json", "grades.csv", "report.html")}
    root = write_folder(tmp_path, {"ada.py": work(1), "out/results/ada.json": "{}", **earlier})
    assert list(read(root, ignore=[root / "out"])) == ["ada"]


def test_students_are_safe_and_distinct_file_names(tmp_path):
    names = ["Ada", "ada", "ada~2", "a:b", "a_b", "nul", "x" * 300, "e\u0301", "\u00e9"]
    found = read(write_zip(tmp_path / "c", {f"{name}/dbscan.py": work(name) for name in names}))
    assert {s.source for s in found.values()} == set(map(work, names))
    assert found["a_b"].source == work("a_b")
    assert {"Ada", "ada~2", "ada~3", "a_b~2", "_nul", "x" * 200, "\u00e9~2"} < set(found)


def test_canvas(intake):
    found = intake(
        {
            "quillada_4107_88231_dbscan.py": work("first"),
            "quillada_4107_88299_dbscan-1.py": "import helpers\n" + work("second"),
            "quillada_4107_88300_helpers-2.py": "x = 1",
            "quillada_LATE_4200_88400_04_dbscan.py": work("namesake"),
            "van_dykbo_4300_text.html": "<p>Sorry</p>",
            "LATE_anon_aB3x9_88500_dbscan.py": work("anonymous"),
            "emailed.py": work("emailed"),
        }
    )
    ada = found["quillada_4107"]
    assert "second" in ada.source
    assert (ada.ids, ada.helpers, ada.marked_late) == (
        {"canvas": "4107"},
        {"helpers": "x = 1"},
        False,
    )
    assert found["quillada_4200"].marked_late
    assert found["van_dykbo_4300"].problem == Status.NO_FILE
    assert found["anon_aB3x9"].marked_late
    assert "emailed" in found


def test_a_plain_name_that_looks_like_canvas(intake):
    assert "s_2024_17_ada" in intake({f"{n}.py": work(n) for n in ["s_2024_17_ada", "bo", "cy"]})


def test_moodle(intake):
    found = intake(
        {
            "Ada Quill_5512_assignsubmission_file/sub/dbscan.py": work(1),
            "Ada Quill_5512_assignsubmission_onlinetext/onlinetext.html": "Hello",
            "Ada Quill_5513_assignsubmission_file_/dbscan.py": work(2),
            "Zoë Ng_5514_assignsubmission_file_my_dbscan.py": work(3),
            "Participant_5515_assignsubmission_file/lab.zip": zipped({"dbscan.py": work(4)}),
        }
    )
    assert {s.ids["moodle"]: (s.name, s.source) for s in found.values()} == {
        "5512": ("Ada Quill", work(1)),
        "5513": ("Ada Quill", work(2)),
        "5514": ("Zoë Ng", work(3)),
        "5515": ("", work(4)),
    }


def test_blackboard(intake):
    first, second = (f"Lab_4_a_quill_attempt_2026-03-0{day}-21-07-55" for day in (4, 5))
    found = intake(
        {
            f"{first}_dbscan.py": work("first"),
            f"{second}_c3a9.bin": work("second"),
            f"{second}.txt": receipt("Ada Quill", "a_quill", second, {"é.py": "c3a9.bin"}),
            "Lab_4_bo_l_attempt_2026-03-01-09-00-00_dbscan.py": work("bo"),
            "Lab_4_cy_attempt_2026-03-01-09-00-00.txt": receipt("Cy", "cy", "", {}),
        }
    )
    assert list(found) == ["a_quill", "bo_l", "cy"]
    ada = found["a_quill"]
    assert (ada.name, ada.ids, ada.source) == ("Ada Quill", {"username": "a_quill"}, work("second"))
    assert ada.submitted_at == datetime(2026, 3, 5, 21, 7, 55)
    assert found["cy"].problem == Status.NO_FILE


def test_brightspace(intake):
    found = intake(
        {
            "index.html": "<html>",
            "704-93 - Ada Quill - Mar 4, 2026 907 AM/dbscan.py": work("early"),
            "704-93 - Ada Quill - Mar 4, 2026 1207 PM/dbscan.py": work("noon"),
            "704-93 - Ada Quill - Mar 4, 2026 1230 AM/dbscan.py": work("night"),
            "704-93 - Ada Quill - Mar 9, 2026 100 PM/dbscan_plots.py": "print()",
            "705-93 - Mary-Jo Ng - Mar 4, 2026 907 PM - lab - final.py": "import util\n" + work(1),
            "705-93 - Mary-Jo Ng - Mar 5, 2026 907 PM - util.py": "x = 1",
            "706-93 - Luc Roy - 4 févr. 2026 1407/dbscan.py": work(1),
            "706-93 - Luc Roy - 5 févr. 2026 1407/dbscan.py": work(2),
        }
    )
    ada, mary = found["Ada Quill_704"], found["Mary-Jo Ng_705"]
    assert (ada.source, ada.submitted_at) == (work("noon"), datetime(2026, 3, 4, 12, 7))
    assert (mary.helpers, mary.submitted_at) == ({"util": "x = 1"}, datetime(2026, 3, 5, 21, 7))
    assert found["Luc Roy_706"].problem == Status.AMBIGUOUS


GRADESCOPE = """---
submission_1:
  :submitters:
  - :name: Ada Quill
    :sid: '007'
    :email: ada@example.edu
  - :name: !binary |-
      Wm/DqyBOZw==
    :sid:
    :email: zoe@example.edu
  :created_at: &1 2026-03-04 21:07:55.123456000 -08:00
  :history:
  - :created_at: 2026-03-01 00:00:00.000000000 Z
    :submitters:
    - :name: Somebody Else
submission_2:
  :submitters:
  - :name: Bo Lind
    :email: bo@example.edu
  :created_at: *1
"""


def test_gradescope(intake):
    files = {"submission_metadata.yml": GRADESCOPE, "submission_1/dbscan.py": work(1)}
    found = intake({f"assignment_8_export/{name}": text for name, text in files.items()})
    ada, bo, zoe = found.values()
    assert ada.ids == {"sid": "007", "email": "ada@example.edu"}
    assert (zoe.name, zoe.source, ada.source) == ("Zoë Ng", work(1), work(1))
    assert ada.submitted_at == bo.submitted_at == datetime(2026, 3, 5, 5, 7, 55, 123456, UTC)
    assert bo.problem == Status.NO_FILE


@pytest.mark.parametrize("text", ["a: [", "[" * 5000, "just text"])
def test_damaged_gradescope_metadata(intake, text):
    with pytest.raises(UserError, match="damaged"):
        intake({"submission_metadata.yml": text, "submission_1/dbscan.py": work(1)})


@pytest.mark.parametrize("course", [{}, {"source/dbscan/dbscan.ipynb": notebook(work(0))}])
def test_nbgrader(intake, course):
    found = intake(
        {
            "submitted/ada/dbscan/dbscan.ipynb": notebook(work("ada")),
            "submitted/ada/dbscan/timestamp.txt": "2026-03-01 12:00:00.5 UTC\n",
            "submitted/ada/pruning/pruning.ipynb": notebook(work("pasted")),
            "submitted/ada/pruning/timestamp.txt": "2026-04-01 12:00:00 UTC",
            "submitted/bo/pruning/pruning.ipynb": notebook(work("pasted")),
            **course,
        }
    )
    assert "'ada'" in found["ada"].source
    assert found["ada"].submitted_at == datetime(2026, 3, 1, 12, 0, 0, 500000, UTC)
    assert found["bo"].problem == Status.NO_FILE


def test_one_release_folder_is_one_student(tmp_path):
    files = {"dbscan.py": work(1), "check.py": "", "test_public.py": "", "checks/a.py": STUB}
    assert read(write_folder(tmp_path / "ada", files))["ada"].source == work(1)


def test_what_is_no_download(tmp_path):
    with pytest.raises(UserError, match="no submissions"):
        read(tmp_path)
    (tmp_path / "cut.zip").write_bytes(zipped(PLAIN)[:-40])
    with pytest.raises(UserError, match="Download it again"):
        read(tmp_path / "cut.zip")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8(tmp_path):
    with open(os.fsencode(tmp_path) + b"/caf\xe9.py", "w", encoding="utf-8") as file:
        file.write(work(1))
    assert [(s.student, s.file) for s in read(tmp_path).values()] == [("caf\ufffd", "caf\ufffd.py")]


def test_a_plain_class_may_be_called_submitted(intake):
    names = ["ada/dbscan.py", "bo/dbscan/dbscan.py", "cy/work/final.py"]
    found = intake({f"submitted/{name}": work(1) for name in names})
    assert [s.source for s in found.values()] == [work(1)] * 3
