"""The form of a tree written as Newick text, such as `(1:4,(0:1,2:1):3);`."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from autograder.checks.forms import MAX_SHOWN, Args, Fault, Form, Misfit, brief, count, kind_of
from autograder.tables.text import rows_in_words

#: Six decimals, whether it is the lengths or the heights that were rounded or cut off.
LENGTH_TOLERANCE = 1.1e-6
#: A tree of 60 rows takes about 3,000.
MAX_CHARACTERS = 100_000
#: A comment, a quoted name, a bare name or number, or any other single sign.
TOKEN = re.compile(r"\[[^\[\]]*\]|'[^']*'|[^\s\[\]():;,']+|\S")
NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")

Rows = tuple[int, ...]


@dataclass
class Node:
    parent: int | None
    children: int = 0
    name: str | None = None
    length: float | None = None


@dataclass
class Tree:
    #: For each node but the root, by the rows under it: the length of the branch above it.
    branches: dict[Rows, float | None] = field(default_factory=dict)
    #: What is amiss at the two ends of the text.
    ends: list[str] = field(default_factory=list)


class Newick(Form):
    """For a task whose first argument is `Z`. A fault's aspect is "lengths" or "ends"."""

    def read(self, value: Any, args: Args) -> Tree:
        if not isinstance(value, str):
            raise Misfit(f"It should return a string, but it returned {kind_of(value)}.")
        nodes, is_ended = parse(value)
        tree = Tree()
        if not is_ended:
            tree.ends.append("The text should end with a semicolon.")
        if nodes[0].children == 1:
            tree.ends.append("There is one pair of brackets too many round the whole tree.")
            nodes[0].children = 2
        under = _rows_under(nodes, leaves=len(args[0]) + 1)
        for node, rows in zip(nodes, under, strict=True):
            if rows != under[0]:
                tree.branches[rows] = node.length
            elif node.length:
                tree.ends.append("The root has no parent, so it should have no length.")
        return tree

    def faults(self, got: Tree, valid: Tree, args: Args) -> Iterator[Fault]:
        if missing := [rows for rows in valid.branches if rows not in got.branches]:
            rows = min(missing, key=len)
            yield Fault(f"No pair of brackets holds just {rows_in_words(rows)}.", None, rows)
        elif extra := [rows for rows in got.branches if rows not in valid.branches]:
            yield Fault(f"No merge holds just {rows_in_words(extra[0])}.", None, extra[0])
        for rows in sorted(valid.branches.keys() & got.branches.keys(), key=lambda r: (len(r), r)):
            given, length = got.branches[rows], valid.branches[rows]
            if not _same_length(given, length):
                should = "have none" if length is None else f"be {_decimals(length)}"
                has = "no length" if given is None else f"the length {_decimals(given)}"
                message = (
                    f"The branch above {rows_in_words(rows)} has {has}, but it should {should}."
                )
                yield Fault(message, "lengths", rows)
                break
        if got.ends != valid.ends:
            yield Fault([*got.ends, *valid.ends][0], "ends")

    def show(self, value: Any) -> str:
        is_short_text = isinstance(value, str) and 0 < len(value) <= MAX_SHOWN
        return value if is_short_text else super().show(value)


def parse(text: str) -> tuple[list[Node], bool]:
    """The nodes, each after its parent, and whether a semicolon ends the text."""
    if len(text) > MAX_CHARACTERS:
        raise Misfit(f"It has over {MAX_CHARACTERS:,} characters, far more than this tree needs.")
    tokens = (t for t in TOKEN.finditer(text) if len(t[0]) == 1 or not t[0].startswith("["))
    nodes, at = [Node(None)], 0
    for token in tokens:
        node, word = nodes[at], token[0]
        is_bare = node.name is None and node.length is None
        if word == "(" and is_bare and not node.children:
            at = _add_child(nodes, at)
        elif word == "," and node.parent is not None:
            at = _add_child(nodes, node.parent)
        elif word == ")" and node.parent is not None:
            at = node.parent
        elif word == ":" and node.length is None:
            node.length = _length(next(tokens, None), token)
        elif word == ";" and at == 0:
            if extra := next(tokens, None):
                raise _unreadable(extra, "Nothing may follow the semicolon")
            return nodes, True
        elif is_bare and word not in "()[]:;,'":
            node.name = word.strip("'")
        else:
            raise _unreadable(token, f"Newick text cannot have {brief(word)} here")
    if at != 0:
        raise Misfit("A bracket is opened and never closed.")
    return nodes, False


def _add_child(nodes: list[Node], parent: int) -> int:
    nodes[parent].children += 1
    nodes.append(Node(parent))
    return len(nodes) - 1


def _length(token: re.Match[str] | None, colon: re.Match[str]) -> float:
    if not (token and NUMBER.fullmatch(token[0])):
        raise _unreadable(token or colon, "A plain number should follow each colon")
    return float(token[0])


def _unreadable(token: re.Match[str], problem: str) -> Misfit:
    around = token.string[max(token.start() - 15, 0) : token.start() + 25]
    return Misfit(f"{problem}: see character {token.start()}, in {around!r}.")


def _rows_under(nodes: list[Node], leaves: int) -> list[Rows]:
    """Each row must be one leaf, and each bracket must branch: that bounds the work here."""
    under: list[list[int]] = [[] if node.children else [_row(node, leaves)] for node in nodes]
    named = [row for rows in under for row in rows]
    for row in range(leaves):
        if (times := named.count(row)) != 1:
            raise Misfit(f"Row {row} should be a leaf once, not {count(times, 'time')}.")
    for node, rows in zip(reversed(nodes), reversed(under), strict=True):
        if node.children == 1:
            raise Misfit("A pair of brackets holds one child, but every merge has two.")
        if node.parent is not None:
            under[node.parent] += rows
    return [tuple(sorted(rows)) for rows in under]


def _row(leaf: Node, leaves: int) -> int:
    name = leaf.name or ""
    number = float(name) if NUMBER.fullmatch(name) else math.nan
    if not (number.is_integer() and 0 <= number < leaves):
        called = f"is called {brief(name)}" if name else "has no name"
        raise Misfit(f"Each leaf should be a row number from 0 to {leaves - 1}, but one {called}.")
    return int(number)


def _same_length(given: float | None, length: float | None) -> bool:
    if given is None or length is None:
        return given is length
    return math.isclose(given, length, abs_tol=LENGTH_TOLERANCE)


def _decimals(length: float) -> str:
    return f"{round(length, 7):.14g}"
