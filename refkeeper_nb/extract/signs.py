"""Whether words that prose sets off are the title of a work that it cites.

Bold type, quotes and links also mark terms, claims, quotations, buttons and songs. So this weighs how much the words
look like a title against how much around them says that they are one.
"""

import re
from dataclasses import dataclass

from refkeeper_nb.extract import words
from refkeeper_nb.extract.joining import ends_entry, only_points
from refkeeper_nb.extract.passage import Passage, Work
from refkeeper_nb.extract.styled import Span
from refkeeper_nb.extract.titles import looks_like_title
from refkeeper_nb.extract.words import YEAR, long_pattern
from refkeeper_nb.records import Citation

KINDS = r"paper|article|book|textbook|monograph|study|preprint|survey|review|thesis|publication|work"

_CUE = long_pattern(
    rf"""(?:\b(?:{KINDS})s?(?: \(?{YEAR}\)?)?(?: is| was| called| named)?|\b(?:en)?titled
    |(?:论文|文章|专著|著作|教材|综述|题为)是?)[ ,:]{{0,3}}$"""
)
_CUE_AFTER = re.compile(r"一[文书]|(?:这篇)?论文")
_OTHER_THING = long_pattern(
    r"""(?i)\b(?:songs?|albums?|films?|movies?|novels?|poems?|paintings?|episodes?|podcasts?|playlist|composers?|blog
    |video|course|talk|click|select|press|choose|button|menu|page|section|slide|email)\b|电影|歌曲|小说"""
)
_CLAIM = re.compile(r"\b(?:is|are|was|were|has|have|can|may|will|should|must|does|do)\b")
_METHOD = re.compile(
    r"\([A-Z][\w-]*[A-Z]s?\)|[A-Z]\w+ (?:algorithm|method|model|attack|architecture|optimizer|dataset)$"
)


@dataclass(slots=True)
class _Signs:
    cited: Citation
    title: str
    kinds: set[str]  # how it is set off
    leads: bool  # an entry of a list
    listed: bool
    linked: bool  # to a paper
    by: bool  # "by" comes before the authors
    cued: bool  # "the paper" or the like comes before the title
    dated: bool  # the year alone comes after it
    follows_in: bool

    @property
    def quoted(self) -> bool:
        return "quote" in self.kinds

    @property
    def sourced(self) -> bool:
        return bool(self.cited.venue or self.cited.publisher or self.cited.edition)

    @property
    def supported(self) -> bool:
        return self.linked or bool(self.cited.authors) or (self.sourced and bool(self.cited.year))

    @property
    def size(self) -> int:
        return words.length(self.title)

    @property
    def capitalised(self) -> bool:
        return words.is_capitalised(self.title) and not words.has_han(self.title)


def is_cited(passage: Passage, span: Span, work: Work, title: str, before: str) -> bool:
    styled, cited = passage.styled, work.cited
    signs = _Signs(
        cited,
        title,
        kinds={other.kind for other in styled.spans_in(span.start - 1, span.start + 2)} | {span.kind},
        leads=span.start <= passage.start + 1 and passage.is_entry,
        listed=passage.block.listed,
        linked=_is_linked(passage, work, title),
        by=bool(cited.authors and re.search(r"\bby\b|作者", styled.shape[span.end : work.end])),
        cued=bool(_CUE.search(before) or _CUE_AFTER.match(styled.shape, span.end)),
        dated=bool(re.fullmatch(rf"\W*{YEAR}\W*", styled.shape[span.end : work.end])),
        follows_in=before.endswith((" in ", "In ", " see ", "See ")),
    )
    if not (signs.linked or signs.sourced or cited.et_al):
        is_other = _OTHER_THING.search(before[-30:] + styled.peek(work.end, 12))
        by_several = sum(bool(name.given) for name in cited.authors) > 1
        if is_other or not (
            passage.scholarly or signs.cued or by_several or (cited.authors and words.is_academic(title))
        ):
            return False
    is_bare = not (signs.quoted or signs.by or signs.sourced or signs.cued or "link" in signs.kinds or ": " in title)
    if passage.block.topical and is_bare:
        return False  # "Better Sleep Quality (Kredlow et al., 2015)"
    return _is_unmarked_title(signs) if span.kind in ("plain", "announced") else _is_marked_title(signs)


