"""ai4scholar.net: Google Scholar, auto-cite, figures and the balance.

All but the balance spend the user's credits, so nothing here is retried, and each call ends with its `Bill`.
"""

from __future__ import annotations

import asyncio
import json
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from refkeeper_nb.errors import InputError, ServiceError, UsageError
from refkeeper_nb.integrations import accounts
from refkeeper_nb.records import Date, Record
from refkeeper_nb.services import fields
from refkeeper_nb.services.http.client import Client, RequestError
from refkeeper_nb.services.http.policy import Pace, Service
from refkeeper_nb.text import identifiers

if TYPE_CHECKING:
    import httpx

BASE = "https://ai4scholar.net"
KEY = "AI4SCHOLAR_API_KEY"
QUICK, SLOW = 60, 300  # seconds for a search, and for writing or drawing
SERVICE = Service("AI4Scholar", Pace(0, 2), setting=KEY, key_header="Authorization", timeout=SLOW + 1, public=False)

SCHOLAR_PAGE = 10
CITE_STYLES = ("ieee", "apa", "vancouver", "nature", "numbered")
SHORTEST_TEXT, LONGEST_TEXT = 100, 10_000

_NUMBERS = {
    "available": ("credits", "total_available"),
    "permanent": ("credits", "permanent"),
    "left_this_month": ("credits", "member_monthly_remaining"),
    "limit_of_this_key": ("api_key", "credit_limit"),
    "used_by_this_key": ("api_key", "credits_used"),
    "left_for_this_key": ("api_key", "credits_remaining"),
}
_REFUSALS = {
    401: f"refused the key: correct it with `config {KEY}`",
    402: "has too few credits left on this key: see `credits`",
    403: f"refused the key: correct it with `config {KEY}`",
    429: "is turning requests away: try again later",
}


@dataclass(frozen=True)
class Bill:
    """In credits. None is a number that the service did not give."""

    charged: float | None
    today: float  # the running total, over all of this user's processes
    balance: float | None

    @property
    def note(self) -> str:
        charged, balance = amount(self.charged), amount(self.balance)
        return f"AI4Scholar credits: this call {charged} · today {amount(self.today)} · balance {balance}."

    def __add__(self, later: Bill) -> Bill:
        """One bill for a command that made several calls."""
        charged = None if self.charged is None or later.charged is None else self.charged + later.charged
        return Bill(charged, later.today, later.balance)


class AutoCited(NamedTuple):
    text: str
    references: list[str]  # as the service formatted them
    records: list[Record]  # one for each reference; the service's word, unchecked and without authors
    bill: Bill


def amount(credits: float | None) -> str:
    return "not reported" if credits is None else f"{credits:,.2f}".rstrip("0").rstrip(".")


def number(value: Any) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(found := float(value)):
            return int(found) if found.is_integer() else found
    return None


def spent_today(client: Client) -> float:
    return number(client.cache.get("credits", _today())) or 0


async def account(client: Client) -> tuple[dict[str, float | None], str]:
    """Numbers of credits by name, and the membership in a few words. This call is free."""
    reply, _ = await _call(client, "/api/credits", None, QUICK, "credits")
    numbers = {name: number(fields.dig(reply, *path)) for name, path in _NUMBERS.items()}
    plan, status, end = (fields.raw(fields.dig(reply, "membership", name)) for name in ("plan", "status", "period_end"))
    membership = ", ".join(filter(None, (plan, status, end and f"until {end[:10]}")))
    return numbers | {"spent_here_today": spent_today(client)}, membership


async def scholar_search(
    client: Client, query: str, page: int = 1, first_year: int | None = None, last_year: int | None = None
) -> tuple[list[Record], Bill]:
    """One billed page, counted from 1. A page of fewer than SCHOLAR_PAGE records is the last."""
    body = {"query": query, "page": page, "yearFrom": first_year, "yearTo": last_year}
    reply, bill = await _call(client, "/google-scholar/v1/search", body, QUICK, "results", "resultsCount")
    return [_scholar_record(row) for row in _objects(reply.get("results"))], bill


async def auto_cite(client: Client, text: str, style: str = "ieee", **wishes: Any) -> AutoCited:
    """Citations go where the text has [CITE] marks or, if it has none, where the service sees fit.

    `wishes` are in the service's own field names.
    """
    if not SHORTEST_TEXT <= len(text.strip()) <= LONGEST_TEXT:
        raise InputError(f"AI4Scholar cites texts of {SHORTEST_TEXT} to {LONGEST_TEXT:,} characters, not {len(text):,}")
    if style not in CITE_STYLES:
        raise UsageError(f"AI4Scholar has no style {style!r}: choose one of {', '.join(CITE_STYLES)}")
    if wishes.get("minCitations") not in (None, *range(1, 51)):
        raise UsageError("AI4Scholar adds from 1 to 50 citations: ask for a number in that range")
    body = {"text": text.strip(), "mode": "manual" if "[CITE]" in text else "auto", "citationStyle": style, **wishes}
    reply, bill = await _call(client, "/api/proxy/auto-cite", body, SLOW, "annotatedText", events=True)
    rows = _objects(reply.get("references"))
    formatted = [fields.raw(row.get("formatted")) for row in rows]
    return AutoCited(fields.raw(reply["annotatedText"]), formatted, [_record(row, "AI4Scholar") for row in rows], bill)


async def draw(client: Client, request: Mapping[str, object]) -> tuple[dict[str, Any], Bill]:
    """`request` and the reply are in the service's own field names."""
    return await _call(client, "/api/proxy/nano/generate", request, SLOW)


