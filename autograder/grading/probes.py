"""Small calls that are no secret, on which one mistake can be told from another."""

import hashlib
import json
import re
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from itertools import combinations, count, islice
from typing import Any

from autograder.checks.call import Call
from autograder.course.course import Lab
from autograder.files import decode_text
from autograder.grading.answer_key import AnswerKey
from autograder.grading.examples import examples, first_examples
from autograder.grading.variants import Variants, VariantSuspect

#: In a lab's solutions folder: the seeds that `build` chose for each task.
PROBES_FILE = "probes.json"
POOL = 200
FEWEST = 10
FRESH = 24
#: How many probes should show each variant to be wrong, and tell each two apart.
TO_SHOW, TO_SEPARATE = 5, 2


def load_probes(key: AnswerKey, task: str, chosen: dict[str, Any] | None = None) -> list[Call]:
    """Smallest first. Seeds that are out of date still give valid calls, only less telling."""
    seeds = (chosen or stored_probes(key.lab)).get("seeds", {}).get(task)
    drawn = examples(key, task, seeds) if seeds else islice(examples(key, task, count()), 30)
    return sorted((call for _, call in drawn), key=lambda call: call.rows)


def fresh_calls(key: AnswerKey, task: str) -> list[Call]:
    """Ordinary small calls, to confirm on what the probes have suggested."""
    return first_examples(key, task, FRESH, start=1000)


@lru_cache(maxsize=1)
def choose_probes(key: AnswerKey) -> dict[str, Any]:
    """Choosing takes seconds, so it is done again only when what it depends on has changed."""
    lab, variants = key.lab, Variants(key)
    scripts = [lab.master_path, lab.secret_dir / "tasks.py"]
    # Comments, docstrings and layout make no difference, and nor does the wording of a mistake.
    code = [
        re.sub(r'(?s:""".*?""")|#.*|[\s,]', "", decode_text(script.read_bytes()))
        for script in scripts
    ]
    digest = hashlib.sha256(repr((code, variants.all)).encode()).hexdigest()[:12]
    stored = stored_probes(lab)
    seeds = stored["seeds"] if stored.get("chosen_for") == digest else {}
    seeds |= {task: _choose_seeds(variants, task) for task in lab.marks if task not in seeds}
    return {"chosen_for": digest, "seeds": seeds}


def stored_probes(lab: Lab) -> dict[str, Any]:
    with suppress(FileNotFoundError, ValueError):
        return json.loads((lab.secret_dir / PROBES_FILE).read_bytes())
    return {}


def _choose_seeds(variants: Variants, task: str) -> list[int]:
    """Greedily, the few examples that show every variant and separate every pair of them."""
    suspects = variants.suspects(task)
    pool = dict(islice(examples(variants.key, task, count()), POOL))
    tells = {seed: _what_it_tells(call, suspects) for seed, call in pool.items()}
    wanted = Counter(
        {
            (a, b): TO_SHOW if a == b and suspects[a].own else TO_SEPARATE
            for told in tells.values()
            for a, b in told
        }
    )
    chosen: list[int] = []
    while tells and (wanted or len(chosen) < FEWEST):
        best = max(tells, key=lambda seed: len(tells[seed] & wanted.keys()))
        if len(chosen) >= FEWEST and tells[best].isdisjoint(wanted):
            break
        wanted -= Counter(tells.pop(best))
        chosen.append(best)
    return sorted(chosen)


def _what_it_tells(call: Call, suspects: list[VariantSuspect]) -> set[tuple[int, int]]:
    """(a, a) if suspect a is wrong on this call; (a, b) if suspects a and b answer differently."""
    answers = [suspect.wrong_answer(call) for suspect in suspects]
    told = {(n, n) for n, answer in enumerate(answers) if answer is not None}
    for (a, first), (b, second) in combinations(enumerate(answers), 2):
        if suspects[a].mistake == suspects[b].mistake or first is second:
            continue
        if first is None or second is None or not first.is_same_as(second):
            told.add((a, b))
    return told
