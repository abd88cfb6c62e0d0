"""What a student's code gets when it imports a package that the lab does not allow.

The import succeeds, so an unused one costs nothing, but the package never runs. A stand-in may be
called, stored and handed to a plot. Only when the code needs its value does it raise `Borrowed`.
"""

import builtins
import dis
import sys
from collections.abc import Iterable, Iterator
from functools import cache, partial
from numbers import Integral
from operator import length_hint
from types import FrameType, FunctionType
from typing import Any, NoReturn

#: Packages that only show things. Their stand-ins put up with anything.
DISPLAY_PACKAGES = {
    *("IPython", "altair", "bokeh", "ipywidgets", "matplotlib", "mpl_toolkits", "plotly", "pylab"),
    *("seaborn", "tkinter", "turtle", "colorama", "loguru", "prettytable", "tabulate", "termcolor"),
    *("alive_progress", "progressbar", "rich", "tqdm"),
}
#: Functions that show a progress bar, and hand on the items that they are given.
PROGRESS_BARS = {"alive_it", "progressbar", "tqdm", "tqdm_notebook", "track", "trange"}
ARITHMETIC = [
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "matmul",
    "and",
    "or",
    "xor",
]
#: These give another stand-in, whose value may never be needed.
OPERATORS = [
    *ARITHMETIC,
    *(f"r{name}" for name in ARITHMETIC),
    *("lt", "le", "gt", "ge", "eq", "ne", "neg", "abs", "invert", "round", "getitem", "enter"),
]
NOTHING = range(0)
NEEDS_A_VALUE = ["bool", "int", "float", "index", "len", "iter", "array", "contains"]

#: The name under which the student's own file is compiled.
STUDENT_FILE = "<submission>"


class Borrowed(ImportError):
    """The code needed a result from a package that is not allowed."""

    #: The first of the current call. It is kept here, as the student's code may catch the error.
    first: "Borrowed | None" = None

    def __init__(self, package: str, line: int | None) -> None:
        super().__init__(f"{package} is not available in this lab")
        self.package, self.line = package, line
        Borrowed.first = Borrowed.first or self


def student_line(frame: FrameType | None) -> int | None:
    """The line of the student's file that is nearest to `frame` on the call stack."""
    while frame is not None and frame.f_code.co_filename != STUDENT_FILE:
        frame = frame.f_back
    return frame.f_lineno if frame else None


class StandIn:
    __hash__ = object.__hash__

    def __init__(self, package: str, line: int | None = None) -> None:
        self._package, self._line = package, line

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **options: Any) -> Any:
        # A decorator, such as numba's, hands back the function.
        if len(args) == 1 and isinstance(args[0], FunctionType):
            return args[0]
        return type(self)(self._package, self._line or student_line(sys._getframe()))

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            self.__dict__[name] = value

    def __setitem__(self, key: Any, value: Any) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        pass

    def __mro_entries__(self, bases: Any) -> tuple[()]:
        return ()

    def __format__(self, spec: str) -> str:
        return repr(self)

    def __repr__(self) -> str:
        return f"<{self._package} is switched off>"

    def _itself(self, *args: Any) -> Any:
        return self

    def _refuse(self, *args: Any, **options: Any) -> NoReturn:
        raise Borrowed(self._package, self._line or student_line(sys._getframe()))


for _name in OPERATORS:
    setattr(StandIn, f"__{_name}__", StandIn._itself)
for _name in NEEDS_A_VALUE:
    setattr(StandIn, f"__{_name}__", StandIn._refuse)


class Inert(StandIn):
    """Has a harmless value for every need. A loop over it that does real work still runs."""

    _items: Iterable[Any] = NOTHING

    def __getattr__(self, name: str) -> Any:
        if name in numpy_names(self._package):
            return numpy_names(self._package)[name]
        if name == "subplots":
            return self._subplots
        return ProgressBar(self._package) if name in PROGRESS_BARS else super().__getattr__(name)

    def __call__(self, *args: Any, **options: Any) -> Any:
        return super().__call__(*args, **options) if self._items is NOTHING else self

    def __iter__(self) -> Iterator[Any]:
        """For `left, right = ...`, as many items as the caller is unpacking."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * count if dis.opname[operation] == "UNPACK_SEQUENCE" else self._items)

    def __array__(self, *args: Any, **options: Any) -> Any:
        holder = sys.modules["numpy"].empty(len(self), dtype=object)
        holder.fill(self)
        return holder

    def __len__(self) -> int:
        return length_hint(self._items) or 100

    def __contains__(self, item: Any) -> bool:
        return False

    def __bool__(self) -> bool:
        return True

    def __index__(self) -> int:
        return 1

    __int__ = __index__

    def __float__(self) -> float:
        return 1.0

    def _subplots(self, nrows: int = 1, ncols: int = 1, *args: Any, **options: Any) -> Any:
        axes = Inert(self._package)
        axes._items = [axes] * (nrows * ncols)
        return axes


class ProgressBar(Inert):
    def __call__(self, items: Any = (), *args: Any, **options: Any) -> Any:
        bar = Inert(self._package)
        bar._items = range(items, *args) if isinstance(items, Integral) else items
        return bar


def stand_in_for(module: str) -> StandIn:
    package = "pylab" if module == "matplotlib.pylab" else module.partition(".")[0]
    return Inert(package) if package in DISPLAY_PACKAGES else StandIn(package)


@cache
def numpy_names(package: str) -> dict[str, Any]:
    """What a plotting package passes on from numpy. Students compute with these."""
    if package not in ("pylab", "matplotlib"):
        return {}
    import numpy as np

    modules = (np, np.linalg, np.random) if package == "pylab" else ()
    names = {n: getattr(m, n) for m in modules for n in m.__all__ if n in vars(m) and n[0] != "_"}
    for name in names.keys() & {"all", "any", "sum"}:
        names[name] = partial(_reduce, getattr(builtins, name), names[name])
    left_alone = ("abs", "bool", "bytes", "max", "min", "pow", "round")
    return {name: names[name] for name in names.keys() - left_alone} | {"np": np}


def _reduce(builtin: Any, numpys: Any, values: Any, *args: Any, **options: Any) -> Any:
    """numpy's `any` takes every generator for true, and an unused import must cost nothing."""
    return (builtin if isinstance(values, Iterator) else numpys)(values, *args, **options)
