"""Works that prose names by their title: in quotes, in bold or italics, as a link, or at the head of a list item."""

import re
from collections.abc import Iterator

from refkeeper_nb.extract import words
from refkeeper_nb.extract.markup.styled import Span
from refkeeper_nb.extract.passage import Passage
from refkeeper_nb.extract.prose.adjacent_ids import only_points
from refkeeper_nb.extract.prose.capitalised import capitalised_runs
from refkeeper_nb.extract.prose.title_cues import CUE, KINDS, is_cited
from refkeeper_nb.extract.reference.authors import are_full_names, read_authors
from refkeeper_nb.extract.reference.bylines import AuthorYear, copy_authors, credit, read_credit
from refkeeper_nb.extract.reference.line import Work
from refkeeper_nb.extract.reference.source import read_source
from refkeeper_nb.extract.reference.titles import clean_title, could_be_title, marked_title, without_site
from refkeeper_nb.extract.words import INITIALLED, YEAR, long_pattern
from refkeeper_nb.records import Citation
from refkeeper_nb.text.scripts import has_cjk

# What may stand between the authors and the title that follows them.
_BRIDGE = long_pattern(
    rf"""(?:'s?)?[ ,:.)-]{{0,4}}(?:(?:in|wrote|published|authored|see)? ?(?:(?:their|his|her|the|a|an) )?
    (?:(?:[\w-]+ ){{0,3}}?(?:{KINDS}))?(?:,? (?:en)?titled| called)?
    |[^.,"]{{0,24}}(?:论文|文章|著作|教材|的|在))[ ,:]{{0,3}}"""
)
_CLAUSE = re.compile(r",? [a-z](?:[^.!?;]|\.(?! [A-Z\"])){0,250}")
_NAMES_TERM = re.compile(r'\b(?:the|an?|as|it|(?<!paper )called|termed|named) "?$')
_THEIR_PAPER = re.compile(rf"\b[Ii]n (?:their|his|her) (?:[\w-]+ ){{0,3}}(?:{KINDS}),? $")
_NAMED_BEFORE = re.compile(r"(?:\bby |\()(?P<name>[A-Z][a-z]+(?: [A-Z]\.)* [A-Z][a-z]+)(?::? $|[,)][^.\"]{0,45}论文$)")
_YEAR_BEFORE = re.compile(rf"({YEAR})(?: (?:\w+ )?(?:{KINDS})[ ,:]*| ?年[^.,]{{0,12}})$")
_CREDIT_MARK = long_pattern(
    rf""" ?\((?=[^()]{{0,80}}{YEAR}|[^()]{{1,40}}et al|\x00)|,? (?<!ed )by (?=[A-Z])| -+ | \|[ ]
    |[,.] (?=(?:[A-Z]\w+ )?{YEAR}\b)
    |[,.] (?=[A-Z][\w-]+(?: [A-Z][\w-]+)? et al|[A-Z]\.[ ]|{INITIALLED.pattern}
        |[A-Z][a-z]+ (?:[A-Z]\. )?[A-Z]\w+(?:,| and| &).{{0,200}}{YEAR}|(?:[A-Z]\w+, ){{0,4}}[A-Z]\w+ & [A-Z])"""
)
_PAPER_LABEL = re.compile(r"\b(?:paper|article|book): (?=[A-Z])")
_EARLIER_NAMES = re.compile(r"\b(?:[A-Z][\w-]+ (?:[A-Z]\. )*[A-Z][\w-]+, )+[A-Z][\w-]+ (?:[A-Z]\. )*$")
_LEADING_ID = re.compile(r"\x00+[ :-]{1,4}")


def find_titled(passage: Passage) -> Iterator[Work]:
    """Each work is yielded before the next is sought, so that the caller can claim its range."""
    for span in _candidates(passage):
        if passage.is_free(span.start, span.start + 1):
            work = _with_credit_inside(passage, span)
            if not work and span.kind != "plain":
                work = _read(passage, span)
            if work:
                yield work


