"""A stretch of source text as its bare letters and digits, each of which knows its offset.

What was read from a text has lost its markup, line breaks and escapes, but not its letters. By them it is found again.
"""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from refkeeper_nb.text.markup import fold, from_tex
from refkeeper_nb.text.scripts import has_cjk

# A letter may be a TeX command or an entity. Braces and invisible characters do not part a word; all else does.
_LETTERS = r"(?P<word>[A-Za-z0-9]+|[^\W_])|(?P<joiner>[{}\u00ad\u0300-\u036f])|(?P<entity>\\?&\\?#?\w{2,8};)"
_TEXT = re.compile(
    r"\]\((?:[^\s()]|\([^\s()]*\))*(?: \"[^\"\n]*\")?\)|</?[A-Za-z]\w*(?:\s[\w-]+=[^<>]*| ?/)?>|\x1b\[[\d;]*m"
    r"|\\(?:bibinfo|bibfield|href)\s*\{[^{}]*\}"
    r"|(?P<tex>\\(?:[`'^~=.\"]|[bcdHkruv](?![A-Za-z])) ?(?:\{\\?[A-Za-z]\}|\\[ij]\b ?|[A-Za-z])|\\[A-Za-z]+)"
    rf"|{_LETTERS}"
)
_ADDRESSES = re.compile(rf"(?P<percent>%[0-9A-Fa-f]{{2}})|\\[A-Za-z]+|{_LETTERS}")
_GROUP = re.compile(r"(?<!\\)(?:(?P<opens>\{|<\w+>)|\}|</\w+>)")
_SEED = 6  # letters in a row at which two texts are taken to agree again
_STRIDE = 40  # seeds that are tried at a time
_LONGEST_GAP = 5000  # of letters that were not read, such as a comment or a chat product's marker


class Range(NamedTuple):
    start: int
    end: int

    def overlaps(self, other: "Range") -> bool:
        return self.start < other.end and other.start < self.end


class Letters:
    def __init__(self, text: str, within: Range | None = None, *, addresses: bool = False) -> None:
        """With `addresses`, what a link hides from its reader counts too."""
        self._text, self._within, self._addresses = text, within or Range(0, len(text)), addresses
        self.starts: list[int] = []
        self.ends: list[int] = []
        self._joined: set[int] = set()  # the letters that go on a word
        pieces, last_end = [], -1
        for token in (_ADDRESSES if addresses else _TEXT).finditer(text, *self._within):
            piece, (start, end) = _letters_of(token), token.span()
            if piece and start == last_end:
                self._joined.add(len(self.starts))
            if token.lastgroup == "word" and len(piece) == end - start:
                self._joined.update(range(len(self.starts) + 1, len(self.starts) + len(piece)))
                self.starts += range(start, end)
                self.ends += range(start + 1, end + 1)
            else:
                self.starts += [start] * len(piece)
                self.ends += [end] * len(piece)
            if piece or (token.lastgroup == "joiner" and start == last_end):
                last_end = end
                if token[0] not in "{}":
                    self.ends[-1] = end
            pieces.append(piece)
        self.letters = "".join(pieces)

    def count_before(self, offset: int) -> int:
        return bisect_left(self.starts, offset)

    def find(self, value: str) -> Iterator[Range]:
        """Wherever the value stands as whole words."""
        wanted = Letters(value, addresses=self._addresses).letters
        at = self.letters.find(wanted) if wanted else -1
        while at >= 0:
            if self._is_edge(at) and self._is_edge(at + len(wanted)):
                yield self.range(at, at + len(wanted), value)
            at = self.letters.find(wanted, at + 1)

    def range(self, first: int, last: int, value: str) -> Range:
        """Of these letters, with the punctuation at either end of the value that they spell, and whole groups."""
        text, start, end = self._text, self.starts[first], self.ends[last - 1]
        for mark in reversed(re.split(r"[^\W_]", value, maxsplit=1)[0]):
            start -= len(_behind(rf"{re.escape(mark)}[\\{{}}*_]*", text, start, self._within.start))
        for mark in re.split(r"[^\W_]", value)[-1].replace(" ", ""):
            if ahead := re.compile(rf"[\s\\{{}}*_]*{re.escape(mark)}").match(text, end, self._within.end):
                end = ahead.end()
        depth = lowest = 0
        for group in _GROUP.finditer(text, start, end):
            depth += 1 if group["opens"] else -1
            lowest = min(lowest, depth)
        for _ in range(-lowest):
            start -= len(_behind(r"(?:\\[A-Za-z]+ ?)?\{(?:\\[a-z]+ )?|<\w+>", text, start, self._within.start))
        for _ in range(depth - lowest):
            end = closer.end() if (closer := _GROUP.match(text, end)) else end
        if len(stars := re.findall(r"\*+", text[start:end])) % 2:  # emphasis that reaches one end of the value
            if text.startswith(stars[-1], end):
                end += len(stars[-1])
            elif text.endswith(stars[0], 0, start):
                start -= len(stars[0])
        return Range(start, end)

    def _is_edge(self, at: int) -> bool:
        """A year may have a letter after it, and Chinese has no spaces."""
        if at not in self._joined:
            return True
        pair = self.letters[at - 1 : at + 1]
        return pair[0].isdigit() != pair[1].isdigit() or has_cjk(pair)


def common_runs(read: str, written: str) -> Iterator[tuple[int, int, int]]:
    """Where the letters agree: the start in each, and the length. Unlike difflib, this takes linear time."""
    if (at := written.find(read)) >= 0:
        yield 0, at, len(read)
        return
    here = there = 0
    while here < len(read):
        seeds = ((at, read[at : at + _SEED]) for at in range(here, min(here + _STRIDE, len(read))))
        found = [
            (at, written.find(seed, there, there + _LONGEST_GAP))
            for at, seed in seeds
            if len(seed) == _SEED or at == here
        ]
        if not (found := [pair for pair in found if pair[1] >= 0]):
            here += _STRIDE
            continue
        here, there = start = min(found, key=sum)
        while here < len(read) and read[here] == written[there : there + 1]:
            here, there = here + 1, there + 1
        yield *start, here - start[0]


def _behind(pattern: str, text: str, end: int, limit: int) -> str:
    match = re.compile(rf"(?:{pattern})\Z").search(text, max(limit, end - 20), end)
    return match[0] if match else ""


def _letters_of(token: re.Match[str]) -> str:
    text = token[0]
    match token.lastgroup:
        case "word" if text.isascii():
            return text.lower()
        case "tex":
            text = from_tex(text + "{}")
        case "entity":
            text = html.unescape(text.replace("\\", ""))
        case "percent":
            text = unquote(text)
        case None | "joiner":
            return ""
    return fold(text).replace(" ", "")
