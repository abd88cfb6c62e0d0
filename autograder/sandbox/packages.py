"""Imports the packages that students may use, before any of their code runs."""

import importlib
import pkgutil
import sys
import warnings
from contextlib import suppress

from autograder.sandbox import USUAL_PACKAGES
from autograder.sandbox.stand_ins import Inert

#: Each needs a further package, and only shows or saves a table.
PANDAS_DISPLAYS = ("plot", "hist", "boxplot", "style", "to_markdown", "to_latex", "to_excel")


def prepare(packages: list[str]) -> None:
    for name in packages:
        package = importlib.import_module(name)
        if name not in USUAL_PACKAGES:
            _import_parts(name, getattr(package, "__path__", []))
    if "numpy" in sys.modules:
        importlib.import_module("numpy.random")
        importlib.import_module("numpy.ma")
    if pd := sys.modules.get("pandas"):
        for kind in (pd.DataFrame, pd.Series, pd.api.typing.DataFrameGroupBy):
            for method in set(PANDAS_DISPLAYS) & set(dir(kind)):
                setattr(kind, method, Inert("pandas"))
        vars(pd.plotting).update(dict.fromkeys(pd.plotting.__all__, Inert("pandas")))


def _import_parts(name: str, path: list[str]) -> None:
    """A worker can read only the libraries that are loaded, and has little time to import."""
    for part in pkgutil.iter_modules(path):
        if not part.name.startswith(("_", "test", "conftest", "setup")):
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                importlib.import_module(f"{name}.{part.name}")
