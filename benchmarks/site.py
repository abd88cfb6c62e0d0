"""How long a student waits on the site: `python -m benchmarks.site RUNTIME_FOLDER`.

The server is on this machine, so no time for a download is counted. CPU time is that of all
Chromium's processes, and so says what one idle core would need at most.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.timing import CLUSTERLAB, seconds
from tests.labs.solutions import correct
from tests.site.driving import LAPTOP, LabTab, chromium_options, served

RUNS = 5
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


def sitting(browser: Any, address: str, timings: Timings) -> None:
    devtools = browser.new_browser_cdp_session()

    def cpu() -> dict[int, float]:
        processes = devtools.send("SystemInfo.getProcessInfo")["processInfo"]
        return {process["id"]: process["cpuTime"] for process in processes}

    def timed(name: str, act: Callable[[], Any], times: int = 1) -> None:
        before, started = cpu(), time.perf_counter()
        each = act()
        wall = statistics.median(each) if times > 1 else time.perf_counter() - started
        spent = sum(used - before.get(process, 0) for process, used in cpu().items())
        timings.setdefault(name, []).append((wall, spent / times))

    def arrive() -> None:
        tab.page.goto(address)
        tab.wait_for_python()

    with browser.new_context(viewport=LAPTOP) as context:
        tab = LabTab(context, "about:blank")
        timed("ready to check, first visit", arrive)
        timings.setdefault("handout shown", []).append((tab.page.evaluate(PAINTED), float("nan")))
        assert "5 of 5" in tab.check(SOLUTIONS["textbook"])
        time.sleep(2)
        timed("ready to check, cached", arrive)
        timed("check, all right", tab.check)
        tab.write(SOLUTIONS["textbook"].replace("<= eps", "< eps"))
        timed("check, with a mistake", tab.check)
        tab.press("Pictures")
        for name in ("textbook", "numpy for each pair"):
            tab.write(SOLUTIONS[name])
            tab.page.fill("input[name=eps]", "0.05")
            time.sleep(1.5)
            assert "Clusters" in tab.drawn()
            timed(f"slider, 100 points, {name}", lambda: tab.page.evaluate(DRAG), times=30)


def main(runtime: str) -> None:
    timings: Timings = {}
    with TemporaryDirectory() as scratch, sync_playwright() as driver:
        site = Path(scratch, "site")
        seconds([CLUSTERLAB, "site", "dbscan", "--out", site, "--runtime", runtime])
        with served(site) as address, driver.chromium.launch(**chromium_options()) as browser:
            for _ in range(RUNS):
                sitting(browser, f"{address}dbscan/", timings)
    print(f"Seconds, over {RUNS} sittings. Load average: {os.getloadavg()[0]:.1f}")
    print(f"{'':42} median   least     CPU")
    for name, pairs in timings.items():
        walls, cpus = zip(*pairs, strict=True)
        figures = statistics.median(walls), min(walls), statistics.median(cpus)
        print(f"{name:42}" + "".join(f"{figure:7.3f} " for figure in figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
