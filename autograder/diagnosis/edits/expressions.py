"""Edits that change something which is there: an operator, a constant, a name, a call."""

import ast
import builtins
import re
from collections.abc import Iterator, Set
from difflib import get_close_matches
from itertools import combinations, pairwise

from autograder.diagnosis.edits.draft import Edit
from autograder.diagnosis.edits.scope import ARRAYS, COLLECTIONS, COMPREHENSIONS, NUMBERS, Scope

OTHER_SIGNS: dict[type[ast.AST], dict[str, float]] = {
    ast.Lt: {"<=": 12, ">": 7, ">=": 3, "!=": 1.5, "==": 1},
    ast.LtE: {"<": 12, ">=": 6, ">": 3, "==": 2},
    ast.Gt: {">=": 12, "<": 7, "<=": 3, "!=": 1.5, "==": 1},
    ast.GtE: {">": 12, "<=": 6, "<": 3, "==": 2},
    ast.Eq: {"!=": 7, ">=": 4, "<=": 4, ">": 1.5, "<": 1.5, "in": 1},
    ast.NotEq: {"==": 8, ">": 2, "<": 2},
    ast.In: {"not in": 6, "==": 1},
    ast.NotIn: {"in": 6, "!=": 1},
    ast.Is: {"==": 5, "is not": 5},
    ast.IsNot: {"!=": 5, "is": 5},
    ast.Add: {"-": 6, "*": 3, "|": 0.5},
    ast.Sub: {"+": 6, "/": 1, "&": 0.5},
    ast.Mult: {"/": 3, "+": 3, "**": 3, "@": 2},
    ast.Div: {"*": 3, "//": 3, "-": 0.7},
    ast.FloorDiv: {"/": 10, "%": 1},
    ast.Mod: {"//": 3},
    ast.Pow: {"*": 1},
    ast.MatMult: {"*": 2},
    ast.BitXor: {"**": 10},
    ast.BitAnd: {"|": 7, "-": 1.5},
    ast.BitOr: {"&": 7},
    ast.And: {"or": 7},
    ast.Or: {"and": 7},
}
#: Names that are taken for one another. Nearer ones in a row are taken so more often.
CONFUSED = [
    line.split()
    for line in """
    max min sum mean median
    sum len
    argmax argmin argsort
    argmin min
    argmax max
    idxmin idxmax
    any all
    std var mean
    sort argsort
    minimum maximum
    zeros ones arange
    is_numeric_dtype is_float_dtype is_integer_dtype
    extend append add update
    remove pop
    pop popleft
    list sorted set reversed
    floor ceil round
    float int round
    keys values items
    loc iloc
    sqrt square abs
    combinations permutations
    union intersection difference
    issubset issuperset
    vstack hstack
    triu_indices tril_indices
    eig eigh
    size count
    """.strip().split("\n")
]
#: Calls that give back something much like their first argument.
PASSING_ON = {"int", "round", "around", "abs", "sqrt", "sorted", "set", "list", "float", "reversed"}
PASSING_ON |= {"unique", "sort", "astype", "square", "floor", "ceil", "tuple", "str", "T", "len"}
LARGE = 99


