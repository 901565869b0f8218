"""Where a citation contradicts a record, and which of those contradictions we are sure enough to state."""

from refkeeper_nb.records import Correction, Notice
from refkeeper_nb.text.markup import plain
from refkeeper_nb.verify.compare import authors, numbers, venues
from refkeeper_nb.verify.compare.comparison import Comparison, is_catalog
from refkeeper_nb.verify.compare.titles import Likeness
from refkeeper_nb.verify.evidence import Evidence
from refkeeper_nb.verify.verdict import coverage, wording

_WITHOUT_VENUE = ("book", "thesis", "report", "software", "dataset")


def review(evidence: Evidence, best: Comparison) -> tuple[list[Correction], list[Notice]]:
    """The corrections to a verified citation, and warnings about what could be neither confirmed nor corrected."""
    found, notices = [c for c in differences(best) if not _is_borne_out(evidence, best, c.field)], []
    if evidence.misses_earlier_versions:
        notices = [_unconfirmed(c, best) for c in found if c.field in ("title", "authors")]
        found = [correction for correction in found if correction.field not in ("title", "authors")]
    if _may_be_other_version(evidence, best):
        # Its year, pages and even authors may rightly differ from those of the version that we found.
        doubtful = {"venue", "volume", "pages", "year"} | (set() if best.identifiers else {"authors"})
        notices += [_venue_not_confirmed(evidence, best)]
        notices += [_unconfirmed(c, best) for c in found if c.field == "authors" and c.field in doubtful]
        found = [correction for correction in found if correction.field not in doubtful]
    elif best.record.is_preprint and best.citation.venue and not best.venue:
        found.append(_only_preprint(evidence, best))
    elif best.citation.venue and best.venue is None and not _needs_no_venue(best):
        notices += [_venue_not_confirmed(evidence, best)]
    elif best.years_off and _year_may_be_other_versions(evidence, best):
        notices += [_unconfirmed(correction, best) for correction in found if correction.field == "year"]
        found = [correction for correction in found if correction.field != "year"]
    if best.is_aggregated:
        notices += [_unconfirmed(correction, best) for correction in found]
        found = []
    if best.citation.authors and best.first_author is None:
        message = f"The cited authors could not be compared with those in {wording.source(best.record)}."
        notices.append(Notice(kind="authors_not_confirmed", message=message, link=best.record.link))
    return wrong_identifiers(evidence, best) + found, notices + _unchecked_identifiers(evidence, best)


def differences(comparison: Comparison) -> list[Correction]:
    """Every described field in which the citation contradicts the record."""
    cited, record = comparison.citation, comparison.record
    source, found = wording.source(record), []

    def add(field: str, ours: object, theirs: object, text: str = "") -> None:
        text = text or f"cited {field.replace('_', ' ')} {ours}; {source} has {theirs}"
        found.append(
            Correction(field=field, cited=str(ours), found=str(theirs), reason=wording.sentence(text, record.link))
        )

    if comparison.title is not None and comparison.title < Likeness.SHORTENED:
        holder = source if comparison.is_work else f"the nearest record in {source}"
        add("title", plain(cited.title), plain(record.title), f"{holder} has the title “{plain(record.title)}”")
    lists = "; ".join(map(str, cited.authors)), "; ".join(map(str, record.author))
    if comparison.first_author is False:
        ours, theirs = (cited.authors or cited.editors)[0], authors.creators(record)[0]
        add("first_author", *((ours, theirs) if ours.surname == theirs.surname else (ours.surname, theirs.surname)))
    elif comparison.authors_difference:
        add("authors", *lists, f"{source} {comparison.authors_difference}")
    if comparison.years_off:
        add("year", cited.year, record.year)
    if comparison.venue is False:
        add("venue", cited.venue, record.venue or record.event)
    if comparison.volume is False:
        add("volume", cited.volume, record.volume)
    if comparison.pages is False:
        add("pages", cited.pages, record.pages or record.number)
    return found


def wrong_identifiers(evidence: Evidence, meant: Comparison | None) -> list[Correction]:
    """The cited identifiers that do not exist or are another work's, with those of the work that was meant."""
    found = []
    for field, value in evidence.identifiers.items():
        name, right = wording.IDENTIFIER_NAMES[field], getattr(meant.record, field) if meant else ""
        if right == value:
            continue
        if meant and field == "doi" and meant.record.is_preprint and meant.citation.venue and not meant.venue:
            right = ""  # the preprint's is not that of the publication cited
        owner = evidence.owners.get(field)
        if owner and owner is not meant and _is_stranger(evidence, owner):
            text = f"according to {wording.source(owner.record)}, the cited {name} belongs to another work, "
            text += " at ".join(filter(None, (wording.described(owner.record), owner.record.link)))
        elif field in evidence.denied:
            text = f"the cited {name}, {value}, does not exist according to {evidence.denied[field]}"
        elif meant and right and not owner and field == "doi" and _has_other_doi(evidence, meant):
            text = f"{wording.source(meant.record)} does not have this work under the cited DOI"
        else:
            continue
        reason = wording.sentence(f"{text}; the work's own is {right}" if right else text)
        found.append(Correction(field=field, cited=value, found=right, reason=reason))
    return found


