"""The citekeys of works that may not be stored yet."""

from collections.abc import Sequence

from refkeeper_nb.formats.citekeys import make_key
from refkeeper_nb.identity import Index, same_work
from refkeeper_nb.library.contents import Contents
from refkeeper_nb.records import Entry, Record


def keys_for(contents: Contents, verdicts: Sequence[Entry]) -> list[str]:
    """The key that each has in the library, or would get there."""
    taken = {key.casefold() for key in (*contents.by_key, *contents.retired)}
    known: Index[tuple[Record, str]] = Index()
    for entry in contents.by_key.values():
        if entry.is_confirmed:
            known.add(entry.work, (entry.work, entry.key))
    keys = []
    for verdict in verdicts:
        work = verdict.work
        key = verdict.key if verdict.key in contents.by_key else ""
        key = key or next((key for other, key in known.candidates(work) if same_work(other, work)), "")
        if not key:
            key = make_key(work, taken, verdict.cited.key if verdict.cited.is_from_bib else "")
            taken.add(key.casefold())
            known.add(work, (work, key))
        keys.append(key)
    return keys