def changes(scope: Scope, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.Compare():
            yield from _comparisons(scope, node)
        case ast.BinOp():
            yield from _arithmetic(scope, node)
        case ast.BoolOp(op, values):
            for left, right in pairwise(values):
                yield from _signs(scope, left, op, right, "condition")
            for kept in values if len(values) == 2 else ():
                yield scope.only(node, kept, "condition", 3)
            for dropped in values if len(values) > 2 else ():
                yield scope.put(dropped, str(isinstance(op, ast.And)), "condition", 2)
        case ast.UnaryOp(op, operand):
            yield scope.only(node, operand, "condition" if isinstance(op, ast.Not) else "sum", 5)
            if isinstance(op, ast.Not):
                yield scope.put(node, f"{scope.atom(operand)} is None", "condition", 2)
        case ast.Constant() if not isinstance(scope.parents[node], ast.JoinedStr | ast.Expr):
            yield from _constants(scope, node)
        case ast.Name():
            yield from _names(scope, node)
        case ast.Attribute(value, attribute):
            end = scope.draft.end(node)
            for other, odds in _confused_with(attribute):
                yield Edit(
                    node.end_lineno or 0, "function", ((end - len(attribute), end, other),), odds
                )
            if attribute == "T":
                yield scope.only(node, value, "axis", 5)
            elif attribute == "size":
                yield scope.put(node, f"len({scope.text(value)})", "function", 6)
        case ast.Call():
            yield from _calls(scope, node)
        case ast.Subscript():
            yield from _subscripts(scope, node)
        case ast.Tuple(items) | ast.List(items) if len(items) <= 5:
            for first, second in combinations(items, 2):
                yield scope.swap(first, second, "order", 6 / len(items) ** 1.5 * 2)
        case ast.IfExp(_, body, orelse):
            yield scope.swap(body, orelse, "condition", 4)
            yield from (scope.only(node, kept, "condition", 1) for kept in (body, orelse))
        case ast.JoinedStr():
            start = scope.draft.start(node)
            for spec in re.finditer(r":\.?\d*[fdg](?=\})", scope.text(node)):
                yield Edit(
                    node.lineno, "rounding", ((start + spec.start(), start + spec.end(), ""),), 6
                )
    for loop in node.generators if isinstance(node, COMPREHENSIONS) else ():
        for test in loop.ifs:
            yield scope.put(test, "True", "condition", 3)


def exchanges(scope: Scope, nodes: list[ast.expr]) -> Iterator[Edit]:
    """One name for another all through a statement, or two names for each other."""
    uses: dict[str, list[ast.expr]] = {}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in scope.kinds:
            uses.setdefault(node.id, []).append(node)

    def renamed(names: dict[str, str], odds: float) -> Edit:
        edits = [
            scope.put(node, new, "name", odds) for old, new in names.items() for node in uses[old]
        ]
        return edits[0]._replace(splices=tuple(edit.splices[0] for edit in edits))

    for first, second in combinations(uses, 2):
        if scope.kinds[first] & scope.kinds[second]:
            yield renamed({first: second, second: first}, 4 / len(uses))
    for name in (name for name in uses if len(uses[name]) > 1):
        alike = [o for o in scope.names_of(uses[name][0], scope.kinds[name]) if o != name]
        yield from (renamed({name: other}, 1.5 / len(alike)) for other in alike)


def _signs(scope: Scope, left: ast.expr, op: ast.AST, right: ast.expr, kind: str) -> Iterator[Edit]:
    for sign, odds in OTHER_SIGNS.get(type(op), {}).items():
        yield scope.operator(left, right, sign, kind, odds)


def _comparisons(scope: Scope, node: ast.Compare) -> Iterator[Edit]:
    sides = [node.left, *node.comparators]
    for (left, right), op in zip(pairwise(sides), node.ops, strict=True):
        yield from _signs(scope, left, op, right, "comparison")
    for kept in (sides[:2], sides[1:]) if len(sides) == 3 else ():
        start, end = scope.draft.start(kept[0]), scope.draft.end(kept[1])
        yield scope.put(node, scope.draft.text[start:end], "condition", 3)


def _arithmetic(scope: Scope, node: ast.BinOp) -> Iterator[Edit]:
    left, op, right = node.left, node.op, node.right
    yield from _signs(scope, left, op, right, "sum")
    is_step = isinstance(right, ast.Constant) and right.value == 1
    yield scope.only(node, left, "one off" if is_step else "sum", 9 if is_step else 2.5)
    yield scope.only(node, right, "sum", 1.5)
    if isinstance(op, ast.Sub | ast.Div | ast.MatMult):
        yield scope.swap(left, right, "order", 4)
    if isinstance(op, ast.Pow) and scope.text(right) in ("0.5", ".5", "1 / 2", "1/2"):
        yield _clipped(scope, left)
    # Brackets that were left out, as in a + b / 2 or a / b + c.
    for inner, first, last in (
        (right, left, getattr(right, "left", None)),
        (left, getattr(left, "right", None), right),
    ):
        if isinstance(inner, ast.BinOp) and first and last:
            start, end = scope.draft.start(first), scope.draft.end(last)
            between = scope.draft.text[start:end]
            is_idle = type(inner.op) is type(op) and isinstance(op, ast.Add | ast.Mult)
            if between.count("(") == between.count(")") and not is_idle:
                yield Edit(node.lineno, "brackets", ((start, start, "("), (end, end, ")")), 3)


def _clipped(scope: Scope, square: ast.expr) -> Edit:
    return scope.wrap(square, "np.maximum(" if scope.has_numpy else "max(", ", 0)", "nan", 2)


def _constants(scope: Scope, node: ast.Constant) -> Iterator[Edit]:
    value, parent = node.value, scope.parents[node]
    others: dict[str, float] = {}
    if isinstance(value, bool):
        others = {str(not value): 7}
    elif isinstance(value, int | float):
        is_start = not isinstance(parent, ast.Subscript | ast.Slice | ast.keyword | ast.BinOp)
        if abs(value) >= LARGE and is_start:
            yield scope.put(node, "float('inf')", "infinity", 10)
        if 0 < abs(value) < 0.1:
            others = {"0": 6}
        elif abs(value) >= 5:
            others = {repr(value * 100): 3, repr(value + 1): 1, repr(value - 1): 1}
        elif value == 0.5:
            others = {"2": 3, "1": 2}
        else:
            others = {repr(value + 1): 6, repr(value - 1): 6 if value else 4}
            others |= {"0.5": 2} if value == 2 else {"-1": 1.5} if value == 1 else {}
        if value in (0, 1) and is_start and not isinstance(parent, ast.Compare):
            others |= {"float('inf')": 3, "-float('inf')": 1.5, "None": 0.5}
            if isinstance(value, int) and isinstance(parent, ast.List | ast.Call):
                yield scope.put(node, f"{value}.0", "whole numbers", 1.5)
    elif isinstance(value, str) and len(value) < 20:
        words = [n.value for n in scope.nodes if isinstance(n, ast.Constant) and n is not node]
        alike = {w for w in words if isinstance(w, str) and len(w) < 20} - {value}
        others = {repr(word): 4 / len(alike) for word in sorted(alike)}
        others |= {repr(value.lower()): 6} if value != value.lower() else {}
        others |= {"'-inf'": 3} if value == "inf" else {}
    elif value is None:
        others = {"0": 2, "-1": 1, "False": 1}
    for text, odds in others.items():
        yield scope.put(node, text, "constant", odds)


def _names(scope: Scope, node: ast.Name) -> Iterator[Edit]:
    name, parent = node.id, scope.parents[node]
    is_local = name in scope.set_at or name in scope.kinds
    if not is_local:
        for other, odds in _confused_with(name):
            yield scope.put(node, other, "function", odds)
        yield from _other_globals(scope, node)
    if name in ("np", "pd", "math", "_") or (
        not is_local and getattr(parent, "func", None) is node
    ):
        return
    if not is_local and (name in scope.globals or name in ("int", "float", "bool", "str")):
        return
    kinds = scope.kind(node)
    others = [other for other in scope.names_at(node) if other != name]
    alike = [o for o in others if not kinds or _are_akin(kinds, scope.kinds.get(o, kinds))]
    # The name that was meant is often spelt much the same, and often goes unused.
    spelt = get_close_matches(name, others, 1, 0.7) if not kinds else []
    for other in alike:
        is_twin = other[:2] == name[:2] or other[-2:] == name[-2:] or len(other) == len(name) == 1
        odds = 3 / len(alike) ** 0.7 * (1.7 if is_twin or other in spelt else 1)
        odds *= 1 if scope.kinds.get(other, kinds) & kinds else 0.5
        odds *= 1 if scope.reads[other] else 6
        yield scope.put(node, other, "name", odds * (1 if isinstance(node.ctx, ast.Load) else 0.3))


def _are_akin(kinds: Set[str], others: Set[str]) -> bool:
    families = NUMBERS, ARRAYS | {"list", "DataFrame"}, COLLECTIONS - ARRAYS - {"str"}
    return bool(kinds & others) or any(kinds & each and others & each for each in families)


def _other_globals(scope: Scope, node: ast.Name) -> Iterator[Edit]:
    def shape(top: ast.stmt | None) -> int:
        return len(top.args.args) if isinstance(top, ast.FunctionDef) else -1

    if own := scope.globals.get(node.id):
        for other, top in scope.globals.items():
            if top is not own and top is not scope.top and shape(top) == shape(own):
                yield scope.put(node, other, "name", 1)
    elif node.id in ("true", "false", "none"):
        yield scope.put(node, node.id.title(), "name", 10)
    elif not hasattr(builtins, node.id):
        for other in get_close_matches(node.id, scope.globals, 1, 0.7):
            yield scope.put(node, other, "name", 5)


def _confused_with(name: str) -> Iterator[tuple[str, float]]:
    for row in (row for row in CONFUSED if name in row):
        for place, other in enumerate(row):
            if other != name:
                yield (
                    other,
                    (8 if {name, other} == {*row[:2]} else 3.5 / abs(place - row.index(name))),
                )


def _calls(scope: Scope, node: ast.Call) -> Iterator[Edit]:
    function, args, draft = node.func, node.args, scope.draft
    name = getattr(function, "id", "") or getattr(function, "attr", "")
    owner = getattr(function, "value", None)
    is_method = owner is not None and scope.text(owner).partition(".")[0] not in (
        "np",
        "math",
        "pd",
    )
    if subject := owner if is_method else next(iter(args), None):
        kind = "rounding" if name in ("round", "around", "int", "floor") else "call"
        yield scope.only(node, subject, kind, 7 if name in PASSING_ON else 0.7)
    if name == "sqrt" and len(args) == 1:
        yield _clipped(scope, args[0])
    if name not in ("range", "max", "min", "print", "isinstance") and len(args) <= 4:
        for first, second in combinations(args, 2):
            yield scope.swap(first, second, "order", 4 / len(args))
    given: list[ast.expr | ast.keyword] = [*args, *node.keywords]
    for place, part in enumerate(given):
        if isinstance(part, ast.keyword) or (len(given) > 1 and place in (0, len(given) - 1)):
            start = draft.end(given[place - 1]) if place else draft.start(part)
            end = draft.end(part) if place or len(given) == 1 else draft.start(given[1])
            is_named = isinstance(part, ast.keyword)
            is_int = bool(re.fullmatch(r"dtype\s*=\s*(np\.)?int\d*", scope.text(part)))
            odds = 12 if is_int else 5 if is_named or name in ("range", "pop") else 0.7
            yield Edit(
                part.lineno, "whole numbers" if is_int else "call", ((start, end, ""),), odds
            )
    if name == "pop" and owner and len(args) == 1:
        yield scope.put(args[0], "", "call", 2)
        yield scope.put(node, f"{scope.text(owner)}[{scope.text(args[0])}]", "call", 1.5)
    if name == "len" and len(args) == 1 and scope.kind(args[0]) & {"matrix"}:
        yield scope.put(node, f"{scope.atom(args[0])}.shape[1]", "axis", 1.5)


def _subscripts(scope: Scope, node: ast.Subscript) -> Iterator[Edit]:
    index, value = node.slice, node.value
    if isinstance(node.ctx, ast.Load):
        yield scope.only(node, value, "index", 4 if isinstance(index, ast.Slice) else 1)
        if not isinstance(index, ast.Slice | ast.Tuple | ast.Constant):
            yield scope.only(node, index, "index", 0.7)
    if isinstance(value, ast.Subscript):
        yield scope.swap(value.slice, index, "order", 3)
    for cut in index.elts if isinstance(index, ast.Tuple) else [index]:
        if isinstance(cut, ast.Slice) and not cut.step:
            for bound in filter(None, (cut.lower, cut.upper)):
                yield scope.put(bound, "", "index", 4)
                if not (cut.lower and cut.upper):
                    flipped = f":{scope.text(bound)}" if cut.lower else f"{scope.text(bound)}:"
                    yield scope.put(cut, flipped, "index", 3)
    if (
        isinstance(index, ast.Tuple)
        and len(index.elts) == 2
        and isinstance(index.elts[0], ast.Slice)
    ):
        yield scope.only(index, index.elts[1], "axis", 2)
    elif not isinstance(index, ast.Slice | ast.Tuple) and scope.may_be(value, {"matrix"}):
        yield scope.wrap(index, ":, ", "", "axis", 3 if scope.kind(value) else 0.5)
