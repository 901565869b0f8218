"""Joining the citations of one work."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice

from msgspec.structs import replace

from refkeeper_nb.records import Citation, Name
from refkeeper_nb.text import identifiers
from refkeeper_nb.text.markup import fold

_PLACE = ("text", "formal", "source", "cell", "line")
_MAX_RIVALS = 20  # works of one title or identifier that a citation is compared with, which keeps the time linear
_PEOPLE = ("authors", "first_author", "et_al")
_FILLED = [name for name in Citation.__struct_fields__ if name not in (*_PLACE, *_PEOPLE, "mentions")]


def merge(citations: Sequence[Citation]) -> list[Citation]:
    """One citation per work, in order of first appearance, with the mentions of all.

    Citations that contradict each other stay apart, so that a wrong one cannot hide behind a right one.
    """
    works: dict[int, list[Citation]] = defaultdict(list)
    for citation, work in zip(citations, group(citations), strict=True):
        works[work].append(citation)
    return [
        replace(reduce(_join, same), mentions=list(dict.fromkeys(m for citation in same for m in citation.mentions)))
        for same in works.values()
    ]


def group(citations: Sequence[Citation]) -> list[int]:
    """For each citation, the number of its work."""
    works: list[_Work] = []
    known: dict[tuple[str, str], dict[int, None]] = defaultdict(dict)
    numbers = []
    for citation in citations:
        own = _Work(_claims(citation), citation.authors)
        handles = _handles(own.claims)
        candidates = sorted({number for handle in handles for number in islice(reversed(known[handle]), _MAX_RIVALS)})
        agreeing = [number for number in candidates if works[number].agrees(own)]
        if not agreeing:
            works.append(own)
        number, *others = agreeing or [len(works) - 1]
        works[number].absorb(own)
        for other in others:  # this citation shows that a title and an identifier, cited apart, are one work
            if works[number].agrees(works[other]):
                works[number].absorb(works[other])
                works[other].joined = number
        for handle in _handles(works[number].claims):
            known[handle][number] = None
        numbers.append(number)
    return [_final(works, number) for number in numbers]


@dataclass
class _Work:
    claims: dict[str, str]
    authors: list[Name]
    joined: int | None = None

    def agrees(self, other: "_Work") -> bool:
        return (
            self.joined is None
            and all(self.claims[name] == other.claims[name] for name in self.claims.keys() & other.claims.keys())
            and all(fold(a.surname) == fold(b.surname) for a, b in zip(self.authors, other.authors, strict=False))
        )

    def absorb(self, other: "_Work") -> None:
        self.claims |= other.claims
        self.authors = max(self.authors, other.authors, key=len)


def _final(works: list[_Work], number: int) -> int:
    while (joined := works[number].joined) is not None:
        number = joined
    return number


def _claims(citation: Citation) -> dict[str, str]:
    """What a citation asserts, in comparable form."""
    claims = {
        "doi": "" if identifiers.arxiv(citation.doi) else citation.doi,
        "arxiv": citation.arxiv or identifiers.arxiv(citation.doi),
        "isbn": identifiers.isbn13(citation.isbn),
        "pmid": citation.pmid,
        "report": fold(citation.report),
        "title": fold(citation.title).replace(" ", ""),
        "author": fold(citation.first_author),
        "year": str(citation.year or ""),
        "venue": "" if citation.venue == "arXiv" else fold(citation.venue),
        "volume": citation.volume,
        "page": fold(citation.pages).partition(" ")[0],
    }
    return {name: value for name, value in claims.items() if value}


def _handles(claims: dict[str, str]) -> list[tuple[str, str]]:
    """The claims that are enough to name a work."""
    handles: list[tuple[str, str]] = [
        (name, claims[name]) for name in ("doi", "arxiv", "isbn", "pmid", "report", "title") if name in claims
    ]
    if {"author", "volume", "page"} <= claims.keys():
        handles.append(("place", f"{claims['author']} {claims['volume']} {claims['page']}"))
    return handles


def _join(first: Citation, second: Citation) -> Citation:
    """The fuller of the two, with its gaps filled from the other."""
    fuller, other = (second, first) if len(_claims(second)) > len(_claims(first)) else (first, second)
    gaps = {name: getattr(other, name) for name in _FILLED if not getattr(fuller, name)}
    if len(other.authors) > len(fuller.authors):
        gaps |= {name: getattr(other, name) for name in _PEOPLE}
    return replace(fuller, **gaps)
