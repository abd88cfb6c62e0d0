"""Everything that is generated from a lab's master, settings and tables."""

import doctest
import io
import json
from pathlib import Path
from typing import Any

from autograder.authoring.handout import fill_handout
from autograder.authoring.public_tests import PUBLIC_TESTS, drawn_public_tests
from autograder.authoring.recording import DIGITS, record_public_tests
from autograder.authoring.rereading import answer_digests, what_to_reread
from autograder.authoring.soundness import require_usable_examples, unstated_exceptions
from autograder.checks.call import rounded
from autograder.checks.release import DATA_FILE, EXPECTED_FILE, LAB_FILE
from autograder.course.course import Lab
from autograder.course.materials import Materials
from autograder.course.stub import make_stub
from autograder.errors import UserError
from autograder.files import decode_text, load_module, write_atomically
from autograder.grading.answer_key import AnswerKey
from autograder.grading.probes import PROBES_FILE, choose_probes, stored_probes
from autograder.grading.variants import Variants


def public_files(key: AnswerKey) -> dict[Path, str]:
    """The generated files of the lab's folder under assignments/, by their paths inside it."""
    lab, settings = key.lab, key.lab.settings
    stub = make_stub(lab)
    _require_true_examples(lab)
    require_usable_examples(key)
    script = lab.secret_dir / "materials.py"
    materials = load_module(script).materials(lab, key.tables) if script.is_file() else Materials()
    described = {
        "name": lab.name,
        "title": settings.title,
        "marks": lab.marks,
        "left_out": [task for task in key.tasks if task not in lab.marks],
        "parameters": key.parameters,
        "packages": lab.packages,
        "libraries": settings.libraries,
        "cpu_seconds": settings.limits.cpu_seconds,
        "memory_mb": settings.limits.memory_mb,
        "has_written_part": bool(settings.written.question),
    }
    data = {
        "tables": {name: dataset.to_json() for name, dataset in key.tables.items()},
        "given": rounded(materials.data, DIGITS),
    }
    drawn = drawn_public_tests(key)
    key.warnings += [*materials.warnings, *unstated_exceptions(key)]
    return {
        **({Path(PUBLIC_TESTS): drawn} if drawn else {}),
        Path(f"{lab.name}.py"): stub,
        Path("README.md"): fill_handout(lab, materials.sections),
        LAB_FILE: as_json(described, depth=1),
        DATA_FILE: as_json(data, depth=2),
        EXPECTED_FILE: as_json(record_public_tests(key, Variants(key), drawn), depth=2),
        **{Path("pictures", f"{name}.svg"): svg for name, svg in materials.pictures.items()},
    }


def generated_files(key: AnswerKey) -> dict[Path, str]:
    public = {key.lab.public_dir / path: text for path, text in public_files(key).items()}
    probes = choose_probes(key) | {"answers": answer_digests(key)}
    key.warnings += what_to_reread(
        key, stored_probes(key.lab).get("answers", {}), probes["answers"]
    )
    return {**public, key.lab.secret_dir / PROBES_FILE: as_json(probes, depth=2)}


def build(key: AnswerKey, write: bool = True) -> list[Path]:
    """Bring the generated files up to date, and say which were not."""
    stale = {
        path: text
        for path, text in generated_files(key).items()
        if not path.is_file() or decode_text(path.read_bytes()) != text
    }
    for path, text in stale.items() if write else ():
        write_atomically(path, text)
    return list(stale)


def _require_true_examples(lab: Lab) -> None:
    """Students get the docstrings, so the master must do what they say."""
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    report = io.StringIO()
    for task in lab.marks:
        text = getattr(lab.master, task).__doc__ or ""
        examples = doctest.DocTestParser().get_doctest(text, vars(lab.master), task, None, None)
        if runner.run(examples, out=report.write).failed:
            shown = report.getvalue().partition("Failed example:")[2]
            raise UserError(f"{lab.master_path}: {task} contradicts its docstring:{shown}")


def as_json(value: Any, depth: int, margin: str = "") -> str:
    """One line for each entry `depth` levels down: short files, and changes that can be read."""
    if not (depth and value and isinstance(value, dict)):
        return json.dumps(value)
    inner = f"{margin} "
    entries = (f"{inner}{json.dumps(k)}: {as_json(v, depth - 1, inner)}" for k, v in value.items())
    return "{\n" + ",\n".join(entries) + f"\n{margin}}}" + ("" if margin else "\n")
