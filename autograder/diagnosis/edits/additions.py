"""Edits that put in something which was left out. There are many, so each has low odds."""

import ast
from collections.abc import Iterator, Set
from itertools import combinations

from autograder.diagnosis.edits.draft import Edit, names_in
from autograder.diagnosis.edits.scope import ARRAYS, COLLECTIONS, COMPREHENSIONS, NUMBERS, Scope

REDUCERS = {"sum", "mean", "min", "max", "std", "var", "argmin", "argmax", "any", "all", "norm"}
REDUCERS |= {"sort", "argsort", "ptp", "median"}
OPTIONS = {
    **dict.fromkeys(("sorted", "sort"), ("reverse=True",)),
    **dict.fromkeys(("std", "var"), ("ddof=0", "ddof=1")),
    "mean": ("numeric_only=True",),
    "cov": ("rowvar=False",),
    "enumerate": ("1",),
    "pop": ("0",),
    "triu_indices": ("k=1",),
    "triu": ("k=1",),
    "sort_values": ("ascending=False",),
}
MAKERS = {"array", "full", "zeros_like", "empty_like", "full_like", "arange", "copy"}


def additions(scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parent = scope.parents[node]
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load) or isinstance(parent, ast.Expr):
        if isinstance(node, ast.Call):
            yield from _options(scope, node)
        return
    if isinstance(node, ast.Call):
        yield from _options(scope, node)
    if isinstance(node, COMPREHENSIONS):
        last = node.generators[-1]
        for test, odds in _tests(
            scope, node.elt if hasattr(node, "elt") else last.iter, names_in(last.target)
        ):
            yield scope.wrap([last.iter, *last.ifs][-1], "", f" if {test}", "condition", odds * 1.5)
    if isinstance(node, ast.Slice | ast.Starred | ast.Lambda | ast.FormattedValue):
        return
    if getattr(parent, "test", None) is node or node in getattr(parent, "ifs", ()):
        yield from _conditions(scope, node)
    elif getattr(parent, "iter", None) is node:
        yield from _sequences(scope, node, 1)
    elif _is_a_position(scope, node):
        yield from _positions(scope, node)
    elif getattr(parent, "func", None) is not node and not isinstance(parent, ast.JoinedStr):
        yield from _values(scope, node)


def _options(scope: Scope, node: ast.Call) -> Iterator[Edit]:
    name = getattr(node.func, "id", "") or getattr(node.func, "attr", "")
    options = [*OPTIONS.get(name, ())]
    if name == "pop" and not node.args:
        options += scope.names_of(node, {"int"})
    if name in REDUCERS and isinstance(node.func, ast.Attribute):
        options += (
            ["axis=0", "axis=1", "axis=-1"] if "axis" not in scope.text(node) else ["keepdims=True"]
        )
    end = scope.draft.end(node) - 1
    comma = ", " * (scope.draft.text[:end].rstrip()[-1] not in "(,")
    for option in options:
        kind = "axis" if "axis" in option else "call"
        yield Edit(
            node.lineno, kind, ((end, end, comma + option),), 1.5 if option[-2:] == "-1" else 4
        )
    if name in MAKERS and isinstance(scope.parents[node], ast.Assign):
        yield scope.extend(node, ".astype(float)", "whole numbers", 3)
    if name == "range" and len(node.args) == 1:
        yield scope.wrap(node.args[0], "1, ", "", "one off", 2.5)
        for start in scope.names_of(node, {"int"}):
            yield scope.wrap(node.args[0], f"{start} + 1, ", "", "range", 0.8)
            yield scope.wrap(node.args[0], f"{start}, ", "", "range", 0.3)
    if name in ("min", "max", "sorted") and len(node.args) == 1 and not node.keywords:
        keys = ["len", *(f"{table}.get" for table in scope.names_of(node, {"dict"}))]
        for key in keys:
            yield Edit(node.lineno, "call", ((end, end, f"{comma}key={key}"),), 1)


