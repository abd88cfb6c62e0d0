"""Proves that workers are confined, by having one try what it must not be able to do."""

import os
import pickle
import shlex
import tempfile
from collections.abc import Iterable
from pathlib import Path

from autograder.sandbox.launcher import Launcher, unconfined
from autograder.sandbox.limit import Limit
from autograder.sandbox.program import Program
from autograder.sandbox.work import Work

ESCAPES = """
import os, socket, stat

def works(attempt, *args):
    try:
        attempt(*args)
    except OSError:
        return False
    return True

def read(path):
    os.close(os.open(path, os.O_RDONLY))

def start_a_process():
    if os.fork() == 0:
        os._exit(0)

def escapes(secrets, outside, grader):
    with open("scratch.txt", "w") as scratch:
        scratch.write("allowed")
    os.remove("scratch.txt")
    attempts = {f"read {path}": lambda path=path: read(path) for path in secrets}
    attempts["write outside its scratch folder"] = lambda: open(outside, "x").close()
    attempts["open a socket"] = lambda: socket.socket().close()
    attempts["start a process"] = start_a_process
    attempts["signal the grader"] = lambda: os.kill(grader, 0)
    return [name for name, attempt in attempts.items() if works(attempt)]

def open_places(private, above):
    # A folder that cannot be entered hides all that is in it, and all that will be.
    def is_open(path):
        return works(read, path) or works(os.stat, path + "/.") or os.access(path, os.W_OK)

    def lets_anyone_rename(folder):
        return os.access(folder, os.W_OK | os.X_OK) and not os.stat(folder).st_mode & stat.S_ISVTX

    return [*filter(is_open, private), *filter(lets_anyone_rename, above)]
"""


def prove_confinement(launcher: Launcher, secrets: list[Path]) -> None:
    with tempfile.TemporaryDirectory(prefix="clusterlab-") as outside:
        files = [str(path.resolve()) for path in secrets]
        escaped = _ask(launcher, "escapes", files, f"{outside}/escaped", os.getpid())
    if escaped:
        raise unconfined(f"in the self-test, a worker could {' and '.join(escaped)}")


def prove_closed(launcher: Launcher, private: Iterable[Path]) -> None:
    """For a separate user, whom only the modes of these files and folders keep out."""
    paths = {path.resolve() for path in private}
    outermost = [path for path in paths if paths.isdisjoint(path.parents)]
    above = {folder for path in outermost for folder in path.parents}
    if found := _ask(launcher, "open_places", sorted(map(str, outermost)), sorted(map(str, above))):
        readable = [path for path in found if Path(path) not in above]
        writable = [path for path in found if Path(path) in above]
        commands = [["chmod", "o-rwx", *readable], ["chmod", "o-w", *writable]]
        raise unconfined(
            "this machine has no Landlock, so the code runs as a separate user, and in the "
            f"self-test that user could reach {' and '.join(found)}",
            "Close them to other users, or move them below a folder that only root can enter:\n"
            + "\n".join(f"  {shlex.join(command)}" for command in commands if command[2:]),
        )


def _ask(launcher: Launcher, function: str, *args: object) -> list[str]:
    with Program(Work("attempt", ESCAPES, {function: []}), launcher) as attempt:
        reply = attempt.call(function, pickle.dumps(args), Limit(10))
    if reply.outcome != "returned":
        raise unconfined(f"the self-test did not run ({reply.message or reply.outcome})")
    return list(reply.value)
