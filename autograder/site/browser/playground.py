"""Runs a lab's checks/playground.py: pictures that the student's own functions drive.

A playground is a function that is run afresh after every change. See docs/site.md.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property, partial
from html import escape
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from autograder.checks.experiment import Experiment
from autograder.checks.release import Release
from autograder.errors import UserError
from autograder.files import load_module
from autograder.site.browser.board import Board
from autograder.site.browser.curve import curve
from autograder.site.browser.live_functions import LiveFunctions, NoAnswer
from autograder.site.browser.transcript import prose

PLAYGROUND_FILE = Path("checks", "playground.py")
Playground = Callable[["Page"], None]


def playgrounds_in(folder: Path) -> list[Playground]:
    if not (file := folder / PLAYGROUND_FILE).is_file():
        return []
    found = getattr(load_module(file), "PLAYGROUNDS", None)
    if not isinstance(found, list) or not all(map(inspect.isfunction, found)):
        raise UserError(f"{file} needs PLAYGROUNDS, a list of functions.")
    return found


class Page:
    """What a playground is given. Each control returns the value that it has now."""

    def __init__(
        self, lab: Experiment, mine: SimpleNamespace, state: dict[str, Any], events: list[Any]
    ) -> None:
        self.tables, self.data, self.mine = lab.tables, lab.data, mine
        self._values = state.get("values", {})
        self._values |= {event["control"]: event["value"] for event in events if "value" in event}
        self._board, self._events = Board(**state.get("board", {})), events
        self._controls: list[str] = []
        self._pictures: list[str] = []
        self._words: list[str] = []
        self._drawn_board = ""

    def slider(self, label: str, low: float, high: float, start: float, step: float = 1) -> Any:
        value = min(max(float(self._values.get(label, start)), low), high)
        name = escape(label)
        self._controls.append(
            f'<div class="slider"><label><span>{name}</span> <input type="range" name="{name}" '
            f'min="{low:.10g}" max="{high:.10g}" step="{step:.10g}" value="{value:.10g}"></label>'
            f'<span class="value">{value:.4g}</span>'
            f'<button type="button" data-step="-1" aria-label="Lower {name}">&minus;</button>'
            f'<button type="button" data-step="1" aria-label="Raise {name}">+</button></div>'
        )
        return round(value) if isinstance(step, int) else value

    def choice(self, label: str, options: Sequence[str]) -> str:
        value = self._values[label] if self._values.get(label) in options else options[0]
        listed = "".join(
            f"<option{' selected' * (option == value)}>{escape(option)}</option>"
            for option in options
        )
        name = escape(label)
        self._controls.append(f'<label>{name} <select name="{name}">{listed}</select></label>')
        return value

    def points(self, clouds: Mapping[str, Any], fewest: int = 2) -> np.ndarray:
        """Points in two columns, which the student can change. They begin as one of `clouds`."""
        cloud = self.choice("Points", list(clouds)) if len(clouds) > 1 else next(iter(clouds))
        if cloud != self._board.cloud:
            self._board.begin(cloud, clouds[cloud])
        for event in self._events:
            if event.get("do") == "reset":
                self._board.begin(cloud, clouds[cloud])
            self._board.apply(event, fewest)
        return np.array(self._board.points)

    @property
    def chosen(self) -> int:
        """The row that was last touched."""
        return self._board.chosen

    def plot(self, title: str, **marks: Any) -> None:
        """Draws the `points`, with the options of `Board.draw`."""
        self._drawn_board = self._board.draw(title, **marks)

    def show(self, svg: str) -> None:
        self._pictures.append(f"<figure>{svg}</figure>")

    def curve(self, title: str, values: Any, level: float) -> None:
        self.show(curve(title, values, level))

    def say(self, text: str) -> None:
        self._words.append(prose(text))

    def drawn_by(self, playground: Playground) -> dict[str, Any]:
        try:
            playground(self)
        except NoAnswer as lack:
            self._words.append(f'<div class="note warn">{prose(str(lack))}</div>')
        except Exception as error:
            # A wrong answer of the right form may still be one that nothing can be drawn from.
            said = f"This cannot be drawn ({type(error).__name__}: {error}). Run the self-check."
            self._words.append(f'<div class="note bad"><p>{escape(said)}</p></div>')
        if self._board.points and not self._drawn_board:
            self.plot("The points")
        return {
            "state": {"values": self._values, "board": asdict(self._board)},
            "controls": "".join(self._controls),
            "board": self._drawn_board,
            "chosen": self._board.in_words() if self._board.points else "",
            "pictures": "".join(self._pictures),
            "words": "".join(self._words),
        }


class Playgrounds:
    def __init__(self, release: Release) -> None:
        self.release, self.lab = release, Experiment(str(release.folder / "experiment.py"))
        self.own: LiveFunctions | None = None

    @cached_property
    def all(self) -> list[Playground]:
        return playgrounds_in(self.release.folder)

    def draw(
        self, number: int, source: str, state: dict[str, Any], events: list[Any]
    ) -> dict[str, Any]:
        """The page keeps `state`, so a restart of Python loses no point and no setting."""
        if self.own is None or self.own.source != source:
            if self.own:
                self.own.close()
            self.own = LiveFunctions(self.release, source)
        tasks = [*self.release.lab["marks"], *self.release.lab["left_out"]]
        mine = SimpleNamespace(**{task: partial(self.own.call, task) for task in tasks})
        return Page(self.lab, mine, state, events).drawn_by(self.all[number])
