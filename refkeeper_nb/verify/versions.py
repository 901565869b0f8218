"""Finding two versions of one work, such as a preprint and its publication, among entries. Light to import."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from refkeeper_nb.records import Entry, Notice, Record
from refkeeper_nb.text.markup import fold


def two_versions(entries: Sequence[Entry]) -> dict[int, Notice]:
    """A warning for each entry, by its index, whose work is also there in another version."""
    records = {index: entry.record for index, entry in enumerate(entries) if entry.record}
    groups = defaultdict(list)
    for index, record in records.items():
        for mark in _marks(record):
            groups[mark].append(index)
    others = defaultdict(list)
    for group in groups.values():
        preprints = {index for index in group if records[index].is_preprint}
        for preprint, published in product(preprints, {*group} - preprints):
            others[preprint].append(records[published])
            others[published].append(records[preprint])
    return {
        index: _notice(min(found, key=lambda record: (record.link, record.venue))) for index, found in others.items()
    }


def are_versions(a: Record, b: Record) -> bool:
    return bool(_marks(a) & _marks(b))


def _marks(record: Record) -> set[str]:
    """What the versions of a work have in common: a link between them, or the title and first author."""
    marks = {record.doi, record.published_doi, record.arxiv}
    if record.title and record.author:
        surname = fold(record.author[0].surname).rpartition(" ")[2]
        marks.add(f"{surname} {fold(record.title).replace(' ', '')}")
    return marks - {""}


def _notice(other: Record) -> Notice:
    version = "a preprint" if other.is_preprint else f"published in {other.venue}" if other.venue else "published"
    year = f" ({other.year})" if other.year else ""
    message = f"The same work is also cited as {version}{year}: cite one version."
    return Notice(kind="two_versions", message=message, doi=other.doi, link=other.link)
