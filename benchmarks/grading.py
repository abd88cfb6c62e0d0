"""`grade` and the self-check beside nbgrader and pytest: python -m benchmarks.grading [LAB ...]"""

import compileall
import resource
import sys
import tempfile
from pathlib import Path
from statistics import median

import click

from autograder.course.course import Course, Lab
from autograder.grading.answer_key import AnswerKey
from autograder.grading.pool import cores
from benchmarks import peers
from benchmarks.classes import edited_masters, sources, write_class
from benchmarks.timing import CLUSTERLAB, seconds, typical

WRONG_SHARE = 0.4


@click.command()
@click.argument("names", nargs=-1)
@click.option("--students", default=200, show_default=True)
@click.option("--runs", default=3, show_default=True, help="Of `grade`; the median counts.")
@click.option("--sample", default=10, show_default=True, help="How many the peers grade.")
@click.option("--seed", default=0, show_default=True)
def main(names: tuple[str, ...], students: int, runs: int, sample: int, seed: int) -> None:
    course = Course.builtin()
    compileall.compile_dir(course.root / "autograder", quiet=1)
    print(f"{students} students, {WRONG_SHARE:.0%} wrong, {cores()} cores; ms per submission")
    for lab in map(course.lab, names) if names else course.labs:
        with tempfile.TemporaryDirectory() as temporary:
            _compare(lab, Path(temporary), students, runs, sample, seed)


def _compare(lab: Lab, folder: Path, students: int, runs: int, sample: int, seed: int) -> None:
    key, texts = AnswerKey(lab), sources(lab.name, students, WRONG_SHARE, seed)
    ours, cpu = _grade(lab, texts, folder / "mixed", runs)
    all_right, _ = _grade(lab, sources(lab.name, students, 0, seed), folder / "right", runs)
    _, lean = _grade(lab, edited_masters(lab, students, WRONG_SHARE), folder / "lean", 1)
    nbgrader = peers.Nbgrader(key, folder / "nbgrader")
    print(f"\n{lab.name}")
    print(f"  {'clusterlab grade':<34}{ours * 1000:7.1f}   ({cpu * 1000:.0f} of CPU in all)")
    print(f"  {'  on a class that is all right':<34}{all_right * 1000:7.1f}")
    print(f"  {'  CPU on edits of the master':<34}{lean * 1000:7.1f}")
    for peer, theirs in (
        ("nbgrader autograde and feedback", nbgrader.per_submission(texts[:sample])),
        ("pytest per submission", peers.pytest_each(key, texts[:sample], folder / "pytest", 1)),
        ("  on all cores", peers.pytest_each(key, texts[:sample], folder / "pytest", cores())),
    ):
        print(f"  {peer:<34}{theirs * 1000:7.1f}   {theirs / ours:5.1f} x")

    seconds([CLUSTERLAB, "release", lab.name, "--out", folder / "release"])
    compileall.compile_dir(folder / "release", quiet=1)
    (folder / "release" / f"{lab.name}.py").write_text(lab.master_source, encoding="utf-8")
    check = typical([sys.executable, "check.py"], cwd=folder / "release")
    validate = median(nbgrader.validate(lab.master_source) for _ in range(3))
    print(f"  {'python check.py':<34}{check * 1000:7.1f}")
    failing = []
    for text in sources(lab.name, sample, 1, seed):
        (folder / "release" / f"{lab.name}.py").write_text(text, encoding="utf-8")
        failing.append(seconds([sys.executable, "check.py"], (0, 1), cwd=folder / "release"))
    print(
        f"  {'  on wrong files':<34}{median(failing) * 1000:7.1f}   (at most {max(failing):.2f} s)"
    )
    print(f"  {'nbgrader validate':<34}{validate * 1000:7.1f}   {validate / check:5.1f} x")


def _grade(lab: Lab, texts: list[str], folder: Path, runs: int) -> tuple[float, float]:
    """Seconds on the clock and of CPU for each submission, start-up and report included."""
    command = [CLUSTERLAB, "grade", lab.name, write_class(folder / "in", lab.name, texts), "--out"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    clock = median(seconds([*command, folder / f"out{run}"]) for run in range(runs))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return clock / len(texts), cpu / runs / len(texts)


if __name__ == "__main__":
    main()
