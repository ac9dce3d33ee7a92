"""A stand-in for the Hugging Face Hub on loopback, with small made-up encoders in the real ones' place."""

import dataclasses
import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from huggingface_hub import close_session, constants

from core.encoders.catalogue import ENCODERS, File


class Hub(ThreadingHTTPServer):
    """Serves `files` by their paths. It records each request, and can refuse, break off or wait."""

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.requests, self.status, self.sends = files, [], 200, None
        self.may_finish = threading.Event()
        self.may_finish.set()
        self.address = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.may_finish.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A cancelled download hangs up."""


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.path, dict(self.headers)))
        revision, _, path = self.path.partition("/resolve/")[2].partition("/")
        body = self.server.files[path]
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", revision)
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD()[: self.server.sends]
        self.wfile.write(body[: len(body) // 2])
        self.server.may_finish.wait()
        self.wfile.write(body[len(body) // 2 :])

    def log_message(self, *arguments):
        pass


def serving(monkeypatch):
    """Yield a running stand-in to which the client is pointed. Each encoder's files hold 600 kB of noise."""
    contents = {}
    for name, encoder in ENCODERS.items():
        own = {file.path: random.Random(file.path).randbytes(600_000) for file in encoder.files}
        files = tuple(File(path, len(body), hashlib.sha256(body).hexdigest()) for path, body in own.items())
        monkeypatch.setitem(ENCODERS, name, dataclasses.replace(encoder, files=files, libraries=()))
        contents |= own
    server = Hub(contents)
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", server.address)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    close_session()  # which has read the proxy settings
    yield server
    server.stop()
    close_session()
