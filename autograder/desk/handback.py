"""The file in which a share's entries come back."""

from hashlib import blake2b
from typing import Any

import msgspec

from autograder.errors import UserError
from autograder.files import decode_text
from autograder.records.history import Given
from autograder.records.result import FORMAT


class ShareLabel(msgspec.Struct):
    format: int
    id: str
    marker: str


class HandedCell(msgspec.Struct):
    student: str
    column: str
    #: The version that was taken away, and the share's last step that changed it.
    base: str
    step: int
    given: Given


class HandBack(ShareLabel):
    cells: list[HandedCell]


def sealed(handed: HandBack) -> bytes:
    content = msgspec.json.decode(msgspec.json.encode(handed))
    return msgspec.json.encode(content | {"checksum": checksum_of(content)})


def checksum_of(content: dict[str, Any]) -> str:
    """A changed digit is another mark, and a misspelt key a lost comment. Layout plays no part."""
    facts = {key: value for key, value in content.items() if key != "checksum"}
    return blake2b(msgspec.json.encode(facts, order="sorted"), digest_size=8).hexdigest()


def read_hand_back(data: bytes, name: str) -> HandBack:
    try:
        content = msgspec.json.decode(decode_text(data))
        if msgspec.convert(content, ShareLabel).format > FORMAT:
            raise UserError(f"{name} was written by a newer clusterlab. Upgrade to open it.")
        handed = msgspec.convert(content, HandBack)
        if content.get("checksum") == checksum_of(content):
            return handed
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise UserError(
            f"{name} is not a share that was handed back, or is damaged. The marker gets that "
            "file, which ends in .json, from the first page of their desk."
        ) from None
    raise UserError(
        f"{name} has been changed since the desk wrote it, so nothing was merged. "
        "Ask the marker to download it again."
    )
