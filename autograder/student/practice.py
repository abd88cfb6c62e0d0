"""The viva drill: `python practice.py`, `clusterlab practice`, `%practice` and the site's."""

import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from random import Random
from textwrap import fill, indent
from typing import Any, Literal

import click

from autograder.checks.release import Release
from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.tables.numbers import parse_number

PRACTICE_FILE = Path("checks", "practice.json")
#: An answer that is right to two decimals is right.
TOLERANCE = 0.00501
TRIES = 2
QUIT = ("q", "quit", "exit")
#: Shows a prompt, and returns what was typed.
Ask = Callable[[str], str]


@dataclass(frozen=True)
class Part:
    """One thing to answer in a computed question."""

    prompt: str
    kind: Literal["number", "choice", "selection"]
    #: A number, or the list of right options.
    value: Any
    options: list[str]

    @property
    def answer(self) -> str:
        return f"{round(self.value, 4):.10g}" if self.kind == "number" else ", ".join(self.value)

    @property
    def how_to_type(self) -> str:
        if self.kind == "number":
            return "a number, such as 2.5 or 5/2"
        return f"{'one' if self.kind == 'choice' else 'any'} of {', '.join(self.options)}"

    def is_right(self, typed: str) -> bool | None:
        """None if what was typed is no answer of this kind."""
        typed = typed.strip().rstrip(".!").casefold()
        if self.kind == "number":
            value = _typed_number(typed)
            return None if value is None else abs(value - self.value) <= TOLERANCE
        picked = self._picked(typed)
        if picked is None or (self.kind == "choice" and len(picked) != 1):
            return None
        return picked == set(self.value)

    def _picked(self, typed: str) -> set[str] | None:
        options = {option.casefold(): option for option in self.options}
        if typed in options:
            return {options[typed]}
        if typed == "none":
            return set()
        words = re.findall(r"[^\s,;&#()\[\]{}'\"]+", typed)
        if typed.isalpha() and set(typed) <= options.keys():
            words = list(typed)
        picked = set()
        for word in words:
            begun = [word] if word in options else [key for key in options if key.startswith(word)]
            if len(begun) == 1:
                picked.add(options[begun[0]])
            elif not re.fullmatch(r"and|only|rows?|points?", word):
                return None
        return picked or None


def _typed_number(typed: str) -> float | None:
    if typed.endswith("%"):
        typed = typed[:-1] + "/100"
    above, slash, below = typed.rpartition("=")[2].partition("/")
    top, bottom = parse_number(above), parse_number(below) if slash else 1
    return top / bottom if top is not None and bottom else None


@dataclass(frozen=True)
class Card:
    """A question to answer aloud or, if it has `parts`, one instance of a computed question."""

    id: str
    topic: str
    ask: str
    answer: str
    wrong: str
    parts: list[Part] = field(default_factory=list)
    given: str = ""
    sketch: str = ""
    picture: str = ""
    points: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Deck:
    title: str
    cards: list[Card]

    @classmethod
    def of(cls, release: Release) -> "Deck":
        stored = release.read(PRACTICE_FILE)
        try:
            cards = [c | {"parts": [Part(**part) for part in c["parts"]]} for c in stored["cards"]]
            return cls(stored["title"], [Card(**card) for card in cards])
        except (KeyError, TypeError):
            path = release.folder / PRACTICE_FILE
            raise UserError(f"{path} is damaged. Get a fresh copy of the lab.") from None

    def on(self, topic: str) -> list[Card]:
        if not self.cards:
            raise UserError(f"{self.title} has no questions to practise on.")
        if cards := [card for card in self.cards if topic.casefold() in card.topic.casefold()]:
            return cards
        topics = "; ".join(sorted({card.topic for card in self.cards}))
        raise UserError(f"No topic has {topic!r} in its name. The topics are: {topics}.")


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--count", type=click.IntRange(1), default=10, help="Questions to ask. Default: 10.")
@click.option("--topic", default="", help="Ask only about topics with this in their name.")
@click.option("--seed", type=int, help="The same number gives the same questions again.")
@click.pass_obj
def practice_py(folder: Path, count: int, topic: str, seed: int | None) -> None:
    """Practise for the viva: small problems that are checked at once, and questions to answer
    aloud. Nothing is recorded or marked."""
    try:
        drill(Deck.of(Release(folder)), folder / "output", count, topic, seed)
    except UserError as error:
        raise click.ClickException(str(error)) from None


