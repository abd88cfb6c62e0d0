"""Every way of writing a right tree as Newick is taken, and no text crashes the form."""

import random
from contextlib import suppress

import numpy as np
import pytest

from autograder.checks.forms import Misfit
from autograder.clustering.newick import MAX_CHARACTERS, Newick
from autograder.course.course import Course
from autograder.grading.answer_key import AnswerKey

LAB = Course.builtin().lab("tree_cutting")
Z = np.array([[2, 0, 1 / 3, 2], [1, 3, 4, 3]])
RIGHT = "(1:4,(2:0.333333,0:0.333333):3.666667);"


def newick_faults(text):
    form = Newick()
    return list(form.faults(form.read(text, (Z,)), form.read(LAB.master.to_newick(Z), (Z,)), (Z,)))


@pytest.mark.parametrize(
    "text",
    [
        RIGHT,
        "((0:0.333333,2:0.333333):3.666666,1:4.0);",
        " ( 1 : 4 ,\r\n\t( 2 : .3333333 , 0 : +3.333333e-1 ) : 3.6666667 ) ;\n",
        "('1':4,('2':0.333333,'0':0.333333):3.666667):0.0;",
        "[a (comment);](1:4.,(2:0.333333,0:[x]0.333333)n3:3.666667)root;",
        "(1.0:4,(2.0:0.333333,0.0:0.333333)3:3.666667)4:-0.0;",
    ],
)
def test_every_spelling_of_the_right_tree_is_right(text):
    assert newick_faults(text) == []


@pytest.mark.parametrize(
    ("text", "aspect", "message"),
    [
        (RIGHT[:-1], "ends", "semicolon"),
        (f"({RIGHT[:-1]});", "ends", "brackets too many"),
        (f"{RIGHT[:-1]}:4;", "ends", "root"),
        (RIGHT.replace("3.666667", "3.66667"), "lengths", "rows 0 and 2 has the length 3.66667"),
        (RIGHT.replace("1:4", "1:1e999"), "lengths", "row 1 has the length inf"),
        ("(1,(2,0));", "lengths", "row 0 has no length"),
        ("(0:4,(2:0.333333,1:0.333333):3.666667);", None, "holds just rows 0 and 2"),
        ("(0:1,1:1,2:1);", None, "holds just rows 0 and 2"),
    ],
)
def test_a_wrong_tree_is_told_what_is_wrong(text, aspect, message):
    fault = newick_faults(text)[0]
    assert fault.aspect == aspect and message in fault.message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no name"),
        ("(1:4,(2:1,0:1):3", "never closed"),
        ("(1:4,(2:1,0:1):3));", "cannot have '\\)' here"),
        ("(1:np.float64(4.0),(2:1,0:1):3);", "plain number"),
        ("(1:nan,(2:1,0:1):3);", "plain number"),
        (RIGHT + ";", "Nothing may follow"),
        ("(1:4,(2:1,3:1):3);", "from 0 to 2, but one is called '3'"),
        ("(1:4,(2:1,2:1):3);", "Row 0 should be a leaf once"),
        ("((1):4,(2:1,0:1):3);", "holds one child"),
        pytest.param("(" * 40_000 + "0,1,2" + ")" * 40_000, "holds one child", id="deep"),
        pytest.param("(0," * 20_000 + "0" + ")" * 20_000, "20001 times", id="long"),
        pytest.param("[" * MAX_CHARACTERS, "cannot have", id="comments"),
        pytest.param("0:" + "1" * 90_000 + "x", "plain number", id="digits"),
        pytest.param(" " * (MAX_CHARACTERS + 1), "over 100,000", id="huge"),
    ],
)
def test_text_that_is_no_such_tree_is_refused_with_a_reason(text, message):
    with pytest.raises(Misfit, match=message):
        newick_faults(text)


def test_mangled_newick_is_read_or_refused():
    chance, read = random.Random(0), 0
    pieces = [*"(),:;'[] \n012.e-\0é٣²", "", "", "1e999", "nan", "(0,1)", ":1"]
    for _ in range(10_000):
        text = list(RIGHT)
        for _ in range(chance.randint(1, 4)):
            start = chance.randrange(len(text))
            text[start : start + chance.randint(0, 3)] = [chance.choice(pieces)]
        with suppress(Misfit):
            assert all(fault.message for fault in newick_faults("".join(text)))
            read += 1
    assert 200 < read < 9000


@pytest.mark.parametrize(
    ("text", "aspect"),
    [
        ("(1:4.0,(2:0.3,0:0.3):3.7);", "rounding"),
        ("(1:4,(2:0.333333,0:0.333333):3.66667);", "rounding"),
        ("(1:4.0,(2:0.3,0:0.3):4.0);", "lengths"),
        ("(1:4,(2:0.333333,0:0.333333):3.670001);", "lengths"),
        ("(1,(2:0.3,0:0.3):3.7);", "lengths"),
    ],
)
def test_only_right_lengths_pass_as_rounded(text, aspect):
    form = AnswerKey(LAB).forms["to_newick"]
    faults = form.faults(form.read(text, (Z,)), form.read(RIGHT, (Z,)), (Z,))
    assert [fault.aspect for fault in faults] == [aspect]
