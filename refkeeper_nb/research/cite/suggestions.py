"""Looking for works whose abstracts speak of a claim. Matching is by words, so every result is a suggestion."""

import asyncio
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, pairwise

from refkeeper_nb import settings
from refkeeper_nb.errors import ServiceError
from refkeeper_nb.records import Record
from refkeeper_nb.research import Report
from refkeeper_nb.research.cite.uncited import SEARCH_WORDS, Claim
from refkeeper_nb.research.search.duplicates import Works
from refkeeper_nb.research.search.works import ROUND, SOURCES, TIME_LIMIT, ask_all
from refkeeper_nb.services import openalex, titles
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.http.lookup import Hits
from refkeeper_nb.services.pages import Query
from refkeeper_nb.text import ranking, sentences
from refkeeper_nb.text.markup import plain

# How many of a claim's words each source gets. Those that require every word find nothing for many.
FIRST_SOURCES = {"semantic": SEARCH_WORDS, "crossref": SEARCH_WORDS, "pubmed": 5}
SECOND_SOURCES = {"openalex": 6}
KEYLESS_SEARCHES = 5  # at OpenAlex, whose daily credits the checking of references needs more
ENOUGH = 0.6  # of a claim's words, in a passage and the title above it
AT_ONCE = 3
ABSTRACTS_SOUGHT = 5

_NOTICE = re.compile(
    r"(?i)(?:(?:author |publisher )?correction|erratum|corrigendum|retract(?:ion|ed)|withdrawn|reply|response|comment"
    r"|(?:faculty opinions|f1000prime) recommendation)(?: article| note| notice)?(?::| to\b| on\b| of “| for\b)"
)


@dataclass(frozen=True)
class Match:
    record: Record
    passage: str  # verbatim from the abstract; "" if only the title matched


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
    candidates = _Candidates(client, years, unwanted)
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
    return Proposals(found, candidates.failed, [note] if len(unmet) > allowed else [])


def matches(claim: Claim, records: Sequence[Record]) -> list[Match]:
    """The works that hold enough of the claim's words in one place, best first."""
    fitting = [(at, *fit) for at, record in enumerate(records) for fit in _fits(claim, record)]
    scored = ranking.rank(" ".join(claim.words), [f"{plain(records[at].title)} {text}" for at, text, _ in fitting])
    best: dict[int, tuple[float, str]] = {}
    for position, score in scored:
        at, passage, share = fitting[position]
        # Among works that fit equally well, the one that everybody cites is likely the source of the claim.
        merit = share + 0.2 * score / scored[0][1] + 0.04 * math.log10(1 + (records[at].cited_by or 0))
        merit += 0.1 if passage else 0  # evidence that can be shown
        best[at] = max(best.get(at, (0, "")), (merit, passage))
    return [Match(records[at], best[at][1]) for at in sorted(best, key=lambda at: -best[at][0])]


def _fits(claim: Claim, record: Record) -> Iterator[tuple[str, float]]:
    """The passages that say enough, each with the share of the claim's words that it and the title hold."""
    wanted, title = claim.terms, set(ranking.terms(record.title))
    needed = max(2, min(3, len(wanted)), math.ceil(ENOUGH * min(len(wanted), SEARCH_WORDS)))
    if len(wanted & title.union(ranking.terms(record.abstract))) < needed:
        return
    for passage in ["", *_passages(record.abstract)]:
        shared = wanted.intersection(ranking.terms(passage))
        held = shared | (wanted & title)
        # A title by itself counts only if it says little besides, since a longer one is about a special case.
        telling = len(shared) >= 2 if passage else 2 * len(held) >= len(title)
        if telling and len(held) >= needed and (held & claim.names or not claim.names):
            yield passage, len(held) / len(wanted)


def _passages(abstract: str) -> list[str]:
    """Each sentence, and each pair of neighbours."""
    spans = list(sentences.spans(abstract))
    pairs = [(one[0], other[1]) for one, other in pairwise(spans)]
    return [abstract[start:end].strip() for start, end in spans + pairs]


class _Candidates:
    def __init__(self, client: Client, years: Query, unwanted: Collection[str]) -> None:
        self.client, self.years, self.unwanted = client, years, unwanted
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
        return matches(claim, [record for record in records if self._may_be_cited(record)])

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
