"""Whether words that prose sets off are the title of a work that it cites.

Bold type, quotes and links also mark terms, claims, quotations, buttons and songs. So this weighs how much the words
look like a title against how much around them says that they are one.
"""

import re
from dataclasses import dataclass

from refkeeper_nb.extract import words
from refkeeper_nb.extract.markup.styled import Span
from refkeeper_nb.extract.passage import Passage, Work
from refkeeper_nb.extract.prose.adjacent_ids import ends_entry, only_points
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
_EFFECT = re.compile(
    r"(?:Reduc|Improv|Increas|Decreas|Enhanc|Impair|Lower|Boost)(?:ed|e?s)? |(?:Bett|High|Great|Fast|Few|Strong)er "
)
_SECTION_NUMBER = re.compile(r"(?:\d\.\d[\d.]*|[A-H]\.|[IVX]+\.) [A-Z]")
_CONCEPT = re.compile(r" (?:Theory|Model|Effects?|Hypothesis|Framework|Principle|Bias)$")
_SUBTITLE = re.compile(r"(?:\S+ ){2}\S+: [Aa]n? \w+")  # "...: a randomized trial"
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
    in_list: bool  # it is the first thing set off in an item of a list of works
    linked: bool  # to a paper
    by: bool  # "by" comes before the authors
    cued: bool  # "the paper" or the like comes before the title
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
    signs = _Signs(
        cited,
        title,
        kinds={other.kind for other in styled.spans_in(span.start - 1, span.start + 2)} | {span.kind},
        leads=span.start <= passage.start + 1 and passage.is_entry,
        listed=passage.block.listed,
        in_list=passage.block.listed and passage.block.kind == "item" and not passage.works and span.start < 40,
        linked=_is_linked(passage, work, title) or (span.kind == "run" and "\x00" in before[-4:]),
        by=bool(cited.authors and re.search(r"\bby\b|作者", styled.shape[span.end : work.end])),
        cued=bool(_CUE.search(before) or _CUE_AFTER.match(styled.shape, span.end)),
        dated=bool(re.fullmatch(rf"\W*{YEAR}\W*", styled.shape[span.end : work.end])),
        bracketed=styled.peek(span.end, 2) == " (",
        follows_in=before.endswith((" in ", "In ", " see ", "See ")),
        follows_authors=follows_authors,
        announced=passage.block.announced and not passage.works,
        in_title_marks=styled.text[span.start] == "《",
    )
    if not (signs.linked or signs.sourced or cited.et_al):
        is_other = passage.block.subject == "media" or words.names_medium(before[-30:] + styled.peek(work.end, 12))
        by_several = sum(bool(name.given) for name in cited.authors) > 1
        if is_other or not (
            passage.scholarly or signs.cued or by_several or (cited.authors and words.is_academic(title))
        ):
            return False
    is_bare = not (signs.quoted or signs.by or signs.sourced or signs.cued or "link" in signs.kinds or ": " in title)
    is_effect = _EFFECT.match(title) and not (signs.listed or signs.linked or "italic" in signs.kinds)
    is_topic = (
        passage.block.subject == "other" and signs.kinds <= {"bold", "plain"} and signs.size < 6 and not signs.linked
    )
    is_topic |= bool(_SECTION_NUMBER.match(title)) or _heads_remark(passage, work, signs)
    if is_bare and (passage.block.subject == "topics" or is_effect or is_topic):
        return False  # "Better Sleep Quality (Kredlow et al., 2015)"
    if span.kind == "run":
        return _is_title_in_capitals(signs, before)
    return _is_unmarked_title(signs) if span.kind == "plain" else _is_marked_title(signs)


def _heads_remark(passage: Passage, work: Work, signs: _Signs) -> bool:
    """As in "**Sleep and Mood** (Yoo, 2007): less sleep, more anger", where nothing has promised works."""
    if signs.listed or passage.styled.ids or passage.block.recommended or not signs.kinds <= {"bold", "plain"}:
        return False
    if not (signs.leads and signs.bracketed) or signs.size > 5 or words.is_claim(signs.title.lower()):
        return False
    remark = passage.styled.peek(work.end, 80).lstrip(" ):.-")
    is_on_work = words.is_prose(remark.capitalize()) or re.match(r"(?i)(?:an?|the|\w+ed) ", remark)
    return bool(_CONCEPT.search(signs.title) or (remark and not is_on_work))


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


