"""A web API on loopback whose answers a test writes."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from time import monotonic
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "*, authorization",
    "Access-Control-Expose-Headers": "retry-after, x-next, link, x-total-count",
}


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        parts, api = urlsplit(self.path), self.server
        request = SimpleNamespace(
            method=self.command,
            target=self.path,
            path=parts.path,
            query=dict(parse_qsl(parts.query, keep_blank_values=True)),
            headers=self.headers,
            body=self.rfile.read(int(self.headers.get("content-length", 0))),
            time=monotonic(),
        )
        is_probe = self.command in ("OPTIONS", "HEAD")
        (api.probes if is_probe else api.requests).append(request)
        reply = (200, "", {}) if is_probe else api.respond(request)
        status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
        body = body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **api.usual_headers, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_OPTIONS = do_HEAD = answer

    def log_message(self, *_):
        pass


class WebApi(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.answers(lambda _: [{"n": 1}])

    def answers(self, respond, usual_headers=CORS):
        """`respond` gives a body, or a status, a body and headers."""
        self.respond, self.usual_headers, self.requests, self.probes = respond, usual_headers, [], []

    def handle_error(self, *_):
        pass  # the browser hangs up on a time-out


@contextmanager
def web_api():
    with WebApi() as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
