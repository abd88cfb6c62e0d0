"""The IPython extension behind a lab's notebook: `%check`, `%%experiment` and `%practice`."""

from __future__ import annotations

import ast
import inspect
import json
import linecache
import os
import shlex
import sys
import time
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any

import autograder
from autograder.sandbox.versions import shortfall

# What is too old to check with may not even import, and `%check` must still say so.
if not (SHORTFALL := shortfall()):
    import click

    from autograder.checks.experiment import Experiment
    from autograder.checks.release import Release
    from autograder.errors import UserError
    from autograder.source.notebook import notebook_source
    from autograder.source.statements import PARSE_ERRORS
    from autograder.source.work import ParsedFile, helpers_in
    from autograder.student.practice import Deck, converse, practice_py
    from autograder.student.self_check import TaskCheck
    from autograder.student.terminal import check_and_list, show_count, show_slip

FOLDER = Path(autograder.__file__).resolve().parent
#: nbgrader sets this to "validate" or "autograde" while it runs a notebook.
NBGRADER_STEP = "NBGRADER_EXECUTION"


def load_ipython_extension(shell: Any) -> None:
    if os.environ.get(NBGRADER_STEP) == "autograde":
        _refuse_to_be_graded()
    if SHORTFALL:
        _say_what_to_install()
    for magic, kind in ((check, "line"), (experiment, "cell"), (practice, "line")):
        bound = partial(_say_what_to_install if SHORTFALL else magic, shell)
        bound.__doc__ = magic.__doc__
        shell.register_magic_function(bound, kind, magic.__name__)


def check(shell: Any, line: str) -> None:
    """Run the public tests on your functions: `%check`, or `%check TASK` for one task."""
    tasks = line.partition("#")[0].replace(",", " ").split()
    try:
        if not os.environ.get(NBGRADER_STEP):
            _check(shell, tasks)
            return
        # nbgrader takes a cell to have failed if it writes to stderr.
        with redirect_stdout(StringIO()) as story:
            passed = _check(shell, tasks)
        click.echo(story.getvalue(), err=not passed)
    except UserError as error:
        click.echo(str(error), err=True)


def experiment(shell: Any, line: str, cell: str) -> None:
    """Run a part of the experiment. Its names are kept apart from yours."""
    if os.environ.get(NBGRADER_STEP):
        return
    names = shell.meta.setdefault("experiment", {"__file__": str(FOLDER / "experiment.py")})
    sys.modules[Release(FOLDER).lab["name"]] = shell.user_module
    for lab in _experiments(names):
        lab.parts.clear()
    # The blank line stands for the magic's own, so that a traceback's line numbers fit.
    exec(compile(f"\n{cell}", shell.compile.cache(f"\n{cell}"), "exec"), names)
    for lab in _experiments(names):
        for title, part in lab.parts.items():
            click.secho(f"{title}\n", bold=True)
            lab.run_part(part)


def practice(shell: Any, line: str) -> None:
    """Practise for the viva. It takes the options of practice.py: `%practice --count 4`."""

    def ask(prompt: str) -> str:
        # Not click's prompt: the kernel puts its own `input` in place only while a cell runs.
        return input(f"{prompt} ")

    try:
        options = practice_py.make_context("%practice", shlex.split(line)).params
        converse(Deck.of(Release(FOLDER)), ask, partial(_show_picture, shell), **options)
    except click.exceptions.Exit:
        pass
    except (UserError, ValueError, click.ClickException) as error:
        click.echo(str(error), err=True)


def _say_what_to_install(*ignored: object) -> None:
    advice = SHORTFALL.replace("python -m pip", "%pip")
    print(f"{advice}\nThen restart the kernel.", file=sys.stderr)


def _experiments(names: dict[str, Any]) -> list[Experiment]:
    return [value for value in names.values() if isinstance(value, Experiment)]


def _check(shell: Any, only: list[str]) -> bool:
    release = Release(FOLDER)
    text = kernel_work(shell)
    work = release.work(text.source, helpers_in(Path.cwd(), text))
    results = check_and_list(release, work, only).tasks
    for result in results:
        if result.state == "failed" and not result.caused_by:
            _show_failure(shell, result)
    if any(result.state == "failed" for result in results):
        click.echo(release.versions_note, nl=False)
    return all(each.state == "passed" for each in results) if only else show_count(results)


def _show_failure(shell: Any, result: TaskCheck) -> None:
    for place, slip in enumerate(result.slips):
        # A line's number counts through all that the kernel has run, so it would not help.
        show_slip(result, place, numbered=False)
        if slip.example and slip.example.pictures:
            from autograder.clustering.diagrams import side_by_side

            _show_picture(shell, side_by_side(*slip.example.pictures))
    if result.task not in shell.user_ns:
        click.echo("Has the cell that defines it been run since the kernel started?\n")


def _show_picture(shell: Any, svg: str) -> None:
    sys.stdout.flush()
    shell.display_pub.publish({"image/svg+xml": svg})


def kernel_work(shell: Any) -> ParsedFile:
    """The cells that have been run, without the functions that have since been replaced.

    The grader can then load it just as it will load the saved notebook, in another process.
    """
    history = shell.history_manager
    cells = list(zip(history.input_hist_raw, history.input_hist_parsed, strict=False))
    # A function that IPython compiled some other way, as under %%time, has no cell to its name.
    as_run = {parsed.strip() for _, parsed in cells}
    live = {origin for origin in map(_origin, list(shell.user_ns.values())) if origin[1] in as_run}
    untraced = shell.user_ns.keys() - {name for name, _ in live}

    parts = []
    for raw, parsed in cells:
        code = notebook_source(_as_notebook([raw]))
        try:
            nodes = ast.parse(code).body
        except PARSE_ERRORS:
            continue
        lines = code.split("\n")
        for node in reversed(nodes):
            if isinstance(node, ast.FunctionDef) and not (
                node.name in untraced or (node.name, parsed.strip()) in live
            ):
                first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
                del lines[first - 1 : node.end_lineno]
        parts.append("\n".join(lines))
    return ParsedFile(notebook_source(_as_notebook(parts)))


def _origin(value: Any) -> tuple[str, str | None]:
    """A function's name, and the text of the cell that made it."""
    if not inspect.isfunction(value):
        return "", None
    code = getattr(inspect.unwrap(value), "__code__", value.__code__)
    return code.co_name, "".join(linecache.getlines(code.co_filename)).strip() or None


def _as_notebook(cells: list[str]) -> str:
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def _refuse_to_be_graded() -> None:
    """An error in a cell would be recorded as 0 marks. A kernel that ends is reported."""
    os.write(
        2,
        b"\nThis lab cannot be marked in a kernel: nbgrader_config.py must call use_clusterlab(c)."
        b"\n`clusterlab export nbgrader` prints the lines to add.\n\n",
    )
    # The kernel passes on what is written here from another thread.
    time.sleep(0.5)
    os._exit(1)
