"""Two catalogued mistakes at once, made in a solution that was written apart from the master."""

import random
import re
import tomllib
from dataclasses import dataclass
from itertools import combinations

from autograder.checks.call import Call
from autograder.diagnosis.story import tell
from autograder.grading.lab_sandbox import work_for
from autograder.sandbox.plain import Table
from autograder.sandbox.program import Program
from tests.labs import solutions


@dataclass
class Pair:
    grader: object
    source: str
    #: By each mistake's id, the source that makes only that one.
    alone: dict

    def misplaced(self, slips):
        """The named slips whose example is not what the code with only that mistake does."""
        shown = [slip for slip in slips if slip.mistake in self.alone and slip.example]
        return [slip for slip in shown if not self._shows(self.alone[slip.mistake], slip.example)]

    def _shows(self, source, example):
        student = self.grader.diagnoser.student
        with Program(work_for(self.grader.lab, source), self.grader.launcher) as program:
            student.become(program)
            answer = student.answer(call_in(example))
            told = tell(student, answer)
        # The self-check words the same fault in its own way.
        is_alike = told.got == example.got and (told.got or example.reason.endswith(told.reason))
        return not answer.is_right() and is_alike


def call_in(example):
    *setting, last = example.code.split("\n")
    namespace = {}
    exec("\n".join(setting).replace("pd.DataFrame(", "Table("), {"Table": Table}, namespace)
    task, names = re.fullmatch(r"print\((\w+)\((.*)\)\)", last).groups()
    return Call(task, tuple(namespace[name] for name in names.split(", ")))


def drawn(grader, many, seed):
    """Pairs whose edits do not overlap."""
    lab = grader.lab.name
    text = (solutions.HERE / lab / "remade.toml").read_text(encoding="utf-8")
    right, found = solutions.correct(lab), []
    candidates = list(combinations(tomllib.loads(text)["remade"], 2))
    random.Random(seed).shuffle(candidates)
    for a, b in candidates:
        if a["solution"] != b["solution"] or a["mistake"] == b["mistake"]:
            continue
        source = right[a["solution"]]
        one, other = solutions.made(source, a), solutions.made(source, b)
        if (both := solutions.made(one, b)) and both == solutions.made(other, a):
            found.append(Pair(grader, both, {a["mistake"]: one, b["mistake"]: other}))
        if len(found) == many:
            break
    return found
