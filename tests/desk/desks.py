"""A desk as its markers meet it: through its pages and their forms."""

import html
import io
import re
import signal
import subprocess
import threading
from contextlib import contextmanager
from html.parser import HTMLParser
from urllib.parse import quote

from autograder.desk.app import make_app
from autograder.desk.errands import CLUSTERLAB
from autograder.desk.server import listen, server_for
from autograder.desk.state import Desk
from autograder.grading.amendments import Means
from autograder.records.store import Store

PORT, TOKEN = 8000, "the-token"


class Forms(HTMLParser):
    """Each form's action, and what it sends as it stands."""

    def __init__(self, page):
        super().__init__()
        self.found, self._area = [], None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.found.append((given.get("action", ""), {}))
        elif tag == "textarea":
            self._area = given["name"]
        elif tag == "input" and "name" in given and given["type"] != "file":
            is_box = given["type"] == "checkbox"
            if "checked" in given or not is_box:
                value = given.get("value", "on" * is_box)
                self.found[-1][1].setdefault(given["name"], []).append(value)

    def handle_data(self, data):
        if self._area:
            self.found[-1][1][self._area], self._area = [data.removeprefix("\n")], None


class Page:
    def __init__(self, office, response):
        self.office, self.response, self.status = office, response, response.status_code

    @property
    def words(self):
        body = self.response.text.rpartition("</head>")[2]
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split())

    def form(self, action):
        return next(form for form in Forms(self.response.text).found if re.search(action, form[0]))

    def send(self, action, status=200, **fields):
        address, sent = self.form(action)
        return self.office.post(address, sent | fields, status)

    def mark(self, status=200, **fields):
        return self.send(r"^/(written|viva|code)/\w+\?", status, **fields)


class Office:
    """With no thread behind it, so that a test says when marks.csv and the pages are written."""

    def __init__(self, root, means=Means()):  # noqa: B008
        self.root, self.means = root, means
        self.restart()

    def restart(self):
        """As after a kill."""
        self.desk = Desk(Store(self.root), TOKEN, self.means, lambda line: None)
        self.app = make_app(self.desk, PORT)
        self.app.config["SERVER_NAME"], self.app.testing = f"127.0.0.1:{PORT}", True
        self.client = self.app.test_client()

    def address(self, path, marker="Ann"):
        """A student's key in braces stands for their handle."""
        if not self.desk.folder.markers.named(marker):
            self.post(f"/sign-in?token={TOKEN}", {"name": marker})
        self.desk.folder.refresh()
        path = path.format_map(self.desk.folder.handles)
        return f"{path}{'&' if '?' in path else '?'}token={TOKEN}&marker={quote(marker)}"

    def open(self, path, marker="Ann", status=200):
        page = Page(self, self.client.get(self.address(path, marker), follow_redirects=True))
        assert page.status == status, page.words
        return page

    def post(self, address, fields, status=200):
        page = Page(self, self.client.post(address, data=fields, follow_redirects=True))
        assert page.status == status, page.words
        return page

    def upload(self, address, data):
        return Page(
            self, self.client.post(address, data={"file": (io.BytesIO(data), "marks.json")})
        )

    def errand_done(self, page):
        self.desk.errands.started[-1].process.wait()
        return Page(self, self.client.get(page.response.request.full_path))

    def entry(self, key):
        self.desk.folder.refresh()
        return self.desk.folder.entries[key]


@contextmanager
def serving(root):
    """A whole desk in this process. Gives its address."""
    with listen(0) as listener, Desk(Store(root), TOKEN, Means(), print) as desk:
        server = server_for(desk, listener)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.port}/?token={TOKEN}"
        finally:
            server.shutdown()


@contextmanager
def running(root, port=0):
    """`clusterlab mark`. Gives its process and its address."""
    command = [*CLUSTERLAB, "mark", root, "--no-browser", f"--port={port}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.send_signal(signal.SIGTERM)
            process.communicate()
