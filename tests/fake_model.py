"""An OpenAI-compatible server on loopback, which can also misbehave.

    with FakeModel("Paris", Status(500), SILENCE) as server:   # replies in turn; the last one repeats
        server.name_in(monkeypatch)
        ...
    server.requests, server.prompts

A reply is a text, a dict (sent as JSON text), a function of the prompt that gives a reply, or one of those below.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SILENCE = object()  # takes the request and never answers
TRICKLE = object()  # sends a space now and then, for ever
HANG_UP = object()  # closes the connection


@dataclass
class Status:
    code: int
    message: str = "Something went wrong"


@dataclass
class Raw:
    """An HTTP 200 with this body."""

    body: bytes


@dataclass
class OutOfTokens:
    text: str


class FakeModel(ThreadingHTTPServer):
    def __init__(self, *replies):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies, self.requests, self.headers = list(replies), [], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.closing, self._turn = threading.Event(), threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def name_in(self, monkeypatch):
        monkeypatch.setenv("REFKEEPER_MODEL", "fake")
        monkeypatch.setenv("OPENAI_BASE_URL", self.url)

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def reply_to(self, request, headers):
        with self._turn:
            self.requests.append(request)
            self.headers.append(headers)
            reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return reply(request["messages"][-1]["content"]) if callable(reply) else reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.reply_to(request, self.headers)
        with suppress(ConnectionError):
            self._answer(reply)

    def _answer(self, reply):
        if reply is SILENCE:
            self.server.closing.wait()
        elif reply is TRICKLE:
            self._send(200, b"")
            while not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
        elif isinstance(reply, Status):
            self._send(reply.code, json.dumps({"error": {"message": reply.message}}).encode())
        elif isinstance(reply, Raw):
            self._send(200, reply.body)
        elif isinstance(reply, OutOfTokens):
            self._complete(reply.text, "length")
        elif reply is not HANG_UP:
            self._complete(reply if isinstance(reply, str) else json.dumps(reply), "stop")

    def _complete(self, text, ending):
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": ending}
        self._send(200, json.dumps({"object": "chat.completion", "choices": [choice]}).encode())

    def _send(self, code, body):
        self.send_response(code)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
