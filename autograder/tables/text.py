"""Names and cells as they are compared, and as messages show them."""

import unicodedata
from collections.abc import Sequence


def folded(name: str) -> str:
    """The same for names that differ only in letter case, or in how an accent is stored."""
    return unicodedata.normalize("NFC", name).casefold()


def one_line(text: str) -> str:
    """Safe for a terminal: no line break and no control code."""
    return "".join(c if c.isprintable() else "?" for c in text)


def first_few(items: Sequence[object], most: int = 5) -> str:
    """`a, b, c`, or `a, b and 7 more`."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def listing(items: Sequence[object], most: int = 12) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    if not 1 < len(items) <= most:
        return first_few(items, most)
    return f"{first_few(items[:-1], most)} and {items[-1]}"


def rows_in_words(rows: Sequence[int]) -> str:
    return f"{'row' if len(rows) == 1 else 'rows'} {listing(rows)}"
