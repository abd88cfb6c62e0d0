"""The way in: finds the slips of one submission, task by task."""

from autograder.checks.asking import Asker
from autograder.diagnosis.brief import Brief
from autograder.diagnosis.example import Slip
from autograder.diagnosis.findings import Account, Finding
from autograder.diagnosis.illustration import illustrate, remembering
from autograder.diagnosis.peeling import peel
from autograder.diagnosis.trials import Trials
from autograder.diagnosis.wording import HINTS, NAMES

CONTEXT_LINES = 2
#: For one search for a mend, in steps.
EFFORT = 300_000


class Inquiry:
    def __init__(self, student: Asker, effort: int) -> None:
        """`effort` bounds each search for a mend, in steps."""
        self.trials = Trials(student, effort)
        self.findings: list[Finding] = []
        #: The tasks in which the edits that were found leave nothing wrong.
        self.mended: set[str] = set()

    def examine(self, brief: Brief) -> list[Finding]:
        """The slips that no earlier task has shown."""
        self.trials.begin(brief.may_loop)
        account = Account(self.trials, brief, self.findings)
        if (first := account.next_wrong(())) is None:
            return []
        if finding := remembering(account, first):
            account.add(finding)
        else:
            peel(account)
            for finding in account.found:
                illustrate(account, finding)
        answers = self.trials.answers(account.edits, account.calls)
        if account.edits and all(answer.is_right() for answer in answers):
            self.mended.add(brief.task)
        self.findings += account.found
        return account.found

    def slip(self, finding: Finding) -> Slip:
        draft, program = self.trials.draft, self.trials.student.program
        line = finding.line if program.line_text(finding.line) else None
        name, hint = NAMES.get(finding.kind, ("", HINTS.get(finding.kind, "")))
        if not name and finding.example and finding.example.outcome == "timeout" and finding.edit:
            name, _ = NAMES["endless"]
        return Slip(
            finding.task,
            line,
            finding.mistake,
            name=name,
            hint=hint,
            place=program.place(line),
            context=program.lines_around(line, CONTEXT_LINES) if line else [],
            example=finding.example,
            edit=draft.change(finding.edit) if finding.edit else "",
        )
