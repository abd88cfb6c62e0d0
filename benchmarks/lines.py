"""How often the right line is given for a one-line fault, and what the search costs.

python -m benchmarks.lines [LAB...] [--tuning] [--self-check]
python -m benchmarks.lines [LAB...] --pairs 30
python -m benchmarks.lines LAB --course COURSE --folder SUBMISSIONS
"""

import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click

from autograder.checks.release import Release
from autograder.course.course import Course
from autograder.diagnosis.example import Slip
from autograder.diagnosis.mending import Mender
from autograder.grading.answer_key import AnswerKey
from autograder.grading.grader import Grader
from autograder.grading.lab_sandbox import sandbox_for
from autograder.records.submission import Submission
from autograder.sandbox.program import Program
from autograder.student.self_check import check_work
from tests.labs import pairs

BLIND = Path(__file__).with_name("blind")


def faults(lab: str, tuning: bool) -> Iterator[tuple[int, str]]:
    """Each fault's line, and the source that has it."""
    solutions = tomllib.loads((BLIND / f"{lab}.toml").read_text(encoding="utf-8"))["solution"]
    for solution in solutions[:1] if tuning else solutions[1:]:
        right = solution["source"].split("\n")
        for fault in solution["faults"]:
            line = fault["line"]
            yield line, "\n".join([*right[: line - 1], fault["new"], *right[line:]])


@contextmanager
def timing_the_search(tally: Counter[str]) -> Iterator[None]:
    """CPU time, in this process and in the worker."""
    find = Mender.find

    def clocks(mender: Mender) -> Counter[Any]:
        channel: Any = mender.trials.student.program._channel
        found = Counter({"own": time.process_time()})
        if channel.open:
            ran = Path(f"/proc/{channel.pid}/schedstat").read_text().split()[0]
            found[channel.pid] = int(ran) / 1e9
        return found

    def timed(mender: Mender, *details: Any) -> Any:
        before = clocks(mender)
        mend = find(mender, *details)
        tally["search ms"] += 1000 * (clocks(mender) - before).total()
        return mend

    with patch.object(Mender, "find", timed):
        yield


def self_checked(grader: Grader, source: str) -> list[Slip] | None:
    release = Release(grader.lab.public_dir)
    with Program(release.work(source, {}), grader.launcher) as program:
        check = check_work(release, program, list(grader.lab.marks))
    return [slip for task in check.tasks for slip in task.slips] if check.failures else None


def graded(grader: Grader, source: str) -> list[Slip] | None:
    result = grader.grade(Submission("student", source=source))
    assert not result.fault, result.fault
    return None if result.score == result.max_score else result.slips


def count_lines(grader: Grader, examine: Any, tuning: bool, tally: Counter[str]) -> None:
    for line, source in faults(grader.lab.name, tuning):
        if (slips := examine(grader, source)) is not None:
            given = {slip.line for slip in slips} - {None}
            tally["right line" if given == {line} else "another line" if given else "no line"] += 1
            tally["wrong files"] += 1


def count_pairs(grader: Grader, examine: Any, many: int, tally: Counter[str]) -> None:
    for pair in pairs.drawn(grader, many, seed=0):
        if (slips := examine(grader, pair.source)) is not None:
            named = {slip.mistake for slip in slips} - {None}
            tally["both named"] += named >= pair.alone.keys()
            tally["a false name"] += bool(named - pair.alone.keys())
            tally["another's example"] += bool(pair.misplaced(slips))
            tally["wrong files"] += 1


def count_mends(grader: Grader, folder: Path, tally: Counter[str]) -> None:
    for file in sorted(folder.glob("*.py")):
        if (slips := graded(grader, file.read_text(encoding="utf-8"))) is not None:
            tally["wholly mended"] += bool(slips) and all(slip.edit for slip in slips)
            tally["a mend"] += any(slip.edit for slip in slips)
            tally["a line"] += any(slip.line for slip in slips)
            tally["wrong files"] += 1


@click.command(help=__doc__)
@click.argument("labs", nargs=-1)
@click.option("--tuning", is_flag=True, help="Use the solutions that the search was tuned on.")
@click.option("--self-check", is_flag=True, help="Measure the self-check, and not grading.")
@click.option("--pairs", "many", default=0, help="So many random pairs of mistakes for each lab.")
@click.option("--course", type=Path)
@click.option("--folder", type=Path, help="Count the files in it that are mended.")
def main(
    labs: tuple[str, ...], tuning: bool, self_check: bool, many: int, course: Path, folder: Path
) -> None:
    source, examine = (
        Course(course) if course else Course.builtin(),
        self_checked if self_check else graded,
    )
    tally: Counter[str] = Counter()
    for lab in map(source.lab, labs) if labs else source.labs:
        with (
            sandbox_for(lab, "landlock").launcher() as launcher,
            Grader(AnswerKey(lab), launcher) as grader,
            timing_the_search(tally),
        ):
            if folder:
                count_mends(grader, folder, tally)
            elif many:
                count_pairs(grader, examine, many, tally)
            else:
                count_lines(grader, examine, tuning, tally)
    files, search = tally.pop("wrong files"), tally.pop("search ms", 0)
    print(f"{files} wrong files. The search took {search / files:.0f} ms of CPU for each.")
    for what, count in tally.most_common():
        print(f"  {what}: {count} ({count / files:.0%})")


if __name__ == "__main__":
    main()
