"""Small automatic changes to a master, each of which the hidden tests should notice."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator

OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Mult,),
    ast.Pow: (ast.Mult,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
OPPOSITES = {"min": "max", "argmin": "argmax", "any": "all", "mean": "sum", "minimum": "maximum"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()} | {"sorted": "list"}
DROPPABLE = (ast.Expr, ast.Assign, ast.AugAssign, ast.Delete, ast.Continue, ast.Break, ast.If)


def mutants(master: str) -> Iterator[tuple[str, str]]:
    """Each one's label and source. A label has no line number, so it outlasts other edits."""
    tree = ast.parse(master)
    seen: Counter[str] = Counter()
    for top in tree.body:
        if not isinstance(top, ast.FunctionDef):
            continue
        body = top.body[1:] if ast.get_docstring(top) else top.body
        for statement, node in _parts(top, body):
            before = _headline(statement)
            for change in _changes(node):
                original = (node.__class__, dict(vars(node)))
                _become(node, change.__class__, vars(change))
                label, source = f"{top.name}: {before} -> {_headline(statement)}", ast.unparse(tree)
                _become(node, *original)
                seen[label] += 1
                yield label if seen[label] == 1 else f"{label} ({seen[label]})", source


def _parts(
    statement: ast.stmt, nodes: list[ast.stmt] | list[ast.AST]
) -> list[tuple[ast.stmt, ast.AST]]:
    """Every node that runs, with the statement that it is part of."""
    parts = []
    for node in nodes:
        owner = node if isinstance(node, ast.stmt) else statement
        annotations = [getattr(node, field, None) for field in ("annotation", "returns")]
        children = [child for child in ast.iter_child_nodes(node) if child not in annotations]
        if not isinstance(node, ast.Raise):
            parts += [(owner, node), *_parts(owner, children)]
    return parts


def _changes(node: ast.AST) -> list[ast.AST]:
    def altered(**fields: object) -> ast.AST:
        clone = copy.copy(node)
        vars(clone).update(fields)
        return clone

    changes: list[ast.AST] = []
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            changes += [altered(op=other()) for other in OPERATORS.get(type(op), ())]
        case ast.Compare(ops=[first, *rest]):
            changes += [altered(ops=[other(), *rest]) for other in OPERATORS.get(type(first), ())]
        case ast.UnaryOp(operand=operand):
            changes.append(operand)
        case ast.Constant(bool(value)):
            changes.append(ast.Constant(not value))
        case ast.Constant(int(value) | float(value)):
            changes += [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Name(name) if name in OPPOSITES:
            changes.append(altered(id=OPPOSITES[name]))
        case ast.Attribute(attr=name) if name in OPPOSITES:
            changes.append(altered(attr=OPPOSITES[name]))
        case ast.Call(ast.Name("len")):
            changes.append(ast.BinOp(altered(), ast.Sub(), ast.Constant(1)))  # type: ignore[arg-type]
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return [*changes, ast.Pass()] if isinstance(node, DROPPABLE) and not is_docstring else changes


def _become(node: ast.AST, kind: type, fields: dict[str, object]) -> None:
    """Change a node where it stands, which spares copying the tree for each mutant."""
    fields = dict(fields)
    node.__class__ = kind
    vars(node).update(fields)


def _headline(statement: ast.stmt) -> str:
    return ast.unparse(statement).partition("\n")[0]