def _candidates(passage: Passage) -> Iterator[Span]:
    styled = passage.styled
    for span in styled.spans:
        if span.kind not in ("code", "math") and 2 < span.end - span.start < 600:
            quotes = (inner for inner in styled.spans_in(span.start, span.end) if inner.kind == "quote")
            is_wrapper = span.kind != "quote" and any(3 * (q.end - q.start) > span.end - span.start for q in quotes)
            if not is_wrapper:
                yield span
    if passage.is_entry:
        leading_id = _LEADING_ID.match(styled.shape, passage.start)
        yield Span(leading_id.end() if leading_id else passage.start, len(styled.text), "plain")
    yield from capitalised_runs(passage)
    yield from (Span(label.end(), len(styled.text), "plain") for label in _PAPER_LABEL.finditer(styled.shape))


def _with_credit_inside(passage: Passage, span: Span) -> Work | None:
    """For "Title (Daly et al., 2008)" where no mark ends with the title."""
    if span.kind in ("quote", "run"):
        return None
    for mark in _CREDIT_MARK.finditer(passage.styled.shape, span.start + 8, min(span.end, span.start + 300)):
        work = _read(passage, span._replace(end=mark.start()))
        if not work and mark[0] == ", " and read_credit(passage.styled, mark.start(), Citation()) > mark.end():
            break  # a longer title would hold the authors
        if not work or not (work.cited.authors or work.cited.year):
            continue
        # "... by Reducing Internal Covariate Shift" reads as a name, too.
        is_sure = "by" not in mark[0] or re.search(r"[\d,.&]| and | et al", passage.styled.shape[mark.end() : work.end])
        is_full_name = any(name.given for name in work.cited.authors)
        if (is_sure or is_full_name) if span.kind == "plain" else (is_sure and work.end >= span.end - 3):
            return work
    links = (link for link in passage.styled.ids_in(span.start + 8, span.start + 300) if link.is_scholarly)
    link = next(links, None) if span.kind == "plain" else None
    if link and only_points(passage.styled.shape[link.start : link.end]):  # "Title. [PDF](...)"
        return _read(passage, span._replace(end=len(passage.styled.shape[: link.start].rstrip(" .,:-([|"))))
    return None


def _read(passage: Passage, span: Span) -> Work | None:
    styled, cited = passage.styled, Citation()
    start, end = marked_title(styled, span)
    if span.kind == "link":
        start, end = without_site(styled, start, end)
    title = styled.shape[start:end]
    if not could_be_title(title) or styled.text[start : span.end].rstrip('"” ').endswith(("...", "…")):
        return None
    if span.kind == "plain" and (INITIALLED.search(title, 1) or any(s.url for s in styled.spans_in(start, end))):
        return None
    if words.length(title) < 4 and end < span.end and styled.peek(end, 1) == ":":
        return None  # a label
    cited.title, cited.edition = clean_title(styled, start, end)
    before = styled.shape[max(0, span.start - 80) : span.start].rstrip('"')
    subject = (
        passage.author_year_before(span.end + 3) if before.endswith("In ") else None
    )  # In "Title", Daly (2008) ...
    announced = bool(_THEIR_PAPER.search(before) or (subject and subject.sure and subject.start > span.end))
    last = read_credit(styled, span.end, cited, announced=announced)
    work = Work(cited, span.start, max(last, span.end))
    credited = bool(cited.authors)
    if not credited:
        _credit_from_before(passage, work, before)
    if year := _YEAR_BEFORE.search(before):
        cited.year = cited.year or int(year[1])
    if 0 < passage.start == span.start and styled.shape[0] in "([" and not cited.venue:  # "[CVPR 2023] Title"
        read_source(styled, 0, passage.start, cited, in_prose=True)
    if has_cjk(cited.first_author) and not has_cjk(title):
        copy_authors(cited, Citation())  # a name in translation, which no registry has
    if not is_cited(passage, span, work, title, before, follows_authors=bool(cited.authors) and not credited) or (
        span.kind != "quote" and (_is_authors(passage, start) or (span.kind == "link" and are_full_names(title)))
    ):
        return None
    cited.text = styled.cut(span.start, work.end, strip=" ,;:")
    if cited.text.count("(") > cited.text.count(")"):
        cited.text += ")"
    if cited.authors and not credited:
        cited.text = " ".join(filter(None, (cited.first_author, str(cited.year or ""), cited.text)))
    return work


