"""A loop is ended early only when it is endless. Slow work gets all its time."""

import pickle
from textwrap import dedent, indent

import pytest

from autograder.grading.lab_sandbox import work_for
from autograder.sandbox.launcher import can_fork
from autograder.sandbox.limit import Limit
from autograder.sandbox.program import Program
from tests.engine.work import failed, starting

#: Each is still running at the first look, and then ends.
SLOW = {
    "a clock": "from time import time\nend = time() + 0.1\nwhile time() < end: pass",
    "a counter": "i = 0\nwhile i < 3_000_000:\n    i += 1",
    "a counter and a break": "i = 0\nwhile True:\n    i += 1\n    if i > 3_000_000:\n        break",
    "a counter that a helper reads": (
        "i = 0\ndef done():\n    return i > 2_000_000\nwhile not done():\n    i += 1"
    ),
    "a global list": "while not advance():\n    pass",
    "a class's count": "class C:\n    n = 0\nwhile C.n < 1_000_000:\n    C.n += 1",
    "a global class's count": "while Tally.n < 1_000_000:\n    Tally.n += 1",
    "a function's count": "advance.n = 0\nwhile advance.n < 1_000_000:\n    advance.n += 1",
    "a closure's list": "step = stepper()\nwhile step():\n    pass",
    "a global that cannot be pickled": "while ODD[0] < 1_000_000:\n    ODD[0] += 1",
    "an alias": "a = b = []\nwhile len(b) < 3_000_000:\n    a.append(0)",
    "a list that is filled": "a = []\nwhile len(a) < 3_000_000:\n    a.append(0)",
    "a list that is emptied": "a = [0, 1] * 2_000_000\nwhile a:\n    a.pop()",
    "a list of equal items": "a = [0] * 6_000_000\nfor x in a:\n    pass",
    "nested loops": "for _ in [0] * 999_999:\n    i = 0\n    while i < 2:\n        i += 1",
    "a long comprehension": "i = 0\nwhile [x for x in [0] * 999_999] and i < 5:\n    i += 1",
    "a generator": "g = (x for x in range(2_000_000))\nwhile next(g, None) is not None:\n    pass",
    "an exception": "a = [0] * 3_000_000\ntry:\n    while True: a.pop()\nexcept IndexError: pass",
    "chance": "import random\nrandom.seed(1)\nwhile random.random() > 1e-6:\n    pass",
    "a wide search": "q = [24]\nfor n in q:\n    q += [n - 1, n - 2] * (n > -3)",
}
ENDLESS = {
    "nothing": "while True: pass",
    "a forgotten step": "i = 0\nwhile i < 3:\n    x = i * 2",
    "to and fro": "i = 0\nwhile i < 3:\n    i = 1 - i",
    "a list that is only added to": "merges, n = [], 3\nwhile n > 1:\n    merges.append((0, 1))",
    "rows queued again": "q = [0]\nwhile q:\n    q.pop()\n    q += [0, 1]",
    "rows added to the list in hand": "q = [0]\nfor row in q:\n    q.extend([0, 1])",
    "a place in a growing list": "q, i = [0], 0\nwhile i < len(q):\n    q += [0, 1]\n    i += 1",
    "a swallowed error": "while True:\n    try:\n        1 / 0\n    except:\n        pass",
}
ADVANCE = """
from collections import defaultdict
STEPS, ODD = [0], defaultdict(lambda: 0)
class Tally:
    n = 0
def advance():
    STEPS[0] += 1
    return STEPS[0] > 1_000_000
def stepper():
    left = [0] * 1_000_000
    return lambda: left.pop() or left
"""


def reply_of(grader, code, limit):
    source = f"def dbscan():\n{indent(code, '    ')}\n    return 1\n{ADVANCE}"
    with Program(work_for(grader.lab, source), grader.launcher) as program:
        return program.call("dbscan", pickle.dumps(()), limit)


@pytest.mark.parametrize("kind", SLOW)
def test_slow_work_is_left_to_finish(grader, kind):
    # Half of the leash is the earliest look, and no function is on that leash.
    reply = reply_of(grader, SLOW[kind], Limit(10, rows=4, leash=0.02))
    assert (reply.outcome, reply.value) == ("returned", 1)


@pytest.mark.skipif(not can_fork(), reason="elsewhere a loop runs until its time is up")
@pytest.mark.parametrize("kind", ENDLESS)
def test_an_endless_loop_is_ended_in_its_function(grader, kind):
    # No test would wait for this limit.
    reply = reply_of(grader, ENDLESS[kind], Limit(3600, rows=4, leash=0.1))
    assert (reply.outcome, reply.stuck) == ("timeout", 1)


def test_slow_code_that_hangs_on_an_edge_loses_only_that_edge(grade):
    hang = "while len(X) == 1:\n    import time"
    burn = dedent("""
        for _ in range(400 * len(X) ** 2):
            pass
    """)
    quick, slow = grade(starting("k_distances", hang)), grade(starting("k_distances", hang + burn))
    assert failed(quick) == {"k_distances": "timeout"}
    assert slow.score == quick.score > 19.5
