"""The `student` fixture: `student.dbscan(X, eps, min_points)` calls their function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from autograder.checks.asking import Asker
from autograder.checks.call import Call
from autograder.checks.judge import Answer, Judge


class Student(Asker):
    def __init__(self, judge: Judge, cpu_seconds: float, listen: bool) -> None:
        super().__init__(judge, cpu_seconds, listen)
        #: Every answer since the last test began.
        self.answers: list[Answer] = []
        self._double: Callable[[Call], Answer] | None = None

    @contextmanager
    def answering(self, double: Callable[[Call], Answer]) -> Iterator[None]:
        """Meanwhile the tests get their answers from `double`, and the program is left alone."""
        self._double = double
        try:
            yield
        finally:
            self._double = None

    def __getattr__(self, task: str) -> Callable[..., Answer]:
        if task not in self.judge.forms:
            raise AttributeError(f"{task!r} is not one of this lab's tasks")
        return lambda *args, **keywords: self.make(Call(task, args, keywords))

    def make(self, call: Call) -> Answer:
        self.answers.append((self._double or self.answer_once)(call))
        return self.answers[-1]
