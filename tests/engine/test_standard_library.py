"""numpy, pandas and the standard library work under confinement as they do outside it."""

import json
import pickle
import subprocess
import sys
from textwrap import dedent, indent

import pytest

from autograder.sandbox.launcher import Sandbox, can_fork
from autograder.sandbox.limit import Limit
from autograder.sandbox.program import Program
from autograder.sandbox.work import Work

pytestmark = pytest.mark.skipif(not can_fork(), reason="confinement needs Linux")

IMPORTABLE = """
import importlib, pkgutil, sys, warnings
def importable():
    import numpy, pandas
    warnings.simplefilter("ignore")
    names = sorted(sys.stdlib_module_names - {"antigravity", "this", "idlelib", "turtledemo"})
    for package in (numpy, pandas, pandas.api, pandas.io):
        parts = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
        names += [part.name for part in parts]
    found = []
    for name in names:
        if "._" not in name and not name.endswith(("conftest", "distutils")):
            try:
                found.append(importlib.import_module(name) and name)
            except Exception:
                pass
    return found
"""
WORKS = {
    "temporary files": """
        import os, shutil, tempfile
        with tempfile.TemporaryFile() as a, tempfile.NamedTemporaryFile() as b:
            a.write(b"x"), os.fsync(a.fileno())
            with tempfile.TemporaryDirectory() as folder:
                shutil.copy2(b.name, folder)
                shutil.copytree(folder, "copy", dirs_exist_ok=True)
                os.rename(shutil.copy(b.name, folder), "moved")
    """,
    "memory maps": """
        table = np.memmap("map", float, "w+", shape=(3, 3))
        table.flush()
        np.savez_compressed("a.npz", table), np.load("a.npz")["arr_0"]
    """,
    "databases": """
        import shelve, sqlite3
        with sqlite3.connect("a.db") as db:
            pd.DataFrame({"a": [1]}).to_sql("t", db, if_exists="replace")
        with shelve.open("shelf") as shelf:
            shelf["a"] = 1
    """,
    "tables on disk": """
        table = pd.DataFrame({"a": [1.5], "b": ["x"]})
        table.to_csv("a.csv.gz"), table.to_pickle("a.zip"), table.to_json("a.json"), table.to_html()
        pd.read_csv("a.csv.gz"), pd.read_pickle("a.zip"), table.query("a > 1"), table.eval("a * 2")
    """,
    "thread pools": """
        from concurrent.futures import ThreadPoolExecutor
        from multiprocessing import cpu_count, dummy, pool
        for kind in (dummy.Pool, pool.ThreadPool, ThreadPoolExecutor):
            for size in (None, cpu_count(), 100):
                with kind(size) as threads:
                    assert list(threads.map(abs, [-1, -2])) == [1, 2]
    """,
    "asyncio": """
        import asyncio
        async def main():
            await asyncio.gather(asyncio.sleep(0.001), asyncio.to_thread(abs, 1))
        asyncio.run(main())
    """,
    "clocks and zones": """
        import datetime, time, zoneinfo
        datetime.datetime.now(zoneinfo.ZoneInfo("Asia/Tokyo")), time.strptime("2020", "%Y")
        pd.to_datetime("1 May 2020").tz_localize("Europe/Paris")
    """,
    "facts about the machine": """
        import getpass, locale, mimetypes, os, pathlib, platform, shutil, sysconfig, uuid
        getpass.getuser(), pathlib.Path.home(), platform.system(), shutil.get_terminal_size()
        uuid.uuid4(), os.urandom(4), mimetypes.guess_type("a.csv"), sysconfig.get_paths()
        locale.setlocale(locale.LC_ALL, ""), "é".encode("cp437"), shutil.disk_usage(".")
    """,
    "measuring": """
        import cProfile, resource, signal, timeit, tracemalloc
        timeit.timeit("1", number=1), cProfile.Profile().runcall(abs, 1), tracemalloc.start()
        resource.setrlimit(resource.RLIMIT_STACK, resource.getrlimit(resource.RLIMIT_STACK))
        signal.signal(signal.SIGALRM, signal.SIG_IGN), signal.alarm(0)
    """,
}
REFUSED = {
    "own files": f"open({__file__!r})",
    "a table of their own": f"pd.read_csv({__file__!r})",
    "writing elsewhere": "open(ELSEWHERE, 'w')",
    "a process pool": "from multiprocessing import Pool\nPool(2).map(abs, [1])",
    "a spawned pool": "import multiprocessing as m\nm.get_context('spawn').Pool(1).map(abs, [1])",
    "an executor": "import concurrent.futures as f\nf.ProcessPoolExecutor().submit(id).result()",
    "a command": "import subprocess\nsubprocess.run(['true'])",
    "a server": "import socket\nsocket.create_server(('127.0.0.1', 0))",
}


@pytest.fixture(scope="module", params=["landlock", "none"])
def launcher(request):
    """Unconfined, as in the self-check, a worker must give the same verdicts."""
    with Sandbox(request.param, imitates=request.param == "none").launcher() as launcher:
        yield launcher


def run(launcher, code, top=""):
    source = f"import numpy as np, pandas as pd\n{top}\ndef task():\n{indent(dedent(code), '    ')}"
    with Program(Work("lab", source, {"task": []}), launcher) as program:
        return program.call("task", pickle.dumps(()), Limit(30))


@pytest.mark.parametrize("kind", WORKS)
def test_it_works(launcher, kind):
    reply = run(launcher, WORKS[kind])
    assert reply.outcome == "returned", (reply.message, reply.line)


@pytest.mark.parametrize("kind", REFUSED)
def test_it_is_refused(launcher, kind, tmp_path):
    reply = run(launcher, REFUSED[kind], f"ELSEWHERE = {str(tmp_path / 'file')!r}")
    assert reply.message.startswith("PermissionError"), reply


def test_every_module_can_be_imported(launcher):
    script = f"{IMPORTABLE}\nimport json\nprint(json.dumps(importable()))"
    outside = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    inside = run(launcher, "return importable()", IMPORTABLE)
    assert len(outside) > 250
    assert set(outside) - set(inside.value) <= {"tkinter", "turtle"}, inside.message
