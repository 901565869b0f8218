"""The authors, year and venue that prose writes next to a title or an identifier."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from refkeeper_nb.extract import words
from refkeeper_nb.extract.markup.styled import Styled
from refkeeper_nb.extract.reference.authors import Authors, is_ordinary, read_authors
from refkeeper_nb.extract.reference.source import read_source
from refkeeper_nb.extract.words import CASELESS, MONTH, NAME, PARTICLE, YEAR, long_pattern
from refkeeper_nb.records import Citation, Name
from refkeeper_nb.text.scripts import has_cjk
from refkeeper_nb.text.stop_words import word_set

_LEAD_IN = long_pattern(
    r"""(?: ?\([A-Z][\w-]{0,10}[A-Z\d]s?\))?[ ,.:;|)\]-]{0,6}(?P<open>[(\[] ?)?
    (?:(?:[Aa] |[Tt]h(?:e|is) )?(?:(?:\w+ )?(?:paper|book|study|work|article),? )?(?:was |is )?
    (?:written |authored |published |edited )?
    (?P<by>[Bb]y:? (?:(?:the )?(?:[A-Z][\w-]+ ){0,2}(?:band|[a-z]{2,}(?:ist|er|or|ian))s? (?=[A-Z]))?
        |Authors?: |作者[:是为]? ?|由 ?))?"""
)
_DATED = re.compile(
    rf"(?: - |[ ,.]{{0,3}})\(?(?:(?:[A-Z]\w+,? ){{0,2}}\(?"
    rf'|"?(?P<han>{CASELESS}{{4,14}})"?[, ]{{0,2}}){YEAR}'
)
_VERB_NEXT = re.compile(r"(?:,? ?\(\d{4}\w?\))?,? (?!in |at |is |was )[a-z]")
_JOURNAL_GOES_ON = re.compile(r"\.?,? \d{1,3}\b|\. [A-Z][a-z]{1,8}\.")
_OPENED = re.compile(r"(?:[(\[;] ?|see |e\.g\.,? |cf\. )$")
_LABORATORIES = word_set("Google Meta Facebook Microsoft Anthropic Amazon Apple Nvidia Baidu Alibaba Stanford")
_NAME = rf"{PARTICLE}{{0,2}}{NAME}"
_AUTHOR_YEAR = long_pattern(
    rf"""(?<![A-Za-z'-])(?P<first>{_NAME}|(?<!{CASELESS}){CASELESS}{{2,3}}?(?=等|和|与|, ?\d))
    (?:(?P<others>,? ?(?:et\.? al\b\.?|and colleagues|等人?))
        |(?:, {_NAME}){{0,4}}(?:,? (?:and|&) | ?[和与] ?)(?:{NAME} )?(?P<last>{_NAME}|{CASELESS}{{2,3}}))?
    (?P<possessive>'s?)?
    (?:(?P<joint>(?:,? ?[(\[]|, ?)(?:(?:[A-Z][a-z]*[A-Z]{{2,}}|Nature|Science),? )?
        | | ?[在于] ?)(?P<year>{YEAR})(?P<letter>[a-z]\b)?(?![\d-]|\.\d)(?P<close>[)\]])?)?""",
)
_HINT = re.compile(rf"{YEAR}|et\.? al|and colleagues|等|'s| (?:and|&) [A-Z]")
_MONTH = re.compile(MONTH)


class AuthorYear(NamedTuple):
    """Such as "Daly et al. (2008)"."""

    start: int
    end: int
    surname: str
    year: int | None
    letter: str  # of 2008a
    several: bool  # "et al." or a second name
    possessive: bool
    sure: bool  # it is written as only a mention of a work is

    def as_citation(self) -> Citation:
        return Citation(authors=[Name(family=self.surname)], et_al=self.several, year=self.year)


def credit(cited: Citation, authors: Authors) -> None:
    cited.authors, cited.first_author, cited.et_al = authors.names, authors.names[0].surname, authors.et_al


def copy_authors(cited: Citation, other: Citation) -> None:
    cited.authors, cited.first_author, cited.et_al = other.authors, other.first_author, other.et_al


def read_credit(styled: Styled, start: int, cited: Citation, announced: bool = False, bounded: int = 0) -> int:
    """Reads "by Daly et al. (2008), Nature" and the like into `cited`, and returns where it ends.

    `announced` says that a label or a table's header promises authors; `bounded`, where a link around it all ends.
    """
    limit = bounded or len(styled.shape)
    end = _read_people(styled, start, limit, cited, announced)
    end = read_source(styled, end, limit, cited, in_prose=True)
    if not cited.authors and end > start and (after := _read_people(styled, end, limit, cited, False)) > end:
        end = read_source(styled, after, limit, cited, in_prose=True)
    return end


def _read_people(styled: Styled, start: int, limit: int, cited: Citation, announced: bool) -> int:
    shape = styled.shape
    lead = _LEAD_IN.match(shape, start)
    authors = read_authors(styled, lead.end()) if lead else None
    if not lead or not authors or cited.authors or authors.end > limit + 1:
        return start
    written = shape[lead.end() : authors.end]
    if (words.names_venue(written) and not authors.is_sure) or _MONTH.fullmatch(written):
        return start
    if written.startswith("J. ") and _JOURNAL_GOES_ON.match(shape, authors.end):
        return start
    is_person = authors.form != "group" and (authors.form != "family" or _is_surname(written))
    if not (announced or lead["by"]):
        if not lead["open"] and _VERB_NEXT.match(shape, authors.end, limit):
            return start  # the subject of the next clause
        dated = not cited.year and _is_dated(shape, authors.end)
        several = (authors.is_sure or len(authors.names) > 2 or "&" in written) and authors.form != "han"
        if not (dated or authors.et_al or (several and is_person)):
            return start
    if authors.form == "family, given" and re.fullmatch(rf"{NAME}(?:, {NAME})+", written):
        # These may as well be surnames, of which only the first is sure.
        authors.names, authors.et_al = [Name(family=authors.names[0].family)], len(authors.names) > 1
    if is_person or authors.is_group:
        credit(cited, authors)
    return authors.end


def _is_dated(shape: str, position: int) -> bool:
    """Whether a year follows, with at most the source before it."""
    dated = _DATED.match(shape, position)
    if dated and (source := dated["han"]):
        return words.names_venue(source) or words.names_publisher(source) or words.may_name_journal(source)
    return bool(dated)


def find_author_years(styled: Styled) -> Iterator[AuthorYear]:
    position = 0 if _HINT.search(styled.shape) else len(styled.shape)
    while match := _AUTHOR_YEAR.search(styled.shape, position):
        position, first = match.end(), match["first"]
        if position == match.end("first"):
            continue
        if is_ordinary(first) or _MONTH.fullmatch(first) or words.names_venue(first):
            position = match.end("first")
        else:
            yield _author_year(styled, match)


def _author_year(styled: Styled, match: re.Match[str]) -> AuthorYear:
    year, first = int(match["year"]) if match["year"] else None, match["first"]
    several = bool(match["others"] or match["last"])
    narrative = bool(re.search(r"[(\[]", match["joint"] or ""))
    enclosed = _OPENED.search(styled.shape, max(0, match.start() - 8), match.start())
    closed = match["close"] or styled.peek(match.end(), 1) in ";,:"
    sure = bool(year and closed and (narrative or enclosed) and (several or _is_surname(first)))
    sure |= bool(match["others"] and (year or not has_cjk(first)))
    end = match.end() - bool(match["close"] and not narrative)
    return AuthorYear(
        match.start(),
        end,
        styled.cut(*match.span("first")),
        year,
        match["letter"] or "",
        several,
        bool(match["possessive"]),
        sure,
    )


def _is_surname(word: str) -> bool:
    """Not the name of a model, such as BERT or ResNet, nor that of the laboratory behind it."""
    stem = re.sub(r"\b(?:Ma?c|Le|De|Di|La|Van)(?=[A-Z])", "", word)
    return word not in _LABORATORIES and not re.search(r"[A-Z]{2}|[a-z][A-Z]", stem)
