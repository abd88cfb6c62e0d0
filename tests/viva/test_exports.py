import base64
import html
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.exports.moodle_questions import moodle_xml
from autograder.viva.bank import read_bank
from autograder.viva.practice_file import practised
from tests.viva.banks import LABS, QUESTION, built_in, own_lab

#: Those of Moodle's fixed marks that are whole shares. It matches them to 0.00001 of a mark.
SHARES = [0, *(sign * 100 / parts for parts in range(1, 11) for sign in (1, -1))]


def questions(xml, kind):
    return ElementTree.fromstring(xml.encode()).findall(f"question[@type='{kind}']")


@pytest.mark.parametrize("name", LABS)
def test_moodle_can_mark_every_question(name):
    lab, bank = built_in(name)
    xml, count = moodle_xml(lab, bank, 3, public_only=False)
    essays, numbers, choices = (questions(xml, k) for k in ("essay", "numerical", "multichoice"))
    assert len(essays) == len(bank.questions) and count == len(essays + numbers + choices)
    assert len({q.findtext("name/text") for q in essays + numbers + choices}) == count
    assert all(q.findtext("questiontext/text") and q.findtext("graderinfo/text") for q in essays)
    for question in numbers + choices:
        file = question.find("questiontext/file")
        assert f"@@PLUGINFILE@@/{file.get('name')}" in question.findtext("questiontext/text")
        assert ElementTree.fromstring(base64.b64decode(file.text)).tag.endswith("svg")
    for question in choices:
        shares = [float(answer.get("fraction")) for answer in question.findall("answer")]
        assert all(min(abs(share - fixed) for fixed in SHARES) < 0.001 for share in shares)
        assert sum(share for share in shares if share > 0) == pytest.approx(100, abs=0.001)
        if question.findtext("single") == "false" and min(shares) <= 0:
            assert sum(shares) == pytest.approx(0, abs=0.001)

    drawn = [
        part.value
        for kind in bank.computed
        for i in kind.instances(f"{lab.course.secret}/{name}/moodle", 3, practised(bank))
        for part in i.parts
        if part.kind == "number"
    ]
    assert sorted(float(q.findtext("answer/text")) for q in numbers) == sorted(drawn)
    assert all(float(q.findtext("answer/tolerance")) < 0.01 for q in numbers)


def test_secret_answers_are_for_the_grader_alone():
    lab, bank = built_in("dbscan")
    public = sum(question.public for question in bank.questions)
    essays = questions(moodle_xml(lab, bank, 0, public_only=False)[0], "essay")
    assert sum(essay.find("generalfeedback") is not None for essay in essays) == public
    assert moodle_xml(lab, bank, 0, public_only=True)[1] == public


def test_an_instructors_text_stays_text(tmp_path):
    ask = "Is `a < b` & <b>]]> é?"
    lab = own_lab(tmp_path, QUESTION.format(id="a<b").replace("Why sort?", ask + "\\u0007"))
    settings = lab.secret_dir / "lab.toml"
    settings.write_bytes(settings.read_bytes().replace(b'"DBSCAN"', b'"In/out"'))
    xml, _ = moodle_xml(lab, read_bank(lab), 5, public_only=False)
    [essay], [category] = questions(xml, "essay"), questions(xml, "category")
    assert essay.findtext("questiontext/text") == (
        "<p>Is <code>a &lt; b</code> &amp; &lt;b&gt;]]&gt; é? </p>"
    )
    assert category.findtext("category/text") == "$course$/top/In//out/Examiner only/Spoken"


def test_the_commands(tmp_path):
    for target, name in (("moodle-questions", "q.xml"), ("question-bank", "q.html")):
        out = tmp_path / "new" / name
        result = CliRunner().invoke(main, ["export", target, "dbscan", "--out", str(out)])
        assert result.exit_code == 0, result.output
        text = html.unescape(html.unescape(out.read_text(encoding="utf-8")))
        assert all(question.answer in text for question in built_in("dbscan")[1].questions)
