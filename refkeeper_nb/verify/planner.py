"""The order of the look-ups: identifiers, then titles in batches, and one search at a time only for what is left."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence

from refkeeper_nb.services.http import Client
from refkeeper_nb.verify import lookups as ask
from refkeeper_nb.verify.evidence import Evidence
from refkeeper_nb.verify.lookups import Lookup

_AT_ONCE = 3  # single searches waiting at a host; a batch that joins the queue is never far from its head

_ALL = [lookup for lookup in vars(ask).values() if isinstance(lookup, Lookup)]


class Planner:
    """Gathers the evidence for each citation, and reports each as soon as no look-up has anything to add."""

    def __init__(self, client: Client, cases: Sequence[Evidence], on_settled: Callable[[int], None]) -> None:
        self._client, self._cases, self._on_settled = client, cases, on_settled
        self._open = dict.fromkeys(range(len(cases)))
        self._asked: set[tuple[int, Lookup, str]] = set()
        self._awaited: Counter[int] = Counter()

    async def run(self) -> None:
        first = asyncio.gather(self._identifiers(), self._arxiv_then_dblp())
        await asyncio.gather(self._titles(first), self._lines_without_titles())
        while self._open:  # what one look-up found may call for another, such as a hit's own record
            for lookup in _ALL:
                await self._ask(lookup)
            self._settle(list(self._open))

    async def _identifiers(self) -> None:
        await asyncio.gather(self._dois(), self._ask(ask.PMIDS), self._ask(ask.ISBNS))

    async def _dois(self) -> None:
        await self._ask(ask.CROSSREF_DOIS)
        await self._ask(ask.AGENCIES)
        await self._together(ask.DATACITE_DOIS, ask.ALIASES)

    async def _arxiv_then_dblp(self) -> None:
        """DBLP is asked once, so it waits for the titles of bare arXiv ids."""
        if any(not case.citation.title and "arxiv" in case.identifiers for case in self._cases):
            await self._ask(ask.ARXIV_IDS)
        await self._together(ask.ARXIV_IDS, ask.DBLP_TITLES)

    async def _lines_without_titles(self) -> None:
        """No batch can find these, and they take a second each, so they start at once."""
        await self._ask(ask.CROSSREF_SEARCH, lambda case: not case.citation.title and not case.identifiers)

    async def _titles(self, first: asyncio.Future[tuple[None, None]]) -> None:
        await first
        await self._together(ask.OPENALEX_TITLES, ask.ARXIV_ITSELF, ask.ISSUERS, ask.BOOKS)
        await self._together(ask.OPENALEX_DOIS, ask.PREPRINT_TITLES, ask.NEAR_TITLES, ask.ISSUERS)
        await self._together(ask.CROSSREF_SEARCH, ask.SEMANTIC_SCHOLAR)

    async def _together(self, *lookups: Lookup) -> None:
        await asyncio.gather(*map(self._ask, lookups))

    async def _ask(self, lookup: Lookup, among: Callable[[Evidence], bool] = lambda case: True) -> None:
        wanted = {
            at: question for at in self._open if among(self._cases[at]) and (question := self._question(at, lookup))
        }
        self._asked.update((at, lookup, question) for at, question in wanted.items())
        self._awaited.update(wanted.keys())
        groups = iter([[at] for at in wanted] if lookup.one_at_a_time else [list(wanted)] if wanted else [])

        async def work() -> None:
            for group in groups:
                await lookup.ask(self._client, [(self._cases[at], wanted[at]) for at in group])
                self._awaited.subtract(group)
                self._settle(group)

        await asyncio.gather(*(work() for _ in range(_AT_ONCE)))

    def _question(self, at: int, lookup: Lookup) -> str:
        question = lookup.question(self._cases[at])
        return "" if (at, lookup, question) in self._asked else question

    def _settle(self, group: list[int]) -> None:
        for at in group:
            if not self._awaited[at] and not any(self._question(at, lookup) for lookup in _ALL):
                del self._open[at]
                self._on_settled(at)
