"""Questions on a student's own work: lines of it, what it returns, and its slips."""

import re
from collections.abc import Container
from dataclasses import replace

from autograder.checks.call import Call
from autograder.checks.outcomes import OUTCOMES
from autograder.checks.student import Student
from autograder.course.course import Lab
from autograder.diagnosis.example import Example, NamedMistake, Slip
from autograder.diagnosis.story import tell
from autograder.diagnosis.wording import AFTER_OTHERS
from autograder.grading.answer_key import AnswerKey
from autograder.grading.examples import first_examples
from autograder.grading.lab_sandbox import work_for
from autograder.records.result import Result
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.program import Program
from autograder.viva.bank import Bank, CodeQuestion
from autograder.viva.deal import Hand
from autograder.viva.items import Item, Key, Shown, key_of
from autograder.viva.quotes import Source, clipped

#: A function is called only if each of its hidden tests ended in one of these ways.
SAFE_TO_CALL = {"passed", "wrong", "raised"}
MOST_CALL_CHARACTERS = 600
MOST_VALUE_CHARACTERS = 240


def runnable_tasks(lab: Lab, result: Result) -> list[str]:
    return [
        name
        for name, task in result.tasks.items()
        if name in lab.marks
        and not task.followed
        and {task.outcome, *(c.outcome for c in task.checks)} <= SAFE_TO_CALL
    ]


def code_item(lab: Lab, bank: Bank, hand: Hand, result: Result) -> Item | None:
    """One of the bank's questions if the student has a line for it, else a general one."""
    source = Source(result.submission.source, list(lab.marks))
    tasks = [task for task in lab.marks if task in result.tasks]
    general = [_general_question(task) for task in tasks]
    questions = [question for question in bank.code if question.task in tasks] + general
    while question := hand.take(questions, lambda q: (q in general,)):
        if quote := source.quote(question.task, question.find):
            break
    else:
        return None

    marked = result.tasks[question.task]
    state = f"{marked.score:g} of {marked.max_score:g} ({OUTCOMES[marked.outcome].label.lower()})"
    place = f"`{clipped(quote.function, 40)}`"
    if quote.function != question.task:
        place += f", which your `{question.task}` uses"
    ask = f"This is from your {place}. {question.ask.replace('{line}', str(quote.line))}"
    key = key_of(question, [(f"`{question.task}` scored", state)])
    return Item(question.id, question.task, "own code", Shown(ask, quote=quote.lines), key)


def _general_question(task: str) -> CodeQuestion:
    return CodeQuestion(
        id=f"explain/{task}",
        task=task,
        ask="What is line {line} for, and what would go wrong without it?",
        answer="Judge it from the lines shown. Their author can say what each name holds, and "
        "which rule of the task the line carries out.",
        points=["Says what the names hold", "Ties the line to the task", "Foresees the change"],
        wrong="Reads the line aloud, word by word, without saying why it is there.",
        follow_up="Give me a tiny input on which that line matters.",
    )


def choose_call(
    key: AnswerKey, bank: Bank, hand: Hand, tasks: list[str], avoid: Container[tuple[str, ...]]
) -> tuple[Call, str]:
    """A call that can be followed by hand, and its picture: a computed question's, if one fits."""
    kinds = [kind for kind in bank.computed if kind.task in tasks]
    while kind := hand.take(kinds, lambda kind: (kind.task in hand.topics,)):
        instance = kind.instance(hand.seed, avoid)
        if kind.task and instance.args and key.tasks[kind.task].fair(*instance.args):
            return Call(kind.task, instance.args), instance.picture
    task = min(tasks, key=hand.lot)
    return first_examples(key, task, 1, start=hand.lot("example"))[0], ""


