"""arXiv's own API. It is slow and often refuses, so ask DataCite first."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from refkeeper_nb.records import Date, Record
from refkeeper_nb.services import fields, rows
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.http.lookup import Answers, Lookup
from refkeeper_nb.services.http.policy import Pace, Service
from refkeeper_nb.text import identifiers, markup

if TYPE_CHECKING:
    from httpx import Response
    from lxml.etree import _Element

NAME = "arXiv"
URL = "https://export.arxiv.org/api/query"
HEADERS = {"Accept": "application/atom+xml", "Accept-Encoding": "gzip"}
IDS = 50  # in one request
SERVICE = Service(NAME, Pace(3, 1), timeout=8, attempts=2, tolerance=3)


async def by_ids(client: Client, ids: Iterable[str]) -> Answers[Record | None]:
    """The newest version of each paper, or the one that its id names ("1706.03762v1")."""
    return await _BATCH.each(client, ids)


def read_feed(response: Response) -> tuple[dict[tuple[str, int], Record], int]:
    """The records by id and version, in the feed's order, and how many there are on all pages."""
    from lxml import etree

    feed = etree.fromstring(response.content)
    records = dict(
        rows.readable(lambda entry: (_split(_text(entry, "id")), _to_record(entry)), feed.findall("{*}entry"))
    )
    total = int(_text(feed, "totalResults"))
    if total and not records:
        raise ValueError("a spurious empty page")
    return records, total


def _split(name: str) -> tuple[str, int]:
    version = re.search(r"v([0-9]{1,3})$", name)
    return identifiers.arxiv(name), int(version[1]) if version else 0


def _to_record(entry: _Element) -> Record:
    arxiv = identifiers.arxiv(_text(entry, "id"))
    if not arxiv:
        raise ValueError("an error, which arXiv sends as an entry")
    year = fields.year(_text(entry, "published"))
    title = _text(entry, "title")
    return Record(
        type="article",
        title=markup.from_tex(title) if "\\" in title else title,
        author=fields.with_groups(fields.names(_text(author, "name") for author in entry.iterfind("{*}author"))),
        issued=Date.of(year),
        other_years=fields.other_years(year, [_text(entry, "updated")]),
        publisher=NAME,
        doi=identifiers.ARXIV_DOI_PREFIX + arxiv,
        arxiv=arxiv,
        abstract=_text(entry, "summary"),
        published_doi=identifiers.doi(_text(entry, "doi").partition(" ")[0]),
        updates=fields.withdrawals(_text(entry, "comment"), _text(entry, "summary")),
        version=str(_split(_text(entry, "id"))[1] or ""),
        source=NAME,
    )


def _text(element: _Element, name: str) -> str:
    return markup.tidy(element.findtext("{*}" + name) or "")


async def _ask(client: Client, ids: list[str]) -> Answers[Record | None]:
    # One malformed id fails the whole call.
    sound = [f"{arxiv}v{version}" if version else arxiv for arxiv, version in map(_split, ids) if arxiv]
    params = {"id_list": ",".join(sound), "max_results": len(sound)}
    found, total = await client.fetch(SERVICE, URL, read_feed, params=params, headers=HEADERS) if sound else ({}, 0)
    newest = {(arxiv, 0): record for (arxiv, _), record in sorted(found.items())}
    known = {name.lower(): record for name in ids if (record := (found | newest).get(_split(name)))}
    return rows.answers(NAME, ids, known, len(found) >= total)


_BATCH: Lookup[str, Record | None] = Lookup("arxiv ids", Record | None, _ask, size=IDS)
