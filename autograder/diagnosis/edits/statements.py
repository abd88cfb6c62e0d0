"""Edits of whole statements: dropped, added, or moved in or out of a block."""

import ast
from collections.abc import Iterator
from textwrap import indent

from autograder.diagnosis.edits.draft import FUNCTIONS, Edit, Spot, names_in
from autograder.diagnosis.edits.expressions import OTHER_SIGNS
from autograder.diagnosis.edits.scope import COLLECTIONS, NUMBERS, Scope

LOOPS = (ast.For, ast.While)
JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)
SHRINKERS = ("remove", "pop", "insert", "discard")


def rewrites(scope: Scope, spot: Spot) -> Iterator[Edit]:
    node = spot.node
    if not spot.outer or isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        if isinstance(node, FUNCTIONS):
            yield from _endings(scope, node)
        return
    yield from _in_place(scope, spot)
    if scope.draft.start(node) == scope.draft.line_start(node.lineno) + len(
        scope.draft.indent(node)
    ):
        yield from _moves(scope, spot)


def changed_while_looped_over(scope: Scope, loop: ast.For) -> Edit | None:
    """The loop, made to go over a copy."""
    looped = loop.iter
    if isinstance(looped, ast.Call) and scope.text(looped.func) == "enumerate" and looped.args:
        looped = looped.args[0]
    for node in ast.walk(loop) if isinstance(looped, ast.Name | ast.Subscript) else ():
        match node:
            case ast.Call(ast.Attribute(held, method)) if method in SHRINKERS:
                pass
            case ast.Subscript(held, ctx=ast.Del()):
                pass
            case _:
                continue
        if scope.text(held) == scope.text(looped):
            return scope.wrap(looped, "list(", ")", "changed in loop", 15)
    return None


def printed_to_returned(scope: Scope, node: ast.stmt) -> Edit | None:
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [*_, value])) | ast.Return(
            ast.Call(ast.Name("print"), [*_, value])
        ) if not isinstance(value, ast.JoinedStr | ast.Starred) and not isinstance(
            getattr(value, "value", None), str
        ):
            return scope.put(node, f"return {scope.text(value)}", "print", 3)
    return None


def _in_place(scope: Scope, spot: Spot) -> Iterator[Edit]:
    node, draft = spot.node, scope.draft
    loop = next((outer for outer in spot.around() if isinstance(outer.node, LOOPS)), None)
    start = draft.start(node)
    if edit := printed_to_returned(scope, node):
        yield edit
        return
    match node:
        case ast.Expr(ast.Constant()) | ast.Import() | ast.ImportFrom() | ast.Global():
            return
        case ast.Break() | ast.Continue() | ast.Pass() if loop:
            for word in sorted({"break", "continue"} - {scope.text(node)}):
                yield scope.put(node, word, "jump", 6 if word == "continue" else 4)
        case ast.AugAssign(target, op, value):
            yield scope.operator(target, value, "=", "assignment", 3)
            for sign, odds in OTHER_SIGNS.get(type(op), {}).items():
                yield scope.operator(target, value, f"{sign}=", "sum", odds * 0.8)
            if scope.kind(target) - NUMBERS:
                sign = draft.text[draft.end(target) : draft.start(value)].strip(" (=")
                text = f"{scope.text(target)} = {scope.text(target)} {sign} {scope.atom(value)}"
                yield scope.put(node, text, "copy", 1.5)
        case ast.Assign([target], value):
            yield from _assignments(scope, node, target, value, is_repeated=bool(loop))
        case ast.Expr(ast.Compare(target, [ast.Eq()], [value])):
            yield scope.operator(target, value, "=", "assignment", 20)
        case ast.Expr(ast.BinOp(target, _, _) as value):
            yield scope.wrap(value, f"{scope.text(target)} = ", "", "unused", 20)
        case ast.Expr(value):
            yield scope.wrap(
                value, "return ", "", "return", 1 if isinstance(value, ast.Call) else 15
            )
            for name in sorted(names_in(value) & scope.set_at.keys()):
                yield scope.wrap(value, f"{name} = ", "", "unused", 1)
        case ast.Return(value):
            if loop:
                yield scope.put(node, "continue", "jump", 1)
                yield scope.put(node, "break", "jump", 1)
            if value is None or scope.text(value) in ("None", "False", "()", "[]"):
                for text, odds in _results(scope, node):
                    yield scope.put(node, f"return {text}", "return", odds)
        case ast.If():
            if draft.text.startswith("elif", start):
                yield Edit(node.lineno, "branch", ((start, start + 2, ""),), 1.5)
            elif isinstance(_before(spot), ast.If):
                yield Edit(node.lineno, "branch", ((start, start, "el"),), 3)
            if not node.orelse:
                yield Edit(node.lineno, "branch", ((start, start + 2, "while"),), 1.5)
            yield scope.put(node.test, "True", "condition", 1)
            yield scope.put(node.test, "False", "condition", 1.5)
        case ast.For():
            yield from filter(None, [changed_while_looped_over(scope, node)])
            if scope.kind(node.iter) & COLLECTIONS:
                yield scope.wrap(node.iter, "range(len(", "))", "range", 1.5)
                yield scope.wrap(
                    node.iter, "enumerate(", ")", "range", 2 * isinstance(node.target, ast.Tuple)
                )
            elif scope.kind(node.iter) == {"int"}:
                yield scope.wrap(node.iter, "range(", ")", "range", 15)
            if "dict" in scope.kind(node.iter):
                for view in (".values()", ".items()"):
                    yield scope.extend(node.iter, view, "range", 3)
    if not hasattr(node, "body") and not isinstance(node, ast.Pass):
        is_needed = (
            isinstance(node, ast.Assign) and spot.outer and isinstance(spot.outer.node, FUNCTIONS)
        )
        yield scope.put(
            node, "pass", "extra", 3 if isinstance(node, JUMPS) else 0.4 if is_needed else 1
        )
    if spot.block[-1] is node and not isinstance(node, JUMPS) and loop:
        yield from _left_out(scope, spot, loop)