def _conditions(scope: Scope, node: ast.expr) -> Iterator[Edit]:
    yield scope.wrap(node, "not (", ")", "condition", 0.7 if isinstance(node, ast.Compare) else 5)
    if not isinstance(node, ast.Compare | ast.BoolOp | ast.UnaryOp):
        yield scope.extend(node, " is not None", "condition", 2)
    if isinstance(node, ast.Compare) and scope.text(node.comparators[0]) in ("None", "0", "-2"):
        yield scope.wrap(node, f"{scope.text(node.left)} == -1 or ", "", "condition", 1.5)
    is_loose = isinstance(node, ast.IfExp) or isinstance(getattr(node, "op", None), ast.Or)
    for test, odds in _tests(scope, node, names_in(node)):
        yield scope.wrap(node, f"{test} and {'(' * is_loose}", ")" * is_loose, "condition", odds)
        yield scope.wrap(node, f"{test} or ", "", "condition", odds * 0.4)


def _tests(scope: Scope, node: ast.expr, near: frozenset[str]) -> Iterator[tuple[str, float]]:
    """Conditions that could have been forgotten, about the `near` names."""
    known = set(scope.names_at(node))
    for other in scope.conditions:
        if other is not node and names_in(other) & scope.set_at.keys() <= known:
            yield scope.text(other), 0.7
            yield f"not {scope.text(other)}", 0.3
    positions = scope.names_of(node, {"int"})
    for first, second in combinations(positions, 2):
        if near & {first, second}:
            yield f"{first} != {second}", 1.2 if near >= {first, second} else 0.3
    for name in (name for name in positions if name in near):
        yield f"{name} != -1", 1
        for held in scope.names_of(node, COLLECTIONS - {"matrix", "str"}):
            yield f"{name} not in {held}", 0.5 if scope.kinds[held] & {"set", "dict"} else 0.15
            yield f"{held}[{name}]", 0.4
            yield f"not {held}[{name}]", 0.25
            yield f"{held}[{name}] == -1", 0.2


def _sequences(scope: Scope, node: ast.expr, odds: float) -> Iterator[Edit]:
    if scope.text(node).startswith("range("):
        yield scope.wrap(node, "reversed(", ")", "order", odds * 0.7)
        return
    yield scope.wrap(node, "sorted(", ")", "order", odds * 2)
    yield scope.wrap(node, "set(", ")", "call", odds * 0.7)
    for cut, share in ("[::-1]", 1), ("[1:]", 0.5), ("[:-1]", 0.5):
        yield scope.extend(node, cut, "index", odds * share)


def _is_a_position(scope: Scope, node: ast.expr) -> bool:
    match parent := scope.parents[node]:
        case ast.Tuple():
            return _is_a_position(scope, parent) and isinstance(
                scope.parents[parent], ast.Subscript
            )
        case ast.Slice() | ast.Call(ast.Name("range")):
            return getattr(parent, "func", None) is not node
    return getattr(parent, "slice", None) is node


def _positions(scope: Scope, node: ast.expr) -> Iterator[Edit]:
    if isinstance(node, ast.Tuple) or not scope.may_be(node, NUMBERS):
        return
    is_bound = isinstance(scope.parents[node], ast.Slice | ast.Call)
    if scope.kind(node) != {"int"}:
        yield scope.wrap(
            node, "int(", ")", "float index", 6 if "float" in scope.kind(node) else 0.5
        )
    if isinstance(node, ast.Constant):
        for name in scope.names_of(node, {"int"}):
            yield scope.put(node, name, "index", 2 if is_bound else 0.7)
        for held in scope.names_of(node, COLLECTIONS) if is_bound else ():
            yield scope.put(node, f"len({held})", "range", 1.5)
            if "matrix" in scope.kinds[held]:
                yield scope.put(node, f"{held}.shape[1]", "range", 1.5)
        return
    for step in (" + 1", " - 1"):
        yield scope.extend(node, step, "one off", 5 if is_bound else 1.2)
    if isinstance(node, ast.Name) and is_bound:
        for held in scope.names_of(node, COLLECTIONS):
            yield scope.put(node, f"len({held})", "range", 0.5)
    yield from _terms(scope, node, {"int"}, "+-", 0.25)


