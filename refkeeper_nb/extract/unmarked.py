"""Titles that nothing sets off but their capitals, or their place in a list that announces works."""

import re
from collections.abc import Iterator, Sequence

from refkeeper_nb.extract import words
from refkeeper_nb.extract.authors import INITIALLED, read_authors
from refkeeper_nb.extract.credits import read_credit
from refkeeper_nb.extract.passage import Passage, Work
from refkeeper_nb.extract.signs import CUE
from refkeeper_nb.extract.styled import Span, Styled
from refkeeper_nb.extract.titles import clean_title, looks_like_title, marked_title
from refkeeper_nb.extract.words import HAN, YEAR, long_pattern
from refkeeper_nb.records import Citation

_SMALL = "|".join(sorted(words.SMALL - {"et"}))
_CAPITAL = r"(?<![A-Za-z\d])(?:\d{0,3}[A-Z]|[a-z]-?[A-Z]|[a-z]{1,9}\d)[A-Za-z\d'+/-]{0,50}+"
_RUN = re.compile(rf"{_CAPITAL}(?:[:?,]? (?:(?:{_SMALL}|&|\d{{1,3}}) ){{0,3}}{_CAPITAL}){{1,30}}+\??")
_RUN_ENDS = re.compile(
    rf" ?(?:[^\w :]|:(?! [a-z])|$|[{HAN}])| (?:by|is|was|which|for (?:more|details|an?)|in \d+|[a-z]+(?:s|ed))\b"
)
_ANCHOR = long_pattern(
    rf"""{CUE}(?:[ ,:]{{1,3}}|(?<=[{HAN}]))|\x00(?: ?\(| ?[:-] ?)
    |\b(?:[Ss]ee|follows?|following|read):? |见 ?|\b[a-z\d]+ (?:in|from|on|of) """
)
_BRIDGE = re.compile(r"\)?(?:[,:.]| -) ")
_BREAK = re.compile(r",? by (?=[A-Z])|, ")
_REMARK = long_pattern(
    rf""" ?\((?![A-Z][\w-]*\) \w)| -+ |: ?(?=[a-z]|(?:\S+ ?){{0,2}}[{HAN}])|\. (?=\w)|,? by (?=[A-Z])
    |,? (?={YEAR}\W*$)|, (?=[A-Z]\w+ [A-Z]\w+\W*$)| ?[\[\x00]"""
)
_PART_OF_WORK = re.compile(
    r"(?:Chapter|Section|Part|Figure|Table|Appendix|Algorithm|Equation|Step|Week)s? [\dA-Z]\d*\b"
)
# An instruction, or a kind of work.
_ORDER = long_pattern(
    rf"""(?:Load|Read|Write|Review|Bring|Take|Find|Check|Compare|Identify|Summari[sz]e|Discuss|Implement|Run|Install
    |Download|Create|Choose|Start|Look|Make|Add|Include|Cite|Keep|Follow|Ask|Evaluate)\b(?! of| and)
    |(?!(?i:{_SMALL}|what|why|how|when|can|do|does) )\w+(?<!ing) (?:the|an?|[Yy]our)[ ]
    |(?:Studies|Research|Experiments|Papers|Articles|Works?) (?:on|about|with|by|that) """
)
_INSTITUTION = re.compile(r"\b(?:University|Institute|Department|Laboratory|Foundation|Cent(?:er|re)|College|Team)\b")
_UNCLEAR_COMMA = re.compile(
    r"[^:]*?, (?![^:]*\b(?:and|or) [^,]*$)"
)  # rather than that of "A, B and C": names may stand here
_MATERIAL = long_pattern(
    r"""(?i)\b(?:lectures?|notes|week|docs|documentation|manual|wiki\w*|thanks|tutorials?|guide|api|slides|github|official
    |homework|exercises?|notebooks?|papers|works|articles|books|reviews|surveys|resources|readings?)\b"""
)


def capitalised_runs(passage: Passage) -> Iterator[Span]:
    """Those that start after "the paper", an author, an identifier or a word such as "see"."""
    styled, shape = passage.styled, passage.styled.shape
    if not _RUN.search(shape):
        return
    starts = {anchor.end() for anchor in _ANCHOR.finditer(shape)}
    ends = [named.end for named in passage.author_years]
    if (
        passage.block.listed
        and (authors := read_authors(styled, passage.start, most=1))
        and authors.form == "given family"
    ):
        ends.append(authors.end)
    starts |= {bridge.end() for end in ends if (bridge := _BRIDGE.match(shape, end - (shape[end - 1] == ".")))}
    for start in sorted(starts):
        if passage.is_free(start, start + 1) and (run := _RUN.match(shape, start)):
            end = _before_credit(styled, start, run.end())
            is_set_off = any(span.end > start for span in styled.spans_in(start - 300, end))
            is_cut = re.fullmatch(r" [A-Z]\.", shape[end - 2 : end + 1])  # at an initial
            if not (is_set_off or is_cut) and _RUN_ENDS.match(shape, end) and not _is_name(styled, start, end):
                yield Span(start, end, "run")


