"""The student's functions for an experiment, run and read just as the self-check does it."""

import atexit
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, partial
from importlib import import_module
from types import FunctionType
from typing import Any, NoReturn

from autograder.checks.call import Call
from autograder.checks.experiment import Experiment
from autograder.checks.forms import Misfit
from autograder.checks.outcomes import OUTCOMES
from autograder.checks.recorded import RecordedJudge
from autograder.errors import UserError
from autograder.sandbox.limit import Limit
from autograder.sandbox.plain import NotPlain, as_plain
from autograder.sandbox.program import Program
from autograder.sandbox.replies import Reply
from autograder.source.work import read_work

#: For one call. An experiment's tables are larger than those of the tests.
CPU_SECONDS = 60


class OwnFunctions:
    """`mine.dbscan(X, eps, min_points)` gives the answer as the task's form reads it.

    So an experiment sees one type, whichever container the student chose, and its arguments
    come back unchanged.
    """

    def __init__(self, experiment: Experiment) -> None:
        self._release = experiment.release

    def __getattr__(self, task: str) -> Callable[..., Any]:
        if task.startswith("_") or task not in self._release.lab["marks"]:
            raise AttributeError(f"{task!r} is not one of this lab's tasks", name=task)
        return partial(self._answer, task)

    def _answer(self, task: str, /, *args: Any, **keywords: Any) -> Any:
        try:
            value = self._plain_answer(Call(task, args, keywords))
            read = self._judge.forms[task].read(value, args)
        except (Misfit, NotPlain) as error:
            _stop(task, str(error))
        except UserError as error:
            sys.exit(str(error))
        return value if isinstance(value, str) else read

    def _plain_answer(self, call: Call) -> Any:
        name = self._release.lab["name"]
        # A notebook has loaded the functions already.
        if name in sys.modules:
            if (function := getattr(import_module(name), call.task, None)) is None:
                _raise_unwritten(call.task)
            return as_plain(call.make(function))
        reply = self._program.call(call.task, call.pickled, Limit(CPU_SECONDS), listen=True)
        if reply.printed:
            print(reply.printed.rstrip("\n"))
        if reply.outcome != "returned":
            self._give_up(call.task, reply)
        return reply.value

    def _give_up(self, task: str, reply: Reply) -> NoReturn:
        program = self._program
        if reply.outcome in ("not_started", "missing") or "NotImplementedError" in reply.kinds:
            starts = program.loaded.lines
            above = [name for name in starts if starts[name] <= (reply.line or 0)]
            _raise_unwritten(max(above, key=starts.__getitem__, default=task))
        meanings = (words.meaning for name, words in OUTCOMES.items() if name == reply.outcome)
        reason = reply.message or next(meanings, "")
        if reply.line:
            reason += f"\nIt happened on line {reply.line}: {program.line_text(reply.line)}"
        _stop(task, reason)

    @cached_property
    def _judge(self) -> RecordedJudge:
        return RecordedJudge(self._release)

    @cached_property
    def _program(self) -> Program:
        release, running = self._release, ExitStack()
        atexit.register(running.close)
        work = release.work(*read_work(release.own_file()))
        program = running.enter_context(Program(work, running.enter_context(release.launcher())))
        if not program.load().choices:
            return program
        # The file can be read in several ways, and only the public tests can tell which is meant.
        from autograder.student.self_check import check_work

        best = check_work(release, program, work.tasks).program
        program.close()
        return running.enter_context(best.read_as(best.work.reading))


def _raise_unwritten(task: str) -> NoReturn:
    """An experiment names the function in which this is raised, and goes on to its next part."""

    def stub() -> None:
        raise NotImplementedError

    FunctionType(stub.__code__.replace(co_name=task), {})()
    raise AssertionError


def _stop(task: str, reason: str) -> NoReturn:
    sys.exit(f"The experiment cannot use your {task}.\n{reason}\nThe self-check may tell you more.")
