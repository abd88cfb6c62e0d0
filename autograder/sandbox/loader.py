"""Turns a student's source into functions, whatever else the file holds."""

import ast
import builtins
import copy
import linecache
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from difflib import SequenceMatcher
from inspect import signature
from types import ModuleType
from typing import Any

from autograder.sandbox.imports import Importer
from autograder.sandbox.libraries import DISPLAY_PACKAGES
from autograder.sandbox.needs import STUDENT_FILE, PassingOver
from autograder.sandbox.packages import COMPANIONS
from autograder.sandbox.stand_ins import StandIn
from autograder.sandbox.work import Work
from autograder.source.demo_code import is_harmless, is_main_guard, sets, without_demo_code
from autograder.source.showing import ONLY_SHOWN
from autograder.source.source_file import SourceFile
from autograder.source.statements import Broken, Statement, compiled, is_stub

#: How alike two names must be, from 0 to 1, for one to be a misspelling of the other.
ALIKE, ALMOST_SAME = 0.85, 0.9
SCRIPT_ONLY = (
    'That name is set under `if __name__ == "__main__"`, so only when the file runs as a script. '
    "Grading imports the file: set the name above that line."
)


class BrokenDefinition(Exception):
    """Raised by a function that did not compile, when it is called."""

    def __init__(self, fault: Broken, filename: str) -> None:
        own = filename == STUDENT_FILE
        super().__init__(
            fault.message if own else f"{filename}, line {fault.line}: {fault.message}"
        )
        self.line = fault.line if own else None


class Loader:
    def __init__(self, work: Work, guard: Callable[[str, ast.stmt], bool]) -> None:
        """`guard` is told before each statement that might hang, and says whether to run it."""
        self.work, self.guard = work, guard
        allowed = {*work.packages, *COMPANIONS, *sys.stdlib_module_names} - DISPLAY_PACKAGES
        real = allowed | {work.name, *work.helpers}

        def read(source: str, filename: str) -> SourceFile:
            lines = source.splitlines(keepends=True)
            linecache.cache[filename] = (len(source), None, lines, filename)
            return SourceFile(source, filename, work.reading, real, DISPLAY_PACKAGES)

        self.file = read(work.source, STUDENT_FILE)
        self.files = {name: read(text, f"{name}.py") for name, text in work.helpers.items()}
        # Jupyter runs a notebook as the main program, which may import a file of the lab's name.
        self.name = "__main__" if work.reading.whole and self.file.cells.marks else work.name
        self.files[self.name] = self.file
        self.importer = Importer(self.files, allowed, work.reading.all_installed, self._run)

    def load(self) -> ModuleType:
        """Run the file afresh. The importer must be installed."""
        self.importer.modules.clear()
        #: The student's own top-level statements that raised.
        self.failures: list[Broken] = []
        #: Whether anything was left out or put back, so that Python might load it differently.
        self.forgave = self.work.name in self.work.helpers
        module = self.importer.own_module(self.name)
        #: For each task that has a misspelt name, that name.
        self.misspelt = _misspelt(vars(module), self.work.tasks, self.file)
        vars(module).update({task: vars(module)[name] for task, name in self.misspelt.items()})
        return module

    @property
    def choices(self) -> list[str]:
        """The fields of a Reading that could make a difference to this work."""
        files = self.files.values()
        matters = {
            "whole": self.forgave or not all(file.is_read_alike for file in files),
            "as_run": any(mark.run for mark in self.file.cells.marks.values()),
            "all_installed": any(f.lacks_packages and f.lines_with_fallback for f in files),
            "sparing": any(file.lacks_packages for file in files),
        }
        return [choice for choice, does in matters.items() if does]

    def line_of(self, name: str) -> int | None:
        """Where a name was last set at the top level."""
        lines = (s.node.lineno for s in reversed(self.file.statements) if sets(s, name))
        return next(lines, None)

    def why_unset(self, name: str) -> Broken | None:
        """The top-level statement that should have set a name, and why it did not."""
        failures = {failure.line: failure.message for failure in self.failures}
        for statement in (s for s in self.file.written if sets(s, name)):
            if (line := statement.node.lineno) in failures:
                return Broken(line, f"The line that sets it failed with {failures[line]}", name)
            if is_main_guard(statement.node):
                return Broken(line, SCRIPT_ONLY, name)
        return None

    def _run(self, module: ModuleType, file: SourceFile) -> None:
        namespace = vars(module)
        namespace[ONLY_SHOWN] = PassingOver(forgets=not self.work.reading.sparing)
        for fault in file.broken:
            if fault.name:
                namespace[fault.name] = _raiser(fault, file.filename)
        for statement in file.statements if self.work.reading.whole else self._needed(file):
            node = statement.node
            place = f"{file.filename}:{node.lineno}:{node.col_offset}"
            if not (_is_loaded_import(node) or is_harmless(node) or self.guard(place, node)):
                continue
            if self.work.reading.whole:
                self._execute(statement, namespace)
            else:
                self._execute_forgivingly(statement, namespace, file)

    def _needed(self, file: SourceFile) -> list[Statement]:
        tasks, others = list(self.work.tasks), (f for f in self.files.values() if f is not file)
        wanted = ["__all__", *tasks, *(used for importer in others for used in importer.names)]
        needed = without_demo_code(file.statements, tasks, wanted, self.work.helpers)
        self.forgave |= len(needed) < sum(not is_main_guard(s.node) for s in file.statements)
        return needed

    def _execute(self, statement: Statement, namespace: dict[str, Any]) -> None:
        try:
            exec(statement.code, namespace)
        except BaseException as error:
            if statement.code.co_filename == STUDENT_FILE:
                self.failures.append(Broken(statement.node.lineno, describe(error), None))
            node = statement.node
            # As in `eps=EPS`, after `EPS = float(input())`. The tests give every argument.
            if isinstance(node, ast.FunctionDef) and node.args.defaults:
                node = copy.deepcopy(node)
                node.args.defaults = [ast.Constant(None)] * len(node.args.defaults)
                with suppress(Exception):
                    nodes: list[ast.stmt] = [ast.fix_missing_locations(node)]
                    exec(compiled(nodes, statement.code.co_filename, [])[0].code, namespace)

    def _execute_forgivingly(
        self, statement: Statement, namespace: dict[str, Any], file: SourceFile
    ) -> None:
        """Demo code such as `members = members(Z, 7)` or `sum = 0` takes nothing away."""
        node = statement.node
        if is_stub(node) and callable(namespace.get(statement.name or "")):
            self.forgave = True
            return
        names = list(namespace) if isinstance(node, ast.ImportFrom) else statement.code.co_names
        before = {name: namespace[name] for name in names if name in namespace}
        self._execute(statement, namespace)
        for name in namespace.keys() & names | before.keys():
            was, now = before.get(name), namespace.get(name)
            if _is_function(now) or (now is was and name in before):
                continue
            if _is_function(was) or (type(was) is ModuleType and type(now) is not ModuleType):
                namespace[name], self.forgave = was, True
            elif name in vars(builtins) and re.search(rf"(?<![.\w]){name}\(", file.source):
                self.forgave = True
                namespace.pop(name, None)


