"""The files in a folder or zip, as one flat list. Nothing is unpacked and no link is followed."""

import io
import os
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.files import ZIP_ERRORS, decode_text
from autograder.records.submission import Status
from autograder.source.work import RELEASE_FOLDERS

MEGABYTE = 2**20
MAX_SOURCE_MB = 2
MAX_NOTEBOOK_MB = 50
MAX_ZIP_MB = 200
#: The rest are for one student, with their zips opened.
MAX_UNPACKED_MB = 500
MAX_FILES = 5000
MAX_ZIP_DEPTH = 3

_CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "Thumbs.db", "desktop.ini"}
_NOT_WORK_FOLDERS = {"autograder", "venv", "env"}


class Unusable(Exception):
    """Why a student's files cannot be graded."""

    def __init__(self, status: Status, note: str, file: str = "") -> None:
        super().__init__(note)
        self.status = status
        self.note = note
        #: The name of the file at fault, if it is one file.
        self.file = file


@dataclass(slots=True, eq=False)
class File:
    #: Below the folder being looked at. An empty last part stands for the folder itself.
    parts: tuple[str, ...]
    #: The path in the download, for people.
    shown: str
    size: int = 0
    origin: str | tuple[zipfile.ZipFile, zipfile.ZipInfo] = ""
    #: Why it must not be opened, as in "is a link".
    danger: str = ""
    #: Canvas numbers files in the order of their upload.
    upload: int = 0

    @property
    def name(self) -> str:
        return self.parts[-1] if self.parts else ""

    @property
    def garbled_letters(self) -> set[str]:
        """Those in its path that stand for bytes of an unknown encoding."""
        if isinstance(self.origin, str):
            return set(self.shown) & {"\N{REPLACEMENT CHARACTER}"}
        member = self.origin[1]
        return set() if _stated_name(member) else {c for c in member.filename if not c.isascii()}

    def at(self, *parts: str) -> "File":
        return File(parts, self.shown, self.size, self.origin, self.danger, self.upload)

    def refuse_danger(self) -> None:
        if self.danger:
            raise Unusable(Status.REFUSED, f"{self.shown} {self.danger}.", self.name)

    def read(self, limit_mb: int) -> bytes:
        self.refuse_danger()
        if self.size > limit_mb * MEGABYTE:
            note = f"{self.shown} is over the limit of {limit_mb} MB."
            raise Unusable(Status.REFUSED, note, self.name)
        try:
            if isinstance(self.origin, str):
                with open(self.origin, "rb") as file:
                    return file.read(self.size)
            archive, member = self.origin
            # The other methods inflate without a bound, whatever size the zip declares.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("its compression is not the usual deflate")
            if member.flag_bits & 1:
                raise ValueError("it needs a password")
            with archive.open(member) as packed:
                return packed.read(self.size + 1)
        except ZIP_ERRORS as error:
            raise self.unreadable(getattr(error, "strerror", None) or error) from None

    def text(self, limit_mb: int) -> str:
        try:
            text = decode_text(self.read(limit_mb)).rstrip("\0")
        except UnicodeError as error:
            raise self.unreadable(error) from None
        if "\0" in text:
            raise self.unreadable("it is not a text file")
        return text

    def unreadable(self, cause: object) -> Unusable:
        return Unusable(Status.UNREADABLE, f"{self.shown} cannot be read: {cause}.", self.name)


def disk_name(name: str) -> str:
    """A name from the file system as real text, whatever the locale and its bytes."""
    return name if name.isascii() else os.fsencode(name).decode("utf-8", "replace")


def list_folder(root: Path, ignore: Collection[Path] = ()) -> list[File]:
    ignored = {str(path.resolve()) for path in ignore}
    files = []
    unlisted: list[tuple[str, tuple[str, ...]]] = [(str(root.resolve()), ())]
    while unlisted:
        folder, above = unlisted.pop()
        try:
            with os.scandir(folder) as scan:
                entries = [(entry, entry.stat(follow_symlinks=False)) for entry in scan]
        except OSError as error:
            if not above:
                raise
            danger = f"cannot be opened: {error.strerror}"
            files.append(File((*above, ""), "/".join(above), danger=danger))
            continue
        if above and len(above) <= 3:
            files.append(File((*above, ""), "/".join(above)))
        for entry, status in entries:
            parts = (*above, disk_name(entry.name))
            if _is_clutter(parts[-1]) or entry.path in ignored:
                continue
            # Windows marks its junctions with a reparse tag, not as links.
            junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003
            if stat.S_ISDIR(status.st_mode) and not junction:
                if not above or parts[-1] not in _NOT_WORK_FOLDERS:
                    unlisted.append((entry.path, parts))
            elif not _is_released(parts[1:]):
                danger = "" if stat.S_ISREG(status.st_mode) else "is a link or a special file"
                files.append(File(parts, "/".join(parts), status.st_size, entry.path, danger))
    return sorted(files, key=lambda file: file.parts)


