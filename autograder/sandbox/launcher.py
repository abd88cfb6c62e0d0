"""Starts workers: forked and confined on Linux, spawned elsewhere."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from autograder.errors import UserError
from autograder.sandbox import STUDENT, USUAL_PACKAGES, Confinement
from autograder.sandbox.channel import Channel, ForkedChannel, SpawnedChannel, WorkerLost

if TYPE_CHECKING:
    from autograder.sandbox.ordinary_user import SpareUser

PACKAGE = Path(__file__).resolve().parents[1]
START_SECONDS = 120
#: Set this variable to use the macOS and Windows way on Linux.
SPAWN_VARIABLE = "CLUSTERLAB_SPAWN"
BOOTSTRAP = """
import importlib, json, sys, typing
settings = json.loads(sys.argv.pop())
# A release's workers must run its own copy, even where another version is installed.
sys.path[:] = settings["path"][-1:]
import autograder
sys.path[:] = settings["path"]
importlib.import_module(settings["module"]).main(settings)
"""


class LaunchError(UserError):
    """No worker can be had. That is never the fault of the student whose turn it is."""


def unconfined(cause: str, remedy: str = "") -> LaunchError:
    return LaunchError(
        f"Students' code cannot be confined here: {cause}.\n{remedy or _remedy(cause)}\n"
        "Or pass --unconfined, to accept that a submission could read the solutions and change "
        "your files."
    )


def _remedy(cause: str) -> str:
    from ctypes.util import find_library

    container = "in clusterlab's container, as docs/confinement.md shows"
    if sys.platform != "linux":
        return f"Grade {'in WSL 2, or ' * (sys.platform == 'win32')}{container}."
    if not can_fork():
        return f"Unset {SPAWN_VARIABLE}."
    if not find_library("seccomp"):
        return "Install the system package libseccomp2 (libseccomp on Fedora and RHEL)."
    if "no Landlock" in cause and os.geteuid() != 0:
        return f"Run this as root, who can hand the code to a separate user, or grade {container}."
    return f"Grade on another Linux machine, or {container}."


@dataclass(frozen=True)
class Sandbox:
    """What workers get."""

    confinement: Confinement
    #: Imported before any student's code runs.
    packages: tuple[str, ...] = USUAL_PACKAGES
    memory_mb: int = 512
    #: Folders that stay unreadable even if they lie among the libraries.
    private: tuple[Path, ...] = ()
    #: Whether an unconfined worker refuses what a confined one could not do.
    imitates: bool = False
    #: The file that says which versions a worker must behave like, if not its own.
    grader_record: str = ""

    def launcher(self) -> "Launcher":
        if can_fork():
            return ForkingLauncher(self)
        if self.confinement != "none":
            raise unconfined("confinement needs Linux")
        return SpawningLauncher(self)


def can_fork() -> bool:
    return sys.platform == "linux" and not os.environ.get(SPAWN_VARIABLE)


class Launcher(ABC):
    """Has one worker in each slot: starting one ends the last."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.current: dict[int, Channel] = {}

    def launch(self, slot: int = STUDENT) -> Channel:
        if slot in self.current:
            self.current[slot].close()
        channel = self.current[slot] = self._start(slot)
        try:
            channel.receive(START_SECONDS)
        except WorkerLost:
            if self.sandbox.confinement != "none":
                raise unconfined("a worker ended while it was being confined") from None
            packages = " and ".join(self.sandbox.packages)
            raise LaunchError(f"Python did not start. Are {packages} installed?") from None
        return channel

    def close(self) -> None:
        for channel in self.current.values():
            channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @abstractmethod
    def _start(self, slot: int) -> Channel: ...

    def _python(self, module: str, scratch: Path, **streams: Any) -> "subprocess.Popen[bytes]":
        settings = asdict(self.sandbox) | {
            "module": f"autograder.sandbox.{module}",
            # The working folder is left out: a student's `random.py` may lie there.
            "path": [p for p in sys.path[1:] if os.path.isabs(p)] + [str(PACKAGE.parent)],
            "scratch": str(scratch),
            "private": [str(path.resolve()) for path in self.sandbox.private],
        }
        needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "PYTHONHOME")
        environment = {name: os.environ[name] for name in needed if name in os.environ}
        environment |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "PYTHONUTF8"), "1")
        # Windows finds libraries on the PATH.
        environment["PATH"] = os.environ.get("PATH", "") if os.name == "nt" else os.defpath
        # Each thread's own arena would take 64 MB of the memory limit.
        environment |= {"PYTHONHASHSEED": "0", "MALLOC_ARENA_MAX": "1"}
        command = [sys.executable, "-c", BOOTSTRAP, json.dumps(settings)]
        return subprocess.Popen(command, env=environment, cwd=scratch, **streams)


class ForkingLauncher(Launcher):
    """The parent starts importing at once, while the caller gets on with other things."""

    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__(sandbox)
        self.scratch = Path(tempfile.mkdtemp(prefix="clusterlab-"))
        self.user = _spare_user(self.scratch) if sandbox.confinement == "user" else None
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.parent = self._python("parent", self.scratch, stdin=theirs)
        self.ready = False

    def close(self) -> None:
        super().close()
        self.control.close()
        if not self.ready:
            self.parent.kill()
        self.parent.wait()
        shutil.rmtree(self.scratch, ignore_errors=True)
        if self.user:
            self.user.release()

    def _start(self, slot: int) -> Channel:
        if not self.ready:
            if cause := self._hear().get("cause"):
                # A second line says what to do about it.
                raise unconfined(*cause.split(".\n", 1))
            self.ready = True
        ours, theirs = socket.socketpair()
        # If the parent has ended, `_hear` says so.
        with theirs, suppress(ConnectionError):
            socket.send_fds(self.control, [bytes([slot])], [theirs.fileno()])
        return ForkedChannel(ours, self._hear()["pid"], self.scratch, partial(self._end, slot))

    def _end(self, slot: int) -> None:
        with suppress(OSError):
            self.control.send(bytes([slot]))

    def _hear(self) -> dict[str, Any]:
        with suppress(ConnectionError):
            if message := self.control.recv(4096):
                return json.loads(message)
        raise LaunchError("The process that starts workers has ended. Run the command again.")


def _spare_user(scratch: Path) -> "SpareUser":
    # A release does not have this module.
    from autograder.sandbox.ordinary_user import SpareUser

    try:
        return SpareUser(scratch)
    except OSError as error:
        scratch.rmdir()
        raise unconfined(f"the code cannot be given a user of its own ({error})") from None


class SpawningLauncher(Launcher):
    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__(sandbox)
        self.first: Channel | None = None
        self.first = self._start(STUDENT)

    def close(self) -> None:
        super().close()
        if self.first:
            self.first.close()

    def _start(self, slot: int) -> Channel:
        if self.first:
            started, self.first = self.first, None
            return started
        scratch = Path(tempfile.mkdtemp(prefix="clusterlab-"))
        process = self._python("spawned", scratch, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        return SpawnedChannel(process, lambda: shutil.rmtree(scratch, ignore_errors=True))
