import re
from pathlib import Path

from autograder.authoring.handout_page import handout_body

SVG = b'<svg xmlns="http://www.w3.org/2000/svg"/>'


def body(markdown):
    return handout_body({Path("README.md"): markdown.encode(), Path("pictures/a b.svg"): SVG})


def test_pictures_are_inside_the_page_however_they_are_linked():
    page = body("![one](./pictures/a%20b.svg)\n\n<img alt='two' src='pictures/a b.svg'>")
    assert re.findall(r'src="([^,]*),', page) == ["data:image/svg+xml;base64"] * 2


def test_maths_is_set_and_prices_and_code_are_left_alone():
    page = body("`$x$` is $n^2$, and costs $5 or $6.\n\n$$\n\\frac{a}{b} < c\n$$")
    assert "<code>$x$</code>" in page and "$5 or $6" in page
    assert "<msup>" in page and "<mfrac>" in page and 'display="block"' in page


def test_a_formula_stays_text():
    assert "<code>x^</code>" in body("$x^$")
    assert "<b>" not in body(r"$\text{<b>}$")


def test_hints_hold_markdown_and_headings_can_be_linked():
    page = body(
        "## The idea, again\n\n<details><summary>Hint</summary>\n\nUse `set`.\n\n</details>"
    )
    assert '<h2 id="the-idea-again">' in page
    assert "</summary>\n<p>Use <code>set</code>.</p>\n</details>" in page
