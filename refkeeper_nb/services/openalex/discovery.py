"""OpenAlex's search (ten credits a page), and its citation graph and author profiles (one credit a page)."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from refkeeper_nb.errors import ServiceError
from refkeeper_nb.records import Record
from refkeeper_nb.services import fields, rows
from refkeeper_nb.services.fields import dig, items, text
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.openalex import METERED, NAME, PAGE, SELECT, SERVICE, URL, read_list, to_record
from refkeeper_nb.services.pages import Author, Page, Query, first, remembered

if TYPE_CHECKING:
    from httpx import Response

T = TypeVar("T")

AUTHORS = "https://api.openalex.org/authors"
AUTHOR_SELECT = "id,display_name,last_known_institutions,works_count,cited_by_count,summary_stats"
LINKS = {"citations": "cites", "references": "cited_by", "related": "related_to"}

_ORDERS = {"date": "publication_date:desc", "citations": "cited_by_count:desc"}


async def search(client: Client, query: Query, count: int) -> Page[Record]:
    filters = ["publication_year:{}-{}".format(*query.years)] if query.has_years else []
    params = {"select": SELECT}
    if query.sort in _ORDERS:
        # `search` reads full texts too, where any famous or new paper may mention the words in passing.
        filters.append(f"title_and_abstract.search:{query.expression}")
        params["sort"] = _ORDERS[query.sort]
    else:
        params["search"] = query.expression
    if filters:
        params["filter"] = ",".join(filters)
    return await _list(client, URL, params, Page[Record], to_record, 0, count)


async def linked(client: Client, work: str, link: str, offset: int, limit: int) -> Page[Record]:
    """`work` is "doi:..." or "pmid:...", and `link` one of LINKS."""
    own_id, _ = await _work(client, work)
    return await _works(client, f"{LINKS[link]}:{own_id}", offset, limit)


async def authors_of(client: Client, work: str, offset: int, limit: int) -> Page[Author]:
    _, authors = await _work(client, work)
    return Page(authors[offset : offset + limit], offset + limit < len(authors), len(authors))


async def search_authors(client: Client, name: str, offset: int, limit: int) -> Page[Author]:
    params = {"search": Query(name).words, "select": AUTHOR_SELECT}
    return await _list(client, AUTHORS, params, Page[Author], to_author, offset, limit)


async def authors_by_ids(client: Client, ids: Sequence[str]) -> list[Author]:
    found: list[Author] = []
    for start in range(0, len(ids), PAGE):
        params = {"filter": "openalex:" + "|".join(ids[start : start + PAGE]), "select": AUTHOR_SELECT}
        found += (await _list(client, AUTHORS, params, Page[Author], to_author, 0, PAGE)).items
    return found


async def papers_of(client: Client, author: str, offset: int, limit: int) -> Page[Record]:
    return await _works(client, f"author.id:{author}", offset, limit)


def to_author(author: dict[str, Any]) -> Author:
    return Author(
        id=fields.raw(author.get("id")).rpartition("/")[2],
        name=text(author["display_name"]),
        affiliations=[text(dig(place, "display_name")) for place in items(author.get("last_known_institutions"))],
        papers=fields.count(author.get("works_count")),
        cited_by=fields.count(author.get("cited_by_count")),
        h_index=fields.count(dig(author, "summary_stats", "h_index")),
        url=fields.raw(author.get("id")),
        source=NAME,
    )


def _credited(authorship: dict[str, Any]) -> Author:
    name = dig(authorship, "author", "display_name") or authorship.get("raw_author_name")
    places = authorship.get("institutions")
    return to_author({"id": dig(authorship, "author", "id"), "display_name": name, "last_known_institutions": places})


async def _work(client: Client, work: str) -> tuple[str, list[Author]]:
    """OpenAlex's own id of a work, and its authors. This is free."""

    def read(response: Response) -> tuple[str, list[Author]]:
        if response.status_code == 404:
            raise ServiceError(f"{NAME} does not know {work}.")
        reply = response.json()
        return reply["id"].rpartition("/")[2], list(map(_credited, items(reply.get("authorships"))))

    async def ask() -> tuple[str, list[Author]]:
        scheme, _, value = work.partition(":")
        url = f"{URL}/{scheme}:{fields.doi_path(value)}"
        return await client.fetch(SERVICE, url, read, params={"select": "id,authorships"}, accept=(200, 404))

    return await remembered(client, (NAME, work), tuple[str, list[Author]], ask)


async def _works(client: Client, condition: str, offset: int, limit: int) -> Page[Record]:
    params = {"filter": condition, "sort": _ORDERS["citations"], "select": SELECT}
    return await _list(client, URL, params, Page[Record], to_record, offset, limit)


async def _list(
    client: Client,
    url: str,
    params: Mapping[str, str],
    shape: type[Page[T]],
    convert: Callable[[Any], T],
    offset: int,
    limit: int,
) -> Page[T]:
    """Pages have numbers here, so the stretch is cut from those that cover it."""
    size = min(offset + limit, PAGE)
    skipped, inside = divmod(offset, size)

    async def get(start: int, size: int) -> Page[T]:
        number = skipped + start // size + 1
        paged = {**params, "per_page": size, "page": number}

        def read(response: Response) -> Page[T]:
            reply = read_list(response)
            total = reply["meta"]["count"]
            return Page(rows.readable(convert, reply["results"]), number * size < total, total)

        return await remembered(client, (url, paged), shape, lambda: client.fetch(METERED, url, read, params=paged))

    page = await first(inside + limit, size, get)
    return Page(page.items[inside : inside + limit], page.more or len(page.items) > inside + limit, page.total)
