"""Results that list authors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import msgspec

from refkeeper_nb.commands.results import Result, count, some
from refkeeper_nb.commands.results.papers import failure_notes
from refkeeper_nb.view import Cell, View

if TYPE_CHECKING:
    from refkeeper_nb.services.pages import Author, Page


@dataclass(kw_only=True, repr=False)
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
