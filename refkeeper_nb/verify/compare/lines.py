"""A second reading of a reference line, with a record in hand.

A parser must guess where a title ends and a journal starts. If a record accounts for every word of the line, that
guess is not needed, and a wrong one must not become an accusation.
"""

import re
from collections import Counter
from itertools import accumulate

from msgspec.structs import replace

from refkeeper_nb.records import Citation, Name, Record
from refkeeper_nb.text.identifiers import LINK_START
from refkeeper_nb.text.markup import from_html
from refkeeper_nb.text.stop_words import SMALL
from refkeeper_nb.verify.compare import authors, ligatures, numbers, titles, venues
from refkeeper_nb.verify.compare.names import same_surname
from refkeeper_nb.verify.compare.spelling import HAN, words

_FILLER = re.compile(
    r"[a-z]|\w*\d\w*|and|et|al|in|the|of|vol|volume|no|issue|pp|pag|pages?|eds?|jr|suppl\w*|part|pt|doi|n|anon"
    r"|jan\w*|feb\w*|mar|march|apr|april|may|june?|july?|aug|august|sep|sept\w*|oct|october|nov|november|dec|december"
)
_LINK = re.compile(rf"{LINK_START}\S+")
_BOUNDARY = re.compile(r"[.,;?!\"“”‘’*()\[\]]")
_BEFORE_VENUE = re.compile(r"[,.]? [Ii]n:? |[,.] ")
_PART = re.compile(r"(?i)\s*part\s")
_SHORTENED_LIST = re.compile(r"et al|…|\.\.\.")


def is_line(citation: Citation) -> bool:
    return citation.formal and not citation.key and not HAN.search(citation.text)


def reread(citation: Citation, record: Record) -> Citation:
    """The citation with each field that the line bears out taken from the record."""
    if citation.page:
        citation = ligatures.restored(citation, record)
    if is_line(citation):
        citation = _without_venue_in_title(citation, record)
    if not (citation.formal or citation.key) and (citation.doi or citation.arxiv or citation.pmid):
        return _with_names_or_title(citation, record)
    if not is_line(citation) or _adds_to_title(citation, record):
        return citation
    rest, has_title = _without_title(from_html(_LINK.sub("", citation.text)), record.title)
    if _accounts_for(record, citation.editors, rest) and (has_title or _has_venue(rest, record)):
        citation = _with_authors(replace(citation, title=record.title if has_title else ""), record, rest)
        if not venues.agrees(citation.venue, record):
            citation = replace(citation, venue=_venue(citation, record, rest))
    elif not has_title:
        return citation
    elif titles.key(record.title) not in titles.key(citation.title) and titles.is_distinctive(record.title):
        # The parser took a piece of the title, or something else, for the title; its list of names is as doubtful.
        citation = replace(citation, title=record.title, et_al=True)
    if _SHORTENED_LIST.search(citation.text):
        citation = replace(citation, et_al=True)
    return _with_numbers(citation, record, Counter(word.lstrip("0") for word in rest))


def _without_venue_in_title(citation: Citation, record: Record) -> Citation:
    """The parser may not have seen where the title ends in "Title, in: Proceedings of ..."."""
    for joint in _BEFORE_VENUE.finditer(citation.title):
        title, venue = citation.title[: joint.start()], citation.title[joint.end() :]
        if titles.key(title) == titles.key(record.title) and venues.agrees(venue, record):
            return replace(citation, title=title, venue=venue)
    return citation


def _with_names_or_title(citation: Citation, record: Record) -> Citation:
    """The text of a link, such as "Ann Rivers and Bo Banks", may be the authors or the title."""
    title = {*words(citation.title)} - {"and"}
    if title and not citation.authors and title <= _words_of(record.author):
        return replace(citation, title="")
    if not title and citation.authors[1:] and _words_of(citation.authors) <= {*words(record.title)}:
        return replace(citation, authors=[], first_author="")
    return citation


