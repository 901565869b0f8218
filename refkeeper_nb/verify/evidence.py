"""What has been learned about one citation."""

from dataclasses import dataclass, field

from refkeeper_nb.records import Citation, Record, Update
from refkeeper_nb.verify.compare.comparison import Comparison, cited_identifiers


@dataclass
class Evidence:
    citation: Citation
    comparisons: list[Comparison] = field(default_factory=list)
    owners: dict[str, Comparison] = field(default_factory=dict)  # by field: whom the cited identifier belongs to
    denied: dict[str, str] = field(default_factory=dict)  # by field: who says that the identifier does not exist
    agency: str = ""  # where the cited DOI is registered
    has_chinese_doi: bool = False  # its prefix is a Chinese agency's, whether or not the DOI is registered
    searched: set[str] = field(default_factory=set)  # sources whose search was whole, so that a miss counts
    crowded: set[str] = field(default_factory=set)  # sources whose result did not fit the page
    skimmed: set[str] = field(default_factory=set)  # sources that had a quick look, in which a miss does not count
    listed: dict[str, bool] = field(default_factory=dict)  # by address of a hit in DBLP: whether its record was read
    failed: set[str] = field(default_factory=set)
    has_venue: set[str] = field(default_factory=set)  # sources seen to hold other works of the cited venue
    issued: set[str] = field(default_factory=set)  # the DOIs whose issuer's own record is here
    updates: dict[str, list[Update]] = field(default_factory=dict)  # by DOI, from every source

    @property
    def identifiers(self) -> dict[str, str]:
        return cited_identifiers(self.citation)

    @property
    def asked(self) -> set[str]:
        return self.searched | self.crowded | self.failed

    def add(self, record: Record, owns: str = "") -> Comparison:
        """Weigh a record. `owns` names the cited identifier that its source gave it for."""
        known = next((comparison for comparison in self.comparisons if comparison.record == record), None)
        if known and not owns:
            return known
        comparison = Comparison.of(self.citation, record)
        if record.doi and record.updates:
            self.updates.setdefault(record.doi, []).extend(record.updates)
        if owns:
            comparison.identifiers.add(owns)
            if owns not in self.owners or self.owners[owns].is_aggregated:
                self.owners[owns] = comparison
        self.comparisons.append(comparison)
        if record.doi and record.source in ("Crossref", "DataCite"):
            self.issued.add(record.doi)
        # The registry that issued a DOI outranks an aggregator's copy.
        self.comparisons = [c for c in self.comparisons if not (c.is_aggregated and c.record.doi in self.issued)]
        return comparison

    @property
    def versions(self) -> list[Comparison]:
        """The records of the cited work, the one that the citation describes best first."""
        found = [comparison for comparison in self.comparisons if comparison.is_work]
        return sorted(found, key=lambda comparison: comparison.rank, reverse=True)

    @property
    def best(self) -> Comparison | None:
        """The record that the citation is verified by, if nothing better turns up."""
        return next((version for version in self.versions if version.year_fits), None)

    @property
    def look_alikes(self) -> list[Comparison]:
        """What the citation may have meant, best first, each work once."""
        found = [comparison for comparison in self.comparisons if comparison.is_work or comparison.is_plausible]
        found.sort(key=lambda c: (c.is_work, bool(c.first_author), c.shared_authors, c.rank), reverse=True)
        distinct: dict[object, Comparison] = {}
        for comparison in found:
            record = comparison.record
            distinct.setdefault(record.doi or (record.title.lower(), record.year), comparison)
        return list(distinct.values())
