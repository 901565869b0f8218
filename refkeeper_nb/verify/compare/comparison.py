"""One citation against one record, field by field: agrees (True), contradicts (False) or not comparable (None)."""

import re
from dataclasses import dataclass
from functools import cached_property

from refkeeper_nb.records import Citation, Record
from refkeeper_nb.text.identifiers import arxiv, isbn13
from refkeeper_nb.verify.compare import authors, lines, numbers, titles, venues
from refkeeper_nb.verify.compare.known_venues import PRINTED_LATE
from refkeeper_nb.verify.compare.spelling import is_foreign, is_latin, words
from refkeeper_nb.verify.compare.titles import Likeness

# They gather other registries' records, and sometimes garble them: their word alone convicts nobody.
AGGREGATORS = ("OpenAlex", "Semantic Scholar")
# Who describes a work best, where several agree with the citation equally well.
_AUTHORITY = ("Crossref", "DataCite", "arXiv", "PubMed", "DBLP", "Open Library", *AGGREGATORS)
# Two publishers issue these proceedings, each with its own page numbers.
_PAGINATED_TWICE = {"CVPR", "ICCV", "WACV", "NeurIPS"}
_RELEASED = ("software", "dataset")
_DEPOSITED_WITHOUT_SUBTITLE = ("book", "chapter", "document", *_RELEASED)
_NAMED_AFTER_PAPERS = ("dataset", "review")


def cited_identifiers(citation: Citation) -> dict[str, str]:
    """The identifiers that name the work itself, by field. The ISBN beside a chapter is that of its book."""
    arxiv_doi = arxiv(citation.doi)
    is_part = citation.type in ("chapter", "paper-conference") or (citation.venue and citation.type != "book")
    found = {
        "doi": "" if arxiv_doi else citation.doi,
        "arxiv": citation.arxiv or arxiv_doi,
        "pmid": citation.pmid,
        "isbn": "" if is_part and citation.title else citation.isbn,
    }
    return {field: value for field, value in found.items() if value}


def shared_identifiers(citation: Citation, record: Record) -> set[str]:
    held = {"doi": record.doi, "arxiv": record.arxiv or arxiv(record.doi), "pmid": record.pmid}
    return {
        field
        for field, value in cited_identifiers(citation).items()
        if (isbn13(value) == isbn13(record.isbn) != "" if field == "isbn" else value == held[field])
    }


