"""Finding a course and its labs."""

from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from inspect import signature
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from msgspec.structs import replace

from autograder.course.settings import CourseSettings, LabSettings, read_toml
from autograder.errors import UserError
from autograder.files import load_module, text_of
from autograder.records.result import Scheme
from autograder.sandbox import USUAL_PACKAGES

if TYPE_CHECKING:
    from autograder.course.task import Task

MARKS_FOR_A_TASK, VIVA_MARKS = 10.0, 10.0
SETTINGS = Path("solutions", "course.toml")
TABLE_SUFFIXES = (".arff", ".csv", ".tsv")


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def builtin(cls) -> "Course":
        package = Path(__file__).resolve().parents[1]
        installed = package / "builtin"
        return cls(installed if installed.is_dir() else package.parent)

    @classmethod
    def find(cls, folder: Path | None = None) -> "Course":
        """The course in `folder`, else the one we are inside, else the built-in one."""
        if folder is not None:
            if not (folder / SETTINGS).is_file():
                raise UserError(f"{folder} is not a course: it has no {SETTINGS.as_posix()}.")
            return cls(folder.resolve())
        for parent in (Path.cwd(), *Path.cwd().parents):
            if (parent / SETTINGS).is_file():
                return cls(parent)
        return cls.builtin()

    @cached_property
    def is_builtin(self) -> bool:
        return self == self.builtin()

    def __str__(self) -> str:
        return "the built-in course" if self.is_builtin else f"the course in {self.root}"

    @cached_property
    def settings(self) -> CourseSettings:
        return read_toml(self.root / SETTINGS, CourseSettings)

    @property
    def secret(self) -> str:
        return self.settings.secret

    @cached_property
    def labs(self) -> list["Lab"]:
        found = (self.root.glob(f"solutions/[0-9]*_*/{name}") for name in ("tasks.py", "lab.toml"))
        return [Lab(self, name) for name in sorted({p.parent.name for each in found for p in each})]

    def lab(self, name: str) -> "Lab":
        wanted = name.lower().replace("-", "_").removesuffix(".py")
        for lab in self.labs:
            if wanted in (lab.name, lab.folder):
                return lab
        names = ", ".join(lab.name for lab in self.labs)
        raise UserError(f"There is no lab called {name!r}. The labs are: {names}.")

    def table_file(self, name: str) -> Path:
        folder = self.root / "datasets"
        wanted = [f"{name}{suffix}".lower() for suffix in TABLE_SUFFIXES]
        files = [file for file in sorted(folder.glob("*")) if file.name.lower() in wanted]
        if not files:
            raise UserError(f"{folder} has no table called {name} ({', '.join(TABLE_SUFFIXES)}).")
        if len(files) > 1:
            names = " and ".join(file.name for file in files)
            raise UserError(f"{folder} has both {names}. Keep only the one that you mean.")
        return files[0]


@dataclass(frozen=True)
class Lab:
    course: Course
    #: Such as "04_dbscan".
    folder: str

    def __reduce__(self) -> tuple[type["Lab"], tuple[Course, str]]:
        """A loaded master cannot be pickled, so another process gets the lab afresh."""
        return Lab, (Course(self.course.root), self.folder)

    @property
    def name(self) -> str:
        return self.folder.partition("_")[2]

    @property
    def public_dir(self) -> Path:
        return self.course.root / "assignments" / self.folder

    @property
    def secret_dir(self) -> Path:
        return self.course.root / "solutions" / self.folder

    @property
    def master_path(self) -> Path:
        return self.secret_dir / f"{self.name}.py"

    @cached_property
    def master_source(self) -> str:
        return text_of(self.master_path)

    @cached_property
    def master(self) -> ModuleType:
        return load_module(self.master_path)

    @cached_property
    def settings(self) -> LabSettings:
        """What lab.toml says, if there is one, and defaults for the rest."""
        path = self.secret_dir / "lab.toml"
        given = read_toml(path, LabSettings) if path.is_file() else LabSettings()
        return replace(
            given,
            title=given.title or self.name.replace("_", " ").capitalize(),
            marks=given.marks or dict.fromkeys(self.tasks, MARKS_FOR_A_TASK),
        )

    @cached_property
    def tasks(self) -> dict[str, "Task"]:
        from autograder.course.task import Task

        path = self.secret_dir / "tasks.py"
        tasks = getattr(load_module(path), "TASKS", None)
        if not (isinstance(tasks, dict) and {Task} == set(map(type, tasks.values()))):
            raise UserError(f'{path} needs TASKS = {{"a function\'s name": Task(example=...)}}.')
        return tasks

    @property
    def viva_marks(self) -> float:
        if self.settings.viva_marks is not None:
            return self.settings.viva_marks
        # Every lab of 0.1 had these files, and a viva that its typed marks belong to.
        files = "lab.toml", "test_hidden.py", self.public_dir / "checks" / "forms.py"
        is_whole = all((self.secret_dir / file).is_file() for file in files)
        return VIVA_MARKS if is_whole or (self.secret_dir / "viva.toml").is_file() else 0

    @cached_property
    def marks(self) -> dict[str, float]:
        """The tasks in their order, and what each is worth."""
        marks = {task: worth for task, worth in self.settings.marks.items() if worth > 0}
        if not marks:
            raise UserError(f"{self.secret_dir / 'lab.toml'}: no task has any marks.")
        return marks

    @cached_property
    def parameters(self) -> dict[str, list[str]]:
        """Of each task that has marks."""
        return {task: list(signature(getattr(self.master, task)).parameters) for task in self.marks}

    @cached_property
    def packages(self) -> list[str]:
        """What students may import besides the standard library."""
        for name in self.settings.extra_packages:
            if not (name.isidentifier() and find_spec(name)):
                raise UserError(
                    f"{self.secret_dir / 'lab.toml'}: extra_packages has {name!r}, which cannot be "
                    "imported here. Install it, and name it as `import` does, such as sklearn."
                )
        return list(dict.fromkeys([*USUAL_PACKAGES, *self.settings.extra_packages]))

    @cached_property
    def scheme(self) -> Scheme:
        settings = self.settings
        return Scheme(
            self.name,
            settings.title,
            self.marks,
            settings.written.for_results(),
            self.viva_marks,
            settings.weights,
            self.course.is_builtin,
        )
