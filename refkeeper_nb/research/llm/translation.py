"""A paper's translation, part by part. Parts are cut the same way each time, so a later run can reuse them."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from refkeeper_nb.errors import ServiceError
from refkeeper_nb.research import Report
from refkeeper_nb.research.fulltext.paper import Paper, cut
from refkeeper_nb.research.llm.asking import ONLY_MATERIAL, SECONDS, Asker, concurrently
from refkeeper_nb.research.llm.model import CutShort, Model

SHORTEST_PART = 400


class Part(NamedTuple):
    text: str
    translatable: bool = True


def translate(asker: Asker, parts: Sequence[Part], language: str, workers: int, report: Report) -> list[str]:
    system = (
        f"Translate this part of a scientific paper into {language}, completely and faithfully. Keep the "
        "headings' # marks, formulas between $ signs, figures, names and citation marks exactly as they are. "
        f"Reply with the translation alone. {ONLY_MATERIAL}"
    )

    def one(part: Part) -> str:
        if not part.translatable:
            return part.text
        return asker.recalled(system, part.text, str, lambda: _translated(asker.model, system, part.text))

    texts: dict[int, str] = {}
    try:
        texts.update(concurrently(one, parts, workers, partial(report, "Translating")))
    except ServiceError as error:
        again = "the same command" + (" without --refresh" if asker.refresh else "")
        kept = f". {len(texts)} of {len(parts)} parts are kept, and {again} goes on from there" if texts else ""
        raise ServiceError(f"{error}{kept}") from None
    return [texts[position] for position in range(len(parts))]


def _translated(model: Model, system: str, text: str) -> str:
    """A model that runs out of tokens gets the two halves."""
    try:
        return model.ask(text, system=system, timeout=SECONDS)
    except CutShort:
        if len(text) < 2 * SHORTEST_PART:
            raise
    middle = cut(text, 0, len(text) * 2 // 3)
    return "\n\n".join(_translated(model, system, half.strip()) for half in (text[:middle], text[middle:]))


def split(paper: Paper, size: int) -> list[Part]:
    """The list of references, where its bounds are known, stays as it is: translated, it could not be looked up."""
    text, references = paper.text, paper.bibliography if paper.structured else None
    if references is None:
        return list(_parts(text, size))
    kept = Part(text[references.start : references.end].strip(), translatable=False)
    return [*_parts(text[: references.start], size), kept, *_parts(text[references.end :], size)]


def fault(original: str, translated: str) -> str:
    """What speaks against a translation, in any language, or ""."""
    if len(translated) < len(original) / 8:  # Chinese, the densest, takes about a third
        return "is much shorter than the original"
    if _figures(translated) - _figures(original):
        return "has figures that the original lacks"
    return ""


def _parts(text: str, size: int) -> Iterator[Part]:
    start = 0
    while start < len(text):
        end = cut(text, start, size)
        if piece := text[start:end].strip():
            yield Part(piece)
        start = end


def _figures(text: str) -> set[str]:
    """Runs of three digits or more. Languages differ in their separators, and some write months as numbers."""
    return set(re.findall(r"[0-9]{3,}", re.sub(r"(?<=[0-9])(?:[.,，、\u00a0\u202f ]|\{,\})+(?=[0-9])", "", text)))
