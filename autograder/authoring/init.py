"""An instructor's own copy of the course."""

import secrets
from pathlib import Path

from autograder.authoring.release import files_under
from autograder.course.course import SETTINGS, Course
from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.records.result import FORMAT

COURSE_FOLDERS = ("assignments", "solutions", "datasets")


def copy_course(source: Course, target: Path) -> None:
    if taken := [name for name in COURSE_FOLDERS if (target / name).exists()]:
        raise UserError(f"{target} already has {taken[0]}/. Choose a new or empty folder.")
    for name in COURSE_FOLDERS:
        for path, file in files_under(source.root / name):
            if name / path != SETTINGS:
                write_atomically(target / name / path, file.read_bytes())
    # Last, as this file is what makes the folder a course.
    write_atomically(
        target / SETTINGS,
        f"format = {FORMAT}\n\n# Hidden inputs are drawn from this secret. Keep it from students.\n"
        f'secret = "{secrets.token_hex(16)}"\n',
    )
