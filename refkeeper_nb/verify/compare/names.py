"""Whether two names can be those of one person or group."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz

from refkeeper_nb.records import Name
from refkeeper_nb.text.names import PARTICLES
from refkeeper_nb.verify.compare.spelling import HAN, is_latin, romanised, words
from refkeeper_nb.verify.compare.titles import STOP_WORDS

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}
# Characters that are read differently as a surname.
_SURNAME_READINGS = dict(zip("曾单解仇朴区查翟乐吕", "zeng shan xie qiu piao ou zha zhai yue lv".split(), strict=True))  # noqa: SIM905
# Short forms that neither start the full name nor look like it.
_NICKNAMES = [
    set(group.split("/"))
    for group in re.findall(
        r"\S+",
        """
        bill/billy/will/william/liam bob/bobby/rob/robert dick/rick/richard tony/anthony/antonio ted/ed/edward/theodore
        jim/jimmy/james/jamie jack/john/jon/jonathan mike/misha/michael/mikhail tom/thomas joe/joseph chuck/charles
        sasha/alex/alexander/aleksandr/oleksandr/alexandra/sandy liz/beth/betsy/elizabeth peggy/maggie/meg/margaret
        kate/katie/kathy/cathy/katherine/catherine andy/drew/andrew nick/nicholas/nikolaos hank/harry/henry/harold
        larry/lawrence becky/rebecca dima/dmitry/dmitri yannis/ioannis/giannis/john kostas/konstantinos/costis""",
    )
]


@dataclass(frozen=True)
class _Parts:
    surnames: frozenset[str]  # each word of the family name, and the whole of it in each spelling
    given: tuple[str, ...]  # words and single initials
    everything: frozenset[str]


def same_surname(a: Name, b: Name) -> bool:
    """Allows for particles, compound surnames, transliteration, and given and family name the other way round."""
    if HAN.search(a.surname) and HAN.search(b.surname):
        x, y = sorted((_han(a), _han(b)), key=len)
        return y.startswith(x) or sorted(x) == sorted(y)
    if (a.literal or b.literal) and _same_group(str(a), str(b)):
        return True
    if a.literal and b.literal:
        return False
    ours, theirs = _parts(a), _parts(b)
    return _share_surname(ours, theirs) or _swapped(ours, theirs) or _swapped(theirs, ours)


def same_person(a: Name, b: Name) -> bool:
    """The surnames agree, and the given names do not contradict each other."""
    if a == b:
        return True
    if not same_surname(a, b):
        return False
    if a.literal or b.literal or not (is_latin(str(a)) and is_latin(str(b))):
        return True
    ours, theirs = _parts(a), _parts(b)
    if not ours.given or not theirs.given or _swapped(ours, theirs) or _swapped(theirs, ours):
        return True
    return any(_same_given(x, y) for x in ours.given for y in theirs.given) or bool(
        {*ours.given} & theirs.surnames or {*theirs.given} & ours.surnames
    )


def _han(name: Name) -> str:
    return "".join(words(name.surname + name.given))


def _same_group(a: str, b: str) -> bool:
    short, long = sorted(([w for w in words(text) if w not in STOP_WORDS] for text in (a, b)), key=len)
    if len(short) == 1 and short[0] == "".join(word[0] for word in long):
        return True
    return bool(short) and ({*short} <= {*long} or fuzz.ratio("".join(short), "".join(long)) >= 93)


@lru_cache(maxsize=65536)
def _parts(name: Name) -> _Parts:
    family, given = name.surname, name.given
    if HAN.match(family):
        family, given = (family, given) if given else (family[0], family[1:])
        surnames = frozenset({romanised(family), _SURNAME_READINGS.get("".join(words(family)), romanised(family))})
        return _Parts(surnames, (romanised(given),) if given else (), surnames | {romanised(given)})
    written = [word for word in words(family) if word not in _SUFFIXES]
    core = [word for word in written if word not in PARTICLES and len(word) > 1] or written
    surnames = frozenset({*core, "".join(core), "".join(written), "".join(words(family.lower().translate(_UMLAUTS)))})
    givens = _given_words(given)
    return _Parts(surnames - {""}, givens, surnames | {*written, *givens, "".join(givens)})


def _given_words(given: str) -> tuple[str, ...]:
    """PubMed's "RMF" is three initials."""
    spaced = re.sub(r"\b[A-Z]{2,4}\b", lambda run: " ".join(run[0]), given)
    return tuple(word for word in words(spaced) if word not in _SUFFIXES)


def _share_surname(a: _Parts, b: _Parts) -> bool:
    if a.surnames & b.surnames:
        return True
    return any(min(len(x), len(y)) >= 6 and fuzz.ratio(x, y) >= 85 for x in a.surnames for y in b.surnames)


def _swapped(a: _Parts, b: _Parts) -> bool:
    """`a` has the given name of `b` as its surname, and the surname of `b`, or its initial, as a given name."""
    if not any(len(surname) > 1 for surname in a.surnames & (b.everything - b.surnames)):
        return False
    return bool(b.surnames & a.everything) or any(surname[0] in a.given for surname in b.surnames)


def _same_given(x: str, y: str) -> bool:
    if x.startswith(y) or y.startswith(x) or (min(len(x), len(y)) > 2 and (x in y or y in x)):
        return True
    return fuzz.ratio(x, y) >= 65 or any(x in group and y in group for group in _NICKNAMES)
