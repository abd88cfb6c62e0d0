"""The self-check for a page. Its words are those of check.py."""

import re
from pathlib import Path
from typing import Any

from autograder.checks.release import Release
from autograder.site.browser.transcript import Transcript, picture, prose
from autograder.source.work import read_work
from autograder.student import terminal
from autograder.student.self_check import SelfCheck

NARROW_INTEGERS = (
    "In a browser, numpy's whole numbers have 32 bits, and in grading they have 64. If this "
    "failure is about that, write `dtype=np.int64` for large numbers and `np.intp` for positions."
)
#: In an error or in the code. A number that does not fit may also wrap round in silence.
_ABOUT_INTEGERS = re.compile(r"OverflowError|int32|\b10 *\*\* *\d\d|(?<![\d.])(?:1e\d\d|\d{11})")


def checked(release: Release, file: Path, only: list[str]) -> dict[str, Any]:
    """The verdicts, the story of each slip, and the lines to mark in the editor."""
    work, states, ending = release.work(*read_work(file)), Transcript(), Transcript()
    with states.listening():
        check = terminal.check_and_list(release, work, only)
    with ending.listening():
        terminal.show_count(check.tasks)
        terminal.show_what_to_hand_in(release, file, work)
    slips = [slip for result in check.tasks if not result.caused_by for slip in result.slips]
    lines = (slip.line or (slip.example and slip.example.line) for slip in slips)
    return {
        "verdicts": states.table() + ending.paragraph(),
        "slips": _stories(check),
        "lines": list(filter(None, lines)),
    }


def _stories(check: SelfCheck) -> str:
    told = Transcript()
    failures = [each for each in check.tasks if each.state == "failed" and not each.caused_by]
    said = [check.program.work.source]
    with told.listening():
        for result in failures:
            for place, slip in enumerate(result.slips):
                terminal.show_slip(result, place, numbered=True)
                if slip.example:
                    said.append(slip.example.reason)
                    drawn = (picture(svg.encode()) for svg in slip.example.pictures)
                    told.add(f'<div class="drawings">{"".join(drawn)}</div>')
        terminal.show_remarks(check)
    if failures and any(map(_ABOUT_INTEGERS.search, said)):
        told.add(prose(NARROW_INTEGERS))
    return told.html()
