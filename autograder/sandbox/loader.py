"""Turns a student's source into functions, whatever else the file holds."""

import ast
import builtins
import importlib
import sys
from collections.abc import Callable
from functools import cached_property
from types import CodeType, ModuleType
from typing import Any

from autograder.sandbox import demo_code
from autograder.sandbox.stand_ins import (
    DISPLAY_PACKAGES,
    STUDENT_FILE,
    Borrowed,
    StandIn,
    stand_in_for,
    student_line,
)
from autograder.sandbox.statements import Broken, Statement, is_stub, split

REAL_IMPORT_MODULE = importlib.import_module


class BrokenDefinition(Exception):
    """Raised by a function that did not compile, when it is called."""

    def __init__(self, fault: Broken, filename: str) -> None:
        super().__init__(fault.message)
        self.line = fault.line if filename == STUDENT_FILE else None


class File:
    """The student's own file, or one of their helper modules."""

    def __init__(self, source: str, filename: str) -> None:
        self.source, self.filename = source, filename
        statements, self.broken = split(source, filename)
        begun = {getattr(s.node, "name", None) for s in statements if not is_stub(s.node)}
        begun |= {fault.name for fault in self.broken}
        # A leftover stub does not replace the real thing, wherever it stands.
        self.statements = [
            s
            for s in statements
            if not (is_stub(s.node) and getattr(s.node, "name") in begun)  # noqa: B009
        ]

    @cached_property
    def lines_with_fallback(self) -> set[int]:
        """Imports whose failure the student has planned for, with code of their own."""
        if "except" not in self.source:
            return set()
        return {
            line
            for statement in self.statements
            for node in ast.walk(statement.node)
            if isinstance(node, ast.Try) and any(map(_has_fallback, node.handlers))
            for line in range(node.lineno, node.handlers[0].lineno)
        }

    def unbound_names(self, namespace: dict[str, Any]) -> list[str]:
        """What `from package import *` must have been meant to supply."""
        names = {name for statement in self.statements for name in _all_names(statement.code)}
        return [name for name in names if name not in namespace and not hasattr(builtins, name)]


class Loader:
    def __init__(
        self,
        name: str,
        source: str,
        helpers: dict[str, str],
        tasks: list[str],
        packages: list[str],
        guard: Callable[[str], bool],
        extra_builtins: dict[str, Any],
    ) -> None:
        """`guard` is told before each statement that might hang, and says whether to run it."""
        self.name, self.helpers, self.tasks, self.guard = name, helpers, tasks, guard
        self.allowed = {*packages, *sys.stdlib_module_names} - {"turtle", "tkinter"}
        self.file = File(source, STUDENT_FILE)
        self.files = {STUDENT_FILE: self.file}
        self.builtins = {**vars(builtins), **extra_builtins, "__import__": self._import}
        self.modules: dict[str, ModuleType] = {}
        self.failures: list[Broken] = []
        importlib.import_module = self._import_module
        sys.meta_path.insert(0, self)

    def load(self) -> ModuleType:
        """Run the file afresh."""
        self.modules, self.failures = {}, []
        return self._run(self.name, self.file, self.tasks)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        """Refuses a package that the student's code asks the real import machinery for."""
        caller = sys._getframe(1)
        while "importlib._bootstrap" in caller.f_code.co_filename and caller.f_back:
            caller = caller.f_back
        package = name.partition(".")[0]
        if caller.f_builtins is self.builtins and package not in self.allowed:
            raise Borrowed(package, student_line(caller))

    def _run(self, name: str, file: File, wanted: list[str]) -> ModuleType:
        module = self.modules[name] = sys.modules[name] = ModuleType(name)
        namespace = vars(module)
        namespace.update(__builtins__=self.builtins, __file__=f"{name}.py")
        for fault in file.broken:
            if fault.name:
                namespace[fault.name] = _raiser(fault, file.filename)
        for statement in demo_code.without_demo_code(file.statements, wanted):
            place = f"{name}:{statement.node.lineno}:{statement.node.col_offset}"
            safe = self._is_loaded_import(statement.node) or demo_code.is_harmless(statement.node)
            if safe or self.guard(place):
                self._execute(statement, namespace)
        return module

    def _is_loaded_import(self, node: ast.stmt) -> bool:
        return isinstance(node, ast.Import) and all(
            alias.name in sys.modules and alias.name not in self.helpers for alias in node.names
        )

    def _execute(self, statement: Statement, namespace: dict[str, Any]) -> None:
        node = statement.node
        if is_stub(node) and callable(namespace.get(getattr(node, "name", ""))):
            return
        before = {name: namespace[name] for name in statement.code.co_names if name in namespace}
        if isinstance(node, ast.ImportFrom):
            before = dict(namespace)
        try:
            exec(statement.code, namespace)
        except BaseException as error:
            if statement.code.co_filename == STUDENT_FILE:
                self.failures.append(Broken(node.lineno, describe(error), None))
        # Demo code such as `members = members(Z, 7)` must not take a function away.
        for name, value in before.items():
            if _is_tool(value) and not _is_tool(namespace.get(name)):
                namespace[name] = value

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> Any:
        package = name.partition(".")[0]
        if level and not name:
            return _holding({helper: self._import(helper) for helper in fromlist})
        if package in self.modules:
            return self.modules[package]
        if package in self.allowed:
            return builtins.__import__(name, globals, locals, fromlist)
        if package in self.helpers:
            file = File(self.helpers[package], f"{package}.py")
            self.files[file.filename] = file
            wanted = [n for f in self.files.values() for n in f.unbound_names({}) if f is not file]
            return self._run(package, file, [*wanted, *self.tasks])

        caller = sys._getframe(1)
        importer = self.files.get(caller.f_code.co_filename)
        planned_for = importer and caller.f_lineno in importer.lines_with_fallback
        if planned_for and package not in DISPLAY_PACKAGES:
            raise Borrowed(package, student_line(caller))
        stand_in = stand_in_for(package)
        if importer and "*" in (fromlist or ()):
            return _holding(dict.fromkeys(importer.unbound_names(globals), stand_in))
        return stand_in

    def _import_module(self, name: str, package: str | None = None) -> Any:
        if sys._getframe(1).f_builtins is self.builtins:
            return self._import(name, fromlist=["__name__"])
        return REAL_IMPORT_MODULE(name, package)


def describe(error: BaseException) -> str:
    try:
        text = str(error)[:500]
    except BaseException:
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _is_tool(value: Any) -> bool:
    return not isinstance(value, StandIn) and (callable(value) or isinstance(value, ModuleType))


def _holding(names: dict[str, Any]) -> ModuleType:
    module = ModuleType("imported")
    vars(module).update(names)
    return module


def _raiser(fault: Broken, filename: str) -> Callable[..., Any]:
    def broken(*args: Any, **options: Any) -> Any:
        raise BrokenDefinition(fault, filename)

    return broken


def _all_names(code: CodeType) -> set[str]:
    inner = (_all_names(c) for c in code.co_consts if isinstance(c, CodeType))
    return set(code.co_names).union(*inner)


def _has_fallback(handler: ast.ExceptHandler) -> bool:
    return any(
        isinstance(node, ast.FunctionDef | ast.Lambda | ast.For | ast.Return | ast.alias)
        or (isinstance(node, ast.Assign) and ast.unparse(node.value) != "None")
        for node in ast.walk(handler)
    )
