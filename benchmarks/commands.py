"""Every other command, on small and large inputs: python -m benchmarks.commands"""

import shlex
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.classes import sources, write_class
from benchmarks.timing import CLUSTERLAB, seconds, typical

COMMANDS = """
demo --out demo
init course
new mine --course course
init next-year --from course
upgrade --course course
build
audit
release dbscan --out release
release agglomeration --notebook --out notebook
report demo
report marks
people marks
history marks
gradebook marks --missing zero --out final.csv
viva dbscan --results demo --out viva12
viva dbscan --results marks --out viva300
explore course/datasets/employee.arff --out explore
explore 5000.csv --out explore5000
export nbgrader --out nbgrader
export gradescope dbscan --out gradescope.zip
export moodle-questions dbscan --out questions.xml
"""


def main() -> None:
    print(f"{typical([CLUSTERLAB, '--help'], runs=11):6.2f} s  --help")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        table = np.random.default_rng(0).normal(size=(5000, 5))
        np.savetxt(folder / "5000.csv", table, "%.4f", ",", header="a,b,c,d,e", comments="")
        write_class(folder / "in", "dbscan", sources("dbscan", 300, 0.4))
        seconds([CLUSTERLAB, "grade", "dbscan", "in", "--out", "marks"], cwd=folder)
        for line in COMMANDS.strip().splitlines():
            print(f"{seconds([CLUSTERLAB, *shlex.split(line)], cwd=folder):6.2f} s  {line}")


if __name__ == "__main__":
    main()
