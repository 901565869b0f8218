"""What a stored entry takes from a new verdict, or from its twin. The user's own work always stays."""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from refkeeper_nb.library.edits import amend, lasting
from refkeeper_nb.library.identity import same_record, wording, wordings
from refkeeper_nb.records import ANNOTATION_FIELDS, Citation, Correction, Entry, Notice, Record


def strength(entry: Entry) -> tuple[int, bool, bool]:
    """Orders verdicts by how much evidence they have behind them."""
    rank = ("unverified", "quarantined", "manual", "verified").index(entry.status)
    return rank, not entry.rests_on_catalog, not entry.warns_of("venue_not_confirmed")


def take_verdict(stored: Entry, fresh: Entry) -> None:
    stored.status, stored.reason, stored.compared = fresh.status, fresh.reason, fresh.compared
    stored.corrections, stored.warnings, stored.suggestions = fresh.corrections, fresh.warnings, fresh.suggestions
    take_record(stored, fresh.record)


def take_record(stored: Entry, record: Record | None) -> None:
    # A citation count would change refs/ at every refresh.
    stored.record = record and amend(replace(record, cited_by=None), stored.edits)


def take_capture(stored: Entry, captured: Sequence[Entry], whole: Collection[str]) -> None:
    """Update an entry from the verdicts on each way in which one capture cites its work.

    `whole` names the files that were read in full. Only for these does a citation's absence mean that it is gone.
    """
    best = max(captured, key=lambda entry: (strength(entry), len(entry.compared), bool(entry.cited.title)))
    judged = [entry for entry in captured if entry.status != "unverified"]
    renewed = {entry.cited.source for entry in judged if entry.cited.source in whole}
    standing = [each for each in stored.corrections if each.source not in renewed or is_overruled(stored, each)]
    if outweighs(best, stored):
        adopt(stored, best)
    elif stored.status == "manual":
        stored.warnings = with_alarms(stored.warnings, best.warnings)
        for entry in captured:  # it is exported from its citation, so it follows the user's changes to that
            if entry.cited.key and _place(entry.cited) == _place(stored.cited) and not stored.pinned:
                _cite_as(stored, entry.cited)
    elif stored.record and best.record and same_record(stored.record, best.record):
        stored.warnings = with_alarms(stored.warnings, best.warnings)
        if strength(best) == strength(stored) and not stored.pinned and (best.compared or not stored.compared):
            stored.reason, stored.compared = best.reason, best.compared
            _cite_as(stored, best.cited)
    if stored.status != "manual" and not _knows_better(stored, judged):
        found = [each for entry in judged for each in _errors(entry, with_reason=stored.record is not None)]
        stored.corrections = _distinct([*standing, *found] if stored.record else found or stored.corrections)
    _note_places(stored, [entry.cited for entry in captured], whole)
    for entry in captured:
        _take_annotation(stored, entry)


def adopt(stored: Entry, fresh: Entry) -> None:
    """Take another citation as the entry's own, with its verdict."""
    forget_naming(stored)
    take_verdict(stored, fresh)
    _cite_as(stored, fresh.cited)


def forget_naming(stored: Entry) -> None:
    """Drop the user's title, authors and year, for an entry that gets a record which they were not checked against."""
    stored.edits, stored.pinned = lasting(stored.edits, has_record=False), False


def take_twin(stored: Entry, twin: Entry) -> None:
    """Fold in another stored entry that has turned out to be the same work."""
    errors = [*objections(stored), *objections(twin)]
    for entry in (stored, twin):
        if entry.record is None and (stored.record or twin.record):
            forget_naming(entry)
    stored.edits = twin.edits | stored.edits
    stored.cited_as = twin.cited_as | stored.cited_as
    stored.pinned |= twin.pinned
    if strength(twin) > strength(stored):
        take_verdict(stored, twin)
    if stored.record:
        take_record(stored, stored.record)
        stored.corrections = _distinct(errors)
    stored.cited.mentions = list(dict.fromkeys([*stored.cited.mentions, *twin.cited.mentions]))
    add_aliases(stored, [twin.cited, *twin.aliases])
    _take_annotation(stored, twin)


def objections(stored: Entry) -> list[Correction]:
    """What is still wrong in the user's text once this entry has a record."""
    return stored.corrections or _errors(stored, with_reason=True)


