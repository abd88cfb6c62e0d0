"""Gets answers from a student's code as it is, and as it would be with some edits made."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.checks.asking import Asker
from autograder.checks.call import Call
from autograder.checks.judge import Answer
from autograder.diagnosis.edits.draft import Draft, Edit
from autograder.sandbox.channel import WorkerLost
from autograder.sandbox.limit import SMALL_ROWS
from autograder.sandbox.replies import Reply, read_line, read_reply

Edits = tuple[Edit, ...]
#: Lines that a small call may run, and that a larger one may.
STEPS, STEPS_IF_LARGE = 20_000, 1_000_000
#: Effort is counted in steps. These are what other things are worth in steps.
PER_CALL, PER_FUNCTION, PER_CHARACTER, PER_WORKER = 150, 3, 1, 1_000_000
#: A submission gets the effort of so many whole searches.
MOST_SEARCHES = 3
#: After one of these the worker is gone, and each further call would cost another.
FATAL = ("timeout", "memory", "crashed")


@dataclass
class Sight:
    """What was seen of one call. Lines are those of the file as it was handed in."""

    answer: Answer
    steps: int = 0
    lines: set[int] = field(default_factory=set)
    kinds: list[tuple[str, str]] = field(default_factory=list)
    nan_line: int | None = None
    #: The lines that it kept coming back to, if it did not end.
    circuit: set[int] = field(default_factory=set)


class Trials:
    def __init__(self, student: Asker, allowance: int) -> None:
        self.student, self.draft = student, Draft(student.program.work.source)
        self.allowance = allowance
        #: How much has been done so far. It is a count, so it is the same in every run.
        self.effort = 0
        self.begin(may_loop=False)

    def begin(self, may_loop: bool) -> None:
        """With `may_loop`, even the code as it is has its steps counted, which ends it sooner."""
        self.may_loop, self._is_uncountable = may_loop, False
        self._known: dict[tuple[Edits, str, bytes], Answer] = {}
        self._judged: dict[tuple[str, bytes, str], Answer] = {}

    def limit(self, share: float) -> float:
        """The effort at which a search that begins now has to end."""
        return min(self.effort + share * self.allowance, MOST_SEARCHES * self.allowance)

    def answer(self, edits: Edits, call: Call) -> Answer:
        return self.answers(edits, [call])[0]

    def answers(self, edits: Edits, calls: Sequence[Call]) -> list[Answer]:
        """To calls of one task. Those that were not reached are "skipped"."""
        if new := [call for call in calls if (edits, call.task, call.pickled) not in self._known]:
            found = self.each([edits], new)[0] if edits or self.may_loop else []
            if not (edits or (found and found[0].outcome != "skipped")):
                found = self._as_it_is(new)
            for answer in found:
                self._known[edits, answer.call.task, answer.call.pickled] = answer
        return [self._known[edits, call.task, call.pickled] for call in calls]

    def each(self, versions: list[Edits], calls: list[Call], steps: int = 0) -> list[list[Answer]]:
        runs = self._run(versions, calls, steps, watch=False)
        return [[answer for answer, _ in run] for run in runs]

    def watch(self, edits: Edits, calls: list[Call], steps: int = 0) -> list[Sight]:
        def lines(numbers: Any) -> set[int]:
            found = map(read_line, numbers) if isinstance(numbers, list) else ()
            return {self.draft.as_handed_in(edits, line) for line in found if line}

        sights = []
        for answer, seen in self._run([edits], calls, steps, watch=True)[0]:
            pairs = seen["kinds"] if isinstance(seen.get("kinds"), list) else []
            kinds = [(str(p[0]), str(p[1])) for p in pairs if isinstance(p, list) and len(p) == 2]
            nan_line = min(lines([seen.get("nan_line")]), default=None)
            ran, circuit = lines(seen.get("lines")), lines(seen.get("circuit"))
            sights.append(Sight(answer, _count(seen, "steps"), ran, kinds, nan_line, circuit))
        return sights

    def afresh(self, *calls: Call) -> Answer:
        """The last answer, as it would be if these calls were pasted below the student's file."""
        self.student.program.reload()
        return [self.student.answer(call) for call in calls][-1]

    def remembered_at(self, call: Call) -> int | None:
        """The line that sets what a call changes, if it changes just one thing."""
        self.student.program.reload()
        match self._request(call, "remembers", call.pickled).get("lines"):
            case [line]:
                return read_line(line)
        return None

    def _as_it_is(self, calls: list[Call]) -> list[Answer]:
        self.student.foresee(calls)
        answers: list[Answer] = []
        for call in calls:
            is_over = answers and answers[-1].outcome in (*FATAL, "skipped")
            answers.append(self._unreached(call) if is_over else self.student.answer(call))
        return answers

    def _run(
        self, versions: list[Edits], calls: list[Call], steps: int, watch: bool
    ) -> list[list[tuple[Answer, dict[str, Any]]]]:
        steps = steps or (STEPS if all(c.rows <= SMALL_ROWS for c in calls) else STEPS_IF_LARGE)
        pickled = [call.pickled for call in calls]
        trials = [(self.draft.definitions(edits), pickled) for edits in versions]
        self.effort += PER_CHARACTER * sum(len(text) for made, _ in trials for _, text in made)
        runs = None
        if not self._is_uncountable:
            runs = self._request(calls[-1], "trials", trials, steps, watch).get("runs")
            # It hangs where no line runs, as in a sleep. Each further trial would wait as long.
            self._is_uncountable = runs is None and versions == [()]
        runs = runs if isinstance(runs, list) and len(runs) == len(trials) else [[]] * len(trials)
        found = []
        for edits, run in zip(versions, runs, strict=True):
            replies = [seen for seen in run if isinstance(seen, dict)] if type(run) is list else []
            replies = [*replies, *[{}] * len(calls)][: len(calls)]
            pairs = zip(calls, replies, strict=True)
            found.append([(self._read(edits, call, seen, steps), seen) for call, seen in pairs])
        return found

    def _read(self, edits: Edits, call: Call, seen: dict[str, Any], steps: int) -> Answer:
        self.effort += PER_CALL + _count(seen, "steps") + PER_FUNCTION * _count(seen, "calls")
        # Most edits give one of a few answers, and judging takes longer than looking up.
        key = call.task, call.pickled, repr(seen.get("value"))
        if seen.get("outcome") == "returned" and key in self._judged:
            return self._judged[key]
        try:
            reply = read_reply(seen)
        except WorkerLost:
            return self._unreached(call)
        if reply.outcome == "returned":
            return self._judged.setdefault(key, Answer(call, reply, self.student.judge))
        message = f"{steps:,} steps" if reply.outcome == "timeout" else reply.message
        line = reply.line and self.draft.as_handed_in(edits, reply.line)
        return Answer(call, replace(reply, line=line, message=message), self.student.judge)

    def _request(self, call: Call, action: str, *details: object) -> dict[str, Any]:
        program, seconds = self.student.program, self.student.seconds_for(call)
        try:
            reply = program.request((action, call.task, *details, seconds), 4 * seconds)
        except WorkerLost:
            reply = {"outcome": "crashed"}
        if "outcome" in reply:
            self.effort += PER_WORKER
            program.close()
        return reply

    def _unreached(self, call: Call) -> Answer:
        return Answer(call, Reply("skipped"), self.student.judge)


def _count(seen: dict[str, Any], what: str) -> int:
    return max(count, 0) if type(count := seen.get(what)) is int else 0
