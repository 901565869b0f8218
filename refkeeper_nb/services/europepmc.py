"""bioRxiv and medRxiv, which have no search of their own, through Europe PMC."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from refkeeper_nb.records import Date, Name, Record
from refkeeper_nb.services import fields
from refkeeper_nb.services.fields import dig, items, text
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.http.policy import Pace, Service
from refkeeper_nb.services.pages import Page, Query, remembered
from refkeeper_nb.services.rows import readable

if TYPE_CHECKING:
    from httpx import Response

NAME = "Europe PMC"
URL = "https://www.ebi.ac.uk/europepmc/webservices/rest/search"
SERVICE = Service(NAME, Pace(1 / 5, 2), attempts=3)

_ORDERS = {"date": "P_PDATE_D desc", "citations": "CITED desc"}


async def search(client: Client, query: Query, count: int, *, server: str) -> Page[Record]:
    """`server` is "bioRxiv" or "medRxiv"."""
    terms = f'({query.expression}) AND SRC:PPR AND PUBLISHER:"{server}"'
    if query.has_years:
        terms += " AND PUB_YEAR:[{} TO {}]".format(*query.years)
    params = {"query": terms, "format": "json", "resultType": "core", "pageSize": count}
    if query.sort in _ORDERS:
        params["sort"] = _ORDERS[query.sort]
    return await remembered(
        client, (URL, params), Page[Record], lambda: client.fetch(SERVICE, URL, read_page, params=params)
    )


def read_page(response: Response) -> Page[Record]:
    """Errors come under status 200, without these keys."""
    reply = response.json()
    rows, total = reply["resultList"]["result"], int(reply["hitCount"])
    return Page([record for record in readable(to_record, rows) if record.title], len(rows) < total, total)


def to_record(row: dict[str, Any]) -> Record:
    people = [name for name in map(_name, items(dig(row, "authorList", "author"))) if name.surname]
    return Record(
        type="article" if row.get("source") == "PPR" else "article-journal",
        title=fields.rich(row["title"]).removesuffix("."),
        author=people or fields.names(text(row.get("authorString")).removesuffix(".").split(", ")),
        issued=Date.of(fields.year(row.get("pubYear"))),
        venue=text(dig(row, "bookOrReportDetails", "publisher") or row.get("journalTitle")),
        doi=fields.doi(row.get("doi")),
        pmid=fields.raw(row.get("pmid")),
        abstract=text(re.sub(r"</h\d>", ": ", fields.raw(row.get("abstractText")))),
        cited_by=fields.count(row.get("citedByCount")),
        source=NAME,
    )


def _name(author: dict[str, Any]) -> Name:
    if family := text(author.get("lastName")):
        return Name(family=family, given=text(author.get("firstName") or author.get("initials")))
    return Name(literal=text(author.get("collectiveName") or author.get("fullName")))