def _is_stranger(evidence: Evidence, owner: Comparison) -> bool:
    """The record of a cited identifier is surely not the cited work, nor an earlier version under another title."""
    if owner.is_aggregated or owner.is_work:
        return False
    is_same_team = owner.shared_authors > max(len(owner.citation.authors[:10]) // 2, 1)
    if owner.record.is_preprint and is_same_team and (evidence.best or evidence.failed):
        return False
    return not owner.is_plausible or (owner.title is None and owner.first_author is False)


def _has_other_doi(evidence: Evidence, meant: Comparison) -> bool:
    """A catalog cannot say whose a DOI is, only that the very version cited has a different one."""
    return is_catalog(meant.record) and not evidence.agency and not meant.record.is_preprint and bool(meant.venue)


def _may_be_other_version(evidence: Evidence, best: Comparison) -> bool:
    """The record is not from the cited venue, and a version that is may exist unseen."""
    if not best.citation.venue or best.venue:
        return False
    if coverage.cites_preprint(best.citation) or coverage.is_private(best.citation):
        return True
    if best.record.is_preprint:
        return not coverage.venue_authority(evidence) and not coverage.is_in_future(best.citation)
    if (
        best.identifiers - {"arxiv"}
        or (best.volume and best.first_page)
        or _has_same_pages(best)
        or best.record.type == "book"
    ):
        return False
    if best.venue is None:
        return not best.record.venue and best.record.type not in _WITHOUT_VENUE
    if is_catalog(best.record):
        return bool(best.years_off)
    if venues.is_side_event(best.citation.venue):
        return True
    if _is_unknown_journal(evidence):
        return False
    is_heard = {*coverage.unheard(evidence)} <= evidence.crowded and not coverage.dblp_may_lag(best.citation)
    return not (is_heard or coverage.venue_authority(evidence))


def _is_unknown_journal(evidence: Evidence) -> bool:
    """A volume and pages are cited, in a journal of which Crossref, when asked, shows no sign."""
    cited = evidence.citation
    is_journal = cited.volume and cited.pages and not (venues.MEETING.search(cited.venue) or venues.known(cited.venue))
    return bool(is_journal) and "Crossref" in evidence.searched and not evidence.crossref_has_venue


def _has_same_pages(best: Comparison) -> bool:
    """Another version would hardly begin and end on the same pages, unless both count from 1."""
    pages = best.citation.pages
    return bool(best.pages and numbers.page_count(pages)) and numbers.first_page(pages) != "1"


def _needs_no_venue(best: Comparison) -> bool:
    """The work has none, or the citation points to the record's very pages."""
    return best.record.type in _WITHOUT_VENUE or bool(best.first_page)


def _is_borne_out(evidence: Evidence, best: Comparison, field: str) -> bool:
    """Another record of the work agrees with the citation. Any version may lend its title and authors."""
    others = [c for c in (*evidence.versions, *evidence.copies) if c.is_work and c is not best]
    if field == "title":
        return any(other.has_title for other in others)
    if field == "authors":
        cited = len(best.citation.authors)
        return any(c.first_author and len(c.record.author) >= cited and not c.authors_difference for c in others)
    if best.citation.venue:  # otherwise it may mean any version: an arXiv id often comes with the year of publication
        others = [c for c in others if c.venue or (c.record.doi == best.record.doi != "")]
    return any(other.years_off == 0 if field == "year" else getattr(other, field) for other in others)


def _year_may_be_other_versions(evidence: Evidence, best: Comparison) -> bool:
    """Nothing in the citation says which version it means, and not every version could be looked for."""
    if best.record.type == "book" and not best.identifiers:
        return True
    return not best.citation.venue and not best.identifiers and bool(evidence.failed or evidence.crowded)


def _only_preprint(evidence: Evidence, best: Comparison) -> Correction:
    cited, record = best.citation, best.record
    place = f"{cited.venue} {cited.year or ''}".strip()
    if coverage.is_in_future(cited):
        text = f"{place} has not taken place yet, and only a preprint was found"
    else:
        text = f"{coverage.venue_authority(evidence)} has no paper of this title in {place}; only a preprint was found"
    found = record.venue or record.publisher or "preprint"
    return Correction(field="venue", cited=cited.venue, found=found, reason=wording.sentence(text, record.link))


def _venue_not_confirmed(evidence: Evidence, best: Comparison) -> Notice:
    record = best.record
    if record.is_preprint:
        seen = "only a preprint was found"
    else:
        seen = f"{wording.source(record)} " + (f"has the work in {record.venue}" if record.venue else "names no venue")
    if evidence.failed:
        seen += f", and {wording.joined(sorted(evidence.failed))} could not be asked"
    elif coverage.dblp_may_lag(best.citation):
        seen += ", and DBLP may not list these proceedings yet"
    message = f"Venue not confirmed: cited as {best.citation.venue}, but {seen}."
    return Notice(kind="venue_not_confirmed", message=message, link=record.link)


def _unconfirmed(correction: Correction, best: Comparison) -> Notice:
    message = f"{correction.reason.removesuffix('.')}, but that record alone does not settle it."
    return Notice(kind="possible_difference", message=message, link=best.record.link)


def _unchecked_identifiers(evidence: Evidence, best: Comparison) -> list[Notice]:
    checked = {*evidence.owners, *evidence.denied, *best.identifiers}
    return [
        Notice(
            kind="identifier_not_confirmed",
            message=f"The cited {wording.IDENTIFIER_NAMES[field]} {value} could not be checked.",
        )
        for field, value in evidence.identifiers.items()
        if field not in checked
    ]
