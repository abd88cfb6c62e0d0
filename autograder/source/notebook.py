"""A notebook's code as plain Python, without starting a kernel."""

import json
import re
from dataclasses import dataclass, field

from autograder.errors import UserError
from autograder.source.cells import CellMark
from autograder.source.tokens import COMMENT, LONG_QUOTE, STRING

#: Cell magics whose body is Python: it runs in the kernel, or else somewhere else or not at all.
#: The bodies of all others are dropped.
KERNEL_MAGICS = {"time", "capture", "prun", "debug"}
ASIDE_MAGICS = {"timeit", "memit", "python", "python3"}
#: The function with which a lab's notebook unpacks its self-check. It is no part of the work.
UNPACK = "_unpack_clusterlab"

_UNPACKING = re.compile(
    rf"^(?:def {UNPACK}\(.*+(?:\n(?:[ \t].*+)?(?=\n))*+|{UNPACK}\(.*+(?:\n[ \t)].*+)*+)",
    re.MULTILINE,
)
_CELL_MAGIC = re.compile(r"(?:[ \t]*+(?:#.*+)?\n)*+[ \t]*+%%(\w+)(.*)\n?")
_WRITTEN_FILE = re.compile(r"""(?<![\w/])([\w/]++)\.py["']?\s*$""")
_DEFINITION = re.compile(r"^[ \t]*+def[ \t]++(\w++)[ \t]*+\(", re.MULTILINE)
_IPYTHON_LINE = re.compile(
    r"""(?P<indent>[ \t]*+)(?:
        %time[ \t]++(?P<timed>[^\W\d].*)
      | %run[ \t]++(?:-\w[ \t]++)*+["']?(?:\./)?(?!check\b|experiment\b)
        (?P<run>\w++(?:/\w++)*+)(?:\.py)?["']?[ \t]*+$
      | %(?P<pylab>pylab)\b.*+
      | (?:[%!?] | [\w.,()\[\] \t]++=[ \t]*+(?:!|%{1,2}[a-zA-Z]) | (?:pip|conda)[ ]install\b)
        (?:\\\n|.)*+
      | [\w.*\[\]]++\?{1,2}[ \t]*+$
    )""",
    re.VERBOSE | re.MULTILINE,
)
_TOKEN = re.compile(
    rf"(?P<comment>{COMMENT})|(?=(?P<long>{LONG_QUOTE})?)(?:{STRING})|\\\n|[\n()\[\]{{}}]"
)
_FUTURE_IMPORT = re.compile(r"^from __future__ import [\w, ]+$", re.MULTILINE)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Cell:
    kind: str
    text: str
    #: nbgrader's name for the cell, if it has one.
    grade_id: str = ""
    #: The number in its `In [ ]`, or 0.
    run: int = 0
    id: str = ""


@dataclass(frozen=True)
class ParsedFile:
    """A notebook, or a plain file, which has only its source."""

    source: str
    cells: list[Cell] = field(default_factory=list)
    #: What `%%writefile` cells save, by module name.
    modules: dict[str, str] = field(default_factory=dict)


def notebook_source(text: str) -> str:
    """The code cells as one Python source, with all that only IPython understands left out."""
    return read_notebook(text).source


def read_notebook(text: str) -> ParsedFile:
    cells = _cells(text)
    parts: list[str] = []
    modules: dict[str, str] = {}
    runs = [cell.run for cell in cells if cell.kind == "code" and cell.text.strip()]
    shuffled = runs != sorted(runs)
    for number, cell in enumerate(cells, start=1):
        if cell.kind == "code":
            code, aside = _cell_code(cell.text, modules)
            if code.strip():
                parts.append(f"{CellMark(number, cell.run * shuffled, aside)}\n{code}")
    for number, cell in enumerate(cells, start=1):
        if parts and cell.kind != "code" and (names := _DEFINITION.findall(cell.text)):
            parts.append(f"{CellMark(number, stranded=tuple(names))}\n")
    source = "\n\n".join(parts)
    # Any cell may start with such an import, but a file may have them only at its top.
    future = "".join(f"{line}\n" for line in _FUTURE_IMPORT.findall(source))
    return ParsedFile(future + _FUTURE_IMPORT.sub("", source), cells, modules)


