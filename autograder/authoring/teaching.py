"""Checks that a lab examines only what its handout, or an earlier one, teaches.

Each viva question and rubric point quotes the passage that teaches it. No program can tell that
a passage teaches well, but one can refuse a quotation that is absent, slight or off the point.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.authoring.prose import Passage, Prose, stems, words
from autograder.course.course import SETTINGS, Lab
from autograder.course.settings import Quotations, RubricPoint
from autograder.errors import UserError
from autograder.files import text_of
from autograder.tables.text import listing
from autograder.viva.bank import BANK_FILE, CodeQuestion, read_bank

FEWEST_WORDS, MOST_WORDS = 6, 60
#: Words that a quotation has in common with the answer. Three commonplace ones count as one.
FEWEST_SHARED = 2
#: Questions and points that may rest on one sentence.
MOST_USES = 4
#: A word in capitals, or with one inside a sentence: OPTICS, "the Hungarian method".
NAME = re.compile(r"\b[A-Z]{4,}\b|(?<=[a-z,] )[A-Z][a-z]{2,}")


@dataclass(frozen=True)
class Examined:
    where: str
    taught: Quotations
    answer: str
    #: What the student is told, and what they may be pressed for afterwards.
    ask: str = ""
    follow_up_answer: str = ""
    is_about_code: bool = False

    @property
    def quotations(self) -> list[str]:
        given = [self.taught] if isinstance(self.taught, str) else self.taught
        return [quotation for quotation in given if quotation.strip()]


def teaching_problems(lab: Lab) -> tuple[list[str], list[str]]:
    """Problems, and notes. A lab that quotes nothing, as in an older course, gets only a note."""
    examined = list(examined_in(lab))
    if not any(item.quotations for item in examined):
        note = (
            f"{lab.name}: no viva question or rubric point has a `taught` quotation, so it was "
            "not checked that the handout teaches them."
        )
        return [], [note] if examined else []
    handouts = Handouts(lab)
    problems = [f"{item.where}: {fault}." for item in examined for fault in handouts.faults(item)]
    problems += [
        f'{handouts.path}: "{" ".join(sentence.split())}" is quoted for {len(users)} questions '
        f"and points. One sentence may serve {MOST_USES}: teach the others in their own words."
        for sentence, users in handouts.uses.items()
        if len(users) > MOST_USES
    ]
    return problems, []


def examined_in(lab: Lab) -> Iterator[Examined]:
    written = lab.settings.written
    for number, point in enumerate(written.points if written.question else (), start=1):
        point = point if isinstance(point, RubricPoint) else RubricPoint(point)
        where = f"{lab.secret_dir / 'lab.toml'}, rubric point {number}"
        yield Examined(where, point.taught, point.point, written.question)
    bank = read_bank(lab)
    for entry in (*bank.questions, *bank.code):
        yield Examined(
            f"{lab.secret_dir / BANK_FILE}, question {entry.id!r}",
            entry.taught,
            "\n".join([entry.answer, *entry.points]),
            f"{entry.ask}\n{entry.follow_up}",
            entry.follow_up_answer,
            isinstance(entry, CodeQuestion),
        )
    for kind in bank.computed:
        drawn = kind.instance("audit/0")
        # Its answer is a number, so the subject shows in the question.
        texts = [kind.topic, drawn.ask, *(part.prompt for part in drawn.parts), drawn.working]
        ask = "\n".join([*texts, kind.follow_up])
        yield Examined(kind.where, kind.taught, "\n".join(texts), ask, kind.follow_up_answer)


class Handouts:
    """A lab's own, and then those of the labs before it."""

    def __init__(self, lab: Lab) -> None:
        labs = lab.course.labs
        self.not_set = lab.course.settings.labs_not_set
        if unknown := set(self.not_set) - {other.name for other in labs}:
            raise UserError(
                f"{lab.course.root / SETTINGS}: labs_not_set has {min(unknown)!r}, but the labs "
                f"are {listing([other.name for other in labs])}."
            )
        self.lab, self.path = lab, lab.public_dir / "README.md"
        files = {
            other.name: other.public_dir / "README.md" for other in labs[labs.index(lab) :: -1]
        }
        self.prose = {
            name: Prose(text_of(file) if file.is_file() else "") for name, file in files.items()
        }
        self.uses: dict[str, set[str]] = defaultdict(set)

    def faults(self, item: Examined) -> Iterator[str]:
        if not item.quotations:
            yield "it has no `taught`. Quote the passage of the handout that teaches it"
            return
        for quotation in item.quotations:
            if fault := self._fault_in(quotation, item):
                yield f'"{" ".join(quotation.split())}" {fault}'
        known = stems(item.ask).union(
            *(prose.all_stems for name, prose in self.prose.items() if self._is_set(name))
        )
        expected = re.sub("`.*?`", "", f"{item.answer}\n{item.follow_up_answer}")
        if names := [name for name in NAME.findall(expected) if stems(name) - known]:
            yield f"its answer names {listing(sorted(set(names)))}, which no handout so far does"

    def _is_set(self, name: str) -> bool:
        return name == self.lab.name or name not in self.not_set

    def _fault_in(self, quotation: str, item: Examined) -> str:
        if not FEWEST_WORDS <= len(words(quotation)) <= MOST_WORDS:
            return f"must have {FEWEST_WORDS} to {MOST_WORDS} words"
        if not (found := self._find(quotation)):
            return "is not in the prose of this handout, or of an earlier one"
        name, passage = found
        if not self._is_set(name):
            return f"is only in the handout of {name}, which is not set"
        if passage.asks:
            return "asks a question, and does not answer it"
        if passage.in_hint and not item.is_about_code:
            return "is only in a hint, which a student need not open"
        self.uses[passage.opening].add(item.where)
        shared = stems(quotation) & stems(f"{item.answer}\n{item.follow_up_answer}")
        commonplace = shared & self.prose[name].commonplace
        if len(shared - commonplace) + len(commonplace) // 3 < FEWEST_SHARED:
            return "has too few words in common with the answer"
        return ""

    def _find(self, quotation: str) -> tuple[str, Passage] | None:
        for name in sorted(self.prose, key=lambda name: not self._is_set(name)):
            if passage := self.prose[name].find(quotation):
                return name, passage
        return None
