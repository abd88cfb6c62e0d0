"""A worker that takes turns with its caller in one process, for a browser, which has no other.

It is for one's own code only: nothing here is a protection. It needs Python 3.12.
"""

import io
import os
import pickle
import shutil
import signal
import sys
import tempfile
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, ModuleType
from typing import Any, NoReturn

from autograder.sandbox.channel import Channel, WorkerLost
from autograder.sandbox.launcher import Launcher, Sandbox
from autograder.sandbox.process_state import ProcessState

#: Has SIGALRM raised after so many seconds, or with 0 calls that off. It is also told the task.
Alarm = Callable[[float, str], object]
AuditHook = Callable[[str, tuple[Any, ...]], None]
#: A worker patches these, and a browser's Python does not have them.
ABSENT_MODULES = ("_multiprocessing", "_posixsubprocess")
MONITOR = 4


class Ended(BaseException):
    """Unwinds a worker whose process would have ended."""


class InProcessLauncher(Launcher):
    def __init__(self, sandbox: Sandbox, alarm: Alarm) -> None:
        """The caller has run `packages.prepare`, which is done once for a process."""
        super().__init__(sandbox)
        self.alarm = alarm

    def _start(self, slot: int) -> Channel:
        return InProcessChannel(self.sandbox.imitates, self.alarm)


class InProcessChannel(Channel):
    """`send` does the whole request, and `receive` hands out the replies that it left."""

    #: An audit hook cannot be removed, so one for all passes events to the worker that runs.
    _running: "InProcessChannel | None" = None
    _is_audited = False

    def __init__(self, imitates: bool, alarm: Alarm) -> None:
        for name in ABSENT_MODULES:
            sys.modules.setdefault(name, ModuleType(name))
        from autograder.sandbox.worker import Worker

        if not InProcessChannel._is_audited:
            InProcessChannel._is_audited = True
            sys.addaudithook(_audit)
        self._alarm, self._task, self._has_ended = alarm, "", False
        #: The student's, which the caller must not take for its own imports.
        self._modules: dict[str, ModuleType] = {}
        self._hooks: list[AuditHook] = []
        self._written, self._replies = io.BytesIO(), deque[bytes]()
        self._scratch, self._state = tempfile.mkdtemp(prefix="clusterlab-"), ProcessState()
        self._worker = Worker(self._written, self._timer)

        def begin() -> None:
            os.chdir(self._scratch)
            vars(os).update(_exit=self._end)
            vars(sys).update(addaudithook=self._hooks.append)
            # With no request waiting, it sets itself up and returns.
            self._worker.serve(io.BytesIO(), imitates)

        self._take_turn(begin)

    def send(self, request: tuple[Any, ...]) -> None:
        action, *details = pickle.loads(pickle.dumps(request))
        self._task = next((detail for detail in details if isinstance(detail, str)), "")
        if not self._has_ended:
            self._take_turn(lambda: getattr(self._worker, action)(*details))

    def receive(self, seconds: float, resume: bool = False) -> bytes:
        if not self._replies:
            raise WorkerLost("crashed")
        return self._replies.popleft()

    def close(self) -> None:
        self.open, self._has_ended = False, True
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _take_turn(self, work: Callable[[], None]) -> None:
        callers = ProcessState()
        self._state.restore()
        imported = set(sys.modules)
        sys.modules.update(self._modules)
        handler = signal.signal(signal.SIGALRM, lambda number, frame: self._time_up(frame))
        InProcessChannel._running = self
        try:
            with suppress(Ended):
                work()
        except MemoryError:
            self._has_ended = True
        finally:
            InProcessChannel._running = None
            self._alarm(0, "")
            signal.signal(signal.SIGALRM, handler)
            _stop_at_students_lines(False)
            self._state = ProcessState()
            callers.restore()
            for name in sys.modules.keys() - imported:
                if str(getattr(sys.modules[name], "__file__", "")).startswith(self._scratch):
                    self._modules[name] = sys.modules.pop(name)
            self._collect()

    def _collect(self) -> None:
        """What a worker writes while it is being unwound is dropped."""
        if not self._has_ended:
            self._replies += self._written.getvalue().splitlines()
        self._written.seek(0)
        self._written.truncate()

    def _timer(self, time_up: Callable[[Any], None]) -> Callable[[float], None]:
        def countdown(seconds: float) -> None:
            if self._has_ended:
                raise Ended
            self._alarm(seconds, self._task)

        self._time_up = time_up
        return countdown

    def _end(self, code: int) -> NoReturn:
        self._collect()
        self._has_ended = True
        _stop_at_students_lines(True)
        raise Ended


def _audit(event: str, args: tuple[Any, ...]) -> None:
    # Here the standard library is a zip on the path.
    if (channel := InProcessChannel._running) and not (event == "open" and args[0] in sys.path):
        for hook in channel._hooks:
            hook(event, args)


def _stop_at_students_lines(stop: bool) -> None:
    """One exception would not do: the loop that it should end may have `except: pass`."""

    def refuse(code: CodeType, *place: int) -> None:
        if not code.co_filename.startswith(("/", "<frozen")):
            raise Ended

    monitoring = vars(sys)["monitoring"]
    events = monitoring.events.LINE, monitoring.events.JUMP
    if stop and not monitoring.get_tool(MONITOR):
        monitoring.use_tool_id(MONITOR, __name__)
        for event in events:
            monitoring.register_callback(MONITOR, event, refuse)
    if monitoring.get_tool(MONITOR):
        monitoring.set_events(MONITOR, sum(events) * stop)
