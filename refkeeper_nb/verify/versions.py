"""Finding two versions of one work, such as a preprint and its publication, among entries. Light to import."""

from collections import defaultdict
from collections.abc import Sequence

from refkeeper_nb.identity import Index, same_work
from refkeeper_nb.records import Entry, Notice, Record


def two_versions(entries: Sequence[Entry]) -> dict[int, Notice]:
    """A warning for each entry, by its index, whose work is also there in another version."""
    records = {index: entry.record for index, entry in enumerate(entries) if entry.record}
    preprints = {index for index, record in records.items() if record.is_preprint}
    known: Index[int] = Index()
    for index in preprints:
        known.add(records[index], index)
    others = defaultdict(list)
    for published in records.keys() - preprints if preprints else ():
        for preprint in set(known.candidates(records[published])):
            if are_versions(records[preprint], records[published]):
                others[preprint].append(records[published])
                others[published].append(records[preprint])
    return {
        index: _notice(min(found, key=lambda record: (record.link, record.venue))) for index, found in others.items()
    }


def are_versions(a: Record, b: Record) -> bool:
    return same_work(a, b, any_version=True)


def _notice(other: Record) -> Notice:
    version = "a preprint" if other.is_preprint else f"published in {other.venue}" if other.venue else "published"
    year = f" ({other.year})" if other.year else ""
    message = f"The same work is also cited as {version}{year}: cite one version."
    return Notice(kind="two_versions", message=message, doi=other.doi, link=other.link)
