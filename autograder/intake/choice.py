"""Choosing the one file to grade, or saying why none can be chosen."""

import re
from datetime import datetime

from autograder.intake.bundle import Bundle, Delivered
from autograder.intake.candidates import Candidate, Reader, Wanted, split_suffix, without_copy_mark
from autograder.intake.file_list import File, Unusable, with_zips_opened
from autograder.records.submission import HandIn, Status, Submission
from autograder.source.written import written_answer
from autograder.tables.text import first_few

#: A student who names a file so does not mean it to count, whenever it was uploaded.
_SUPERSEDED = re.compile(r"(?i)(?<![a-z])(?:old|backup|bak|draft|scratch)(?![a-z])")


def to_hand_ins(bundle: Bundle, wanted: Wanted) -> list[HandIn]:
    """Each attempt by itself, and last the one that counts, read with the others at hand."""
    attempts = _in_order(bundle.attempts)
    counted = _hand_in(bundle, attempts, wanted)
    others = [each for each in attempts if each.time != counted.submission.submitted_at]
    return [*(_hand_in(bundle, [each], wanted) for each in others), counted]


def _hand_in(bundle: Bundle, attempts: list[Delivered], wanted: Wanted) -> HandIn:
    submission = Submission(bundle.student, bundle.name, dict(bundle.ids))
    submission.marked_late = bundle.marked_late
    upload = max((file.upload for attempt in attempts for file in attempt.files), default=0)
    try:
        chosen = _take_latest(attempts, wanted, submission)
    except Unusable as fault:
        submission.problem, submission.note = fault.status, fault.note
        return HandIn(submission, upload)
    # A student may upload the stub by accident. A plain file was put there by the instructor.
    is_from_lms = bool(bundle.ids or submission.submitted_at)
    return HandIn(submission, upload, untouched=is_from_lms and not chosen.code)


def _in_order(attempts: list[Delivered]) -> list[Delivered]:
    """Oldest first. Attempts whose order is unknown become one, each in a folder of its own."""
    times = {attempt.time for attempt in attempts}
    if len(attempts) == 1 or (None not in times and len(times) == len(attempts)):
        return sorted(attempts, key=lambda attempt: attempt.time or datetime.min)
    files = [f.at(str(n), *f.parts) for n, attempt in enumerate(attempts) for f in attempt.files]
    return [Delivered(files, None if None in times else max(filter(None, times), default=None))]


def _take_latest(attempts: list[Delivered], wanted: Wanted, submission: Submission) -> Candidate:
    opened: dict[int, list[File | Unusable]] = {}
    for number, attempt in enumerate(attempts):
        try:
            opened[number] = list(with_zips_opened(attempt.files))
        except Unusable as fault:
            opened[number] = [fault]
    files = {n: [file for file in found if isinstance(file, File)] for n, found in opened.items()}
    everything = [file for group in files.values() for file in group]
    reader = Reader(wanted, everything)

    # Newest first, and back only as far as an attempt that has work in it, or may have.
    holding: dict[int, tuple[list[Candidate], list[Unusable]]] = {}
    counted = None
    for number in reversed(opened):
        reader.faults = [fault for fault in opened[number] if isinstance(fault, Unusable)]
        candidates = reader.candidates(files[number])
        is_lab = any(c.defines_tasks or wanted.is_named(c.file.name) for c in candidates)
        if is_lab or reader.faults or (candidates and number == 0):
            holding[number] = candidates, reader.faults
            if reader.faults or any(candidate.code for candidate in candidates):
                counted = number
                break

    if holding:
        number = max(holding) if counted is None else counted
        candidates, faults = holding[number]
        submission.submitted_at = attempts[number].time
        chosen, notes = _choose(candidates, faults)
        # A helper that was sent later makes the work that much later.
        for later in range(number + 1, len(attempts)):
            if set(chosen.helper_files) & set(files[later]):
                submission.submitted_at = attempts[later].time
        if number < len(attempts) - 1:
            notes.append(f"Attempt {number + 1} of {len(attempts)} is the last that holds work.")
        elif number:
            notes.append(f"This is the latest of {len(attempts)} attempts.")
        submission.file = chosen.file.shown
        if not chosen.work.source.strip():
            is_stranded = any(wanted.task_definition.search(c.text) for c in chosen.work.cells)
            where = " Its functions are in Markdown cells, which never run." * is_stranded
            raise Unusable(Status.EMPTY_FILE, f"{chosen.file.shown} holds no code.{where}")
        submission.source, submission.helpers = chosen.work.source, chosen.helpers
        submission.written_answer = written_answer(chosen.work) or _only_answer(candidates)
        for later in sorted(n for n in holding if n > number):
            if (answer := _only_answer(holding[later][0])) not in ("", submission.written_answer):
                submission.written_answer = answer
                notes.append(f"The written answer is from attempt {later + 1}.")
        submission.note = " ".join(notes)
        return chosen

    submission.submitted_at = attempts[-1].time
    names = [file.name for file in everything if file.name and file.name != "timestamp.txt"]
    lacking = f"There is no {wanted.lab}.py, and no file with the lab's functions, in"
    note = f"{lacking}: {first_few(names)}." if names else "Nothing was handed in."
    raise Unusable(Status.NO_FILE, note)


