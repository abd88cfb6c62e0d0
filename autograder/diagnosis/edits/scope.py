"""What an edit has to hand: the names and conditions of its function, and ways to write it."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from functools import cached_property

from autograder.diagnosis.edits.draft import FUNCTIONS, Draft, Edit, Spot, defined_by

NUMBERS = frozenset({"int", "float"})
ARRAYS = frozenset({"vector", "matrix"})
COLLECTIONS = ARRAYS | {"list", "tuple", "set", "dict", "frozenset", "deque", "str", "range"}
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Subscript, ast.Attribute, ast.List, *COMPREHENSIONS)
#: What stands directly inside these needs brackets if it has an operator of its own.
TIGHT = (ast.BinOp, ast.UnaryOp, ast.Attribute, ast.Starred, ast.BoolOp)


class Scope:
    """One top-level definition. `kinds` are the types that each name was seen to hold."""

    def __init__(self, draft: Draft, top: ast.stmt, kinds: Mapping[str, Set[str]]) -> None:
        self.draft, self.top, self.kinds = draft, top, kinds
        self.parents: dict[ast.AST, ast.AST] = {}
        self.reads: Counter[str] = Counter()
        #: Where each local name is first set.
        self.set_at: dict[str, int] = {}
        self.nodes: list[ast.AST] = [top]
        for node in self.nodes:
            for child in ast.iter_child_nodes(node):
                if hasattr(child, "lineno") or child._fields:
                    self.parents[child] = node
                    self.nodes.append(child)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                self.reads[node.id] += 1
            elif isinstance(node, ast.Name | ast.arg) and not self._is_in_comprehension(node):
                name = node.id if isinstance(node, ast.Name) else node.arg
                self.set_at[name] = min(node.lineno, self.set_at.get(name, node.lineno))

    def expressions(self, spot: Spot) -> list[ast.expr]:
        """Those of a statement's own line, outermost first."""
        node = spot.node
        if isinstance(node, FUNCTIONS):
            found: list[ast.AST] = [*node.args.defaults]
        else:
            skipped = getattr(node, "annotation", None)
            found = [
                n
                for n in ast.iter_child_nodes(node)
                if isinstance(n, ast.expr) and n is not skipped
            ]
        for part in found:
            found += ast.iter_child_nodes(part)
        return [part for part in found if isinstance(part, ast.expr)]

    def names_at(self, node: ast.expr | ast.stmt) -> list[str]:
        """The local names that may have a value there."""
        names, last = [], node.lineno - 1
        for outer in self.around(node):
            if isinstance(outer, COMPREHENSIONS):
                targets = (part for loop in outer.generators for part in ast.walk(loop.target))
                names += [target.id for target in targets if isinstance(target, ast.Name)]
            elif isinstance(outer, ast.While) or (
                isinstance(outer, FUNCTIONS) and outer is not self.top
            ):
                last = max(last, outer.end_lineno or 0)
        names += [name for name, line in self.set_at.items() if line <= max(last, self.top.lineno)]
        return [name for name in dict.fromkeys(names) if name != "_"]

    def names_of(self, node: ast.expr | ast.stmt, kinds: Set[str]) -> list[str]:
        return [name for name in self.names_at(node) if self.kinds.get(name, set()) & kinds]

    def kind(self, node: ast.expr) -> Set[str]:
        """What it may be. Nothing means that anything is possible."""
        match node:
            case ast.Name(name):
                return self.kinds.get(name, set())
            case ast.Constant(value):
                return {type(value).__name__}
            case ast.Call(ast.Name("len" | "int")):
                return {"int"}
            case ast.List() | ast.ListComp() | ast.Call(ast.Name("list" | "sorted" | "range")):
                return {"list"}
            case (
                ast.Dict() | ast.DictComp() | ast.Set() | ast.SetComp() | ast.Call(ast.Name("set"))
            ):
                return {"set"}
            case ast.Compare() | ast.BoolOp() | ast.Tuple() | ast.Lambda() | ast.JoinedStr():
                return {"other"}
            case ast.BinOp(left, _, right):
                return (
                    self.kind(left) | self.kind(right)
                    if self.kind(left) and self.kind(right)
                    else set()
                )
        if isinstance(parent := self.parents.get(node), ast.Assign) and node is parent.value:
            return self.kind(parent.targets[0])
        return set()

    def may_be(self, node: ast.expr, kinds: Set[str]) -> bool:
        return not (known := self.kind(node)) or bool(known & kinds)

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        while parent := self.parents.get(node):
            yield parent
            node = parent

    @cached_property
    def conditions(self) -> list[ast.expr]:
        return [node for node in self.nodes if isinstance(node, ast.Compare)]

    @cached_property
    def globals(self) -> dict[str, ast.stmt]:
        return {name: top for top in self.draft.tops for name in defined_by(top)}

    @cached_property
    def has_numpy(self) -> bool:
        return "import numpy as np" in self.draft.text

    def text(self, node: ast.AST) -> str:
        return self.draft.of(node)

    def atom(self, node: ast.expr) -> str:
        return self.text(node) if isinstance(node, ATOMS) else f"({self.text(node)})"

    def put(self, node: ast.expr | ast.stmt, text: str, kind: str, odds: float) -> Edit:
        splice = self.draft.start(node), self.draft.end(node), text
        return Edit(node.lineno, kind, (splice,), odds)

    def wrap(self, node: ast.expr, before: str, after: str, kind: str, odds: float) -> Edit:
        start, end = self.draft.start(node), self.draft.end(node)
        if isinstance(node, ast.Tuple) and self.draft.text[start] != "(":
            before, after = f"{before}(", f"){after}"
        return Edit(node.lineno, kind, ((start, start, before), (end, end, after)), odds)

    def extend(self, node: ast.expr, ending: str, kind: str, odds: float) -> Edit:
        """`ending` is such as " + 1" or ".T"."""
        is_sum = ending[:2] in (" +", " -") and isinstance(node, ast.BinOp)
        inner, parent = not (isinstance(node, ATOMS) or is_sum), self.parents.get(node)
        outer = ending[0] == " " and (
            isinstance(parent, TIGHT)
            or (getattr(parent, "value", None) is node and isinstance(parent, ast.Subscript))
        )
        return self.wrap(
            node, "(" * (inner + outer), ")" * inner + ending + ")" * outer, kind, odds
        )

    def only(self, node: ast.expr, part: ast.expr, kind: str, odds: float) -> Edit:
        """A part in place of the whole. It stays open to edits of its own."""
        draft, parent = self.draft, self.parents.get(node)
        loose = not isinstance(part, ATOMS) and isinstance(
            parent, (*TIGHT, ast.Subscript, ast.Compare)
        )
        loose = loose or "\n" in self.text(part)
        before = draft.start(node), draft.start(part), "(" * loose
        return Edit(
            node.lineno, kind, (before, (draft.end(part), draft.end(node), ")" * loose)), odds
        )

    def swap(self, first: ast.expr, second: ast.expr, kind: str, odds: float) -> Edit:
        is_tight = isinstance(self.parents.get(first), TIGHT)
        text = self.atom if is_tight else self.text
        one, other = (
            self.put(first, text(second), kind, odds),
            self.put(second, text(first), kind, odds),
        )
        return one._replace(splices=one.splices + other.splices)

    def operator(self, left: ast.expr, right: ast.expr, sign: str, kind: str, odds: float) -> Edit:
        """Another operator between two operands, whose brackets stay."""
        start, end = self.draft.end(left), self.draft.start(right)
        gap = self.draft.text[start:end]
        start, end = end - len(gap.lstrip(") \n\\")), start + len(gap.rstrip("( \n\\"))
        line = left.end_lineno or left.lineno
        line += self.draft.text.count("\n", self.draft.end(left), start)
        return Edit(
            line,
            kind,
            ((start, end, f" {sign} " if sign.isalpha() and gap == gap.strip() else sign),),
            odds,
        )

    def _is_in_comprehension(self, node: ast.AST) -> bool:
        return any(isinstance(outer, ast.comprehension) for outer in self.around(node))