def run_item(key: AnswerKey, launcher: Launcher, result: Result, call: Call, picture: str) -> Item:
    submission = result.submission
    student = Student(key, key.lab.settings.limits.cpu_seconds, listen=False)
    work = replace(work_for(key.lab, submission.source, submission.helpers), reading=result.reading)
    with Program(work, launcher) as program:
        student.become(program)
        answer = student.answer(call)
        example = tell(student, answer)

    ask = f"Without running it: what does your `{call.task}` give here? Trace your own code."
    return Item(
        "",
        call.task,
        "own output",
        Shown(ask, given=_call_text(example), picture=picture),
        Key(
            "That is a right answer." if answer.is_right() else f"That is wrong. {_why(example)}",
            _values(example, with_valid=not answer.is_right()),
            ["Predicts what the code gives", "Traces it in their own variables"],
            "Recites the handout, with no word of their own code.",
            "Which one number would you change, to change the result?",
        ),
    )


def mistake_items(lab: Lab, result: Result) -> list[Item]:
    """Every slip that is understood is asked about. Beyond two, the later ones share a question."""
    mistakes = {mistake.id: mistake for mistake in result.mistakes}
    slips = [s for s in result.all_slips if s.task in lab.marks and (s.mistake or s.line)]
    items = [_slip_item(slip, mistakes.get(slip.mistake or "")) for slip in slips]
    if len(items) <= 2:
        return items
    tasks = ", ".join(dict.fromkeys(f"`{slip.task}`" for slip in slips[1:]))
    shown = Shown(f"You also lost marks in {tasks}. For each: what is wrong, and what is the fix?")
    points = [f"`{s.task}`: {_title(s, mistakes.get(s.mistake or ''))}" for s in slips[1:]]
    return [items[0], Item("", "More mistakes", "own mistake", shown, Key("", points=points))]


def _title(slip: Slip, mistake: NamedMistake | None) -> str:
    return mistake.name if mistake else slip.name or f"A slip at {slip.place.lower()}"


def _slip_item(slip: Slip, mistake: NamedMistake | None) -> Item:
    shown = Shown(f"Your `{slip.task}` lost marks. What is wrong, and how do you mend it?")
    facts = [("Mistake:", _title(slip, mistake))]
    # The student is asked about their code as it is, so the example has to show in that.
    if slip.example and not slip.example.reason.startswith(AFTER_OTHERS):
        ask = f"Your `{slip.task}` goes wrong on this call. Why, and how do you mend it?"
        shown = Shown(ask, given=_call_text(slip.example))
        facts += _values(slip.example, with_valid=True)
    if slip.edit:
        mend = re.sub(r"(?m)^([-+]) +", r"\1 ", slip.edit)
        facts.append((f"{slip.place} is mended by", clipped(mend, MOST_VALUE_CHARACTERS)))
    points = ["Names the cause", "Gives the fix"]
    answer, follow_up = (mistake.explanation, mistake.hint) if mistake else (slip.hint, "")
    key = Key(answer, facts, points, follow_up=follow_up)
    return Item(slip.mistake or f"slip/{slip.task}", slip.task, "own mistake", shown, key)


def _values(example: Example, with_valid: bool) -> list[tuple[str, str]]:
    values = [
        ("Their code gives", example.got) if example.got else ("Their code stops:", _why(example)),
        ("A valid answer is", with_valid and example.valid),
    ]
    return [(label, _value_text(text)) for label, text in values if text]


def _why(example: Example) -> str:
    return clipped(" ".join(example.reason.split()), MOST_VALUE_CHARACTERS)


def _value_text(text: str) -> str:
    """A table keeps a few lines. Anything else is run together."""
    lines = text.split("\n")
    text = re.sub(r"\s*\n\s*", " ", text) if text.startswith("[") else "\n".join(lines[:6])
    return clipped(text + "\n..." * ("\n" in text and len(lines) > 6), MOST_VALUE_CHARACTERS)


def _call_text(example: Example) -> str:
    """The code without its imports, and with each argument on one line."""
    code = re.sub(r"(?m)^import .*\n", "", example.code).strip()
    code = re.sub(r"(?<=[\[{])\n\s+|,?\n(?=[\]}])", "", code)
    code = re.sub(r"\n +", " ", code)
    # A long line may then break between the rows of a matrix, but not inside one.
    code = re.sub(
        r"(?<=[\[ ])\[[-\d., ]{1,40}\](?=[,\]])", lambda row: row[0].replace(" ", ""), code
    )
    return clipped(code, MOST_CALL_CHARACTERS)