@dataclass
class Comparison:
    """Fields are compared on demand, since most records that a search returns fail on the title."""

    citation: Citation
    record: Record
    identifiers: set[str]  # the cited identifiers that lead to this record

    @classmethod
    def of(cls, citation: Citation, record: Record) -> "Comparison":
        return cls(lines.reread(citation, record), record, shared_identifiers(citation, record))

    @cached_property
    def title(self) -> Likeness | None:
        """None without two titles in one language."""
        cited, found = self.citation.title, [self.record.title, *self.record.other_titles]
        if not cited or not any(title and is_latin(title) == is_latin(cited) for title in found):
            return None
        likeness = titles.likeness(cited, self.record)
        if (likeness == Likeness.DIFFERENT and self._is_translated()) or (
            likeness < Likeness.NEAR and self._is_release
        ):
            return None
        if likeness < Likeness.SHORTENED and self.citation.authors and (group := self.citation.authors[0].literal):
            likeness = max(likeness, titles.likeness(f"{group} {cited}", self.record))  # a maker heads its report
        if likeness == Likeness.RESEMBLES and self._is_anchored and titles.is_reworded(cited, self.record.title):
            return Likeness.NEAR
        if likeness == Likeness.EXTENDED and self._is_anchored and self.record.type in _DEPOSITED_WITHOUT_SUBTITLE:
            return Likeness.SHORTENED
        if likeness == Likeness.EXTENDED and self.record.type == "book":
            return max(likeness, titles.likeness(titles.without_aside(cited), self.record))
        return likeness

    def _is_translated(self) -> bool:
        """PubMed and many authors give a foreign article an English title."""
        is_identified = self.identifiers and self.first_author
        return bool(is_identified) and is_foreign(self.record.title) and not is_foreign(self.citation.title)

    @property
    def _is_release(self) -> bool:
        """A project's DOI leads to a release, whose title holds little but the name of its repository."""
        if self.record.type not in _RELEASED or not self.identifiers:
            return False
        name = words(self.citation.title.partition(":")[0])
        is_named = bool(name) and {*name} <= {*words(self.record.title)}
        return is_named or bool(re.match(r"[\w.-]+/[\w.-]+:", self.record.title) and self.shared_authors)

    @cached_property
    def first_author(self) -> bool | None:
        agrees = authors.first_author_agrees(self.citation, self.record)
        if agrees is False and self.record.type == "software" and self.shared_authors:
            return None  # each release ranks the contributors anew
        # Any crowd has a Wang: a shared surname among several strangers is chance.
        is_chance = agrees and min(len(self.citation.authors), len(self.record.author)) > 1 and not self.shared_authors
        return False if is_chance else agrees

    @cached_property
    def shared_authors(self) -> int:
        return authors.shared(self.citation, self.record)

    @cached_property
    def authors_difference(self) -> str:
        return authors.difference(self.citation, self.record)

    @cached_property
    def years_off(self) -> int | None:
        cited, record = self.citation, self.record
        off = numbers.years_off(cited.year, record)
        if not off or not cited.year:
            return off
        is_this_issue = self.identifiers or self.same_place or (self.venue and not record.volume)
        if is_this_issue and numbers.is_misdated(cited.year, record):
            return None
        # A series prints a meeting's papers up to a year after it.
        is_meeting = cited.type == "paper-conference" or venues.MEETING.search(cited.venue)
        is_in_series = (record.type == "chapter" and record.series) or (self.venue and "workshop" in words(cited.venue))
        is_late = is_in_series or any(
            cited.year in PRINTED_LATE.get(v.acronyms[0], ()) for v in venues.known(record.venue)
        )
        return 0 if is_meeting and is_late and record.year == cited.year + 1 else off

    @cached_property
    def venue(self) -> bool | None:
        cited, record = self.citation.venue, self.record
        agrees = venues.agrees(cited, record)
        if agrees is False and self.volume and self.first_page and venues.may_be_renamed(cited, record.venue):
            return True
        # A chapter is cited by its book or by the book's series, and many records name only one of the two.
        is_chapter = record.type == "chapter" or (self.first_page and not (record.volume or self.citation.volume))
        if (
            agrees is False
            and is_chapter
            and not (record.series or venues.known(cited) or venues.MEETING.search(cited))
        ):
            return None
        return agrees

    @cached_property
    def volume(self) -> bool | None:
        agrees = numbers.same_volume(self.citation.volume, self.record.volume)
        # Proceedings are numbered by the conference, by the series and within the year.
        return (agrees or None) if self.record.type in ("paper-conference", "chapter") else agrees

    @cached_property
    def first_page(self) -> bool | None:
        return numbers.same_first_page(self.citation.pages, self.record)

    def _is_paginated_twice(self) -> bool:
        """DBLP also keeps the first numbering of ICML's proceedings, from which PMLR's has moved by a few pages."""
        acronyms = {venue.acronyms[0] for venue in venues.known(self.record.venue)}
        ours, theirs = map(numbers.first_page, (self.citation.pages, self.record.pages))
        is_near = ours.isdecimal() and theirs.isdecimal() and abs(int(ours) - int(theirs)) < 10
        return bool(acronyms & _PAGINATED_TWICE) or ("ICML" in acronyms and self.record.source == "DBLP" and is_near)

    @cached_property
    def pages(self) -> bool | None:
        agrees = numbers.same_pages(self.citation.pages, self.record)
        if agrees is False and self._is_paginated_twice():
            count = numbers.page_count(self.citation.pages)
            return None if count and count == numbers.page_count(self.record.pages) else False
        return agrees

    @property
    def has_title(self) -> bool:
        return self.title is not None and self.title >= Likeness.SHORTENED

    @property
    def year_fits(self) -> bool:
        return (self.years_off or 0) <= 1

    @property
    def is_found(self) -> bool:
        """The record is the cited work, and a year that differs is at most a slip."""
        return self.is_work and (self.year_fits or (self.has_title and self._is_anchored))

    @property
    def _is_anchored(self) -> bool:
        """The first author agrees, and so does an identifier or the journal, volume and page."""
        return bool((self.identifiers or self.same_place) and self.first_author)

    @property
    def agrees_in_full(self) -> bool:
        """On the title and all of the authors, as far as they are cited."""
        return (self.title is None or self.has_title) and self.first_author is not False and not self.authors_difference

    @property
    def same_place(self) -> bool:
        """The journal, volume and first page agree, which singles out an article as an identifier does."""
        return bool(self.venue and self.volume and self.first_page)

    @property
    def is_aggregated(self) -> bool:
        return self.record.source in AGGREGATORS

    @cached_property
    def is_work(self) -> bool:
        """The record is the cited work, the year aside."""
        if (self.title is not None and self.title < Likeness.NEAR) or self.first_author is False:
            return False
        if self.first_author is None and authors.hides_members(self.citation, self.record):
            return False
        if self.title is None:
            return self._is_work_without_title()
        if self.title < Likeness.SHORTENED:
            is_all_else_right = self.first_author and self.venue and self.years_off == 0 and self.shared_authors > 1
            return bool(self.identifiers or self.same_place or (self.title == Likeness.CUT_SHORT and is_all_else_right))
        if self.identifiers or self.same_place:
            return True
        if self.first_author is None and self.citation.authors:
            return self._is_group_work()
        return not self._is_namesake()

    def _is_work_without_title(self) -> bool:
        if self.identifiers and not self.citation.title:
            return self.first_author is not None or not (self.venue is False and self.first_page is False)
        if self.identifiers:  # the titles are in two languages, or one is a release's
            return self._is_release or bool(self.first_author and self.volume and self.first_page)
        is_anonymous = not self.citation.authors and not self.record.author
        has_author = bool(self.first_author) or is_anonymous
        return (
            not self.citation.title and has_author and bool(self.citation.year and self.record.year) and self.same_place
        )

    def _is_group_work(self) -> bool:
        """The citation names a group, and the record its members."""
        is_group = self.citation.authors[0].literal
        return bool(is_group and self.record.author and self.venue) and titles.is_distinctive(self.citation.title)

    def _is_namesake(self) -> bool:
        """An author may write many an "Editorial", so a common title needs the rest of the citation to fit."""
        if self.title == Likeness.SAME and self.first_author and titles.telling_words(self.citation.title) >= 3:
            return False
        if not self.citation.authors:
            is_elsewhere = False in (self.venue, self.volume, self.first_page)
            return self.title != Likeness.SAME or (is_elsewhere and not titles.is_distinctive(self.citation.title))
        is_rubric = not titles.telling_words(self.citation.title)
        is_elsewhere = self.first_page is False or (self.venue is False and (is_rubric or self.volume is False))
        return is_elsewhere and (self.shared_authors < 2 or self.title != Likeness.SAME)

    @property
    def is_plausible(self) -> bool:
        """Not the cited work, perhaps, but what the citation may have meant."""
        if self.title is None:
            agreed = [self.first_author, self.venue, self.volume, self.first_page].count(True)
            return bool(self.identifiers) or agreed >= 3
        if self.title == Likeness.DIFFERENT or self.is_review:
            return False
        if self.first_author or self.shared_authors > 1:
            return True
        if self.identifiers or self.same_place:
            return self.title >= Likeness.NEAR
        is_specific = titles.is_distinctive(self.citation.title) or (self.venue and self.year_fits)
        return self.title == Likeness.SAME and bool(is_specific or not self.citation.authors)

    @property
    def is_review(self) -> bool:
        """Journals print the review of a book under the book's title."""
        is_article = self.record.type in ("article-journal", "review", "review-book")
        return is_book(self.citation) and is_article and not self.identifiers and not self.shared_authors

    @cached_property
    def fit(self) -> tuple[int, ...]:
        """Greater for the version of the work that the citation describes best."""
        return (
            self.year_fits or self.is_found,
            self.venue is True,
            bool(self.identifiers - {"arxiv"}),
            bool(self.identifiers) and not self.citation.venue,
            self.title or Likeness.DIFFERENT,
            [self.volume, self.pages].count(True),
            not (self.record.is_preprint and self.citation.volume and self.citation.pages),
            not self.years_off,
            not self.authors_difference,
            self.record.type not in _NAMED_AFTER_PAPERS or self.record.type == self.citation.type,
            not self.record.is_preprint,
        )

    @property
    def rank(self) -> tuple[int, ...]:
        """The fit, and then the source's standing."""
        source = self.record.source
        return (*self.fit, -_AUTHORITY.index(source) if source in _AUTHORITY else 0)


def is_catalog(record: Record) -> bool:
    return record.source.startswith("catalog")


def is_book(citation: Citation) -> bool:
    if citation.type:
        return citation.type == "book"
    return bool((citation.publisher or citation.isbn or citation.edition) and not citation.venue)
