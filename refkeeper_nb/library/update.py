"""Putting entries into the library, so that each work has one entry and each key one work."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from refkeeper_nb.formats.citekeys import Mint, is_usable
from refkeeper_nb.library import merging
from refkeeper_nb.library.contents import Contents
from refkeeper_nb.library.identity import clues, marks, resembles, same_record, same_title, same_work, wording, wordings
from refkeeper_nb.records import ANNOTATION_FIELDS, Citation, Entry, Record


class Shelver:
    """Indexes the contents once, for one change of the library. `notes` says what happened to keys."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.notes: list[str] = []
        self._keys_by_clue: defaultdict[str, list[str]] = defaultdict(list)
        self._in_use = {key.casefold() for key in contents.by_key}
        others = [key for entry in contents.by_key.values() for key in entry.cited_as]
        self._mint = Mint([*contents.by_key, *contents.retired, *others])
        self._retired_by_mark = {mark: key for key, marked in contents.retired.items() for mark in marked}
        self._doi_less_by_clue: defaultdict[str, list[str]] = defaultdict(list)
        self._successors: dict[str, str] = {}
        self._established = {key for key, entry in contents.by_key.items() if entry.status in ("verified", "manual")}
        for entry in contents.by_key.values():
            self._index(entry)

    def capture(self, verdicts: Sequence[Entry], whole: Collection[str] = ()) -> list[Entry]:
        """Store the verdicts of one capture. Gives the stored entry of each work, in the order first cited.

        `whole` names the files that were read in full.
        """
        for entry in self.contents.by_key.values():
            if entry.cited_as:
                entry.cited_as = {key: file for key, file in entry.cited_as.items() if not file or file not in whole}
        revised = self._follow_keys(verdicts)
        self._drop_mended(verdicts, whole)
        for verdict in verdicts:
            self._mint.reserve(verdict.cited.key)
        keys = [""] * len(verdicts)
        # Works with a record go first, so that a garbled citation joins the real work and never names it.
        for index, verdict in sorted(enumerate(verdicts), key=lambda pair: (not pair[1].record, not pair[1].cited.key)):
            stored = revised.get(index) or self.find(verdict) or self._add(verdict)
            if not stored.work.title and merging.outweighs(verdict, stored):
                merging.adopt(stored, verdict)  # at once, or a bare identifier would gather every title cited with it
                self._index(stored)
            keys[index] = stored.key
        self._take(keys, verdicts, whole)
        if self._successors:  # entries that were folded together choose their wording anew, as the next capture would
            self._take(keys, verdicts, whole)
        self._note_other_keys(zip(keys, verdicts, strict=True))
        return self.current(keys)

    def restore(self, entries: Sequence[Entry]) -> list[Entry]:
        """Put removed entries back as they were."""
        keys = []
        for entry in entries:
            if stored := self.find(entry):
                merging.take_twin(stored, entry)
            else:
                stored = replace(entry)
                self._enter(stored, [entry.key])
            keys.append(stored.key)
        return self.current(keys)

    def settle(self, keys: Iterable[str]) -> None:
        """After these entries' verdicts have changed, fold together any that now are one work."""
        for key in keys:
            if key not in self.contents.by_key:
                continue
            entry = self.contents.by_key[key]
            self._index(entry)
            while twin := next((other for other in self._candidates(entry) if self._are_twins(entry, other)), None):
                entry = self._fold(entry, twin)
        self.contents.last_capture = [entry.key for entry in self.current(self.contents.last_capture)]

    def current(self, keys: Iterable[str]) -> list[Entry]:
        """The entries that these keys have come to mean, each once."""
        found = {}
        for key in keys:
            while key in self._successors:
                key = self._successors[key]
            if key in self.contents.by_key:
                found[key] = self.contents.by_key[key]
        return list(found.values())

    def find(self, entry: Entry) -> Entry | None:
        """The stored entry for this citation or its work."""
        candidates, words = self._candidates(entry), wording(entry.cited)
        for stored in candidates:
            # A bare identifier that joined an unchecked title was only presumed to mean that work.
            is_sure = entry.cited.title or stored.record or stored.pinned or stored.status == "manual"
            if words in (wordings(stored) if is_sure else [wording(stored.cited)]):
                return stored
        return next((stored for stored in candidates if same_work(stored, entry)), None)

    def _candidates(self, entry: Entry) -> list[Entry]:
        """A work with a DOI is not compared with the namesakes that have another, of which data sets have thousands."""
        by_title = self._doi_less_by_clue if (entry.record or entry.cited).doi else self._keys_by_clue
        indexed = ((by_title if clue.startswith("title:") else self._keys_by_clue, clue) for clue in _clues(entry))
        return self.current(key for index, clue in indexed for key in index.get(clue, ()))

    def _are_twins(self, entry: Entry, other: Entry) -> bool:
        return other is not entry and same_work(entry, other)

    def _add(self, verdict: Entry) -> Entry:
        entry = Entry(cited=replace(verdict.cited))
        merging.take_verdict(entry, verdict)
        entry.corrections = []  # take_capture brings them, with their source
        former = [self._retired_by_mark[mark] for mark in sorted(marks(entry)) if mark in self._retired_by_mark]
        self._enter(entry, [verdict.cited.key, *former])
        return entry

    def _enter(self, entry: Entry, wanted: Iterable[str]) -> None:
        """Store a new entry under the first of the wanted keys that is free, else under a key never used before."""
        free = (key for key in wanted if is_usable(key) and key.casefold() not in self._in_use)
        key = entry.key = next(free, "") or self._mint.make(entry.work)
        self.contents.by_key[key] = entry
        self.contents.retired.pop(key, None)
        self._successors.pop(key, None)
        self._in_use.add(key.casefold())
        self._mint.reserve(key)
        self._index(entry)

    def _retire(self, entry: Entry) -> None:
        self.contents.remove(entry)
        self._in_use.discard(entry.key.casefold())

    def _index(self, entry: Entry) -> None:
        for clue in _clues(entry):
            self._keys_by_clue[clue].append(entry.key)
            if not (entry.record or entry.cited).doi:
                self._doi_less_by_clue[clue].append(entry.key)

    def _fold(self, one: Entry, other: Entry) -> Entry:
        """Make two entries one. A key that may already stand in a manuscript survives, or else stays citable."""
        entry, twin = sorted((one, other), key=lambda each: (each.key not in self._established, not each.record))
        merging.take_twin(entry, twin)
        if twin.key in self._established:
            entry.cited_as[twin.key] = ""
        self._retire(twin)
        self._successors[twin.key] = entry.key
        self._index(entry)
        self.notes.append(f"{twin.key} is the same work as {entry.key}, which now stands for both.")
        return entry

    def _take(self, keys: Sequence[str], verdicts: Sequence[Entry], whole: Collection[str]) -> None:
        groups: defaultdict[str, list[Entry]] = defaultdict(list)
        for key, verdict in zip(keys, verdicts, strict=True):
            groups[self.current([key])[0].key].append(verdict)
        for key, group in groups.items():
            merging.take_capture(self.contents.by_key[key], group, whole)
        self.settle(groups)

    def _follow_keys(self, verdicts: Sequence[Entry]) -> dict[int, Entry]:
        """Renew each entry that the user has rewritten under its key in their own file. Gives them by verdict."""
        if not any(verdict.cited.key for verdict in verdicts):
            return {}
        matches = [self.find(verdict) for verdict in verdicts]
        taken = {match.key for match in matches if match}
        revised = {}
        for index, verdict in enumerate(verdicts):
            stored = self.contents.by_key.get(verdict.cited.key)
            if stored and stored.key not in taken and _is_revised(stored, verdict, is_new=not matches[index]):
                if stored.status == "manual":
                    stored.pinned = False
                else:
                    merging.adopt(stored, verdict)
                    stored.corrections, stored.aliases = [], []
                taken.add(stored.key)
                revised[index] = stored.key
                if match := matches[index]:
                    self._fold(stored, self.current([match.key])[0])
        self.settle(revised.values())
        return {index: self.current([key])[0] for index, key in revised.items()}

    def _drop_mended(self, verdicts: Sequence[Entry], whole: Collection[str]) -> None:
        """Clear from quarantine a citation that its file no longer makes, and now makes rightly."""
        still_cited = {wording(verdict.cited) for verdict in verdicts}
        confirmed = {
            (verdict.cited.source, clue): verdict.record
            for verdict in verdicts
            if verdict.record and verdict.compared
            for clue in clues(verdict.record)
        }
        for entry in [entry for entry in self.contents.by_key.values() if entry.status == "quarantined"]:
            if _has_user_work(entry) or entry.cited.source not in whole or still_cited & wordings(entry):
                continue
            meant: list[Citation | Record] = [entry.cited, *entry.suggestions[:1]]
            places = [(entry.cited.source, clue) for work in meant for clue in clues(work)]
            record = next((confirmed[place] for place in places if place in confirmed), None)
            if record and not same_work(entry, rightly := Entry(cited=Citation.of(record), record=record)):
                self._retire(entry)
                if any(same_record(record, suggested) for suggested in entry.suggestions[:1]):
                    self._retired_by_mark |= dict.fromkeys(marks(rightly), entry.key)  # a near miss: the key goes on
                self.notes.append(f"{entry.key} left the quarantine: the text has been mended.")

    def _note_other_keys(self, shelved: Iterable[tuple[str, Entry]]) -> None:
        for key, verdict in shelved:
            (entry,) = self.current([key])
            if verdict.cited.key not in ("", entry.key):
                self.notes.append(f"Your entry {verdict.cited.key} is stored as {entry.key}.")


def _is_revised(stored: Entry, verdict: Entry, *, is_new: bool) -> bool:
    """Whether the verdict is on a new version of the citation that is stored under its key."""
    cited = verdict.cited
    if stored.cited_as or any(each.source != cited.source for each in (stored.cited, *stored.aliases)):
        return False  # the work is cited elsewhere too, as it was
    if stored.status in ("verified", "manual") and not is_new:
        return False  # two entries that may both have been exported stay two
    if stored.status == "manual":
        return same_title(stored.cited, cited)
    if stored.record:
        return merging.is_from_bib(cited) and verdict.status != "unverified" and resembles(stored.cited, cited)
    return merging.is_from_bib(cited) or resembles(stored.cited, cited)


def _clues(entry: Entry) -> list[str]:
    return [*sorted(wordings(entry)), *clues(entry.record or entry.cited)]


def _has_user_work(entry: Entry) -> bool:
    notes = entry.annotation
    written = any(getattr(notes, field) and field not in notes.origin for field in ANNOTATION_FIELDS)
    return written or entry.pinned or bool(entry.edits)
