"""A work's text as passages, and how well they fit a statement."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from refkeeper_nb.claims.embedding import Embedder, Vector, unit
from refkeeper_nb.claims.statements import Statement
from refkeeper_nb.text import ranking, sentences
from refkeeper_nb.text.markup import fold

CONTEXT_WEIGHT = 0.7  # of the whole sentence, or the one before, beside the clause
SHORTLIST = 30  # passages of a full text that the model reads for one statement
LONGEST = 700  # characters of a passage


@dataclass
class WorkText:
    title: str
    abstract: str = ""
    full_text: str = ""

    @property
    def seen(self) -> str:
        return "full text" if self.full_text else "abstract" if self.abstract else "title" if self.title else ""

    @cached_property
    def summary(self) -> list[str]:
        """The title, then the sentences of the abstract."""
        return [self.title, *_split(self.abstract)] if self.title else _split(self.abstract)

    @cached_property
    def body(self) -> list[str]:
        return [passage for passage in _split(self.full_text) if len(passage) > 30 and passage[0] != "#"]

    def candidates(self, statement: Statement) -> list[str]:
        """A full text is too long to embed whole, so shared words choose among its passages."""
        if not self.body:
            return self.summary
        ranked = self._index.rank(" ".join(statement.texts), SHORTLIST)
        return list(dict.fromkeys([*self.summary, *(self.body[at] for at, _ in ranked)]))

    def quoting(self, words: str) -> str:
        """The passage that holds a quotation, or "". Case, punctuation, line breaks and an ellipsis do not count."""
        pieces = [piece for part in re.split(r"\.\.\.|…|\[[^\]]*\]", words) if (piece := _letters(part))]
        for window in self._windows if pieces else ():
            at = 0
            if all((at := window[0].find(piece, at) + 1) for piece in pieces):
                return window[1]
        return ""

    @cached_property
    def _index(self) -> ranking.Index:
        return ranking.Index(self.body)

    @cached_property
    def _windows(self) -> list[tuple[str, str]]:
        """One passage, then two and three in a row, each beside its letters."""
        passages = [*self.summary, *_split(self.full_text)]
        letters = list(map(_letters, passages))
        return [
            ("".join(letters[at : at + size]), " ".join(passages[at : at + size]))
            for size in (1, 2, 3)
            for at in range(len(passages) - size + 1)
        ]


@dataclass(frozen=True)
class Fit:
    """Cosine similarities to a statement."""

    topic: float  # of the title and abstract as a whole
    best: float  # of the one passage that fits best
    passages: list[str]  # best first; the title only if there is nothing else


def fits(embedder: Embedder, pairs: Iterable[tuple[Statement, WorkText]]) -> list[Fit]:
    """Each statement and each work must have some text."""
    listed = [(statement, work, work.candidates(statement)) for statement, work in pairs]
    embedder.prepare(text for statement, _, passages in listed for text in (*statement.texts, *passages))
    return [_fit(embedder, *each) for each in listed]


def _fit(embedder: Embedder, statement: Statement, work: WorkText, passages: Sequence[str]) -> Fit:
    """Context may help a clause, and never counts against it."""
    clause, *context = (embedder[text] for text in statement.texts)
    readings: Vector = np.array([clause, *(unit(clause + CONTEXT_WEIGHT * each) for each in context)])
    vectors: Vector = np.array([embedder[passage] for passage in passages])
    topic = unit(vectors[: len(work.summary) or None].mean(axis=0))
    scores = (vectors @ readings.T).max(axis=1)
    ranked = [passages[at] for at in np.argsort(-scores, kind="stable")]
    shown = [passage for passage in ranked if passage != work.title] or ranked
    return Fit(float((readings @ topic).max()), float(scores.max()), shown)


def _split(text: str) -> list[str]:
    lines = (" ".join(sentence.split()) for sentence in sentences.sentences_of(text))
    return [piece.strip() for line in lines for piece in re.findall(rf".{{1,{LONGEST}}}(?: |$)|.{{{LONGEST}}}", line)]


def _letters(text: str) -> str:
    return fold(text).replace(" ", "")
