"""What a command prints for a terminal, as HTML. All of it stays text."""

import base64
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from html import escape, unescape
from itertools import groupby
from pathlib import Path

MOST_CHARACTERS = 200_000
STYLES = {"1": "bold", "2": "muted", "31": "bad", "32": "good", "33": "warn", "36": "accent"}
KINDS = {".svg": "image/svg+xml", ".png": "image/png"}
#: What stands so far in is the student's own: code, values and prints.
QUOTED = "    "

_STYLED = re.compile(r"((?:\x1b\[\d+m)+)([^\x1b]*)\x1b\[0m")
_CODES = re.compile(r"\x1b\[\d*m")
_PICTURE = re.compile(r"Pictures?\b[^:\n]*: (\S.*\.(?:svg|png))")
_LINE = re.compile(r"\b[Ll]ine (\d+)\b")
_POINTED = re.compile(r"^  > +\d+ \| ", re.MULTILINE)
_BULLET = re.compile(r"^ +- ", re.MULTILINE)


class Html(str):
    """A line of a transcript that is markup already."""


class Transcript(io.TextIOBase):
    def __init__(self, output: Path | None = None, changed: Callable[[str], object] = len):
        """A script's lines keep their layout, and its pictures are in `output`. Without that
        folder the lines are prose, which is wrapped to fit the page.

        `changed` is given the page so far at each heading.
        """
        self.output, self.is_prose, self.changed = output, output is None, changed
        self.lines: list[str] = []
        self._unfinished, self._room = "", MOST_CHARACTERS

    @contextmanager
    def listening(self) -> Iterator[None]:
        with redirect_stdout(self), redirect_stderr(self):
            yield

    def isatty(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError("write() argument must be str")
        if self._room > 0:
            kept, self._room = text[: self._room], self._room - len(text)
            kept += "\n... (the rest is left out)\n" * (self._room <= 0)
            # A style may span lines, and each line is set by itself.
            kept = _STYLED.sub(_line_by_line, kept)
            *finished, self._unfinished = (self._unfinished + kept).split("\n")
            self.lines += map(self._with_picture, finished)
            if any(map(_is_heading, finished)):
                self.changed(self.html())
        return len(text)

    def add(self, markup: str) -> None:
        self.lines += filter(None, [self._unfinished, Html(markup)])
        self._unfinished = ""

    def html(self) -> str:
        lines = [*self.lines, self._unfinished]
        for at in range(1, len(lines) - 1):
            # An empty line inside quoted code does not end it.
            if not lines[at] and lines[at - 1][:4] == lines[at + 1][:4] == QUOTED:
                lines[at] = QUOTED
        blocks = groupby(lines, self._kind)
        return "".join(self._block(kind, list(block)) for kind, block in blocks)

    def table(self) -> str:
        """For lines whose columns are two spaces apart."""
        rows = (re.split(r" {2,}(?!\x1b\[0m| )", line.strip()) for line in self.lines)
        cells = ("".join(f"<td>{_styled(cell)}</td>" for cell in row) for row in rows)
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"

    def paragraph(self) -> str:
        return f"<p>{_styled(' '.join(self.lines))}</p>"

    def _with_picture(self, line: str) -> str:
        if self.output and (named := _PICTURE.fullmatch(_CODES.sub("", line))):
            file = self.output / Path(named[1]).name
            if file.is_file():
                return Html(picture(file.read_bytes(), file.suffix, f"output/{file.name}"))
        return line

    def _kind(self, line: str) -> str:
        plain = _CODES.sub("", line)
        if isinstance(line, Html):
            return "html"
        if _is_heading(line):
            return "heading"
        if not self.is_prose or plain.startswith(" "):
            return "block"
        return "prose" if plain else "gap"

    def _block(self, kind: str, lines: list[str]) -> str:
        text = "\n".join(lines).strip("\n")
        if kind == "html" or not text.strip():
            return text
        if kind == "heading":
            return "".join(f"<h3>{_styled(line)}</h3>" for line in lines)
        if not self.is_prose:
            return f'<pre tabindex="0">{_styled(text)}</pre>'
        if kind == "prose":
            # A line that was wrapped is long, and one that begins with a label starts afresh.
            text = re.sub(r"(?m)(?<=.{64})\n(?![\x1b]|[A-Z][\w ]{1,24}:)", " ", text)
            return "".join(f"<p>{_linked(_styled(line), True)}</p>" for line in text.split("\n"))
        if _BULLET.match(text):
            items = (f"<li>{_styled(item)}</li>" for item in _BULLET.split(text)[1:])
            return f"<ul>{''.join(items)}</ul>"
        if _POINTED.search(text):
            return f'<pre tabindex="0" class="context">{"".join(map(_in_context, lines))}</pre>'
        is_quoted = all(line.startswith(QUOTED) for line in lines)
        shown = _styled(re.sub(r"(?m)^    " if is_quoted else r"(?m)^  ", "", text))
        return f'<pre tabindex="0">{shown if is_quoted else _linked(shown, False)}</pre>'


def picture(content: bytes, suffix: str = ".svg", name: str = "") -> str:
    """`name` is what a handout calls it."""
    alt, caption = "A plot", name and f"<figcaption>{escape(name)}</figcaption>"
    if suffix == ".svg" and (title := re.search(rb"<title>([^<]*)", content)):
        alt = unescape(title[1].decode("utf-8", "replace"))
    data = base64.b64encode(content).decode()
    image = f'<img alt="{escape(alt)}" src="data:{KINDS[suffix]};base64,{data}">'
    return f"<figure>{image}{caption}</figure>"


def prose(text: str) -> str:
    return f"<p>{_linked(escape(text), True)}</p>"


def _line_by_line(styled: re.Match[str]) -> str:
    return "\n".join(line and f"{styled[1]}{line}\x1b[0m" for line in styled[2].split("\n"))


def _in_context(line: str) -> str:
    number, _, code = line.removeprefix("  >").partition("|")
    tag = "mark" if _POINTED.match(line) else "span"
    return f'<{tag}><span class="muted">{escape(number.strip()):>3}</span> {escape(code)}</{tag}>'


def _is_heading(line: str) -> bool:
    styled = _STYLED.fullmatch(line)
    return bool(styled and "[1m" in styled[1])


def _styled(text: str) -> str:
    def span(styled: re.Match[str]) -> str:
        names = (STYLES.get(code, "") for code in re.findall(r"\d+", styled[1]))
        return f'<span class="{" ".join(names)}">{styled[2]}</span>'

    return _CODES.sub("", _STYLED.sub(span, escape(text)))


def _linked(markup: str, has_code: bool) -> str:
    """Each line's number becomes a way to that line."""
    if has_code:
        markup = re.sub(r"`([^`<]+)`", r"<code>\1</code>", markup)
    return _LINE.sub(r'<button type="button" class="link" data-line="\1">\g<0></button>', markup)
