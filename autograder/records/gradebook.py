"""Each student's marks, put together: the automatic score, lateness, and what a person typed."""

from dataclasses import dataclass

from autograder.records.late import Lateness, lateness, load_policy
from autograder.records.marks_sheet import TypedMarks, judged_parts, read_marks
from autograder.records.result import Result, Scheme
from autograder.records.store import Store


@dataclass(frozen=True)
class Entry:
    """None is always a mark that is missing, which is not the same as 0."""

    result: Result
    lateness: Lateness | None = None
    written: float | None = None
    viva: float | None = None
    override: float | None = None
    reason: str = ""
    #: The override, else the score after the late penalty.
    automatic: float | None = None
    #: Weighted, out of 100.
    total: float | None = None
    in_marks_sheet: bool = False


def read_gradebook(store: Store) -> list[Entry]:
    """One entry for each result. A fault in the marks sheet or the late policy is a UserError."""
    scheme = store.scheme()
    typed = read_marks(store)
    policy = load_policy(store.root)
    entries = []
    for result in store.results():
        marks = typed.get(result.student, TypedMarks())
        late = lateness(policy, result.submission)
        automatic = marks.override
        if automatic is None and result.score is not None:
            automatic = round(result.score * (1 - late.penalty), 2) if late else result.score
        parts = {"automatic": automatic, "written": marks.written, "viva": marks.viva}
        entries.append(
            Entry(
                result,
                late,
                override=marks.override,
                reason=marks.reason,
                total=_total(scheme, parts),
                in_marks_sheet=result.student in typed,
                **parts,
            )
        )
    return entries


def shares(scheme: Scheme) -> dict[str, tuple[float, float]]:
    """For each part that counts: what it is out of, and its percentage of the total."""
    parts = judged_parts(scheme)
    if scheme.max_score and scheme.weights.automatic:
        parts = {"automatic": scheme.max_score} | parts
    whole = sum(getattr(scheme.weights, part) for part in parts)
    return {
        part: (most, 100 * getattr(scheme.weights, part) / whole) for part, most in parts.items()
    }


def _total(scheme: Scheme, marks: dict[str, float | None]) -> float | None:
    terms = []
    for part, (most, share) in shares(scheme).items():
        if (mark := marks[part]) is None:
            return None
        terms.append(share * mark / most)
    return round(sum(terms), 2) if terms else None
