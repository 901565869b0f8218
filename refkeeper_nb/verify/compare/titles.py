"""How alike two titles are. A score alone cannot tell: one "not" or "Erratum" makes another work."""

import re
import unicodedata
from collections import Counter
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from refkeeper_nb.records import Record
from refkeeper_nb.text.markup import MATH, plain
from refkeeper_nb.text.stop_words import SMALL
from refkeeper_nb.verify.compare.spelling import HAN, words

Words = tuple[str, ...]


class Likeness(IntEnum):
    DIFFERENT = 0
    RESEMBLES = 1  # worth suggesting, but never the cited title
    NEAR = 2  # a word or two off
    CUT_SHORT = 3  # the citation stops in the middle of a long title
    EXTENDED = 4  # the citation has a subtitle and the record has none
    SHORTENED = 5  # the citation leaves out the subtitle
    SAME = 6


# What publishers put before a title: its status, or the number of a chapter.
_LABEL = re.compile(r"(?i)^\W*(?:retracted|withdrawn)(?: article| chapter)?\s*[:\]]\s*|^(?:chapter )?\d{1,2}\.\s")
_SUBSCRIPT = re.compile(r"\[su[bp] ")  # the American Institute of Physics writes "TiO[sub 2]"
_OWN_TAG = re.compile(r"</?[A-Z]{4,}>")  # a publisher's, which its exports keep: "<ASTROBJ>"
_MISREAD_O = re.compile(r"(?<=[a-z])0(?=[a-z]{2})|(?<=[a-z]{2})0(?=[a-z])")
_ISOTOPE = re.compile(r"(?:<sup>|\$\{?\}?\^\{?)(\d{1,3})(?:</sup>|\}?\$?)(?:\\\w+|[{$ ])*([A-Z][A-Za-z]?)\b[}$]*")
# How catalogues in plain text spell signs of comparison, as found in a key.
_SPELLED_SIGN = re.compile(r"(?:approximately|or)?(?:equalto|lessthan|greaterthan)|approx(?:imately)?|[lg]sim")
_LOST_LETTER = re.compile(r"(?<=[A-Za-z])\?+(?=[a-z])")
_NICKNAME = re.compile(r"\s\((?=\S*[a-z]\S*[A-Z]|[A-Z]{3})(?![IVX]+\))[^\s()]+\)$")  # "(SimpleQA)", "(BERT)"
_GENRE = re.compile(  # on the paper's first page, and not always in its record
    r"(?i)\s*[:(–—-]+\s*(?:preliminary (?:report|version)|(?:extended|student) abstract|poster|demo(?:nstration)?"
    r"|(?:short|position|invited) paper|work in progress)\)?$"
)
_TIMES = re.compile(r"×|\\times\b")
_ASIDE = re.compile(r"\s\([^()]*\)$")
_SUBTITLE = re.compile(r"[:：]|——|[?.!]\s|\s[-–—]+\s|—|\s\(")
_BRITISH_S = re.compile(r"(?<=\w{3}[iy])s(?=(?:e[drs]?|ers|ing|ations?)\b)")
_BRITISH_RE = re.compile(r"(?<=cent|\wmet|.fib)re(?=s?\b)")
_BRITISH_EXTRA = re.compile(  # colour, modelling, ageing, haemoglobin, oedema
    r"(?<=\w{3}o)u(?=r(?:s|al|ed|hoods?|ing)?\b)|(?<=\w{3}[ae]l)l(?=(?:ing|ed)\b)|(?<=\bag)e(?=ing)"
    r"|a(?=em|ediat|edic|esth|ecolog)|o(?=edem|esoph|estr|etal\b|ea\b)"
)
_NOTICE = re.compile(
    r"\b(?:errat(?:um|a)|corrigend(?:um|a)|addendum|retraction|comments? on|commentary|reply|response to|rejoinder"
    r"|book review|expression of concern|discussion of|(?:author|publisher) correction|correction to|supplementary)\b"
    r"|^(?:correction|re|review of|comment)\b|\b(?:correction|comment|response)$|勘误|更正|撤稿|书评|商榷"
)
_RUBRIC = re.compile(
    r"s|(?:editor|editorial|guest|letter|message|note|new|chair|general|program|president|introduction|preface"
    r"|foreword|special|issue|book|review|report|annual|reply|author|correspondence|errata|erratum|correction"
    r"|corrigendum|comment|discussion|response|obituary|obituaries|announcement|abstract)s?"
)
_NEGATIONS = frozenset(re.findall(r"\w+", "no not non never without cannot nor neither t"))  # the "t" of "don't"
_NEGATING_PREFIXES = ("un", "in", "im", "ir", "il", "non", "a", "dis", "anti")
_NUMERALS = {
    word: str(value)
    for row in ("one two three four five six seven eight nine ten", "i ii iii iv v vi vii viii ix x")
    for value, word in enumerate(row.split(), 1)
} | {"zero": "0", "first": "1", "second": "2", "third": "3"}
_HAN_MARKS = re.compile("[0-9]+|[ivx]+(?=[型期级类])|[零一二三四五六七八九十百千万两甲乙丙不非无未没否]")
_HAN_PARTICLES = str.maketrans({"的": None, "之": None, "和": "与", "及": "与"})


