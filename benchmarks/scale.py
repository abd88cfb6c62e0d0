"""Large classes, regrading and endless loops: python -m benchmarks.scale"""

import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import chain, cycle
from pathlib import Path

import click

from benchmarks.classes import sources, write_class
from benchmarks.timing import CLUSTERLAB, seconds

LAB = "dbscan"
SPINNING = "\ndef {}(*args):\n    while True:\n        pass\n"
SPREADING = """
def dbscan(X, eps, min_points):
    near, labels = neighbours(X, eps), [-1] * len(X)
    for seed in range(len(X)):
        if labels[seed] == -1 and len(near[seed]) >= min_points:
            queue, at = [seed], 0
            while {}:
                row = queue[at]
                labels[row] = seed
                if len(near[row]) >= min_points:
                    queue += [other for other in near[row] if {}]
                {}
    return labels
"""
LOOPS = {
    "that repeat": [
        SPINNING.format("neighbours"),
        SPINNING.format("dbscan"),
        SPREADING.format("at < len(queue)", "other not in queue", "pass"),
    ],
    "that queue rows again": [
        SPREADING.format("queue", "True", "del queue[0]"),
        SPREADING.format("at < len(queue)", "True", "at += 1"),
    ],
    "that cannot be proved endless": [
        SPREADING.format("True", "True", "at += 1\n" + " " * 16 + "if at == len(queue): break"),
    ],
}


@click.command()
@click.option("--students", default=10_000, show_default=True, help="The largest class.")
def main(students: int) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for size in (200, students):
            clock, memory = _with_peak_memory(_grade(folder / f"{size}", sources(LAB, size, 0.4)))
            print(f"{size} students: {clock:.1f} s, {clock / size * 1000:.1f} ms each, {memory} MB")

        command = _grade(folder / "regrade", sources(LAB, 300, 0.4))
        seconds(command)
        print(f"300 students, none changed: {seconds(command):.2f} s")
        (folder / "regrade/in/s00000" / f"{LAB}.py").write_text(sources(LAB, 1, 1, seed=1)[0])
        print(f"300 students, one changed: {seconds(command):.2f} s")

        without = seconds(_grade(folder / "none", sources(LAB, 200, 0.4)))
        for kind, loops in (*LOOPS.items(), ("of all kinds", [*chain(*LOOPS.values())])):
            clock = seconds(_grade(folder / kind, with_loops(loops)))
            print(f"200 students, 40 with loops {kind}: {clock:.1f} s, {clock / without:.1f} times")


def with_loops(loops: list[str]) -> list[str]:
    texts = sources(LAB, 200, 0.4)
    for number, loop in zip(range(0, len(texts), 5), cycle(loops)):
        texts[number] += loop
    return texts


def _grade(folder: Path, texts: list[str]) -> list[object]:
    return [
        CLUSTERLAB,
        "grade",
        LAB,
        write_class(folder / "in", LAB, texts),
        "--out",
        folder / "out",
    ]


def _with_peak_memory(command: list[object]) -> tuple[float, int]:
    """Memory is summed over all the command's processes, each shared page counted once."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    run = subprocess.Popen(list(map(str, command)), **quiet)
    while run.returncode is None:
        with suppress(subprocess.TimeoutExpired):
            run.wait(1)
        peak = max(peak, _kilobytes(run.pid))
    if run.returncode:
        raise click.ClickException(f"{command} failed")
    return time.perf_counter() - start, peak // 1024


def _kilobytes(pid: int) -> int:
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return own + sum(_kilobytes(int(child)) for child in children)
    return 0


if __name__ == "__main__":
    main()
