"""How long a student waits on the site: `python -m benchmarks.site RUNTIME_FOLDER`. Linux only.

The server is on this machine, so no time for a download is counted. "Python" is the CPU time of
the thread that runs it, which a busy machine changes little.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import sync_playwright

from autograder.course.course import Course
from benchmarks.timing import CLUSTERLAB, seconds
from tests.labs.solutions import correct, remade
from tests.site.driving import LAPTOP, LabTab, chromium_options, served

RUNS = 3
#: Of each lab's wrong test solutions, so many are checked.
MISTAKES = 8
#: From a slider's move until the frame after the new picture.
DRAG = """async () => {
    const slider = document.querySelector("input[name=eps]"), times = [];
    for (let step = 0; step < 30; step++) {
        const started = performance.now();
        const drawn = new Promise((done) => new MutationObserver(done)
            .observe(document.querySelector("#board"), { childList: true }));
        slider.stepUp();
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        await drawn;
        await new Promise(requestAnimationFrame);
        times.push((performance.now() - started) / 1000);
    }
    return times;
}"""
PAINTED = """() => new Promise((done) => new PerformanceObserver((list) =>
    done(list.getEntries().at(-1).startTime / 1000)).observe({ type: "paint", buffered: true }))"""
SOLUTIONS = correct("dbscan")
#: As slow as a plain solution gets: numpy is called for each pair of points.
SOLUTIONS["numpy for each pair"] = (
    SOLUTIONS["textbook"].replace("points = X.tolist()", "points = X")
    + "\nimport numpy as np\ndef dist(p, q):\n    return np.linalg.norm(p - q)\n"
)
Timings = dict[str, list[tuple[float, float]]]


class Student:
    """With a browser profile of their own: a private window would cache no compiled code."""

    def __init__(self, driver: Any, profile: Path, timings: Timings) -> None:
        options = {"viewport": LAPTOP, **chromium_options()}
        self.context = driver.chromium.launch_persistent_context(profile, **options)
        self.devtools = self.context.browser.new_browser_cdp_session()
        self.tab, self.timings = LabTab(self.context, "about:blank"), timings

    def arrive(self, address: str) -> None:
        self.tab.page.goto(address)
        self.tab.wait_for_python()

    def timed(self, name: str, act: Callable[[], Any], times: int = 1) -> None:
        before, started = self._cpu(), time.perf_counter()
        each = act()
        wall = statistics.median(each) if times > 1 else time.perf_counter() - started
        spent = sum(used - before.get(thread, 0) for thread, used in self._cpu().items())
        self.timings.setdefault(name, []).append((wall, spent / times))

    def check(self, name: str, source: str) -> None:
        self.tab.write(source)
        self.timed(name, self.tab.check)

    def _cpu(self) -> dict[Path, float]:
        used = {}
        for process in self.devtools.send("SystemInfo.getProcessInfo")["processInfo"]:
            with suppress(OSError):
                for thread in Path(f"/proc/{process['id']}/task").iterdir():
                    if (thread / "comm").read_text().startswith("DedicatedWorker"):
                        used[thread] = int((thread / "schedstat").read_text().split()[0]) / 1e9
        return used


def first_sitting(student: Student, address: str) -> None:
    tab = student.tab
    student.timed("ready to check, first visit", lambda: student.arrive(address))
    student.timings.setdefault("handout shown", []).append((tab.page.evaluate(PAINTED), 0))
    student.check("the first check, pressed at once", SOLUTIONS["textbook"])
    time.sleep(2)
    student.timed("ready to check, cached", lambda: student.arrive(address))
    tab.press("Pictures")
    for name in ("textbook", "numpy for each pair"):
        tab.write(SOLUTIONS[name])
        tab.page.fill("input[name=eps]", "0.05")
        time.sleep(1.5)
        assert "Clusters" in tab.drawn()
        student.timed(f"slider, 100 points, {name}", lambda: tab.page.evaluate(DRAG), times=30)


def later_checks(student: Student, address: str, lab: str) -> None:
    right, wrong = list(correct(lab).values()), [source for _, source in remade(lab)]
    student.arrive(address)
    student.tab.check(wrong[0])
    for source in right:
        student.check(f"check {lab}, right", source)
    for source in wrong[:: max(1, len(wrong) // MISTAKES)][:MISTAKES]:
        student.check(f"check {lab}, with a mistake", source)


def main(runtime: str) -> None:
    timings: Timings = {}
    with TemporaryDirectory() as scratch, sync_playwright() as driver:
        site = Path(scratch, "site")
        seconds([CLUSTERLAB, "site", "--out", site, "--runtime", runtime])
        with served(site) as address:
            for run in range(RUNS):
                student = Student(driver, Path(scratch, f"profile-{run}"), timings)
                first_sitting(student, f"{address}dbscan/")
                for lab in Course.builtin().labs if run == RUNS - 1 else ():
                    later_checks(student, f"{address}{lab.name}/", lab.name)
                student.context.close()
    print(f"Seconds. Load average: {os.getloadavg()[0]:.1f}")
    print(f"{'':42}{'By the clock':>16}{'Python':>16}\n{'':42}" + "  median    most" * 2)
    for name, pairs in timings.items():
        figures = (f(times) for times in zip(*pairs, strict=True) for f in (statistics.median, max))
        print(f"{name:42}" + "".join(f"{figure:8.3f}" for figure in figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
