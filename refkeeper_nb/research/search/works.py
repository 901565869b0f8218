"""One query over several sources at once, as one list of works."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from rapidfuzz import fuzz

from refkeeper_nb.errors import InputError, ServiceError, UsageError
from refkeeper_nb.integrations.ai4scholar import scholar
from refkeeper_nb.records import Record
from refkeeper_nb.research.search.duplicates import Work, Works
from refkeeper_nb.services import europepmc, titles
from refkeeper_nb.services.arxiv import discovery as arxiv
from refkeeper_nb.services.crossref import discovery as crossref
from refkeeper_nb.services.http.client import NO_NETWORK, Client
from refkeeper_nb.services.http.lookup import Hits
from refkeeper_nb.services.openalex import discovery as openalex
from refkeeper_nb.services.pages import Page, Query, Sort
from refkeeper_nb.services.pubmed import discovery as pubmed
from refkeeper_nb.services.semanticscholar import discovery as semanticscholar
from refkeeper_nb.services.semanticscholar import match
from refkeeper_nb.text import ranking
from refkeeper_nb.text.markup import fold, tidy

T = TypeVar("T")
Search = Callable[[Client, Query, int], Awaitable[Page[Record]]]

SOURCES: dict[str, tuple[str, Search]] = {
    "semantic": ("Semantic Scholar", semanticscholar.search),
    "pubmed": ("PubMed", pubmed.search),
    "openalex": ("OpenAlex", openalex.search),
    "arxiv": ("arXiv", arxiv.search_words),
    "biorxiv": ("bioRxiv", partial(europepmc.search, server="bioRxiv")),
    "medrxiv": ("medRxiv", partial(europepmc.search, server="medRxiv")),
    "crossref": ("Crossref", crossref.search),
}
LONGEST_QUERY = 1000
DEEPEST = 1000
DEEPEST_BULK = 10_000
DEEPEST_LINK = 9_999  # in a list of citations, references or an author's works
ROUND = 25  # results that are taken from each source at a time
TIME_LIMIT = 10.0  # seconds that one slow source may keep the others waiting, for each hundred results


@dataclass
class Found:
    works: list[Work] = field(default_factory=list)
    more: bool = False
    total: int | None = None  # known only if one source was asked
    answered: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)  # by source: why
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # ids for which no source gave a work

    @property
    def records(self) -> list[Record]:
        return [work.record for work in self.works]

    @classmethod
    def of(cls, source: str, page: Page[Record], failed: dict[str, str]) -> "Found":
        """One source's list as it stands."""
        works = [Work([record], {source: at}, page.passages.get(at, [])) for at, record in enumerate(page.items)]
        return cls(works, page.more, page.total, [source], failed, list(page.notes))


def read_query(text: str, year: str | int = "", sort: Sort = "relevance") -> Query:
    """`year` is 2020, 2018-2022, 2020- or -2015."""
    if len(text) > LONGEST_QUERY:
        raise InputError(f"A query may have {LONGEST_QUERY:,} characters: shorten it, or use `cite` for a whole text")
    span = re.fullmatch(r"([12][0-9]{3})?\s*([-–:]|\.\.)?\s*((?(2)[12][0-9]{3}))?", str(year).strip())
    if not span or (span[1] and span[3] and span[1] > span[3]):
        raise UsageError("--year takes a year or a range, such as 2020, 2018-2022, 2020- or -2015")
    first, last = (int(end) if end else None for end in (span[1], span[3] if span[2] else span[1]))
    query = Query(tidy(text), first, last, sort)
    if not query.words:
        raise UsageError("There is nothing to search for: give some words, as in: search protein folding")
    return query


async def search(client: Client, query: Query, sources: Sequence[str] = (), limit: int = 10, offset: int = 0) -> Found:
    """The works from `offset` on. By default every source that can read the query is asked.

    Raises ServiceError only if none answers.
    """
    check_stretch(limit, offset)
    names = set(sources or _able(query))
    if query.sort == "citations" and names <= {"pubmed", "arxiv"}:
        raise UsageError("PubMed and arXiv count no citations: leave out --sort, or add --source=openalex")
    if query.sort != "relevance" and names <= {"crossref", "scholar"}:
        raise UsageError("Crossref and Google Scholar give their best matches only: leave out --sort")
    if names == {"scholar"}:
        return Found.of(scholar.NAME, await scholar.search(client, query, offset, limit), {})
    searches = dict(SOURCES[name] for name in SOURCES if name in names)
    if names == {"arxiv"}:
        searches["arXiv"] = arxiv.search
    if "scholar" in names:
        searches[scholar.NAME] = lambda client, query, count: scholar.search(client, query, 0, offset + limit)
    return await combine(client, query, searches, limit, offset)


async def search_semantic(client: Client, query: Query, mode: str, limit: int, offset: int) -> Found:
    """One of Semantic Scholar's special searches: "bulk", "snippets" or "title"."""

    async def title(client: Client, query: Query, count: int) -> Page[Record]:
        return Page([record] if (record := await match(client, query.text)) else [])

    searches: dict[str, Search] = {"bulk": semanticscholar.bulk, "snippets": semanticscholar.snippets, "title": title}
    deepest = DEEPEST_BULK if mode == "bulk" else DEEPEST
    check_stretch(limit, offset, deepest)
    return await combine(client, query, {"Semantic Scholar": searches[mode]}, limit, offset, deepest)


