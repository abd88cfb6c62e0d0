"""What passes the self-check runs in experiment.py, and gives what the master gives."""

import pickle
import runpy
import shutil
import sys
from collections import deque
from contextlib import ExitStack
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pandas as pd
import pytest

from autograder.checks.call import Call
from autograder.checks.experiment import Experiment
from autograder.checks.forms import Misfit
from autograder.checks.recorded import RecordedJudge
from autograder.checks.release import Release
from autograder.clustering import plots
from autograder.course.course import Course
from autograder.files import load_module
from autograder.sandbox.plain import as_plain
from autograder.student import own_functions
from tests.depth import some
from tests.labs import solutions

LABS = {lab.name: lab for lab in Course.builtin().labs}


def each(convert):
    def converted(value):
        is_many = isinstance(value, list | tuple | np.ndarray)
        return [converted(item) for item in value] if is_many else convert(value)

    return converted


#: Other ways to hand back an answer. Each is used wherever the task's form takes it as the same.
DRESSES = {
    "tuple": tuple,
    "set": set,
    "generator": lambda value: (item for item in value),
    "deque": deque,
    "array": np.array,
    "object array": lambda value: np.array(value, dtype=object),
    "float32": lambda value: np.array(value, dtype=np.float32),
    "uint8": lambda value: np.array(value).astype(np.uint8),
    "bool": lambda value: np.array(value).astype(bool),
    "floats": each(float),
    "Fractions": each(lambda number: Fraction(float(number))),
    "Decimals": each(lambda number: Decimal(float(number))),
    "Series": lambda value: pd.Series(list(value), index=range(len(value), 0, -1)),
    "Categorical": pd.Categorical,
    "DataFrame": pd.DataFrame,
    "in a list": lambda value: [value],
    "far labels": lambda labels: [-1 if label == -1 else 10**12 - label for label in labels],
    "reversed": lambda value: value[::-1],
    "columns reversed": lambda table: table.iloc[:, ::-1],
    "object cells": lambda table: table.astype(object),
    "float index": lambda table: table.set_axis(table.index.astype(float)),
    "settings as index": lambda table: table.set_index(["eps", "min_points"]),
}


def folder_with(lab, work, folder):
    shutil.copytree(lab.public_dir, folder)
    shutil.copytree(lab.course.root / "datasets", folder / "datasets")
    if isinstance(work, Path) and work.is_dir():
        shutil.copytree(work, folder, dirs_exist_ok=True)
    elif isinstance(work, Path):
        shutil.copy(work, folder / f"{lab.name}.py")
    return folder


@pytest.fixture
def play(monkeypatch, capsys, tmp_path):
    """Runs an experiment, and gives what it printed.

    `work` is a file or folder as it is handed in, or a module as a notebook's kernel has it.
    """
    # Drawing is most of the time. The pictures are drawn in test_every_lab.py.
    axes, serial = MagicMock(), count()
    monkeypatch.setattr(Experiment, "save", lambda *args: None)
    monkeypatch.setattr(plots, "panels", lambda count, title="": (axes, [axes] * count))
    monkeypatch.setattr(pd.DataFrame, "plot", axes)

    def run(lab, work, real_tables=False):
        folder = folder_with(lab, work, tmp_path / str(next(serial)))
        with monkeypatch.context() as patch, ExitStack() as at_exit:
            patch.setattr(own_functions, "atexit", SimpleNamespace(register=at_exit.callback))
            patch.delitem(sys.modules, lab.name, raising=False)
            if not isinstance(work, Path):
                patch.setitem(sys.modules, lab.name, work)
            if not real_tables:
                patch.setitem(sys.modules, "sklearn", None)
            runpy.run_path(str(folder / "experiment.py"), run_name="__main__")
        axes.reset_mock()
        return capsys.readouterr().out

    return run


def dressed(lab, dress, worn, answer):
    """The master, which also spoils its arguments once it has answered."""
    forms = RecordedJudge(Release(lab.public_dir)).forms

    def function(task, *args):
        right, form = answer(task, Call(task, args).pickled), forms[task]
        given = tuple(as_plain(arg) if isinstance(arg, pd.DataFrame) else arg for arg in args)
        try:
            with np.errstate(all="ignore"):
                got, valid = (form.read(as_plain(v), given) for v in (dress(right), right))
            fits = not list(form.faults(got, valid, given))
        except (Misfit, TypeError, ValueError, AttributeError, LookupError, RuntimeError):
            fits = False
        for array in (arg for arg in args if isinstance(arg, np.ndarray)):
            array[...] = 0
        if fits:
            worn.add(task)
        return dress(right) if fits else right

    return SimpleNamespace(**{t: lambda *args, t=t: function(t, *args) for t in lab.marks})


@pytest.mark.parametrize("name", some(LABS, 3))
def test_every_container_gives_the_same_story(name, play):
    lab, called, worn = LABS[name], set(), set()

    @cache
    def answer(task, pickled):
        called.add(task)
        return getattr(lab.master, task)(*pickle.loads(pickled))

    story = play(lab, lab.master)
    for label, dress in DRESSES.items():
        told = play(lab, dressed(lab, dress, worn, answer))
        # Less precision may move a last digit, or break a tie another way.
        assert told == story or (label == "float32" and "not written" not in told), label
    assert worn == called


@pytest.mark.parametrize("name", LABS)
def test_each_right_solution_runs_and_agrees_with_the_libraries(name, play):
    for file in (solutions.HERE / name / "correct").glob("*.py"):
        # The real tables are larger, and plain loops take seconds on them.
        told = play(LABS[name], load_module(file), real_tables=file.stem == "from_release")
        assert "DIFFER" not in told and "not written" not in told, file.name


def test_without_scikit_learn_the_last_part_says_what_to_install(play):
    told = play(LABS["dbscan"], LABS["dbscan"].master)
    assert 'pip install "scikit-learn' in told and "setosa" not in told


@pytest.mark.parametrize("name", ["dbscan", "distances"])
def test_right_python_that_a_plain_import_would_trip_on(name, play, cases):
    story = play(LABS[name], LABS[name].master)
    for work in (cases / "right" / name).iterdir():
        told = set(play(LABS[name], work).split("\n"))
        assert told >= set(story.split("\n")), work.name


def test_a_fault_is_told_without_a_traceback_and_an_unwritten_task_is_named(play, tmp_path):
    lab, file = LABS["dbscan"], tmp_path / "work.py"
    line = "within_reach = distances(X) <= eps"
    file.write_text(lab.master_source.replace(line, "raise NotImplementedError") + "input()\n")
    assert play(lab, file).count("This part needs neighbours") == 3
    file.write_text(lab.master_source.replace(line, "1 / 0"))
    with pytest.raises(SystemExit, match=r"(?s)your parameter_grid.*ZeroDivisionError.*1 / 0"):
        play(lab, file)
