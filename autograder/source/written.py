"""The written answer, read from a file that may not be valid Python."""

import inspect
import re
from collections.abc import Callable

from autograder.source.notebook import Cell
from autograder.source.tokens import COMMENT, LONG_QUOTE
from autograder.source.work import ParsedFile

#: Opens each Markdown cell that a lab's notebook comes with.
GIVEN = "<!-- Part of the lab. -->"
#: Closes the cell that asks the question.
INVITATION = "You may instead type your answer in a new Markdown (text) cell below this one."

#: Those of a notebook that has no such openings, as in an nbgrader course.
_GIVEN_ID = re.compile(r"handout-\d+|about-.+|rules|hand-in")
_SECTION = re.compile(r"\s*+#{1,2} (?!.*answer)", re.IGNORECASE)
_QUESTION = re.compile(r"^#{1,3} .*written question", re.IGNORECASE | re.MULTILINE)
_ASSIGNMENT = re.compile(
    r"^[ \t]*+WRITTEN_ANSWER[ \t]*+(?::[ \t]*+str[ \t]*+)?(\+?)=(?!=)", re.MULTILINE
)
# Prose is full of stray quotes, so a string here does not end where Python's would.
_PREFIX = "[rRfFuU]{0,2}"
_OPENING = re.compile(
    rf"""(?:[\s(\\+]|{COMMENT}|[\w.]++\()*+({_PREFIX})({LONG_QUOTE}|["'\u201c\u2018]+)"""
)
_NEXT_ON_LINE = re.compile(rf"""(?:[ \t+]|\\\n)*+({_PREFIX})({LONG_QUOTE}|["'])""")
_NEXT_IN_BRACKETS = re.compile(rf"""(?:[\s+\\]|{COMMENT})*+({_PREFIX})({LONG_QUOTE}|["'])""")
_AFTER_STRING = rf"""[ \t]*+(?:$|[#)+;\\]|\.\w+\(|{_PREFIX}["'](?!["']{{0,5}}+[ \t]*+$))"""
_ESCAPES = {"\n": "", "n": "\n", "\\": "\\", '"': '"', "'": "'"}
#: How the cell that the answer stands under is known, surest first.
_QUESTION_SIGNS: tuple[Callable[[Cell], object], ...] = (
    lambda cell: INVITATION in cell.text,
    lambda cell: cell.kind != "code" and _QUESTION.search(cell.text),
    lambda cell: cell.kind == "code" and _ASSIGNMENT.search(cell.text),
)


def written_answer(work: ParsedFile) -> str:
    """What is in the place for it, and what was typed as prose under a notebook's question."""
    assigned = _assigned(work)
    under, further = _prose_below_question(work.cells)
    found = dict.fromkeys(filter(None, [assigned, *under]))
    return "\n\n".join(found or filter(None, further))


def _prose_below_question(cells: list[Cell]) -> tuple[list[str], list[str]]:
    """The student's own text cells: those before the lab's next section, and those after it."""
    is_marked = any(GIVEN in cell.text for cell in cells)
    places = (at for sign in _QUESTION_SIGNS for at, cell in enumerate(cells) if sign(cell))
    if (start := next(places, None)) is None:
        return [], []
    under, further = [cells[start].text.partition(INVITATION)[2].strip()], list[str]()
    texts = under
    for cell in cells[start + 1 :]:
        if cell.kind == "code" or cell.grade_id:
            continue
        if GIVEN in cell.text or _GIVEN_ID.fullmatch(cell.id):
            texts = further
        elif not is_marked and _SECTION.match(cell.text):
            break
        else:
            texts.append(_unwrapped(cell.text))
    return under, further


def _unwrapped(text: str) -> str:
    """The answer's own cell may have been turned into Markdown."""
    if assignment := _ASSIGNMENT.search(text):
        answer, end = _strings(text, assignment.end())
        if end > assignment.end():
            text = "\n".join([text[: assignment.start()], answer, text[end:]])
    return text.strip()


def _assigned(work: ParsedFile) -> str:
    """The last answer that is not blank."""
    answers = [
        cell.text.replace("YOUR ANSWER HERE", "")
        for cell in work.cells
        if cell.grade_id == "written_answer" and cell.kind != "code"
    ]
    for text in [cell.text for cell in work.cells if cell.kind == "code"] or [work.source]:
        position = 0
        while assignment := _ASSIGNMENT.search(text, position):
            answer, position = _strings(text, assignment.end())
            if assignment[1] and answers:
                answers[-1] += answer
            else:
                answers.append(answer)
    return next((inspect.cleandoc(a).strip() for a in reversed(answers) if a.strip()), "")


def _strings(text: str, position: int) -> tuple[str, int]:
    """The adjacent string literals that start here, joined, and where they end."""
    opening = _OPENING.match(text, position)
    if opening is None:
        line = re.compile(".*").match(text, position)
        unquoted = line[0].strip() if line else ""
        return unquoted if len(unquoted.split()) > 2 else "", position
    following = _NEXT_IN_BRACKETS if "(" in opening[0] else _NEXT_ON_LINE
    pieces = []
    while opening:
        start, quote = opening.end(), opening[2]
        if quote in ('""', "''"):
            start, quote = start - 1, quote[0]
        # A quote closes the string only where code could follow, so "it's" survives in '...'.
        closer = "[\u201d\u2019\"']+" if quote[0] in "\u201c\u2018" else quote
        ends = re.compile(rf"\\[\s\S]|(?P<end>{closer})(?={_AFTER_STRING})", re.MULTILINE)
        end = next((match for match in ends.finditer(text, start) if match["end"]), None)
        piece = text[start : end.start() if end else None]
        if "r" not in opening[1].lower():
            piece = re.sub(r"\\([\s\S])", lambda match: _ESCAPES.get(match[1], match[0]), piece)
        pieces.append(piece)
        position = end.end() if end else len(text)
        opening = following.match(text, position)
    return "".join(pieces), position
