"""Searching for works that may speak of a claim."""

import asyncio
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from refkeeper_nb import settings
from refkeeper_nb.errors import ServiceError
from refkeeper_nb.records import Record
from refkeeper_nb.research import Report
from refkeeper_nb.research.cite.matching import Match, Matcher
from refkeeper_nb.research.cite.uncited import SEARCH_WORDS, Claim
from refkeeper_nb.research.search.duplicates import Works
from refkeeper_nb.research.search.works import ROUND, SOURCES, TIME_LIMIT, ask_all
from refkeeper_nb.services import openalex, titles
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.http.lookup import Hits
from refkeeper_nb.services.pages import Query
from refkeeper_nb.text import ranking

# How many of a claim's words each source gets. Those that require every word find nothing for many.
FIRST_SOURCES = {"semantic": SEARCH_WORDS, "crossref": SEARCH_WORDS, "pubmed": 5}
SECOND_SOURCES = {"openalex": 6}
KEYLESS_SEARCHES = 5  # at OpenAlex, whose daily credits the checking of references needs more
AT_ONCE = 3
ABSTRACTS_SOUGHT = 5

_NOTICE = re.compile(
    r"(?i)(?:(?:author |publisher )?correction|erratum|corrigendum|retract(?:ion|ed)|withdrawn|reply|response|comment"
    r"|(?:faculty opinions|f1000prime) recommendation)(?: article| note| notice)?(?::| to\b| on\b| of “| for\b)"
)


@dataclass
class Proposals:
    matches: dict[Claim, list[Match]] = field(default_factory=dict)  # best first; a claim is absent if nobody answered
    failed: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


async def propose(
    client: Client, claims: Sequence[Claim], years: Query, unwanted: Collection[str], report: Report
) -> Proposals:
    """`years` gives its range to every search, and `unwanted` holds types of record."""
    done = count()

    def step() -> None:
        report("Searching for claims", next(done), len(claims))

    step()
    candidates = _Candidates(client, years, unwanted, Matcher(report))
    await candidates.search([claim for claim in claims if claim.words], FIRST_SOURCES, step)
    await candidates.add_abstracts()
    met = {claim: candidates.matches(claim) for claim in claims}
    unmet = [claim for claim in claims if claim.words and not met[claim]]
    allowed = len(unmet) if settings.get(openalex.SERVICE.setting) else KEYLESS_SEARCHES
    await candidates.search(unmet[:allowed], SECOND_SOURCES, lambda: None)
    if candidates.error and not candidates.found:
        raise candidates.error
    note = f"OpenAlex was asked about only {allowed} of the claims: set OPENALEX_API_KEY to ask it about all."
    found = {claim: met[claim] or candidates.matches(claim) for claim in candidates.found}
    return Proposals(found, candidates.failed, candidates.matcher.notes + ([note] if len(unmet) > allowed else []))


class _Candidates:
    def __init__(self, client: Client, years: Query, unwanted: Collection[str], matcher: Matcher) -> None:
        self.client, self.years, self.unwanted, self.matcher = client, years, unwanted, matcher
        self.found: dict[Claim, Works] = {}
        self.failed: dict[str, str] = {}
        self.error: ServiceError | None = None

    async def search(self, claims: Sequence[Claim], sources: Mapping[str, int], on_claim: Callable[[], None]) -> None:
        turns = asyncio.Semaphore(AT_ONCE)  # so that the time limit is not used up in the queue for a source

        async def one(claim: Claim) -> None:
            async with turns:
                await self._search(claim, sources)
            on_claim()

        await asyncio.gather(*map(one, claims))

    async def add_abstracts(self) -> None:
        """Publishers withhold many abstracts from the other sources. OpenAlex gives a hundred for one credit."""
        lacking = []
        for claim, works in self.found.items():
            bare = [(work, record) for work in works.all if (record := work.record).doi and not record.abstract]
            bare.sort(key=lambda pair: -len(claim.terms.intersection(ranking.terms(pair[1].title))))
            lacking += bare[:ABSTRACTS_SOUGHT]
        answers = await openalex.by_dois(self.client, [record.doi for _, record in lacking])
        for work, record in lacking:
            if isinstance(other := answers[record.doi], Record) and titles.has_title(record.title, Hits([other])):
                work.versions.append(other)

    def matches(self, claim: Claim) -> list[Match]:
        records = [work.record for work in self.found.get(claim, Works()).all]
        return self.matcher.matches(claim, [record for record in records if self._may_be_cited(record)])

    def _may_be_cited(self, record: Record) -> bool:
        described = record.title and record.author and record.year and self.years.admits(record)
        return bool(described) and not (record.updates or record.type in self.unwanted or _NOTICE.match(record.title))

    async def _search(self, claim: Claim, sources: Mapping[str, int]) -> None:
        calls = {
            name: ask(self.client, replace(self.years, text=claim.search_words(most)), ROUND)
            for source, most in sources.items()
            for name, ask in [SOURCES[source]]
        }
        try:
            pages, failed = await ask_all(self.client, calls, TIME_LIMIT)
        except ServiceError as error:
            self.error = self.error or error
            self.failed |= dict.fromkeys(calls, str(error))
            return
        self.failed |= failed
        works = self.found.setdefault(claim, Works())
        for name, page in pages.items():
            for rank, record in enumerate(page.items):
                works.add(record, name, rank)
