"""The built site, from a plain static server. One file, so that the site is built once."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from autograder.course.course import Course
from autograder.records.store import Store
from autograder.site.publish import write_site
from tests.depth import THOROUGH, only_if_thorough
from tests.labs.solutions import correct, remade
from tests.notebooks.notebooks import clusterlab
from tests.site.driving import LAPTOP, RUNTIME_VARIABLE, TABLET, LabTab, chromium_options, served

LABS = [lab.name for lab in Course.builtin().labs] if THOROUGH else ["dbscan"]
RIGHT = correct("dbscan")["textbook"]
FIRST_LINE = "    points = X.tolist()\n    result = []\n"
VERDICT = re.compile(r"(?m)^ *(\w+)[ \t]+(passed|failed|not started)[ \t]*(\d+ of \d+)?")
MARKUP = "</pre><i id=injected>"


def beginning_with(code):
    """A right file, but for this code at the top of `neighbours`."""
    assert RIGHT.count(FIRST_LINE) == 1
    return RIGHT.replace(FIRST_LINE, f"    {code}\n{FIRST_LINE}")


@pytest.fixture(scope="module")
def runtime():
    if not (folder := os.environ.get(RUNTIME_VARIABLE)):
        pytest.skip(f"{RUNTIME_VARIABLE} names no folder. tests/site/gather_runtime.py makes one")
    return Path(folder)


@pytest.fixture(scope="module")
def site(runtime, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server") / "course"
    clusterlab("site", *LABS, "--out", folder, "--runtime", runtime)
    return folder


def test_it_says_which_labs_it_takes_off_a_site(site, runtime, tmp_path):
    folder, told = shutil.copytree(site, tmp_path / "site"), []
    write_site([Course.builtin().lab("pruning")], folder, runtime, told.append)
    assert not (folder / "dbscan/index.html").exists()
    assert any(line.startswith("Taken off the site") and "dbscan" in line for line in told)


@pytest.fixture(scope="module")
def visit(site):
    """Opens a page in a new tab of one student's browser."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on the PATH")
    with served(site) as address, playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(**chromium_options())
        context, asked = browser.new_context(viewport=LAPTOP, has_touch=True), []
        context.on("request", lambda request: asked.append(request.url))
        yield lambda page: LabTab(context, address + page)
        browser.close()
    assert [url for url in asked if not url.startswith((address, "blob:", "data:"))] == []


@pytest.fixture(scope="module")
def dbscan_tab(visit):
    return visit("dbscan/")


@pytest.fixture
def tab(dbscan_tab):
    dbscan_tab.page.set_viewport_size(LAPTOP)
    dbscan_tab.page.select_option("#task", "")
    dbscan_tab.press("Handout")
    yield dbscan_tab
    assert not dbscan_tab.page.query_selector("#injected")
    assert dbscan_tab.errors == []


def test_a_lab_is_done_on_its_page_and_gets_full_marks(tab, visit, tmp_path, confinement):
    page = tab.page
    assert "0 of 5 passed" in tab.check()

    said = tab.check(RIGHT.replace("<= eps", "< eps"))
    assert "A distance of exactly eps is left outside" in said and "debugger" not in said

    page.select_option("#task", "neighbours")
    endless = "while True:\n        try:\n            while True: pass\n        except: pass"
    said = tab.check(beginning_with(endless))
    assert "still running" in said and "while True: pass" in said

    tab.write(RIGHT)
    tab.press("Written answer")
    page.keyboard.type("Two crowds, at ε = 0.15.")
    page.reload()
    page.select_option("#task", "")
    assert "5 of 5 passed" in tab.check()

    download = tab.download()
    download.save_as(tmp_path / "class" / "ada" / download.suggested_filename)
    assert download.suggested_filename == "dbscan.py"
    flags = ["--unconfined"] * (confinement == "none")
    clusterlab("grade", "dbscan", tmp_path / "class", "--out", tmp_path / "out", *flags)
    [result] = Store(tmp_path / "out").results()
    assert (result.score, result.submission.written_answer) == (20, "Two crowds, at ε = 0.15.")


