"""Searching arXiv, in plain words or in its own syntax."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from refkeeper_nb.errors import ServiceError
from refkeeper_nb.records import Record
from refkeeper_nb.services import titles
from refkeeper_nb.services.arxiv import HEADERS, NAME, SERVICE, URL, read_feed
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.pages import Page, Query, remembered
from refkeeper_nb.text import stop_words

if TYPE_CHECKING:
    from httpx import Response

_FIELD = re.compile(r"(?:^|[\s(])(?:ti|au|abs|co|jr|cat|rn|id|doi|all|submittedDate|lastUpdatedDate):\S")
_TOKEN = re.compile(r'"[^"]+"|[()]|[^\s()"]+')


def is_native(text: str) -> bool:
    """Whether the query names arXiv's fields, as in ti:transformer."""
    return bool(_FIELD.search(text))


async def search(client: Client, query: Query, count: int) -> Page[Record]:
    """Plain words are tried as a phrase, and then as words that must all occur."""
    if not (is_native(query.text) or query.has_operators or '"' in query.expression) and " " in query.words:
        page = await _ask(client, f'all:"{query.words}"', query, count)
        if page.items:
            return page
    return await search_words(client, query, count)


async def search_words(client: Client, query: Query, count: int) -> Page[Record]:
    """Without the try as a phrase, since a second request has to wait three seconds."""
    return await _ask(client, query.text if is_native(query.text) else _translate(query), query, count)


def read_page(response: Response) -> Page[Record]:
    if response.status_code == 400:
        raise ServiceError(f"{NAME} cannot read this query: check its fields, quotes and brackets.")
    found, total = read_feed(response)
    records = list(found.values())
    return Page(records, len(records) < total, total)


def _translate(query: Query) -> str:
    """Each term gets a field, and AND wherever no operator stands."""
    tokens = _TOKEN.findall(re.sub(r"\b(?:AND )?NOT\b", "ANDNOT", query.expression))
    parts: list[str] = []
    for token in [each for each in tokens if each not in stop_words.SMALL] or tokens:
        if token in ("AND", "OR", "ANDNOT", ")"):
            parts.append(token)
            continue
        if parts and parts[-1] not in ("AND", "OR", "ANDNOT", "("):
            parts.append("AND")
        phrase = titles.phrase(token)
        parts.append(token if token == "(" else f'all:"{phrase}"' if " " in phrase or not phrase else f"all:{phrase}")
    return " ".join(parts)


async def _ask(client: Client, terms: str, query: Query, count: int) -> Page[Record]:
    if query.has_years:
        terms = "({}) AND submittedDate:[{}01010000 TO {}12312359]".format(terms, *query.years)
    order = "submittedDate" if query.sort == "date" else "relevance"
    params = {"search_query": terms, "max_results": count, "sortBy": order, "sortOrder": "descending"}

    async def ask() -> Page[Record]:
        return await client.fetch(SERVICE, URL, read_page, params=params, headers=HEADERS, accept=(200, 400))

    return await remembered(client, (URL, params), Page[Record], ask)
