"""A Hugging Face hub on loopback."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit


class Handler(BaseHTTPRequestHandler):
    """Each request meets the next of its server's `troubles`. It also answers as a proxy."""

    def do_GET(self):
        server, path = self.server, urlsplit(self.path).path
        server.requests.append(SimpleNamespace(path=self.path, headers=self.headers))
        trouble = server.troubles.pop(0) if server.troubles else {}
        if "status" in trouble:
            headers = {"Retry-After": trouble.get("retry_after"), "RateLimit": trouble.get("limit")}
            self.answer(trouble["status"], headers)
        elif path not in server.files:
            self.answer(403, {})
        elif server.storage and f"{server.storage.url}{path}" != self.path:
            self.answer(302, {"Location": server.storage.url + path})
        else:
            self.send_file(server.files[path], **trouble)

    def answer(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()

    def send_file(self, body, ignore_range=False, break_after=None, stall_after=0):
        if self.headers["Range"] and not ignore_range:
            start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            span = f"bytes {start}-{len(body) - 1}/{len(body)}"
            body = body[start:]
            self.answer(206, {"Content-Length": len(body), "Content-Range": span})
        else:
            self.answer(200, {"Content-Length": len(body)})
        with contextlib.suppress(ConnectionError):
            if stall_after:
                self.wfile.write(body[:stall_after])
                self.server.go_on.wait()
            self.wfile.write(body[stall_after:break_after])

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def running_server(files, storage=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.storage, server.requests, server.troubles = files, storage, [], []
        server.go_on = threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.go_on.set()
        server.shutdown()


@contextlib.contextmanager
def running_hub(files):
    """Serves a mapping of paths to bytes. As the real one does, it redirects to its `storage`."""
    with running_server(files) as storage, running_server(files, storage) as hub:
        yield hub
