"""One change to a results folder. The results and marks follow what it does to the register."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from autograder.course.course import Lab
from autograder.errors import UserError
from autograder.grading.classroom import Classroom
from autograder.grading.fingerprint import fingerprint, lab_fingerprint
from autograder.grading.lab_sandbox import sandbox_for
from autograder.outputs.owned import Tell
from autograder.people.deadline import LateOptions, next_policy
from autograder.people.work import submission_of
from autograder.records.gradebook import Gradebook
from autograder.records.history import History
from autograder.records.late import LatePolicy, save_policy
from autograder.records.migration import migrate, register_of, shelf_of
from autograder.records.register import save_register
from autograder.records.result import Result, Scheme, ungraded
from autograder.records.store import Store
from autograder.records.submission import Status, Submission
from autograder.reports.publish import tell_moves
from autograder.sandbox import Confinement

#: Is given the steps of a long job, and their number, and takes them.
Follow = Callable[[Iterable[None], int], None]


def quietly(steps: Iterable[None], count: int) -> None:
    deque(steps, maxlen=0)


@dataclass
class Plan:
    """All that a run will store. Making one changes nothing."""

    scheme: Scheme
    policy: LatePolicy | None
    #: A result for everyone whose code has one already.
    ready: dict[str, Result] = field(default_factory=dict)
    #: The others, by their code, which is graded once.
    waiting: dict[str, list[Submission]] = field(default_factory=dict)
    unchanged: int = 0

    @property
    def students(self) -> list[str]:
        return [*self.ready, *(each.student for alike in self.waiting.values() for each in alike)]


class Run:
    """The caller holds the folder's lock, changes `register`, then calls `plan` and `carry_out`."""

    def __init__(self, store: Store, command: str, tell: Tell) -> None:
        migrate(store, tell)
        self.store, self.command, self.tell = store, command, tell
        self.results, self.shelf = store.sound_results(), shelf_of(store)
        self.register = register_of(store, self.results.values(), self.shelf)
        self.history = History(store.root)
        #: Why a student's marks move, where the marks alone do not show it.
        self.causes: dict[str, str] = {}

    def book(self) -> Gradebook:
        results = [self.results[student] for student in sorted(self.results)]
        return Gradebook(self.store, results, self.register, self.history)

    def note_typed_marks(self) -> None:
        """As a step of their own, so that undoing this run leaves them alone."""
        if not self.results or (self.store.is_unfinished and self.history.steps):
            return
        book = self.book()
        try:
            if book.unrecorded or not self.history.steps:
                tell_moves(book, book.record(book.entries(), "marks.csv"), self.tell)
        except UserError:
            # It is reported at the end, when the scores are up to date.
            book.record_newcomers(self.command)

    def submissions(self) -> list[Submission]:
        stored = {student: result.submission for student, result in self.results.items()}
        return [
            submission_of(member, self.register, self.shelf, stored.get(member.key))
            for member in self.register.members()
        ]

    def plan(self, scheme: Scheme, late: LateOptions, classroom: Classroom | None = None) -> Plan:
        """Without a classroom, a stored result stands whatever has happened to the lab."""
        submissions = self.submissions()
        plan = Plan(scheme, next_policy(self.store.root, late, self._with_others(submissions)))
        by_code: dict[str, Result] = {}
        for result in (*self.store.sound_results("set-aside").values(), *self.results.values()):
            is_whole = result.status == Status.GRADED and not (classroom and result.fault)
            is_current = classroom.stands(result) if classroom else True
            if is_whole and is_current and result.max_score == scheme.max_score:
                by_code[result.submission.edition.program] = result
        for submission in submissions:
            student, code = submission.student, submission.edition.program
            before = self.results.get(student)
            is_same = before is not None and before.submission.edition.program == code
            if submission.problem:
                plan.ready[student] = ungraded(submission, submission.problem, scheme)
            elif found := by_code.get(code) or (before if is_same and not classroom else None):
                plan.ready[student] = _as_theirs(found, submission)
            else:
                plan.waiting.setdefault(code, []).append(submission)
            plan.unchanged += is_same and student in plan.ready
        return plan

    def carry_out(
        self,
        plan: Plan,
        classroom: Classroom | None,
        jobs: int,
        follow: Follow = quietly,
        never_lower: bool = False,
    ) -> None:
        """The register is saved in one step, so a kill leaves a download all in or all out."""
        store, before = self.store, self.results
        store.begin_run(never_lower)
        store.save_scheme(plan.scheme)
        save_policy(store.root, plan.policy)
        self.shelf.save()
        save_register(store.root, self.register)

        self.results = dict(plan.ready)
        for student, result in plan.ready.items():
            if result is not before.get(student) and result != before.get(student):
                store.save(result)
        if firsts := [alike[0] for alike in plan.waiting.values()]:
            assert classroom
            with classroom.grading(firsts, jobs, self.tell) as progress:
                follow(progress, len(firsts))
        for first, *others in plan.waiting.values():
            graded = self.results[first.student] = store.result(first.student)
            for other in others:
                self.results[other.student] = _as_theirs(graded, other)
                store.save(self.results[other.student])
        for student, result in self.results.items():
            if result is not before.get(student) and (cause := _cause(before.get(student), result)):
                self.causes.setdefault(student, cause)
        for student in set(store.students()) - self.results.keys():
            store.set_aside(student)

    def _with_others(self, submissions: list[Submission]) -> list[Submission]:
        """An extension may also name a group, or someone who has left."""
        present = {submission.student for submission in submissions}
        shared = {each.group: each for each in submissions if each.group}
        others = []
        for record in self.register.records:
            if record.key in present or record.merged_into:
                continue
            if record.work_of_group in shared:
                work = shared[record.work_of_group]
                others.append(replace(work, student=record.key, name=work.group, ids={}))
            elif record.withdrawn:
                others.append(Submission(record.key, record.name, record.ids, Status.NO_FILE))
        return submissions + others


def needs_regrade(lab: Lab, confinement: Confinement, results: Iterable[Result]) -> bool:
    lab_part = lab_fingerprint(lab, sandbox_for(lab, confinement).confinement)
    graded = (result for result in results if result.status == Status.GRADED)
    return any(each.fingerprint != fingerprint(lab_part, each.submission) for each in graded)


def _as_theirs(result: Result, submission: Submission) -> Result:
    """The same code with another name, time or written answer has the same marks."""
    if result.submission == submission:
        return result
    return replace(result, student=submission.student, submission=submission)


def _cause(old: Result | None, new: Result) -> str:
    work = new.submission
    if old is None or old.submission.edition != work.edition:
        return f"{'new work' if old else 'handed in'}: {work.file}" if work.file else ""
    moved = [
        f"{name} {old.tasks[name].score:g} to {task.score:g}"
        for name, task in new.tasks.items()
        if name in old.tasks and old.tasks[name].score != task.score
    ]
    return f"regraded, as the lab or clusterlab changed: {', '.join(moved)}" if moved else ""