def describe(error: BaseException) -> str:
    try:
        text = str(error)[:500]
    except BaseException:
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _misspelt(
    namespace: dict[str, Any], tasks: dict[str, list[str]], file: SourceFile
) -> dict[str, str]:
    """For each task that is absent or a stub, the one function that was plainly meant."""

    def plain(name: str) -> str:
        return name.replace("_", "").lower()

    written = [s.name or "" for s in file.statements if isinstance(s.node, ast.FunctionDef)]
    stubs = stubs_in(namespace, file)
    spare = [n for n in dict.fromkeys(written) if n in namespace and n not in (*tasks, *stubs)]
    meant = {}
    for task in tasks:
        if task not in namespace or task in stubs:
            likeness = {n: SequenceMatcher(None, plain(n), plain(task)).ratio() for n in spare}
            alike = [name for name in spare if likeness[name] >= ALIKE]
            if len(alike) == 1 and _is_meant(namespace[alike[0]], tasks[task], likeness[alike[0]]):
                meant[task] = alike[0]
    return meant


def stubs_in(namespace: dict[str, Any], file: SourceFile) -> list[str]:
    """The names that still hold a function which nobody has begun to write."""
    return [
        s.name
        for s in file.statements
        if s.name
        and is_stub(s.node)
        and getattr(namespace.get(s.name), "__code__", None) in filter(None, s.code.co_consts)
    ]


def _is_meant(function: Any, parameters: list[str], likeness: float) -> bool:
    """`distance(a, b)` is a helper, and not `k_distances(X, min_points)` misspelt."""
    try:
        bound = signature(function).bind(*parameters)
    except (TypeError, ValueError):
        return False
    return likeness >= ALMOST_SAME or not bound.arguments.keys().isdisjoint(parameters)


def _is_loaded_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import) and all(alias.name in sys.modules for alias in node.names)


def _is_function(value: Any) -> bool:
    return callable(value) and not isinstance(value, StandIn)


def _raiser(fault: Broken, filename: str) -> Callable[..., Any]:
    def broken(*args: Any, **options: Any) -> Any:
        raise BrokenDefinition(fault, filename)

    return broken
