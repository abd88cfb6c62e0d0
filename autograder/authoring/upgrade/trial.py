"""Whether a lab works, found out in a temporary copy of the course."""

import ast
import hashlib
import os
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from autograder.authoring.build import build
from autograder.authoring.soundness import misfits, require_master_passes
from autograder.authoring.upgrade.layout import Files, part_of, used_by
from autograder.authoring.upgrade.merge import essence
from autograder.course.course import SETTINGS, Course
from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.grading.answer_key import AnswerKey
from autograder.grading.grader import Grader
from autograder.grading.lab_sandbox import sandbox_for
from autograder.grading.pool import cores, process_pool
from autograder.records.submission import Submission
from autograder.viva.validate import bank_problems

MOST_SECONDS = 600


@dataclass
class Trial:
    #: Why the lab cannot be built or graded.
    failure: str = ""
    #: Faults that a course may have lived with, by what has them. Only new ones count.
    flaws: dict[str, str] = field(default_factory=dict)
    #: A digest of the hidden tests: their shares, their calls and the master's answers.
    behaviour: str = ""
    built: Files = field(default_factory=dict)


class LabTrials:
    """Tries each version of a lab once."""

    def __init__(self, settings: bytes) -> None:
        self._settings = settings
        self._known: dict[object, Trial] = {}

    def of(self, files: Files, labs: Iterable[str]) -> dict[str, Trial]:
        keys = {lab: _version(lab, files) for lab in labs}
        if wanted := [lab for lab, key in keys.items() if key not in self._known]:
            with (
                tempfile.TemporaryDirectory(prefix="clusterlab-") as folder,
                process_pool(min(cores(), len(wanted))) as pool,
            ):
                root = Path(folder).resolve()
                for path, content in {**files, SETTINGS.as_posix(): self._settings}.items():
                    write_atomically(root / path, content)
                for lab, job in [(lab, pool.submit(_try, root, lab)) for lab in wanted]:
                    try:
                        self._known[keys[lab]] = job.result(MOST_SECONDS)
                    except TimeoutError:
                        raise UserError(
                            f"Nothing was changed, as the lab {lab} did not finish building. Look "
                            f"for an endless loop in it, or leave it out with --keep {lab}."
                        ) from None
        return {lab: self._known[key] for lab, key in keys.items()}


def _version(lab: str, files: Files) -> object:
    used = used_by(lab, files)
    return lab, frozenset(
        (path, content)
        for path, content in files.items()
        if path in used or part_of(path) in (lab, path)
    )


def _try(root: Path, name: str) -> Trial:
    def plain(message: str) -> str:
        return message.replace(f"{root}{os.sep}", "")

    trial = Trial()
    try:
        lab = Course(root).lab(name)
        key = AnswerKey(lab)
        trial.built = {file.relative_to(root).as_posix(): file.read_bytes() for file in build(key)}
        # All the code that runs here is the instructor's own, or the kit's.
        with sandbox_for(lab, "none").launcher() as launcher, Grader(key, launcher) as grader:
            trial.behaviour = _prove_master(grader)
            trial.flaws = dict(misfits(lab))
        trial.flaws |= {problem: problem for problem in map(plain, bank_problems(lab))}
    except UserError as error:
        trial.failure = plain(str(error))
    except Exception as error:
        trial.failure = plain(f"Building or testing it raises {type(error).__name__}: {error}")
    return trial


def _prove_master(grader: Grader) -> str:
    key, digest = grader.key, hashlib.sha256()
    require_master_passes(key, grader.suite)
    for check in grader.suite.checks:
        digest.update(repr((check.task, check.points)).encode())
        for call in grader.suite.calls_of(check):
            digest.update(call.pickled + repr(key.valid(call)).encode())
    result = grader.grade(Submission("master", source=key.lab.master_source), explain=False)
    if result.fault:
        raise UserError(f"The master cannot be graded: {result.fault.splitlines()[-1]}")
    for task, marked in result.tasks.items():
        if marked.outcome != "passed":
            raise UserError(f"The master fails the hidden tests of {task}.")
    return digest.hexdigest()


def unreadable(path: str, content: bytes | None) -> str:
    """Why a file makes no sense. Some, such as an experiment, are loaded by no trial."""
    if not isinstance(text := essence(content), str):
        return ""
    try:
        if path.endswith(".toml"):
            tomllib.loads(text)
        elif path.endswith(".py"):
            tree = ast.parse(text)
            names = Counter(node.name for node in tree.body if isinstance(node, ast.FunctionDef))
            if twice := [name for name, times in names.items() if times > 1 and name != "_"]:
                return f"{path} defines {twice[0]} twice."
    except SyntaxError as error:
        return f"{path}, line {error.lineno}: {error.msg}."
    except ValueError as error:
        return f"{path}: {error}."
    return ""
