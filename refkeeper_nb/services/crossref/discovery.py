"""Searching Crossref, which is free, seldom refuses, and finds something even if some words are wrong."""

from __future__ import annotations

from typing import TYPE_CHECKING

from refkeeper_nb.records import Record
from refkeeper_nb.services.crossref import LISTS, SELECT, URL, to_record
from refkeeper_nb.services.fields import dig
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.pages import Page, Query, remembered
from refkeeper_nb.services.rows import readable

if TYPE_CHECKING:
    from httpx import Response

_NO_WORKS = ("component", "peer-review", "grant", "journal", "journal-issue", "journal-volume")


async def search(client: Client, query: Query, count: int) -> Page[Record]:
    """Always by relevance: one shared word is a match here, so the newest or most cited match is about anything."""
    params: dict[str, str | int] = {"query.bibliographic": query.words, "rows": count, "select": SELECT}
    if query.has_years:
        params["filter"] = "from-pub-date:{},until-pub-date:{}".format(*query.years)

    def read(response: Response) -> Page[Record]:
        works = response.json()["message"]["items"]
        records = readable(to_record, [work for work in works if dig(work, "type") not in _NO_WORKS])
        return Page([record for record in records if record.title], len(works) == count)

    return await remembered(client, (URL, params), Page[Record], lambda: client.fetch(LISTS, URL, read, params=params))