def list_zip(archive: zipfile.ZipFile, shown: str = "") -> list[File]:
    files = []
    for member in archive.infolist():
        name = (_stated_name(member) or member.filename).replace("\\", "/")
        *folders, last = name.split("/")
        parts = (*(folder for folder in folders if folder not in ("", ".")), last)
        if parts == ("",):
            continue
        danger = ""
        if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
            danger = "is a path that leads out of its archive"
            if parts[0] == ".." or not name.startswith(parts[0]) or parts[0].endswith(":"):
                parts = (name,)
        elif (
            any(map(_is_clutter, parts))
            or _NOT_WORK_FOLDERS & set(parts[(not shown) : -1])
            or _is_released(parts[(not shown) :])
        ):
            continue
        elif stat.S_ISLNK(member.external_attr >> 16):
            danger = "is a link"
        files.append(File(parts, shown + name, member.file_size, (archive, member), danger))
    return sorted(files, key=lambda file: file.parts)


def open_zip(file: File, limit_mb: int = MAX_ZIP_MB) -> list[File]:
    data = file.read(limit_mb)
    # Counted before the zip is opened, which takes memory for every member.
    if data.count(b"PK\x01\x02") > 40 * MAX_FILES:
        raise Unusable(Status.REFUSED, f"{file.shown} holds over {MAX_FILES:,} files.")
    try:
        return list_zip(zipfile.ZipFile(io.BytesIO(data)), f"{file.shown}/")
    except ZIP_ERRORS:
        raise file.unreadable("it is not a zip file, or it is damaged") from None


def is_zip(file: File) -> bool:
    return file.name.lower().endswith(".zip")


def with_zips_opened(files: list[File]) -> Iterator[File | Unusable]:
    """One student's files, with each zip as a folder. A damaged zip appears as its fault."""
    count = size = 0
    waiting = [(file, 0) for file in reversed(files)]
    while waiting:
        file, depth = waiting.pop()
        if not isinstance(file.origin, str):
            file.refuse_danger()
        count, size = count + bool(file.name), size + file.size
        if count > MAX_FILES or size > MAX_UNPACKED_MB * MEGABYTE:
            limit = f"{MAX_FILES:,} files" if count > MAX_FILES else f"{MAX_UNPACKED_MB} MB"
            raise Unusable(Status.REFUSED, f"The work is over the limit of {limit}.")
        if not is_zip(file):
            yield file
            continue
        if depth == MAX_ZIP_DEPTH:
            raise Unusable(Status.REFUSED, f"{file.shown} is zipped over {MAX_ZIP_DEPTH} times.")
        try:
            for member in reversed(open_zip(file)):
                inside = replace(member, parts=file.parts + member.parts, upload=file.upload)
                waiting.append((inside, depth + 1))
        except Unusable as fault:
            if fault.status == Status.REFUSED:
                raise
            yield fault


def _is_released(parts: tuple[str, ...]) -> bool:
    """In a folder that is named like one of the release's, only a module can be the student's."""
    is_own_module = parts and parts[-1].endswith(".py") and parts[-2:] != ("checks", "forms.py")
    return not is_own_module and not RELEASE_FOLDERS.isdisjoint(parts[:-1])


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _CLUTTER


def _stated_name(member: zipfile.ZipInfo) -> str | None:
    """None if the name is in an encoding that the zip does not state."""
    if member.flag_bits & 0x800 or member.orig_filename.isascii():
        return member.filename
    name, extra = member.orig_filename.encode("cp437"), member.extra
    # 7-Zip and WinRAR add the name in UTF-8, in a field that zipfile reads only from Python 3.12.
    expected = struct.pack("<BL", 1, zlib.crc32(name))
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == 0x7075 and extra[4:9] == expected:
            name = extra[9 : 4 + size]
        extra = extra[4 + size :]
    try:
        # macOS writes UTF-8 without saying so.
        return name.decode("utf-8").partition("\0")[0]
    except UnicodeError:
        return None
