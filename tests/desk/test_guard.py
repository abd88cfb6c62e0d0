import re
import socket
import sys
from urllib.parse import urlsplit

import pytest

from autograder.desk.server import listen
from tests.desk.desks import PORT, TOKEN
from tests.outputs.commands import contents, refused
from tests.term.term import work


def every_request(office):
    for rule in office.app.url_map.iter_rules():
        path = re.sub("<int:.*?>", "1", rule.rule).replace("<handle>", "{ada}")
        path = path.replace("<column>", "written").replace("<path:filename>", "desk.js")
        for method in rule.methods:
            yield method, office.address(path)
    yield "GET", office.address("/nowhere")


@pytest.mark.parametrize(
    ("token", "headers"),
    [
        ("", {}),
        (TOKEN[:-1], {}),
        ("%C3%A9", {}),
        (TOKEN, {"Origin": "http://example.invalid"}),
        (TOKEN, {"Origin": f"http://127.0.0.1:{PORT + 1}"}),
        (TOKEN, {"Origin": "null"}),
        (TOKEN, {"Host": f"example.invalid:{PORT}"}),
        (TOKEN, {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"}),
    ],
)
def test_a_stranger_gets_nothing_and_changes_nothing(office, token, headers):
    requests, form = list(every_request(office)), office.open("/written/{ada}").form("^/written")[1]
    before = contents(office.root)
    answers = {
        (answer.status_code, answer.text)
        for method, address in requests
        if method != "HEAD"
        for answer in [
            office.client.open(
                address.replace(TOKEN, token),
                method=method,
                headers=headers,
                data=form | {"tick": 0},
            )
        ]
    }
    assert answers == {(403, "Open the address that `clusterlab mark` printed.\n")}
    assert len(requests) > 60 and contents(office.root) == before


def test_the_students_window_opens_nothing_else(office):
    page = office.open("/viva/{ada}")
    theirs = re.search(r'href="/window/\?token=(\w+)', page.response.text)[1]
    for method, address in every_request(office):
        answer = office.client.open(address.replace(TOKEN, theirs), method=method)
        assert answer.status_code == (200 if address.startswith("/window/") else 403)
        assert TOKEN not in answer.text
    other = office.address("/window/question", "Ben").replace(TOKEN, theirs)
    assert office.client.get(other).status_code == 403


def test_the_browsers_ticket_works_once(office):
    address = f"/?ticket={office.desk.issue_ticket()}"
    assert TOKEN in office.client.get(address).location
    assert [office.client.get(each).status_code for each in (address, "/?ticket=")] == [403, 403]


def test_an_empty_form_is_refused_without_a_traceback(office, monkeypatch):
    monkeypatch.setattr("autograder.desk.errands.CLUSTERLAB", (sys.executable, "-c", ""))
    for method, address in every_request(office):
        status = office.client.open(address, method=method).status_code
        assert status < 500, address
    assert office.desk.errands.started
    office.desk.errands.close()


def test_no_screen_runs_a_students_code(term, office):
    term.grade({"ada.py": f"open({str(term.root / 'ran')!r}, 'w')\n" + work(3)})
    for method, address in every_request(office):
        if method == "GET" and not re.search("nowhere|/1|pair", urlsplit(address).path):
            assert office.client.get(address, follow_redirects=True).status_code == 200, address
    assert not (term.root / "ran").exists()


def test_it_listens_on_this_machine_alone_and_says_when_it_cannot(office, tmp_path):
    with listen(0) as taken:
        host, port = taken.getsockname()
        assert (host, taken.family) == ("127.0.0.1", socket.AF_INET)
        assert "Choose another --port" in refused(tmp_path, "mark", office.root, "--port", port)
    assert "is not a folder that" in refused(tmp_path, "mark", tmp_path)


def test_a_huge_upload_is_refused_unread(office):
    size = {"CONTENT_LENGTH": str(2**30)}
    answer = office.client.post(
        office.address("/shares/merge"), data={"a": 1}, environ_overrides=size
    )
    assert answer.status_code == 413 and "20 MB" in answer.text
