"""The folder that `grade` writes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout

from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.records.result import FORMAT, Result, Scheme

OWN_FILES = ("grades.csv", "late.json", "marks.csv", "report.html", ".roster.csv", "scheme.json")
Stored = TypeVar("Stored", Result, Scheme)


class DamagedFile(UserError):
    pass


class Versioned(msgspec.Struct):
    format: int


@dataclass(frozen=True)
class Store:
    root: Path

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The system drops the lock if this process dies."""
        self.root.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.root / ".lock", timeout=0):
                for folder in ("", "results", "feedback"):
                    for unfinished in (self.root / folder).glob(".[0-9]*.part"):
                        unfinished.unlink()
                yield
        except Timeout:
            raise UserError(
                f"Another clusterlab run is writing to {self.root}. Try again when it has finished."
            ) from None

    @property
    def has_scheme(self) -> bool:
        return (self.root / "scheme.json").is_file()

    def scheme(self) -> Scheme:
        if not self.has_scheme:
            raise UserError(f"{self.root} is not a folder that `clusterlab grade` wrote.")
        return _read(self.root / "scheme.json", Scheme)

    def save_scheme(self, scheme: Scheme) -> None:
        _write(self.root / "scheme.json", scheme)

    @property
    def roster(self) -> Path:
        """A copy of the last roster that was given."""
        return self.root / ".roster.csv"

    def students(self) -> list[str]:
        return _stems(self.root / "results")

    def result(self, student: str) -> Result:
        return _read(self._path(student), Result)

    def results(self) -> list[Result]:
        return [self.result(student) for student in self.students()]

    def save(self, result: Result) -> None:
        _write(self._path(result.student), result)

    def set_aside(self, student: str) -> None:
        """Take a student out of the class, and keep their result."""
        (self.root / "set-aside").mkdir(exist_ok=True)
        self._path(student).replace(self.root / "set-aside" / f"{student}.json")
        (self.root / "feedback" / f"{student}.html").unlink(missing_ok=True)

    def students_set_aside(self) -> list[str]:
        return _stems(self.root / "set-aside")

    def _path(self, student: str) -> Path:
        return self.root / "results" / f"{student}.json"


def belongs_to_a_store(file: Path) -> bool:
    file = file.resolve()
    if file.parent.name in ("results", "feedback", "set-aside"):
        return Store(file.parents[1]).has_scheme
    return file.name.lower() in OWN_FILES and Store(file.parent).has_scheme


def _stems(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("[!.]*.json"))


def _read(path: Path, kind: type[Stored]) -> Stored:
    data = path.read_bytes()
    try:
        if msgspec.json.decode(data, type=Versioned).format > FORMAT:
            raise UserError(f"{path} was written by a newer clusterlab. Upgrade to open it.")
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise DamagedFile(f"{path} is damaged ({error}). Run `clusterlab grade` again.") from None


def _write(path: Path, record: Result | Scheme) -> None:
    write_atomically(path, msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n")
