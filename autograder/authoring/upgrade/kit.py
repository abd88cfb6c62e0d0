"""Which kit a course has, and the pristine copy against which its edits are found."""

import re
import zipfile
from pathlib import Path
from typing import NamedTuple

from autograder import __version__
from autograder.authoring.upgrade.layout import Files, read_course, sources
from autograder.course.course import SETTINGS, Course
from autograder.course.settings import CourseSettings, read_toml
from autograder.errors import UserError
from autograder.files import ZIP_ERRORS

#: It holds masters. Outside the course's three folders, no release or export can pick it up.
STATE = ".clusterlab"
BASE = f"{STATE}/kit.zip"
#: The one release that recorded neither its version nor a copy.
FIRST = "0.1.0"


class Kit(NamedTuple):
    version: str
    files: Files


def current_kit() -> Kit:
    return Kit(__version__, read_course(Course.builtin().root))


def first_kit_file() -> Path:
    """Beside the built-in course, since exports copy the engine's own folders."""
    return Course.builtin().root / "kits" / f"{FIRST}.zip"


def version_of(course: Course) -> str:
    return read_toml(course.root / SETTINGS, CourseSettings).kit or FIRST


def base_of(course: Course, new: Kit) -> Kit:
    """The kit's files as the course last took them in."""
    version = version_of(course)
    _require_not_newer(course, version, new)
    if (course.root / BASE).is_file():
        base = Kit(*unpack(course.root / BASE))
        _require_not_newer(course, base.version, new)
        return base
    if version == FIRST:
        return Kit(*unpack(first_kit_file()))
    if version == new.version:
        return Kit(version, sources(new.files))
    raise UserError(
        f"{course.root / BASE} is missing, so your edits cannot be told from the kit's. Restore "
        f"it, or copy it from any course that `init` makes in clusterlab {version}."
    )


def _require_not_newer(course: Course, version: str, new: Kit) -> None:
    def numbers(text: str) -> list[int]:
        if not (found := re.match(r"\d+(\.\d+)*", text)):
            raise UserError(f"{course.root / SETTINGS}: {text!r} is not a version of clusterlab.")
        return list(map(int, found[0].split(".")))

    if numbers(version) > numbers(new.version):
        raise UserError(
            f"This course has labs from clusterlab {version}, and this is {new.version}. "
            "Install the newer clusterlab."
        )


def unpack(file: Path) -> tuple[str, Files]:
    try:
        with zipfile.ZipFile(file) as archive:
            files = {path: archive.read(path) for path in archive.namelist()}
            return archive.comment.decode(), files
    except ZIP_ERRORS:
        raise UserError(f"{file} is damaged. Restore it from a copy of the course.") from None
