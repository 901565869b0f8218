"""PubMed's search, its links between articles, and its abstracts."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from refkeeper_nb.errors import ServiceError
from refkeeper_nb.records import Record
from refkeeper_nb.services.fields import items
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.http.lookup import Lookup
from refkeeper_nb.services.pages import Page, Query, remembered
from refkeeper_nb.services.pubmed import NAME, by_pmids, call
from refkeeper_nb.text import markup

if TYPE_CHECKING:
    from httpx import Response

LINKS = {"citations": "pubmed_pubmed_citedin", "references": "pubmed_pubmed_refs", "related": "pubmed_pubmed"}

_TAG = re.compile(
    r"(?i)\[(?:ti|tiab|ab|au|1au|ad|ta|mh|majr|sh|pt|dp|la|tw|sb|doi|pmid|mesh|title|author|journal|affiliation"
    r"|publication|date|all fields|text word)\b[^\]]*\]"
)


def is_native(text: str) -> bool:
    """Whether the query has PubMed's field tags, as in asthma[mh]."""
    return bool(_TAG.search(text))


async def search(client: Client, query: Query, count: int) -> Page[Record]:
    term = query.text if is_native(query.text) else query.expression
    if query.has_years:
        term = "({}) AND {}:{}[dp]".format(term, *query.years)
    found = await _search(client, term, "pub_date" if query.sort == "date" else "relevance", count)
    return replace(await records(client, found.items), more=found.more, total=found.total)


async def pmid_of(client: Client, doi: str) -> str:
    found = await _search(client, '"{}"[doi]'.format(doi.replace('"', " ")), "relevance", 2)
    return found.items[0] if len(found.items) == 1 else ""


async def linked(client: Client, pmid: str, link: str, offset: int, limit: int) -> Page[Record]:
    """`link` is one of LINKS."""

    def read(response: Response) -> list[str]:
        reply = response.json()
        if "ERROR" in reply or "ERROR" in reply["linksets"][0]:
            raise ValueError("an error under status 200")
        sets = [each for each in items(reply["linksets"][0].get("linksetdbs")) if each["linkname"] == LINKS[link]]
        return [str(other) for each in sets for other in each.get("links", ()) if str(other) != pmid]

    async def ask() -> list[str]:
        return await call(client, "elink.fcgi", read, retmode="json", dbfrom="pubmed", id=pmid, linkname=LINKS[link])

    pmids = await remembered(client, (NAME, link, pmid), list[str], ask)
    page = await records(client, pmids[offset : offset + limit])
    return replace(page, more=offset + limit < len(pmids), total=len(pmids))


async def records(client: Client, pmids: Sequence[str]) -> Page[Record]:
    """Summaries have no abstracts, so these are fetched beside them. Their loss costs only a note."""
    summaries, abstracts = await asyncio.gather(by_pmids(client, pmids), abstracts_of(client, pmids))
    page: Page[Record] = Page()
    for pmid, summary in summaries.items():
        if isinstance(summary, ServiceError):
            raise summary
        if isinstance(abstract := abstracts[pmid], ServiceError):
            abstract, page.notes = "", [f"No abstracts from {NAME}. {abstract}"]
        if summary:
            page.items.append(replace(summary, abstract=abstract))
    return page


def read_search(response: Response) -> Page[str]:
    result = response.json()["esearchresult"]
    pmids, total = list(map(str, result["idlist"])), int(result["count"])
    return Page(pmids, len(pmids) < total, total)


async def abstracts_of(client: Client, pmids: Iterable[str]) -> dict[str, str | ServiceError]:
    return await _ABSTRACTS.each(client, pmids)


def read_abstracts(response: Response) -> dict[str, str]:
    from lxml import etree

    root = etree.fromstring(response.content)
    if root.tag != "PubmedArticleSet":
        raise ValueError("an error under status 200")
    found = {}
    for article in root.iterfind("*"):
        parts = [(part.get("Label"), "".join(part.itertext())) for part in article.iterfind(".//Abstract/AbstractText")]
        abstract = " ".join(f"{label.capitalize()}: {words}" if label else words for label, words in parts)
        found[article.findtext("*/PMID") or ""] = markup.tidy(abstract)
    return found


async def _search(client: Client, term: str, sort: str, count: int) -> Page[str]:
    async def ask() -> Page[str]:
        return await call(client, "esearch.fcgi", read_search, retmode="json", term=term, sort=sort, retmax=str(count))

    return await remembered(client, (NAME, term, sort, count), Page[str], ask)


async def _ask_abstracts(client: Client, pmids: list[str]) -> dict[str, str]:
    found = await call(client, "efetch.fcgi", read_abstracts, retmode="xml", id=",".join(pmids))
    return {pmid: found.get(pmid, "") for pmid in pmids}


_ABSTRACTS: Lookup[str, str] = Lookup("pubmed abstracts", str, _ask_abstracts, size=200)
