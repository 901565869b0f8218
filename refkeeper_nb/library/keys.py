"""The citekeys of works that may not be stored yet."""

from collections.abc import Sequence

from refkeeper_nb.formats.citekeys import make_key
from refkeeper_nb.identity import Index, same_work
from refkeeper_nb.library.contents import Contents
from refkeeper_nb.records import Entry, Record


def stored_keys(contents: Contents, works: Sequence[Record]) -> list[str]:
    """The key of the confirmed entry for each work, or ""."""
    known = _index(contents)
    return [_key_in(known, work) for work in works]


def keys_for(contents: Contents, verdicts: Sequence[Entry]) -> list[str]:
    """The key that each has in the library, or would get there."""
    taken = {key.casefold() for key in (*contents.by_key, *contents.retired)}
    known, keys = _index(contents), []
    for verdict in verdicts:
        work = verdict.work
        if not (key := verdict.key if verdict.key in contents.by_key else _key_in(known, work)):
            key = make_key(work, taken, verdict.cited.key if verdict.cited.is_from_bib else "")
            taken.add(key.casefold())
            known.add(work, (work, key))
        keys.append(key)
    return keys


def _index(contents: Contents) -> Index[tuple[Record, str]]:
    known: Index[tuple[Record, str]] = Index()
    for entry in contents.by_key.values():
        if entry.is_confirmed:
            known.add(entry.work, (entry.work, entry.key))
    return known


def _key_in(known: Index[tuple[Record, str]], work: Record) -> str:
    return next((key for other, key in known.candidates(work) if same_work(other, work)), "")
