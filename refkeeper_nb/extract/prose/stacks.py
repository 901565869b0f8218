"""Citations whose parts stand on lines of their own, as in an answer that was copied as plain text.

Such lines look like a wrapped paragraph. What tells them apart is that each is one whole part: a title, a credit
(authors, perhaps with a year and a venue) or a source.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise, takewhile

from refkeeper_nb.extract import words
from refkeeper_nb.extract.markup.blocks import Block, runs_on
from refkeeper_nb.extract.markup.styled import Styled, read_styled
from refkeeper_nb.extract.prose.adjacent_ids import only_points
from refkeeper_nb.extract.reference.bylines import read_credit
from refkeeper_nb.extract.reference.source import read_source
from refkeeper_nb.extract.reference.titles import looks_like_title
from refkeeper_nb.extract.words import INITIALLED, YEAR
from refkeeper_nb.records import Citation
from refkeeper_nb.text.identifiers import DOI_PREFIX
from refkeeper_nb.text.scripts import has_cjk

_MAX_LINE = 350
_ORNAMENT = re.compile("^[\\s\u2190-\u2bff\U0001f000-\U0001faff\ufe0f]+")
_INNER_STOP = re.compile(r"\.(?<!\b[A-Z]\.)(?<!\b(?:al|vs)\.)(?: ?[^\W\d]| [\"(*])|\[[A-Z]\]")
_AFTER_CREDIT = re.compile(rf"(?:{YEAR}\w?\)?|et al\.?)(?: ?-+ ?|: ?| (?=[A-Z\"]))")
_CREDIT_LAST = re.compile(rf"(?: -+ | by | \().*{YEAR}\)?$")
_ENDS_WITH_MARK = re.compile(r"[.,:?!。，：][*_\"”]*$")
_UNKNOWN_VENUE = re.compile(r"\)?(?:, ?| [·|-] )[^.,:]{2,40}\.?")
_DATED = re.compile(rf"(?:, ?|\(){YEAR}(?!-)|{_CREDIT_LAST.pattern}")
_FIGURES = re.compile(rf"{YEAR}|\d-\d")


@dataclass
class _Line:
    block: Block  # as it was cut, with any lines that seemed to be wrapped
    number: int
    markup: str

    def as_block(self, markup: str = "") -> Block:
        """The first line keeps the bullet or the label."""
        if self.number == self.block.line:
            return replace(self.block, markup=markup or self.markup)
        return Block(markup or self.markup, self.number, depth=max(self.block.depth, 1), is_code=self.block.is_code)

    @cached_property
    def styled(self) -> Styled:
        return read_styled(_ORNAMENT.sub("", self.markup).strip() if len(self.markup) < _MAX_LINE else "")

    @cached_property
    def is_one_phrase(self) -> bool:
        is_plain = len(self.markup) < _MAX_LINE and self.block.kind in ("text", "item") and not self.block.field
        return is_plain and not _INNER_STOP.search(self.markup) and not _INNER_STOP.search(self.styled.shape)

    @cached_property
    def is_title(self) -> bool:
        if not self.is_one_phrase or self.styled.shape.endswith(":") or INITIALLED.match(self.styled.shape):
            return False
        title = re.sub(rf" ?\({YEAR}\)$", "", self.styled.shape).strip('". ')
        if _FIGURES.search(title) and (_DATED.search(title) or self.is_headline or self.is_source):
            return False
        return looks_like_title(title, 2) and not (self.credit and (self.credit.year or self.credit.et_al))

    @cached_property
    def is_headline(self) -> bool:
        """As in "Schulman et al. (2015) - Trust Region Policy Optimization"."""
        joints = list(_AFTER_CREDIT.finditer(self.styled.shape, 0, 120)) if self.is_one_phrase else []
        for joint in joints[:2]:
            cited = Citation()
            end = read_credit(self.styled, 0, cited, bounded=joint.end())
            if cited.authors and joint.start() < end and looks_like_title(self.styled.shape[joint.end() :], 2):
                return not self.credit
        return False

    @cached_property
    def credit(self) -> Citation | None:
        cited, is_labelled = Citation(), self.block.field == "authors"
        if self.block.field and not is_labelled:
            return None
        rest = self.styled.shape[read_credit(self.styled, 0, cited, announced=is_labelled) :]
        is_sure = cited.year or cited.et_al or cited.authors[1:]
        is_whole = only_points(rest) or (cited.year and _UNKNOWN_VENUE.fullmatch(rest) and not words.lower_words(rest))
        return cited if cited.authors and (is_labelled or (is_sure and is_whole)) else None

    @cached_property
    def is_source(self) -> bool:
        if self.block.field:
            return self.block.field in ("source", "year", "link")
        if re.match(DOI_PREFIX, self.markup) or INITIALLED.match(self.styled.shape.removeprefix("J. ")):
            return False
        cited, shape = Citation(), self.styled.shape
        rest = shape[read_source(self.styled, 0, len(shape), cited, expects_venue=True) :]
        name = cited.venue or cited.publisher
        if words.length(self.styled.text.partition(name)[0] if name else shape) > 3:
            return False  # a whole reference, whose authors and title were passed over
        is_known = words.names_venue(cited.venue) or cited.publisher or words.may_name_journal(cited.venue)
        is_remark = not cited.year and has_cjk(shape) and shape.endswith(".")
        return bool(cited.year or cited.pages or is_known or self.styled.ids) and only_points(rest) and not is_remark


def unstack(blocks: Sequence[Block]) -> list[Block]:
    """Cuts the blocks anew around each stacked citation."""
    lines = [
        _Line(block, block.line + offset, markup)
        for block in blocks
        for offset, markup in enumerate([block.markup] if block.field else block.markup.split("\n"))
    ]
    recut: list[Block] = []
    index = done = 0
    credit_first = False
    while index < len(lines):
        run = _run(lines, index)
        stack, size, credit_first = _stack(run, credit_first) or ([], 0, credit_first)
        if stack:
            stack[0].depth = 0 if stack[0].depth == 1 else stack[0].depth
            recut += [*_as_cut(lines[done:index]), *stack]
            done = index + size
        index += size or 1
    return [*recut, *_as_cut(lines[done:])] if done else list(blocks)


def _as_cut(lines: list[_Line]) -> Iterator[Block]:
    for _, group in groupby(lines, key=lambda line: id(line.block)):
        first, *rest = group
        markup = "\n".join(line.markup for line in (first, *rest))
        yield first.block if markup == first.block.markup else first.as_block(markup)


def _run(lines: list[_Line], index: int) -> list[_Line]:
    """A line and those beneath it, up to the next bullet. Empty where no stack can start."""
    run, following = lines[index : index + 1], lines[index + 1 : index + 7]
    if not following or words.LOCATED.search(run[0].markup):
        return []  # it is a whole reference, or the source of one
    if not (run[0].is_one_phrase or following[0].is_one_phrase):
        return []
    if run[0].block.kind not in ("text", "item") or (index and _wraps(lines[index - 1 : index + 2])):
        return []
    for line in following:
        is_inside = line.number > line.block.line
        if line.number - run[-1].number > 2 or not (is_inside or line.block.kind == "text"):
            break
        run.append(line)
    return run if run[1:] and not _wraps(run) else []


def _wraps(lines: list[_Line]) -> bool:
    """Whether the second line goes on with a phrase that the first leaves open."""
    above, line = lines[:2]
    if above.block is not line.block:
        return False
    if runs_on(above.markup, line.markup):
        return True
    if _ENDS_WITH_MARK.search(above.markup) or not (above.is_headline or above.is_title):
        return False
    if line.credit or line.is_headline or INITIALLED.match(line.styled.shape):
        return False
    if not line.is_one_phrase:  # the end of the title, and then the source
        return bool(_FIGURES.search(line.markup)) and not words.is_abbreviated(line.markup.partition(".")[0])
    is_tail = words.length(line.markup) < 5 and words.is_capitalised(line.markup) and not has_cjk(line.markup)
    return is_tail and not (line.is_source or line.markup.isupper()) and not any(other.credit for other in lines[2:3])


def _stack(run: list[_Line], credit_first: bool) -> tuple[list[Block], int, bool] | None:
    """Its blocks, how many lines it takes, and whether its credit comes first, as that of the one before did."""
    if not run:
        return None
    first, second, *rest = run
    spacing = second.number - first.number
    if first.is_title and not first.styled.shape.endswith(".") and (credit := second.credit):
        title_next = not credit.venue and rest and rest[0].is_title and not rest[0].is_source
        source_next = any(_names_source(line) and line.number - rest[0].number == spacing for line in rest[1:2])
        is_closer = spacing > 1 and rest and rest[0].number == second.number + 1
        if not (title_next and (credit_first or source_next or is_closer)) and (spacing == 1 or second.is_one_phrase):
            sources = _sources(run[1:])
            fields = ["title", "authors", *(line.block.field or "source" for line in sources)]
            parts = [replace(line.as_block(), field=field) for line, field in zip(run, fields, strict=False)]
            parts[0].is_stacked = True
            return parts, len(parts), False
    elif first.is_headline:
        return _as_one_line([first, *_sources(run)])
    elif second.is_title and (credit := first.credit) and not credit.venue and not (rest and _wraps(run[1:])):
        sources = _sources(run[1:])
        if sources or INITIALLED.match(first.styled.shape) or words.is_capitalised(second.styled.shape):
            return _as_one_line([first, second, *sources])
    elif first.is_one_phrase and first.block is second.block and _CREDIT_LAST.search(first.styled.shape):
        return [first.as_block()], 1, False
    return None


def _names_source(line: _Line) -> bool:
    return line.is_source and not line.styled.ids and not line.credit


def _sources(run: list[_Line]) -> list[_Line]:
    """Those after the first line. A venue may be the title of the next work, and a link after a gap another work."""
    is_spaced = run[1:] and run[1].number > run[0].number + 1
    found = list(takewhile(lambda line: line.is_source, run[1:]))
    if is_spaced:
        found = list(takewhile(lambda line: line.is_one_phrase and not line.styled.ids, found))
    heads_next = found and found[-1].is_title and any(line.credit for line in run[len(found) + 1 : len(found) + 2])
    return found[:-1] if heads_next and not words.names_venue(found[-1].markup) else found


def _as_one_line(lines: list[_Line]) -> tuple[list[Block], int, bool]:
    """With the full stops that the line breaks stood for."""
    markup = ""
    for line, following in pairwise(lines):
        is_closed = _ENDS_WITH_MARK.search(line.markup) or line.styled.shape.endswith("\x00")
        markup += line.markup + ("" if is_closed else ".") + "\n" * (following.number - line.number)
    return [lines[0].as_block(markup + lines[-1].markup)], len(lines), True