def _before_credit(styled: Styled, start: int, end: int) -> int:
    """Authors and publishers have capitals, too."""
    for mark in _BREAK.finditer(styled.shape, start, end + 1):
        if read_credit(styled, mark.start(), Citation()) > mark.end():
            return mark.start()
    return end


def _is_name(styled: Styled, start: int, end: int) -> bool:
    """Of people, an institution, a journal or a part of a work."""
    text = styled.shape[start:end]
    if _PART_OF_WORK.match(text):
        return True
    authors = read_authors(styled, start)
    if authors and (authors.et_al or (authors.names[1:] and (authors.end >= end or "," in text))):
        return True
    head = re.split("[:,]", text)[0]
    is_source = words.names_venue(head) and not re.search(r"\bReview\b", head)
    return is_source or words.names_publisher(text) or bool(_INSTITUTION.search(head) and words.length(text) < 8)


def read_bare_title(passages: Sequence[Passage], index: int) -> bool:
    """Takes the head of an entry for a work, if a lead-in or a table's header says that it is one."""
    passage = passages[index]
    if not may_be_bare_title(passages, index):
        return False
    styled, cited = passage.styled, Citation()
    spans = styled.spans_in(passage.start, passage.start + 1)
    remark = _REMARK.search(styled.shape, passage.start)
    span = spans[-1] if spans else Span(passage.start, remark.start() if remark else len(styled.text), "plain")
    start, end = marked_title(styled, span)
    title, rest = styled.shape[start:end], styled.shape[read_credit(styled, span.end, cited) :]
    has_names = INITIALLED.search(title) or (
        not spans and (_UNCLEAR_COMMA.match(title) or re.search(rf", {YEAR}|\. ", title))
    )
    if has_names or not looks_like_title(title) or _is_name(styled, start, end):
        return False
    if span.kind in ("code", "math") or re.match(r" [a-z]", rest) or styled.text[span.end - 1] in ":：…":
        return False
    size, academic = words.length(title), words.is_academic(title)
    if words.is_capitalised(title) and not words.has_han(title):
        is_title = size > 3 or not rest.strip(" .)")  # three words and a remark may be a topic
    else:
        is_title = size > 4 and (
            bool(spans) or not (rest or words.is_claim(title) or (" on " in title and not academic))
        )
    if is_title and (academic or ":" in title or not _MATERIAL.search(title)):
        cited.title, cited.edition = clean_title(styled, start, end)
        cited.text = styled.cut(span.start, len(styled.text) - len(rest.removeprefix(")")))
        passage.works = [Work(cited, span.start, len(styled.text) - len(rest))]
    return bool(passage.works)


def may_be_bare_title(passages: Sequence[Passage], index: int) -> bool:
    """Not a remark under a work, a heading over some, or a link to a web page."""
    passage = passages[index]
    block, shape = passage.block, passage.styled.shape
    if not block.announced or len(shape) > 1500 or any(not found.is_scholarly for found in passage.styled.ids):
        return False
    head = re.split(r"[:(]| - ", shape[passage.start :])[0]
    if _ORDER.match(head) or _PART_OF_WORK.match(head):
        return False
    if (words.length(head) < 6 and (words.names_medium(head) or _MATERIAL.search(head))) or words.is_prose(head):
        return False
    if block.kind != "item":
        return True
    above = (other for other in reversed(passages[max(0, index - 12) : index]) if _is_over(other, passage))
    below = passages[index + 1 : index + 2]
    heads_works = any(_is_over(passage, other) and _cites(other) for other in below)
    parent = next(above, None)
    return not heads_works and not (parent and (parent.works or not parent.styled.shape.rstrip().endswith(":")))


def _cites(passage: Passage) -> bool:
    in_sentence = any(named.sure and named.start > passage.start + 12 for named in passage.author_years)
    return (in_sentence and not passage.block.field) or any(work.cited.title for work in passage.works)


def _is_over(upper: Passage, lower: Passage) -> bool:
    if upper.block.kind != "item":
        return False
    return upper.block.depth < lower.block.depth or bool(upper.block.label and not lower.block.label)
