"""Entries as BibTeX, RIS or CSL-JSON text. The same entries always give the same text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from refkeeper_nb.formats.citekeys import is_usable, make_key
from refkeeper_nb.formats.preferred import describe
from refkeeper_nb.records import Entry

__all__ = ["Format", "Rendered", "render"]

Format = Literal["bibtex", "ris", "csl"]


@dataclass(frozen=True)
class Rendered:
    text: str
    notes: list[str]  # what the user's document needs in order to cite and print it


def render(entries: Sequence[Entry], format: Format, *, annotated: bool = False, escape_doi: bool = False) -> Rendered:
    """The entries, sorted by key. `escape_doi` is for BibTeX styles that print a DOI as ordinary text."""
    from refkeeper_nb.formats.bibtex import writer as bibtex
    from refkeeper_nb.formats.csl import writer as csl
    from refkeeper_nb.formats.ris import writer as ris

    keyed, notes = _with_sound_keys(entries)
    keyed.sort(key=lambda entry: entry.key.casefold())
    works = [describe(entry, format) for entry in keyed]
    if format == "bibtex":
        text, needs = bibtex.write(works, annotated=annotated, escape_doi=escape_doi)
        return Rendered(text, notes + needs)
    return Rendered((ris if format == "ris" else csl).write(works, annotated=annotated), notes)


def _with_sound_keys(entries: Sequence[Entry]) -> tuple[list[Entry], list[str]]:
    """A library that was edited or merged by hand may hold keys under which BibTeX would lose an entry."""
    sound: dict[str, Entry] = {}
    others = []
    for entry in sorted(entries, key=lambda entry: entry.key):
        if is_usable(entry.key) and entry.key.casefold() not in sound:
            sound[entry.key.casefold()] = entry
        else:
            others.append(entry)
    notes = []
    for entry in others:
        key = make_key(entry.work, sound)
        sound[key] = replace(entry, key=key)
        if entry.key:
            notes.append(f"The key {entry.key!r} is repeated or cannot be cited, so that entry is exported as {key}.")
    return list(sound.values()), notes
