"""The command line, one module per command.

A command imports what it needs when it runs, so that --help is quick.
"""

import importlib
import pkgutil

from autograder.cli.group import main

__all__ = ["main"]

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
