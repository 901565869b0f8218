"""Which citations to mend, in what, and after which record: the verdicts, as the user's decisions leave them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from refkeeper_nb.errors import UsageError
from refkeeper_nb.identity import Index, fingerprint, identifiers_of, same_work
from refkeeper_nb.library import edits
from refkeeper_nb.records import Citation, Correction, Entry, Record
from refkeeper_nb.verify.compare.comparison import Comparison, cited_identifiers
from refkeeper_nb.verify.verdict.corrections import differences

_OF_PLACE = ("venue", "volume", "pages")


@dataclass
class Request:
    cited: Citation  # the very object that extraction gave
    key: str
    record: Record | None
    corrections: list[Correction]
    own: Collection[str] = ()  # the fields in which `record` has the user's values
    refusal: str = ""  # why it is only listed
    is_accepted: bool = False  # the user has said that the text means this record, though it was not confirmed as that
    is_switch: bool = False  # from a preprint to `record`


def requests(
    judged: Iterable[tuple[Citation, Entry, Entry]], entries: Sequence[Entry], ids: Sequence[str], published: bool
) -> list[Request]:
    """
    Args:
        judged: Each citation with its verdict, before and after the user's decisions.
        entries: Those of the libraries.
        ids: Keys in the library or in the .bib, or identifiers.
    """
    stored, found, unmatched = _Stored(entries), [], set(ids)
    for cited, verdict, final in judged:
        if not (ids or verdict.status != "verified" or verdict.corrections or (published and verdict.warnings)):
            continue
        entry = stored.entry(cited, verdict.record)
        unmatched -= (names := _names_of(cited, verdict, entry, ids) if ids else set())
        if names or not ids:
            found.append(_request(cited, verdict, entry, final, published))
    if unknown := sorted(unmatched - {entry.key for entry in entries}):
        raise UsageError(f"Nothing here is cited as {unknown[0]}: name a key of the .bib or the library, or a DOI")
    return [each for each in found if each.corrections]


def _request(cited: Citation, verdict: Entry, entry: Entry | None, final: Entry, published: bool) -> Request:
    key = (entry.key if entry else "") or cited.key
    request = Request(cited, key, verdict.record, verdict.corrections)
    newer = next((each.record for each in verdict.warnings if each.kind == "published_version"), None)
    if verdict.record and published and newer:
        venue = Correction(field="venue", cited=cited.venue or "preprint", found=newer.venue)
        others = [each for each in differences(Comparison.of(cited, newer)) if each.field not in _OF_PLACE]
        return Request(cited, key, newer, [venue, *others], is_switch=True)
    if verdict.record:
        own = entry.edits if entry and entry.record and same_work(entry.record, verdict.record) else {}
        if own:  # the user's own values overrule the record's
            request.record, request.own = edits.amend(verdict.record, own), own
            wrong = {each.field: each for each in differences(Comparison.of(cited, request.record))}
            mine = (wrong.get(each.field) if each.field in own else each for each in verdict.corrections)
            request.corrections = [each for each in mine if each]
    elif final.status == "manual":
        request.corrections = []
    elif final.record:
        request.record, request.corrections, request.is_accepted = final.record, _against(cited, final.record), True
    elif verdict.status == "quarantined" or verdict.corrections:
        request.corrections = [Correction(field="citation", cited=cited.title or cited.text, found="")]
        request.refusal = f"{verdict.status.capitalize()}: {verdict.reason}"
    return request


def _against(cited: Citation, record: Record) -> list[Correction]:
    found = differences(Comparison.of(cited, record))
    stated = cited_identifiers(cited) | ({"issue": cited.issue} if cited.issue and record.issue else {})
    if any(each.field == "volume" for each in found):  # which takes the issue with it
        stated.pop("issue", None)
    wrong = (name for name, value in stated.items() if value != getattr(record, name))
    return found + [Correction(field=name, cited=stated[name], found=getattr(record, name)) for name in wrong]


def _names_of(cited: Citation, verdict: Entry, entry: Entry | None, ids: Sequence[str]) -> set[str]:
    keys = {cited.key, entry.key if entry else ""}
    held = {*identifiers_of(cited).values(), *identifiers_of(verdict.work).values()}
    return {name for name in ids if name in keys or any(read(name) in held for read in edits.IDENTIFIERS.values())}


class _Stored:
    """Finds the library's entry for a citation."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._cited = {fingerprint(each): entry for entry in entries for each in entry.occurrences}
        self._index: Index[Entry] = Index()
        for entry in entries:
            if entry.record:
                self._index.add(entry.record, entry)

    def entry(self, cited: Citation, record: Record | None) -> Entry | None:
        if self._cited and (entry := self._cited.get(fingerprint(cited))):
            return entry
        if not record:
            return None
        return next((each for each in self._index.candidates(record) if same_work(each.work, record)), None)
