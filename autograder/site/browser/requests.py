"""Passes the page's requests on. A request and its reply are JSON."""

import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from autograder.checks.release import Release
from autograder.errors import UserError
from autograder.sandbox.in_process import Alarm, InProcessLauncher
from autograder.sandbox.packages import prepare
from autograder.site.browser.checker import Checker
from autograder.site.browser.experimenter import Experimenter


def answerer(
    role: str, folder: str, alarm: Alarm, progress: Callable[[str], object]
) -> Callable[[str], str]:
    release = Release(Path(folder))
    os.chdir(folder)
    prepare(release.lab["packages"], release.grader_record)
    helper: Checker | Experimenter
    if role == "check":
        Release.launcher_for = partial(InProcessLauncher, alarm=alarm)
        helper = Checker(release)
    else:
        helper = Experimenter(release, alarm, progress)
        Release.launcher_for = partial(InProcessLauncher, alarm=helper.limit)

    def answer(request: str) -> str:
        action, details = json.loads(request)
        try:
            return json.dumps(getattr(helper, action)(**details))
        except UserError as error:
            return json.dumps({"error": str(error)})

    return answer
