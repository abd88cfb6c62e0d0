"""Pricing a mistake in mistakes.toml. The preview is a dry run on a copy of the course."""

import json
import re
import shutil
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

import msgspec

from autograder.course.course import Lab
from autograder.course.mistakes import Mistake
from autograder.desk.folder import OpenFolder
from autograder.errors import UserError
from autograder.files import encoding_of, write_atomically
from autograder.grading.fingerprint import lab_fingerprint
from autograder.records.register import FILE_NAME as ROSTER
from autograder.records.store import signature_of

CATALOGUE = "mistakes.toml"


@dataclass(frozen=True)
class PriceChange:
    mistake: str
    #: None goes back to the default.
    price: float | None
    never_lower: bool
    #: All that the preview depended on.
    basis: str
    #: The whole entry, if the catalogue does not have it yet.
    new: Mistake | None = None

    @property
    def title(self) -> str:
        price = "its default" if self.price is None else f"{self.price:g}"
        return f"price of {self.mistake} set to {price}"


def basis_of(lab: Lab, folder: OpenFolder) -> str:
    marks = [
        (key, entry.result.submission.edition, entry.result.score, entry.automatic, entry.penalty)
        for key, entry in folder.entries.items()
    ]
    facts = lab_fingerprint(lab, ""), signature_of(lab.course.root / ROSTER), marks
    return blake2b(msgspec.msgpack.encode(facts)).hexdigest()


def copy_with_price(lab: Lab, change: PriceChange, target: Path) -> None:
    """As much of the course as grading this lab reads."""
    root = lab.course.root
    for folder in (root / "solutions", root / "datasets", lab.public_dir):
        if folder.is_dir():
            litter = shutil.ignore_patterns("__pycache__", "output")
            shutil.copytree(folder, target / folder.relative_to(root), ignore=litter)
    with suppress(FileNotFoundError):
        shutil.copy(root / ROSTER, target)
    set_price(target / lab.secret_dir.relative_to(root), change)


def set_price(secret_dir: Path, change: PriceChange) -> None:
    path = (secret_dir / CATALOGUE).resolve()
    data = path.read_bytes() if path.exists() else b""
    text = data.decode(encoding := encoding_of(data))
    text = (
        with_entry(text, change.new)
        if change.new
        else with_price(text, change.mistake, change.price)
    )
    try:
        write_atomically(path, text.encode(encoding))
    except UnicodeError:
        write_atomically(path, text)  # In UTF-8, which has every letter.


def with_entry(text: str, new: Mistake) -> str:
    """At the end, so that all before it stays as it is."""
    names = ("id", "task", "name", "explanation", "hint", "price", "behaviour")
    lines = [f"{name} = {json.dumps(getattr(new, name), ensure_ascii=False)}" for name in names]
    line_end = "\r\n" if "\r\n" in text else "\n"
    gap = line_end * (0 if not text else 1 if text.endswith("\n") else 2)
    if _read(edited := text + gap + line_end.join(["[[mistake]]", *lines, ""])):
        return edited
    raise UserError(f"{new.id} could not be added to {CATALOGUE}. The class report has its entry.")


def with_price(text: str, mistake: str, price: float | None) -> str:
    """One line changes, so comments and layout stay. Each try is checked by reading it back."""
    wanted = _read(text) or {}
    for entry in (each for each in wanted.get("mistake", ()) if each.get("id") == mistake):
        entry.pop("price", None)
        entry |= {} if price is None else {"price": price}
    setting = "" if price is None else f"price = {price:.12g}"
    tries = [text]
    for old in re.finditer(r"(?m)^[ \t]*price[ \t]*=[ \t]*[^\s#]+", text):
        rest = text[old.end() :]
        tries.append(
            text[: old.start()] + setting + (rest if setting else re.sub(r"\A\r?\n", "", rest))
        )
    for name in re.finditer(
        rf"""(?m)^[ \t]*id[ \t]*=[ \t]*["']{re.escape(mistake)}["'].*\n""", text
    ):
        line_end = "\r\n" if name[0].endswith("\r\n") else "\n"
        tries.append(text[: name.end()] + setting + line_end + text[name.end() :])
    if edited := next((each for each in tries if _read(each) == wanted), None):
        return edited
    raise UserError(f"The price of {mistake} could not be placed in {CATALOGUE}. Type it in there.")


def _read(toml: str) -> dict[str, list[dict[str, object]]] | None:
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(toml.lstrip("\N{BYTE ORDER MARK}"))
    return None
