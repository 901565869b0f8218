"""PubMed, by NCBI's E-utilities."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from refkeeper_nb import settings
from refkeeper_nb.records import Date, Name, Record, Update
from refkeeper_nb.services import fields, rows
from refkeeper_nb.services.fields import dig, items, text
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.http.lookup import Answers, Lookup
from refkeeper_nb.services.http.policy import EMAIL, Pace, Service
from refkeeper_nb.text import identifiers
from refkeeper_nb.text.names import parse_name

if TYPE_CHECKING:
    from httpx import Response

T = TypeVar("T")

NAME = "PubMed"
URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
IDS = 200  # in one request
SERVICE = Service(NAME, Pace(1 / 3, 3), setting="NCBI_API_KEY", known_pace=Pace(1 / 10, 3))


async def by_pmids(client: Client, pmids: Iterable[str]) -> Answers[Record | None]:
    return await _SUMMARIES.each(client, pmids)


async def call(client: Client, utility: str, parse: Callable[[Response], T], retry: bool = True, **form: str) -> T:
    """Always a POST: NCBI takes no key in a header, and in an address it would reach logs."""
    user = {"email": settings.get(EMAIL), "api_key": settings.get(SERVICE.setting)}
    form |= {"db": "pubmed", "tool": "refkeeper-nb"} | {name: value for name, value in user.items() if value}
    return await client.fetch(SERVICE, f"{URL}/{utility}", parse, data=form, retry=retry)


def to_record(summary: dict[str, Any]) -> Record:
    title = re.sub(r"^\[(.*)\]$", r"\1", fields.rich(summary["title"]).removesuffix("."))  # brackets: translated
    year = fields.year(summary.get("pubdate"))
    dois = [dig(name, "value") for name in items(summary.get("articleids")) if dig(name, "idtype") == "doi"]
    kinds = items(summary.get("pubtype"))
    book = text(summary.get("booktitle"))
    return Record(
        type="chapter"
        if book and title
        else "book"
        if book
        else "article"
        if "Preprint" in kinds
        else "article-journal",
        title=title or book,
        other_titles=fields.other_titles(title, [fields.rich(summary.get("vernaculartitle")).removesuffix(".")]),
        author=[_name(author) for author in items(summary.get("authors")) if dig(author, "name")],
        issued=Date.of(year),
        other_years=fields.other_years(year, [summary.get("epubdate")]),
        venue=text(summary.get("fulljournalname")) or (book if title else ""),
        venue_short=text(summary.get("source")),
        volume=text(summary.get("volume")),
        issue=text(summary.get("issue")),
        pages=_pages(text(summary.get("pages"))),
        doi=fields.doi(dig(dois, 0)),
        issn=text(summary.get("issn")),
        pmid=fields.raw(summary["uid"]),
        updates=[Update(kind="retracted")] if "Retracted Publication" in kinds else [],
        source=NAME,
    )


def _name(author: dict[str, Any]) -> Name:
    name = text(author["name"])
    if author.get("authtype") == "CollectiveName":
        return Name(literal=name)
    if parts := re.fullmatch(r"(.+?) ([A-Z]{1,5})(?: (Jr|Sr|\dnd|\drd|\dth))?", name):
        return Name(family=parts[1], given=" ".join(f"{initial}." for initial in parts[2]), suffix=parts[3] or "")
    return parse_name(name)


def _pages(pages: str) -> str:
    """MEDLINE's "436-44" in full."""
    short = re.fullmatch(r"(\d+)-(\d+)", pages)
    return f"{short[1]}-{short[1][: -len(short[2])]}{short[2]}" if short else pages


async def _ask_summaries(client: Client, pmids: list[str]) -> Answers[Record | None]:
    sound = [pmid for pmid in pmids if pmid and identifiers.pmid(pmid) == pmid]

    def read(response: Response) -> Answers[Record]:
        result = response.json()["result"]
        return {
            pmid: rows.one(NAME, to_record, result.get(pmid))
            for pmid in result["uids"]
            if not dig(result, pmid, "error")
        }

    found = await call(client, "esummary.fcgi", read, retmode="json", id=",".join(sound)) if sound else {}
    return {pmid: found.get(pmid) for pmid in pmids}


_SUMMARIES: Lookup[str, Record | None] = Lookup("pubmed ids", Record | None, _ask_summaries, size=IDS)
