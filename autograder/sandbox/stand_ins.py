"""What a student's code gets when it imports a package that the lab does not allow.

The import succeeds, so an unused one costs nothing, but the package never runs. A stand-in may be
called, stored and handed to a plot. Only when the code needs its value does it raise `Borrowed`.
"""

import builtins
import dis
import sys
from collections.abc import Iterator
from functools import cache, partial
from types import FrameType, FunctionType
from typing import Any, NoReturn

#: Packages that only show things. Their stand-ins put up with anything.
DISPLAY_PACKAGES = {
    *("IPython", "matplotlib", "mpl_toolkits", "plotly", "pylab"),
    *("rich", "seaborn", "tabulate", "termcolor", "tkinter", "turtle"),
}
OPERATORS = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor"]
NEEDS_A_VALUE = [
    *OPERATORS,
    *(f"r{name}" for name in OPERATORS),
    *("lt", "le", "gt", "ge", "eq", "ne", "neg", "abs", "invert", "round", "contains"),
    *("bool", "int", "float", "index", "len", "iter", "array"),
]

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
        self.__dict__.update(_package=package, _line=line)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return type(self)(self._package, self._line)

    def __call__(self, *args: Any, **options: Any) -> Any:
        # A progress bar or a decorator such as numba's hands back what it was given.
        if args and self._package == "tqdm":
            return range(*args) if isinstance(args[0], int) else args[0]
        if len(args) == 1 and isinstance(args[0], FunctionType):
            return args[0]
        return type(self)(self._package, self._line or student_line(sys._getframe()))

    def __getitem__(self, key: Any) -> Any:
        return self

    def __setitem__(self, key: Any, value: Any) -> None:
        pass

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def __mro_entries__(self, bases: Any) -> tuple[()]:
        return ()

    def __format__(self, spec: str) -> str:
        return repr(self)

    def __repr__(self) -> str:
        return f"<{self._package} is switched off>"

    def _refuse(self, *args: Any, **options: Any) -> NoReturn:
        raise Borrowed(self._package, self._line or student_line(sys._getframe()))


class Inert(StandIn):
    def __getattr__(self, name: str) -> Any:
        real = numpy_names(self._package)
        return real[name] if name in real else super().__getattr__(name)

    def _ignore(self, *args: Any, **options: Any) -> Any:
        return self


def _unpack(self: Inert) -> Iterator[Inert]:
    """As many items as the caller is unpacking, for `figure, (left, right) = plt.subplots()`."""
    caller = sys._getframe(1)
    operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
    return iter([self] * (count if dis.opname[operation] == "UNPACK_SEQUENCE" else 0))


def _no_array(self: Inert, *args: Any, **options: Any) -> Any:
    holder = sys.modules["numpy"].empty(100, dtype=object)
    holder.fill(self)
    return holder


_HARMLESS = {
    "bool": lambda self: True,
    "float": lambda self: 1.0,
    **dict.fromkeys(["int", "index", "len"], lambda self: 1),
    "iter": _unpack,
    "array": _no_array,
}
for _name in NEEDS_A_VALUE:
    setattr(StandIn, f"__{_name}__", StandIn._refuse)
    setattr(Inert, f"__{_name}__", _HARMLESS.get(_name, Inert._ignore))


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
