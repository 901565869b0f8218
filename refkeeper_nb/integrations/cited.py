"""A Cited installation: passages of its documents, and answers from them.

Its MCP endpoint keeps no state, so one POST is a whole exchange. An MCP library would hide the HTTP status from us.
"""

import asyncio
import json
import re
from ipaddress import ip_address
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

import msgspec

from refkeeper_nb import settings
from refkeeper_nb.errors import ServiceError, UsageError
from refkeeper_nb.integrations import accounts
from refkeeper_nb.services import fields
from refkeeper_nb.services.http.client import GARBLED, Client, RequestError
from refkeeper_nb.services.http.policy import Service

T = TypeVar("T")

TOKEN = "CITED_MCP_TOKEN"
MOST_PASSAGES = 8
LONGEST_WAIT = 600

_HEADERS = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-06-18"}
_REFUSALS = {
    401: f"Cited refused the token: correct it with `config {TOKEN}`.",
    403: "Cited forbids requests from here: ask whoever runs it.",
    404: f"Cited has no MCP endpoint at CITED_URL: check the address, and that the server was started with {TOKEN}.",
    **dict.fromkeys((301, 302, 303, 307, 308), "CITED_URL redirects elsewhere: set it to the final address."),
}


class Passage(msgspec.Struct, kw_only=True):
    n: int  # the number by which an answer cites it
    document: str
    heading: str | None = None
    position: int | None = None
    excerpt: str


class Answer(msgspec.Struct):
    status: Literal["answered", "refused"]
    answer: str
    citations: list[Passage] = []


class _Found(msgspec.Struct):
    passages: list[Passage]


async def search(client: Client, query: str, limit: int, seconds: float) -> list[Passage]:
    if not 1 <= limit <= MOST_PASSAGES:
        raise UsageError(f"--limit takes a number from 1 to {MOST_PASSAGES}")
    if not query.strip():
        raise UsageError("There is nothing to search for: give some words")
    return (await _call(client, "cited_search", {"query": query, "limit": limit}, _Found, seconds)).passages


async def ask(client: Client, question: str, session: str, seconds: float) -> Answer:
    if not question.strip():
        raise UsageError("There is nothing to ask: give a question")
    arguments = {"question": question} | ({"sessionId": session} if session else {})
    return await _call(client, "cited_ask", arguments, Answer, seconds)


async def _call(client: Client, tool: str, arguments: object, shape: type[T], seconds: float) -> T:
    """One attempt: each counts against the hourly quota, and an answer spends the installation's balance."""
    if not 0 < seconds <= LONGEST_WAIT:
        raise UsageError(f"--timeout takes up to {LONGEST_WAIT} seconds")
    accounts.require("Cited", "CITED_URL", TOKEN)
    url, nearby = _endpoint()
    service = Service(
        "Cited", setting=TOKEN, key_header="Authorization", timeout=seconds + 1, public=False, proxy=not nearby
    )
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    try:
        async with (
            asyncio.timeout(seconds),
            client.stream(service, url, accept=range(600), headers=_HEADERS, json=call) as response,
        ):
            content = await response.aread()
    except TimeoutError:
        raise ServiceError(f"Cited did not answer within {seconds:g} seconds: try again, or raise --timeout.") from None
    except RequestError:
        raise ServiceError("Cited could not be reached: check CITED_URL, and that it is running.") from None
    if (status := response.status_code) != 200:
        raise ServiceError(_REFUSALS.get(status, f"Cited failed with HTTP {status}: try again later."))
    try:
        return msgspec.convert(_result(accounts.without_key(json.loads(content), TOKEN)), shape)
    except (*GARBLED, RecursionError):
        pass  # raising here would chain an error that holds the reply
    raise ServiceError("The reply is not one of Cited's: check CITED_URL.")


def _result(reply: dict[str, Any]) -> Any:
    if "error" in reply:
        raise ServiceError(f"Cited rejected the request{accounts.remark(fields.dig(reply, 'error', 'message'))}.")
    result = reply["result"]
    if result.get("isError"):
        raise ServiceError(f"Cited could not do it{accounts.remark(fields.dig(result, 'content', 0, 'text'))}.")
    return result["structuredContent"]


def _endpoint() -> tuple[str, bool]:
    """The address, and whether it is on this machine or its network. No message repeats it: it may be a token."""
    address = settings.get("CITED_URL").rstrip("/").removesuffix("/api/mcp")
    if not re.fullmatch(r"(?i)https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?:/[^\s?#]*)?", address):
        raise UsageError("CITED_URL must be an address like https://cited.example.com: run `config CITED_URL`.")
    try:
        parts = urlsplit(address)
        nearby = parts.port != 0 and _is_nearby(parts.hostname or "")
    except ValueError:
        raise UsageError("CITED_URL has an impossible host or port: run `config CITED_URL`.") from None
    if parts.scheme == "http" and not nearby:
        raise UsageError("CITED_URL must start with https://, or the token would cross the internet unencrypted.")
    return f"{address}/api/mcp", nearby


def _is_nearby(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal", ".lan"))