def bears_title(record: Record, title: str) -> bool:
    """Give or take a subtitle, or a slip of the keyboard."""
    return titles.has_title(title, Hits([record])) or fuzz.ratio(fold(title), fold(record.title)) >= 95


async def combine(
    client: Client, query: Query, searches: Mapping[str, Search], limit: int, offset: int, deepest: int = DEEPEST
) -> Found:
    count = -(-(offset + limit) // ROUND) * ROUND
    seconds = TIME_LIMIT * -(-count // 100) if len(searches) > 1 else None
    pages, failed = await ask_all(client, {name: ask(client, query, count) for name, ask in searches.items()}, seconds)
    works = _order(query, pages, count)
    more = len(works) > offset + limit or any(page.more for page in pages.values())
    return Found(
        works=works[offset : offset + limit],
        more=more and offset + limit < deepest,
        total=next(iter(pages.values())).total if len(searches) == 1 else None,
        answered=list(pages),
        failed=failed,
        notes=[note for page in pages.values() for note in page.notes],
    )


async def ask_all(
    client: Client, calls: Mapping[str, Awaitable[T]], seconds: float | None
) -> tuple[dict[str, T], dict[str, str]]:
    """By source, the answers that came in time, and why the others did not. Raises ServiceError if none did."""

    async def attempt(name: str, call: Awaitable[T]) -> T | ServiceError:
        try:
            async with asyncio.timeout(None if name == scholar.NAME else seconds):  # what is paid for is waited for
                return await call
        except TimeoutError:
            return ServiceError(f"{name} did not answer within {seconds:g} s: try again later.")
        except ServiceError as error:
            return error

    outcomes = dict(zip(calls, await asyncio.gather(*map(attempt, calls, calls.values())), strict=True))
    answers = {name: outcome for name, outcome in outcomes.items() if not isinstance(outcome, ServiceError)}
    failed = {name: str(outcome) for name, outcome in outcomes.items() if name not in answers}
    if not answers:
        raise ServiceError(NO_NETWORK if client.offline else " ".join(dict.fromkeys(failed.values())))
    return answers, failed


def check_stretch(limit: int, offset: int, deepest: int = DEEPEST) -> None:
    if deepest == DEEPEST_LINK and limit > DEEPEST:
        raise UsageError(f"--limit may be {DEEPEST:,} at most here: go on with --offset")
    if offset + limit > deepest:
        raise UsageError(f"--offset and --limit may add up to {deepest:,} here: ask for less, or narrow the search")


def _able(query: Query) -> list[str]:
    if arxiv.is_native(query.text):
        return ["arxiv"]
    if pubmed.is_native(query.text):
        return ["pubmed"]
    unable = {"semantic", "crossref"} if query.has_operators else {"crossref"} if query.sort != "relevance" else set()
    return [name for name in SOURCES if name not in unable]


def _order(query: Query, pages: Mapping[str, Page[Record]], count: int) -> list[Work]:
    """Works are ranked round by round, so that asking for more never reshuffles the pages that came before."""
    works = Works()
    ranked: list[Work] = []
    for start in range(0, count, ROUND):
        for source, page in pages.items():
            for at, record in enumerate(page.items[start : start + ROUND], start):
                if record.title and (query.admits(record) or record.year is None):
                    works.add(record, source, at).passages += page.passages.get(at, [])
        seen = set(ranked)
        new = [work for work in works.all if work not in seen]
        ranked += _by_relevance(query, new) if len(pages) > 1 else new
    alive = set(works.all)
    ranked = [work for work in ranked if work in alive]
    if query.sort == "date":
        return sorted(ranked, key=lambda work: (-(work.record.year or 0), min(work.ranks.values())))
    if query.sort == "citations":
        return sorted(ranked, key=lambda work: -(work.record.cited_by or 0))
    return ranked


def _by_relevance(query: Query, works: Sequence[Work]) -> list[Work]:
    """The works that most sources found, closest first. Only a title that the query seems to be goes before them."""
    wanted = set(ranking.terms(query.text))
    likeness: dict[Work, float] = {}
    merit: dict[Work, float] = {}
    for work in works:
        record = work.record
        title = set(ranking.terms(record.title))
        covered = len(wanted & title.union(ranking.terms(record.abstract))) / max(len(wanted), 1)
        exact = fold(record.title) == fold(query.text)
        likeness[work] = 2 if exact else len(wanted & title) / max(len(wanted | title), 1)
        merit[work] = covered + likeness[work] + 2 / (4 + min(work.ranks.values()))
    ranked = sorted(works, key=lambda work: (-len(work.ranks), -merit[work]))
    closest = max(ranked, key=likeness.__getitem__, default=None)
    length = len(query.words.split())  # a few words are a topic; many may be a title with some of them wrong
    if closest and length >= 4 and likeness[closest] >= (0.5 if length >= 7 else 2):
        ranked.sort(key=lambda work: work is not closest)
    return ranked
