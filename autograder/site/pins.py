"""The files that a site needs from elsewhere: fetched once, and checked whenever they are read."""

import hashlib
import http.client
import os
import tomllib
import urllib.request
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.outputs.owned import Tell
from autograder.tables.text import first_few

LIST = Path(__file__).with_suffix(".toml")
FETCH_SECONDS = 60


@dataclass(frozen=True)
class Pin:
    part: str
    url: str
    sha256: str
    #: For a package of npm, its name and version, and the path of its JavaScript module.
    npm: str = ""
    module: str = ""

    @property
    def file(self) -> str:
        """The name that `npm pack` or `pip download` gives it."""
        if self.npm:
            return self.npm.lstrip("@").replace("/", "-").replace("@", "-") + ".tgz"
        return self.url.rpartition("/")[2]

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def read_from(self, folder: Path) -> bytes | None:
        """None unless the folder holds this very file."""
        file = folder / self.file
        return content if file.is_file() and self.matches(content := file.read_bytes()) else None


def all_pins() -> list[Pin]:
    listed = tomllib.loads(LIST.read_text(encoding="utf-8"))
    return [Pin(**entry) for entry in listed["pin"]]


def cache_folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(home or Path.home() / ".cache", "clusterlab", "site-runtime")


def from_folder(pins: Iterable[Pin], folder: Path) -> dict[Pin, bytes]:
    found = {pin: pin.read_from(folder) for pin in pins}
    faults = [
        f"{pin.file} {'has the wrong SHA-256' if (folder / pin.file).exists() else 'is missing'}"
        for pin, content in found.items()
        if content is None
    ]
    if faults:
        raise UserError(
            f"{folder} is not the runtime that this version needs: {first_few(faults, 3)}.\n"
            "Run `clusterlab site` without --runtime on a machine with internet access, and copy "
            f"the folder that it names. The files are listed in {LIST}."
        )
    return {pin: content for pin, content in found.items() if content is not None}


def fetched(pins: Iterable[Pin], cache: Path, tell: Tell) -> dict[Pin, bytes]:
    found = {pin: pin.read_from(cache) for pin in pins}
    if lacking := sum(content is None for content in found.values()):
        tell(f"Fetching {lacking} of {len(found)} files into {cache}. This is done once.")
    return {pin: content or _fetch(pin, cache) for pin, content in found.items()}


def _fetch(pin: Pin, cache: Path) -> bytes:
    try:
        with urllib.request.urlopen(pin.url, timeout=FETCH_SECONDS) as response:
            content: bytes = response.read()
    except (OSError, http.client.HTTPException) as error:
        raise UserError(
            f"Cannot fetch {pin.url}: {getattr(error, 'reason', error)}.\n"
            "Try again, or give --runtime a folder that holds the files."
        ) from None
    if not pin.matches(content):
        raise UserError(f"{pin.url} does not have the SHA-256 on record, so it was not used.")
    write_atomically(cache / pin.file, content)
    return content
