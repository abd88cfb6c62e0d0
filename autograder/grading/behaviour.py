"""A short name for how a function fares on the hidden calls. Functions that fare alike share it."""

import hashlib

from autograder.checks.judge import Answer
from autograder.grading.hidden_tests import TaskRun


def behaviour(run: TaskRun) -> str:
    """Empty if not every answer could be had.

    The same slip gives other answers where ties are broken differently, so those are left out.
    """
    answers = [answer for answer in run.answers if not answer.judge.has_ties(answer.call)]
    if all(answer.is_right() for answer in answers):
        answers = run.answers
    wrong = sorted((a.call.key, _how(a)) for a in answers if not a.is_right())
    return f"{run.task}:{hashlib.sha256(repr(wrong).encode()).hexdigest()[:12]}" if wrong else ""


def _how(answer: Answer) -> str:
    if answer.reply.outcome == "raised":
        return answer.reply.message.partition(":")[0]
    return repr([(fault.message, fault.rows) for fault in answer.faults])
