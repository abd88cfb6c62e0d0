"""Writes a site's folder. All that is in it is published, so it may hold no secret."""

from pathlib import Path

from autograder.authoring.release import (
    refuse_secrets_left_in,
    release_files,
    require_outside_course,
)
from autograder.course.course import Lab
from autograder.errors import UserError
from autograder.grading.answer_key import AnswerKey
from autograder.outputs.owned import Outputs, Tell
from autograder.site import pins
from autograder.site.pages import require_runnable, site_files


def write_site(labs: list[Lab], out: Path, runtime: Path | None, tell: Tell) -> None:
    if not labs:
        raise UserError("The course has no labs.")
    require_outside_course(out)
    outputs = Outputs(out, "site")
    # A repository's own files, such as .git, may be there already.
    if not outputs.has_record and any(not p.name.startswith(".") for p in out.glob("*")):
        raise UserError(f"{out} is not empty, and is not an earlier site. Choose another folder.")
    for lab in labs:
        require_runnable(lab)
    if runtime:
        archives = pins.from_folder(pins.all_pins(), runtime)
    else:
        archives = pins.fetched(pins.all_pins(), pins.cache_folder(), tell)
    keys = [AnswerKey(lab) for lab in labs]
    files = site_files([(key.lab, release_files(key)) for key in keys], archives)
    outputs.check(files, files)
    for lab in labs:
        refuse_secrets_left_in(outputs, lab)
    left_out = [lab.name for lab in labs[0].course.labs if lab not in labs]
    taken_off = [name for name in left_out if (out / name / "index.html").is_file()]
    outputs.write(files.items(), tell)
    if taken_off:
        tell(f"Taken off the site: {', '.join(taken_off)}. To keep a lab on it, name that lab too.")
    for note in dict.fromkeys(note for key in keys for note in (*key.table_notes, *key.warnings)):
        tell(note)