def _assignments(
    scope: Scope, node: ast.stmt, target: ast.expr, value: ast.expr, is_repeated: bool
) -> Iterator[Edit]:
    if is_repeated and not isinstance(target, ast.Tuple):
        yield scope.operator(target, value, "+=", "assignment", 4)
        for pick in ("min", "max") if scope.may_be(value, NUMBERS) else ():
            yield scope.wrap(value, f"{pick}({scope.text(target)}, ", ")", "assignment", 0.8)
    if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
        is_own = scope.text(value.func.value) == scope.text(target)
        yield scope.put(node, scope.text(value), "assignment", 6 * is_own)
    if isinstance(value, ast.Name | ast.Subscript) and is_repeated:
        yield scope.swap(target, value, "order", 1)
    match target:
        case ast.Subscript(held, ast.Tuple([row, column])) | ast.Subscript(
            ast.Subscript(held, row), column
        ):
            mirror = f"{scope.text(held)}[{scope.text(column)}][{scope.text(row)}] = "
            yield scope.wrap(value, mirror, "", "missing", 1.5)
    match value:
        case ast.BinOp(ast.List([ast.List() | ast.BinOp() as row]), ast.Mult(), times):
            rows = f"[{scope.text(row)} for _ in range({scope.text(times)})]"
            yield scope.put(value, rows, "copy", 15)


def _left_out(scope: Scope, spot: Spot, loop: Spot) -> Iterator[Edit]:
    """A step at the end of a block inside a loop."""
    node, outer = spot.node, spot.outer
    assert outer
    steps = {"break": 0.7} if isinstance(outer.node, ast.If) else {}
    moving = {
        n.id
        for n in ast.walk(loop.node)
        if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    }
    still = [name for name in scope.names_of(node, NUMBERS) if name not in moving]
    for name in (name for name in still if scope.set_at.get(name, 0) > scope.top.lineno):
        steps[f"{name} += 1"] = 1.5
    match getattr(outer.node, "test", None):
        case ast.Compare(left, [_], [right]):
            for kept, new in ((left, right), (right, left)):
                if scope.text(kept) in still:
                    steps[f"{scope.text(kept)} = {scope.text(new)}"] = 3
    for text, odds in steps.items():
        yield _after(scope, node, text, "missing", odds)


