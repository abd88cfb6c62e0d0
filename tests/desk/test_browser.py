"""The desk in Chromium."""

import random
import re
from dataclasses import replace
from urllib.parse import urlsplit

from autograder.records.store import Store
from tests.desk.desks import running, serving
from tests.reports.test_browser import MARKUP
from tests.term.term import work

SCORES = {f"s{number}": 8 + 2 * number for number in range(4)}
SEEN = "[!!window.injected, document.body.textContent, document.documentElement.scrollWidth]"


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def sign_in(tab, address, name):
    tab.goto(address)
    tab.keyboard.insert_text(name)
    press(tab, "Enter")
    tab.wait_for_selector(".tiles")


def begin(tab, key):
    press(tab, key)
    tab.wait_for_selector("#student")
    tab.wait_for_load_state()


def save(tab, *keys):
    student = tab.inner_text("#student")
    press(tab, *keys)
    tab.wait_for_selector(f"#saved:has-text('{student},')")
    return student


def mark_an_answer(tab, rng):
    keys = [key for key in "1234" if rng.random() < 0.6]
    presses = [*(keys or "0"), "Enter"]
    assert len(presses) <= 5
    return save(tab, *presses), len(keys)


def hold_a_viva(tab, rng):
    press(tab, "Enter")
    ticked = boxes = 0
    for points in tab.evaluate("all('.item').map((item) => all('[name=tick]', item).length)"):
        keys = [str(n + 1) for n in range(points) if rng.random() < 0.6]
        presses = [*keys, "Enter"]
        assert len(presses) <= 5
        if boxes and rng.random() < 0.2:
            press(tab, "s")
        else:
            press(tab, *presses)
            ticked, boxes = ticked + len(keys), boxes + points
    return save(tab, "Enter"), (40 * ticked + boxes) // (2 * boxes) / 2


def test_two_markers_mark_a_class_by_keyboard_and_every_total_is_right(
    term, no_experiment, browser
):
    term.grade({f"{key}.py": work(score, f"Answer of {key}") for key, score in SCORES.items()})
    rng, tabs = random.Random(1), [browser.new_page(), browser.new_page()]
    with serving(term.root / "dbscan") as address:
        for part, (tab, name) in enumerate(zip(tabs, ["Ann", "Ben"], strict=True), start=1):
            sign_in(tab, address, name)
            press(tab, "s", "Tab", str(part), "Tab", "2", "Enter")
            tab.wait_for_selector(f"text=Your share is part {part} of 2")
            begin(tab, "w")
        written = dict(mark_an_answer(tab, rng) for _ in range(2) for tab in tabs)
        for tab in tabs:
            assert "All of your share is marked" in tab.inner_text("#work")
            press(tab, "g")
            tab.wait_for_selector(".tiles")
            tab.wait_for_load_state()
            begin(tab, "v")
        vivas = dict(hold_a_viva(tab, rng) for _ in range(2) for tab in tabs)
        for tab in tabs:
            tab.close()
    sheet = "Username,DBSCAN [Total Pts: 100 Score] |1\n" + "".join(f"{key},\n" for key in SCORES)
    uploaded = dict(term.upload("blackboard", sheet, "--total")[1][1:])
    for key, score in SCORES.items():
        total = f"{3.5 * score + 2.5 * written[key] + 2 * vivas[key]:g}"
        assert term.rows()[key]["total"] == uploaded[key] == total
        assert f"<dt>Total</dt><dd>{total} <" in term.page(key)
        assert term.page(key).count('aria-label="Met"') == written[key]
    assert [term.do("history").count(f"viva, by {name}") for name in ("Ann", "Ben")] == [2, 2]