def _is_linked(passage: Passage, work: Work, title: str) -> bool:
    styled = passage.styled
    if any(found.is_scholarly for found in styled.ids_in(work.start - 1, work.end)):
        return True
    link = next((found for found in styled.ids_in(work.end, work.end + 500) if found.is_scholarly), None)
    if link and only_points(styled.shape[work.end : link.end]):
        return True
    # After a description, a link may be the source of a claim under a topic's name, so the title must be a plain one.
    is_plain = words.is_capitalised(title) and (": " in title or words.length(title) > 5)
    return bool(link and is_plain and work.start <= passage.start + 1 and ends_entry(passage, link))


def _is_unmarked_title(signs: _Signs) -> bool:
    cited = signs.cited
    if not (signs.supported and looks_like_title(signs.title)) or re.search(r"[a-z]{3}\. ", signs.title):
        return False
    if signs.capitalised:
        dated = bool(cited.year) and (signs.by or signs.size > 3)
        if signs.size < 4 and not (cited.authors or cited.year or signs.listed or "announced" in signs.kinds):
            return False
        return signs.linked or signs.sourced or signs.listed or dated or (signs.by and cited.et_al)
    named = signs.by or (len(cited.authors) > 1 and bool(cited.authors[0].given))
    if signs.size <= 3 or not signs.leads:
        return False
    return (
        (signs.linked or signs.sourced or named)
        if signs.listed
        else (signs.sourced and signs.linked)
        or (signs.by and bool(cited.year) and (cited.et_al or bool(cited.authors[1:])))
    )


def _is_marked_title(signs: _Signs) -> bool:
    cited, title = signs.cited, signs.title
    if (signs.by or (signs.sourced and cited.authors)) and (signs.leads or signs.kinds & {"quote", "italic"}):
        if signs.quoted:
            return signs.leads or signs.capitalised or not words.is_prose(title)
        return looks_like_title(title, 1 if "italic" in signs.kinds else 2)
    if not looks_like_title(title, 2 if signs.quoted and (signs.cued or signs.sourced or cited.authors) else 3):
        return False
    if signs.cued:
        return signs.supported or signs.quoted or ("italic" in signs.kinds and signs.capitalised)
    return _leads_entry(signs) if signs.leads else _stands_in_prose(signs)


def _leads_entry(signs: _Signs) -> bool:
    if words.has_han(signs.title) and not signs.quoted:
        return signs.supported and (signs.sourced or ("link" in signs.kinds and signs.listed))
    is_claim = not (signs.capitalised or signs.quoted) and (signs.size < 4 or _CLAIM.search(signs.title))
    cited = signs.cited
    if signs.kinds == {"bold"} and signs.size < 4 and not (cited.authors or cited.year):
        return False  # a topic, with a source after it
    if signs.supported:
        return not is_claim or signs.listed or "link" in signs.kinds
    if signs.quoted or ("italic" in signs.kinds and (signs.capitalised or cited.year)):
        return (signs.listed and (signs.capitalised or bool(cited.year))) or (signs.dated and signs.size > 3)
    return signs.listed and bool(cited.year) and signs.size > 3


def _stands_in_prose(signs: _Signs) -> bool:
    if not signs.supported:
        return signs.dated and signs.size > 3 and (signs.quoted or ("italic" in signs.kinds and signs.capitalised))
    if signs.quoted:  # in lower case and with "(Daly, 2008)" after it, it is a quotation
        plain = signs.capitalised or signs.linked or signs.sourced or signs.dated or "italic" in signs.kinds
        return plain or (words.has_han(signs.title) and signs.size > 3)
    if words.has_han(signs.title) or _METHOD.search(signs.title):
        return False
    is_long = signs.size > 3 or ":" in signs.title
    if "link" in signs.kinds and signs.linked:
        return is_long or bool(signs.cited.authors) or signs.follows_in
    return is_long and (signs.capitalised or signs.sourced)