def drill(deck: Deck, output: Path, count: int, topic: str, seed: int | None) -> None:
    """In a terminal. Each picture is saved in the folder `output`, over the one before."""

    def ask(prompt: str) -> str:
        return click.prompt(prompt, default="", show_default=False, prompt_suffix=" ")

    def show(svg: str) -> None:
        # The text is enough to answer from, so a folder that is read-only costs only the picture.
        with suppress(OSError):
            write_atomically(picture := output / "practice.svg", svg)
            click.secho(f"Picture (open it in a browser): {picture}", dim=True)

    for stream in (sys.stdin, sys.stdout):
        getattr(stream, "reconfigure", dict)(errors="replace")
    if converse(deck, ask, show, count, topic, seed):
        _say("To practise one of them, name it with --topic.")


def converse(
    deck: Deck, ask: Ask, show: Callable[[str], None], count: int, topic: str, seed: int | None
) -> list[str]:
    """Prints the drill, and returns the topics that went badly. `show` is given each picture."""
    cards = list(_in_turns(deck.on(topic), Random(seed)))[:count]
    _say(f"{deck.title}: viva practice", bold=True)
    _say("Enter alone shows the answer, and q stops. Nothing is recorded.")

    solved: list[tuple[str, bool]] = []
    with suppress(click.Abort):
        for place, card in enumerate(cards, start=1):
            click.echo()
            _say(f"Question {place} of {len(cards)}: {card.topic}", bold=True, fg="cyan")
            _say(card.ask)
            if card.parts:
                _show_data(card, show)
                rights = [_ask_part(part, ask) for part in card.parts]
                solved.append((card.topic, all(rights)))
                _explain(card, "How", warn=not all(rights))
            else:
                _read("Answer aloud, then press Enter", ask)
                _explain(card, "A good answer", warn=True)
    if solved:
        click.echo()
        right = sum(is_right for _, is_right in solved)
        _say(f"Problems right at the first try: {right} of {len(solved)}.", bold=True)
    if weak := dict.fromkeys(topic for topic, is_right in solved if not is_right):
        _say(f"Worth another look: {'; '.join(weak)}.")
    return list(weak)


def _in_turns(cards: list[Card], rng: Random) -> Iterator[Card]:
    """Problems and spoken questions alternate, and each kind of problem comes before any twice."""
    cards = rng.sample(cards, len(cards))
    kinds: dict[str, list[Card]] = {}
    for card in cards:
        if card.parts:
            kinds.setdefault(card.id, []).append(card)
    problems = [card for turn in zip_longest(*kinds.values()) for card in turn if card]
    for pair in zip_longest(problems, (card for card in cards if not card.parts)):
        yield from filter(None, pair)


def _show_data(card: Card, show: Callable[[str], None]) -> None:
    for block in filter(None, (card.given, card.sketch)):
        click.echo("\n" + indent(block, "    "))
    click.echo()
    if card.picture:
        show(card.picture)


def _ask_part(part: Part, ask: Ask) -> bool:
    """Whether the first try was right."""
    _say(part.prompt, bold=True)
    misses = 0
    while misses < TRIES and (typed := _read(">", ask)):
        verdict = part.is_right(typed)
        if verdict:
            _say("Right.", fg="green")
            return not misses
        if verdict is None:
            _say(f"Type {part.how_to_type}.", fg="yellow")
        elif (misses := misses + 1) < TRIES:
            _say("Not quite. Try once more.", fg="yellow")
    _say(f"The answer is {part.answer}.", fg="red" if misses else None)
    return False


def _explain(card: Card, heading: str, warn: bool) -> None:
    _say(f"{heading}: {card.answer}")
    if card.points:
        _say("The examiner listens for:")
    for point in card.points:
        _say(f"  - {point}", hanging="    ")
    if warn and card.wrong:
        _say(f"A common wrong answer: {card.wrong}", dim=True)


def _read(prompt: str, ask: Ask) -> str:
    typed = ask(prompt).strip()
    if typed.casefold() in QUIT:
        raise click.Abort
    return typed


def _say(text: str, hanging: str = "", **style: Any) -> None:
    width = max(20, min(88, shutil.get_terminal_size().columns - 1))
    click.secho(fill(text, width, subsequent_indent=hanging, break_on_hyphens=False), **style)