def likeness(cited: str, record: Record) -> Likeness:
    """The best likeness of the cited title to the record's title or one of its translations."""
    if cited == record.title:
        return Likeness.SAME
    best = compare(cited, record.title)
    for other in record.other_titles:
        if best < Likeness.SHORTENED and not key(record.title).startswith(key(other)):
            best = max(best, compare(cited, other))
    return best


def compare(cited: str, found: str) -> Likeness:
    ours, theirs = key(cited), key(found)
    if not ours or not theirs:
        return Likeness.DIFFERENT
    if ours == theirs:
        return Likeness.SAME
    if fuzz.partial_ratio(ours, theirs) < 55 or _notices(cited) != _notices(found):
        return Likeness.DIFFERENT
    if _is_garbled(cited, found) or key(_GENRE.sub("", _NICKNAME.sub("", cited))) == theirs:
        return Likeness.SAME
    if ours in _main_titles(found):
        return Likeness.SHORTENED
    if theirs in _main_titles(cited):
        return Likeness.EXTENDED
    if HAN.search(ours):
        return _compare_han(ours, theirs)
    score, ours_only, theirs_only = fuzz.ratio(ours, theirs), *_changed_words(_words(cited), _words(found))
    is_opening = _words(found)[: len(_words(cited))] == _words(cited)
    if is_opening and telling_words(cited) >= 8 and not _changes_meaning([], theirs_only):
        return Likeness.CUT_SHORT
    if score >= 80 and max(len(ours_only), len(theirs_only)) <= 2 and not _changes_meaning(ours_only, theirs_only):
        return Likeness.NEAR
    resembles = score >= 70 or ours in theirs or theirs in ours or _main_titles(cited) & _main_titles(found)
    return Likeness.RESEMBLES if resembles else Likeness.DIFFERENT


def is_reworded(cited: str, found: str) -> bool:
    """More than a word or two differ, but most agree, and no number, negation or notice makes it another work."""
    ours, theirs = _changed_words(_words(cited), _words(found))
    is_close = fuzz.ratio(key(cited), key(found)) >= 82 and not HAN.search(cited)
    return is_close and _notices(cited) == _notices(found) and not _changes_meaning(ours, theirs)


@lru_cache(maxsize=16384)
def key(title: str) -> str:
    """Equal for titles that differ only in markup, case, accents, spacing, punctuation or British spelling."""
    return "".join(_words(title)).translate(_HAN_PARTICLES)


def telling_words(title: str) -> int:
    """How many of its words say what the work is about. Two Chinese characters count as one."""
    found = [word for word in words(title) if word not in SMALL and not _RUBRIC.fullmatch(word)]
    return len(found) + len(HAN.findall(title)) // 2


def without_aside(title: str) -> str:
    """Booksellers add the series or the edition in brackets."""
    return _ASIDE.sub("", title)


def is_distinctive(title: str) -> bool:
    """Unlike "Editorial" or "Deep learning", which many works are called."""
    return telling_words(title) >= 4


@lru_cache(maxsize=16384)
def _words(title: str) -> Words:
    """In American spelling, and with the signs that say something: "PointNet++" is not "PointNet"."""
    bare = _OWN_TAG.sub("", _SUBSCRIPT.sub("", _LABEL.sub("", title)))
    text = _MISREAD_O.sub("o", " ".join(words(_TIMES.sub("x", bare).replace("++", " plusplus "))))
    return tuple(_BRITISH_EXTRA.sub("", _BRITISH_RE.sub("er", _BRITISH_S.sub("z", text))).split())


