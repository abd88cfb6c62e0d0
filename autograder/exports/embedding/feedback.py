"""A student's feedback as plain text, for a system that has pages of its own."""

from textwrap import fill

from autograder.checks.outcomes import OUTCOMES
from autograder.diagnosis.story import harmless, slip_text
from autograder.records.result import Flag, Result
from autograder.reports.wording import STATUSES

WIDTH = 88


def status_text(result: Result) -> str:
    """Why there is no mark."""
    label, meaning = STATUSES[result.status]
    return harmless(f"{label}. {meaning} {result.submission.note}".strip())


def general_text(result: Result) -> str:
    """What belongs to no one task."""
    parts = [f"Graded: {result.submission.file}. {result.submission.note}".strip()]
    parts += [_flag_text(flag) for flag in result.flags if flag.task is None]
    parts += [missing.message for missing in result.missing]
    if result.notes:
        parts.append("\n  ".join(["These cost no marks:", *result.notes]))
    return harmless("\n\n".join(parts))


def task_text(result: Result, name: str) -> str:
    task = result.tasks[name]
    parts = [fill(task.how, WIDTH), *(_flag_text(f) for f in result.flags if f.task == name)]
    slips, mistakes = result.slips_in(name), {mistake.id: mistake for mistake in result.mistakes}
    if (cause := result.cause_of(name)) and not task.caused_by:
        parts.append(f"It goes wrong through what is shown under `{cause}`.")
    elif task.outcome == "missing" and task.example:
        parts.append(fill(task.example.reason, WIDTH))
    elif not (cause or task.outcome == "passed" or any(s.mistake or s.name for s in slips)):
        parts.append(fill(OUTCOMES[task.outcome].meaning, WIDTH))
    parts += filter(None, (slip_text(slip, mistakes.get(slip.mistake or "")) for slip in slips))
    checks = [
        f"  {check.score:g} / {check.max_score:g}  {check.title}: {OUTCOMES[check.outcome].label}"
        for check in task.checks
    ]
    return harmless("\n\n".join([*parts, "\n".join(["Every check:", *checks])]))


def task_pictures(result: Result, name: str) -> list[str]:
    return [svg for slip in result.slips_in(name) if slip.example for svg in slip.example.pictures]


def _flag_text(flag: Flag) -> str:
    line = f"\n{flag.place}: {flag.line_text}" if flag.line else ""
    return fill(flag.message, WIDTH) + line
