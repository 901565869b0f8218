"""Putting entries into the library, so that each work has one entry and each key one work."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from refkeeper_nb.library import merging
from refkeeper_nb.library.citekeys import make_key
from refkeeper_nb.library.contents import Contents
from refkeeper_nb.library.identity import clues, marks, same_record, same_work, wording, wordings
from refkeeper_nb.records import ANNOTATION_FIELDS, Citation, Entry, Record


class Shelver:
    """Indexes the contents once, for one change of the library. `notes` says what happened to keys."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.notes: list[str] = []
        self._keys_by_clue: defaultdict[str, list[str]] = defaultdict(list)
        self._in_use = {key.casefold() for key in contents.by_key}
        self._ever_used = self._in_use | {key.casefold() for key in contents.retired}
        self._retired_by_mark = {mark: key for key, marked in contents.retired.items() for mark in marked}
        self._successors: dict[str, str] = {}
        self._established = {key for key, entry in contents.by_key.items() if entry.status in ("verified", "manual")}
        for entry in contents.by_key.values():
            self._index(entry)

    def capture(self, verdicts: Sequence[Entry]) -> list[Entry]:
        """Store the verdicts of one capture. Gives the stored entry of each work, in the order first cited."""
        self._drop_mended(verdicts)
        groups: defaultdict[str, list[Entry]] = defaultdict(list)
        keys = [""] * len(verdicts)
        # Works with a record go first, so that a garbled citation joins the real work and never names it.
        for index in sorted(range(len(verdicts)), key=lambda index: verdicts[index].record is None):
            verdict = verdicts[index]
            keys[index] = (self.find(verdict) or self._add(verdict)).key
            groups[keys[index]].append(verdict)
        for key, group in groups.items():
            merging.take_capture(self.contents.by_key[key], group)
        self.settle(groups)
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
                self._enter(stored, make_key(entry.work, self._in_use, entry.key))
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
                # The key that may already stand in a manuscript survives.
                entry, twin = sorted(
                    (entry, twin), key=lambda each: (each.key not in self._established, not each.record)
                )
                merging.take_twin(entry, twin)
                self._retire(twin)
                self._successors[twin.key] = entry.key
                self._index(entry)
                self.notes.append(f"{twin.key} is the same work as {entry.key}, which now stands for both.")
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
        cited, candidates = entry.cited, self._candidates(entry)
        words = wording(cited)
        match = next((stored for stored in candidates if words in wordings(stored)), None)
        match = match or next((stored for stored in candidates if same_work(stored, entry)), None)
        revised = self.contents.by_key.get(cited.key)  # the user has mended a failed entry in their own .bib
        if (
            revised
            and revised.record is None
            and (revised.cited.source, revised.cited.key) == (cited.source, cited.key)
        ):
            return match or (revised if entry.record and revised.status != "manual" else None)
        return match

    def _candidates(self, entry: Entry) -> list[Entry]:
        return self.current(key for clue in _clues(entry) for key in self._keys_by_clue.get(clue, ()))

    def _are_twins(self, entry: Entry, other: Entry) -> bool:
        return other is not entry and same_work(entry, other)

    def _add(self, verdict: Entry) -> Entry:
        entry = Entry(cited=replace(verdict.cited))
        merging.take_verdict(entry, verdict)
        entry.corrections = []  # take_capture brings them, with their source
        former = [self._retired_by_mark[mark] for mark in sorted(marks(entry)) if mark in self._retired_by_mark]
        wanted = [key for key in (verdict.cited.key, *former) if key and key.casefold() not in self._in_use]
        if wanted and make_key(entry.work, self._in_use, wanted[0]) == wanted[0]:
            self._enter(entry, wanted[0])
        else:
            self._enter(entry, make_key(entry.work, self._ever_used))
        return entry

    def _enter(self, entry: Entry, key: str) -> None:
        entry.key = key
        self.contents.by_key[key] = entry
        self.contents.retired.pop(key, None)
        self._in_use.add(key.casefold())
        self._ever_used.add(key.casefold())
        self._index(entry)

    def _retire(self, entry: Entry) -> None:
        self.contents.remove(entry)
        self._in_use.discard(entry.key.casefold())

    def _index(self, entry: Entry) -> None:
        for clue in _clues(entry):
            self._keys_by_clue[clue].append(entry.key)

    def _drop_mended(self, verdicts: Sequence[Entry]) -> None:
        """Clear from quarantine a citation that its file no longer makes, and now makes rightly."""
        still_cited = {wording(verdict.cited) for verdict in verdicts}
        confirmed = {
            (verdict.cited.source, clue): verdict.record
            for verdict in verdicts
            if verdict.record and verdict.compared
            for clue in clues(verdict.record)
        }
        for entry in [entry for entry in self.contents.by_key.values() if entry.status == "quarantined"]:
            if _has_user_work(entry) or entry.cited.key or not still_cited.isdisjoint(wordings(entry)):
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
                self.notes.append(f"Your entry {verdict.cited.key} is stored, and exported, as {entry.key}.")


def _clues(entry: Entry) -> list[str]:
    return [*sorted(wordings(entry)), *clues(entry.record or entry.cited)]


def _has_user_work(entry: Entry) -> bool:
    notes = entry.annotation
    written = any(getattr(notes, field) and field not in notes.origin for field in ANNOTATION_FIELDS)
    return written or entry.pinned or bool(entry.edits)
