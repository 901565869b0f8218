"""Semantic Scholar's searches, citation graph, recommendations and author profiles."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, TypeVar
from urllib.parse import quote

from refkeeper_nb.errors import ServiceError
from refkeeper_nb.records import Record
from refkeeper_nb.services import fields
from refkeeper_nb.services.fields import dig, items, text
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.pages import Author, Page, Query, first, remembered
from refkeeper_nb.services.rows import readable
from refkeeper_nb.services.semanticscholar import FIELDS, NAME, SERVICE, URL, by_ids, to_record

if TYPE_CHECKING:
    from httpx import Response

T = TypeVar("T")

RECOMMENDATIONS = "https://api.semanticscholar.org/recommendations/v1/papers"
AUTHOR_FIELDS = "name,affiliations,paperCount,citationCount,hIndex,url"
DEEPEST = 999  # offset and limit of a ranked search must add up to less than 1,000
MOST_RECOMMENDED = 500

# The keyless pool is often full for minutes, and a search has other sources waiting on it.
_SEARCHES = replace(SERVICE, attempts=2)

Pool = Literal["recent", "all-cs"]


async def search(client: Client, query: Query, count: int) -> Page[Record]:
    """Ranked, and tolerant of wrong words. Only the bulk search can sort."""
    if query.sort != "relevance":
        return await _bulk(client, query.words, query, count)

    async def get(start: int, size: int) -> Page[Record]:
        params = {"query": query.words, "offset": start, "limit": min(size, DEEPEST - start), "fields": FIELDS}
        return await _ask(client, f"{URL}/paper/search", params | _years(query), Page[Record], read_papers)

    return await first(count, min(count, 100), get)


async def bulk(client: Client, query: Query, count: int) -> Page[Record]:
    """Every match of a query in the service's syntax (+ | - "..." *). It knows no relevance: most cited come first."""
    return await _bulk(client, query.text, query, count)


async def snippets(client: Client, query: Query, count: int) -> Page[Record]:
    """Works with the passages of their full text that match."""
    params = {"query": query.words, "limit": count, **_years(query)}
    page = await _ask(client, f"{URL}/snippet/search", params, Page[Record], read_snippets)
    ids = ["CorpusId:" + record.url.rpartition(":")[2] for record in page.items]
    details = await by_ids(client, ids)
    page.items = [
        found if isinstance(found := details[name], Record) else page.items[at] for at, name in enumerate(ids)
    ]
    if any(isinstance(found, ServiceError) for found in details.values()):
        page.notes = [f"{NAME} gave no years or identifiers for these passages: try again later."]
    return page


async def linked(
    client: Client, paper: str, link: Literal["citations", "references"], offset: int, limit: int
) -> Page[Record]:
    """The works that cite a paper, or that it cites, with the citing sentences."""
    params = {"offset": offset, "limit": limit, "fields": f"contexts,{FIELDS}"}
    return await _ask(client, f"{URL}/paper/{_path(paper)}/{link}", params, Page[Record], read_links, about=paper)


async def recommended(
    client: Client, liked: Sequence[str], unliked: Sequence[str], pool: Pool, count: int
) -> Page[Record]:
    """The pool can be chosen only for a single paper."""
    params: dict[str, str | int] = {"limit": min(count, MOST_RECOMMENDED), "fields": FIELDS}
    if len(liked) == 1 and not unliked:
        url = f"{RECOMMENDATIONS}/forpaper/{_path(liked[0])}"
        return await _ask(client, url, params | {"from": pool}, Page[Record], read_recommended, about=liked[0])
    body = {"positivePaperIds": list(liked), "negativePaperIds": list(unliked)}
    return await _ask(client, f"{RECOMMENDATIONS}/", params, Page[Record], read_recommended, body, "these papers")


async def authors_of(client: Client, paper: str, offset: int, limit: int) -> Page[Author]:
    params = {"offset": offset, "limit": limit, "fields": AUTHOR_FIELDS}
    return await _ask(client, f"{URL}/paper/{_path(paper)}/authors", params, Page[Author], read_authors, about=paper)


async def search_authors(client: Client, name: str, offset: int, limit: int) -> Page[Author]:
    params = {"query": Query(name).words, "offset": offset, "limit": limit, "fields": AUTHOR_FIELDS}
    return await _ask(client, f"{URL}/author/search", params, Page[Author], read_authors)


async def authors_by_ids(client: Client, ids: Sequence[str]) -> list[Author]:
    """Those that it knows."""

    def read(response: Response) -> list[Author]:
        if response.status_code == 400 and "no valid" in response.text.lower():
            return []
        return [to_author(author) for author in response.json() if author]

    async def ask() -> list[Author]:
        params, body = {"fields": AUTHOR_FIELDS}, {"ids": list(ids)}
        return await client.fetch(SERVICE, f"{URL}/author/batch", read, accept=(200, 400), params=params, json=body)

    return await remembered(client, (NAME, "authors", list(ids)), list[Author], ask)


