"""The course's tables, made ready to grade on."""

from pathlib import Path

import numpy as np

from autograder.checks.dataset import Dataset
from autograder.course.course import Course
from autograder.errors import UserError
from autograder.sandbox.plain import Table
from autograder.tables.reader import read_table, require_finite

#: Plain Python takes seconds to agglomerate many more than this.
MAX_ROWS = 40
MIN_ROWS = 10
MAX_COLUMNS = 12


def load_dataset(course: Course, name: str, max_rows: int = MAX_ROWS) -> tuple[Dataset, list[str]]:
    """The table, and what the instructor should know about how it was cut down."""
    path = course.table_file(name)
    loaded = read_table(path)
    notes = list(loaded.notes)
    frame = loaded.frame.drop(index=loaded.missing_rows)
    if loaded.missing_rows:
        notes.append("Rows with a missing number are left out of the labs.")
    _require(path, len(loaded.numeric) >= 1, "has no numeric column")
    _require(path, len(frame) >= MIN_ROWS, f"has fewer than {MIN_ROWS} rows with every number")

    columns = loaded.numeric[:MAX_COLUMNS]
    require_finite(frame[columns], str(path))
    if extra := loaded.numeric[MAX_COLUMNS:]:
        frame = frame.drop(columns=extra)
        notes.append(
            f"The labs use its first {MAX_COLUMNS} numeric columns of {len(loaded.numeric)}."
        )
    if len(frame) > max_rows:
        notes.append(
            f"It is too large to grade on: a sample of {max_rows} of its {len(frame)} rows is used."
        )
        # RandomState, unlike Generator, promises the same sample in every version of numpy.
        frame = frame.iloc[np.sort(np.random.RandomState(0).permutation(len(frame))[:max_rows])]

    raw = frame[columns].to_numpy(dtype=float)
    spread = np.ptp(raw, axis=0)
    _require(path, bool(spread.any()), "has the same numbers in every row")
    points = np.ascontiguousarray((raw - raw.min(axis=0)) / np.where(spread > 0, spread, 1))
    # Only text can be missing by now, and ARFF's sign for that keeps its column text.
    table = Table(frame.astype(object).where(frame.notna(), "?").to_dict("list"))
    return Dataset(name, table, columns, points), [f"{path.name}: {note}" for note in notes]


def _require(path: Path, holds: bool, problem: str) -> None:
    if not holds:
        raise UserError(f"{path} {problem}, so it cannot be clustered in a lab.")
