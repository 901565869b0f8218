"""What a user should know about a verified work before submitting: retractions, and a preprint's publication."""

from collections.abc import Sequence

from refkeeper_nb.records import Notice, Record, Update
from refkeeper_nb.verify.compare.comparison import Comparison
from refkeeper_nb.verify.evidence import Evidence
from refkeeper_nb.verify.verdict import wording
from refkeeper_nb.verify.versions import are_versions

_UPDATES = {
    "retracted": "This work has been retracted",
    "withdrawn": "This preprint has been withdrawn",
    "expression_of_concern": "An expression of concern has been published about this work",
}


def warnings(evidence: Evidence, best: Comparison) -> list[Notice]:
    # Any source's notice counts, as long as it is about this very version.
    found = alarms(best.record, evidence.updates.get(best.record.doi, []))
    if best.record.is_preprint and (published := published_version(evidence, best.record)):
        year = str(published.year or "")
        where = published.venue if year in published.venue else f"{published.venue}, {year}"
        message = wording.sentence(f"this preprint has been published in {where}", published.link)
        found.append(
            Notice(kind="published_version", message=message, doi=published.doi, link=published.link, record=published)
        )
    elif best.record.is_preprint and (doi := best.record.published_doi):
        message = f"This preprint has been published as {doi}, whose record could not be had."
        found.append(Notice(kind="published_version", message=message, doi=doi, link=Record(doi=doi).link))
    return found


def published_version(evidence: Evidence, preprint: Record) -> Record | None:
    candidates = [
        comparison
        for comparison in evidence.comparisons
        if (record := comparison.record).venue
        and not record.is_preprint
        and (record.doi == preprint.published_doi != "" or (record.year or 0) >= (preprint.year or 0) - 1)
        and are_versions(preprint, record)
    ]
    candidates.sort(
        key=lambda c: (c.record.doi != preprint.published_doi, c.is_aggregated, c.record.source != "Crossref")
    )
    return candidates[0].record if candidates else None


def alarms(record: Record, more: Sequence[Update] = ()) -> list[Notice]:
    updates = [*record.updates, *more]
    found = []
    for kind, text in _UPDATES.items():
        if dois := [update.doi for update in updates if update.kind == kind]:
            doi = next(filter(None, dois), "")
            message = f"{text}: see {doi}." if doi else f"{text}."
            link = Record(doi=doi).link or record.link
            found.append(Notice(kind="retracted" if kind == "withdrawn" else kind, message=message, doi=doi, link=link))
    return found
