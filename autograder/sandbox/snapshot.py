"""Inside a worker: all that some values hold, as bytes that differ if anything has changed."""

import io
import pickle
from collections.abc import Mapping
from types import FunctionType, ModuleType
from typing import Any

from autograder.sandbox.loans import LentFunction
from autograder.sandbox.needs import STUDENT_FILE


def snapshot(values: Mapping[str, Any], module: str) -> bytes:
    """Raises if a value cannot be looked into. `module` is the name of the student's."""
    _WholePickler(written := io.BytesIO(), module).dump(dict(values))
    return written.getvalue()


class _WholePickler(pickle.Pickler):
    """pickle would give only the name of a function or a class, and both can hold state."""

    def __init__(self, file: io.BytesIO, module: str) -> None:
        super().__init__(file)
        self.module = module

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType | LentFunction):
            return int, (id(value),)
        if type(value) is FunctionType and value.__code__.co_filename == STUDENT_FILE:
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            held = value.__defaults__, value.__kwdefaults__, vars(value), cells
            return int, (id(value.__code__),), held
        if isinstance(value, type) and value.__module__ == self.module:
            return int, (id(value),), (value.__bases__, without_pythons_own(vars(value)))
        return NotImplemented


def without_pythons_own(names: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in names.items() if name[:2] + name[-2:] != "____"}