async def papers_of(client: Client, author: str, offset: int, limit: int) -> Page[Record]:
    params = {"offset": offset, "limit": limit, "fields": FIELDS}
    url = f"{URL}/author/{_path(author)}/papers"
    return await _ask(client, url, params, Page[Record], read_papers, about=f"the author {author}")


def _titled(papers: Any) -> list[Record]:
    return [record for record in readable(to_record, papers) if record.title]


def read_papers(reply: dict[str, Any]) -> Page[Record]:
    return _page(reply, _titled(_rows(reply)))


def read_authors(reply: dict[str, Any]) -> Page[Author]:
    return _page(reply, readable(to_author, _rows(reply)))


def read_recommended(reply: dict[str, Any]) -> Page[Record]:
    return Page(_titled(reply["recommendedPapers"]))


def read_links(reply: dict[str, Any]) -> Page[Record]:
    if reply["data"] is None:
        raise ServiceError(f"The publisher does not let {NAME} show this list.")
    pairs = [(dig(row, "citingPaper") or dig(row, "citedPaper"), dig(row, "contexts")) for row in reply["data"]]
    # A row without an id is a line of a reference list that the service could not match to any work.
    known = [(paper, contexts) for paper, contexts in pairs if dig(paper, "paperId") and dig(paper, "title")]
    page = _page(reply, [to_record(paper) for paper, _ in known])
    page.passages = {at: list(map(text, items(contexts))) for at, (_, contexts) in enumerate(known) if contexts}
    if len(known) < len(pairs):
        page.notes = [f"Left out, since {NAME} could not identify them: {len(pairs) - len(known)}."]
    return page


def read_snippets(reply: dict[str, Any]) -> Page[Record]:
    page: Page[Record] = Page()
    places: dict[str, int] = {}
    for row in reply["data"]:
        paper, section = row["paper"], text(dig(row, "snippet", "section"))
        url = f"https://api.semanticscholar.org/CorpusId:{int(paper['corpusId'])}"
        if url not in places:
            places[url] = len(page.items)
            people = fields.names(items(paper.get("authors")))
            page.items.append(Record(title=fields.rich(paper["title"]), author=people, url=url, source=NAME))
        passage = text(row["snippet"]["text"])
        page.passages.setdefault(places[url], []).append(f"{section}: {passage}" if section else passage)
    return page


def to_author(author: dict[str, Any]) -> Author:
    return Author(
        id=fields.raw(author.get("authorId")),
        name=text(author["name"]),
        affiliations=list(map(text, items(author.get("affiliations")))),
        papers=fields.count(author.get("paperCount")),
        cited_by=fields.count(author.get("citationCount")),
        h_index=fields.count(author.get("hIndex")),
        url=fields.raw(author.get("url")),
        source=NAME,
    )


async def _bulk(client: Client, words: str, query: Query, count: int) -> Page[Record]:
    order = "publicationDate:desc" if query.sort == "date" else "citationCount:desc"
    params = {"query": words, "sort": order, "fields": FIELDS, **_years(query)}
    records: list[Record] = []
    while True:
        page = await _ask(client, f"{URL}/paper/search/bulk", params, Page[Record], read_papers)
        records += page.items
        if len(records) >= count or not (page.token and page.items):
            return Page(records[:count], page.more or len(records) > count, page.total)
        params["token"] = page.token


async def _ask(
    client: Client,
    url: str,
    params: Mapping[str, Any],
    shape: type[T],
    read: Callable[[Any], T],
    body: object = None,
    about: str = "",
) -> T:
    def parse(response: Response) -> T:
        reply = response.json()
        if response.status_code == 404 and reply["error"]:
            raise ServiceError(f"{NAME} does not know {about}.")
        return read(reply)

    async def ask() -> T:
        service = _SEARCHES if url.endswith("/paper/search") else SERVICE
        return await client.fetch(service, url, parse, params=params, json=body, accept=(200, 404) if about else (200,))

    return await remembered(client, (url, params, body), shape, ask)


def _rows(reply: dict[str, Any]) -> list[Any]:
    """An empty result has no `data`, but neither has an error."""
    return [] if reply.get("total") == 0 else items(reply["data"])


def _page(reply: dict[str, Any], found: list[T]) -> Page[T]:
    token = fields.raw(reply.get("token"))
    return Page(found, bool(token or reply.get("next")), fields.count(reply.get("total")), token=token)


def _years(query: Query) -> dict[str, str]:
    return {"year": f"{query.first_year or ''}-{query.last_year or ''}"} if query.has_years else {}


def _path(name: str) -> str:
    scheme, colon, value = name.partition(":")
    return f"{quote(scheme, safe='')}{colon}{fields.doi_path(value)}"
