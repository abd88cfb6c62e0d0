"""What the text of a loop says about whether it can end."""

import ast
import re
from dataclasses import dataclass
from functools import lru_cache

from autograder.source.statements import parse

#: With nothing but these, the same state always leads to the same next state.
STEADY_MODULES = {
    *("numpy", "pandas", "math", "collections", "itertools", "functools", "heapq", "operator"),
    *("typing", "copy", "bisect", "statistics", "dataclasses", "matplotlib", "__future__"),
}
UNSTEADY_NAMES = {
    *("random", "sample", "now", "today", "datetime64", "Timestamp", "to_datetime"),
    *("open", "next", "__next__", "send", "eval", "exec", "__import__"),
}
#: Tests that hold for as long as a list has work in it.
HAS_WORK = re.compile(r"(?:len\()?(\w+)\)?(?: (?:>|>=|!=) (?:0|1|\[\]))?|\w+ <=? len\((\w+)\)")
SPINS = re.compile(r"while (True|1):\s+(pass|continue)")
EXITS = (ast.Break, ast.Return, ast.Raise, ast.Yield, ast.YieldFrom)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)


@dataclass(frozen=True)
class Loop:
    lines: range
    #: Whether it can never end once it begins a round just as it began an earlier one.
    repeats: bool
    #: Names that it only adds to, and so cannot depend on.
    tallies: frozenset[str]
    #: The list that it works through, if the end of that is its only way out.
    work_list: str | None
    #: Whether it is `while True: pass`, of which Python 3.11 reports no step.
    spins: bool


@lru_cache(maxsize=1)
def loops_in(source: str) -> dict[int, Loop]:
    """Those whose endlessness can be shown, by their first lines."""
    nodes = [node for top in parse(source, "")[0] for node in ast.walk(top)]
    is_steady = all(map(_is_steady, nodes))
    loops = {}
    for node in nodes:
        if isinstance(node, ast.While | ast.For):
            inside = list(ast.walk(node))
            # Since Python 3.12, each round of a comprehension looks like a visit to its line.
            is_plain = not any(
                isinstance(each, COMPREHENSIONS) and each.lineno == node.lineno for each in inside
            )
            loop = Loop(
                range(node.lineno, (node.body[-1].end_lineno or 0) + 1),
                is_steady and is_plain and isinstance(node, ast.While),
                _tallies(inside),
                None if any(isinstance(each, EXITS) for each in inside) else _work_list(node),
                bool(SPINS.fullmatch(ast.unparse(node))),
            )
            if loop.repeats or loop.work_list or loop.spins:
                loops[node.lineno] = loop
    return loops


def _is_steady(node: ast.AST) -> bool:
    match node:
        case ast.Import(names):
            return all(alias.name in STEADY_MODULES or _draws(alias.name) for alias in names)
        case ast.ImportFrom(module, names):
            return module in STEADY_MODULES and not UNSTEADY_NAMES & {each.name for each in names}
        case ast.Name(name) | ast.Attribute(attr=name):
            return name not in UNSTEADY_NAMES
    return not isinstance(node, ast.Yield | ast.YieldFrom | ast.Nonlocal | ast.Global)


def _draws(module: str) -> bool:
    return module.startswith("matplotlib.")


def _tallies(inside: list[ast.AST]) -> frozenset[str]:
    added_to = set()
    for node in inside:
        match node:
            case ast.AugAssign(ast.Name() as name, ast.Add()) | ast.Expr(
                ast.Call(ast.Attribute(ast.Name() as name, "append"))
            ):
                added_to.add(name)
    used = {node.id for node in inside if isinstance(node, ast.Name) and node not in added_to}
    return frozenset({name.id for name in added_to} - used)


def _work_list(loop: ast.While | ast.For) -> str | None:
    if isinstance(loop, ast.For):
        return getattr(loop.iter, "id", None)
    found = HAS_WORK.fullmatch(ast.unparse(loop.test))
    return found and (found[1] or found[2])
