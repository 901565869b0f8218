"""The places at which a paper may be had, best first. Each registry is asked only when its turn comes."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from refkeeper_nb.errors import ServiceError, UsageError
from refkeeper_nb.records import Record, Update
from refkeeper_nb.research.fulltext.wanted import Wanted
from refkeeper_nb.services import copies, crossref, datacite, pubmed, semanticscholar
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.http.lookup import Answers
from refkeeper_nb.text import identifiers
from refkeeper_nb.text.markup import fold

T = TypeVar("T")

DESCRIBING_SECONDS = 3  # that a slow registry may hold up a paper which arXiv would give at once


@dataclass(frozen=True)
class Source:
    link: str
    kind: Literal["latexml", "jats", "pdf"] = "pdf"  # in place of a PDF there may be a landing page that names it
    name: str = ""
    is_preprint: bool = False  # it stands in for the published work

    @property
    def may_stray(self) -> bool:
        """Whether it may hold another document. arXiv answers an id with that paper, whose title may have changed."""
        return self.is_preprint or not identifiers.arxiv(self.link)


@dataclass
class Finder:
    client: Client
    wanted: Wanted
    records: list[Record] = field(default_factory=list)  # what the registries have said so far
    published_updates: list[Update] = field(default_factory=list)  # against the published version of a preprint
    failures: list[str] = field(default_factory=list)
    _describing: asyncio.Task[None] | None = None

    async def sources(self) -> AsyncIterator[Source]:
        if self.wanted.scheme == "arxiv":
            self._describing = asyncio.create_task(self._describe(identifiers.arxiv(self.wanted.value)))
            for source in _on_arxiv(self.wanted.value):
                yield source
            return
        work = await self._work()
        self.records.append(work)
        if work.arxiv and work.is_preprint:
            self._describing = asyncio.create_task(self._describe(work.arxiv))
            for source in _on_arxiv(work.arxiv):
                yield source
            return
        for source in await self._published(work):
            if source.link and not identifiers.arxiv(source.link):
                yield source
        for source in _on_arxiv(await self._arxiv_id(), is_preprint=True):
            yield source
        if work.doi:
            found = await self._ask(_one(semanticscholar.by_ids(self.client, [f"DOI:{work.doi}"])))
            if found and found.pdf_url:
                yield Source(found.pdf_url)
            for source in _on_arxiv(found.arxiv if found else "", is_preprint=True):
                yield source

    async def described(self) -> None:
        """Waits for what the registries say of a preprint. They are asked while arXiv sends it."""
        if self._describing:
            await self._describing

    def close(self) -> None:
        if self._describing:
            self._describing.cancel()

    async def _describe(self, arxiv: str) -> None:
        with suppress(ServiceError, TimeoutError):
            async with asyncio.timeout(DESCRIBING_SECONDS):
                if preprint := await _one(datacite.by_arxiv(self.client, [arxiv])):
                    self.records.append(preprint)
                    if preprint.published_doi and (work := await crossref.by_doi(self.client, preprint.published_doi)):
                        self.published_updates = work.updates

    async def _work(self) -> Record:
        scheme, value = self.wanted.scheme, self.wanted.value
        if scheme == "pmid":
            found = await self._ask(_one(pubmed.by_pmids(self.client, [value])))
            if not found and (indexed := await self._ask(copies.open_copies(self.client, "", value))):
                found = indexed.record
        elif scheme == "s2":
            found = await self._ask(_one(semanticscholar.by_ids(self.client, [value])))
        else:
            return self.wanted.record or Record(doi=value)
        if found:
            return found
        if self.failures:
            raise ServiceError(f"{self.wanted} could not be looked up. {self.failures[0]}")
        raise UsageError(f"{'PubMed' if scheme == 'pmid' else 'Semantic Scholar'} has no {self.wanted}: check the id")

    async def _published(self, work: Record) -> list[Source]:
        client, doi, pmid = self.client, work.doi, work.pmid
        if not (doi or pmid):
            return [Source(work.pdf_url), Source(work.url if self.wanted.record else "")]
        registered, indexed, preprint, xml = await asyncio.gather(
            self._ask(crossref.by_doi(client, doi)) if doi else asyncio.sleep(0),
            self._ask(copies.open_copies(client, doi, pmid)),
            self._ask(copies.preprint_pdf(client, doi)),
            self._ask(copies.europepmc_xml(client, doi, pmid)),
        )
        self.records += [registered] if registered else []
        self.records += [indexed.record] if indexed else []
        links = [preprint or "", *(indexed.links if indexed else ()), *(record.pdf_url for record in self.records)]
        links += [Wanted("doi", doi).landing_page, copies.publisher_pdf(doi)] if doi else []
        return [Source(xml or "", "jats", "Europe PMC"), *map(Source, links)]

    async def _arxiv_id(self) -> str:
        """Of the preprint: one that a record names, else the one with the same title and first author."""
        if named := next((record.arxiv for record in self.records if record.arxiv), ""):
            return named
        work = next((record for record in self.records if record.title and record.author), None)
        if work is None:
            return ""
        hits = await self._ask(_one(datacite.by_titles(self.client, [work.title])))
        return (
            next(
                (hit.arxiv for hit in hits.records if _title_and_first_author(hit) == _title_and_first_author(work)), ""
            )
            if hits
            else ""
        )

    async def _ask(self, question: Awaitable[T]) -> T | None:
        try:
            return await question
        except ServiceError as error:
            self.failures.append(str(error))
            return None


def _on_arxiv(name: str, *, is_preprint: bool = False) -> Iterator[Source]:
    if not identifiers.arxiv(name):
        return
    yield Source(f"https://arxiv.org/html/{name}", "latexml", "arXiv's HTML", is_preprint)
    if not re.search(r"v[0-9]+$", name):  # ar5iv holds one version, whichever is asked for
        yield Source(f"https://ar5iv.labs.arxiv.org/html/{name}", "latexml", "ar5iv", is_preprint)
    yield Source(f"https://arxiv.org/pdf/{name}", "pdf", "arXiv's PDF", is_preprint)


def _title_and_first_author(record: Record) -> tuple[str, list[str]]:
    return fold(record.title), [fold(name.surname) for name in record.author[:1]]


async def _one(question: Awaitable[Answers[T]]) -> T:
    (answer,) = (await question).values()
    if isinstance(answer, ServiceError):
        raise answer
    return answer
