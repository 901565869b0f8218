"""Whether a work is about what a sentence cites it for."""

import re
from collections.abc import Sequence

from refkeeper_nb.claims.embedding import Embedder
from refkeeper_nb.claims.findings import CheckedClaim, Finding
from refkeeper_nb.claims.language import is_english
from refkeeper_nb.claims.passages import Fit, WorkText, fits
from refkeeper_nb.claims.statements import ENOUGH_WORDS, Statement, subject_words
from refkeeper_nb.text import ranking
from refkeeper_nb.text.markup import fold
from refkeeper_nb.text.scripts import CJK

SAME_TOPIC = 0.33  # the least similarity to the title and abstract as a whole
SAME_POINT = 0.55  # or to one passage, for a side result
PASSAGES = 4  # that are kept for each claim

_NEAR = 4  # words before a mark, among which the name of what is cited may stand
_WORD = re.compile(rf"[^\W{CJK}]+(?:[-+][^\W{CJK}]+)*")


def judge(embedder: Embedder, claims: Sequence[tuple[CheckedClaim, Statement, WorkText]]) -> None:
    """Fill in each claim's finding."""
    obstacles = [_obstacle(statement, work) for _, statement, work in claims]
    readable = [claim[1:] for claim, obstacle in zip(claims, obstacles, strict=True) if not obstacle]
    found = iter(fits(embedder, readable))
    for (claim, statement, work), obstacle in zip(claims, obstacles, strict=True):
        fit = None if obstacle else next(found)
        passages = fit.passages if fit else work.candidates(statement)[1:]
        claim.seen, claim.similarity = work.seen, round(fit.topic, 3) if fit else None
        claim.finding, claim.reason = _finding(fit, statement, work) if fit else ("unchecked", obstacle)
        quoted = {words: work.quoting(words) for words in statement.quotations}
        claim.missing_quotations = [words for words, passage in quoted.items() if not passage]
        if quoting := next(filter(None, quoted.values()), ""):
            claim.finding, claim.reason = "related", "The quoted words are in the work."
            passages = [quoting, *passages]
        elif claim.finding != "related" and (name := _shared_name(statement, work)):
            claim.finding, claim.reason = "related", f"The sentence names {name}, and so does the work."
        claim.passage, *claim.other_passages = list(dict.fromkeys(passages))[:PASSAGES] or [""]


def _obstacle(statement: Statement, work: WorkText) -> str:
    if not work.seen:
        return "No text of the work was found."
    if not subject_words(" ".join(statement.texts)) or not statement.clause:
        return "The sentence says too little about the work."
    if not is_english(statement.sentence or statement.clause):
        return "The sentence is not in English, the only language that the model reads."
    if not is_english(work.abstract or work.full_text or work.title):
        return "The work is not in English, the only language that the model reads."
    return ""


def _finding(fit: Fit, statement: Statement, work: WorkText) -> tuple[Finding, str]:
    if fit.topic >= SAME_TOPIC or fit.best >= SAME_POINT:
        return "related", ""
    if work.seen == "title":
        return "unchecked", "No abstract was found, and a title is too little to judge by."
    if statement.is_cut_off or len(subject_words(statement.sentence or statement.clause)) < ENOUGH_WORDS:
        return "unchecked", "The sentence says too little about the work."
    return "unrelated", f"By its {work.seen}, the work seems to be about something else."


def _shared_name(statement: Statement, work: WorkText) -> str:
    """The tool, method or data set that the words before the mark name, if the work is that thing."""
    words = _WORD.findall(statement.lead)
    head = re.split(r": | [-–—] |—", work.title)[0]
    if f" {fold(head)} " in f" {fold(' '.join(words[-_NEAR - len(head.split()) :]))} ":
        return head
    title = {word.casefold() for word in _WORD.findall(work.title)}
    initials = "".join(word[0] for word in ranking.words(work.title))
    for at, word in list(enumerate(words))[: -_NEAR - 1 : -1]:
        coined = len(word) > 2 and word[1:] != word[1:].lower()  # ImageNet, BLAST, t-SNE
        for name in (word, re.sub(r"(?<=[^\W\d]{3})-?v?\d+$", "", word)) if coined or (at and word.istitle()) else ():
            in_abstract = coined and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", work.abstract)
            if in_abstract or (name.isupper() and len(name) > 2 and name.lower() in initials):
                return name
            if name.casefold() in title and subject_words(name):
                return name
    return ""
