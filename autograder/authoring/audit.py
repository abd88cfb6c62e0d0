"""Proves a lab's graders, by grading work whose marks are known, and checks its questions."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from autograder.authoring.charging import gains_by_leaning, graded, overcharged_pairs, overcharges
from autograder.authoring.mutants import mutants
from autograder.authoring.soundness import require_master_passes
from autograder.authoring.teaching import teaching_problems
from autograder.course.course import Course
from autograder.course.mistakes import Variant
from autograder.course.stub import make_stub
from autograder.diagnosis.naming import are_alike
from autograder.errors import UserError
from autograder.grading.answer_key import AnswerKey
from autograder.grading.grader import Grader
from autograder.grading.lab_sandbox import sandbox_for, work_for
from autograder.grading.matching import Matcher
from autograder.grading.probes import load_probes
from autograder.records.result import Result
from autograder.sandbox.program import Program
from autograder.viva.validate import bank_problems

MAX_EXAMPLE_ROWS = 8
MAX_GRADED_ROWS = 60


@dataclass
class Findings:
    lab: str
    checks: int = 0
    mistakes: int = 0
    mutants: int = 0
    #: The mutants that no test noticed, each with the reason why it is harmless, if one is known.
    survivors: dict[str, str | None] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def audit(
    root: Path, name: str, mutate: bool = False, secret: str | None = None, every_pair: bool = False
) -> Findings:
    findings = Findings(name)
    try:
        lab = Course(root).lab(name)
        # All the code that runs here is the instructor's own.
        with (
            sandbox_for(lab, "none").launcher() as launcher,
            Grader(AnswerKey(lab), launcher, secret) as grader,
        ):
            # Names and examples are audited, and lines are not.
            grader.diagnoser.effort = 0
            findings.checks, findings.notes = len(grader.suite.checks), grader.key.table_notes
            variants = [v for v in grader.marker.variants.all if v.task in lab.marks]
            findings.mistakes = len({variant.mistake for variant in variants} - {None})
            findings.problems += _master_and_stub(grader)
            if not findings.problems:
                findings.problems += _tests(grader)
                findings.problems += [p for variant in variants for p in _variant(grader, variant)]
                findings.problems += _routes(grader)
                findings.problems += gains_by_leaning(grader)
                findings.problems += overcharged_pairs(grader, every_pair)
            findings.problems += (in_bank := bank_problems(lab))
            if mutate and not findings.problems:
                _mutate(grader, findings)
        if not in_bank:
            untaught, notes = teaching_problems(lab)
            findings.problems += untaught
            findings.notes = [*findings.notes, *notes]
    except UserError as error:
        findings.problems.append(str(error))
    return findings


def _checks_that(result: Result, passed: bool, task: str | None = None) -> list[str]:
    return [
        f'"{check.title}" in {name}'
        for name, marked in result.tasks.items()
        for check in marked.checks
        if (check.outcome == "passed") == passed and task in (None, name)
    ]


def _master_and_stub(grader: Grader) -> Iterator[str]:
    for check in _checks_that(graded(grader, grader.lab.master_source), passed=False):
        yield f"The master fails {check}."
    for check in _checks_that(graded(grader, make_stub(grader.lab)), passed=True):
        yield f"The stub passes {check}."


def _tests(grader: Grader) -> Iterator[str]:
    """Each test's inputs are fair, and no single answer satisfies them all."""
    key, suite = grader.key, grader.suite
    require_master_passes(key, suite)
    for check in suite.checks:
        answers = list(map(suite.bench.student.right_answer, suite.calls_of(check)))
        where = f'"{check.title}" in {check.task}'
        is_drawn = suite.is_drawn(check.task)
        if len({repr(key.valid(answer.call)) for answer in answers}) < 2:
            yield f"A constant would pass {where}: it needs calls with different answers."
        for answer in answers:
            call, task = answer.call, key.tasks[answer.call.task]
            if not call.ask(task.fair) or (call.rows > MAX_GRADED_ROWS and not is_drawn):
                yield f"{where} makes a call that is unfair, or has over {MAX_GRADED_ROWS} rows."
                break
    for name in grader.lab.marks:
        # Where the tests are drawn from the examples, those need their variety.
        has_own_tests = not suite.is_drawn(name)
        if has_own_tests and any(call.rows > MAX_EXAMPLE_ROWS for call in load_probes(key, name)):
            yield f"tasks.py: an example of {name} has more than {MAX_EXAMPLE_ROWS} rows."


