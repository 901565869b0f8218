"""Joining what several sources say about one work."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from refkeeper_nb.identity import Index, same_work
from refkeeper_nb.records import Record
from refkeeper_nb.services import arxiv, crossref, datacite, europepmc, openalex, pubmed, semanticscholar

# Those who issue identifiers come before those who gather them.
_TRUST = [each.NAME for each in (crossref, pubmed, arxiv, datacite, europepmc, openalex, semanticscholar)]


@dataclass(eq=False)
class Work:
    versions: list[Record] = field(default_factory=list)
    ranks: dict[str, int] = field(default_factory=dict)  # by source: its best position there, from 0
    passages: list[str] = field(default_factory=list)
    first_is_meant: bool = False  # the user named this version by its id

    @property
    def record(self) -> Record:
        """The published version from the most trusted source. Others add only what is no part of a reference."""
        ordered = self.versions if self.first_is_meant else sorted(self.versions, key=_preference)
        best = ordered[0]
        twins = [each for each in ordered if each is best or (best.doi and each.doi == best.doi)]
        return replace(
            best,
            abstract=next((each.abstract for each in ordered if each.abstract), ""),
            pdf_url=next((each.pdf_url for each in ordered if each.pdf_url), ""),
            cited_by=max((each.cited_by for each in ordered if each.cited_by is not None), default=None),
            updates=next((each.updates for each in ordered if each.updates), []),
            pmid=next((each.pmid for each in twins if each.pmid), ""),
        )


class Works:
    """Records in, one `Work` for each that they describe, in the order of first sight."""

    def __init__(self) -> None:
        self.all: list[Work] = []
        self._index: Index[Work] = Index()

    def add(self, record: Record, source: str, rank: int) -> Work:
        known = [work for work in dict.fromkeys(self._index.candidates(record)) if _fits(record, work)]
        linked = [work for work in known if _are_linked(record, work)]
        work, *others = sorted(linked, key=self.all.index) or known[:1] or [Work()]
        if not known:
            self.all.append(work)
        work.versions.append(record)
        work.ranks[source] = min(rank, work.ranks.get(source, rank))
        for other in others:  # one record can show that a preprint and a retitled article are one work
            work.versions += other.versions
            work.passages += other.passages
            work.ranks |= {name: min(place, work.ranks.get(name, place)) for name, place in other.ranks.items()}
            other.versions = []
            self.all.remove(other)
        for version in work.versions:
            self._index.add(version, work)
        return work


def _are_linked(record: Record, work: Work) -> bool:
    """By an identifier, which is all that a record without its title can share."""
    return any(same_work(replace(record, title=""), version, any_version=True) for version in work.versions)


def _fits(record: Record, work: Work) -> bool:
    alike = [same_work(record, version, any_version=True) for version in work.versions]
    return any(alike) and (all(alike) or _are_linked(record, work))


def _preference(record: Record) -> tuple[bool, bool, int]:
    unpublished = record.is_preprint or not (record.venue or record.publisher)
    return unpublished, not record.title, _TRUST.index(record.source) if record.source in _TRUST else len(_TRUST)
