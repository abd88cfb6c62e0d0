"""Writes the marks that `grade` gave into an nbgrader gradebook.

What the checks gave goes in as automatic scores, and what a person typed as manual ones. A record
of the latter is kept, since a manual score that is not in it was given in nbgrader, and stays.
"""

import warnings
from contextlib import chdir
from pathlib import Path
from typing import Any

import msgspec
from nbgrader.api import Gradebook as TheirGradebook
from nbgrader.api import MissingEntry
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.engine import make_url
from sqlalchemy.exc import SAWarning, SQLAlchemyError
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from autograder.authoring.notebook import cell_id
from autograder.errors import UserError
from autograder.exports.lms.upload import Upload
from autograder.exports.nbgrader.autograde import check_points
from autograder.exports.nbgrader.source import CONFIG, WRITTEN
from autograder.files import write_atomically
from autograder.records.gradebook import Entry, Gradebook, in_section, passed_on, why_unmarked
from autograder.records.result import Scheme
from autograder.records.store import Store, read_stored

RECORD = "nbgrader.json"
LATE = "late penalty"
#: By student, then by cell or LATE.
Typed = dict[str, dict[str, float]]


def write_marks(
    store: Store, root: Path, overwrite: bool, section: str | None
) -> tuple[int, Upload]:
    """Gives how many were written, and the remarks. The caller holds the store's lock."""
    scheme, record = store.scheme(), store.root.resolve() / RECORD
    entries = in_section(passed_on(Gradebook(store), "export"), section)
    remedy = "Delete it, and run this again."
    typed = read_stored(record, Typed, remedy=remedy) if record.exists() else {}
    # A config may name its database relative to the course.
    with chdir(root), warnings.catch_warnings(action="ignore", category=SAWarning):
        course = _course(scheme.lab)
        try:
            with TheirGradebook(course.db_url, course.course_id or "default_course") as book:
                outcome = _write(book, course, scheme, entries, typed, overwrite)
        except SQLAlchemyError as error:
            cause = getattr(error, "orig", error)
            raise UserError(f"The gradebook in {root} cannot be written: {cause}.") from None
    write_atomically(record, msgspec.json.encode(typed))
    return outcome


def _course(lab: str) -> Any:
    try:
        config = PyFileConfigLoader(str(CONFIG), ".").load_config() if CONFIG.exists() else Config()
        course = CourseDirectory(config=config)
        database = make_url(course.db_url)
    except Exception as error:
        raise UserError(f"{CONFIG.resolve()} does not load: {error}") from None
    if database.get_backend_name() == "sqlite" and not Path(database.database or "").is_file():
        raise _not_generated(lab)
    return course


def _not_generated(lab: str) -> UserError:
    return UserError(
        f"{Path.cwd()} has no gradebook with {lab} in it. Export the lab to that course, and run "
        f"`nbgrader generate_assignment {lab}` there."
    )


def _write(
    book: Any, course: Any, scheme: Scheme, entries: list[Entry], typed: Typed, overwrite: bool
) -> tuple[int, Upload]:
    lab, written, upload = scheme.lab, 0, Upload()
    try:
        points = {cell.name: cell.max_score for cell in book.find_notebook(lab, lab).grade_cells}
    except MissingEntry:
        raise _not_generated(lab) from None
    check_points(points, scheme.marks)
    if scheme.written.question and points.get(WRITTEN) != scheme.written.marks:
        raise UserError("nbgrader and clusterlab disagree on what the written answer is worth.")
    enrolled = {student.id for student in book.students}

    for entry in entries:
        student = entry.result.student
        handed_in = Path(course.format_path(course.submitted_directory, student, lab)).is_dir()
        if entry.automatic is None:
            heading = "No mark, so nothing was written; `nbgrader export` shows a gap as 0"
            upload.remarks[heading].append(f"{student}: {why_unmarked(entry)}")
            # An override that was written earlier has to be taken back.
            if not typed.get(student):
                continue
        if not handed_in and student not in enrolled:
            upload.remarks["Left out, as the course has no student with this id"].append(student)
            continue
        book.update_or_create_student(student)
        time = entry.result.submission.submitted_at
        stamp = {"timestamp": time} if time and time.tzinfo else {}
        book.update_or_create_submission(lab, student, **stamp)
        notebook = book.find_submission_notebook(lab, lab, student)
        typed[student] = _mark(notebook, scheme, entry, typed.get(student, {}), overwrite, upload)
        book.db.commit()
        written += entry.automatic is not None
    return written, upload


def _mark(
    notebook: Any,
    scheme: Scheme,
    entry: Entry,
    earlier: dict[str, float],
    overwrite: bool,
    upload: Upload,
) -> dict[str, float]:
    """Returns the manual scores that are now ours."""
    result, ours = entry.result, {}
    scored = {} if result.score is None or entry.automatic is None else result.tasks
    automatic = {cell_id("check", task): marked.score for task, marked in scored.items()}
    manual = _spread(entry, scheme) | ({} if entry.written is None else {WRITTEN: entry.written})
    for grade in notebook.grades:
        name, theirs = grade.name, grade.manual_score
        grade.auto_score = automatic.get(name, grade.auto_score)
        mark = manual.get(name, automatic.get(name))
        if theirs is not None and theirs != earlier.get(name):
            if mark is None or theirs == mark:
                continue
            heading = "Replaced" if overwrite else "Kept, unless you pass --overwrite"
            upload.remarks[f"Marks given by hand in nbgrader. {heading}"].append(
                f"{result.student}, {name}: {theirs:g} there, {mark:g} here"
            )
            if not overwrite:
                continue
        elif mark is None and theirs is None:
            continue
        grade.manual_score, grade.needs_manual_grade = manual.get(name), mark is None
        if name in manual:
            ours[name] = manual[name]

    is_set = entry.override is not None or entry.floor is not None
    is_plain = entry.automatic is not None and not is_set
    lost = round((result.score or 0) - (entry.automatic or 0), 2) if is_plain else 0
    # A penalty that nbgrader worked out stands, unless we have a say of our own.
    was_ours = notebook.late_submission_penalty == earlier.get(LATE)
    if lost or was_ours or is_set:
        notebook.late_submission_penalty = lost or None
    if lost:
        ours[LATE] = lost
    if entry.lateness and entry.lateness.needs_attention:
        heading = "No late penalty applied, as the time of handing in is unknown"
        upload.remarks[heading].append(result.student)
    if any(grade.name == WRITTEN and grade.needs_manual_grade for grade in notebook.grades):
        heading = "Written answer not marked yet; `nbgrader export` counts it as 0"
        upload.remarks[heading].append(result.student)
    return ours


def _spread(entry: Entry, scheme: Scheme) -> dict[str, float]:
    """nbgrader has no override of a total, so it is shared out by what the tasks are worth."""
    if entry.automatic is None or (entry.override is None and not entry.floor):
        return {}
    marks, left, worth_left = {}, entry.automatic, scheme.max_score
    for task, worth in scheme.marks.items():
        share = marks[cell_id("check", task)] = round(left * worth / worth_left, 2)
        left, worth_left = left - share, worth_left - worth
    return marks
