"""The TOML files that an instructor edits."""

import tomllib
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from autograder.errors import UserError
from autograder.files import text_of
from autograder.records.result import FORMAT, Marks, Weights, Written

Settings = TypeVar("Settings")
#: The passage, or passages, of a handout that teach what is examined.
Quotations = str | list[str]


class Strict(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """A misspelt key is an error, since ignoring it could change marks."""


class CourseSettings(Strict, frozen=True):
    secret: Annotated[str, msgspec.Meta(min_length=1)]
    format: Annotated[int, msgspec.Meta(le=FORMAT)] = FORMAT
    #: The version of clusterlab whose labs the course has. 0.1 did not say.
    kit: str = ""
    #: Labs that the class does not do, so that no later one may count on their handouts.
    labs_not_set: list[str] = []


class LimitSettings(Strict, frozen=True):
    cpu_seconds: Annotated[float, msgspec.Meta(ge=0.1, le=600)] = 5
    memory_mb: Annotated[int, msgspec.Meta(ge=64, le=65_536)] = 512


class RubricPoint(Strict, frozen=True):
    point: str
    taught: Quotations = ""


class WrittenSettings(Strict, frozen=True):
    question: str = ""
    points: list[str | RubricPoint] = msgspec.field(default=[], name="rubric")
    marks: Marks = 0

    @property
    def rubric(self) -> list[str]:
        return [each if isinstance(each, str) else each.point for each in self.points]

    def for_results(self) -> Written:
        return Written(self.question, self.rubric, self.marks)


class LabSettings(Strict, frozen=True):
    title: str = ""
    #: A task that has no marks is left out of the lab.
    marks: dict[str, Marks] = {}
    #: The files in datasets/ that the lab uses, without their extensions.
    tables: list[str] = []
    #: What students may import besides numpy, pandas and the standard library.
    extra_packages: list[str] = []
    #: For a task, the dotted names in other packages that would do its work.
    libraries: dict[str, list[str]] = {}
    limits: LimitSettings = LimitSettings()
    written: WrittenSettings = msgspec.field(default_factory=WrittenSettings)
    viva_marks: Marks | None = None
    weights: Weights = msgspec.field(default_factory=Weights)


def read_toml(path: Path, kind: type[Settings]) -> Settings:
    try:
        return msgspec.convert(tomllib.loads(text_of(path)), kind)
    except FileNotFoundError:
        raise UserError(f"{path} is missing.") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise UserError(f"{path}: {error}") from None
