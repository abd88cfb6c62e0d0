"""Reading and writing files, the same way everywhere."""

import codecs
import io
import os
import stat
import types
import zipfile
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from autograder.errors import UserError

# Written as plain "utf_16", a file would get this machine's byte order instead of its own.
_BYTE_ORDERS = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
#: What a damaged zip may raise.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)


def decode_text(data: bytes) -> str:
    """Text as editors and spreadsheets save it, with no byte-order mark and plain newlines."""
    text = data.decode(encoding_of(data)).lstrip("\N{BYTE ORDER MARK}")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def text_of(path: Path) -> str:
    try:
        return decode_text(path.read_bytes())
    except UnicodeError as error:
        raise UserError(f"Cannot read {path}: {error}. Save it as UTF-8.") from None


def encoding_of(data: bytes) -> str:
    """The codec that turns these bytes into text, and that text into the same bytes."""
    # The guesser takes a few Chinese words among English ones for Windows-1252.
    if b"\0" not in data and data.decode("utf-8", "ignore").encode() == data:
        return "utf_8"
    from charset_normalizer import from_bytes

    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        threshold=10,
        language_threshold=1,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise UnicodeError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return _BYTE_ORDERS.get(data[:2], match.encoding)


def as_bytes(content: str | bytes) -> bytes:
    return content.encode("utf-8", "replace") if isinstance(content, str) else content


def zipped(files: Mapping[str, bytes], comment: str = "", scripts: Collection[str] = ()) -> bytes:
    """The same files always give the same bytes. Those among `scripts` can be run."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.comment = comment.encode()
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            # 3 is Unix, without which unzip ignores the mode.
            entry.create_system = 3
            entry.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def remove_file(root: Path, name: str) -> None:
    """And the folders below `root` that this leaves empty."""
    (root / name).unlink(missing_ok=True)
    with suppress(OSError):
        for folder in Path(name).parents[:-1]:
            (root / folder).rmdir()


def stays_inside(name: str) -> bool:
    """Whether a path leads nowhere but below the folder that it is joined to."""
    return not (Path(name).anchor or ".." in Path(name).parts or "\0" in name)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write a whole file or none of it. A file that already has this content is left alone."""
    data = as_bytes(content)
    if not (path.is_file() and path.read_bytes() == data):
        replace_file(path, data)


def replace_file(path: Path, data: bytes) -> None:
    """In one step. Who may read the file stays as it was."""
    try:
        before = path.stat()
    except FileNotFoundError:
        before = None
        path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            if before:
                _copy_access(before, draft, os.fstat(file.fileno()))
            file.write(data)
        draft.replace(path)
    except BaseException as error:
        draft.unlink(missing_ok=True)
        if not isinstance(error, OSError):
            raise
        # Windows replaces no file that is open. The draft's name would mean nothing to anyone.
        is_held = isinstance(error, PermissionError) and error.filename2
        hint = ". If another program has it open, close it and run this again" * bool(is_held)
        raise OSError(error.errno, f"{error.strerror}{hint}", str(path)) from error


def _copy_access(before: os.stat_result, draft: Path, now: os.stat_result) -> None:
    # Only root may give a file away, and some file systems have neither owners nor modes.
    if now.st_gid != before.st_gid:
        with suppress(OSError):
            os.chown(draft, -1, before.st_gid)
    if now.st_uid != before.st_uid:
        with suppress(OSError):
            os.chown(draft, before.st_uid, -1)
    if now.st_mode != before.st_mode:
        with suppress(OSError):
            draft.chmod(stat.S_IMODE(before.st_mode))


def load_module(path: Path) -> types.ModuleType:
    """Run a trusted file as a module that no import can find."""
    module = types.ModuleType(path.stem)
    module.__file__ = str(path)
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), module.__dict__)
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"{path} does not load: {type(error).__name__}: {error}") from error
    return module
