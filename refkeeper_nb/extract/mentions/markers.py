"""Places where the text refers to a work by author, number, key or title."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from refkeeper_nb.extract import words
from refkeeper_nb.extract.mentions.linking import Handle
from refkeeper_nb.extract.passage import Passage
from refkeeper_nb.extract.words import long_pattern
from refkeeper_nb.text.markup import fold
from refkeeper_nb.text.scripts import has_cjk

_NUMBERS = r"[1-9]\d{0,2}(?: ?[,;-] ?[1-9]\d{0,2}){0,20}"
_LABEL = re.compile(rf"\[(?:(?P<numbers>{_NUMBERS})|(?P<name>\^[\w-]{{1,40}}|[A-Za-z][\w+:-]{{1,30}}))\]")
_KEY = long_pattern(
    r"""\\[a-z]{0,5}cite[a-z]{0,6}\*?(?:\[[^\]]{0,60}\]){0,2}\{(?P<keys>[^{}]{1,400})\}
    |\{cite(?::[pt])?\}(?P<role>[\w:,-]{1,200})|@(?<![\w.]@)(?P<key>\w[\w:-]{1,60})"""
)


class Marker(NamedTuple):
    start: int
    end: int
    name: Handle
    sure: bool  # it can be nothing but a mention of a work


def find_mentions(passage: Passage) -> Iterator[Marker]:
    """Those outside code, formulas and the citations themselves."""
    spans = passage.styled.spans
    code = {at for span in spans if span.kind in ("code", "math") for at in range(span.start, span.end)}
    for find in (_by_author, _by_label, _by_key, _by_title):
        yield from (found for found in find(passage) if found.start not in code and passage.is_free(*found[:2]))


def _by_author(passage: Passage) -> Iterator[Marker]:
    styled = passage.styled
    for named in passage.author_years:
        enclosed = styled.peek(named.start - 1, 1) == "(" and styled.peek(named.end, 1) == ")"
        name = Handle.of_author(named.surname, named.year, named.letter)
        yield Marker(named.start - enclosed, named.end + enclosed, name, named.sure)


def _by_label(passage: Passage) -> Iterator[Marker]:
    shape = passage.styled.shape
    for match in _LABEL.finditer(shape):
        before = shape[max(0, match.start() - 2) : match.start()]
        if before in (". ", ": ", "\x00 ") and not passage.is_free(match.end() + 1, match.end() + 2):
            continue  # the label of a reference in a run of them
        labels = _expand(match["numbers"]) if match["numbers"] else [match["name"]]
        may_index = re.search(r"[\w\])]$", before, re.ASCII)
        sure = labels[0][0] == "^" or (not may_index and len(labels) == 1 and len(labels[0]) < 3 and not match["name"])
        yield from (Marker(*match.span(), Handle("label", label), sure) for label in labels)


def _by_key(passage: Passage) -> Iterator[Marker]:
    r"""TeX's \cite{key}, MyST's {cite}`key` and Quarto's @key."""
    for match in _KEY.finditer(passage.styled.shape):
        for key in (match["keys"] or match["role"] or match["key"].rstrip(":-")).split(","):
            sure = not match["key"] or (passage.styled.peek(match.start() - 1, 1) == "[" and not key.isalpha())
            yield Marker(*match.span(), Handle("key", key.strip()), sure)


def _by_title(passage: Passage) -> Iterator[Marker]:
    for span in passage.styled.spans:
        if span.kind in ("quote", "italic", "bold") and span.end - span.start < 300:
            text = passage.styled.text[span.start : span.end]
            is_long = span.kind != "bold" and words.length(text) > 4 and not has_cjk(text)
            sure = passage.scholarly and is_long and words.is_capitalised(text) and not words.names_venue(text)
            yield Marker(span.start, span.end, Handle("title", fold(text)), sure)


def _expand(numbers: str) -> list[str]:
    labels: list[str] = []
    for part in re.split("[,;]", numbers):
        bounds = [int(bound) for bound in part.split("-")]
        labels += map(str, range(bounds[0], bounds[-1] + 1) if 0 <= bounds[-1] - bounds[0] <= 30 else bounds)
    return labels
