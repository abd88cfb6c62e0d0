"""A student's work as source text, with the modules of their own that it imports."""

import posixpath
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from autograder.files import text_of
from autograder.source.notebook import ParsedFile as ParsedFile
from autograder.source.notebook import read_notebook

#: What a release holds beside the student's own file. A helper may have one of these names too.
RELEASE_MODULES = frozenset({"check", "experiment", "test_public", "conftest", "autograder"})
RELEASE_FOLDERS = frozenset({"autograder", "checks", "pictures", "datasets"})
MAX_FOLDERS = 20

_OF_THE_RELEASE = re.compile(r"\bautograder\b|pytest\.mark\.task")
#: A module that is loaded by its name in quotes, or by that of its file.
_QUOTED_MODULE = re.compile(
    r"""(?:import_module|__import__)\(["']([\w.]++)|(?<!\w)(\w++)\.py["']"""
)
_ABOUT_PATHS = re.compile(r"path|dir|folder|__file__", re.IGNORECASE)
_QUOTED_PATH = re.compile(r"""["']([\w ./\\:~-]{1,200}+)["']""")
_IMPORT = re.compile(
    r"""(?:^|[;:])[ \t]*+(?:from[ \t]++(?P<package>[\w.]{1,200}+)[ \t]++)?
        import\b[ \t]*+(?P<names>\([^()]*+|(?:[^\n;\#\\]|\\\n)*+)""",
    re.VERBOSE | re.MULTILINE,
)
_IMPORTED_NAME = re.compile(r"(?:^|[,(])\s*+([\w.]{1,200})")


def read_work(path: Path) -> tuple[str, dict[str, str]]:
    """The source of a .py or .ipynb file, and its helper modules by name."""
    work = parse_work(text_of(path), path.name)
    return work.source, helpers_in(path.parent, work, itself=path)


def helpers_in(folder: Path, work: ParsedFile, itself: Path | None = None) -> dict[str, str]:
    def read(name: str) -> str | None:
        file = folder / name
        return text_of(file) if file != itself and file.is_file() else None

    return find_helpers(work, read)


def parse_work(text: str, name: str) -> ParsedFile:
    """Tell a notebook from Python by its content, since files get renamed."""
    start = text.lstrip()[:1]
    if name.lower().endswith(".ipynb"):
        is_notebook = bool(start) and (start == "{" or not re.search(r"(?m)^def ", text))
    else:
        is_notebook = start == "{" and '"cell_type"' in text
    return read_notebook(text) if is_notebook else ParsedFile(text)


def find_helpers(work: ParsedFile, read: Callable[[str], str | None]) -> dict[str, str]:
    """The student's modules that the work imports, directly or through one another.

    `read` returns the text at a path relative to the work's folder, or None.
    A package is named like a module, and its modules have dotted names.
    """
    folders = _import_folders(work.source)

    def find(module: str) -> tuple[str, str] | None:
        """The package that it lies in or is, and its text."""
        stem, parent = module.replace(".", "/"), module.rpartition(".")[0]
        if module in work.modules:
            return parent, work.modules[module]
        for folder in folders:
            for package, path in ((module, f"{stem}/__init__.py"), (parent, f"{stem}.py")):
                if (text := read(posixpath.join(folder, path))) is not None:
                    is_named_alike = module.partition(".")[0] in RELEASE_MODULES | RELEASE_FOLDERS
                    return (
                        None if is_named_alike and _OF_THE_RELEASE.search(text) else (package, text)
                    )
        return None

    helpers: dict[str, str] = {}
    seen: set[str] = set()
    unread = [("", work.source)]
    while unread:
        package, source = unread.pop()
        for module in imported_modules(source, package):
            if module in seen or module.partition(".")[0] == "autograder":
                continue
            seen.add(module)
            if found := find(module):
                helpers[module] = found[1]
                unread.append(found)
                while module := module.rpartition(".")[0]:
                    helpers.setdefault(module, "")
    return dict(sorted(helpers.items()))


def _import_folders(source: str) -> list[str]:
    """The work's own folder, and those that it may add to sys.path.

    A path on the student's machine is cut down to the ends that their upload could hold.
    """
    folders = [""]
    if re.search(r"sys\.path|addsitedir|spec_from_file_location", source):
        for line in filter(_ABOUT_PATHS.search, source.split("\n")):
            parts = re.split(r"[/\\]+", "/".join(_QUOTED_PATH.findall(line)))
            names = [p for p in parts if p.strip(".") and not p.endswith(".py")][-3:]
            folders += ["/".join(names[first:]) for first in range(len(names))]
        folders += [posixpath.join("..", folder) for folder in folders]
    return list(dict.fromkeys(folders))[:MAX_FOLDERS]


def imported_modules(source: str, package: str = "") -> Iterator[str]:
    """Every name that may be a module the source imports. It need not be valid Python."""
    yield from (name or file for name, file in _QUOTED_MODULE.findall(source))
    for statement in _IMPORT.finditer(source):
        origin = statement["package"] or ""
        dots = len(origin) - len(origin.lstrip("."))
        parents = package.split(".")
        base = parents[: len(parents) + 1 - dots] if dots else []
        names = _IMPORTED_NAME.findall(re.sub(r"#.*|\\", "", statement["names"]))
        for name in names or [""]:
            parts = [part for part in (*base, *origin.split("."), *name.split(".")) if part]
            for length in range(1, len(parts) + 1):
                yield ".".join(parts[:length])
