"""The rule: a command replaces only what it wrote, and nobody has changed since.

`.OWNER.written` records each file's checksum when a run ends. During the run, each checksum is
added to `.OWNER.writing` before its file is written, so a killed run's files are known too.
"""

import json
import os
import shutil
import stat
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec

from autograder.errors import UserError
from autograder.files import as_bytes, remove_file, replace_file, stays_inside, write_atomically
from autograder.tables.text import first_few, one_line

KEPT = "clusterlab-kept"
MOST_NAMED = 10
NOT_A_FILE = "not a file"
Tell = Callable[[str], None]


class Manifest(msgspec.Struct):
    lab: str
    #: Checksums, by path inside the folder, with forward slashes.
    files: dict[str, str]
    #: For some files, a checksum of what each was made from.
    made_from: dict[str, str] = {}


class Recipe(NamedTuple):
    """Content that is not made if the file on disk was made from the same."""

    made_from: bytes
    make: Callable[[], str]


@dataclass
class Outputs:
    """The files that one command keeps in a folder, for one run: `check`, then `write`."""

    root: Path
    owner: str
    lab: str = ""
    #: Files that a version without records may have written. They count only if there is none.
    earlier: Callable[[], Iterable[str]] = tuple
    #: Files that people open and save in the ordinary way. A change to them stops nothing.
    often_saved: tuple[str, ...] = ()
    #: Where copies of those two kinds go, if not in the folder.
    keep_in: Path | None = None

    def __post_init__(self) -> None:
        self._record = self.root / f".{self.owner}.written"
        self._journal = self.root / f".{self.owner}.writing"

    @property
    def has_record(self) -> bool:
        """Whether the command has begun to write here before."""
        return self._record.is_file() or self._journal.is_file()

    def recorded_lab(self) -> str:
        return next((record.lab for record in _read(self._record) + _read(self._journal)), "")

    def replace(self, files: Mapping[str, str | bytes], tell: Tell) -> None:
        self.check(files, files)
        self.write(files.items(), tell)

    def check(self, names: Iterable[str], contents: Mapping[str, str | bytes] = {}) -> None:
        """Changes nothing. Refuses if writing these files would lose anything of a person's."""
        finished = _read(self._record)
        records = finished + _read(self._journal)
        self._finished = finished[0] if finished else Manifest("", {})
        earlier = set() if finished else set(filter(stays_inside, self.earlier()))
        # On macOS and Windows, `Li.html` and `li.html` are one file.
        ours = defaultdict(list)
        for record in records:
            for name, checksum in record.files.items():
                ours[name.casefold()].append(checksum)

        self._wanted, self._on_disk, self._doubtful = set(names), dict[str, str](), set[str]()
        unwanted = {name for record in records for name in record.files} - self._wanted
        changed, foreign, root = list[str](), list[str](), str(self.root)
        for name in sorted(self._wanted | earlier | set(filter(stays_inside, unwanted))):
            if (found := _checksum_of(f"{root}/{name}")) is None:
                continue
            known = ours.get(name.casefold(), ())
            if found in known or (name in contents and found == _checksum(contents[name])):
                self._on_disk[name] = found
            elif found != NOT_A_FILE and (name in earlier or (known and name in self.often_saved)):
                self._on_disk[name] = found
                self._doubtful.add(name)
            elif name in self._wanted:
                (changed if known else foreign).append(name)
        if changed or foreign:
            raise UserError(self._refusal(changed, foreign))

    def write(self, files: Iterable[tuple[str, str | bytes | Recipe]], tell: Tell) -> None:
        """Writes files that `check` has passed, one at a time, and removes those not wanted now."""
        written, copies = {}, Copies(self.root, self.keep_in or self.root)
        made_from, last = {}, self._finished
        twins = {name.casefold(): name for name in self._wanted}
        with ExitStack() as stack:
            stack.callback(copies.report, tell)
            for name in self._on_disk.keys() - self._wanted:
                if name in self._doubtful:
                    copies.keep(name)
                remove_file(self.root, name)
                if (twin := twins.get(name.casefold())) and not (self.root / twin).exists():
                    self._on_disk.pop(twin, None)
                    self._doubtful.discard(twin)
            journal: BinaryIO | None = None
            for name, content in files:
                assert name in self._wanted, name
                if isinstance(content, Recipe):
                    made_from[name] = _checksum(content.made_from)
                    is_as_left = last.files.get(name) == self._on_disk.get(name, "")
                    if is_as_left and last.made_from.get(name) == made_from[name]:
                        written[name] = last.files[name]
                        continue
                    content = content.make()
                data = as_bytes(content)
                checksum = written[name] = _checksum(data)
                if checksum == self._on_disk.get(name):
                    continue
                if name in self._doubtful:
                    copies.keep(name)
                if journal is None:
                    self.root.mkdir(parents=True, exist_ok=True)
                    journal = stack.enter_context(self._journal.open("ab"))
                # The line end comes first, to close a line that a kill cut short.
                journal.write(b"\n" + self._line({name: checksum}))
                journal.flush()
                replace_file(self.root / name, data)
        write_atomically(self._record, self._line(written, made_from))
        self._journal.unlink(missing_ok=True)

    def covers(self, name: str) -> bool:
        """After `check`: whether this file will be written or removed."""
        return name in self._wanted or name in self._on_disk

    def disown(self) -> None:
        """From now on, the files are the person's."""
        self._record.unlink(missing_ok=True)

    def _line(self, files: dict[str, str], made_from: Mapping[str, str] = {}) -> bytes:
        # Unlike msgspec, json takes the names that are not valid Unicode.
        line = {"lab": self.lab, "files": files} | ({"made_from": made_from} if made_from else {})
        return json.dumps(line, sort_keys=True).encode()

    def _refusal(self, changed: list[str], foreign: list[str]) -> str:
        lines = [f"Nothing was written, as someone's work in {self.root} would be lost."]
        if changed:
            lines.append(f"  Changed since it was written: {first_few(changed, MOST_NAMED)}")
        if foreign:
            lines.append(f"  Not written by this command: {first_few(foreign, MOST_NAMED)}")
        them = "them" if len(changed + foreign) > 1 else "it"
        lines.append(f"Move, rename or delete {them} and run this again, or write somewhere else.")
        return "\n".join(map(one_line, lines))


