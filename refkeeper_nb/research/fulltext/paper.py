"""A paper as text, its parts, and its place in the cache."""

import re
from contextlib import closing, suppress
from typing import NamedTuple

import msgspec

from refkeeper_nb.research.fulltext.wanted import Wanted
from refkeeper_nb.services.http.cache import Cache

LIFETIME = 30 * 86400  # by then there may be a new version, or a retraction

_KIND = "paper text"
_HEADING = re.compile(r"^(#{1,6}) (.+)", re.MULTILINE)
_BIBLIOGRAPHY = re.compile(r"(?i)[\d. ]*(?:references|bibliography|literature cited|works cited|参考文献)")
_LAST_HEADINGS = re.compile(r"^(?:#{1,6} .+\n\n)+\Z", re.MULTILINE)  # they go with the text that follows
_BREAKS = ("\n\n", "\n", ". ", "。", " ")


class Section(NamedTuple):
    title: str
    start: int
    end: int  # where the next heading of the same or a higher rank starts
    level: int

    @property
    def is_bibliography(self) -> bool:
        return bool(_BIBLIOGRAPHY.fullmatch(self.title))


class Paper(msgspec.Struct, kw_only=True):
    text: str  # headings start with "#", and formulas are TeX between dollar signs
    title: str = ""
    source: str  # "arXiv's HTML", "a PDF at example.org"
    structured: bool = False  # it came from markup, so its headings are known
    doubtful: bool = False  # it does not show the work's title
    notes: list[str] = []

    @property
    def sections(self) -> list[Section]:
        found = list(_HEADING.finditer(self.text)) if self.structured else []
        sections = []
        ends = [len(self.text)] * 7  # by level
        for heading in reversed(found):
            level = len(heading[1])
            sections.append(Section(heading[2], heading.start(), min(ends[: level + 1]), level))
            ends[level] = heading.start()
        return sections[::-1]

    @property
    def bibliography(self) -> Section | None:
        """In a PDF nothing tells where it ends, so there it takes in any appendices."""
        if self.structured:
            return next((section for section in self.sections if section.is_bibliography), None)
        lines = re.compile(r"^.{4,24}$", re.MULTILINE).finditer(self.text, len(self.text) // 4)
        found = [line for line in lines if _BIBLIOGRAPHY.fullmatch(line[0])]
        return Section(found[-1][0], found[-1].start(), len(self.text), 2) if found else None

    @property
    def without_bibliography(self) -> str:
        """Its references speak of other works."""
        listed = self.bibliography
        return self.text[: listed.start] + self.text[listed.end :] if listed else self.text


def cut(text: str, start: int, length: int) -> int:
    """Where a piece of at most `length` characters ends best: after a paragraph, else a line, sentence or word."""
    end = start + length
    if end >= len(text):
        return len(text)
    for mark in _BREAKS:
        if (at := text.rfind(mark, start + length // 2, end)) >= 0:
            headings = _LAST_HEADINGS.search(text, max(start + 1, at - 400), at + len(mark))
            return headings.start() if headings else at + len(mark)
    return end


def recall(wanted: Wanted) -> Paper | None:
    with closing(Cache()) as cache, suppress(msgspec.DecodeError, UnicodeError):
        return msgspec.msgpack.decode(cache.get(_KIND, _key(wanted)) or b"", type=Paper)
    return None


def remember(wanted: Wanted, paper: Paper) -> None:
    with closing(Cache()) as cache:
        cache.put(_KIND, [(_key(wanted), msgspec.msgpack.encode(paper), LIFETIME)])


def _key(wanted: Wanted) -> bytes:
    return f"{wanted.scheme}:{wanted.value}".encode(errors="backslashreplace")
