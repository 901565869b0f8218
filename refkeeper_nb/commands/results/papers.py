"""Results that list works which were found, not cited, and their authors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field
from typing import TYPE_CHECKING, Any

import msgspec

from refkeeper_nb.commands.results import Result, count, some
from refkeeper_nb.commands.results.entries import EntriesResult, byline, record_row
from refkeeper_nb.records import Entry, Record
from refkeeper_nb.text.markup import plain
from refkeeper_nb.view import Cell, View

if TYPE_CHECKING:
    from refkeeper_nb.research.search.works import Found
    from refkeeper_nb.services.pages import Author, Page

_EXCERPT = 240


class PapersResult(Result):
    """Works as a source describes them. They are checked only when they are saved."""

    records: list[Record] = field(default_factory=list)
    found_by: list[list[str]] = field(default_factory=list)  # for each record, if given: the sources that have it
    passages: list[list[str]] = field(default_factory=list)  # for each record, if given: text that matched or cites
    keys: list[str] = field(default_factory=list)  # for each record, if given: its key in the library, or ""
    offset: int = 0
    next_offset: int | None = None
    total: int | None = None
    failed: dict[str, str] = field(default_factory=dict)  # by source: why it gave no answer
    whole_abstracts: bool = False
    entries: list[Entry] = field(default_factory=list)  # what --save stored

    def view(self) -> View:
        if self.entries:
            return EntriesResult(summary=self.summary, entries=self.entries, notes=self.notes).view()
        rows = [(str(self.offset + at + 1), self.cell(at)) for at in range(len(self.records))]
        return View(self.summary, ("#", "Work"), rows, notes=self.notes)

    def cell(self, at: int) -> Cell:
        """How `records[at]` is shown."""
        record = self.records[at]
        cited = f"cited by {record.cited_by:,}" if record.cited_by else ""
        held = f"in your library as {self.keys[at]}" if self.keys and self.keys[at] else ""
        facts = [held, f"PMID:{record.pmid}" if record.pmid and not record.doi else "", cited, self._sources(at)]
        quotes = [f"“{passage}”" for passage in self._passages(at)[:3]]
        abstract = record.abstract if self.whole_abstracts else "" if quotes else _excerpt(record.abstract)
        details = [byline(record), " · ".join(filter(None, facts)), *quotes, abstract]
        alerts = sorted({update.kind.replace("_", " ").upper() for update in record.updates})
        return Cell(plain(record.title) or "(no title)", record.link, list(filter(None, details)), alerts)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                **record_row(record),
                "cited_by": record.cited_by,
                "found_by": self._sources(at),
                "retracted": any(update.kind == "retracted" for update in record.updates),
                "pdf_url": record.pdf_url,
                "abstract": record.abstract,
                "passages": "\n".join(self._passages(at)),
            }
            for at, record in enumerate(self.records)
        ]

    def _sources(self, at: int) -> str:
        return ", ".join(self.found_by[at]) if self.found_by else self.records[at].source

    def _passages(self, at: int) -> list[str]:
        return self.passages[at] if self.passages else []


class AuthorsResult(Result):
    authors: list[Author] = field(default_factory=list)
    next_offset: int | None = None

    def view(self) -> View:
        rows: list[Sequence[str | Cell]] = [
            (
                author.id,
                Cell(author.name, author.url, author.affiliations),
                *(
                    "" if figure is None else f"{figure:,}"
                    for figure in (author.papers, author.cited_by, author.h_index)
                ),
            )
            for author in self.authors
        ]
        return View(self.summary, ("Id", "Author", "Works", "Cited by", "h-index"), rows, notes=self.notes)

    def rows(self) -> list[dict[str, Any]]:
        return [msgspec.structs.asdict(each) | {"affiliations": "; ".join(each.affiliations)} for each in self.authors]


def papers_result(found: Found, what: str, limit: int, offset: int, also: str = "") -> PapersResult:
    """`what` completes the summary: "10 works for “protein folding”". The next page needs the options `also`."""
    number = count(len(found.works), "work") if found.works else "No more works" if offset else "No works"
    of_total = f" of {found.total:,}" if found.works and (found.total or 0) > len(found.works) else ""
    notes = [*failure_notes(found.failed), *found.notes]
    if found.more:
        notes.append(f"More: --offset={offset + limit}{also}.")
    return PapersResult(
        summary=f"{number}{of_total} {what} ({', '.join(found.answered)}).",
        notes=notes,
        records=found.records,
        found_by=[list(work.ranks) for work in found.works],
        passages=[work.passages for work in found.works],
        offset=offset,
        next_offset=offset + limit if found.more else None,
        total=found.total,
        failed=found.failed,
    )


def details_result(found: Found) -> PapersResult:
    result = papers_result(found, "", 0, 0)
    result.summary = f"Found {len(found.works):,} of {count(len(found.works) + len(found.missing), 'work')}."
    result.whole_abstracts = True
    if found.missing:
        label = "Not found by the sources that answered" if found.failed else "Not found"
        result.notes.insert(0, f"{label}: {some(found.missing)}.")
    return result


def authors_result(
    source: str, page: Page[Author], failed: dict[str, str], what: str, limit: int, offset: int
) -> AuthorsResult:
    notes = failure_notes(failed)
    if page.items:
        notes.append("`author ID --papers` lists an author's works.")
    if page.more:
        notes.append(f"More: --offset={offset + limit}.")
    return AuthorsResult(
        summary=f"{count(len(page.items), 'author') if page.items else 'No authors'} {what} ({source}).",
        notes=notes,
        authors=page.items,
        next_offset=offset + limit if page.more else None,
    )


def known_authors_result(authors: list[Author], ids: Sequence[str]) -> AuthorsResult:
    unknown = [each for each in ids if each not in {author.id for author in authors}]
    notes = [f"Not found: {some(unknown)}."] if unknown else []
    return AuthorsResult(summary=f"Found {len(authors)} of {count(len(ids), 'author')}.", notes=notes, authors=authors)


def failure_notes(failed: dict[str, str]) -> list[str]:
    """One line for each cause, which names the sources that it silenced."""
    causes = {why: [source for source in failed if failed[source] == why] for why in failed.values()}
    return [why if why.startswith(", ".join(names)) else f"{', '.join(names)}: {why}" for why, names in causes.items()]


def _excerpt(abstract: str) -> str:
    return abstract if len(abstract) <= _EXCERPT else abstract[:_EXCERPT].rsplit(" ", 1)[0] + " …"