@dataclass
class Copies:
    """Files that are replaced although a person may have typed in them."""

    root: Path
    home: Path
    names: list[str] = field(default_factory=list)

    @cached_property
    def folder(self) -> Path:
        folders = (self.home / KEPT / f"{date.today()}-{number}" for number in count(1))
        return next(folder for folder in folders if not folder.exists())

    def keep(self, name: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(self.root / name, self.folder / name)
        self.names.append(name)

    def report(self, tell: Tell) -> None:
        if self.names:
            names = one_line(first_few(self.names, 3))
            tell(f"In case you typed in {names}, what was there is kept in {self.folder}.")


def _read(path: Path) -> list[Manifest]:
    """One record a line. A damaged one counts as absent, which never loses a file."""
    records = []
    with suppress(FileNotFoundError, NotADirectoryError):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, msgspec.ValidationError):
                records.append(msgspec.convert(json.loads(line), Manifest))
    return records


def _checksum(content: str | bytes) -> str:
    """It has to notice edits, not forgeries, in thousands of pages on every run."""
    data = as_bytes(content)
    return f"{len(data)}:{zlib.crc32(data):08x}"


def _checksum_of(path: str) -> str | None:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return NOT_A_FILE
        with open(path, "rb", buffering=0) as file:
            return _checksum(file.read())
    except FileNotFoundError:
        return None
    except NotADirectoryError:
        return NOT_A_FILE