@pytest.mark.parametrize("size", [LAPTOP, TABLET], ids=["laptop", "tablet"])
def test_each_slip_has_its_line_hint_and_pictures_but_not_its_mend(tab, size):
    page = tab.page
    page.set_viewport_size(size)
    if size == TABLET:
        tab.press("Code")
    slips = ["if dist(points[i], points[j]) < eps:", "if len(hood[i]) > min_points:"]
    said = tab.check(RIGHT.replace("<= eps", "< eps").replace("[i]) >= min", "[i]) > min"))
    assert page.is_visible("#report") and page.is_visible("#editor")
    assert said.count("Hint:") == 2 and "<=" not in said and ">=" not in said
    assert [line.split(None, 1)[1] for line in page.locator("mark").all_inner_texts()] == slips
    assert [line.strip() for line in page.locator(".blamed").all_inner_texts()] == slips
    drawn = "pictures => pictures.filter(picture => picture.naturalWidth).length"
    assert page.eval_on_selector_all("#report img", drawn) == 4

    page.locator("#report [data-line]").last.click()
    page.keyboard.type("# here")
    assert f"# here        {slips[1]}" in tab.source()
    tab.check(RIGHT)
    assert page.is_hidden("#report-pane") and not page.query_selector(".blamed")
    assert page.is_visible("#editor") and page.is_visible("#handout-pane") == (size == LAPTOP)


def test_two_tabs_hold_the_same_work(tab, visit):
    tab.write("# first\n")
    other = visit("dbscan/index.html")
    other.page.click("#editor .cm-content")
    other.page.keyboard.type("# second")
    other.page.close()
    tab.page.get_by_text("# second").wait_for()
    assert tab.source() == "# first\n# second"


def test_a_saved_file_is_opened_but_never_over_work_unasked(tab):
    def open_file(name, content):
        tab.page.set_input_files("#file", {"name": name, "mimeType": "", "buffer": content})
        tab.page.wait_for_function("() => !document.querySelector('#file').value")

    tab.write("# mine")
    open_file("dbscan.py", b"# refused")
    open_file("photo.py", b"\x89PNG\0\x81\x8d")
    assert "photo.py was not opened" in tab.page.inner_text("#problem")
    assert tab.source() == "# mine"
    tab.page.once("dialog", lambda dialog: dialog.accept())
    open_file("dbscan.py", "# café\r\nx = 1\r\n".encode("utf-16"))
    assert tab.source() == "# café\nx = 1\n"
    tab.page.press("#editor .cm-content", "Control+z")
    assert tab.source() == "# mine"


def test_work_that_the_browser_will_not_store_is_said_to_be_unsaved(tab):
    tab.page.evaluate(
        "() => { window.set = Storage.prototype.setItem; Storage.prototype.setItem = 0 }"
    )
    tab.write("# at risk")
    assert "not saving your work" in tab.page.inner_text("#problem")
    tab.page.evaluate("() => { Storage.prototype.setItem = window.set }")
    tab.write("# safe")
    assert tab.page.is_hidden("#problem")


MISHAPS = {
    "import os; os._exit(1)": "Python stopped",
    "return neighbours(X, eps)": "RecursionError",
    "open('/lab/checks/expected.json')": "cannot use your own files",
    "import sklearn.neighbors as n; return n.radius_neighbors_graph(X, eps).rows": "sklearn",
    "import numpy; return numpy.full(3, 10**10, dtype=int)": "32 bits",
    f"print({MARKUP!r}); raise ValueError({MARKUP!r})": MARKUP,
    "import sys; math.sqrt = sys.stdout = None": "TypeError",
    "import fractions, wave": "1 of 1 passed",
}


@pytest.mark.parametrize("code", MISHAPS)
def test_a_mishap_is_told_and_leaves_no_trace(tab, code):
    tab.page.select_option("#task", "neighbours")
    assert MISHAPS[code] in tab.check(beginning_with(code))
    assert "1 of 1 passed" in tab.check(RIGHT)


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("return list(neighbours(X, eps) for _ in X)", "crashed in neighbours"),
        pytest.param(
            "import itertools; sum(itertools.repeat(0))",
            "had to be stopped in neighbours",
            marks=only_if_thorough,
        ),
    ],
)
def test_a_python_that_is_lost_is_replaced(tab, code, told):
    assert told in tab.check(beginning_with(code))
    tab.errors.clear()  # Pyodide reports its own end.
    assert code in tab.source()
    assert "5 of 5 passed" in tab.check(RIGHT)


