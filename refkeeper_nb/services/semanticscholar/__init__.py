"""Semantic Scholar. It merges a preprint with its publication, so one record may hold fields of both."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from refkeeper_nb.records import Date, Record
from refkeeper_nb.services import fields, rows, titles
from refkeeper_nb.services.fields import dig, items, text
from refkeeper_nb.services.http.client import Client, RequestError
from refkeeper_nb.services.http.lookup import Answers, Hits, Lookup
from refkeeper_nb.services.http.policy import Pace, Service
from refkeeper_nb.text import identifiers

if TYPE_CHECKING:
    from httpx import Response

NAME = "Semantic Scholar"
URL = "https://api.semanticscholar.org/graph/v1"
SERVICE = Service(NAME, Pace(1, 2), setting="S2_API_KEY", key_header="x-api-key", timeout=10, attempts=3, tolerance=4)

IDS = 400  # in one request
FIELDS = "title,authors,year,venue,journal,publicationTypes,externalIds,url,abstract,citationCount,openAccessPdf"


async def by_ids(client: Client, ids: Iterable[str]) -> Answers[Record | None]:
    """Each id is "DOI:...", "ARXIV:...", "PMID:...", "CorpusId:..." or the service's own."""
    return await _BATCH.each(client, ids)


async def match(client: Client, title: str) -> Record | None:
    """The one closest title, which may be another work's."""
    return await _MATCH.one(client, title)


def to_record(paper: dict[str, Any]) -> Record:
    doi = fields.doi(dig(paper, "externalIds", "DOI"))
    arxiv = identifiers.arxiv(fields.raw(dig(paper, "externalIds", "ArXiv")) or doi)
    journal = paper.get("journal")
    if text(dig(journal, "name")).lower() in ("arxiv", "corr"):
        journal = None
    venue = text(paper.get("venue")) or text(dig(journal, "name"))
    preprint = venue.lower() in ("arxiv", "arxiv.org", "biorxiv", "medrxiv") or bool(arxiv and not venue)
    at_conference = "Conference" in items(paper.get("publicationTypes")) or text(
        dig(paper, "externalIds", "DBLP")
    ).startswith("conf/")
    kind = "paper-conference" if at_conference else "article-journal" if venue else "document"
    return Record(
        type="article" if preprint else kind,
        title=fields.rich(paper["title"]).removesuffix("."),
        author=fields.names(dig(author, "name") for author in items(paper.get("authors"))),
        issued=Date.of(fields.year(paper.get("year"))),
        venue="" if preprint and arxiv else venue,
        volume=text(dig(journal, "volume")),
        pages=text(dig(journal, "pages")).replace(" ", ""),
        doi="" if identifiers.arxiv(doi) and not preprint else doi,
        pmid=fields.raw(dig(paper, "externalIds", "PubMed")),
        arxiv=arxiv,
        url=fields.raw(paper.get("url")),
        abstract=text(paper.get("abstract")),
        pdf_url=fields.raw(dig(paper, "openAccessPdf", "url")),
        cited_by=fields.count(paper.get("citationCount")),
        source=NAME,
    )


async def _ask_batch(client: Client, ids: list[str]) -> Answers[Record | None]:
    def read(response: Response) -> Answers[Record | None]:
        if response.status_code == 400:
            if "No valid paper ids" in response.text:  # its way to say that it knows none of them
                return dict.fromkeys(ids)
            raise RequestError(f"{NAME} failed (HTTP 400): try again later.", 400, passing=False)
        papers = zip(ids, response.json(), strict=True)
        return {name: None if paper is None else rows.one(NAME, to_record, paper) for name, paper in papers}

    url = f"{URL}/paper/batch"
    return await client.fetch(SERVICE, url, read, params={"fields": FIELDS}, json={"ids": ids}, accept=(200, 400))


async def _ask_match(client: Client, wanted: list[str]) -> dict[str, Record | None]:
    def read(response: Response) -> Record | None:
        reply = response.json()
        return None if response.status_code == 404 and reply["error"] else to_record(reply["data"][0])

    params = {"query": titles.phrase(wanted[0])[:300], "fields": FIELDS}
    url = f"{URL}/paper/search/match"
    return {
        wanted[0]: await client.fetch(SERVICE, url, read, params=params, accept=(200, 404)) if params["query"] else None
    }


def _is_exact(title: str, record: Record | None) -> bool:
    return record is not None and titles.has_title(title, Hits([record]))


_BATCH: Lookup[str, Record | None] = Lookup("s2 ids", Record | None, _ask_batch, size=IDS, room=10**6)
_MATCH: Lookup[str, Record | None] = Lookup("s2 match", Record | None, _ask_match, is_hit=_is_exact)
