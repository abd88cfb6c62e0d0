"""A student's functions for a picture: run as the self-check runs them, but never judged."""

from functools import lru_cache
from typing import Any

from autograder.checks.call import Call
from autograder.checks.forms import Misfit
from autograder.checks.outcomes import OUTCOMES
from autograder.checks.recorded import RecordedJudge
from autograder.checks.release import Release
from autograder.sandbox.limit import Limit
from autograder.sandbox.program import Program
from autograder.sandbox.replies import Reply

#: Less than the self-check allows, as a picture is drawn again after every change.
SECONDS = 2.0
REMEMBERED = 64


class NoAnswer(Exception):
    """Says why, in words for the student."""


class LiveFunctions:
    def __init__(self, release: Release, source: str) -> None:
        self.source, self.forms = source, RecordedJudge(release).forms
        self.program = Program(release.work(source, {}), release.launcher())
        self._reply = lru_cache(REMEMBERED)(self._ask)

    def call(self, task: str, *args: Any) -> Any:
        """Its answer, in the task's form."""
        if task not in self.program.work.tasks:
            raise NoAnswer(f"The rest needs `{task}`, which is not in your version of the lab.")
        reply = self._reply(task, Call(task, args).pickled)
        if reply.outcome == "not_started":
            raise NoAnswer(f"Write `{task}` to see more here.")
        try:
            if reply.outcome == "returned":
                return self.forms[task].read(reply.value, args)
            meanings = {str(outcome): words.meaning for outcome, words in OUTCOMES.items()}
            why = reply.message or meanings[reply.outcome]
        except Misfit as misfit:
            why = str(misfit)
        where = f" See line {reply.line}." if reply.line else ""
        raise NoAnswer(f"Your `{task}` gave nothing to draw. {why.rstrip('.')}.{where}")

    def close(self) -> None:
        self.program.close()

    def _ask(self, task: str, pickled: bytes) -> Reply:
        return self.program.call(task, pickled, Limit(SECONDS))
