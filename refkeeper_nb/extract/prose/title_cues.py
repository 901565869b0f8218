"""Whether words that prose sets off are the title of a work that it cites.

Bold type, quotes and links also mark terms, claims, quotations, buttons and songs. So this weighs how much the words
look like a title against how much around them says that they are one.
"""

import re
from dataclasses import dataclass

from refkeeper_nb.extract import words
from refkeeper_nb.extract.markup.styled import Span
from refkeeper_nb.extract.passage import Passage
from refkeeper_nb.extract.prose.adjacent_ids import ends_entry, only_points
from refkeeper_nb.extract.reference.line import Work
from refkeeper_nb.extract.reference.titles import looks_like_title
from refkeeper_nb.extract.words import YEAR
from refkeeper_nb.records import Citation
from refkeeper_nb.text.scripts import has_cjk

KINDS = r"paper|article|book|textbook|monograph|study|preprint|survey|review|thesis|publication|work"

CUE = (
    rf"(?:\b(?:{KINDS}|(?:Paper|[Rr]eference)(?=:))s?(?: \(?{YEAR}\)?)?(?: is| was| called| named)?|\b(?:en)?titled"
    r"|(?:论文|文献|文章|专著|著作|教材|综述|题为)是?)"
)
_CUE = re.compile(rf"{CUE}[ ,:]{{0,3}}$")
_CUE_AFTER = re.compile(r" ?(?:一[文书]|(?:这篇)?论文)")
_PROJECT = re.compile(r"(?:Project|Operation|Draft|Proposal|Plan) [A-Z]")
_SECTION_NUMBER = re.compile(r"(?:\d\.\d[\d.]*|[A-H]\.|[IVX]+\.) [A-Z]")
_SUBTITLE = re.compile(r"(?:\S+ ){2}\S+: [Aa]n? \w+")  # "...: a randomized trial"
_METHOD = re.compile(
    r"\([A-Z][\w-]*[A-Z]s?\)|[A-Z]\w+ (?:algorithm|method|model|attack|architecture|optimizer|dataset)$"
)


@dataclass(slots=True)
class _Cues:
    cited: Citation
    title: str
    kinds: set[str]  # how it is set off
    leads: bool  # an entry of a list
    listed: bool
    in_list: bool  # it is the first thing set off in an item of a list of works
    linked: bool  # to a paper
    by: bool  # "by" comes before the authors
    introduced: bool  # "the paper" or the like comes before the title
    dated: bool  # the year alone comes after it
    bracketed: bool  # its credit is
    follows_in: bool
    follows_authors: bool
    announced: bool  # by a lead-in or a label, the entry is a work
    in_title_marks: bool  # 《》, which Chinese keeps for titles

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
    def shortest(self) -> int:
        """Two unmarked words are a topic or a method, unless they stand with their authors among works."""
        credited = self.cited.authors and (self.by or self.sourced or self.follows_authors or self.announced)
        return 2 if credited and (self.listed or self.announced) and (self.in_list or self.leads) else 3

    @property
    def capitalised(self) -> bool:
        return words.is_capitalised(self.title) and not has_cjk(self.title)


def is_cited(passage: Passage, span: Span, work: Work, title: str, before: str, *, follows_authors: bool) -> bool:
    styled, cited = passage.styled, work.cited
    cues = _Cues(
        cited,
        title,
        kinds={other.kind for other in styled.spans_in(span.start - 1, span.start + 2)} | {span.kind},
        leads=span.start <= passage.start + 1 and passage.is_entry,
        listed=passage.block.listed,
        in_list=passage.block.listed and passage.block.kind == "item" and not passage.works and span.start < 40,
        linked=_is_linked(passage, work, title) or (span.kind == "run" and "\x00" in before[-4:]),
        by=bool(cited.authors and re.search(r"\bby\b|作者", styled.shape[span.end : work.end])),
        introduced=bool(_CUE.search(before) or _CUE_AFTER.match(styled.shape, span.end)),
        dated=bool(re.fullmatch(rf"\W*{YEAR}\W*", styled.shape[span.end : work.end])),
        bracketed=styled.peek(span.end, 2) == " (",
        follows_in=before.endswith((" in ", "In ", " see ", "See ")),
        follows_authors=follows_authors,
        announced=passage.block.announced and not passage.works,
        in_title_marks=styled.text[span.start] == "《",
    )
    if not (cues.linked or cues.sourced or cited.et_al):
        is_other = passage.block.subject == "media" or words.names_medium(
            before[-30:] + styled.shape[span.end : work.end + 12]
        )
        by_several = sum(bool(name.given) for name in cited.authors) > 1
        if is_other or not (
            passage.scholarly or cues.introduced or by_several or (cited.authors and words.is_academic(title))
        ):
            return False
    is_unsupported = not (
        cues.quoted or cues.by or cues.sourced or cues.introduced or "link" in cues.kinds or ": " in title
    )
    if is_unsupported and (passage.block.subject == "topics" or _SECTION_NUMBER.match(title)):
        return False
    if span.kind == "run":
        is_title = _is_title_in_capitals(cues, before)
    else:
        is_title = _is_unmarked_title(cues) if span.kind == "plain" else _is_marked_title(cues)
    if is_title and is_unsupported and _may_be_own_words(passage, work, cues):
        passage.possible_titles.setdefault(span.start, span.end)
        return False
    return is_title


