"""Records the answers that the public tests need, so that a release can do without the master."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from autograder.authoring.public_tests import PUBLIC_TESTS
from autograder.checks.call import Call, rounded
from autograder.checks.judge import Answer
from autograder.checks.suite import Suite
from autograder.errors import UserError
from autograder.grading.answer_key import AnswerKey
from autograder.grading.probes import choose_probes, fresh_calls, load_probes
from autograder.grading.variants import Variants
from autograder.sandbox.plain import HugeInt, Opaque, Raised, ReturnedTable, Unordered

#: With more valid answers than this, a public test checks only the form of the answer.
MAX_RECORDED = 64
DIGITS = 10
SPARE_FRESH = 12


def record_public_tests(key: AnswerKey, variants: Variants, drawn: str | None) -> dict[str, Any]:
    """`drawn` is the text of the tests, where the lab has none of its own."""
    with ExitStack() as stack:
        tests = key.lab.public_dir / PUBLIC_TESTS
        if drawn:
            tests = Path(stack.enter_context(TemporaryDirectory()), PUBLIC_TESTS)
            tests.write_text(drawn, encoding="utf-8")
        suite = stack.enter_context(Suite.collect(tests, key.bench(secret="public")))
        calls = {task: suite.calls(task) for task in key.lab.marks}
    if untested := [task for task, made in calls.items() if not made]:
        raise UserError(f"{tests} has no test of {untested[0]}.")

    spare = _spare_calls(key)
    for task, (probes, fresh) in spare.items():
        calls[task] += probes + fresh
    cases = {call.key: _case(key, call) for made in calls.values() for call in made}
    shown: dict[str, dict[str, str | None]] = {task: {} for task in calls}
    for task, made in calls.items():
        for suspect in variants.suspects(task):
            label = suspect.edits[-1].label
            for call in made:
                answer = suspect.wrong_answer(call)
                if answer is not None and not cases[call.key].get("form_only"):
                    cases[call.key].setdefault("wrong", {})[label] = _reply(answer)
                    shown[task][label] = suspect.mistake
    visible = {mistake for labels in shown.values() for mistake in labels.values()}
    mistakes = {
        m.id: {"name": m.name, "explanation": m.explanation, "hint": m.hint, "task": m.task}
        for m in variants.catalogue.mistake
        if m.id in visible
    }
    texts = {
        task: [
            [c.arguments() for c in made if not cases[c.key].get("form_only")] for made in groups
        ]
        for task, groups in spare.items()
    }
    return {"cases": cases, "spare": texts, "variants": shown, "mistakes": mistakes}


def _spare_calls(key: AnswerKey) -> dict[str, tuple[list[Call], list[Call]]]:
    """A few public tests would let a wrong name or edit pass, so the self-check gets more calls.

    Where the hidden tests are drawn from the examples, these would give some of them away.
    """
    with Suite.collect(key.lab.secret_dir / "test_hidden.py", key.bench(secret="public")) as suite:
        tasks = [task for task in key.lab.marks if suite.of(task)]
    return {
        task: (load_probes(key, task, choose_probes(key)), fresh_calls(key, task)[:SPARE_FRESH])
        for task in tasks
    }


def _case(key: AnswerKey, call: Call) -> dict[str, Any]:
    task, form = key.tasks[call.task], key.forms[call.task]
    if raised := key.raises(call):
        return {"raises": raised.kinds[:1]}
    if task.verify and not task.every_answer:
        raise UserError(f"tasks.py: {call.task} has `verify`, so it needs `every_answer` too.")
    listed = key.every_valid(call, MAX_RECORDED + 1)
    # A replaced table can bring many ties, or leave an answer to rounding.
    form_only = len(listed) > MAX_RECORDED + 1 or not call.ask(task.fair)
    distinct: list[tuple[Any, Any]] = []
    for answer in listed[:1] if form_only else listed:
        read = form.read(answer, call.args)
        if all(any(form.faults(read, other, call.args)) for _, other in distinct):
            distinct.append((answer, read))
    case = {"valid": [as_recorded(answer) for answer, _ in distinct], "form_only": form_only}
    case["facts"] = rounded(key.facts(call), DIGITS)
    return {name: value for name, value in case.items() if value}


def _reply(answer: Answer) -> dict[str, Any]:
    reply = answer.reply
    if reply.outcome == "returned":
        return {"outcome": "returned", "value": as_recorded(reply.value)}
    return {"outcome": reply.outcome, "message": reply.message}


def as_recorded(value: Any) -> Any:
    """Plain data as a worker would have sent it, less the digits that differ between machines."""
    match value:
        case ReturnedTable():
            return {
                "table": as_recorded(list(value.columns.items())),
                "index": as_recorded(value.index or list(range(len(value)))),
                "levels": as_recorded(list((value.levels or {}).items())),
            }
        case Unordered() | frozenset():
            return {"set": sorted(as_recorded(list(value)), key=repr)}
        case HugeInt():
            return value.value
        case Raised():
            return value.kinds[0]
        case Opaque():
            return {"object": value.type_name}
        case dict():
            return {"dict": as_recorded(list(value.items()))}
        case list() | tuple():
            return list(map(as_recorded, value))
    return 0.0 if isinstance(value, float) and abs(value) < 1e-13 else rounded(value, DIGITS)
