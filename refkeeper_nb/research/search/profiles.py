"""Authors by name or id, and their works. Semantic Scholar's ids are numbers, and OpenAlex's start with an A."""

import re
from collections.abc import Sequence
from functools import partial

from refkeeper_nb.research.search.graph import first_answer
from refkeeper_nb.research.search.works import SOURCES, Found
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.openalex import discovery as openalex
from refkeeper_nb.services.pages import Author, Page
from refkeeper_nb.services.semanticscholar import discovery as semanticscholar
from refkeeper_nb.text.markup import fold
from refkeeper_nb.text.names import parse_name

_NAMESAKES = 10
_ID = re.compile(r"(?:https?://(?:www\.)?(?:semanticscholar\.org/author/(?:[^/]+/)?|openalex\.org/))?(A?[0-9]{1,15})/?")


def read_ids(text: str) -> list[str]:
    """The ids in a text that holds nothing else."""
    matches = [_ID.fullmatch(word) for word in text.replace(",", " ").split()]
    return list(dict.fromkeys(match[1] for match in matches if match)) if all(matches) else []


async def by_name(
    client: Client, name: str, source: str, limit: int, offset: int
) -> tuple[str, Page[Author], dict[str, str]]:
    calls = {
        "semantic": partial(semanticscholar.search_authors, client, name, offset, limit),
        "openalex": partial(openalex.search_authors, client, name, offset, limit),
    }
    return await first_answer(client, {source: calls[source]} if source else calls)


async def by_ids(client: Client, ids: Sequence[str]) -> list[Author]:
    """Those that are known, in the order given."""
    found: list[Author] = []
    if numbers := [each for each in ids if each.isdigit()]:
        found += await semanticscholar.authors_by_ids(client, numbers)
    found += await openalex.authors_by_ids(client, [each for each in ids if not each.isdigit()])
    known = {author.id: author for author in found}
    return [known[each] for each in ids if each in known]


async def papers(client: Client, author: str, limit: int, offset: int) -> Found:
    if author.isdigit():
        return Found.of(SOURCES["semantic"][0], await semanticscholar.papers_of(client, author, offset, limit), {})
    return Found.of(SOURCES["openalex"][0], await openalex.papers_of(client, author, offset, limit), {})


async def papers_by_name(client: Client, name: str, source: str, limit: int, offset: int) -> tuple[str, Found]:
    """Whose works these are, and the works. Names are shared, and profiles split: the most cited one is taken."""
    asked, page, failed = await by_name(client, name, source, _NAMESAKES, 0)
    surname = fold(parse_name(name).surname).split()
    namesakes = [author for author in page.items if author.id and set(surname) <= set(fold(author.name).split())]
    if not namesakes:
        return f"“{name}”", Found(answered=[asked], failed=failed)
    chosen = max(namesakes, key=lambda author: author.cited_by or 0)
    found = await papers(client, chosen.id, limit, offset)
    found.failed = failed
    if len(namesakes) > 1:
        found.notes.append("Other profiles have this name: leave out --papers to see their ids.")
    return ", ".join([chosen.name, *chosen.affiliations[:1], f"id {chosen.id}"]), found
