"""Reading a class's work from a folder, a zip or an LMS download."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from autograder.errors import UserError
from autograder.files import ZIP_ERRORS
from autograder.intake.bundle import Bundle
from autograder.intake.candidates import Wanted, split_suffix
from autograder.intake.choice import to_hand_ins
from autograder.intake.file_list import File, disk_name, list_folder, list_zip
from autograder.intake.layouts import find_bundles
from autograder.records.submission import HandIn
from autograder.tables.text import first_few, one_line

CP437_LETTERS = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜáíóúñÑß"


def read_download(path: Path, wanted: Wanted, ignore: Sequence[Path] = ()) -> list[list[HandIn]]:
    """Each student's attempts, oldest first. `ignore` names folders that are no students."""
    with opened_download(path, ignore) as (name, files):
        bundles = find_bundles(files, name, wanted)
        _refuse_garbled_names(bundles, path)
        if not bundles:
            raise UserError(
                f"{path} holds no submissions. Give a folder or zip with <student>/{wanted.lab}.py,"
                " <student>.py or <student>.ipynb in it, or an LMS download."
            )
        return [to_hand_ins(bundle, wanted) for bundle in bundles]


@contextmanager
def opened_download(path: Path, ignore: Sequence[Path] = ()) -> Iterator[tuple[str, list[File]]]:
    """Its name, and its files."""
    name, size = disk_name(path.resolve().name), path.stat().st_size
    stem, suffix = split_suffix(name)
    if path.is_dir():
        yield name, list_folder(path, ignore)
    elif suffix.startswith((".py", ".ipynb")) or name.lower().endswith(".txt"):
        yield name, [File((disk_name(path.name),), disk_name(path.name), size, str(path))]
    else:
        try:
            archive = zipfile.ZipFile(path)
        except ZIP_ERRORS:
            advice = "Download it again, or unpack it first."
            raise UserError(f"{path} is not a folder or a whole zip file. {advice}") from None
        with archive:
            yield stem, list_zip(archive)


def _is_western(name: str) -> bool:
    """A zip that states no encoding is in cp437, which spells José and Müller as they are."""
    accented = [letter for letter in name if not letter.isascii()]
    plain = sum(letter.isascii() and letter.isalpha() for letter in name)
    return not accented or (len(accented) < plain and set(accented) <= set(CP437_LETTERS))


def _refuse_garbled_names(bundles: list[Bundle], path: Path) -> None:
    """Such a name matches no roster, and two of them can become one."""
    garbled = [
        bundle.student
        for bundle in bundles
        if not _is_western(bundle.student)
        and any(f.garbled_letters & set(bundle.student) for a in bundle.attempts for f in a.files)
    ]
    if garbled:
        raise UserError(
            f"Students' names in {path.name} are not in UTF-8 but in an older encoding, which is "
            f"not stated, so they come out as: {one_line(first_few(garbled, 3))}. Rename them, or "
            "unpack the zip with its encoding and grade that folder:\n"
            "  python -m zipfile --metadata-encoding gbk -e DOWNLOAD.zip FOLDER\n"
            "That is for simplified Chinese. Others are big5, cp932 (Japanese), cp949 (Korean), "
            "cp866 (Russian) and cp850 (western Europe)."
        )
