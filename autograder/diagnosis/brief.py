"""What there is to go on for one failed task. Grading has the master; a release has records."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from autograder.checks.call import Call
from autograder.checks.judge import Answer
from autograder.diagnosis.naming import Suspect

MOST_TRIES = 300


@dataclass
class Brief:
    """None of its calls is a hidden one."""

    task: str
    #: Small calls that tell one mistake from another, the smallest first.
    calls: list[Call]
    #: Further small calls, to confirm a name or a mend on.
    fresh: list[Call]
    #: Calls of the kinds that failed, which may be large. They cost more to get.
    rare: Callable[[], list[Call]]
    suspects: Sequence[Suspect]
    #: For each task that passes, some of its calls.
    passing: dict[str, Callable[[], list[Call]]]
    #: Whether a test ran out of time.
    may_loop: bool = False
    #: Mistakes that marking has already found in it, and whether they are all that is wrong.
    known: list[Suspect] = field(default_factory=list)
    is_explained: bool = False
    #: Whether the tests' own calls speak against a mistake that the small ones suggest.
    refutes: Callable[[Suspect], bool] = lambda suspect: False
    #: Calls that are a little simpler than this one, and as fair.
    simpler: Callable[[Call], Iterable[Call]] = lambda call: ()

    def shrunk(self, failure: Answer, fails: Callable[[Call], Answer | None]) -> Answer:
        """The simplest call that still fails, and in the same way."""
        tried = {failure.call.pickled}
        while failure.outcome != "timeout":
            for call in self.simpler(failure.call):
                if len(tried) > MOST_TRIES:
                    return failure
                if call.pickled not in tried:
                    tried.add(call.pickled)
                    if (answer := fails(call)) is not None and _way(answer) == _way(failure):
                        failure = answer
                        break
            else:
                break
        return failure


def _way(answer: Answer) -> tuple[str, bool, str]:
    return answer.outcome, answer.fits, answer.reply.message.partition(":")[0]
