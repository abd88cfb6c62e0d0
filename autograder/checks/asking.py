"""Gets answers from a student's program, and asks no call twice."""

from collections import Counter, defaultdict
from collections.abc import Collection
from statistics import median

from autograder.checks.call import Call
from autograder.checks.judge import Answer, Judge
from autograder.sandbox.limit import SMALL_ROWS, Limit
from autograder.sandbox.plain import Raised
from autograder.sandbox.program import Program
from autograder.sandbox.replies import Reply

TIMEOUTS_PER_TASK = 2
#: A function that has given an answer may be slow, or loop only on some edge. Small calls go on.
TIMEOUTS_IF_IT_ANSWERS = 6
SMALL_SHARE = 0.2
#: In a function that has hung, a call gets this many times what the task's answers suggest, and
#: at least the first share of its time. If the task has answered nothing, it gets the second.
LEASH_TIMES, LEAST_LEASH, BLIND_LEASH = 10, 0.01, 0.1


def seconds_for(call: Call, cpu_seconds: float) -> float:
    """A tiny input needs less time, which finds an endless loop sooner."""
    return cpu_seconds * (SMALL_SHARE if call.rows <= SMALL_ROWS else 1)


class Asker:
    def __init__(self, judge: Judge, cpu_seconds: float, listen: bool) -> None:
        self.judge, self.cpu_seconds, self.listen = judge, cpu_seconds, listen
        self.timeouts: Counter[str] = Counter()
        self._withheld: Collection[bytes] = ()
        self._given: dict[tuple[str, bytes], Answer] = {}
        self._foreseen: dict[tuple[str, bytes], Reply] = {}

    def become(self, program: Program, withheld: Collection[bytes] = ()) -> None:
        """Calls with `withheld` arguments never reach the program, and count as answered well."""
        self.program, self._withheld = program, withheld
        self.timeouts.clear()
        self._given, self._foreseen = {}, {}
        self._stuck: frozenset[int] = frozenset()
        #: For each task, the rows and the CPU seconds of the calls that it has answered.
        self._paces: dict[str, list[tuple[int, float]]] = defaultdict(list)

    def forget(self, task: str) -> None:
        """Let a task start again, as if it had never been called."""
        self._given = {key: answer for key, answer in self._given.items() if key[0] != task}
        self._foreseen, self.timeouts[task] = {}, 0

    def right_answer(self, call: Call) -> Answer:
        if isinstance(valid := self.judge.valid(call), Raised):
            return Answer(
                call, Reply("raised", None, valid.kinds[0], kinds=valid.kinds), self.judge
            )
        return Answer(call, Reply("returned", valid), self.judge)

    def seconds_for(self, call: Call) -> float:
        return seconds_for(call, self.cpu_seconds)

    def foresee(self, calls: list[Call]) -> None:
        """Run calls of one task ahead, all at once. A reply counts only when it is asked for.

        The small ones go first, as a hang costs least there. After one, only they go on.
        """
        self._foreseen, hangs = {}, 0
        waiting = sorted(calls, key=lambda call: call.rows > SMALL_ROWS)
        while waiting := [call for call in waiting if call.rows <= SMALL_ROWS or not self._stuck]:
            task, requests = waiting[0].task, [(c.pickled, self._limit(c)) for c in waiting]
            replies = self.program.call_all(task, requests, self.listen)
            for call, reply in zip(waiting, replies, strict=False):
                self._foreseen[task, call.pickled] = self._noted(call, reply)
            hangs += 1
            most = TIMEOUTS_IF_IT_ANSWERS if self._paces[task] else TIMEOUTS_PER_TASK
            if not (replies and replies[-1].stuck) or hangs >= most:
                return
            waiting = waiting[len(replies) :]

    def answer(self, call: Call) -> Answer:
        if call.pickled in self._withheld:
            reply = self.right_answer(call).reply
        elif self._is_given_up(call):
            reply = Reply("skipped")
        elif (call.task, call.pickled) in self._foreseen:
            reply = self._foreseen.pop((call.task, call.pickled))
        else:
            reply = self.program.call(call.task, call.pickled, self._limit(call), self.listen)
            self._noted(call, reply)
        self.timeouts[call.task] += reply.outcome == "timeout"
        return Answer(call, reply, self.judge)

    def _noted(self, call: Call, reply: Reply) -> Reply:
        if reply.stuck:
            self._stuck |= {reply.stuck}
        elif reply.outcome == "returned":
            self._paces[call.task].append((max(call.rows, 1), reply.spent))
        return reply

    def _limit(self, call: Call) -> Limit:
        seconds = self.seconds_for(call)
        if not self._stuck:
            return Limit(seconds, call.rows)
        own = self._paces[call.task]
        paces = own or [pace for paces in self._paces.values() for pace in paces]
        # Plain solutions take time in proportion to the cube of the rows.
        times = [spent * max(call.rows / rows, 1) ** 3 for rows, spent in sorted(paces)[-5:]]
        least = LEAST_LEASH * self.cpu_seconds if own else BLIND_LEASH * seconds
        leash = max(LEASH_TIMES * median(times or [0]), least)
        return Limit(seconds, call.rows, self._stuck, leash)

    def _is_given_up(self, call: Call) -> bool:
        if self.timeouts[call.task] < TIMEOUTS_PER_TASK:
            return False
        answers = any(a.fits for (task, _), a in self._given.items() if task == call.task)
        goes_on = answers and call.rows <= SMALL_ROWS
        return not goes_on or self.timeouts[call.task] >= TIMEOUTS_IF_IT_ANSWERS

    def answer_once(self, call: Call) -> Answer:
        """Tests of different aspects share one call, and so one run of the student's code."""
        if (known := self._given.get((call.task, call.pickled))) is not None:
            return known
        answer = self.answer(call)
        if answer.reply.outcome in ("returned", "raised"):
            self._given[call.task, call.pickled] = answer
        return answer
