"""Solutions that were written apart from the masters: right ones, and ones with a known mistake."""

import tomllib
from pathlib import Path

HERE = Path(__file__).parent


def correct(lab):
    files = sorted((HERE / lab / "correct").glob("*.py"))
    return {file.stem: file.read_text(encoding="utf-8") for file in files}


def remade(lab):
    """Pairs of a mistake's id and a source that makes it."""
    entries = tomllib.loads((HERE / lab / "remade.toml").read_text(encoding="utf-8"))["remade"]
    sources = correct(lab)
    for entry in entries:
        source = sources[entry["solution"]]
        edits = [[entry[k]] if isinstance(entry[k], str) else entry[k] for k in ("old", "new")]
        for old, new in zip(*edits, strict=True):
            assert source.count(old) == 1, f"{entry['mistake']}: {old!r} must stand once"
            source = source.replace(old, new)
        yield entry["mistake"], source