def test_the_students_dbscan_redraws_for_keys_and_fingers(tab):
    page = tab.page
    tab.write("def dbscan(X, eps, min_points):\n    raise NotImplementedError")
    tab.press("Pictures")
    assert "Write dbscan" in tab.drawn()
    tab.write("def dbscan(X, eps, min_points):\n    return [row % 3 for row in range(len(X))]")
    page.get_by_text("Clusters: 3.").wait_for()
    tab.write(RIGHT)
    page.get_by_text("Clusters: 2. Noise rows: 0.").wait_for()

    page.set_viewport_size(TABLET)
    page.press("input[name=eps]", "End")
    assert "Clusters: 1." in tab.drawn()
    page.fill("input[name=eps]", "0.135")
    page.tap("[aria-label='Raise eps']")
    assert "Clusters: 2." in tab.drawn()

    box = page.locator("#board").bounding_box()
    corner, middle = (
        {"x": box["x"] + box["width"] * x, "y": box["y"] + box["width"] * y}
        for x, y in ((0.2, 0.14), (0.54, 0.33))
    )
    page.touchscreen.tap(**corner)
    assert "Noise rows: 1." in tab.drawn()
    finger = page.context.new_cdp_session(page)
    for kind, spots in (("touchStart", [corner]), ("touchMove", [middle]), ("touchEnd", [])):
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": spots})
        tab.drawn()
    assert "Noise rows: 0." in tab.drawn()
    before = page.inner_text("#chosen-point")
    assert before.startswith("101 points. Row 100")
    page.press("#board", "ArrowLeft")
    assert tab.drawn() and page.inner_text("#chosen-point") != before
    page.press("#board", "Delete")
    assert tab.drawn() and page.inner_text("#chosen-point").startswith("100 points")


def test_the_experiment_runs_with_changed_settings_and_can_be_stopped(tab):
    tab.write(f"import seaborn\n{RIGHT}\nname = input()\n")
    tab.press("Experiment")
    tab.page.click("#experiment-source summary")
    script = (Course.builtin().lab("dbscan").public_dir / "experiment.py").read_text("utf-8")
    tab.write(script.replace("EPS = 0.15", f"EPS = 0.2; print({MARKUP!r})"), "#experiment-editor")
    said = tab.experiment()
    assert MARKUP in said and "This part is skipped" in said and "stopped" not in said
    assert tab.page.locator("#experiment-output img").count() >= 3
    tab.write(beginning_with("1 / 0"))
    assert "division by zero" in tab.experiment()
    assert tab.page.query_selector("#experiment-output [data-line]")
    tab.write(beginning_with("while True: pass"))
    tab.press("Run the experiment")
    tab.press("Stop")
    tab.page.get_by_text("You stopped the experiment").wait_for()


def test_run_shows_what_the_file_prints_and_plots_and_where_it_stops(tab):
    def run(source):
        tab.write(source)
        tab.press("Run")
        tab.page.get_by_role("button", name="Run", exact=True).wait_for()
        return tab.page.inner_text("#report")

    assert "printed nothing" in run(f"{RIGHT}\nraise SystemExit")
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\n"
    assert run(f"{plot}print({MARKUP!r}, end='')").strip() == MARKUP
    assert tab.page.locator("#report img").count() == 1
    assert re.search(r"(?s)^so far.*division by zero.*Line 2 ", run("print('so far')\n1 / 0"))
    assert tab.page.is_visible("#report") and not tab.page.query_selector("#report img")
    if THOROUGH:
        assert re.search(r"(?s)time ran out.*Line 1 ", run("while True: print(1)"))


def test_the_drill_asks_and_marks(tab):
    page = tab.page
    tab.press("Viva")
    page.fill("[name=count]", "1")
    tab.press("Start")
    page.fill("[name=answer]", MARKUP)
    page.keyboard.press("Enter")
    page.wait_for_selector("#drill blockquote")
    assert re.search(f"{MARKUP}\\s+Type ", page.inner_text("#drill"))
    while page.is_visible("#drill-answer"):
        asked = page.inner_text("#drill")
        page.keyboard.press("Enter")
        page.wait_for_function("old => drill.innerText !== old", arg=asked)
    assert "right at the first try: 0 of 1" in page.inner_text("#drill")


def findings(said, in_detail=True):
    """Each task's verdict; in detail, its count of tests, and the mistakes and lines too."""
    if not in_detail:
        return [verdict[:2] for verdict in VERDICT.findall(said)]
    text = " ".join(said.replace("`", "").split())
    named = re.findall(r"known mistake: [^.]*|[Ll]ine \d+ of your file", text)
    return VERDICT.findall(said), named


def assert_drawn(tab):
    assert tab.drawn() and tab.page.query_selector(".drawings svg")
    assert not tab.page.query_selector("#picture-words .note"), tab.drawn()


