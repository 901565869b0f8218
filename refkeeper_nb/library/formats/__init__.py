"""Entries as BibTeX, RIS or CSL-JSON text. The same entries always give the same text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from refkeeper_nb.records import Entry

__all__ = ["Format", "Rendered", "render"]

Format = Literal["bibtex", "ris", "csl"]


@dataclass(frozen=True)
class Rendered:
    text: str
    notes: list[str]  # what the user's document needs in order to print it


def render(entries: Sequence[Entry], format: Format, *, escape_doi: bool = False) -> Rendered:
    """The entries, sorted by key. `escape_doi` is for BibTeX styles that print a DOI as ordinary text."""
    from refkeeper_nb.library.formats import bibtex, csl, ris

    ordered = sorted(entries, key=lambda entry: (entry.key.casefold(), entry.key))
    if format == "bibtex":
        return Rendered(*bibtex.write(ordered, escape_doi=escape_doi))
    return Rendered(ris.write(ordered) if format == "ris" else csl.write(ordered), [])
