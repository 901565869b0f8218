"""Joining the citations of one work."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from refkeeper_nb.records import Citation
from refkeeper_nb.text import identifiers
from refkeeper_nb.text.markup import fold

_PLACE = ("text", "formal", "source", "cell", "line")
_PEOPLE = ("authors", "first_author", "et_al")
_FILLED = [name for name in Citation.__struct_fields__ if name not in (*_PLACE, *_PEOPLE, "mentions")]


def merge(citations: Sequence[Citation]) -> list[Citation]:
    """One citation per work, in order of first appearance, with the mentions of all.

    Citations that contradict each other stay apart, so that a wrong one cannot hide behind a right one.
    """
    works: list[Citation] = []
    known: dict[tuple[str, str], list[int]] = defaultdict(list)
    for citation in citations:
        claims = _claims(citation)
        candidates = sorted({index for handle in _handles(claims) for index in known[handle]})
        index = next((index for index in candidates if _agree(works[index], citation)), len(works))
        if index == len(works):
            works.append(citation)
        else:
            works[index] = _join(works[index], citation)
        for handle in _handles(claims):
            if index not in known[handle]:
                known[handle].append(index)
    return works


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
        "venue": fold(citation.venue),
        "volume": citation.volume,
        "page": fold(citation.pages).partition(" ")[0],
    }
    return {name: value for name, value in claims.items() if value}


def _handles(claims: dict[str, str]) -> list[tuple[str, str]]:
    """The claims that are enough to name a work."""
    handles = [(name, claims[name]) for name in ("doi", "arxiv", "isbn", "pmid", "report", "title") if name in claims]
    if {"author", "volume", "page"} <= claims.keys():
        handles.append(("place", f"{claims['author']} {claims['volume']} {claims['page']}"))
    return handles


def _agree(one: Citation, other: Citation) -> bool:
    ours, theirs = _claims(one), _claims(other)
    return all(ours[name] == theirs[name] for name in ours.keys() & theirs.keys()) and all(
        fold(a.surname) == fold(b.surname) for a, b in zip(one.authors, other.authors, strict=False)
    )


def _join(first: Citation, second: Citation) -> Citation:
    """The fuller of the two, with its gaps filled from the other."""
    fuller, other = (second, first) if len(_claims(second)) > len(_claims(first)) else (first, second)
    gaps = {name: getattr(other, name) for name in _FILLED if not getattr(fuller, name)}
    if len(other.authors) > len(fuller.authors):
        gaps |= {name: getattr(other, name) for name in _PEOPLE}
    return replace(fuller, **gaps, mentions=list(dict.fromkeys(first.mentions + second.mentions)))
