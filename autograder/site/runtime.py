"""The pinned files, cut down to what a page loads."""

import io
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from autograder.files import zipped
from autograder.site.pins import Pin

STANDARD_LIBRARY = "python_stdlib.zip"
CUSTOMISATION = Path(__file__).with_name("browser") / "sitecustomize.py"
INTERPRETER = (
    *("pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm"),
    *(STANDARD_LIBRARY, "pyodide-lock.json"),
)
#: Most of a wheel's size, and never imported.
UNUSED_FOLDERS = {"tests", "sample_data", "f2py", "include", "pdfcorefonts", "web_backend"}
UNUSED_ENDINGS = {".pyi", ".pxd", ".pyx", ".a", ".c", ".h", ".in"}
PYODIDE_NOTICE = b"Pyodide is under the Mozilla Public License 2.0. Source: https://pyodide.org\n"


def runtime_files(archives: dict[Pin, bytes]) -> dict[str, bytes]:
    """Each wheel keeps its licence, and those of the other packages go in licences/."""
    files = {"licences/pyodide.txt": PYODIDE_NOTICE}
    wheels: dict[str, dict[str, bytes]] = {}
    for pin, archive in archives.items():
        if not pin.npm:
            wheels.setdefault(pin.part, {}).update(_used_in_wheel(archive))
            continue
        with tarfile.open(fileobj=io.BytesIO(archive)) as package:
            if pin.module:
                files[module_path(pin)] = _member(package, pin.module)
                files[f"licences/{Path(pin.file).stem}.txt"] = _member(package, "LICENSE")
            else:
                files |= {name: _member(package, name) for name in INTERPRETER}
    files[STANDARD_LIBRARY] = _with_customisation(files[STANDARD_LIBRARY])
    return files | {f"{part}.zip": zipped(inside) for part, inside in wheels.items()}


def module_path(pin: Pin) -> str:
    return f"editor/{Path(pin.file).stem}.js"


def _member(package: tarfile.TarFile, name: str) -> bytes:
    member = package.extractfile(f"package/{name}")
    assert member
    return member.read()


def _with_customisation(library: bytes) -> bytes:
    with zipfile.ZipFile(extended := io.BytesIO(library), "a") as archive:
        archive.writestr(zipfile.ZipInfo(CUSTOMISATION.name), CUSTOMISATION.read_bytes())
    return extended.getvalue()


def _used_in_wheel(archive: bytes) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(archive)) as wheel:
        for entry in wheel.infolist():
            path = Path(entry.filename)
            is_unused = path.suffix in UNUSED_ENDINGS or UNUSED_FOLDERS & {*path.parts}
            if not (entry.is_dir() or is_unused):
                yield entry.filename, wheel.read(entry)
