"""Ranking passages by the words that they share with a query (BM25)."""

import re
from collections.abc import Sequence
from functools import lru_cache

from refkeeper_nb.text import stop_words
from refkeeper_nb.text.markup import fold
from refkeeper_nb.text.scripts import UNSPACED

_LONGEST_WORD = 40  # a longer one is a gene sequence or the like, and has no ending
_TIGHT_HYPHEN = re.compile(r"(?<=\b[^\W\d])[-‐‑](?=\w)|(?<=[^\W\d])[-‐‑](?=\d|\w\b)")  # t-SNE, GLP-1
_CHINESE_STOP_WORDS = re.compile("可以|进行|能够|已经|通过|以及|[的了是在与或把被也都很这那]")
_PIECE = re.compile(f"([{UNSPACED}]+)|([^ {UNSPACED}]+)")
_ENDING = re.compile(
    r"(?<=...)(?:i[sz]ations?|i[sz](?:ed?|es|ing)|at(?:ed?|es|ing)|(?:at)?ions?|ments?|ings?|ie[sd]|e[sd]?|(?<![su])s|l?y)$"
)


def words(text: str) -> list[str]:
    """The words that tell, folded. Chinese and Japanese, which have no spaces, give overlapping pairs of characters."""
    found: list[str] = []
    for run, word in _PIECE.findall(_CHINESE_STOP_WORDS.sub(" ", fold(_TIGHT_HYPHEN.sub("", text)))):
        if run:
            found += [run[start : start + 2] for start in range(max(1, len(run) - 1))]
        elif word not in stop_words.COMMON:
            found.append(word)
    return found


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The same for "reduces", "reduced" and "reducing"."""
    if len(word) > _LONGEST_WORD:
        return word
    shorter = re.sub(r"(?<=..)([a-rt-z])\1$", r"\1", _ENDING.sub("", word))
    return word if shorter == word else stem(shorter)


def terms(text: str) -> list[str]:
    return list(map(stem, words(text)))


def subject_words(text: str) -> list[str]:
    """The words that say what a statement is about, once each."""
    found = {stem(word): word for word in words(text)}
    return [word for term, word in found.items() if term not in _FILLER and len(word) > 1 and not word.isdigit()]


class Index:
    def __init__(self, passages: Sequence[str]) -> None:
        corpus = list(map(terms, passages))
        self._known = {term for passage in corpus for term in passage}
        if self._known:
            import bm25s

            self._index = bm25s.BM25()
            self._index.index(corpus, show_progress=False)

    def rank(self, query: str, limit: int | None = None) -> list[tuple[int, float]]:
        """The position and score of each passage that shares a word with the query, best first. Ties keep order."""
        wanted = sorted(self._known.intersection(terms(query)))
        scores = self._index.get_scores(wanted) if wanted else []
        scored = [(position, float(score)) for position, score in enumerate(scores) if score > 0]
        return sorted(scored, key=lambda pair: -pair[1])[:limit]


def rank(query: str, passages: Sequence[str], limit: int | None = None) -> list[tuple[int, float]]:
    return Index(passages).rank(query, limit)


# Words with which authors introduce a claim, and which say nothing about its subject.
_FILLER = frozenset(
    terms(
        """according argue become believe common commonly considerably demonstrate evidence find found generally greatly
        important known largely literature long make made new paper previous previously prior recent recently report
        research researchers result show shown significant significantly studies substantially suggest typically
        usually widely work approach effective good method novel simple"""
    )
)