def _is_garbled(cited: str, found: str) -> bool:
    """The titles differ only in what typesetting and registries mangle: symbols, formulas and letters beyond ASCII."""
    ours, theirs = key(cited), key(found)
    if HAN.search(ours) or fuzz.ratio(ours, theirs) < 70:
        return False
    losses = (_ISOTOPE.sub(r"\2\1", cited), MATH.sub(" ", cited), plain(cited).encode("ascii", "ignore").decode())
    if theirs in map(key, losses) or key(_ISOTOPE.sub(r"\2\1", found)) == ours:
        return True
    if _SPELLED_SIGN.sub("", theirs) == ours or _SPELLED_SIGN.sub("", ours) == theirs:
        return True
    if theirs == ours[1:] and found[:1].islower():  # the initial was a picture
        return True
    has_footnote = theirs == f"{ours}1" and re.search(r"[^\W\d](?:<sup>)?1(?:</sup>)?$", found)
    return bool(has_footnote) or _spells_symbols(ours, found) or _spells_symbols(theirs, cited)


def _spells_symbols(spelled: str, title: str) -> bool:
    """Whether the key `spelled` is the title with a short word, or nothing, for each symbol: "Msun" for "M⊙"."""
    marked = "".join("\0" if _is_symbol(sign) else sign for sign in _LOST_LETTER.sub("\0", plain(title)))
    pieces = [re.escape(key(piece)) for piece in re.split("\0+", marked)]
    return 1 < len(pieces) <= 6 and bool(re.fullmatch("[a-z]{0,6}".join(pieces), spelled))


def _is_symbol(sign: str) -> bool:
    return not sign.isascii() and unicodedata.category(sign) in ("Sm", "So")


def _notices(title: str) -> set[str]:
    return set(_NOTICE.findall(" ".join(_words(title))))


def _main_titles(title: str) -> set[str]:
    """The title up to each place where a subtitle may start. "Part II" is no subtitle: it tells works apart."""
    cuts = (cut.start() for cut in _SUBTITLE.finditer(title))
    return {key(title[:cut]) for cut in cuts if not _names_a_part(title[cut:])}


def _names_a_part(subtitle: str) -> bool:
    return bool(re.match(r"\W*(?:(?i:part)\s+\w+|[IVX]+|\d{1,2})\s*(?:[.:,)—–]|$)", subtitle))


def _changed_words(ours: Words, theirs: Words) -> tuple[list[str], list[str]]:
    """The words of each title that the other lacks, leaving out those that are only hyphenated differently."""
    ours_only: list[str] = []
    theirs_only: list[str] = []
    at = to = 0
    for block in Levenshtein.editops(ours, theirs).as_matching_blocks():
        if "".join(ours[at : block.a]) != "".join(theirs[to : block.b]):
            ours_only += ours[at : block.a]
            theirs_only += theirs[to : block.b]
        at, to = block.a + block.size, block.b + block.size
    return ours_only, theirs_only


def _changes_meaning(ours: list[str], theirs: list[str]) -> bool:
    if _numbers(ours) != _numbers(theirs) or len(_NEGATIONS & {*ours}) != len(_NEGATIONS & {*theirs}):
        return True
    return any(a == prefix + b or b == prefix + a for a in ours for b in theirs for prefix in _NEGATING_PREFIXES)


def _numbers(changed: list[str]) -> list[str]:
    return [number for word in changed for number in re.findall(r"\d+", _NUMERALS.get(word, word))]


def _compare_han(ours: str, theirs: str) -> Likeness:
    """Chinese has no spaces, so titles are compared by the Dice share of their character pairs."""
    a, b = (Counter(text[at : at + 2] for at in range(len(text) - 1)) for text in (ours, theirs))
    dice = 2 * (a & b).total() / max(a.total() + b.total(), 1)
    if dice >= 0.8 and _HAN_MARKS.findall(ours) == _HAN_MARKS.findall(theirs):
        return Likeness.NEAR
    return Likeness.RESEMBLES if dice >= 0.6 else Likeness.DIFFERENT
