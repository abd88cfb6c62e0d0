"""Tells the top-level statements that a student's functions need from their demo code."""

import ast
from collections.abc import Collection

from autograder.source.calls import call_graph, global_names, reach
from autograder.source.statements import Statement

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


def is_harmless(node: ast.stmt) -> bool:
    """Whether a statement is too simple to hang or to crash."""
    match node:
        case ast.FunctionDef(decorator_list=[], args=ast.arguments(defaults=defaults)):
            return all(isinstance(default, ast.Constant) for default in defaults)
        case ast.Expr(ast.Constant()):
            return True
        case ast.Assign(value=ast.Constant() | ast.UnaryOp(operand=ast.Constant())):
            return True
    return False


def calls_nothing(node: ast.stmt) -> bool:
    """Whether it is a definition, an import, or a statement without calls and loops."""
    busy = (ast.Call, ast.For, ast.While, ast.comprehension)
    return isinstance(node, DEFINITIONS) or not any(isinstance(n, busy) for n in ast.walk(node))


def without_demo_code(
    statements: list[Statement], tasks: list[str], wanted: list[str], own_modules: Collection[str]
) -> list[Statement]:
    """Definitions, imports, and whatever else makes or changes what the `wanted` names need."""
    statements = [s for s in statements if not is_main_guard(s.node)]
    loose = [
        s
        for s in statements
        if not isinstance(s.node, DEFINITIONS + IMPORTS) and not is_harmless(s.node)
    ]
    if not loose:
        return statements

    graph = call_graph(statements)
    # Names that hold something changeable: reading one may be a way of filling it in.
    data = {
        name
        for s in statements
        if not isinstance(s.node, IMPORTS)
        for name in global_names(s.code, "STORE")
        if not (isinstance(s.node, ast.FunctionDef) and name == s.node.name)
    }
    demo = {s: (set(reach(global_names(s.code, "LOAD"), graph)), _written(s)) for s in loose}
    decorated = [
        s.node.name for s in statements if isinstance(s.node, DEFINITIONS) and s.node.decorator_list
    ]
    needed = set(reach([*wanted, *decorated], graph))
    # The same goes for the student's own modules, whose insides are not looked at.
    own_imports = (s for s in statements if _imports(s.node, own_modules))
    own = {name for s in own_imports for name in global_names(s.code, "STORE")}
    trials = {s for s in loose if not set(tasks).isdisjoint(reach(_called(s), graph))}
    while kept := [
        statement
        for statement, (read, written) in demo.items()
        if written & needed or (statement not in trials and read & (needed & data | own))
    ]:
        for statement in kept:
            needed = needed.union(*demo.pop(statement))
    return [s for s in statements if s not in demo]


def sets(statement: Statement, name: str) -> bool:
    return name in statement.code.co_names and name in global_names(statement.code, "STORE")


def names_used(statements: list[Statement], task: str) -> set[str]:
    """A task's name, and every global name that it may use, directly or through helpers."""
    return set(reach([task], call_graph(statements)))


def is_main_guard(node: ast.stmt) -> bool:
    match node:
        case ast.If(ast.Compare(ast.Name("__name__")) as test, orelse=[]):
            return ast.unparse(test) == "__name__ == '__main__'"
    return False


def _imports(node: ast.stmt, modules: Collection[str]) -> bool:
    match node:
        case ast.Import(names):
            return any(alias.name in modules for alias in names)
        case ast.ImportFrom(module):
            return module is None or module in modules
    return False


def _called(statement: Statement) -> set[str]:
    calls = (node.func for node in ast.walk(statement.node) if isinstance(node, ast.Call))
    return {function.id for function in calls if isinstance(function, ast.Name)}


def _written(statement: Statement) -> set[str]:
    """The names that a statement binds, or whose items or attributes it sets."""
    names = global_names(statement.code, "STORE")
    for node in ast.walk(statement.node):
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            names |= {part.id for part in ast.walk(node.value) if isinstance(part, ast.Name)}
    return names
