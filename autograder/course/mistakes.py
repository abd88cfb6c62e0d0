"""A lab's catalogue of mistakes. Each is a small edit of the master."""

import ast
from dataclasses import dataclass
from functools import cache

from autograder.course.course import Lab
from autograder.course.settings import Strict, read_toml
from autograder.errors import UserError
from autograder.records.result import Marks


class Replacement(Strict, frozen=True):
    """With lists, each old text is replaced by the new text in the same place."""

    old: str | list[str]
    new: str | list[str]

    def __post_init__(self) -> None:
        self.pairs()

    def pairs(self) -> tuple[tuple[str, str], ...]:
        old, new = ([text] if isinstance(text, str) else text for text in (self.old, self.new))
        if len(old) != len(new):
            raise ValueError("An edit needs as many new texts as old ones")
        return tuple(zip(old, new, strict=True))


class Mistake(Strict, frozen=True):
    id: str
    task: str
    name: str
    explanation: str
    hint: str
    #: The ways in which it is made.
    variant: list[Replacement] = []
    #: Or how it answers the hidden calls, as the class report gives it.
    behaviour: list[str] = []
    #: In marks. Without one, it costs what it loses in its own task, up to a limit.
    price: Marks | None = None
    #: Whether its answers can be had without the task's idea. It may then cost the whole task.
    skips_the_work: bool = False

    def __post_init__(self) -> None:
        if not (self.variant or self.behaviour):
            raise ValueError(f"The mistake {self.id} needs a `variant` or a `behaviour`")
        if self.behaviour and (self.price is None or not self.name.strip()):
            raise ValueError(
                f"The mistake {self.id} has a `behaviour`, so it needs a name and a price"
            )


class Route(Replacement, frozen=True):
    """Another right way to write a task, on which other mistakes show in it."""

    task: str


class Catalogue(Strict, frozen=True):
    mistake: list[Mistake] = []
    route: list[Route] = []
    #: For each task, expressions that do none of its work and must earn nothing.
    no_work: dict[str, list[str]] = {}
    #: Automatic mutants that behave as the master does, each with the reason why.
    equivalent: dict[str, str] = {}


@dataclass(frozen=True)
class Variant:
    label: str
    #: None for a route, and for an answer that does no work.
    mistake: str | None
    task: str
    edits: tuple[tuple[str, str], ...]

    def applied_to(self, source: str) -> str:
        """Each old text must stand once in the task's function, or else once in the file."""
        start, end = _span(source, self.task)
        if self.label.startswith("no-work/"):
            signature = _signature(source[start:end])
            return f"{source[:start]}{signature}\n    return {self.edits[0][1]}\n{source[end:]}"
        for old, new in self.edits:
            first, last = (start, end) if old in source[start:end] else (0, len(source))
            if (found := source.count(old, first, last)) != 1:
                raise UserError(f"{self.label}: {old!r} is in the master {found} times, not once")
            at = source.index(old, first, last)
            source = source[:at] + new + source[at + len(old) :]
            start += (len(new) - len(old)) * (at < start)
            end += (len(new) - len(old)) * (at < end)
        return source


def read_catalogue(lab: Lab) -> Catalogue:
    path = lab.secret_dir / "mistakes.toml"
    return read_toml(path, Catalogue) if path.is_file() else Catalogue()


def variants_in(catalogue: Catalogue) -> list[Variant]:
    variants = [
        Variant(f"{mistake.id}/{number}", mistake.id, mistake.task, edit.pairs())
        for mistake in catalogue.mistake
        for number, edit in enumerate(mistake.variant, start=1)
    ]
    for task, expressions in catalogue.no_work.items():
        for number, text in enumerate(expressions, start=1):
            variants.append(Variant(f"no-work/{task}/{number}", None, task, (("", text),)))
    return variants


def routes_in(catalogue: Catalogue) -> list[Variant]:
    routes = enumerate(catalogue.route, start=1)
    return [Variant(f"route/{n}", None, route.task, route.pairs()) for n, route in routes]


@cache
def _spans(source: str) -> dict[str, tuple[int, int]]:
    lines = source.split("\n")

    def offset(line: int) -> int:
        return sum(len(text) + 1 for text in lines[:line])

    return {
        node.name: (offset(node.lineno - 1), offset(node.end_lineno or node.lineno))
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef)
    }


def _span(source: str, function: str) -> tuple[int, int]:
    if function not in _spans(source):
        raise UserError(f"mistakes.toml: the master has no function called {function}")
    return _spans(source)[function]


def _signature(definition: str) -> str:
    node = ast.parse(definition).body[0]
    assert isinstance(node, ast.FunctionDef)
    return f"def {node.name}({ast.unparse(node.args)}):"
