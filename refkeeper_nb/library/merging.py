"""What a stored entry takes from a new verdict, or from its twin. The user's own work always stays."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from refkeeper_nb.library.edits import amend
from refkeeper_nb.library.identity import same_record, wording
from refkeeper_nb.records import ANNOTATION_FIELDS, Citation, Correction, Entry, Notice, Record


def strength(entry: Entry) -> tuple[int, bool, bool]:
    """Orders verdicts by how much evidence they have behind them."""
    rank = ("unverified", "quarantined", "manual", "verified").index(entry.status)
    return rank, not entry.rests_on_catalog, all(notice.kind != "venue_not_confirmed" for notice in entry.warnings)


def take_verdict(stored: Entry, fresh: Entry) -> None:
    stored.status, stored.reason, stored.compared = fresh.status, fresh.reason, fresh.compared
    stored.corrections, stored.warnings, stored.suggestions = fresh.corrections, fresh.warnings, fresh.suggestions
    take_record(stored, fresh.record)


def take_record(stored: Entry, record: Record | None) -> None:
    # A citation count would change refs/ at every refresh.
    stored.record = record and amend(replace(record, cited_by=None), stored.edits)


def take_capture(stored: Entry, captured: Sequence[Entry]) -> None:
    """Update an entry from the verdicts on each way in which one capture cites its work."""
    best = max(captured, key=lambda entry: (strength(entry), len(entry.compared)))
    judged = [entry for entry in captured if entry.status != "unverified"]
    sources = {entry.cited.source for entry in judged}
    elsewhere = [correction for correction in stored.corrections if correction.source not in sources]
    if _outweighs(best, stored):
        take_verdict(stored, best)
        _cite_as(stored, best.cited)
    elif stored.record and best.record and same_record(stored.record, best.record):
        stored.warnings = with_alarms(stored.warnings, best.warnings)
        if strength(best) == strength(stored) and not stored.pinned and (best.compared or not stored.compared):
            stored.reason, stored.compared = best.reason, best.compared
            _cite_as(stored, best.cited)
    if stored.status != "manual" and not _knows_better(stored, judged):
        found = [replace(each, source=entry.cited.source) for entry in judged for each in entry.corrections]
        stored.corrections = _distinct([*elsewhere, *found] if stored.record else found or stored.corrections)
    _note_places(stored, [entry.cited for entry in captured])
    for entry in captured:
        _take_annotation(stored, entry)


def take_twin(stored: Entry, twin: Entry) -> None:
    """Fold in another stored entry that has turned out to be the same work."""
    stored.edits = twin.edits | stored.edits
    stored.pinned |= twin.pinned
    if strength(twin) > strength(stored):
        take_verdict(stored, twin)
    elif stored.record:
        take_record(stored, stored.record)
        stored.corrections = _distinct([*stored.corrections, *twin.corrections])
    stored.cited.mentions = list(dict.fromkeys([*stored.cited.mentions, *twin.cited.mentions]))
    add_aliases(stored, [twin.cited, *twin.aliases])
    _take_annotation(stored, twin)


def add_aliases(stored: Entry, citations: Iterable[Citation]) -> None:
    known = {wording(cited): replace(cited, mentions=[]) for cited in (*stored.aliases, *citations)}
    known.pop(wording(stored.cited), None)
    stored.aliases = [known[key] for key in sorted(known)]


def with_alarms(known: list[Notice], fresh: list[Notice]) -> list[Notice]:
    """Add any news of a retraction or a publication. A source that is silent on one does not take it back."""
    news = {"retracted", "expression_of_concern", "published_version"} - {notice.kind for notice in known}
    return known + [notice for notice in fresh if notice.kind in news]


def _outweighs(fresh: Entry, stored: Entry) -> bool:
    if stored.pinned or stored.status == "manual":
        return False
    if stored.status != "verified":
        return strength(fresh) >= strength(stored)
    if stored.rests_on_catalog and fresh.status == "quarantined":  # a registry contradicts the catalog
        return bool(fresh.corrections) and wording(fresh.cited) == wording(stored.cited)
    return strength(fresh) > strength(stored)


def _knows_better(stored: Entry, judged: Sequence[Entry]) -> bool:
    """Whether the stored corrections should stand: the new verdicts saw less, or judge words the user has mended."""
    weaker = [entry.status == "verified" and strength(entry) < strength(stored) for entry in judged]
    return all(weaker) or (stored.pinned and stored.record is None)


def _cite_as(stored: Entry, cited: Citation) -> None:
    before = stored.cited
    stored.cited = replace(cited if stored.record else amend(cited, stored.edits), mentions=before.mentions)
    add_aliases(stored, [before])


def _note_places(stored: Entry, citations: Sequence[Citation]) -> None:
    """The mentions in a file replace those that were known from that file."""
    fresh = [mention for cited in citations for mention in cited.mentions]
    sources = {mention.source for mention in fresh}
    kept = [mention for mention in stored.cited.mentions if mention.source not in sources]
    stored.cited.mentions = sorted(dict.fromkeys([*kept, *fresh]), key=lambda mention: mention.source)
    add_aliases(stored, citations)


def _take_annotation(stored: Entry, other: Entry) -> None:
    """A field that the user wrote is never replaced: of two such texts, both are kept. Nor is a cleared one filled."""
    ours, theirs = stored.annotation, other.annotation
    for field in ANNOTATION_FIELDS:
        old, new, origin = getattr(ours, field), getattr(theirs, field), theirs.origin.get(field)
        if old and field not in ours.origin:
            if not origin and new not in old:
                setattr(ours, field, f"{old}\n{new}")
        elif new and not origin:
            setattr(ours, field, new)
            ours.origin.pop(field, None)
        elif origin == "user" or (origin and field not in ours.origin):
            setattr(ours, field, new)
            ours.origin[field] = origin


def _distinct(corrections: Iterable[Correction]) -> list[Correction]:
    unique = {(each.field, each.cited, each.found): each for each in sorted(corrections, key=lambda each: each.source)}
    return list(unique.values())
