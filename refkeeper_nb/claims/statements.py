"""What a text says where it cites a work: the citation's own clause, and what stands around it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from refkeeper_nb.extract import Extraction
from refkeeper_nb.records import Citation, Mention
from refkeeper_nb.text import ranking, sentences
from refkeeper_nb.text.private import without_private
from refkeeper_nb.text.scripts import count_cjk

ENOUGH_WORDS = 3  # that speak of a subject

_LONGEST_REMARK = 400  # characters
_Range = tuple[int, int]
_BETWEEN_MARKS = re.compile(r"[\s,;–\[\]()，；-]*(?:(?:and|also|see also|e\.g\.|pp?\. ?[\d–-]+)[\s,;]*)?")
_DEBRIS = re.compile(r"https?://\S+|[(\[（](?:[\s,;–\d-]|e\.g\.|see|also|cf\.|pp?\.)*[)\]）]|~")
_OPENS_CLAUSE = re.compile(r"(?i);|\b(?:whereas|while|but|although)\b")
_POINTS_BACK = re.compile(r"(?i)\W*(?:\w+ly,? |however, |also,? )?(?:this|these|that|those|it|its|they|their|such)\b")
# Words with which a text points to a work.
_POINTING = frozenset(
    ranking.terms(
        """see seen detail describe discuss discussion example review overview survey introduce introduction propose
        present follow refer reference reader read recommend classic seminal original excellent great comprehensive
        article book author colleagues et al elsewhere earlier similar consistent agreement topic subject background
        start cite provide given pdf link free access accessible available online download library beginner"""
    )
)


@dataclass(frozen=True)
class Statement:
    """Its texts are without citation marks."""

    clause: str
    sentence: str = ""  # if it says more than the clause
    previous: str = ""  # the sentence before, if this one leans on it
    lead: str = ""  # the words of the clause before the mark, where a tool's name would stand
    quotations: tuple[str, ...] = ()
    is_cut_off: bool = False  # it leans on a sentence that is not at hand

    @property
    def texts(self) -> list[str]:
        return [text for text in (self.clause, self.sentence, self.previous) if text]


def statements_of(citations: Sequence[Citation], found: Extraction) -> Iterator[tuple[int, Mention, Statement]]:
    """For each mention in prose, with the position of its citation.

    A mention that was not read just now, and so is not in `found`, has only its own sentence around it.
    """
    mentions = [(at, each) for at, cited in enumerate(citations) for each in cited.mentions if each.sentence]
    places = {id(each): _place(each, found) for each in [*(each for _, each in mentions), *found.unresolved]}
    marks: dict[str, set[_Range]] = defaultdict(set)
    for text, mark in places.values():
        marks[text].add(mark)
    paragraphs = {text: _Paragraph(text, sorted(ranges)) for text, ranges in marks.items() if text}
    for at, mention in mentions:
        text, (start, _) = places[id(mention)]
        statement = paragraphs[text].statement(start)
        is_cut_off = id(mention) not in found.origins and bool(_POINTS_BACK.match(text))
        yield at, mention, replace(statement, is_cut_off=is_cut_off)
    for at, cited in enumerate(citations):
        if remark := _remark_on(cited, found):
            place = {name: getattr(cited, name) for name in ("source", "cell", "cell_id", "line", "page")}
            quotations = tuple(filter(is_quotation, sentences.quoted_words(remark)))
            yield at, Mention(text="", sentence=remark, **place), Statement(_tidy(remark), quotations=quotations)


def _remark_on(cited: Citation, found: Extraction) -> str:
    """What an annotated list says after a reference that stands by itself: "This paper shows that ..."."""
    origin = found.origins.get(id(cited))
    if not (origin and origin.passage and len(origin.passage.works) == 1 and origin.start <= origin.passage.start + 2):
        return ""
    remark = " ".join(origin.passage.styled.text[origin.end :].split()).lstrip(".,;:)]-–— ")
    remark = sentences.opening(without_private(remark), _LONGEST_REMARK)
    is_prose = sum(word.isalpha() and word.islower() for word in remark.split()) >= 5
    is_prose = is_prose and (not cited.formal or bool(_POINTS_BACK.match(remark)))  # or it may be a journal's name
    return remark if is_prose and not any(remark[:20] in each.sentence for each in cited.mentions) else ""


def subject_words(text: str) -> list[str]:
    return [word for word in ranking.subject_words(text) if ranking.stem(word) not in _POINTING]


def is_quotation(words: str) -> bool:
    """Fewer words are a term, or a figure of speech."""
    return len(words.split()) >= 4 or count_cjk(words) >= 8


def _place(mention: Mention, found: Extraction) -> tuple[str, _Range]:
    if (origin := found.origins.get(id(mention))) and origin.passage:
        return origin.passage.styled.text, (origin.start, origin.end)
    start = mention.sentence.find(mention.text)
    return mention.sentence, (start, start + len(mention.text)) if start >= 0 else (0, 0)


class _Paragraph:
    def __init__(self, text: str, marks: Sequence[_Range]) -> None:
        self._marks: list[_Range] = []  # a run such as [1], [2] is one
        for start, end in marks:
            if self._marks and (
                start < self._marks[-1][1] or _BETWEEN_MARKS.fullmatch(text, self._marks[-1][1], start)
            ):
                first, last = self._marks.pop()
                start, end = first, max(last, end)
            self._marks.append((start, end))
        edges = [0, *(edge for mark in self._marks for edge in mark), len(text)]
        self._text = "".join(" " * (b - a) if at % 2 else text[a:b] for at, (a, b) in enumerate(pairwise(edges)))
        starts = (start for start, _ in sentences.spans(text))
        self._starts = [0, *(at for at in starts if at and not self._is_inside_mark(at)), len(text)]

    def statement(self, position: int) -> Statement:
        number = bisect_right(self._starts, position) - 1
        first, last = self._starts[number : number + 2]
        marks = self._marks[bisect_left(self._marks, (first,)) : bisect_left(self._marks, (last,))]
        own = bisect_right(marks, position, key=lambda mark: mark[0]) - 1
        edges = [first, *(self._boundary(first, marks, at) for at in range(1, len(marks))), last]
        clause, sentence = _tidy(self._text[edges[own] : edges[own + 1]]), _tidy(self._text[first:last])
        leans = number and (_POINTS_BACK.match(sentence) or len(subject_words(sentence)) <= ENOUGH_WORDS)
        return Statement(
            clause=clause if subject_words(clause) else sentence,
            sentence=sentence if len(marks) > 1 else "",
            previous=_tidy(self._text[self._starts[number - 1] : first]) if leans else "",
            lead=_tidy(self._text[edges[own] : marks[own][0]]),
            quotations=tuple(filter(is_quotation, sentences.quoted_words(clause))),
        )

    def _boundary(self, first: int, marks: Sequence[_Range], at: int) -> int:
        """Between two marks. A mark follows its clause, unless it is the subject: "Daly (2008) found that"."""
        start, end = marks[at - 1][1], marks[at][0]
        if turns := list(_OPENS_CLAUSE.finditer(self._text, start, end)):
            return turns[-1].start()
        opens = not subject_words(re.sub(r"\S+ et al\b", "", self._text[first : marks[0][0]]))
        return end if opens else start

    def _is_inside_mark(self, position: int) -> bool:
        before = bisect_right(self._marks, (position,)) - 1
        return before >= 0 and position < self._marks[before][1]


def _tidy(text: str) -> str:
    return re.sub(r" (?=[.,;:)])", "", " ".join(_DEBRIS.sub(" ", text).split())).lstrip(",;:)-–— ")
