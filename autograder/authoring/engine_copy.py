"""The modules that a release runs. They lie under checks/, out of the student's way."""

import ast
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

ENGINE = Path(__file__).resolve().parents[1]
PLACE = Path("checks", ENGINE.name)
#: Loaded by name: by pytest, by IPython, and by the processes that run the student's code.
NAMED = """
    checks.plugin checks.fixtures student.plain_pytest student.in_notebook
    sandbox.parent sandbox.spawned""".split()  # noqa: SIM905
DATA = ("checks/suite.ini",)
#: Whatever a lab's files import, no other module is ever handed out.
STUDENT_SIDE = (
    *("__init__.py", "errors.py", "files.py", "lazy.py"),
    *("tables", "source", "sandbox", "checks", "clustering", "diagnosis", "student"),
)
ONLY_FOR_GRADING = (Path("sandbox", "confinement.py"), Path("sandbox", "ordinary_user.py"))
POINTER = f'''"""The code behind the self-check is in {PLACE.as_posix()}/. You need not read it."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parent / "{PLACE.as_posix()}")]
exec(Path(__path__[0], "__init__.py").read_bytes())
'''


def engine_files(scripts: Iterable[bytes], also: tuple[str, ...] = ()) -> dict[Path, bytes]:
    """All that these scripts import from the student's side, or from the packages in `also`."""
    wanted = [name for script in scripts for name in imported(script)]
    wanted += [f"{ENGINE.name}.{name}" for name in NAMED]
    files = {Path(name): (ENGINE / name).read_bytes() for name in DATA}
    while wanted:
        for path in _files_of(wanted.pop()):
            is_public = path.parts[0] in STUDENT_SIDE + also and path not in ONLY_FOR_GRADING
            if is_public and path not in files:
                files[path] = (ENGINE / path).read_bytes()
                wanted += imported(files[path])
    placed = {PLACE / path: content for path, content in sorted(files.items())}
    return placed | {Path(f"{ENGINE.name}.py"): POINTER.encode()}


def old_engine_files(release: Path) -> list[str]:
    """Where 0.1 put the engine. Left there, it would be imported in place of the new one."""
    files = (release / ENGINE.name).rglob("*")
    return [f.relative_to(release).as_posix() for f in files if f.suffix in (".py", ".ini")]


def imported(script: bytes) -> Iterator[str]:
    """The dotted names that it imports, and those that it reaches through `import autograder`."""
    try:
        nodes = ast.walk(ast.parse(script))
    except (SyntaxError, ValueError):
        return  # A lab may hand out broken code on purpose.
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute) and ast.unparse(node).startswith(f"{ENGINE.name}."):
            yield ast.unparse(node)


def _files_of(dotted: str) -> Iterator[Path]:
    """Those of a module and the packages above it, and the home of a public name."""
    first, *parts = dotted.split(".")
    for depth in range(len(parts) + 1) if first == ENGINE.name else ():
        place = Path(*parts[:depth])
        if (ENGINE / place / "__init__.py").is_file():
            yield place / "__init__.py"
            package, wanted = ".".join([first, *parts[:depth]]), parts[depth : depth + 1]
            for module, names in getattr(import_module(package), "HOMES", {}).items():
                if wanted != [module] and {"*", *names.split()} & {*wanted}:
                    yield from _files_of(f"{package}.{module}")
        elif (ENGINE / place.with_suffix(".py")).is_file():
            yield place.with_suffix(".py")