def is_overruled(stored: Entry, correction: Correction) -> bool:
    """Whether the value that contradicts the record is the user's own edit, and so stands in exports."""
    field = "authors" if correction.field == "first_author" else correction.field
    return not correction.source and field in stored.edits


def add_aliases(stored: Entry, citations: Iterable[Citation]) -> None:
    known = {wording(cited): replace(cited, mentions=[]) for cited in (*stored.aliases, *citations)}
    known.pop(wording(stored.cited), None)
    stored.aliases = [known[key] for key in sorted(known)]


def with_alarms(known: list[Notice], fresh: list[Notice]) -> list[Notice]:
    """Add any news of a retraction or a publication. A source that is silent on one does not take it back."""
    news = {"retracted", "expression_of_concern", "published_version"} - {notice.kind for notice in known}
    return known + [notice for notice in fresh if notice.kind in news]


def outweighs(fresh: Entry, stored: Entry) -> bool:
    if stored.status == "manual":
        return False
    if stored.pinned:  # an edit that found nothing gives way to new words that are confirmed
        return stored.record is None and bool(fresh.compared and fresh.record) and _is_new(fresh.cited, stored)
    if stored.status == "verified":
        if stored.rests_on_catalog and fresh.status == "quarantined":  # a registry contradicts the catalog
            return bool(fresh.corrections) and wording(fresh.cited) == wording(stored.cited)
        return strength(fresh) > strength(stored)
    return improves(fresh, stored) and bool(fresh.record or fresh.cited.title or not stored.cited.title)


def improves(fresh: Entry, stored: Entry) -> bool:
    """Whether a verdict is as well founded as the stored one. A catalog does not silence a registry's objection."""
    contradicted = stored.corrections and any(not each.source.startswith("catalog") for each in stored.suggestions)
    if fresh.rests_on_catalog and contradicted and wording(fresh.cited) == wording(stored.cited):
        return False
    return strength(fresh) >= strength(stored)


def _is_new(cited: Citation, stored: Entry) -> bool:
    return wording(cited) not in wordings(stored)


def _place(cited: Citation) -> tuple[str, str]:
    return cited.source, cited.key


def _errors(entry: Entry, *, with_reason: bool) -> list[Correction]:
    """A verdict's corrections, tied to its file. A quarantine that names no field must not vanish in a merge."""
    cited, found = entry.cited, entry.corrections
    if with_reason and entry.status == "quarantined" and not found:
        found = [Correction(field="citation", cited=cited.text or cited.title, found="", reason=entry.reason)]
    return [replace(each, source=cited.source) for each in found]


def _knows_better(stored: Entry, judged: Sequence[Entry]) -> bool:
    """Whether the stored corrections should stand: the new verdicts saw less, or judge words the user has mended."""
    weaker = [entry.status == "verified" and strength(entry) < strength(stored) for entry in judged]
    return all(weaker) or (stored.pinned and stored.record is None)


def _cite_as(stored: Entry, cited: Citation) -> None:
    before = stored.cited
    stored.cited = replace(cited if stored.record else amend(cited, stored.edits), mentions=before.mentions)
    add_aliases(stored, [before])


def _note_places(stored: Entry, citations: Sequence[Citation], whole: Collection[str]) -> None:
    """The mentions in a file replace those that were known from that file."""
    fresh = [mention for cited in citations for mention in cited.mentions]
    renewed = {mention.source for mention in fresh if mention.source in whole}
    kept = [mention for mention in stored.cited.mentions if mention.source not in renewed]
    stored.cited.mentions = sorted(dict.fromkeys([*kept, *fresh]), key=lambda mention: mention.source)
    if stored.status == "unverified" and not stored.pinned:  # `promote` checks each wording, so only present ones stay
        stored.aliases = [cited for cited in stored.aliases if cited.source not in whole]
    add_aliases(stored, citations)
    stored.cited_as |= {cited.key: cited.source for cited in citations if is_from_bib(cited)}


def is_from_bib(cited: Citation) -> bool:
    """Whether its key is the user's own, unlike one in BibTeX that a model wrote into a chat."""
    return bool(cited.key) and cited.source.lower().endswith((".bib", ".bibtex"))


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
    """An error stands once for each file that holds it, since each has to be mended."""
    unique = {(each.source, each.field, each.cited, each.found): each for each in corrections}
    return sorted(unique.values(), key=lambda each: each.source)
