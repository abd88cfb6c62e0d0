"""Writes test_public.py for a lab that has none of its own."""

import re
from itertools import count

from autograder.checks.call import Call
from autograder.files import text_of
from autograder.grading.answer_key import AnswerKey
from autograder.grading.drawn_tests import answer_text, draw

PUBLIC_TESTS = "test_public.py"
GENERATED = "# Generated from the lab's examples. An author who removes this line keeps the file.\n"
ORDINARY = ("a short input", "another input", "a third input", "a longer input")


def drawn_public_tests(key: AnswerKey) -> str | None:
    path = key.lab.public_dir / PUBLIC_TESTS
    if path.is_file() and not text_of(path).startswith(GENERATED):
        return None
    body = ""
    for task in key.lab.marks:
        for title, call in _chosen(key, task).items():
            name = re.sub(r"\W+", "_", f"{task} {title}".lower())
            body += (
                f'\n\n@task("{task}")\ndef test_{name}(student):\n'
                f'    """{title[0].upper()}{title[1:]}."""\n'
                f"    assert student.{task}({call.arguments()}).is_right()\n"
            )
    numpy = "import numpy as np\n\n" * ("np.array(" in body)
    return (
        f'{GENERATED}"""The public tests. Run them with `python check.py`, or with `pytest`."""\n\n'
        f"{numpy}from autograder import {'Table, ' * ('Table(' in body)}task\n{body}"
    )


def _chosen(key: AnswerKey, task: str) -> dict[str, Call]:
    """One of each edge, and a few others with different answers. Most inputs stay unseen."""
    drawn = draw(key, task, count())
    calls = drawn.ordinary[: -(-3 * len(drawn.ordinary) // 4)]
    most = min(len(ORDINARY), -(-len(calls) // 2))
    chosen: list[Call] = []
    for start in range(most):
        rest = [call for call in calls[start * len(calls) // most :] if call not in chosen]
        seen = {answer_text(key, call) for call in chosen}
        chosen += [call for call in rest if answer_text(key, call) not in seen][:1] or rest[:1]
    edges = {title: some[0] for title, some in drawn.edges.items()}
    return dict(zip(ORDINARY, chosen, strict=False)) | edges
