"""The sheets that were dealt, kept with the results so that the desk shows what the paper does."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

import msgspec

from autograder.course.course import Lab
from autograder.course.places import require_place_for_secrets
from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.records.store import DESK_FOLDER, Store
from autograder.viva.items import Item


@dataclass
class DealtSheet:
    items: list[Item]
    sitting: int
    #: The edition of the code that it asks about.
    code: str

    @cached_property
    def name(self) -> str:
        """Ticks are kept under this name, so they never land on other questions."""
        return blake2b(msgspec.json.encode(self.items), digest_size=10).hexdigest()


@dataclass(frozen=True)
class SheetShelf:
    """A sheet that is missing or damaged counts as not dealt."""

    store: Store

    @property
    def _folder(self) -> Path:
        return self.store.root / DESK_FOLDER / "sheets"

    def may_hold_answers(self, lab: Lab) -> bool:
        with suppress(UserError):
            require_place_for_secrets(self.store.root, lab.course)
            return self.store.is_writable
        return False

    def put(self, sheet: DealtSheet) -> None:
        write_atomically(self._folder / f"{sheet.name}.json", msgspec.json.encode(sheet))

    def get(self, name: str) -> DealtSheet | None:
        with suppress(FileNotFoundError, msgspec.DecodeError, UnicodeError):
            if re.fullmatch("[0-9a-f]{20}", name):
                data = (self._folder / f"{name}.json").read_bytes()
                return msgspec.json.decode(data, type=DealtSheet)
        return None

    def latest(self) -> dict[str, str]:
        """The name of each student's sheet."""
        with suppress(FileNotFoundError, msgspec.DecodeError, UnicodeError):
            data = (self._folder / "latest.json").read_bytes()
            return msgspec.json.decode(data, type=dict[str, str])
        return {}

    def deal(self, sheets: Mapping[str, DealtSheet]) -> None:
        for sheet in sheets.values():
            self.put(sheet)
        names = self.latest() | {student: sheet.name for student, sheet in sheets.items()}
        write_atomically(self._folder / "latest.json", msgspec.json.encode(names))