def _words_of(names: list[Name]) -> set[str]:
    return {*words(" ".join(map(str, names)))}


def _adds_to_title(citation: Citation, record: Record) -> bool:
    """The cited title is the record's and more, such as ", Part 2", and not because it ran on into the journal."""
    cited, found = titles.key(citation.title), titles.key(record.title)
    if cited == found or not found or found not in cited:
        return False
    extra = {*words(citation.title)} - {*words(record.title)}
    names = " ".join(name.surname for name in record.author + record.editor + citation.editors)
    beside = {*words(f"{names} {record.venue} {record.year}")}
    return not any(len(word) > 2 and not word.startswith("part") for word in extra & beside - SMALL)


def _with_numbers(citation: Citation, record: Record, figures: Counter[str]) -> Citation:
    years = [year for year in (record.year, *record.other_years) if figures[str(year)]]
    year = years[0] if years and citation.year not in years else citation.year
    # The issue often has the number that the volume should have had.
    is_issue = citation.volume and citation.issue == record.volume
    volume = record.volume if not is_issue and _take(figures, record.volume) else citation.volume
    first_page = numbers.first_page(record.pages or record.number)
    is_misread = not numbers.same_first_page(citation.pages, record) and _take(figures, first_page)
    return replace(citation, year=year, volume=volume, pages=first_page if is_misread else citation.pages)


def _without_title(line: str, title: str) -> tuple[list[str], bool]:
    """The words of the line around the title, which must start and end at punctuation, and not before "Part 2"."""
    parts, wanted = _BOUNDARY.split(line), titles.key(title)
    keys = [titles.key(part) for part in parts]
    for start in range(len(parts) if wanted and wanted in "".join(keys) else 0):
        for end, joined in enumerate(accumulate(keys[start:]), start + 1):
            if joined == wanted and not _PART.match(" ".join(parts[end:])):
                return list(words(" ".join(parts[:start] + parts[end:]))), True
    return list(words(line)), False


def _accounts_for(record: Record, editors: list[Name], rest: list[str]) -> bool:
    names = " ".join(map(str, record.author + record.editor + editors))
    told = {*words(f"{names} {record.venue} {record.venue_short} {record.series} {record.place}")}
    publisher = words(record.publisher)
    if publisher and publisher[0] in rest:  # "Science" alone is a journal, not "Springer Science and Business Media"
        told.update(publisher)
    return all(word in told or _FILLER.fullmatch(word) for word in rest)


def _venue(citation: Citation, record: Record, rest: list[str]) -> str:
    """What the parser took for the venue was something else, unless it is "Nature" for "Nature Methods"."""
    if _has_venue(rest, record):
        return record.venue
    return citation.venue if {*words(citation.venue)} <= {*words(record.venue)} else ""


def _has_venue(rest: list[str], record: Record) -> bool:
    return any(name and "".join(words(name)) in "".join(rest) for name in (record.venue, record.venue_short))


def _take(figures: Counter[str], value: str) -> bool:
    """Whether the line has this number to spare, so that one "12" is not both the volume and the page."""
    wanted = Counter(word.lstrip("0") for word in words(value))
    if found := bool(wanted) and wanted <= figures:
        figures.subtract(wanted)
    return found


def _with_authors(citation: Citation, record: Record, rest: list[str]) -> Citation:
    """With the record's authors that the line names, if the parser cut the names in other places."""
    named = [name for name in authors.creators(record) if {*words(name.surname)} <= {*rest}]
    parsed = citation.authors
    if len(parsed) == len(named) and all(any(same_surname(ours, theirs) for theirs in named) for ours in parsed):
        return citation
    if not {*words(citation.first_author)} <= {*words(citation.text)}:
        return citation  # a dash or "idem" stands for them
    opening = next((word for word in rest if not _FILLER.fullmatch(word)), "")
    if named and opening not in words(str(named[0])):
        return citation
    return replace(citation, authors=named, first_author="")
