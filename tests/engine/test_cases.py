"""Submissions whose marks were decided outside this project."""

import html
import json
import re
import shutil

import pytest

from tests.engine.work import clusterlab

LEAST_AND_MOST = {
    "dbscan": {
        "not-own-neighbour": (17, 19.9),
        "early-noise-stays": (16, 19.9),
        "two-columns-only": (15, 19.9),
        "two-slips-on-one-line": (17, 19.9),
        "two-slips-private-helper": (15, 19.9),
        "two-slips-shared-helper": (15, 19.9),
        "prints-instead-of-returning": (17, 17),
        "raise-left-above-the-work": (17, 17),
        "distance-gives-nan": (17, 19.9),
        "one-sweep": (12, 19.9),
        "int-of-an-array": (12, 19.9),
        "spelt-neighbors": (20, 20),
        "helper-not-handed-in": (14, 14),
        "networkx-holds-the-edges": (12, 12),
    },
    "agglomeration": {"fails-on-one-column": (13, 14.9)},
    "tree_cutting": {"float-as-index": (17, 19.9), "profile-rounded": (18.6, 19.9)},
    "comparing": {"stops-below-one-thousandth": (4, 5.9)},
}

NOT_OWN, STRICT = "its own neighbour", "exactly eps"
#: What the feedback page and the self-check both say, in this order.
TOLD = {
    "dbscan": {
        "two-slips-on-one-line": [NOT_OWN, STRICT],
        "two-slips-private-helper": [NOT_OWN, STRICT],
        "prints-instead-of-returning": ["printed, but not returned", "Line 19"],
        "raise-left-above-the-work": ["is left above your work", "Line 13"],
        "distance-gives-nan": ["Line 9"],
        "int-of-an-array": ["Line 43"],
        "helper-not-handed-in": ["utils.py was not handed in"],
        "networkx-holds-the-edges": ["is not available in this lab"],
    },
    "agglomeration": {
        "unfinished-linkages": ["A part is not written yet", "Line 24"],
        "finite-infinity": ["Line 24"],
        "global-set-under-main-guard": ["only when the file runs as a script"],
        "list-kept-between-calls": ["remembered between calls"],
        "heights-in-an-int-array": ["whole numbers", "Line 36"],
    },
    "tree_cutting": {"float-as-index": ["A float is used", "Line 8"]},
    "divisive": {"list-changed-while-looped-over": ["Line 11"]},
}


def graded(folder, out, confinement):
    options = ["--unconfined"] * (confinement == "none")
    run = clusterlab("grade", folder.name, folder, "--out", out, *options)
    assert run.returncode == 0, run.stderr
    return {file.stem: json.loads(file.read_bytes()) for file in out.glob("results/*.json")}


@pytest.mark.parametrize("lab", ["dbscan", "distances"])
def test_right_python_gets_20_and_no_flag(cases, lab, tmp_path, confinement):
    results = graded(cases / "right" / lab, tmp_path, confinement)
    assert len(results) == len(list((cases / "right" / lab).iterdir()))
    assert [name for name, r in results.items() if r["score"] != 20 or r["flags"]] == []


@pytest.mark.parametrize("lab", LEAST_AND_MOST)
def test_slips_get_a_markers_marks(cases, lab, tmp_path, confinement):
    results = graded(cases / "slips" / lab, tmp_path, confinement)
    for name, (least, most) in LEAST_AND_MOST[lab].items():
        assert least <= results[name]["score"] <= most and not results[name]["flags"], name
    if lab == "dbscan":
        report = (tmp_path / "report.html").read_text(encoding="utf-8")
        assert "utils.py was not handed in" in report and "is not available" in report


@pytest.mark.parametrize("lab", TOLD)
def test_slips_read_alike_in_feedback_and_in_the_self_check(cases, lab, tmp_path, confinement):
    graded(cases / "slips" / lab, tmp_path, confinement)
    for name, phrases in TOLD[lab].items():
        page = html.unescape((tmp_path / "feedback" / f"{name}.html").read_text(encoding="utf-8"))
        own = shutil.copy(cases / "slips" / lab / f"{name}.py", tmp_path / f"{lab}.py")
        said = " ".join(clusterlab("check", own).stdout.split())
        for text in (page, said):
            assert re.search(".*".join(phrases), text, re.DOTALL), name