def _cells(text: str) -> list[Cell]:
    try:
        notebook = json.loads(text, strict=False)
        sheets = notebook.get("worksheets") or [notebook]
        return [_cell(cell) for sheet in sheets for cell in sheet["cells"]]
    except json.JSONDecodeError as error:
        cause = f"it stops being JSON at line {error.lineno}"
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        cause = "it has no list of cells"
    raise UserError(f"The notebook is damaged: {cause}. Open it in Jupyter and save it again.")


def _cell(cell: dict[str, object]) -> Cell:
    lines = cell.get("source") or cell.get("input") or ""
    if not isinstance(lines, str | list):
        raise TypeError(lines)
    # JSON can spell half of a surrogate pair, which no UTF-8 file can hold.
    text = re.sub(r"\r\n?", "\n", "".join(lines)).encode("utf-8", "replace").decode("utf-8")
    count = cell.get("execution_count") or cell.get("prompt_number")
    run = count if isinstance(count, int) and 0 < count < 10**9 else 0
    kind, id = str(cell.get("cell_type")), str(cell.get("id", ""))
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(grade_id)}}}:
            return Cell(kind, text, grade_id, run, id)
    return Cell(kind, text, run=run, id=id)


def _cell_code(text: str, modules: dict[str, str]) -> tuple[str, bool]:
    """The cell's Python, and whether its magic keeps that out of the kernel."""
    if UNPACK in text:
        text = _UNPACKING.sub(lambda found: "\n" * found[0].count("\n"), text)
    start, aside = 0, False
    while magic := _CELL_MAGIC.match(text, start):
        start = magic.end()
        aside |= magic[1] not in KERNEL_MAGICS
        if magic[1] in ("writefile", "file") and (file := _WRITTEN_FILE.search(magic[2])):
            module = file[1].strip("/").removeprefix("content/").replace("/", ".")
            appends = {"-a", "--append"} & set(magic[2].split())
            modules[module] = f"{modules.get(module, '') if appends else ''}{text[start:]}\n"
        elif magic[1] not in KERNEL_MAGICS | ASIDE_MAGICS:
            return "", True
    return _plain_python(_dedented(text[start:]).strip("\n") + "\n"), aside


def _dedented(text: str) -> str:
    """Take the first statement's indentation off every line that has it."""
    first = re.search(r"^([ \t]*+)[^\s#]", text, re.MULTILINE)
    if first is None or not first[1]:
        return text
    return "\n".join(line.removeprefix(first[1]) for line in text.split("\n"))


def _plain_python(text: str) -> str:
    """Replace IPython's statements, and close whatever the cell leaves open."""
    lines: list[str] = []
    position = 0
    left_open = ""
    unfinished = False
    while position < len(text):
        special = _IPYTHON_LINE.match(text, position)
        if special and special["timed"]:
            lines.append(special["indent"])
            position = special.start("timed")
        elif special:
            module = special["run"] or special["pylab"]
            plain = f"from {module.replace('/', '.')} import *" if module else "pass"
            lines.append(f"{special['indent']}{plain}\n")
            position, unfinished = special.end() + 1, False
            continue
        end, code, left_open = _statement(text, position)
        lines.append(text[position:end])
        position = end
        if code:
            unfinished = code.startswith("@") or code.endswith((":", "\\"))
    if left_open or unfinished:
        # The question mark keeps the statement as broken as it is in Jupyter.
        lines.append(f"    {left_open} ?  # The cell ends before this statement does.\n")
    return "".join(lines)


def _statement(text: str, start: int) -> tuple[int, str, str]:
    """Where the logical line ends, its code up to a last comment, and what would close it."""
    closers: list[str] = []
    code_end = len(text)
    for token in _TOKEN.finditer(text, start):
        if token["comment"] and not closers:
            code_end = token.start()
        elif token["long"] and token[0].endswith("\n"):  # Never closed, it took the last line end.
            closers.append(token["long"])
        elif token[0] in _CLOSERS:
            closers.append(_CLOSERS[token[0]])
        elif token[0] in _CLOSERS.values() and closers:
            closers.pop()
        elif token[0] == "\n" and not closers:
            return token.end(), text[start : min(code_end, token.start())].strip(), ""
    return len(text), text[start:].strip(), "".join(reversed(closers))
