"""Answers the page's requests for the self-check, the pictures and the viva drill."""

from html import escape
from typing import Any

from autograder.checks.release import Release
from autograder.errors import UserError
from autograder.files import decode_text
from autograder.site.browser.playground import Playgrounds
from autograder.site.browser.transcript import Transcript, picture
from autograder.site.browser.verdicts import checked
from autograder.source.work import parse_work
from autograder.student.practice import Deck, converse


class AwaitingAnswer(Exception):
    """The drill has asked more than the student has answered so far."""


class Checker:
    def __init__(self, release: Release) -> None:
        self.release = release
        self.file = release.folder / "work" / f"{self.release.lab['name']}.py"
        self.file.parent.mkdir()
        self.draw = Playgrounds(self.release).draw
        # It imports all that a check needs, in time for that to be kept.
        self.check(release.own_file().read_text("utf-8"), "")

    def check(self, source: str, task: str) -> dict[str, Any]:
        self.file.write_text(source, "utf-8", "replace")
        return checked(self.release, self.file, [task] if task else [])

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
        transcript, typed = Transcript(), iter(answers)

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