def _variant(grader: Grader, variant: Variant) -> Iterator[str]:
    try:
        source = variant.applied_to(grader.lab.master_source)
    except UserError as error:
        yield f"mistakes.toml: {error}."
        return
    result = graded(grader, source)
    marked = result.tasks[variant.task]
    if variant.mistake is None:
        for check in _checks_that(result, passed=True, task=variant.task):
            yield f"`return {variant.edits[0][1]}` does no work, but passes {check}."
        if marked.mistake:
            yield f"`return {variant.edits[0][1]}` does no work, but is taken for {marked.mistake}."
    elif marked.outcome == "passed":
        yield f"The mistake {variant.label} loses no marks in {variant.task}."
    elif any(task.outcome in ("timeout", "memory") for task in result.tasks.values()):
        yield f"The mistake {variant.label} does not finish, as every variant must."
    else:
        grader.explain(result)
        named = [mistake.id for mistake in result.mistakes]
        if marked.mistake != variant.mistake or len(named) > 1:
            instead, why = " and ".join(named) or "nothing", _why_unnamed(grader, variant)
            yield f"The mistake {variant.label} is named as {instead}, not just as itself. {why}"
        if marked.example is None or marked.example.rows > MAX_EXAMPLE_ROWS:
            yield f"The mistake {variant.label} gets no small counterexample."
        yield from overcharges(grader, variant, result)


def _why_unnamed(grader: Grader, variant: Variant) -> str:
    variants, calls = grader.marker.variants, grader.marker.tests[variant.task].calls
    answers = list(map(variants.master(variant).answer, calls))
    for suspect in variants.suspects(variant.task):
        other = variants.master(*suspect.edits)
        is_twin = all(are_alike(answer, other.answer(answer.call)) for answer in answers)
        if is_twin and suspect.mistake != variant.mistake:
            twin = suspect.edits[-1].label
            return f"It answers every hidden call as {twin} does: add a call on which they differ."
    wrong = [answer for answer in answers if not answer.is_right()]
    if not any(answer.fits for answer in wrong):
        return "Where it goes wrong it gives no answer, which many other faults do too."
    if not Matcher(variants, variant.task, answers, ()).shows_work():
        return "Its answers can be had without doing the task."
    return f"It goes wrong on {len(wrong)} of {len(calls)} hidden calls. Add more that show it."


def _routes(grader: Grader) -> Iterator[str]:
    for route in grader.marker.variants.routes:
        result = graded(grader, route.applied_to(grader.lab.master_source))
        for check in _checks_that(result, passed=False):
            yield f"mistakes.toml: {route.label} must be right, but it fails {check}."


def _mutate(grader: Grader, findings: Findings) -> None:
    suite, reasons = grader.suite, grader.marker.variants.catalogue.equivalent
    left_out = set(grader.key.tasks) - set(grader.lab.marks)
    for label, source in mutants(grader.lab.master_source):
        function = label.partition(":")[0]
        if function in left_out:
            continue
        findings.mutants += 1
        with Program(work_for(grader.lab, source), grader.launcher) as program:
            suite.bench.student.become(program)
            likeliest_first = sorted(suite.checks, key=lambda check: check.task != function)
            if all(suite.run(check).passed for check in likeliest_first):
                findings.survivors[label] = reasons.get(label)
    findings.problems += [
        f"No test notices the mutant {label}"
        for label, reason in findings.survivors.items()
        if not reason
    ]
