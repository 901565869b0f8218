"""DataCite: data sets, software, and every arXiv paper, which it serves more readily than arXiv's own API."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from refkeeper_nb.records import Date, Name, Record, Update
from refkeeper_nb.services import fields, rows, titles
from refkeeper_nb.services.fields import dig, items, rich, text
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.http.lookup import Answers, Hits, Lookup
from refkeeper_nb.services.http.policy import EMAIL, Pace, Service
from refkeeper_nb.text import identifiers
from refkeeper_nb.text.names import parse_name

if TYPE_CHECKING:
    from httpx import Response

NAME = "DataCite"
URL = "https://api.datacite.org/dois"
SERVICE = Service(NAME, Pace(300 / 500), setting=EMAIL, known_pace=Pace(300 / 1000))

PAGE = 200
DOIS, TITLES = 100, 40  # in one request
FIELDS = (
    "doi,titles,creators,dates,publicationYear,publisher,container,types,relatedIdentifiers,descriptions,language,"
    "version"
)
TYPES = {
    "Preprint": "article",
    "JournalArticle": "article-journal",
    "ConferencePaper": "paper-conference",
    "Book": "book",
    "BookChapter": "chapter",
    "Dissertation": "thesis",
    "Report": "report",
    "Dataset": "dataset",
    "Software": "software",
}


async def by_dois(client: Client, dois: Iterable[str]) -> Answers[Record | None]:
    return await _BATCH.each(client, dois)


async def by_arxiv(client: Client, ids: Iterable[str]) -> Answers[Record | None]:
    """The newest version of each paper. A paper arrives here some hours after arXiv announces it."""
    answers = await by_dois(client, [identifiers.ARXIV_DOI_PREFIX + arxiv for arxiv in ids])
    return {doi.removeprefix(identifiers.ARXIV_DOI_PREFIX): answer for doi, answer in answers.items()}


async def by_titles(client: Client, wanted: Iterable[str]) -> Answers[Hits]:
    """arXiv papers whose present title holds every word of a wanted one."""
    return await _TITLES.each(client, wanted)


def to_record(work: dict[str, Any]) -> Record:
    doi = work["doi"].lower()
    arxiv = identifiers.arxiv(doi)
    named = [(dig(title, "titleType"), rich(dig(title, "title"))) for title in items(work.get("titles"))]
    main = next((title for kind, title in named if not kind), dig(named, 0, 1) or "")
    title = fields.with_subtitle(main, next((title for kind, title in named if kind == "Subtitle"), ""))
    year = fields.year(work.get("publicationYear"))
    # "Updated" dates are those of the metadata, not of a version.
    dates = [dig(date, "date") for date in _where(work.get("dates"), "dateType", "Submitted", "Issued")]
    versions = _where(work.get("relatedIdentifiers"), "relationType", "IsVersionOf") if arxiv else []
    return Record(
        type="article" if arxiv else TYPES.get(text(dig(work, "types", "resourceTypeGeneral")), "document"),
        title=title,
        other_titles=fields.other_titles(title, (title for kind, title in named if kind != "Subtitle")),
        author=fields.with_groups([_name(creator) for creator in items(work.get("creators"))]),
        issued=Date.of(year),
        other_years=fields.other_years(year, dates),
        venue=text(dig(work, "container", "title")),
        volume=text(dig(work, "container", "volume")),
        issue=text(dig(work, "container", "issue")),
        pages=fields.pages(dig(work, "container", "firstPage"), dig(work, "container", "lastPage")),
        publisher=text(dig(work, "publisher", "name") or work.get("publisher")),
        doi=doi,
        arxiv=arxiv,
        language=text(work.get("language")),
        abstract=text(dig(_where(work.get("descriptions"), "descriptionType", "Abstract"), 0, "description")),
        published_doi=fields.doi(dig(versions, 0, "relatedIdentifier")),
        updates=_withdrawals(work) if arxiv else [],
        version=text(work.get("version")),
        source=NAME,
    )


def _withdrawals(work: dict[str, Any]) -> list[Update]:
    """A withdrawn paper may have been submitted again."""
    events = _where(work.get("dates"), "dateType", "Submitted", "Withdrawn")
    if events and max(events, key=lambda event: fields.raw(event.get("date")))["dateType"] == "Withdrawn":
        return [Update(kind="withdrawn")]
    return fields.withdrawals(*(text(dig(remark, "description")) for remark in items(work.get("descriptions"))))


def _where(values: Any, key: str, *wanted: str) -> list[Any]:
    return [value for value in items(values) if dig(value, key) in wanted]


def _name(creator: Any) -> Name:
    family, given = text(dig(creator, "familyName")), text(dig(creator, "givenName"))
    if family and given:
        return Name(family=family, given=given)
    name = text(dig(creator, "name")) or family  # Zenodo often has a whole name as the family name
    return Name(literal=name) if dig(creator, "nameType") == "Organizational" else parse_name(name)


def _read_list(response: Response) -> Hits:
    page = response.json()
    records = rows.readable(lambda work: to_record(work["attributes"]), page["data"])
    return Hits(records, page["meta"]["total"] <= len(records))


def _read_single(response: Response) -> Record | None:
    reply = response.json()
    return None if response.status_code == 404 and reply["errors"] else to_record(reply["data"]["attributes"])


async def _list(client: Client, params: dict[str, str]) -> Hits:
    common = {"page[size]": PAGE, "fields[dois]": FIELDS, "disable-facets": "true"}
    return await client.fetch(SERVICE, URL, _read_list, params=params | common)


def _is_odd(doi: str) -> bool:
    return "," in doi or not doi.isascii()


async def _ask_batch(client: Client, dois: list[str]) -> Answers[Record | None]:
    if _is_odd(dois[0]):
        url = f"{URL}/{fields.doi_path(dois[0])}"
        return {dois[0]: await client.fetch(SERVICE, url, _read_single, accept=(200, 404))}
    page = await _list(client, {"ids": ",".join(dois)})
    return rows.answers(NAME, dois, {record.doi: record for record in page.records}, page.complete)


async def _ask_titles(client: Client, wanted: list[str]) -> Answers[Hits]:
    return await titles.uncrowd(await _search(client, wanted), lambda rest: _search(client, rest))


async def _search(client: Client, wanted: list[str]) -> dict[str, Hits]:
    clauses = " OR ".join(f"({' AND '.join(words)})" for words in map(titles.words, wanted) if words)
    params = {"query": f"titles.title:({clauses})", "provider-id": "arxiv", "sort": "relevance"}
    page = await _list(client, params) if clauses else Hits()
    return titles.deal(wanted, page.records, page.complete)


_BATCH: Lookup[str, Record | None] = Lookup("datacite dois", Record | None, _ask_batch, size=DOIS, alone=_is_odd)
_TITLES: Lookup[str, Hits] = Lookup(
    "datacite titles", Hits, _ask_titles, size=TITLES, room=4000, is_hit=titles.has_title
)
