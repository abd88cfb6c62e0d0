"""Starts the desk on this machine's own address, and closes it in good order."""

import gc
import os
import secrets
import signal
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.errors import UserError
from autograder.outputs.owned import Tell
from autograder.records.store import Store

if TYPE_CHECKING:
    from werkzeug.serving import BaseWSGIServer

    from autograder.desk.state import Desk
    from autograder.sandbox import Confinement

HOST = "127.0.0.1"
#: Tried first. A browser keeps what was not saved by port, and gives it back after a restart.
USUAL_PORT = 8427


def serve(
    results: Path,
    port: int | None,
    opens_browser: bool,
    course: Path | None,
    confinement: "Confinement",
    tell: Tell,
) -> None:
    # Windows unpacks a share into one more folder of its name.
    if Store(inner := results / results.resolve().name).is_share and not Store(results).has_scheme:
        results = inner
    store, token = Store(results), secrets.token_urlsafe(24)
    title = store.scheme().title
    if not store.is_writable:
        raise UserError(f"{results} is read-only, so no mark could be saved there.")
    with listen(port) as listener:
        origin = f"http://{HOST}:{listener.getsockname()[1]}"
        # A request waits on the socket while the rest is imported and the class is read.
        tell(f"The desk for {title} is at {origin}/?token={token}")
        from autograder.desk.state import Desk
        from autograder.grading.amendments import Means

        with Desk(store, token, Means(course, confinement), tell) as desk:
            server = server_for(desk, listener)
            # Or each full collection walks the whole class, while a marker waits.
            gc.freeze()
            if opens_browser:
                # Other users can see a browser's arguments, so this address works only once.
                address = f"{origin}/?ticket={desk.issue_ticket()}"
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            tell("Press Ctrl-C to close it.")
            server.serve_forever()


def listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, USUAL_PORT))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        why = os.strerror(error.errno) if error.errno else error
        raise UserError(f"Port {port} cannot be used ({why}). Choose another --port.") from None


def server_for(desk: "Desk", listener: socket.socket) -> "BaseWSGIServer":
    from werkzeug.serving import WSGIRequestHandler, make_server

    from autograder.desk.app import make_app

    class QuietHandler(WSGIRequestHandler):
        disable_nagle_algorithm = True

        def log(self, *given: Any) -> None:
            """Every address holds the token."""

    port = listener.getsockname()[1]
    app = make_app(desk, port)
    return make_server(HOST, port, app, True, request_handler=QuietHandler, fd=listener.fileno())
