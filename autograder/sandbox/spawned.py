"""The entry point of a worker on systems that cannot fork and confine one."""

import os
import signal
import sys
import threading
import time
from typing import Any

from autograder.sandbox.packages import prepare
from autograder.sandbox.worker import Countdown, TimeUp, Worker


def main(settings: dict[str, Any]) -> None:
    # Ctrl-C must end the run, and not pass for an exception in a student's code.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    prepare(settings["packages"], settings["grader_record"])
    os.dup2(nowhere, 2)
    Worker(replies, _watchdog).serve(requests, settings["imitates"])
    os._exit(0)


def _watchdog(time_up: TimeUp) -> Countdown:
    deadline = 0.0

    def countdown(seconds: float) -> None:
        nonlocal deadline
        deadline = seconds and time.process_time() + seconds

    def watch(main_thread: int) -> None:
        while True:
            time.sleep(0.02)
            if deadline and time.process_time() >= deadline:
                time_up(sys._current_frames().get(main_thread))

    threading.Thread(target=watch, args=[threading.get_ident()], daemon=True).start()
    return countdown
