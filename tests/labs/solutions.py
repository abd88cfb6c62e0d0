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
        source = made(sources[entry["solution"]], entry)
        assert source, f"{entry['mistake']}: {entry['old']!r} must stand once"
        yield entry["mistake"], source


def made(source, entry):
    """None if the entry does not fit."""
    edits = [[entry[k]] if isinstance(entry[k], str) else entry[k] for k in ("old", "new")]
    for old, new in zip(*edits, strict=True):
        if source.count(old) != 1:
            return None
        source = source.replace(old, new)
    return source