def _credit_from_before(passage: Passage, work: Work, before: str) -> None:
    """As in: Daly et al. (2008), in their paper "Title"."""
    styled, cited = passage.styled, work.cited
    named = passage.author_year_before(work.start)
    is_open = named and named.end <= work.start and passage.is_free(named.start, named.end)
    if named and is_open and (work.start - named.end < 60 or _is_subject(passage, named, work)):
        if _leads_to_title(passage, named, work) or _is_subject(passage, named, work):
            copy_authors(cited, _all_authors(passage, named))
            cited.year = cited.year or named.year
    elif name := _NAMED_BEFORE.search(before):
        people = Citation()
        read_credit(styled, work.start - len(before) + name.start("name"), people, announced=True)
        copy_authors(cited, people)
    elif passage.block.listed and work.start - passage.start < 40:
        first = read_authors(styled, passage.start, most=1)
        if first and first.form == "given family" and styled.shape[first.end : work.start] == ", ":
            credit(cited, first)


def _all_authors(passage: Passage, named: AuthorYear) -> Citation:
    """In "Ann Kim, Bo Wu and Cy Lee", the mention that was found is "Wu and Cy Lee"."""
    earlier = _EARLIER_NAMES.search(passage.styled.shape, max(0, named.start - 200), named.start)
    cited = Citation()
    if earlier:
        read_credit(passage.styled, earlier.start(), cited, announced=True)
    return cited if earlier else named.as_citation()


def _leads_to_title(passage: Passage, named: AuthorYear, work: Work) -> bool:
    """Whether capitalised words before a title are its authors."""
    styled = passage.styled
    bridge = styled.shape[named.end : work.start].rstrip('"')
    opens = named.start <= passage.start or styled.peek(named.start - 2, 2) in (". ", ": ")
    if not _BRIDGE.fullmatch(bridge) or ("." in bridge and not opens):
        return False
    if named.possessive:
        return bool(named.sure or named.several or bridge.strip() or words.is_academic(work.cited.title))
    heads = bool(named.several or named.year) and bridge in (", ", ": ", " - ", " published ", " wrote ")
    return named.sure or heads or (named.several and styled.peek(named.start - 3, 3) == "by ")


def _is_subject(passage: Passage, named: AuthorYear, work: Work) -> bool:
    """As in: He et al. (2016) introduced skip connections in "Title"."""
    styled, title = passage.styled, work.cited.title
    clause = _CLAUSE.fullmatch(styled.shape, named.end, work.start) if named.sure and named.year else None
    is_set_off = any(span.kind in ("quote", "italic") for span in styled.spans_in(work.start - 1, work.start + 1))
    if not clause or not is_set_off or not passage.is_free(named.end, work.start) or _NAMES_TERM.search(clause[0]):
        return False
    is_introduced = bool(re.search(rf'{CUE}[ ,:"]*$', clause[0]))
    shortest = 3 if is_introduced or clause[0].rstrip('"').endswith(" in ") else 4
    return words.length(title) >= shortest and (is_introduced or words.is_capitalised(title))


def _is_authors(passage: Passage, start: int) -> bool:
    authors = read_authors(passage.styled, start)
    if not authors or authors.form == "group":
        return False
    return authors.et_al or (authors.has_initials and "," in passage.styled.shape[start : authors.end])
