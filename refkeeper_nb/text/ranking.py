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


def rank(query: str, passages: Sequence[str], limit: int | None = None) -> list[tuple[int, float]]:
    """The position and score of each passage that shares a word with the query, best first. Ties keep their order."""
    corpus = list(map(terms, passages))
    wanted = sorted(set(terms(query)).intersection(term for passage in corpus for term in passage))
    if not wanted:
        return []
    import bm25s

    index = bm25s.BM25()
    index.index(corpus, show_progress=False)
    scored = [(position, float(score)) for position, score in enumerate(index.get_scores(wanted)) if score > 0]
    return sorted(scored, key=lambda pair: -pair[1])[:limit]