def _endings(scope: Scope, function: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[Edit]:
    """A return that was left out: at the end, or at the start for an empty argument."""
    body = [
        node
        for node in function.body
        if not isinstance(getattr(node, "value", None), ast.Constant)
        or isinstance(node, ast.Return | ast.Assign)
    ]
    if not body or body[0].lineno == function.lineno:
        return
    if not isinstance(last := body[-1], ast.Return):
        for text, odds in _results(scope, last, after=True):
            yield _after(scope, last, f"return {text}", "return", odds * 3)
    start = scope.draft.start(body[0])
    for held in (arg.arg for arg in function.args.args):
        if "empty" in scope.kinds.get(held, ()):
            for text in ("0", "[]", "False", "True", "None", held):
                guard = f"if len({held}) == 0: return {text}\n{scope.draft.indent(body[0])}"
                yield Edit(body[0].lineno, "empty", ((start, start, guard),), 1.5)


def _results(scope: Scope, node: ast.stmt, after: bool = False) -> Iterator[tuple[str, float]]:
    names = list(scope.set_at) if after else scope.names_at(node)
    for name in names:
        kinds = scope.kinds.get(name, set())
        yield name, 1 if scope.set_at.get(name, 0) > scope.top.lineno else 0.3
        if kinds & COLLECTIONS:
            yield f"len({name})", 0.6
        elif "int" in kinds:
            yield f"{name} + 1", 0.3
    yield from dict.fromkeys(("0", "False", "True", "None"), 0.7).items()


def _after(scope: Scope, node: ast.stmt, text: str, kind: str, odds: float) -> Edit:
    line = node.end_lineno or node.lineno
    end = scope.draft.line_start(line + 1) - 1
    return Edit(line, kind, ((end, end, f"\n{scope.draft.indent(node)}{text}"),), odds)


def _moves(scope: Scope, spot: Spot) -> Iterator[Edit]:
    node, draft, before = spot.node, scope.draft, _before(spot)
    if draft.text.startswith("elif", draft.start(node)):
        return
    # Out of the blocks that it ends.
    inner, odds = spot, 7.0
    while inner.outer and inner.outer.outer and inner.outer.node.end_lineno == node.end_lineno:
        inner = inner.outer
        if len(spot.block) > 1:
            yield _shifted(scope, node, draft.indent(inner.node), odds)
        elif isinstance(node, ast.Return):
            # As in `else: return ...` inside a loop.
            moved = _after(scope, inner.node, scope.text(node), "indentation", odds / 2)
            emptied = scope.put(node, "pass", "", 0).splices
            yield moved._replace(line=node.lineno, splices=(*emptied, *moved.splices))
        odds = 2.5
    # Into the blocks that end just above it.
    above, odds = before, 5.0
    while isinstance(above, (*LOOPS, ast.If)) and not isinstance(node, ast.Return):
        above = (above.orelse or above.body)[-1]
        yield _shifted(scope, node, draft.indent(above), odds)
        odds = 2
    if hasattr(node, "body") or isinstance(node, JUMPS) or not spot.outer:
        return
    if (
        before
        and not isinstance(getattr(before, "value", None), ast.Constant)
        and names_in(before) & names_in(node)
    ):
        yield _moved(scope, node, before, "sequence", 1)
    if isinstance(node, ast.Assign):
        is_start = not names_in(node.value) & scope.set_at.keys()
        if isinstance(spot.outer.node, LOOPS):
            yield _moved(scope, node, spot.outer.node, "placement", 3 if is_start else 0.3)
        for later in spot.block[spot.block.index(node) + 1 :]:
            if isinstance(later, LOOPS) and names_in(later) & names_in(node.targets[0]):
                yield _moved(scope, node, later.body[0], "placement", 2 if is_start else 0.7)


def _before(spot: Spot) -> ast.stmt | None:
    place = spot.block.index(spot.node)
    return spot.block[place - 1] if place else None


def _shifted(scope: Scope, node: ast.stmt, margin: str, odds: float) -> Edit:
    draft, old = scope.draft, scope.draft.indent(node)
    lines = range(node.lineno, (node.end_lineno or 0) + 1)
    starts = [draft.line_start(n) for n in lines if draft.lines[n - 1].startswith(old)]
    splices = tuple((start, start + len(old), margin) for start in starts)
    return Edit(node.lineno, "indentation", splices, odds)


def _moved(scope: Scope, node: ast.stmt, to: ast.stmt, kind: str, odds: float) -> Edit:
    """To just above another statement."""
    draft = scope.draft
    start = draft.line_start(to.lineno)
    taken = draft.line_start(node.lineno) - 1, draft.end(node), ""
    put = start, start, indent(scope.text(node), draft.indent(to)) + "\n"
    return Edit(node.lineno, kind, (taken, put), odds)