def test_keys_typed_ahead_reused_comments_undo_and_the_second_window(term, office, tab):
    with serving(office.root) as address:
        sign_in(tab, address, "Ann")
        begin(tab, "w")
        first = save(tab, "1", "c", *"Why?", "Enter")
        second = tab.inner_text("#student")
        press(tab, "a", "q", "Enter", "2", "3", "Enter")
        tab.wait_for_selector("text=All of your share is marked")
        third = ({"ada", "bo", "cy"} - {first, second}).pop()
        assert [office.entry(key).written for key in (first, second, third)] == [1, 4, 2]
        assert office.entry(second).notes["written"].comment == "Why?"
        press(tab, "u")
        tab.wait_for_selector(f"#student:has-text('{third}')")
        assert office.entry(third).written is None
        save(tab, "4", "ArrowRight")
        assert office.entry(third).written == 1

        tab.goto(tab.url.replace("/written/", "/viva/"))
        with tab.context.expect_page() as opened:
            press(tab, "o")
        press(tab, "Enter", "Enter")
        opened.value.wait_for_selector("text=Question 2")
        assert tab.inner_text(".current .ask") in opened.value.inner_text("#question")
        tab.wait_for_selector("#clock:not(.muted)")
        press(tab, "s", "1", "Enter")
        tab.wait_for_selector("#state:has-text('so far')")
        tab.on("dialog", lambda dialog: dialog.accept())
        tab.reload()
        press(tab, "Enter")
        assert tab.inner_text(".current .topic b") == "4"
        tab.evaluate("line")  # The last request is answered before the desk closes.


def test_a_kill_and_a_regrade_lose_neither_what_was_saved_nor_what_was_not(term, office, browser):
    tab, store = browser.new_page(), Store(office.root)
    office.open("/written/figures")
    with running(office.root) as (process, address):
        sign_in(tab, address, "Ann")
        begin(tab, "w")
        first = save(tab, "1", "2", "Enter")
        process.kill()
        process.wait()
        second = tab.inner_text("#student")
        press(tab, "3", "c", *"Kept", "Enter")
        tab.wait_for_selector("#alert:has-text('Not saved')")
    with running(office.root, urlsplit(address).port) as (process, address):
        tab.on("dialog", lambda dialog: dialog.accept())
        sign_in(tab, address, "Ann")
        begin(tab, "w")
        assert (tab.inner_text("#student"), tab.input_value("textarea")) == (second, "Kept")
        with store.locked(10):
            press(tab, "Enter")
            tab.wait_for_selector("#alert:has-text('trying again')")
            press(tab, "4", "Enter")
        term.harsher = 1
        term.grade()
        tab.wait_for_selector(f"#saved:has-text('{second},')")
    assert process.returncode == 0 and "Kept" in term.page(second)
    assert {k: mark for k, mark in term.column("written").items() if mark} == {
        first: "2",
        second: "1",
    }


def test_markup_stays_text_and_every_screen_fits_a_tablet(term, office, tab):
    term.grade({"ada.py": work(10, MARKUP + " ", by=MARKUP)})
    store, marker = Store(office.root), "<i id=injected>"
    result = store.result("ada")
    store.save(replace(result, submission=replace(result.submission, name=MARKUP, file=MARKUP)))
    tabs = [office.open("/written/{ada}", marker) for _ in range(2)]
    for ticks, page in enumerate(tabs):
        page.mark(tick=ticks, comment=MARKUP)
    office.open("/written/{bo}", marker).mark(tick=0, comment=MARKUP)
    office.open("/viva/{ada}", marker).mark(asked=0, comment=MARKUP)
    office.open("/code/{ada}", marker).mark(override=1, reason=MARKUP, comment=MARKUP)
    paths = ["/", "/class", "/decisions/", "/history", "/prices/", "/similar/", "/written/rubric"]
    paths += [f"/{part}/{whose}" for part in ("written", "viva", "code") for whose in ("", "{ada}")]
    tab.set_viewport_size({"width": 768, "height": 1000})
    with serving(office.root) as address:
        for path in [
            *paths,
            "/written/{bo}",
            "/code/{ada}/feedback",
            "/similar/pair?first={ada}&second=master",
            f"/code/?q={marker}",
        ]:
            tab.goto(re.sub(r"/\?.*", "", address) + office.address(path, marker))
            injected, text, width = tab.evaluate(SEEN)
            assert not injected and marker in text and width <= 768, path
