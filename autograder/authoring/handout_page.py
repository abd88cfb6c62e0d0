"""A handout as HTML that needs no other file: pictures are inside it, and maths is MathML."""

import base64
import html
import mimetypes
import re
from collections.abc import Mapping
from pathlib import Path
from posixpath import normpath
from typing import Any
from urllib.parse import unquote

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.files import decode_text
from autograder.reports.pages import render

HANDOUT, HANDOUT_PAGE = Path("README.md"), Path("handout.html")
_SOURCE = re.compile(r"""(<img\b[^<>]*?\ssrc=)(["'])(.*?)\2""", re.IGNORECASE)
_MATHML_TAG = re.compile(r"""</?m(?:ath|[a-z]+)(?: [a-z]+="[^"<>]*")* ?/?>""")


def handout_page(title: str, files: Mapping[Path, bytes]) -> bytes:
    return render("authoring/handout.html", title=title, handout=handout_body(files)).encode()


def handout_body(files: Mapping[Path, bytes]) -> Markup:
    """`files` are those of a release. HTML in a handout is its author's, and is kept."""
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.use(anchors_plugin, max_level=3, slug_func=_slug)
    # So that "$5 or $6" stays prose.
    markdown.use(
        dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True, renderer=_math
    )
    body = markdown.render(decode_text(files[HANDOUT]))

    def inline(tag: re.Match[str]) -> str:
        data = data_url(html.unescape(tag[3]), files)
        return f'{tag[1]}"{data}"' if data else tag[0]

    # A wide table or formula scrolls by itself, and has to be reachable by keyboard for that.
    body = body.replace('<div class="math block">', '<div class="math block" tabindex="0">')
    body = re.sub(r"(?s)<table>.*?</table>", r'<div class="scroll" tabindex="0">\g<0></div>', body)
    return Markup(_SOURCE.sub(inline, body))


def data_url(link: str, files: Mapping[Path, bytes]) -> str:
    """The file that a handout's link names, or "" if the release does not have it."""
    path = Path(normpath(unquote(link)))
    if path not in files:
        return ""
    return f"data:{mimetypes.guess_type(path)[0]};base64,{base64.b64encode(files[path]).decode()}"


def _slug(heading: str) -> str:
    """As on GitHub, so that a handout's own links work in both."""
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")


def _math(latex: str, options: dict[str, Any]) -> str:
    try:
        mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # The converter has no common class for its errors.
        return f"<code>{html.escape(latex)}</code>"
    # It leaves a `<` in \text{} as it is.
    return re.sub(f"{_MATHML_TAG.pattern}|<", lambda m: "&lt;" if m[0] == "<" else m[0], mathml)
