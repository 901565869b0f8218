"""Format 1 knew a work's citations, but kept one verdict for them all. Its entries get their occurrences here."""

from pathlib import Path

from msgspec.structs import replace

from refkeeper_nb.identity import fingerprint
from refkeeper_nb.library.project import is_file
from refkeeper_nb.library.works import unplaced
from refkeeper_nb.records import Citation, Entry, Occurrence, Origin

_UNCHECKED = "An earlier release kept no verdict on it: capture its text again, or run `promote`."


def from_format_1(entry: Entry, home: Path) -> None:
    """Adds fields, and changes none that format 1 had."""
    citations = [entry.cited, *entry.aliases]
    if entry.pinned:
        own = replace(entry, corrections=[each for each in entry.corrections if not each.source])
        entry.own = unplaced(Occurrence.judged(entry.cited, own, "text" if entry.cited.text else "saved"))
    if entry.pinned or entry.status == "manual":
        entry.vouched = entry.reason if entry.status == "manual" else ""
        entry.decided = sorted(set(map(fingerprint, citations)))
    # Of citations that stated the same, one was kept. The others live on in their keys and corrections.
    for key, source in [*entry.cited_as.items(), *(("", each.source) for each in entry.corrections)]:
        if source and not any(each.source == source and key in ("", each.key) for each in citations):
            citations.append(replace(entry.cited, source=source, key=key, cell=None, line=None, mentions=[]))
    for cited in citations:
        occurrence = Occurrence.judged(cited, entry, _origin(cited, home))
        occurrence.corrections = []
        if cited is not entry.cited and entry.status != "manual":
            occurrence.status, occurrence.reason, occurrence.compared = "unverified", _UNCHECKED, []
        entry.occurrences.append(occurrence)
    for correction in entry.corrections if not entry.pinned else filter(lambda each: each.source, entry.corrections):
        there = [each for each in entry.occurrences if each.source == correction.source] or entry.occurrences
        holder = next(
            (each for each in there if str(getattr(each, correction.field, "")) == correction.cited), there[0]
        )
        holder.corrections = [*holder.corrections, replace(correction, source="")]


def _origin(cited: Citation, home: Path) -> Origin:
    """A missing file may have lain outside the project, so its citations are kept until one mends them."""
    return "project" if is_file(home / cited.source) else "text" if cited.text else "saved"