@pytest.mark.parametrize("lab", LABS)
def test_the_page_agrees_with_check_py_and_draws_every_picture(lab, site, visit, tab, tmp_path):
    zipfile.ZipFile(site / lab / "lab.zip").extractall(tmp_path)
    tab, most = visit(f"{lab}/") if THOROUGH else tab, 4 if THOROUGH else 1
    right, wrong = list(correct(lab).items())[:most], list(remade(lab))
    differences, states = {}, set()
    for name, source in wrong[:: max(1, len(wrong) // most)][:most] + right:
        (tmp_path / f"{lab}.py").write_text(source, encoding="utf-8")
        run = subprocess.run([sys.executable, "check.py"], cwd=tmp_path, capture_output=True)
        said, expected = tab.check(source), run.stdout.decode()
        states |= {state for _, state in findings(expected, in_detail=False)}
        # An array of ints may overflow here, and only lose its fractions there.
        in_detail = "OverflowError" not in said
        if findings(said, in_detail) != findings(expected, in_detail):
            differences[name] = said, expected
    assert states == {"passed", "failed"}
    assert differences == {}

    tab.press("Pictures")
    for number in range(tab.page.locator("#playground option").count()):
        tab.page.select_option("#playground", index=number)
        assert_drawn(tab)
        for slider in tab.page.locator("#controls [type=range]").all():
            for key in ("End", "Home"):
                slider.press(key)
                assert_drawn(tab)
            tab.page.get_by_label(f"Raise {slider.get_attribute('name')}").tap()
            assert_drawn(tab)
            assert slider.input_value() != slider.get_attribute("min")
    if THOROUGH:
        tab.press("Experiment")
        assert "This part is skipped" in tab.experiment()
        assert not tab.page.query_selector("#experiment-output .note")
        assert tab.errors == []
        tab.page.close()


def serious_faults(page, axe):
    page.evaluate(axe)
    found = page.evaluate("async () => (await axe.run()).violations")
    grave = (fault for fault in found if fault["impact"] in ("serious", "critical"))
    return [(fault["id"], fault["nodes"][0]["html"][:200]) for fault in grave]


@pytest.mark.parametrize("lab", LABS)
def test_axe_finds_nothing_serious(lab, tab, visit, runtime):
    if not (package := next(runtime.glob("axe-core-*.tgz"), None)):
        pytest.skip(f"axe-core is not in {runtime}")
    with tarfile.open(package) as archive:
        axe = archive.extractfile("package/axe.min.js").read().decode()
    tab = tab if lab == "dbscan" else visit(f"{lab}/")
    assert "failed" in tab.check(next(remade(lab))[1])
    others = [visit(page).page for page in ("index.html", f"{lab}/handout.html") if THOROUGH]
    looks = [(LAPTOP, "dark"), (TABLET, "light"), (LAPTOP, "light"), (TABLET, "dark")]
    for size, scheme in looks if THOROUGH else looks[:1]:
        for page in (tab.page, *others):
            page.set_viewport_size(size)
            page.emulate_media(color_scheme=scheme)
        for view in tab.page.locator("nav button:visible").all():
            view.click()
            assert serious_faults(tab.page, axe) == []
        assert [fault for page in others for fault in serious_faults(page, axe)] == []
    for page in others + [tab.page] * (lab != "dbscan"):
        page.close()


def test_the_handout_is_printed_with_its_hints_open(visit, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on the PATH")
    page = visit("dbscan/handout.html").page
    hints = page.locator("details > p:first-of-type").all_text_contents()
    assert hints and not page.query_selector("details[open]")
    page.pdf(path=tmp_path / "handout.pdf")
    page.close()
    paper = subprocess.check_output(["pdftotext", "-raw", tmp_path / "handout.pdf", "-"], text=True)
    for hint in hints:
        assert re.sub(r"\W", "", hint)[:30] in re.sub(r"\W", "", paper)


def test_the_site_holds_only_releases_and_the_students_side_of_the_engine(site, tmp_path):
    course = Course.builtin()
    clusterlab("release", "dbscan", "--out", tmp_path)
    with zipfile.ZipFile(site / "dbscan" / "lab.zip") as bundle:
        extra = [name for name in bundle.namelist() if not (tmp_path / name).is_file()]
        texts = [bundle.read(name) for name in bundle.namelist()]
    assert extra and all(re.match("checks/autograder/(site|sandbox|clustering)/", n) for n in extra)
    texts += [page.read_bytes() for page in site.rglob("*.html")]
    assert not any(course.secret.encode() in text for text in texts)


@only_if_thorough
def test_a_site_is_never_written_beside_a_secret(site, runtime, tmp_path):
    out = shutil.copytree(site, tmp_path / "site")
    command = "site", "dbscan", "--out", out, "--runtime", runtime
    shutil.copy(Course.builtin().lab("dbscan").master_path, out / "notes.txt")
    assert "students would get secrets" in clusterlab(*command, code=1)


@only_if_thorough
def test_a_site_is_brought_up_to_date_and_keeps_what_was_added(site, runtime, tmp_path):
    out = shutil.copytree(site, tmp_path / "site")
    (out / "notes.txt").write_text("Due on Friday.")
    clusterlab("site", "pruning", "--out", out, "--runtime", runtime)
    assert (out / "notes.txt").exists() and not (out / "dbscan").exists()
