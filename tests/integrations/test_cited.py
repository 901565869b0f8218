import json
import logging
import traceback
from urllib.parse import quote

import pytest
from loopback import HANG_UP, SILENCE, Reply, files_holding

from refkeeper_nb import Keeper
from refkeeper_nb.errors import ServiceError, UsageError

TOKEN = "s3cret/T0ken+of+Cited="
PASSAGE = {"n": 1, "document": "prices.md", "heading": "Repairs", "position": 4, "excerpt": "A tune-up is <b>$38</b>."}


def result(**content):
    return {"jsonrpc": "2.0", "id": 1, "result": {"content": [], "structuredContent": content}}


def tool_error(text):
    return {"jsonrpc": "2.0", "id": 1, "result": {"isError": True, "content": [{"type": "text", "text": text}]}}


@pytest.fixture
def keeper(tmp_path):
    return Keeper(tmp_path)


@pytest.fixture
def cited(serve, monkeypatch):
    def start(reply):
        server = serve(lambda request: reply)
        monkeypatch.setenv("CITED_URL", f"{server.url}/")
        monkeypatch.setenv("CITED_MCP_TOKEN", TOKEN)
        return server

    return start


def test_search(keeper, cited):
    server = cited(result(passages=[PASSAGE, PASSAGE | {"n": 2, "heading": None}]))
    found = keeper.cited_search("tune-up", limit=2)
    [request] = server.requests
    assert (request.path, request.headers["Authorization"]) == ("/api/mcp", f"Bearer {TOKEN}")
    assert request.json["params"] == {"name": "cited_search", "arguments": {"query": "tune-up", "limit": 2}}
    assert "[2]" in repr(found) and "prices.md · Repairs · position 4" in repr(found)
    assert "&lt;b&gt;$38" in found._repr_html_() and list(found.to_frame()["n"]) == [1, 2]


def test_ask(cited, cli):
    server = cited(result(status="answered", answer="It is $38 [1].", citations=[PASSAGE | {"lead": 0}]))
    code, printed = cli("cited ask How much is it?")
    assert code == 0 and printed.index("It is $38 [1].") < printed.index("prices.md")
    assert json.loads(cli("cited ask Why? --session=mine --json")[1])["passages"] == [PASSAGE]
    asked = [request.json["params"]["arguments"] for request in server.requests]
    assert asked == [{"question": "How much is it?"}, {"question": "Why?", "sessionId": "mine"}]


def test_finding_nothing_is_no_error(keeper, cited):
    cited(result(passages=[]))
    assert keeper.cited_search("x").summary == "0 passages in Cited."
    cited(result(status="refused", answer="The documents do not say.", citations=[]))
    assert repr(keeper.cited_ask("x")) == "Cited found no answer in its documents.\nThe documents do not say."


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Reply(TOKEN, 401), "refused the token"),
        (Reply(TOKEN, 403), "forbids"),
        (Reply(b"", 404), "no MCP endpoint"),
        (Reply(TOKEN, 503), "HTTP 503"),
        (SILENCE, "within 0.2 seconds"),
        (HANG_UP, "could not be reached"),
        (Reply(f"<html>{TOKEN}"), "not one of Cited's"),
        (result(passages=[{"n": TOKEN}]), "not one of Cited's"),
        ([TOKEN], "not one of Cited's"),
        ({"error": {"code": -32602, "message": f"Bad\narguments {TOKEN}"}}, r"\(Bad arguments \[redacted\]\)"),
        (tool_error("Over the hourly quota."), "hourly quota"),
        (tool_error("x" * 190 + TOKEN), "could not do it"),
    ],
)
def test_each_failure_is_one_sentence_without_the_token(keeper, cited, caplog, reply, words):
    caplog.set_level(logging.DEBUG)
    server = cited(reply)
    with pytest.raises(ServiceError, match=words) as caught:
        keeper.cited_search("x", timeout=0.2 if reply is SILENCE else 20)
    assert "\n" not in str(caught.value) and len(server.requests) <= 1
    assert TOKEN[:6] not in "".join(traceback.format_exception(caught.value)) + caplog.text
    assert not files_holding(TOKEN, keeper.folder)


def test_an_echoed_token_is_taken_out_however_it_is_spelled(keeper, cited):
    reply = result(status="answered", answer=quote(TOKEN, safe=""), citations=[PASSAGE | {"excerpt": TOKEN}])
    cited(json.dumps(reply).replace("/", "\\/"))
    answer = keeper.cited_ask("x")
    assert answer.answer == answer.passages[0].excerpt == "[redacted]"


def test_the_token_goes_nowhere_else(keeper, cited, serve, monkeypatch):
    other = serve(lambda request: result(passages=[]))
    cited(Reply("", 307, {"Location": f"{other.url}/api/mcp"}))
    for name, value in {"HTTP_PROXY": other.url, "http_proxy": other.url, "NO_PROXY": "", "no_proxy": ""}.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(ServiceError, match="redirects elsewhere"):
        keeper.cited_search("x")
    assert not other.requests


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("CITED_URL", "", "needs CITED_URL: run `config CITED_URL`"),
        ("CITED_MCP_TOKEN", "", "needs CITED_MCP_TOKEN"),
        ("CITED_MCP_TOKEN", f"{TOKEN}\nmore", "plain ASCII"),
        ("CITED_URL", TOKEN, "must be an address"),
        ("CITED_URL", "https://cited.example:99999", "impossible"),
        ("CITED_URL", "http://cited.example", "unencrypted"),
    ],
)
def test_settings_that_are_missing_or_wrong(tmp_path, cited, monkeypatch, name, value, words):
    server = cited({})
    monkeypatch.setenv(name, value)
    with pytest.raises(UsageError, match=words) as caught:
        Keeper(tmp_path, transport=server.transport()).cited_ask("x")
    assert TOKEN not in str(caught.value) and not server.requests


@pytest.mark.parametrize("line", ["search x --limit=9", "search ' '", "ask ' '", "ask x --timeout=nan"])
def test_bad_arguments_use_up_no_quota(cited, cli, line):
    server = cited({})
    assert cli(f"cited {line}")[0] == 2 and not server.requests
