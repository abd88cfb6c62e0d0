"""What a worker changes in its process, so that it can share one with the self-check."""

import os
import sys
import warnings
from typing import Any

import numpy as np

#: Every name in these is put back, and these names in `sys`.
MODULES = ("builtins", "importlib", "math", "numpy", "os", "tempfile")
IN_SYS = ("stdin", "stdout", "stderr", "breakpointhook", "addaudithook", "dont_write_bytecode")


class ProcessState:
    """As it is when this is made."""

    def __init__(self) -> None:
        namespaces = (vars(sys.modules[name]) for name in MODULES if name in sys.modules)
        self.namespaces = [(names, dict(names)) for names in namespaces]
        lists: list[Any] = [sys.argv, sys.path, sys.meta_path, warnings.filters]
        self.lists = [(items, list(items)) for items in lists]
        self.in_sys = {name: getattr(sys, name) for name in IN_SYS}
        self.environment, self.folder = dict(os.environ), os.getcwd()
        self.depth, self.trace = sys.getrecursionlimit(), sys.gettrace()
        self.numpy_errors, self.numpy_printing = np.geterr(), np.get_printoptions()

    def restore(self) -> None:
        sys.settrace(self.trace)
        for names, saved in self.namespaces:
            names.update(saved)
            for name in names.keys() - saved.keys():
                del names[name]
        for items, saved_items in self.lists:
            items[:] = saved_items
        vars(sys).update(self.in_sys)
        if os.environ != self.environment:
            os.environ.clear()
            os.environ.update(self.environment)
        os.chdir(self.folder)
        sys.setrecursionlimit(self.depth)
        np.seterr(**self.numpy_errors)
        np.set_printoptions(**self.numpy_printing)
