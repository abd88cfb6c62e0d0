"""Turns the hidden tests' verdicts into marks.

The worker has seen hidden inputs, so nothing that it said in words is kept.
"""

from typing import cast

from autograder.checks.judge import Answer
from autograder.checks.suite import Suite
from autograder.records.result import CheckResult, Flag, Outcome, TaskResult
from autograder.sandbox.program import Program


def mark_task(suite: Suite, task: str, worth: float) -> tuple[TaskResult, Flag | None]:
    checks = suite.of(task)
    outcomes: list[Outcome] = []
    flag = None
    for check in checks:
        verdict = suite.run(check)
        outcomes.append("passed" if verdict.passed else cast(Outcome, verdict.answers[-1].outcome))
        if outcomes[-1] == "borrowed":
            flag = _library_flag(suite.bench.student.program, task, verdict.answers[-1])
            outcomes = ["borrowed"] * len(checks)
            break

    per_point = worth / sum(check.points for check in checks)
    earned = [c.points * per_point * (o == "passed") for c, o in zip(checks, outcomes, strict=True)]
    results = [
        CheckResult(check.title, round(score, 2), round(check.points * per_point, 2), outcome)
        for check, score, outcome in zip(checks, earned, outcomes, strict=True)
    ]
    failure = next((outcome for outcome in outcomes if outcome != "passed"), None)
    if failure is None:
        return TaskResult(worth, worth, "passed", results), flag
    # Rounding must not turn a failed task into full marks.
    score = max(0.0, round(min(sum(earned), worth - 0.01), 2))
    return TaskResult(score, worth, failure, results), flag


def _library_flag(program: Program, task: str, answer: Answer) -> Flag:
    assert answer.reply.borrowed
    package, line = answer.reply.borrowed
    named = f"`{package}`" if program.mentions(package) else "a package"
    message = f"`{task}` takes its result from {named}, which this lab does not allow."
    text = program.line_text(line)
    line = line if text else None
    return Flag("library", message, task, line, text, program.place(line))