def _choose(candidates: list[Candidate], faults: list[Unusable]) -> tuple[Candidate, list[str]]:
    if len(candidates) == 1 and not faults:
        return candidates[0], []
    ranked = sorted(candidates, key=_rank)
    worked = [candidate for candidate in ranked if candidate.code]
    if not worked:
        # The work may well be in the file that cannot be read, so a stub must not earn a 0.
        if faults:
            raise faults[0]
        empty = [c for c in ranked if not c.work.source.strip() and c.has_exact_name]
        changed = [c for c in ranked if c.work.source.strip() not in ("", c.wanted.stub.strip())]
        return (empty or [c for c in changed if c.defines_tasks] or ranked)[0], []

    rivals = [c for c in worked if not any(_is_replaced(c, by=other) for other in worked)] or worked
    best = next((c for c in rivals if all(c.includes(other) for other in rivals)), None)
    first, *rest = rivals
    if best is None and first.has_exact_name and all(_outranks(first, other) for other in rest):
        best = first
    if best is None:
        names = first_few([candidate.file.shown for candidate in rivals])
        raise Unusable(
            Status.AMBIGUOUS,
            f"These hold different work, and nothing says which counts: {names}. "
            "It can be marked once only one of them is left.",
        )
    is_whole = best.has_exact_name and len(best.code) == len(best.wanted.tasks)
    for fault in faults:
        if not is_whole and best.wanted.lab in fault.file.lower():
            raise fault
    notes = [fault.note for fault in faults[:3]]
    if passed_over := [c.file.shown for c in worked if not best.includes(c)]:
        notes.append(f"Not graded, though it holds different work: {first_few(passed_over)}.")
    return best, notes


def _rank(candidate: Candidate) -> tuple[int, ...]:
    file = candidate.file
    if candidate.has_exact_name:
        return 0, len(file.parts), not candidate.defines_tasks, bool(candidate.work.cells)
    return 1 if candidate.defines_tasks else 2, len(file.parts), -file.upload


def _is_replaced(candidate: Candidate, by: Candidate) -> bool:
    """Whether the other has this one as a module, or is a newer version of it."""
    old, new = candidate.file, by.file
    if old in by.helper_files and by.has_exact_name and not candidate.has_exact_name:
        return True
    if not _is_newer(by, than=candidate):
        return False
    names = old.parts[0], new.parts[0]
    plain = without_copy_mark(names[0])
    is_copy = plain in names or candidate.wanted.lab in split_suffix(plain)[0].lower()
    is_same_file = is_copy and plain.lower() == without_copy_mark(names[1]).lower()
    return is_same_file or candidate.code.keys() <= by.code.keys()


def _is_newer(candidate: Candidate, than: Candidate) -> bool:
    """Whether Canvas got it later, as a version of the work and not as a part or a keepsake."""
    new, old = candidate.file, than.file
    is_part = old in candidate.helper_files or new in than.helper_files
    is_kept = _SUPERSEDED.search("/".join(new.parts)) and not _SUPERSEDED.search(
        "/".join(old.parts)
    )
    return old.upload < new.upload and not is_part and not is_kept


def _outranks(first: Candidate, other: Candidate) -> bool:
    """The file that was asked for wins, unless the other is newer or has work that it lacks."""
    has_all = other.code.keys() <= first.code.keys()
    return _rank(first)[:2] < _rank(other)[:2] and has_all and not _is_newer(other, than=first)


def _only_answer(candidates: list[Candidate]) -> str:
    """Someone who codes in the notebook may still write their answer in the .py file."""
    answers = {written_answer(candidate.work) for candidate in candidates} - {""}
    return answers.pop() if len(answers) == 1 else ""
