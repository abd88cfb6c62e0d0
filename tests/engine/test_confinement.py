"""The self-test can fail. What workers cannot do is in test_awkward_submissions.py."""

import pytest

from autograder.course.course import Course
from autograder.errors import UserError
from autograder.sandbox.launcher import Sandbox, can_fork
from autograder.sandbox.self_test import prove_confinement

pytestmark = pytest.mark.skipif(not can_fork(), reason="confinement needs Linux")


def test_the_self_test_names_what_is_not_confined():
    master = Course.builtin().lab("dbscan").master_path
    with Sandbox("none", ()).launcher() as launcher, pytest.raises(UserError) as refusal:
        prove_confinement(launcher, [master])
    for escape in (
        f"read {master}",
        "write outside",
        "socket",
        "process",
        "signal",
        "--unconfined",
    ):
        assert escape in str(refusal.value)


def test_a_private_folder_among_the_libraries_stays_unreadable():
    import email
    from pathlib import Path

    file = Path(email.__file__)
    with Sandbox("landlock", ()).launcher() as launcher, pytest.raises(UserError, match="read"):
        prove_confinement(launcher, [file])
    with Sandbox("landlock", (), private=(file.parent,)).launcher() as launcher:
        prove_confinement(launcher, [file])