def _values(scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parent = scope.parents[node]
    if isinstance(parent, ast.Attribute | ast.Subscript | ast.keyword | ast.BoolOp):
        if isinstance(node, ast.BinOp):
            yield scope.extend(node, " ** 2", "sum", 2)
            yield scope.wrap(node, "abs(", ")", "sum", 1.5)
        return
    is_whole = isinstance(parent, ast.stmt)
    odds = 1 if is_whole else 0.6 if isinstance(parent, ast.Compare) else 0.35
    if isinstance(node, ast.Constant):
        for name in scope.names_of(node, NUMBERS) if scope.may_be(node, NUMBERS) else ():
            yield scope.put(node, name, "name", odds * 0.8)
        for held in scope.names_of(node, COLLECTIONS) if scope.kind(node) == {"int"} else ():
            yield scope.put(node, f"len({held})", "name", odds * 0.5)
        yield from _lookups(scope, node, odds * 0.4)
        return
    if scope.kind(node) & {"dict", "Counter", "defaultdict"}:
        yield scope.extend(node, ".values()", "call", 3)
    if "set" in scope.kind(node) or scope.text(node).startswith("set("):
        yield scope.extend(node, " - {-1}", "missing", 2)
    if scope.may_be(node, NUMBERS | ARRAYS):
        yield from _numbers(scope, node, odds)
    if is_whole and scope.may_be(node, COLLECTIONS):
        yield from _sequences(scope, node, 1.5 if isinstance(parent, ast.Return) else 0.6)
    if isinstance(node, ast.Name | ast.Subscript) and scope.may_be(node, COLLECTIONS):
        yield scope.wrap(node, "len(", ")", "call", odds * 1.5)
        yield scope.extend(
            node, ".copy()", "copy", 5 if is_whole and not isinstance(parent, ast.Return) else 0.2
        )
    if scope.kind(node) & {"matrix"}:
        yield scope.extend(node, ".T", "axis", odds * 1.5)
    if isinstance(node, ast.Name) and scope.kind(node) & {"int"}:
        for held in scope.names_of(node, COLLECTIONS - {"set", "str"}):
            yield scope.wrap(node, f"{held}[", "]", "index", odds * 0.9)
    if isinstance(parent, ast.Return) and scope.may_be(node, {"bool", "other"}):
        yield scope.wrap(node, "not (", ")", "condition", 1)


def _lookups(scope: Scope, node: ast.expr, odds: float) -> Iterator[Edit]:
    """An item that the function looks up elsewhere, in place of a fixed value."""
    known = set(scope.names_at(node))
    items = (n for n in scope.nodes if isinstance(n, ast.Subscript) and names_in(n) <= known)
    for text in dict.fromkeys(map(scope.text, items)):
        yield scope.put(node, text, "name", odds)


def _numbers(scope: Scope, node: ast.expr, odds: float) -> Iterator[Edit]:
    kinds = scope.kind(node)
    if not kinds or "int" in kinds:
        for step in (" + 1", " - 1"):
            yield scope.extend(node, step, "one off", odds * (3.5 if kinds else 1.2))
        yield from _terms(scope, node, {"int"}, "+-", odds * 0.5)
    if kinds == {"int"}:
        yield scope.extend(node, " * 2", "sum", odds * 0.6)
        yield scope.extend(node, " / 2", "sum", odds * 0.6)
        return
    for ending, share in (" ** 0.5", 3), (" ** 2", 2.5), (" / 2", 1), (" * 2", 1):
        yield scope.extend(node, ending, "sum", odds * share)
    yield scope.wrap(node, "abs(", ")", "sum", odds)
    yield scope.wrap(node, "-(", ")", "sum", odds * 0.8)
    if not kinds & ARRAYS:
        yield scope.wrap(node, "int(", ")", "float index", odds * 0.8)
    yield from _terms(scope, node, NUMBERS | ARRAYS, "/*-+", odds * 0.15)
    for held in scope.names_of(node, COLLECTIONS) if odds == 1 else ():
        yield scope.extend(node, f" / len({held})", "sum", 0.5)


def _terms(
    scope: Scope, node: ast.expr, kinds: Set[str], signs: str, odds: float
) -> Iterator[Edit]:
    """A name that goes unused was most likely meant to be used."""
    for name in scope.names_of(node, kinds):
        for sign in signs:
            yield scope.extend(
                node, f" {sign} {name}", "sum", odds * (1 if scope.reads[name] else 15)
            )