def _may_be_own_words(passage: Passage, work: Work, cues: _Cues) -> bool:
    """Any phrase may have "(Smith, 2024)" after it, so something else must speak for a title."""
    cited, block, title = cues.cited, passage.block, cues.title
    if not cues.bracketed or cues.listed or cues.announced or cues.linked or "italic" in cues.kinds:
        return False
    if (len(cited.authors) == 1 and not cited.et_al) or _PROJECT.match(title):
        return True
    if cues.size > 5 or words.is_claim(title.lower()):
        return False  # no heading of a topic is as long, or has a verb
    heads_remark = not block.recommended and passage.styled.peek(work.end, 9).strip(" ).")
    return block.subject == "other" or bool(heads_remark) or not words.is_academic(title)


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


def _is_title_in_capitals(cues: _Cues, before: str) -> bool:
    """Methods, data sets and places have capitals as well, but shorter names."""
    title = cues.title
    if not looks_like_title(title, cues.shortest) or _METHOD.search(title):
        return False
    if cues.introduced:
        return cues.supported or cues.size > 3
    if not cues.supported:
        return False
    if cues.follows_authors:
        return cues.listed or cues.linked or cues.sourced or (cues.size > 3 and words.is_academic(title))
    pointed_at = before.lower().endswith(("see ", "see: ", "read ", "见", "见 ")) or "\x00" in before[-4:]
    return (
        (":" in title and cues.size > 3)
        or cues.size > (3 if cues.by else 5)
        or (pointed_at and cues.size > 3 - cues.linked)
    )


def _is_unmarked_title(cues: _Cues) -> bool:
    cited = cues.cited
    if not (cues.supported and looks_like_title(cues.title, cues.shortest)) or re.search(r"[a-z]{3}\. ", cues.title):
        return False
    if cues.capitalised and words.lower_words(" ".join(cues.title.split()[:4])) < 2:
        dated = (cited.year and (cues.by or cues.size > 3)) or (cited.et_al and (cues.by or cues.size > 5))
        if cues.size < 4 and not (cited.authors or cited.year or cues.listed):
            return False
        return cues.linked or cues.sourced or cues.listed or cues.announced or bool(dated)
    named = cues.by or (len(cited.authors) > 1 and bool(cited.authors[0].given))
    if cues.size <= 3 or not (cues.leads or cues.introduced):
        return False
    if (cues.listed or cues.introduced) and (cues.linked or cues.sourced or named):
        return True
    if cues.by and cited.year and (cited.et_al or cited.authors[1:]):
        return True
    if words.is_claim(cues.title):
        return False
    # A writer's sentence has its source in brackets, and a title has it after a full stop or a comma.
    is_worded_so = (cues.sourced and not cues.bracketed) or _SUBTITLE.search(cues.title)
    is_credited = cues.sourced and cited.authors and cited.year and not cues.bracketed
    return (bool(cues.announced or is_credited) and words.is_academic(cues.title)) or bool(cues.linked and is_worded_so)


def _is_marked_title(cues: _Cues) -> bool:
    cited, title = cues.cited, cues.title
    if (cues.by or (cues.sourced and cited.authors)) and (
        cues.leads or cues.kinds & {"quote", "italic"} or (cues.by and cited.et_al and cues.size > 4)
    ):
        if cues.quoted:
            return cues.leads or cues.capitalised or not words.is_prose(title)
        return looks_like_title(title, 1 if "italic" in cues.kinds else 2)
    if not looks_like_title(title, 2 if cues.quoted and (cues.introduced or cues.sourced or cited.authors) else 3):
        return False
    if cues.introduced:
        return cues.supported or cues.quoted or ("italic" in cues.kinds and cues.capitalised)
    return _leads_entry(cues) if cues.leads else _stands_in_prose(cues)


def _leads_entry(cues: _Cues) -> bool:
    if has_cjk(cues.title) and not cues.quoted:
        return cues.supported and (cues.sourced or ("link" in cues.kinds and cues.listed))
    cited = cues.cited
    is_claim = not cues.capitalised and (words.is_claim(cues.title) or (cues.size < 4 and not cues.quoted))
    is_claim &= not (cues.quoted and (cues.linked or cues.sourced or cited.et_al))
    if cues.kinds == {"bold"} and cues.size < 4 and not (cited.authors or cited.year or cues.announced):
        return False  # a topic, with a source after it
    if cues.supported:
        return not is_claim or cues.listed or "link" in cues.kinds
    if cues.quoted or ("italic" in cues.kinds and (cues.capitalised or cited.year)):
        return (cues.listed and (cues.capitalised or bool(cited.year))) or (cues.dated and cues.size > 3)
    return cues.listed and bool(cited.year) and cues.size > 3


def _stands_in_prose(cues: _Cues) -> bool:
    if not cues.supported:
        if cues.in_title_marks and cues.size > 4 and words.is_academic(cues.title):
            return True
        is_set_off = (cues.quoted and cues.dated) or (cues.capitalised and bool(cues.kinds & {"quote", "italic"}))
        return is_set_off and cues.size > 3 and (cues.dated or cues.in_list)
    if cues.quoted:  # in lower case and with "(Daly, 2008)" after it, it is a quotation
        plain = cues.capitalised or cues.linked or cues.sourced or cues.dated or "italic" in cues.kinds
        plain |= cues.follows_authors and words.is_academic(cues.title) and not words.is_claim(cues.title)
        return plain or cues.follows_in or ": " in cues.title or (has_cjk(cues.title) and cues.size > 3)
    if has_cjk(cues.title) or _METHOD.search(cues.title):
        return False
    is_long = cues.size > 3 or ":" in cues.title
    if "link" in cues.kinds and cues.linked:
        return is_long or bool(cues.cited.authors) or cues.follows_in
    return is_long and (cues.capitalised or cues.sourced or (cues.follows_authors and "italic" in cues.kinds))
