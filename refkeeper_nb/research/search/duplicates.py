"""Joining what several sources say about one work."""

from collections import defaultdict
from dataclasses import dataclass, field

from msgspec.structs import replace

from refkeeper_nb.records import Record
from refkeeper_nb.services import arxiv, crossref, datacite, europepmc, openalex, pubmed, semanticscholar
from refkeeper_nb.text import identifiers
from refkeeper_nb.text.markup import fold

# Those who issue identifiers come before those who gather them.
_TRUST = [each.NAME for each in (crossref, pubmed, arxiv, datacite, europepmc, openalex, semanticscholar)]
_YEARS_TO_PUBLISH = 3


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
        self._by_clue: defaultdict[str, list[Work]] = defaultdict(list)

    def add(self, record: Record, source: str, rank: int) -> Work:
        ids, title = _identifiers(record), "title:" + fold(record.title).replace(" ", "")
        known = [work for clue in ids for work in self._by_clue[clue]]
        known += [work for work in self._by_clue[title] if _fits(record, work)][:1]
        if not known:
            known.append(Work())
            self.all.append(known[0])
        work = known[0] if len(set(known)) == 1 else self._join([each for each in self.all if each in known])
        work.versions.append(record)
        work.ranks[source] = min(rank, work.ranks.get(source, rank))
        for clue in [*ids, title]:
            if work not in self._by_clue[clue]:
                self._by_clue[clue].append(work)
        return work

    def _join(self, works: list[Work]) -> Work:
        """One record can show that two works, such as a preprint and a retitled article, are one."""
        kept, *others = works
        for other in others:
            kept.versions += other.versions
            kept.passages += other.passages
            kept.ranks |= {source: min(rank, kept.ranks.get(source, rank)) for source, rank in other.ranks.items()}
            self.all.remove(other)
        for held in self._by_clue.values():
            held[:] = [kept if work in others else work for work in held]
        return kept


def _identifiers(record: Record) -> list[str]:
    named = [("doi", record.doi), ("doi", record.published_doi), ("pmid", record.pmid)]
    named.append(("arxiv", record.arxiv or identifiers.arxiv(record.doi)))
    return [f"{kind}:{value}" for kind, value in named if value]


def _fits(record: Record, work: Work) -> bool:
    """Many works are called "Deep learning", so nothing else may speak against a shared title."""
    return bool(fold(record.title)) and not any(_differ(record, version) for version in work.versions)


def _differ(one: Record, other: Record) -> bool:
    if one.is_preprint == other.is_preprint and one.doi and other.doi and one.doi != other.doi:
        return True
    if one.year and other.year and abs(one.year - other.year) > _YEARS_TO_PUBLISH:
        return True
    if one.author and other.author:
        return _surnames(one).isdisjoint(_surnames(other))
    return len(one.title.split()) < 4


def _surnames(record: Record) -> set[str]:
    return {fold(name.surname).rpartition(" ")[2] for name in record.author[:3]}


def _preference(record: Record) -> tuple[bool, bool, int]:
    unpublished = record.is_preprint or not (record.venue or record.publisher)
    return unpublished, not record.title, _TRUST.index(record.source) if record.source in _TRUST else len(_TRUST)
