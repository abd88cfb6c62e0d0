"""Takes a course through a term with every command, as the installed clusterlab runs them.

`run` starts this under Wine. It also runs by itself on Windows or macOS, beside nbgrader. All
output is piped, and names and paths have letters that no Western code page has.
"""

import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import chdir
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from autograder.cli.group import export, main

ADA, LI, OLGA = "Ada Quill", "李 明", "Ольга Żak"
SLIP = 'if kinds[row] == "core":', "if True:"
GRADE = "grade dbscan --out marks/dbscan --unconfined"
RESULTS = "--results marks/dbscan"

failures: list[str] = []
tried: set[str] = set()


def expect(is_so, what, details=""):
    print(f"{'ok' if is_so else 'FAILED':6} {what}", flush=True)
    if not is_so:
        failures.append(what)
        print(details, flush=True)


def python(*arguments, says="", code=0, folder="."):
    started = time.monotonic()
    done = subprocess.run([sys.executable, *arguments], cwd=folder, input=b"", capture_output=True)
    output = (done.stdout + done.stderr).decode("utf-8", "replace")
    is_right = done.returncode == code and says in output and "Traceback" not in output
    what = " ".join(arguments).removeprefix("-m autograder ")
    expect(is_right, f"{what} ({time.monotonic() - started:.0f} s)", output)


def clusterlab(line, *more, **expected):
    words = line.split()
    tried.add(" ".join(words[: 1 + (words[0] == "export")]))
    python("-m", "autograder", *words, *more, **expected)


def read_rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows):
    with open(path, "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def author():
    clusterlab("build --check")
    clusterlab("new word_count")
    clusterlab("build word_count")
    clusterlab("audit word_count", says="passed")
    clusterlab("upgrade", says="up to date")
    clusterlab("explore datasets/employee.arff --out explored", says="rows clustered")


def study(master):
    clusterlab("release dbscan --out release --notebook")
    python("check.py", folder="release", code=1, says="not started")
    Path("release/dbscan.py").write_text(master.replace(*SLIP), encoding="utf-8")
    python("check.py", folder="release", code=1, says="dbscan")
    Path("release/dbscan.py").write_text(master, encoding="utf-8")
    python("check.py", folder="release")
    python("-m", "pytest", "-q", folder="release", says="passed")
    python("experiment.py", folder="release")
    python("practice.py", folder="release")
    clusterlab("check release/dbscan.py")
    clusterlab("practice dbscan --count 1")


def grade(master):
    looping = master.replace("def k_distances(", "def unused(") + (
        "\ndef k_distances(X, k):\n    while True:\n        pass\n"
    )
    work = {ADA: master, LI: master.replace(*SLIP), OLGA: looping}
    ids = {name: 51 + number for number, name in enumerate(work)}
    write_zip(
        "moodle.zip",
        {f"{name}_{ids[name]}_assignsubmission_file/dbscan.py": work[name] for name in work},
    )
    write_rows("class.csv", [{"name": name, "username": f"u{ids[name]}"} for name in work])
    clusterlab("people --roster class.csv", says="3 people")
    clusterlab("grade dbscan moodle.zip --out marks/dbscan", code=1, says="cannot be confined")
    clusterlab(GRADE, "moodle.zip", "--deadline", "2026-03-04 23:59 Europe/London")
    marks = {row["name"]: float(row["score"]) for row in read_rows("marks/dbscan/grades.csv")}
    # What the slip costs depends on the course's secret.
    expect((marks[ADA], marks[OLGA]) == (20, 17) and 12 < marks[LI] < 20, "the marks", marks)

    Path("u52.py").write_text(master, encoding="utf-8")
    clusterlab(GRADE, "u52.py", "--dry-run", says="new work: u52.py")
    rows = read_rows("marks/dbscan/marks.csv")
    write_rows("marks/dbscan/marks.csv", [row | {"written": "1", "viva": "5"} for row in rows])
    if os.name == "nt":
        with open("marks/dbscan/grades.csv"):
            clusterlab("report marks/dbscan", code=1, says="grades.csv: Access")
    clusterlab("report marks/dbscan")
    clusterlab(GRADE, "u52.py", says="new work: u52.py")
    clusterlab("confirm marks/dbscan --all")
    clusterlab("history marks/dbscan u52", says="u52.py")
    clusterlab("people marks/dbscan --withdraw u53")
    clusterlab("people marks/dbscan --restore u53 --unconfined")
    clusterlab("people marks/dbscan", says=OLGA)
    clusterlab("undo marks/dbscan 2 --unconfined")
    clusterlab(f"viva dbscan {RESULTS} --out viva --unconfined", says="3 students")
    # No shell on Windows fills in the star, so the command has to.
    labs = "marks/*" if os.name == "nt" else "marks/dbscan"
    clusterlab(f"gradebook {labs} --out final.csv --code-only", says="3 of 3")

    columns = {"Grade": "", "Maximum grade": "20", "Last modified (grade)": "-"}
    sheet = [{"Identifier": f"Participant {ids[n]}", "Full name": n, **columns} for n in work]
    write_rows(
        "sheet.csv", [*sheet, sheet[0] | {"Identifier": "Participant 9", "Full name": "王芳"}]
    )
    clusterlab(f"export moodle {RESULTS} --sheet sheet.csv --out moodle.csv", says="王芳")
    clusterlab(f"export moodle-feedback {RESULTS} --out pages.zip", says="3 feedback pages")
    for lms in ("canvas", "blackboard", "brightspace"):
        clusterlab(f"export {lms} {RESULTS} --out {lms}.csv", says="3 of 3 marks")

    write_zip("canvas.zip", {"李明_4107_88231_dbscan.py": master})
    clusterlab("grade dbscan canvas.zip --out from-canvas --unconfined")
    clusterlab("export canvas-feedback --results from-canvas --out canvas-pages.zip")


def mark():
    tried.add("mark")
    command = [sys.executable, "-m", "autograder", "mark", "marks/dbscan", "--no-browser"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*command, "--unconfined", "--port", "0"], **pipes) as desk:
        try:
            said = desk.stdout.readline().decode()
            origin, token = re.search(r"(http://127.0.0.1:\d+)/\?(token=\S+)", said).groups()
            browser = build_opener(ProxyHandler({}))
            name = urlencode({"name": OLGA}).encode()
            sign_in = Request(f"{origin}/sign-in?{token}", name, {"Origin": origin})
            page = browser.open(sign_in, timeout=300).read().decode()
            expect(OLGA in page and "DBSCAN" in page, "mark marks/dbscan, and signing in", page)
        finally:
            desk.kill()