async def _call(
    client: Client, path: str, body: Mapping[str, object] | None, seconds: float, *one_of: str, events: bool = False
) -> tuple[dict[str, Any], Bill]:
    """One attempt, for a reply that has `one_of` these fields. An error names the charge too, if there was one."""
    accounts.require(SERVICE.name, KEY)
    sent = body and {name: value for name, value in body.items() if value or name == "prompt"}
    accept = {"Accept": "text/event-stream" if events else "application/json"}
    headers: Mapping[str, str] = {}
    reply: dict[str, Any] = {}
    doubt = " It was not retried, and `credits` shows whether it was charged." if body else ""
    try:
        async with (
            asyncio.timeout(seconds),
            client.stream(SERVICE, BASE + path, accept=range(600), headers=accept, json=sent) as response,
        ):
            headers = response.headers
            is_stream = "text/event-stream" in headers.get("content-type", "")
            reply = await _last_event(response) if is_stream else _decode(await response.aread())
        fault = _fault(response.status_code, reply, one_of)
        doubt = "" if response.status_code in _REFUSALS else doubt
    except TimeoutError:
        fault = f"AI4Scholar did not answer within {seconds} seconds."
    except RequestError as error:
        fault = str(error)
    finally:  # an interrupted stream has been paid for, too
        bill = _enter(client, headers, None if reply.get("success") is False else reply.get("creditCost"))
    if fault:
        raise ServiceError(f"{fault} {bill.note}" if bill.charged else fault + doubt)
    return reply, bill


def _fault(status: int, reply: dict[str, Any], one_of: Sequence[str]) -> str:
    said = accounts.remark(*map(reply.get, ("message", "error", "detail")), fields.dig(reply, "error", "message"))
    if reply.get("error") == "INSUFFICIENT_CREDITS":
        status = 402
    if status in _REFUSALS:
        return f"AI4Scholar {_REFUSALS[status]}{said}."
    if status != 200:
        return f"AI4Scholar failed with HTTP {status}{said}."
    if reply.get("success") is False:
        return f"AI4Scholar could not do it{said}."
    if not reply or (one_of and not reply.keys() & one_of):
        return f"AI4Scholar sent no usable result{said}."
    return ""


def _enter(client: Client, headers: Mapping[str, str], stated_cost: Any) -> Bill:
    charged = number(headers.get("x-credits-charged", stated_cost))
    today = spent_today(client) + (charged or 0)
    if charged:
        client.cache.put("credits", [(_today(), str(today).encode(), 2 * 86400)])
    return Bill(charged, today, number(headers.get("x-credits-remaining")))


def _today() -> bytes:
    return date.today().isoformat().encode()


def _decode(content: bytes) -> dict[str, Any]:
    """Empty for anything but a JSON object."""
    with suppress(ValueError, RecursionError):
        if isinstance(reply := json.loads(content), dict):
            return dict(accounts.without_key(reply, KEY))
    return {}


async def _last_event(response: httpx.Response) -> dict[str, Any]:
    """The data of the event that ends a stream. httpx's own lines would also break at a U+2028 in the user's text."""
    pending = b""
    async for chunk in response.aiter_bytes():
        *events, pending = (pending + chunk).replace(b"\r\n", b"\n").split(b"\n\n")
        if outcome := next(filter(None, map(_outcome, events)), None):
            return outcome
    return _outcome(pending)


def _outcome(event: bytes) -> dict[str, Any]:
    name = re.search(rb"(?m)^event: ?(result|error)$", event)
    if not name:
        return {}
    data = _decode(b"\n".join(re.findall(rb"(?m)^data:(.*)", event)))
    return data if name[1] == b"result" else data | {"success": False}


def _objects(value: Any) -> list[dict[str, Any]]:
    return [row for row in fields.items(value) if isinstance(row, dict)]


def _record(row: dict[str, Any], source: str) -> Record:
    url = fields.raw(row.get("link") or row.get("url"))
    return Record(
        title=re.sub(r"^(?:\[(?:PDF|HTML|BOOK|B|CITATION|C)\] ?)+", "", fields.rich(row.get("title"))),
        issued=Date.of(fields.year(row.get("year"))),
        venue=fields.text(row.get("venue")),
        doi=fields.doi(row.get("doi")) or fields.doi(url),
        arxiv=identifiers.arxiv(url),
        url=url,
        abstract=fields.text(row.get("snippet")),
        pdf_url=fields.raw(row.get("pdfUrl")),
        cited_by=fields.count(row.get("citedBy")),
        source=source,
    )


def _scholar_record(row: dict[str, Any]) -> Record:
    """Scholar's byline is "A Smith, B Jones… - Journal, 2020 - site". What it has cut short is left out."""
    record = _record(row, "Google Scholar")
    people, *rest = re.split(r"\s-\s", fields.text(row.get("publicationInfo")))
    venue, year = re.split(r"(?:^|, )(\d{4})$|$", rest[0] if rest else "", maxsplit=1)[:2]
    is_site = len(rest) == 1 and re.fullmatch(r"\S+\.[a-z]+", venue)
    record.author = fields.names(name.strip("…. ") for name in re.split("[,，]", people))
    record.more_authors = people.endswith(("…", "..."))
    record.venue = "" if is_site or "…" in venue or "..." in venue else venue
    record.issued = record.issued or Date.of(fields.year(year))
    return record
