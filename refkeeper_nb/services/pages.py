"""What a search asks, and what it brings."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

import msgspec

from refkeeper_nb.records import Record
from refkeeper_nb.services import titles
from refkeeper_nb.services.http.client import Client
from refkeeper_nb.services.http.lookup import Lookup

T = TypeVar("T")

Sort = Literal["relevance", "date", "citations"]

_OPERATOR = re.compile(r"\b(?:AND|OR|NOT)\b")
_SYNTAX = re.compile(r"[\\,|?*!:;\[\]{}^~/+<>=&$#@%]|(?<!\w)-|-(?!\w)")


@dataclass(frozen=True)
class Query:
    text: str
    first_year: int | None = None
    last_year: int | None = None
    sort: Sort = "relevance"

    @property
    def words(self) -> str:
        """The text with nothing that any service reads as syntax."""
        return titles.phrase(self.text)

    @property
    def has_operators(self) -> bool:
        """The AND of a title in capitals is just a word."""
        return bool(_OPERATOR.search(self.text)) and not (self.text.isupper() and len(self.text.split()) > 5)

    @property
    def expression(self) -> str:
        """The text with only the syntax that services share: quotes, AND, OR, NOT, and brackets around these."""
        text = _SYNTAX.sub(" ", re.sub("[“”]", '"', self.text))
        if text.count('"') % 2:
            text = text.replace('"', " ")
        if not self.has_operators:
            text = re.sub("[()]", " ", text.lower())
        return " ".join(text.split())

    @property
    def has_years(self) -> bool:
        return bool(self.first_year or self.last_year)

    @property
    def years(self) -> tuple[int, int]:
        """Both ends, for services that take no open range."""
        return self.first_year or 1000, self.last_year or 2999

    def admits(self, record: Record) -> bool:
        first, last = self.years
        return not self.has_years or any(year and first <= year <= last for year in (record.year, *record.other_years))


class Author(msgspec.Struct, kw_only=True, omit_defaults=True):
    """A profile that a service has put together, which may mix namesakes or miss works."""

    id: str = ""
    name: str
    affiliations: list[str] = []
    papers: int | None = None
    cited_by: int | None = None
    h_index: int | None = None
    url: str = ""
    source: str = ""


class Page(msgspec.Struct, Generic[T]):
    """A stretch of a service's list."""

    items: list[T] = []
    more: bool = False  # the list goes on
    total: int | None = None
    passages: dict[int, list[str]] = {}  # by position in `items`: the text that matched, or that cites
    token: str = ""  # leads to the next stretch
    notes: list[str] = []


async def remembered(client: Client, question: object, shape: type[T], ask: Callable[[], Awaitable[T]]) -> T:
    """The answer, kept for a day, so that turning a page or running a notebook again asks for nothing twice."""

    async def answer(client: Client, keys: list[str]) -> dict[str, T]:
        return {keys[0]: await ask()}

    lookup: Lookup[str, T] = Lookup("discovery", shape, answer, is_hit=lambda key, answer: False)
    return await lookup.one(client, repr(question))


async def first(count: int, size: int, get: Callable[[int, int], Awaitable[Page[T]]]) -> Page[T]:
    """At least the first `count` items of a list, of which `get(start, size)` gives one page."""
    whole: Page[T] = Page()
    for start in range(0, count, size):
        page = await get(start, size)
        whole = Page(whole.items + page.items, page.more, page.total)
        if not page.more:
            break
    return whole
