"""Answers the page's requests for the self-check, the pictures and the viva drill."""

import re
import shutil
from html import escape
from typing import Any

from autograder.checks.release import Release
from autograder.errors import UserError
from autograder.files import decode_text
from autograder.site.browser.playground import Playgrounds
from autograder.site.browser.transcript import Html, Transcript, picture, prose
from autograder.source.work import parse_work
from autograder.student import terminal
from autograder.student.practice import Deck, converse

#: Stands where the terminal would name a command, which a page has no use for.
NO_COMMAND = "\0"
NARROW_INTEGERS = (
    "In a browser, numpy's whole numbers have 32 bits, and in grading they have 64. If this "
    "failure is about that, write `dtype=np.int64` for large numbers and `np.intp` for positions."
)
#: In an error or in the code. A number that does not fit may also wrap round in silence.
_ABOUT_INTEGERS = re.compile(r"OverflowError|int32|\b10 *\*\* *\d\d|(?<![\d.])(?:1e\d\d|\d{11})")


class AwaitingAnswer(Exception):
    """The drill has asked more than the student has answered so far."""


class Checker:
    def __init__(self, release: Release) -> None:
        self.release = release
        self.file = release.folder / "work" / f"{self.release.lab['name']}.py"
        self.output = self.file.with_name("output")
        self.file.parent.mkdir()
        self.draw = Playgrounds(self.release).draw
        # It imports all that a check needs, in time for that to be kept.
        self.check(release.own_file().read_text("utf-8"), "")

    def check(self, source: str, task: str) -> dict[str, Any]:
        """Says just what check.py would."""
        shutil.rmtree(self.output, ignore_errors=True)
        self.file.write_text(source, "utf-8", "replace")
        transcript = Transcript(self.output, is_prose=True)
        with transcript.listening():
            passed = terminal.run(self.release, self.file, task or None, False, NO_COMMAND)
        transcript.lines = [line for line in transcript.lines[1:] if NO_COMMAND not in line]
        printed = [line for line in transcript.lines if not isinstance(line, Html)]
        if not passed and any(map(_ABOUT_INTEGERS.search, [source, *printed])):
            transcript.add(prose(NARROW_INTEGERS))
        return {"html": transcript.html()}

    def read_file(self, name: str, content: list[int]) -> dict[str, Any]:
        try:
            text = decode_text(bytes(content))
        except UnicodeError as error:
            raise UserError(f"{name} was not opened: {error}.") from None
        if "\0" in text or not text.strip():
            raise UserError(f"{name} was not opened: it holds no Python.")
        if parse_work(text, name).cells:
            raise UserError(
                f"{name} is a notebook, and can be handed in as it is. Open a .py file."
            )
        return {"text": text}

    def drill(self, topic: str, count: int, seed: int, answers: list[str]) -> dict[str, Any]:
        """A page cannot wait for an answer, so the drill is replayed up to the next one."""
        transcript, typed = Transcript(self.output, is_prose=True), iter(answers)

        def ask(prompt: str) -> str:
            if (answer := next(typed, None)) is None:
                raise AwaitingAnswer("Your answer" if prompt == ">" else prompt)
            if answer.strip():
                transcript.add(f"<blockquote>{escape(answer)}</blockquote>")
            return answer

        def show(svg: str) -> None:
            transcript.add(picture(svg.encode()))

        prompt = ""
        try:
            with transcript.listening():
                converse(Deck.of(self.release), ask, show, count, topic, seed)
        except AwaitingAnswer as waiting:
            prompt = str(waiting)
        del transcript.lines[0]
        return {"html": transcript.html(), "prompt": prompt}
