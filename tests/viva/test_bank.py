import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.course.course import Course
from autograder.errors import UserError
from autograder.viva.bank import read_bank, require_bank
from autograder.viva.computed import LEVELS
from autograder.viva.deal import Hand
from autograder.viva.practice_file import practice_files
from autograder.viva.quotes import Source
from autograder.viva.validate import bank_problems
from tests.labs.solutions import correct
from tests.viva.banks import LABS, QUESTION, built_in, own_lab

GOOD = QUESTION.format(id="why-sort")
SCRIPT = """
import random
from autograder.viva.computed import Instance, choice, computed, number

@computed("Sums", "recall", task="dbscan", public=True)
def doubled(rng):
    n = rng.randint(1, 10**6)
    return Instance(ask=f"Take {n}.", parts=[number("Doubled?", 2 * n)], working="Add.")
"""


@pytest.mark.parametrize("name", LABS)
def test_a_built_in_bank_is_complete(name):
    lab, bank = built_in(name)
    assert bank_problems(lab) == []
    assert len(bank.questions) >= 20 and len(bank.computed) >= 4 and len(bank.code) >= 4
    counts = Counter((question.level, question.public) for question in bank.questions)
    assert all(counts[level, True] >= 2 and counts[level, False] >= 4 for level in LEVELS)
    for question in [*bank.questions, *bank.code]:
        assert question.follow_up_answer and len(question.answer.split()) <= 60


@pytest.mark.parametrize("name", LABS)
def test_each_code_question_finds_its_line_in_some_solution(name):
    lab, bank = built_in(name)
    sources = [Source(s, list(lab.marks)) for s in (lab.master_source, *correct(name).values())]
    for question in bank.code:
        assert any(source.quote(question.task, question.find) for source in sources), question.id
    for source in sources:
        assert sum(bool(source.quote(q.task, q.find)) for q in bank.code) >= 2


@pytest.mark.parametrize("name", LABS)
def test_the_draw_is_balanced_and_uses_the_whole_bank(name):
    lab, bank = built_in(name)
    hands = [Hand.of(lab, f"s{n}", 1).spoken(bank) for n in range(300)]
    for questions in hands:
        assert tuple(question.level for question in questions) == LEVELS
        assert len({question.topic for question in questions}) == 3
        assert sum(question.public for question in questions) == 1
    dealt = Counter(question.id for questions in hands for question in questions)
    assert len(dealt) == len(bank.questions) and max(dealt.values()) < 90


def test_a_new_question_changes_few_sheets():
    lab, bank = built_in("dbscan")
    smaller = replace(bank, questions=bank.questions[:-1])
    changed = sum(
        Hand.of(lab, str(n), 1).spoken(bank) != Hand.of(lab, str(n), 1).spoken(smaller)
        for n in range(200)
    )
    assert 0 < changed < 40


def test_each_fault_names_its_file_and_question(tmp_path):
    lab = own_lab(tmp_path)
    code = GOOD.replace("[[question]]", '[[code]]\ntask = "dbscan"\nfind = "("')
    cases = {
        "viva.toml": [
            (GOOD.replace('wrong = "For fun."', ""), "'why-sort': it has no `wrong`"),
            (GOOD.replace("To search.", " "), "'why-sort': `answer` is empty"),
            (GOOD.replace('["Names a use"]', "[]"), "'why-sort': `points` is empty"),
            (GOOD.replace("recall", "hard"), "'why-sort': `level` must be one of"),
            (GOOD + "pubilc = true", "'why-sort': there is no such key as `pubilc`"),
            (GOOD + 'public = "no"', "'why-sort': `public`: Expected `bool`"),
            (GOOD + 'needs = ["dbscn"]', "'why-sort': the lab has no task called 'dbscn'"),
            (GOOD + GOOD, "'why-sort': 2 questions have this id"),
            (GOOD.replace('id = "why-sort"', ""), "number 1: it has no `id`"),
            (GOOD.replace('sort?"', "sort?"), "line 6"),
            (re.sub("(topic|level) = .*", "", code), "'why-sort': `find` is no pattern"),
        ],
        "viva.py": [
            (SCRIPT.replace("2 * n", "n / 0"), "'doubled': ZeroDivisionError"),
            (SCRIPT.replace("10**6", "5"), "'doubled': 5000 draws gave no new instance"),
            (SCRIPT.replace("rng.randint", "random.randint"), "'doubled': one seed gave two"),
            (SCRIPT.replace("2 * n", "float('nan')"), "'doubled': an answer is not a finite"),
            (SCRIPT.replace('number("Doubled?", 2 * n)', 'choice("?", 3, [1, 2])'), "among the"),
            (SCRIPT.replace('"recall"', '"easy"'), "'doubled': the level must be"),
            (SCRIPT + "oops(", "does not load"),
        ],
    }
    for name, faulty in cases.items():
        for text, expected in faulty:
            (lab.secret_dir / name).write_text(text, encoding="utf-8")
            [problem] = bank_problems(lab)
            assert name in problem and expected in problem
        (lab.secret_dir / name).unlink()


def test_a_bank_as_windows_saves_it(tmp_path):
    lab = own_lab(tmp_path)
    text = GOOD.replace("recall", "Recall").replace("Why sort?", "Why sort a café?")
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        (lab.secret_dir / "viva.toml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        assert read_bank(lab).questions[0].ask == "Why sort a café?"


def test_a_lab_needs_no_bank(tmp_path):
    lab = own_lab(tmp_path)
    assert bank_problems(lab) == []
    assert '"cards": []' in "".join(practice_files(lab).values())
    with pytest.raises(UserError, match=r"no viva questions.*viva\.toml"):
        require_bank(lab)


def test_a_left_out_task_drops_its_questions(tmp_path):
    lab = own_lab(tmp_path, GOOD + 'needs = ["dbscan"]' + QUESTION.format(id="stays"), SCRIPT)
    assert (len(read_bank(lab).questions), len(read_bank(lab).computed)) == (2, 1)
    settings = lab.secret_dir / "lab.toml"
    text = re.sub(r"(?m)^dbscan = .*", "dbscan = 0", settings.read_text(encoding="utf-8"))
    settings.write_text(text, encoding="utf-8")
    lab = Course(tmp_path).lab("dbscan")
    assert [question.id for question in read_bank(lab).questions] == ["stays"]
    assert read_bank(lab).computed == bank_problems(lab) == []


def test_the_manuals_examples_work(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "viva.md").read_text(encoding="utf-8")
    lab = own_lab(tmp_path, *re.findall(r"```(?:toml|python)\n(.*?)```", manual, re.DOTALL))
    assert bank_problems(lab) == []
    assert (len(read_bank(lab).questions), len(read_bank(lab).computed)) == (1, 1)
