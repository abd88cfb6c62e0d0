"""Installs clusterlab into .venv, then runs it: `python run.py demo`, or `python run.py test`."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(target: str) -> None:
    """Once for each target, and again when the dependencies change."""
    stamp = ENVIRONMENT / f"installed{target.lstrip('.')}"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if stamp.is_file() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT} ...", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "-e", target], cwd=ROOT):
        sys.exit("The installation failed.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("clusterlab needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install(".[dev]")
        if "--thorough" in arguments:
            arguments.remove("--thorough")
            os.environ["CLUSTERLAB_THOROUGH"] = "1"
        # One more than there are cores, as some tests mostly wait.
        spread = ["-n", str((os.cpu_count() or 1) + 1), "--dist", "loadscope"]
        return subprocess.call([PYTHON, "-m", "pytest", *spread, *arguments[1:]], cwd=ROOT)
    install(".")
    return subprocess.call([PYTHON, "-P", "-m", "autograder", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
