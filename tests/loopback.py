"""A real HTTP server on 127.0.0.1, for testing clients over the wire.

    with Loopback(lambda request: {"data": []}) as server:
        server.url                             # for a service whose address is a setting
        Keeper(folder, transport=server.transport())    # sends every host's requests here, with instant pacing
        server.requests[0].query["limit"]

The handler gets a `Request`. It returns a `Reply`, or just a body: bytes, text, or anything else as JSON.
"""

import json
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import httpx
from fake_registries import InstantClock

from refkeeper_nb import settings


@dataclass
class Request:
    method: str
    target: str  # the path and query as sent
    headers: Message
    body: bytes

    @property
    def host(self):
        return self.headers["Host"]

    @property
    def path(self):
        return unquote(urlsplit(self.target).path)

    @property
    def query(self):
        """The parameters of the address and of a posted form."""
        form = self.body.decode() if "urlencoded" in self.headers.get("Content-Type", "") else ""
        return dict(parse_qsl(urlsplit(self.target).query) + parse_qsl(form))

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    body: object = b""  # an iterator of bytes is sent piece by piece
    status: int = 200
    headers: dict = field(default_factory=dict)


SILENCE = Reply()  # no answer, until the server stops
HANG_UP = Reply()  # the connection closes without an answer


class Loopback:
    def __init__(self, handler):
        self.handler = handler
        self.requests = []
        self.errors = []
        self.stopping = threading.Event()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Exchange)
        self._server.loopback = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()
        if self.errors:  # to the client, a handler's bug looked like an outage
            raise self.errors[0]

    def asked(self, part):
        """The requests whose host or path holds `part`."""
        return [request for request in self.requests if part in request.host + request.path]

    def transport(self):
        return _Detour(self.port)


def files_holding(secret, *folders):
    """The files in these folders, and in the user's cache, that hold the secret."""
    paths = [path for folder in (settings.cache_folder(), *folders) for path in folder.rglob("*")]
    return [path for path in paths if path.is_file() and secret.encode() in path.read_bytes()]


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, address):
        if not isinstance(sys.exception(), ConnectionError):
            self.loopback.errors.append(sys.exception())


class _Exchange(BaseHTTPRequestHandler):
    def answer(self):
        loopback = self.server.loopback
        request = Request(
            self.command, self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"] or 0))
        )
        loopback.requests.append(request)
        reply = loopback.handler(request)
        if reply is SILENCE:
            loopback.stopping.wait(30)
        elif reply is not HANG_UP:
            with suppress(ConnectionError):  # the client has stopped listening
                self.send(reply if isinstance(reply, Reply) else Reply(reply))

    do_GET = do_POST = do_HEAD = do_PUT = do_DELETE = answer

    def send(self, reply):
        body, headers = reply.body, {}
        if isinstance(body, str):
            body, headers = body.encode(), {"Content-Type": "text/plain; charset=utf-8"}
        elif not isinstance(body, bytes | Iterator):
            body, headers = json.dumps(body).encode(), {"Content-Type": "application/json"}
        if isinstance(body, bytes):
            headers["Content-Length"], body = len(body), [body]
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        for piece in body:
            self.wfile.write(piece)

    def log_message(self, *arguments):
        pass


class _Detour(httpx.AsyncHTTPTransport):
    """Connects to the loopback server whatever the address, which lives on in the Host header."""

    def __init__(self, port):
        super().__init__(verify=False)
        self.port = port
        self.clock = InstantClock()

    async def handle_async_request(self, request):
        url = request.url.copy_with(scheme="http", host="127.0.0.1", port=self.port)
        options = {"headers": request.headers, "stream": request.stream, "extensions": request.extensions}
        return await super().handle_async_request(httpx.Request(request.method, url, **options))
