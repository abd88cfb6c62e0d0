"""One run of `upgrade`."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.authoring.upgrade import journal, wording
from autograder.authoring.upgrade.drafts import FOLDER, Drafts
from autograder.authoring.upgrade.kit import BASE, STATE, Kit, base_of, version_of
from autograder.authoring.upgrade.layout import Changes, Files, part_of, read_course, sources
from autograder.authoring.upgrade.proposal import propose
from autograder.authoring.upgrade.selection import Verdicts
from autograder.authoring.upgrade.trial import LabTrials
from autograder.course.course import SETTINGS, Course
from autograder.errors import UserError
from autograder.files import decode_text, zipped
from autograder.outputs.owned import Copies, Tell

KIT_LINE = re.compile(r"""(?m)^[ \t]*["']?kit["']?[ \t]*=.*\n?""")


def upgrade(
    course: Course, new: Kit, tell: Tell, dry_run: bool = False, keep: Collection[str] = ()
) -> set[str]:
    """Returns the parts that are held back."""
    if course.is_builtin:
        raise UserError(
            "The built-in course comes with clusterlab, and cannot be upgraded. Run this inside "
            "your own course, or name it with --course."
        )
    root = course.root
    if (root / journal.JOURNAL).is_file():
        if dry_run:
            raise UserError("An upgrade was cut short. Run it without --dry-run to finish it.")
        with _locked(root):
            tell("Finishing an upgrade that was cut short.")
            _tell_of_copies(journal.finish(root, Copies(root, root)), tell)
            tell(wording.REGRADE)
    base_of(course, new)  # A refusal leaves no lock file behind.
    with nullcontext() if dry_run else _locked(root):
        return _upgrade(course, new, tell, dry_run, set(keep))


def _upgrade(course: Course, new: Kit, tell: Tell, dry_run: bool, keep: set[str]) -> set[str]:
    root, base = course.root, base_of(course, new)
    ours, settings = read_course(root), (root / SETTINGS).read_bytes()
    proposal = propose(base.files, ours, new.files)
    drafts = Drafts(root, ours, proposal)
    drafts.adopt()
    if unknown := keep - set(map(part_of, [*ours, *proposal.new])):
        raise UserError(f"--keep: there is no lab or shared file called {min(unknown)!r}.")
    proposal.changes = {p: data for p, data in proposal.changes.items() if part_of(p) not in keep}

    selection, result = Verdicts(ours, proposal, LabTrials(settings)), ours
    if proposal.changes or version_of(course) != new.version:
        tell(f"Trying the labs of clusterlab {new.version} in a copy of {course}.")
        result = selection.settle()
    held, reasons = selection.held, list(wording.held_back(selection))
    to_do = "\n".join([*reasons, "", wording.HOW_TO_FINISH, ""])
    kept = [f"{part}: kept as you have it" for part in sorted(keep - held)]
    for line in (*wording.taken_in(selection), *kept, *proposal.notes):
        tell(line)
    if held:
        tell("\n".join(reasons) if dry_run else to_do)
    if selection.taken:
        tell(wording.REGRADE)
    if dry_run:
        if not (held or result != ours):
            tell("There is nothing to take in.")
        tell("This was a dry run: nothing was written.")
        return held

    changes: Changes = {**dict.fromkeys(ours), **result, **drafts.changes(held, to_do)}
    changes[BASE] = zipped(_next_base(base, new, held | proposal.namesakes), new.version)
    if not held and version_of(course) != new.version:
        rest = KIT_LINE.sub("", decode_text(settings)).rstrip("\n")
        changes[SETTINGS.as_posix()] = f'{rest}\nkit = "{new.version}"\n'.encode()
    is_as_read = read_course(root) == ours and (root / SETTINGS).read_bytes() == settings
    if not (is_as_read and drafts.is_as_read()):
        raise UserError(f"Nothing was written, as the course or {FOLDER}/ was edited meanwhile.")
    _tell_of_copies(journal.commit(root, changes, drafts.edited), tell)
    if not held:
        tell(f"The course is up to date with clusterlab {new.version}.")
    return held


def _next_base(base: Kit, new: Kit, not_taken: set[str]) -> Files:
    """What was not taken in has the same merge ahead of it next time."""
    taken = {p: data for p, data in sources(new.files).items() if part_of(p) not in not_taken}
    return taken | {p: data for p, data in base.files.items() if part_of(p) in not_taken}


def _tell_of_copies(folder: Path | None, tell: Tell) -> None:
    if folder:
        tell(f"Every file that was replaced or removed is kept in {folder}.")


@contextmanager
def _locked(root: Path) -> Iterator[None]:
    (root / STATE).mkdir(exist_ok=True)
    try:
        with FileLock(root / STATE / "lock", timeout=0):
            yield
    except Timeout:
        raise UserError(f"Another upgrade is running in {root}.") from None
