"""The order of the look-ups: identifiers, then titles in batches, and one search at a time only for what is left."""

import asyncio
from collections.abc import Callable, Sequence

from refkeeper_nb.services.http.client import Client
from refkeeper_nb.verify.evidence import Evidence
from refkeeper_nb.verify.plan import lookups as ask
from refkeeper_nb.verify.plan.lookups import Lookup

_AT_ONCE = 3  # single searches waiting at a host, so that a batch that joins the queue is never far from its head
_DBLP_PATIENCE = 3  # seconds; a healthy DBLP spares other searches, and a slow one must not hold them up

_ALL = [lookup for lookup in vars(ask).values() if isinstance(lookup, Lookup)]


class Planner:
    """Gathers the evidence for each citation, and reports each as soon as no look-up has anything to add."""

    def __init__(self, client: Client, cases: Sequence[Evidence], on_settled: Callable[[int], None]) -> None:
        self._client, self._cases, self._on_settled = client, cases, on_settled
        self._open = dict.fromkeys(range(len(cases)))
        self._asked: set[tuple[int, Lookup, str]] = set()
        self._answered: set[tuple[int, Lookup, str]] = set()

    async def run(self) -> None:
        identifiers = asyncio.create_task(self._identifiers())
        listed = asyncio.create_task(self._dblp_by_openings(identifiers))
        await asyncio.gather(self._titles(identifiers, listed), self._lines_without_titles())
        while self._open:  # what one look-up found may call for another, such as a hit's own record
            for lookup in _ALL:
                await self._ask(lookup)
            self._settle(list(self._open))

    async def _identifiers(self) -> None:
        await asyncio.gather(self._dois(), self._together(ask.ARXIV_IDS, ask.PMIDS, ask.ISBNS))

    async def _dois(self) -> None:
        await self._ask(ask.CROSSREF_DOIS)
        await self._ask(ask.AGENCIES)
        await self._together(ask.DATACITE_DOIS, ask.ALIASES)

    async def _dblp_by_openings(self, identifiers: asyncio.Task[None]) -> None:
        await identifiers
        await self._ask(ask.DBLP_OPENINGS)
        await self._ask(ask.DBLP_RECORDS)

    async def _dblp_by_words(self) -> None:
        await self._ask(ask.DBLP_WORDS)
        await self._ask(ask.DBLP_RECORDS)

    async def _titles(self, identifiers: asyncio.Task[None], listed: asyncio.Task[None]) -> None:
        await identifiers
        await asyncio.wait([listed], timeout=_DBLP_PATIENCE)
        await self._together(ask.OPENALEX_TITLES, ask.PREPRINT_TITLES, ask.BOOKS, ask.ARXIV_ITSELF, ask.ISSUERS)
        await self._together(ask.OPENALEX_DOIS, ask.PREPRINT_TITLES)
        await listed
        await asyncio.gather(self._ask(ask.ISSUERS), self._dblp_by_words())
        await self._together(ask.SEMANTIC_SCHOLAR_IDS, ask.CROSSREF_TOGETHER)
        singles = self._ask(ask.CROSSREF_SEARCH, lambda case: bool(case.citation.title or case.identifiers))
        await asyncio.gather(self._together(ask.ISSUERS, ask.NEAR_TITLES, ask.BOOKS, ask.SEMANTIC_SCHOLAR), singles)

    async def _lines_without_titles(self) -> None:
        """No batch can find these, and Crossref takes one search a second, so they start at once."""
        for lookup in (ask.CROSSREF_TOGETHER, ask.CROSSREF_SEARCH):
            await self._ask(lookup, lambda case: not case.citation.title and not case.identifiers)

    async def _together(self, *lookups: Lookup) -> None:
        await asyncio.gather(*map(self._ask, lookups))

    async def _ask(self, lookup: Lookup, among: Callable[[Evidence], bool] = lambda case: True) -> None:
        questions = {at: lookup.question(self._cases[at]) for at in self._open if among(self._cases[at])}
        new = [at for at, question in questions.items() if question and (at, lookup, question) not in self._asked]
        self._asked.update((at, lookup, questions[at]) for at in new)
        size = lookup.size or len(new) or 1
        groups = (new[start : start + size] for start in range(0, len(new), size))

        async def work() -> None:
            for group in groups:
                # While a citation waited for its turn, another look-up may have found it.
                if wanted := [at for at in group if at in self._open and lookup.question(self._cases[at])]:
                    await lookup.ask(self._client, [(self._cases[at], questions[at]) for at in wanted])
                self._answered.update((at, lookup, questions[at]) for at in wanted)
                self._asked.difference_update((at, lookup, questions[at]) for at in {*group} - {*wanted})
                self._settle(group)

        await asyncio.gather(*(work() for _ in range(_AT_ONCE if lookup.size else 1)))

    def _settle(self, group: list[int]) -> None:
        for at in group:
            questions = ((lookup, lookup.question(self._cases[at])) for lookup in _ALL)
            if at in self._open and all(
                not asked or (at, lookup, asked) in self._answered for lookup, asked in questions
            ):
                del self._open[at]
                self._on_settled(at)
