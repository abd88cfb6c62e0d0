"""Tells a wrong answer as a story, the same way in the self-check and in feedback."""

from dataclasses import replace
from textwrap import fill, indent
from typing import Any, cast

from autograder.checks.asking import Asker
from autograder.checks.call import Call, pasteable
from autograder.checks.judge import Answer, Mismatch
from autograder.checks.outcomes import OUTCOMES, Outcome
from autograder.diagnosis.example import Example, NamedMistake, Slip
from autograder.diagnosis.remarks import absence, stranded
from autograder.diagnosis.wording import REMEMBERS


def tell(student: Asker, answer: Answer, earlier: Call | None = None) -> Example:
    """`earlier` is a call that has to come first for this one to go wrong."""
    call, reply, judge = answer.call, answer.reply, answer.judge
    form, program = judge.forms[call.task], student.program
    reason = _reason(student, answer)
    if earlier:
        reason = f"{REMEMBERS} {reason}"
    line = reply.line
    if reply.need and not answer.fits:
        line = reply.need.line or line
    return Example(
        code=pasteable([earlier, call] if earlier else [call], judge.parameters[call.task]),
        reason=reason,
        got=form.show(reply.value) if reply.outcome == "returned" else "",
        valid=repr(raised) if (raised := judge.raises(call)) else form.show(_valid(answer)),
        rows=call.rows,
        line=line,
        line_text=program.line_text(line),
        place=program.place(line),
        printed=reply.printed,
        outcome=cast(Outcome, answer.outcome),
        pictures=_pictures(answer),
    )


def as_text(example: Example) -> str:
    """For a terminal. A student's text may hold control codes; they are shown, not obeyed."""
    parts = [fill(example.reason, 88)]
    for heading, block in (
        ("The call", example.code),
        ("What came back", example.got),
        ("A valid answer", example.valid),
        ("It printed", example.printed),
        (f"It stopped at {example.place.lower()} of your file", example.line_text),
    ):
        if block:
            parts.append(f"{heading}:\n{indent(block.rstrip(), '    ')}")
    return harmless("\n\n".join(parts))


def slip_text(slip: Slip, mistake: NamedMistake | None, numbered: bool = True) -> str:
    """All that a student is told of a slip. Its edit is no part of that."""
    parts = []
    if mistake:
        lines = f"This looks like a known mistake: {mistake.name}.", mistake.explanation
        parts.append("\n".join(fill(line, 88) for line in (*lines, f"Hint: {mistake.hint}")))
    elif slip.name:
        parts.append(f"{slip.name}.")
    if slip.context:
        shown = [
            f"  {'>' if number == slip.number else ' '} {f'{number:>3} | ' * numbered}{text}"
            for number, text in slip.context
        ]
        place = f"{slip.place} of your file" if numbered else "The line"
        parts.append("\n".join([f"{place}:", *shown]))
    if slip.hint:
        parts.append(fill(slip.hint, 88))
    if example := slip.example:
        is_told = example.line == slip.line or not numbered
        parts.append(as_text(replace(example, line_text="") if is_told else example))
    return harmless("\n\n".join(parts))


def harmless(text: str) -> str:
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def _reason(student: Asker, answer: Answer) -> str:
    reply, task = answer.reply, answer.call.task
    match answer.outcome:
        case "borrowed" if reply.need:
            allowed = ", ".join(["the standard library", *student.program.work.packages])
            return (
                f"It takes its result from `{reply.need.package}`, which this lab does not allow. "
                f"Write this step yourself, with: {allowed}."
            )
        case "unavailable" if reply.need:
            return absence(reply.need.package)
        case "raised" if reply.message.startswith(("PermissionError", "FileNotFoundError")):
            return (
                f"It raised {reply.message}. Graded code cannot use your own files, other "
                "processes or the network: it has to work from its arguments alone."
            )
        case "raised" if reply.message == "NotImplementedError":
            return "It reached `raise NotImplementedError`: some code that it needs is unfinished."
        case "raised" if answer.judge.raises(answer.call):
            return f"{answer.faults[0].message} It raised {reply.message}"
        case "raised":
            return f"It raised {reply.message}"
        case "syntax_error":
            return f"Python cannot read the code that it needs. {reply.message}"
        case "timeout":
            limit = reply.message or f"{student.seconds_for(answer.call):g} s"
            return f"It was still running after {limit}. Look for a loop that never ends."
        case "missing" | "not_started" if why := stranded(student.program, task):
            return why
        case "skipped" | "memory" | "crashed" | "missing" | "not_started" as outcome:
            return OUTCOMES[outcome].meaning
    if reply.outcome == "unusable":
        return f"What it returned cannot be an answer: {reply.message}."
    return answer.faults[0].message if answer.faults else ""


def _valid(answer: Answer) -> Any:
    nearest = answer.faults[0].valid if answer.faults else None
    return answer.judge.valid(answer.call) if nearest is None else nearest


def _pictures(answer: Answer) -> list[str]:
    call, judge = answer.call, answer.judge
    draw = judge.pictures.get(call.task)
    if not (draw and answer.fits and answer.faults) or judge.raises(call):
        return []
    valid = judge.forms[call.task].read(_valid(answer), call.args)
    return draw(Mismatch(call.args, answer.value, valid, answer.faults[0], judge.facts(call)))
