import asyncio
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fake_model import TRICKLE, FakeModel, out_of_tokens, refusal
from loopback import HANG_UP, SILENCE, Reply

from refkeeper_nb.commands.base import Commands
from refkeeper_nb.errors import MissingExtraError, ServiceError, UsageError
from refkeeper_nb.research.llm.model import CutShort, Model

KEY = "sk-not-a-real-key"


@pytest.fixture
def server(monkeypatch):
    with FakeModel("Paris") as server:
        server.name_in(monkeypatch)
        yield server


def ask(prompt="Capital of France?", **options):
    return Commands()._model().ask(prompt, **options)


def test_request_carries_name_key_schema_and_limit(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert ask(system="Be brief.", json_schema={"type": "object"}, max_tokens=9) == "Paris"
    (request,) = [each.json for each in server.requests]
    assert (request["model"], request["max_tokens"]) == ("fake", 9)
    assert request["response_format"]["json_schema"]["schema"] == {"type": "object"}
    assert [message["role"] for message in request["messages"]] == ["system", "user"]
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"


def test_a_key_and_an_address_are_not_consent(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("REFKEEPER_MODEL")
    with pytest.raises(UsageError, match="config REFKEEPER_MODEL"):
        ask()
    assert server.requests == []


def test_python_outranks_the_setting(server):
    Commands(model="other")._model().ask("Hello")
    assert server.requests[0].json["model"] == "other"
    with pytest.raises(UsageError, match="needs a language model"):
        Commands(model="")._model()


def test_a_local_model_is_not_asked_through_a_proxy(server, monkeypatch):
    monkeypatch.delenv("NO_PROXY")
    monkeypatch.delenv("no_proxy", raising=False)
    assert ask() == "Paris"


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (refusal(401, f"Incorrect key {KEY[:9]}***"), r"refused the key \(HTTP 401\): check OPENAI_API_KEY$"),
        (refusal(404, "no such model"), "no such model.*check the model's name"),
        (refusal(400, "exceeds the context size"), "context size.*less text"),
        (refusal(429), "try again later"),
        (refusal(500, f"bad\n{KEY}"), r"HTTP 500 \(bad \[redacted\]\)"),
        (Reply(b"<html>Sign in</html>"), "no chat completion"),
        (Reply(b'{"choices": []}'), "no chat completion"),
        (Reply(b'{"choices": [{"message": {"content": 5}}]}'), "no chat completion"),
        (Reply(b'{"choices": [{"message": {"content": null}}]}'), "empty answer"),
        (HANG_UP, "No model answers at 127.0.0.1"),
    ],
)
def test_a_failure_is_one_request_and_one_line(server, monkeypatch, reply, words):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.replies = [reply]
    with pytest.raises(ServiceError, match=words):
        ask()
    assert len(server.requests) == 1


@pytest.mark.parametrize("reply", [SILENCE, TRICKLE])
def test_the_timeout_covers_the_whole_reply(server, reply):
    server.replies = [reply]
    with pytest.raises(ServiceError, match=r"no answer in 0\.3 s"):
        ask(timeout=0.3)


def test_half_a_reply_is_an_error_that_holds_the_half(server):
    server.replies = [out_of_tokens("Par")]
    with pytest.raises(CutShort) as raised:
        ask()
    assert raised.value.text == "Par"


def test_options_that_a_server_refuses_are_replaced(server):
    server.replies = [refusal(400, "Use 'max_completion_tokens'"), refusal(400, "response_format is unavailable"), "{}"]
    assert ask(json_schema={"type": "object"}, max_tokens=9) == "{}"
    assert set(server.requests[-1].json) == {"model", "messages", "max_completion_tokens"}


def test_thoughts_and_broken_characters_are_left_out(server):
    server.replies = ["<think>Lyon?</think>\nParis \ud83d"]
    assert ask() == "Paris ?"


def test_threads_ask_at_once(server):
    together = threading.Barrier(4, timeout=20)
    server.replies = [lambda prompt: (together.wait(), prompt.upper())[1]]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Model.of("fake").ask, "abcd")) == list("ABCD")


@pytest.mark.parametrize(
    ("url", "words"), [("", "needs OPENAI_API_KEY"), ("localhost:80", "not an address"), ("http://a:b", "not an")]
)
def test_a_wrong_setting_is_named_before_anything_is_sent(monkeypatch, url, words):
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    with pytest.raises(UsageError, match=words):
        Model.of("fake")


def test_only_an_endpoint_needs_the_extra(server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(MissingExtraError):
        ask()
    assert Model.of(str.upper).ask("hello", system="be brief") == "BE BRIEF\n\nHELLO"


def test_a_function_may_be_async_or_run_a_loop_of_its_own():
    async def shout(prompt):
        return prompt.upper()

    assert Model.of(shout).ask("a") == Model.of(lambda prompt: asyncio.run(shout(prompt))).ask("a") == "A"


@pytest.mark.parametrize(("function", "words"), [(int, "int raised ValueError"), (len, "returned int")])
def test_a_function_that_fails_is_a_service_error(function, words):
    with pytest.raises(ServiceError, match=words):
        Model.of(function).ask("a")


def test_a_function_that_hangs_holds_up_neither_the_call_nor_the_exit():
    program = """
import threading
from refkeeper_nb.research.llm.model import Model
Model.of(lambda prompt: threading.Event().wait()).ask("a", timeout=0.1)
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert "gave no answer in 0.1 s" in ran.stderr
