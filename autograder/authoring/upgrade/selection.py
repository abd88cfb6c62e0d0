"""Which parts can be taken in, so that every lab is either proven or works as it did."""

from dataclasses import dataclass, field

from autograder.authoring.upgrade.layout import (
    Changes,
    Files,
    changed,
    lab_folders,
    part_of,
    used_by,
)
from autograder.authoring.upgrade.merge import has_conflict
from autograder.authoring.upgrade.proposal import Proposal
from autograder.authoring.upgrade.trial import LabTrials, Trial, unreadable
from autograder.grading.probes import PROBES_FILE


@dataclass
class Verdicts:
    ours: Files
    proposal: Proposal
    trials: LabTrials
    #: For each part that is held back, what a person has to mend.
    problems: dict[str, list[str]] = field(default_factory=dict)
    #: For each part that is held back only for another's sake, that other.
    waiting: dict[str, str] = field(default_factory=dict)

    @property
    def held(self) -> set[str]:
        return {*self.problems, *self.waiting}

    @property
    def taken(self) -> Changes:
        held = self.held
        return {
            path: new for path, new in self.proposal.changes.items() if part_of(path) not in held
        }

    def settle(self) -> Files:
        """The course as it is to be. Holding one part back changes what others are tried with."""
        for path, content in self.proposal.changes.items():
            problem = f"{path} has conflicts." if has_conflict(content) else ""
            if problem := problem or unreadable(path, content):
                self.problems.setdefault(part_of(path), []).append(problem)
        while True:
            if self._hold_dependants():
                continue
            staged = self._staged()
            tried = self.trials.of(staged, sorted(lab_folders(staged).keys() - self.held))
            if not (self._hold_failures(tried) or self._shield_held_labs(staged)):
                break
        for trial in tried.values():
            if not trial.failure:
                staged |= trial.built
        return staged

    def _staged(self) -> Files:
        staged, parts = changed(self.ours, self.taken), set(map(part_of, self.taken))
        # Choosing probes is slow. `build` keeps the kit's only if they suit the merged lab.
        return staged | {
            path: content
            for path, content in self.proposal.new.items()
            if path.endswith(f"/{PROBES_FILE}") and part_of(path) in parts
        }

    def _hold_dependants(self) -> bool:
        """New tests may pass with an old helper, and yet not test what they are meant to."""
        whole = changed(self.ours, self.proposal.changes)
        missed = self.proposal.changes.keys() - self.taken.keys()
        before = len(self.waiting)
        for part in sorted(set(map(part_of, self.taken))):
            if needed := used_by(part, whole) & missed:
                self.waiting[part] = part_of(min(needed))
        return len(self.waiting) > before

    def _hold_failures(self, tried: dict[str, Trial]) -> bool:
        doubtful = {lab: trial for lab, trial in tried.items() if trial.failure or trial.flaws}
        earlier = self.trials.of(self.ours, doubtful.keys() & lab_folders(self.ours).keys())
        parts, before = set(map(part_of, self.taken)), len(self.problems)
        for lab, trial in doubtful.items():
            was = earlier.get(lab, Trial())
            if was.failure and lab not in parts:
                continue  # Such as a lab that is still being written.
            flaws = [words for flaw, words in trial.flaws.items() if flaw not in was.flaws]
            if problems := [trial.failure] if trial.failure else flaws:
                self.problems[lab] = problems
        return len(self.problems) > before

    def _shield_held_labs(self, staged: Files) -> bool:
        """A file that a held lab uses is taken only if that lab's tests stay just as they were."""
        taken = self.taken.keys()
        if not taken:
            return False
        labs = sorted(self.held & lab_folders(self.ours).keys())
        now, earlier = self.trials.of(staged, labs), self.trials.of(self.ours, labs)
        for lab in labs:
            trial, was = now[lab], earlier[lab]
            is_alike = trial.behaviour == was.behaviour and trial.flaws.keys() <= was.flaws.keys()
            if not (was.failure or (is_alike and not trial.failure)):
                # If it names none of them, it finds one in a way that cannot be followed.
                culprits = used_by(lab, staged) & taken or taken
                self.waiting |= dict.fromkeys(map(part_of, culprits), lab)
                return True
        return False
