"""The way in from worker.js, and what makes a start quick. Most of one is spent compiling."""

import gc
import marshal
import struct
import sys
import zipfile
from collections.abc import Callable
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any

#: Of a .pyc file that is never compared with its source (PEP 552).
PYC_HEADER = MAGIC_NUMBER + struct.pack("<I8x", 1)
#: pandas asks dateutil for this zone. Without the file, dateutil unpacks all the world's.
UTC_FILE = Path("/usr/share/zoneinfo/UTC")
UTC_ZONE = struct.pack(">4s32x2I6x4s", b"TZif", 1, 4, b"UTC")


def start(*setting: Any) -> Callable[[str], str]:
    """Takes the arguments of `answerer`, and leaves bytecode beside the packages' sources."""
    UTC_FILE.parent.mkdir(parents=True, exist_ok=True)
    UTC_FILE.write_bytes(UTC_ZONE)
    gc.disable()
    sys.dont_write_bytecode = False
    from autograder.site.browser.requests import answerer

    answer = answerer(*setting)
    # A student's file may change twice in a second, which its bytecode would not notice.
    sys.dont_write_bytecode = True
    gc.freeze()
    gc.enable()
    return answer


def add_bytecode(archive: str) -> None:
    """For each module that was imported from the zip. Python keeps none for those by itself."""
    with zipfile.ZipFile(archive, "a") as library:
        compiled = {path: code for code, _, path in sys.modules["sitecustomize"].COMPILED.values()}
        for name in library.namelist():
            if name.endswith(".py") and (code := compiled.get(f"{archive}/{name}")):
                library.writestr(f"{name}c", PYC_HEADER + marshal.dumps(code))
