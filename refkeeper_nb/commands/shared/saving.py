"""Putting verdicts into the library, and saying what came of it."""

from collections.abc import Callable, Collection, Sequence

from refkeeper_nb.commands.results import some
from refkeeper_nb.commands.results.entries import EntriesResult, headline
from refkeeper_nb.commands.shared.checker import Verdicts
from refkeeper_nb.library.contents import Contents
from refkeeper_nb.library.store import Library
from refkeeper_nb.records import Citation, Entry
from refkeeper_nb.view import Hint

_SHOWN_NOTES = 20


def check_and_store(
    library: Library, described: Sequence[Entry], check: Callable[[Sequence[Citation]], Verdicts]
) -> EntriesResult:
    contents = library.read()
    verdicts = check([entry.cited for entry in described])
    for verdict, entry in zip(verdicts.entries, described, strict=True):
        verdict.annotation = entry.annotation
    notes: list[str] = []
    # A full description replaces an earlier one, as a mended text does. A bare identifier mends nothing.
    whole = {entry.cited.source for entry in described if entry.cited.title}
    entries = store(library, contents, verdicts, whole, notes, new_capture=False)
    return verdicts.conclude(EntriesResult(summary=headline("Saved", entries), entries=entries, notes=notes))


def store(
    library: Library,
    known: Contents,
    verdicts: Verdicts,
    whole: Collection[str],
    notes: list[str],
    *,
    new_capture: bool,
) -> list[Entry]:
    from refkeeper_nb.library.update import Shelver
    from refkeeper_nb.research.annotation import copy_from_sources

    with library.changing(known) as contents:
        shelver = Shelver(contents)
        entries = shelver.capture(verdicts.entries, whole)
        for entry in entries:
            copy_from_sources(entry)
        keys = [entry.key for entry in entries]
        if new_capture:
            contents.last_capture = keys
        elif contents.last_capture:
            contents.last_capture += keys
        unchecked = [shelver.find(verdict) for verdict in verdicts.entries if verdict.status == "unverified"]
    notes += shelver.notes[:_SHOWN_NOTES]
    if len(shelver.notes) > _SHOWN_NOTES:
        notes.append(f"And {len(shelver.notes) - _SHOWN_NOTES:,} more such changes.")
    if kept := sorted({entry.key for entry in unchecked if entry and entry.status in ("verified", "quarantined")}):
        notes.append(f"Not checked this time, so the stored verdict stands: {some(kept)}.")
    if any(entry.status == "unverified" for entry in entries):
        notes.append(Hint("`promote` retries the unverified ones; `promote --ids=KEY --manual --reason=…` vouches."))
    return entries