def _is_title_in_capitals(signs: _Signs, before: str) -> bool:
    """Methods, data sets and places have capitals as well, but shorter names."""
    title = signs.title
    if not looks_like_title(title, signs.shortest) or _METHOD.search(title):
        return False
    if signs.cued:
        return signs.supported or signs.size > 3
    if not signs.supported:
        return False
    if signs.follows_authors:
        return signs.listed or signs.linked or signs.sourced or (signs.size > 3 and words.is_academic(title))
    pointed_at = before.lower().endswith(("see ", "see: ", "read ", "见", "见 ")) or "\x00" in before[-4:]
    return (
        (":" in title and signs.size > 3)
        or signs.size > (3 if signs.by else 5)
        or (pointed_at and signs.size > 3 - signs.linked)
    )


def _is_unmarked_title(signs: _Signs) -> bool:
    cited = signs.cited
    if not (signs.supported and looks_like_title(signs.title, signs.shortest)) or re.search(
        r"[a-z]{3}\. ", signs.title
    ):
        return False
    if signs.capitalised and words.lower_words(" ".join(signs.title.split()[:4])) < 2:
        dated = (cited.year and (signs.by or signs.size > 3)) or (cited.et_al and (signs.by or signs.size > 5))
        if signs.size < 4 and not (cited.authors or cited.year or signs.listed):
            return False
        return signs.linked or signs.sourced or signs.listed or signs.announced or bool(dated)
    named = signs.by or (len(cited.authors) > 1 and bool(cited.authors[0].given))
    if signs.size <= 3 or not (signs.leads or signs.cued):
        return False
    if (signs.listed or signs.cued) and (signs.linked or signs.sourced or named):
        return True
    if signs.by and cited.year and (cited.et_al or cited.authors[1:]):
        return True
    if words.is_claim(signs.title):
        return False
    # A writer's sentence has its source in brackets, and a title has it after a full stop or a comma.
    is_worded_so = (signs.sourced and not signs.bracketed) or _SUBTITLE.search(signs.title)
    return (signs.announced and words.is_academic(signs.title)) or bool(signs.linked and is_worded_so)


def _is_marked_title(signs: _Signs) -> bool:
    cited, title = signs.cited, signs.title
    if (signs.by or (signs.sourced and cited.authors)) and (
        signs.leads or signs.kinds & {"quote", "italic"} or (signs.by and cited.et_al and signs.size > 4)
    ):
        if signs.quoted:
            return signs.leads or signs.capitalised or not words.is_prose(title)
        return looks_like_title(title, 1 if "italic" in signs.kinds else 2)
    if not looks_like_title(title, 2 if signs.quoted and (signs.cued or signs.sourced or cited.authors) else 3):
        return False
    if signs.cued:
        return signs.supported or signs.quoted or ("italic" in signs.kinds and signs.capitalised)
    return _leads_entry(signs) if signs.leads else _stands_in_prose(signs)


def _leads_entry(signs: _Signs) -> bool:
    if has_cjk(signs.title) and not signs.quoted:
        return signs.supported and (signs.sourced or ("link" in signs.kinds and signs.listed))
    cited = signs.cited
    is_claim = not signs.capitalised and (words.is_claim(signs.title) or (signs.size < 4 and not signs.quoted))
    is_claim &= not (signs.quoted and (signs.linked or signs.sourced or cited.et_al))
    if signs.kinds == {"bold"} and signs.size < 4 and not (cited.authors or cited.year or signs.announced):
        return False  # a topic, with a source after it
    if signs.supported:
        return not is_claim or signs.listed or "link" in signs.kinds
    if signs.quoted or ("italic" in signs.kinds and (signs.capitalised or cited.year)):
        return (signs.listed and (signs.capitalised or bool(cited.year))) or (signs.dated and signs.size > 3)
    return signs.listed and bool(cited.year) and signs.size > 3


def _stands_in_prose(signs: _Signs) -> bool:
    if not signs.supported:
        if signs.in_title_marks and signs.size > 4 and words.is_academic(signs.title):
            return True
        is_set_off = (signs.quoted and signs.dated) or (signs.capitalised and bool(signs.kinds & {"quote", "italic"}))
        return is_set_off and signs.size > 3 and (signs.dated or signs.in_list)
    if signs.quoted:  # in lower case and with "(Daly, 2008)" after it, it is a quotation
        plain = signs.capitalised or signs.linked or signs.sourced or signs.dated or "italic" in signs.kinds
        plain |= signs.follows_authors and words.is_academic(signs.title) and not words.is_claim(signs.title)
        return plain or signs.follows_in or ": " in signs.title or (has_cjk(signs.title) and signs.size > 3)
    if has_cjk(signs.title) or _METHOD.search(signs.title):
        return False
    is_long = signs.size > 3 or ":" in signs.title
    if "link" in signs.kinds and signs.linked:
        return is_long or bool(signs.cited.authors) or signs.follows_in
    return is_long and (signs.capitalised or signs.sourced or (signs.follows_authors and "italic" in signs.kinds))
