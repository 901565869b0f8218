"""An OpenAI-compatible server on loopback, which can also misbehave.

    with FakeModel("Paris", refusal(500), SILENCE) as server:   # replies in turn; the last one repeats
        server.name_in(monkeypatch)
        ...
    server.requests, server.prompts

A reply is a text, a dict (sent as JSON text), a loopback `Reply`, TRICKLE, or a function of the prompt that gives one.
"""

import json
import threading

from loopback import Loopback, Reply

TRICKLE = object()  # sends a space now and then, for ever


def refusal(status, message="Something went wrong"):
    return Reply({"error": {"message": message}}, status)


def completion(text, ending="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": ending}
    return Reply({"object": "chat.completion", "choices": [choice]})


def out_of_tokens(text):
    return completion(text, "length")


class FakeModel(Loopback):
    def __init__(self, *replies):
        super().__init__(self.answer)
        self.replies, self._turn = list(replies), threading.Lock()

    def name_in(self, monkeypatch):
        monkeypatch.setenv("REFKEEPER_MODEL", "fake")
        monkeypatch.setenv("OPENAI_BASE_URL", f"{self.url}/v1")

    @property
    def prompts(self):
        return list(map(_prompt, self.requests))

    def answer(self, request):
        with self._turn:
            reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(_prompt(request)) if callable(reply) else reply
        if reply is TRICKLE:
            return Reply(b" " for _ in iter(lambda: self.stopping.wait(0.02), True))
        return reply if isinstance(reply, Reply) else completion(reply if isinstance(reply, str) else json.dumps(reply))


def _prompt(request):
    return request.json["messages"][-1]["content"]
