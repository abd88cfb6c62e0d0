"""Serves a site and works in it, as a student would. The benchmark uses this too."""

import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

RUNTIME_VARIABLE = "CLUSTERLAB_SITE_RUNTIME"
LAPTOP, TABLET = {"width": 1366, "height": 768}, {"width": 820, "height": 1180}
PATIENCE_MS = 90_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *details):
        pass


@contextmanager
def served(folder):
    """From a folder below the server's root, as on GitHub Pages."""
    handler = partial(Handler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        server.shutdown()


def chromium_options():
    return {"executable_path": shutil.which("chromium"), "args": QUIET}


class LabTab:
    def __init__(self, context, address):
        self.page, self.errors = context.new_page(), []
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.page.goto(address)

    def wait_for_python(self):
        self.page.get_by_text("Python is ready.").wait_for()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def write(self, source, editor="#editor"):
        """Pastes it over all that is there."""
        self.page.focus(f"{editor} .cm-content")
        self.page.keyboard.press("Control+a")
        self.page.eval_on_selector(
            f"{editor} .cm-content",
            """(editor, text) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", text);
                editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
            }""",
            source,
        )

    def check(self, source=None):
        if source is not None:
            self.write(source)
        self.page.click("#check")
        self.page.wait_for_selector("#results[aria-busy=false]")
        return "\n".join(self.page.inner_text(part) for part in ("#verdicts", "#report"))

    def download(self):
        with self.page.expect_download() as started:
            self.press("Download")
        return started.value

    def source(self):
        return self.download().path().read_text(encoding="utf-8")

    def drawn(self):
        """The words under the picture, once it is up to date."""
        self.page.wait_for_selector("#pictures-pane[aria-busy=false]")
        return self.page.inner_text("#picture-words")

    def experiment(self):
        self.press("Run the experiment")
        self.page.wait_for_selector("#run-experiment:enabled")
        return self.page.inner_text("#experiment-output")
