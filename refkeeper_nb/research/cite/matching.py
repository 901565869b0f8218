"""Which of the works that a search has found speak of a claim: by the local model, or else by their words."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from refkeeper_nb.claims import embedding
from refkeeper_nb.claims.language import is_english
from refkeeper_nb.claims.passages import WorkText, fits
from refkeeper_nb.claims.statements import Statement
from refkeeper_nb.errors import ServiceError
from refkeeper_nb.records import Record
from refkeeper_nb.research import Report
from refkeeper_nb.research.cite.uncited import SEARCH_WORDS, Claim
from refkeeper_nb.text import ranking, sentences
from refkeeper_nb.text.markup import plain
from refkeeper_nb.text.scripts import has_cjk

SIMILAR = 0.55  # the least mean of a work's similarity as a whole and that of its best passage
SHORTLIST = 15  # works that the model reads for one claim
ENOUGH = 0.6  # without the model: the share of a claim's words in a passage and the title above it

# A paper may well put these otherwise, however rare they are among the results.
_RELATIONS = frozenset(
    ranking.terms(
        """achieve affect allow associated better cause decrease ease enable enhance help high higher improve increase
        large lead low lower outperform play prevent promote raise reduce remain role strongly"""
    )
)

_Fitting = Iterable[tuple[int, str, float]]  # a work's position, a passage or "" for its title, and how well it fits


@dataclass(frozen=True)
class Match:
    record: Record
    passage: str  # verbatim from the abstract; "" if only the title matched


class Matcher:
    def __init__(self, report: Report) -> None:
        self._embedder = embedding.Embedder(report) if embedding.is_installed() else None
        self.notes: list[str] = []

    def matches(self, claim: Claim, records: Sequence[Record]) -> list[Match]:
        """Best first."""
        best: dict[int, tuple[float, str]] = {}
        for at, passage, fit in self._fitting(claim, records):
            # Among works that fit equally well, the one that everybody cites is likely the source of the claim.
            merit = fit + 0.04 * math.log10(1 + (records[at].cited_by or 0))
            merit += 0.1 if passage else 0  # evidence that can be shown
            best[at] = max(best.get(at, (0, "")), (merit, passage))
        return [Match(records[at], best[at][1]) for at in sorted(best, key=lambda at: -best[at][0])]

    def _fitting(self, claim: Claim, records: Sequence[Record]) -> _Fitting:
        texts = [f"{plain(record.title)} {record.abstract}" for record in records]
        worded = [*_by_words(claim, records, [_terms_in(text, claim) for text in texts])]
        if not (self._embedder and is_english(claim.text)):
            return worded
        try:
            meant = [*_by_meaning(self._embedder, claim, records, texts)]
        except ServiceError as error:
            self._embedder = None
            self.notes.append(f"Matched by words alone. {error}.")
            return worded
        # A title is so short that a few shared words make it similar, so by itself it must pass both tests.
        return [fit for fit in meant if fit[1] or any(fit[0] == other[0] for other in worded)]


def _terms_in(text: str, claim: Claim) -> set[str]:
    """A pair of Chinese characters may straddle two words, so it counts wherever both stand."""
    pairs = {term for term in claim.terms if has_cjk(term) and all(character in text for character in term)}
    return pairs | claim.terms.intersection(ranking.terms(text))


def _by_meaning(embedder: embedding.Embedder, claim: Claim, records: Sequence[Record], texts: list[str]) -> _Fitting:
    ranked = (at for at, _ in ranking.rank(" ".join(claim.words), texts))
    named = [at for at in ranked if not claim.names or claim.names.intersection(ranking.terms(texts[at]))]
    works = {at: WorkText(plain(records[at].title), records[at].abstract) for at in named[:SHORTLIST]}
    found = fits(embedder, [(Statement(claim.text), work) for work in works.values()])
    for (at, work), fit in zip(works.items(), found, strict=True):
        if (similarity := (fit.topic + fit.best) / 2) >= SIMILAR:
            yield at, fit.passages[0] if work.abstract else "", 2 * similarity


def _by_words(claim: Claim, records: Sequence[Record], vocabularies: Sequence[set[str]]) -> _Fitting:
    """The rarest third of a claim's words, among the results, tell its subject from the neighbouring ones."""
    works_with = Counter(term for vocabulary in vocabularies for term in vocabulary)
    telling = sorted(claim.terms - _RELATIONS, key=lambda term: (works_with[term], -len(term), term))
    rarest, spare = set(telling[: max(2, len(telling) // 3)]), len(telling) // 8
    fitting = [
        (at, *fit)
        for at, vocabulary in enumerate(vocabularies)
        if len(rarest - vocabulary) <= spare
        for fit in _passages_with_words(claim, records[at])
    ]
    scored = ranking.rank(" ".join(claim.words), [f"{plain(records[at].title)} {text}" for at, text, _ in fitting])
    for position, score in scored:
        at, passage, share = fitting[position]
        yield at, passage, share + 0.2 * score / scored[0][1]


def _passages_with_words(claim: Claim, record: Record) -> Iterator[tuple[str, float]]:
    """The sentences and pairs of them that say enough, with the share of the claim's words in each and the title."""
    wanted, title = claim.terms, set(ranking.terms(record.title))
    needed = max(2, min(3, len(wanted)), math.ceil(ENOUGH * min(len(wanted), SEARCH_WORDS)))
    spans = list(sentences.spans(record.abstract))
    spans += [(one[0], other[1]) for one, other in pairwise(spans)]
    for passage in ["", *(record.abstract[start:end].strip() for start, end in spans)]:
        shared = wanted.intersection(ranking.terms(passage))
        held = shared | (wanted & title)
        # A title by itself counts only if it says little besides, since a longer one is about a special case.
        telling = len(shared) >= 2 if passage else 2 * len(held) >= len(title)
        if telling and len(held) >= needed and (held & claim.names or not claim.names):
            yield passage, len(held) / len(wanted)
