"""Spreads work over the cores, in processes that never outlive the command."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

from autograder.errors import UserError
from autograder.sandbox.launcher import can_fork


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else min(os.cpu_count() or 1, 60)


@contextmanager
def process_pool(
    jobs: int, prepare: Callable[..., None] | None = None, *args: Any
) -> Iterator[ProcessPoolExecutor]:
    """Each process first calls `prepare(number, *args)`, with its own number from 0."""
    context = multiprocessing.get_context("fork" if can_fork() else "spawn")
    numbers = context.Value("i", 0)
    others = multiprocessing.active_children()
    pool = ProcessPoolExecutor(jobs, context, _start, (numbers, prepare, args))
    try:
        yield pool
    except BaseException as error:
        for process in set(multiprocessing.active_children()) - set(others):
            process.kill()
        if isinstance(error, BrokenProcessPool):
            message = "A grading process was ended from outside. Run the command again to resume."
            raise UserError(message) from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start(numbers: Any, prepare: Callable[..., None] | None, args: tuple[Any, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with numbers.get_lock():
        number, numbers.value = numbers.value, numbers.value + 1
    if prepare:
        prepare(number, *args)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