def publish():
    runtime = os.environ.get("CLUSTERLAB_SITE_RUNTIME")
    options = ["--runtime", runtime] if runtime else []
    clusterlab("site dbscan --out ../site", *options, says="Wrote dbscan")


def hand_over():
    clusterlab("export gradescope dbscan --out autograder.zip")
    clusterlab("export moodle-questions dbscan --out questions.xml")
    clusterlab("export question-bank dbscan --out bank.html")
    clusterlab("export nbgrader dbscan --out ../nbgrader")
    with chdir("../nbgrader"):
        python("-m", "nbgrader", "generate_assignment", "dbscan")
        Path("submitted/ada/dbscan").mkdir(parents=True)
        shutil.copy("source/dbscan/dbscan.ipynb", "submitted/ada/dbscan")
        python("-m", "nbgrader", "autograde", "dbscan", "--MarkLab.unconfined=True")
        clusterlab(
            "grade dbscan submitted --out marks --course clusterlab/dbscan --unconfined",
            says="Mean score 20",
        )
        clusterlab("export nbgrader-marks --results marks --gradebook .", says=": 1.")
    clusterlab("init ../next-year --from .")


def take_a_term():
    clusterlab("demo", says="grades.csv")
    clusterlab("init", "курс é")
    with chdir("курс é"):
        master = Path("solutions/04_dbscan/dbscan.py").read_text(encoding="utf-8")
        author()
        study(master)
        grade(master)
        mark()
        publish()
        hand_over()
    commands = {*main.commands, *(f"export {name}" for name in export.commands)} - {"export"}
    expect(commands <= tried, "every command was run", commands - tried)


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    with tempfile.TemporaryDirectory(prefix="clusterlab-") as folder, chdir(folder):
        take_a_term()
    sys.exit(f"{len(failures)} failed." if failures else 0)
