"""What `site` refuses, and how it gets its pinned files. None of this needs the real ones."""

import hashlib
import shutil

import pytest

from autograder.authoring.init import copy_course
from autograder.course.course import Course
from autograder.errors import UserError
from autograder.site.browser.playground import playgrounds_in
from autograder.site.pins import Pin, all_pins, fetched
from tests.notebooks.notebooks import clusterlab
from tests.site.driving import served

CONTENT = b"a wheel"


@pytest.fixture
def mirror(tmp_path):
    (folder := tmp_path / "mirror").mkdir()
    (folder / "a.whl").write_bytes(CONTENT)
    with served(folder) as address:
        yield folder, Pin("check", f"{address}a.whl", hashlib.sha256(CONTENT).hexdigest())


def test_a_file_is_fetched_once_and_again_if_its_copy_is_damaged(mirror, tmp_path):
    (folder, pin), cache, told = mirror, tmp_path / "cache", []
    assert fetched([pin], cache, told.append) == {pin: CONTENT}
    (cache / "a.whl").write_bytes(b"damaged")
    assert fetched([pin], cache, told.append) == {pin: CONTENT}
    shutil.rmtree(folder)
    assert fetched([pin], cache, told.append) == {pin: CONTENT}
    assert len(told) == 2


def test_a_file_that_is_not_the_pinned_one_is_not_kept(mirror, tmp_path):
    folder, pin = mirror
    (folder / "a.whl").write_bytes(b"another")
    with pytest.raises(UserError, match="SHA-256"):
        fetched([pin], tmp_path / "cache", print)
    (folder / "a.whl").unlink()
    with pytest.raises(UserError, match="Cannot fetch"):
        fetched([pin], tmp_path / "cache", print)
    assert not (tmp_path / "cache").exists()


def test_a_wrong_runtime_is_named_and_nothing_is_written(tmp_path):
    first, second, *_ = all_pins()
    (tmp_path / first.file).write_bytes(b"another")
    said = clusterlab("site", "--out", tmp_path / "out", "--runtime", tmp_path, code=1)
    assert f"{first.file} has the wrong SHA-256" in said and f"{second.file} is missing" in said
    assert not (tmp_path / "out").exists()


def test_places_and_labs_that_will_not_do_are_refused(tmp_path):
    copy_course(Course.builtin(), course := tmp_path / "course")

    def refusal(*arguments):
        return clusterlab("site", *arguments, "--course", course, "--runtime", tmp_path, code=1)

    assert "part of the course" in refusal("--out", course / "assignments" / "site")
    assert "not an earlier site" in refusal("--out", tmp_path)
    assert "dbscan" in refusal("dbsacn", "--out", tmp_path / "out")
    settings = Course(course).lab("dbscan").secret_dir / "lab.toml"
    settings.write_text('extra_packages = ["scipy"]\n' + settings.read_text("utf-8"), "utf-8")
    assert "allows scipy" in refusal("--out", tmp_path / "out")


def test_a_lab_needs_no_playground_but_a_broken_one_is_named(tmp_path):
    assert playgrounds_in(tmp_path) == []
    (tmp_path / "checks").mkdir()
    (tmp_path / "checks" / "playground.py").write_text("def one(page): ...")
    with pytest.raises(UserError, match="needs PLAYGROUNDS"):
        playgrounds_in(tmp_path)
    assert all(playgrounds_in(lab.public_dir) for lab in Course.builtin().labs)
