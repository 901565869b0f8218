"""Putting occurrences into the library, so that each work has one entry and each key one work."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from msgspec.structs import replace

from refkeeper_nb.formats.citekeys import Mint, is_usable
from refkeeper_nb.identity import Index, Work, fingerprint, same_title, same_work, statements
from refkeeper_nb.library import mending, works
from refkeeper_nb.library.contents import Contents, retirement_ids
from refkeeper_nb.library.documents import Retired
from refkeeper_nb.records import Citation, Entry, Mention, Notice, Occurrence, Origin, Record

if TYPE_CHECKING:
    from refkeeper_nb.library.sources import Sources


@dataclass
class _Arrival:
    """An occurrence on its way to its work."""

    occurrence: Occurrence
    fingerprint: str
    record: Record | None
    warnings: list[Notice] = field(default_factory=list)
    previous: Entry | None = None  # the work that this citation, or the one that it mends, belonged to
    home: Entry | None = None


class Update:
    """One change of the library. `notes` says what happened to keys.

    Args:
        complete: Every source answered the check whose verdicts are put in.
    """

    def __init__(self, contents: Contents, *, complete: bool = True) -> None:
        self.contents, self._complete = contents, complete
        self.notes: list[str] = []
        self.unchecked: set[str] = set()  # the keys whose stored verdict stands, for want of a new one
        self.removed: list[tuple[str, Occurrence]] = []  # citations of works that the user has removed
        self._mint = Mint([*contents.by_key, *contents.retired])
        self._in_use = {key.casefold() for key in contents.by_key}
        self._retired = {id: each for each in contents.retired.values() for id in each.ids}
        self._established = {key for key, entry in contents.by_key.items() if entry.is_confirmed}
        self._successors: dict[str, Entry] = {}
        self._touched: dict[int, Entry] = {}
        self._works: Index[Entry] = Index()
        self._decided: dict[str, Entry] = {}
        self._cited: defaultdict[str, list[tuple[Entry, Occurrence]]] = defaultdict(list)
        for entry in contents.by_key.values():
            self._index(entry)
            for key in entry.cited_as:
                self._mint.reserve(key)
            for occurrence in entry.occurrences or works.citations_of(entry):
                self._cited[fingerprint(occurrence)].append((entry, occurrence))

    def capture(self, verdicts: Sequence[Entry], sources: "Sources") -> list[Entry]:
        """Replace the occurrences that stood in what was read. Gives each work once, in the order first cited."""
        vacated = self._vacate(sources)
        arrivals = []
        for verdict in verdicts:
            arrival = self._arrival(verdict, sources.origin(verdict.cited.source))
            retired = self._retired_as(arrival, by_title=False)
            if retired and retired.removed and not arrival.previous and not self._find(arrival):
                self.removed.append((retired.key, arrival.occurrence))
            else:
                arrivals.append(arrival)
        self._place(arrivals, vacated)
        entries = self.finish(arrival.home for arrival in arrivals)
        for arrival in arrivals:
            if arrival.home and arrival.occurrence.key not in ("", key := self._current(arrival.home).key):
                self.notes.append(f"Your entry {arrival.occurrence.key} is stored as {key}.")
        return entries

    def save(self, verdicts: Sequence[Entry]) -> list[Entry]:
        """Store references that were described by hand. Gives the work of each."""
        arrivals = [self._arrival(verdict, "saved") for verdict in verdicts]
        self._place(arrivals, [])
        self.finish(())
        return [self._current(arrival.home) for arrival in arrivals if arrival.home]

    def recheck(self, verdicts: Sequence[Entry]) -> list[Entry]:
        """Give new verdicts to the stored occurrences that state the same. Gives the works that they now belong to."""
        arrivals = [self._arrival(verdict, "project") for verdict in verdicts]
        moved = self._elsewhere(arrivals)
        self._place(moved, [], is_new=False)
        return [arrival.home for arrival in moved if arrival.home]

    def restore(self, entries: Sequence[Entry]) -> list[Entry]:
        """Put removed entries back as they were."""
        restored = []
        for entry in map(replace, entries):
            cited = works.citations_of(entry)[0]
            if stored := self._find(_Arrival(cited, fingerprint(cited), entry.record)):
                works.absorb(self.touch(stored), entry)
                if stored.key != entry.key:
                    self.contents.retired[entry.key] = Retired(key=entry.key)
            else:
                self._enter(entry, [entry.key])
            restored.append(stored or entry)
        return self.finish(restored)

    def unchanged(self, seen: Sequence[Entry]) -> list[Entry]:
        """The stored entries to change, less those that someone else has changed since they were seen."""
        pairs = [(self.contents.by_key.get(entry.key), entry) for entry in seen]
        return [
            self.touch(now)
            for now, then in pairs
            if now and (now.status, now.cited, now.pinned) == (then.status, then.cited, then.pinned)
        ]

    def touch(self, entry: Entry) -> Entry:
        """Say that an entry has changed."""
        self._touched[id(entry)] = entry
        return entry

    def finish(self, entries: Iterable[Entry | None]) -> list[Entry]:
        """Bring the changed entries into order. Gives what has become of `entries`, each once."""
        for entry in filter(self._holds, list(self._touched.values())):
            if not (entry.occurrences or entry.own or entry.record or works.holds_users_work(entry)):
                self._retire(entry)
                self.notes.append(f"{entry.key} was not confirmed and is no longer cited, so it has been dropped.")
                continue
            self._index(entry)
            while entry.record and (twin := self._with_record(entry.record, but=entry)):
                entry = self._fold(entry, twin)
            self.touch(entry)
        for entry in filter(self._holds, self._touched.values()):
            works.summarise(entry)
            self._name(entry)
        self._touched.clear()
        current = (self._current(entry) for entry in entries if entry)
        return list({entry.key: entry for entry in current if self._holds(entry)}.values())

    def _vacate(self, sources: "Sources") -> list[tuple[Entry, Occurrence]]:
        """Follow renamed files, and take out what stood in the places that were read or are gone."""
        renamed, vacated = sources.renames(self.contents.by_key.values()), []
        self.contents.rename_captures(renamed)
        for entry in self.contents.by_key.values():
            for old in list(entry.occurrences):
                mentions = old.mentions
                if renamed and (old.source in renamed or mentions):
                    old.source = renamed.get(old.source, old.source)
                    old.mentions = [replace(each, source=renamed.get(each.source, each.source)) for each in mentions]
                    self.touch(entry)
                if mentions and len(standing := sources.standing_mentions(old)) < len(mentions):
                    old.mentions = standing
                    self.touch(entry)
                if (is_gone := sources.is_gone(old)) or sources.replaces(old):
                    vacated.append((entry, old))
                    self._lift(entry, old)
                    if is_gone and old.is_from_bib:  # manuscripts may go on using its key
                        entry.cited_as[old.key] = ""
        return vacated

    def _arrival(self, verdict: Entry, origin: Origin) -> _Arrival:
        """The citation with its new verdict, or with the stored one where that is better founded."""
        fresh = Occurrence.judged(verdict.cited, verdict, origin)
        arrival = _Arrival(fresh, fingerprint(fresh), verdict.record, verdict.warnings)
        if known := self._cited.get(arrival.fingerprint):
            entry, old = known[0]
            arrival.previous, is_decided = entry, arrival.fingerprint in self._decided
            is_void = old.status == "verified" and not entry.record and not is_decided
            if is_void or (is_decided and verdict.status == "quarantined"):
                return arrival
            if not works.improves(verdict, old, by_catalog=entry.rests_on_catalog, complete=self._complete):
                arrival.occurrence = Occurrence.judged(verdict.cited, old, origin)
                arrival.record = entry.record if old.status == "verified" else None
                if verdict.status == "unverified" and old.status in ("verified", "quarantined"):
                    self.unchecked.add(entry.key)
        return arrival

    def _elsewhere(self, arrivals: Sequence[_Arrival]) -> list[_Arrival]:
        """Take out the stored occurrences that state the same as an arrival, to go where it goes."""
        moved = []
        for arrival in {arrival.fingerprint: arrival for arrival in arrivals}.values():
            for entry, old in self._cited.get(arrival.fingerprint, ()):
                if self._lift(entry, old):
                    occurrence = replace(Occurrence.judged(old, arrival.occurrence, old.origin), unknown=old.unknown)
                    moved.append(_Arrival(occurrence, arrival.fingerprint, arrival.record, arrival.warnings, entry))
        return moved

    def _place(
        self, arrivals: Sequence[_Arrival], vacated: Sequence[tuple[Entry, Occurrence]], *, is_new: bool = True
    ) -> None:
        stated = {arrival.fingerprint for arrival in arrivals}
        former = mending.Former()
        left: defaultdict[str, list[Mention]] = defaultdict(list)  # sentences that were not read again
        for entry, old in vacated:
            left[fingerprint(old)] += old.mentions
            if fingerprint(old) not in stated:
                former.add(entry, old)
        for entry in self.contents.by_key.values() if is_new else ():
            for old in entry.occurrences if not entry.is_confirmed else ():
                if old.origin in ("text", "saved") and fingerprint(old) not in stated:
                    former.add(entry, old)
        everything = [*(self._elsewhere(arrivals) if is_new else ()), *arrivals]
        claimed = {id(arrival.previous) for arrival in everything}
        for arrival in arrivals:
            self._mint.reserve(arrival.occurrence.key)
            arrival.occurrence.mentions = [*arrival.occurrence.mentions, *left.pop(arrival.fingerprint, ())]
        # Confirmed citations go first, so that a garbled one never names a real work.
        for arrival in sorted(everything, key=lambda a: (not a.record, not a.occurrence.key, not a.occurrence.title)):
            arrival.home = self.touch(self._home(arrival, former, claimed))
            self._receive(arrival.home, arrival)
        new = {id(arrival.occurrence) for arrival in arrivals}
        for arrival in arrivals if is_new else ():
            _supersede(self._current(arrival.home), arrival, new) if arrival.home else None
        for arrival in everything:
            previous, home = arrival.previous, arrival.home and self._current(arrival.home)
            if previous and home and self._holds(previous) and not (previous.occurrences or previous.is_confirmed):
                self._fold(home, previous)

    def _home(self, arrival: _Arrival, former: mending.Former, claimed: set[int]) -> Entry:
        new, record = arrival.occurrence, arrival.record
        found = self._find(arrival)
        if previous := arrival.previous:
            may_take = not previous.occurrences and (new.title or previous.record or not previous.cited.title)
            stays = previous.record and new.status == "unverified"
            return found or (previous if may_take or stays else self._add(arrival))
        for entry, old in former.rewritten_as(new, record):
            others = [each for each in entry.occurrences if each is not old]
            if len(others) < len(entry.occurrences):  # it stands in no file, so it may as well be another work
                is_mend = (record and old.status == "quarantined") or (old.origin == "text" and same_title(old, new))
                if not (is_mend and mending.gives_way(old, new)):
                    continue
            if found and (found is entry or entry.is_confirmed):
                continue
            if not record and fingerprint(old) in entry.decided and mending.keeps_decision(entry, old, new):
                entry.decided = sorted({*entry.decided, arrival.fingerprint})
                self._index(entry)
            elif not (entry.record and new.status == "unverified" and same_title(old, new)):
                if others or id(entry) in claimed or not mending.may_replace(entry, old, new, record):
                    continue
                if not found and entry.record and not record:
                    works.set_record(entry, None)
                    entry.pinned, entry.decided = False, []
                if not found and entry.record and record:
                    entry.pinned, entry.decided = False, []
            if entry.vouched:  # it is exported from its citation, so it follows the user's changes to that
                entry.pinned, entry.own = False, None
            claimed.add(id(entry))
            self._lift(entry, old)
            new.mentions = new.mentions + old.mentions
            arrival.previous = entry
            return found or entry
        return found or self._add(arrival)

    def _find(self, arrival: _Arrival) -> Entry | None:
        """The stored work that the user, or else `same_work`, says this citation is."""
        new, record = arrival.occurrence, arrival.record
        if (decided := self._decided.get(arrival.fingerprint)) and arrival.fingerprint in decided.decided:
            return self._current(decided)
        if record and (entry := self._with_record(record)):
            return entry
        candidates = [*self._works.candidates(new), *(self._works.candidates(record) if record else ())]
        fitting = [entry for entry in candidates if self._holds(entry) and _accepts(entry, new, record)]
        return min(fitting, key=lambda entry: (not entry.record, entry is not arrival.previous), default=None)

    def _with_record(self, record: Record, but: Entry | None = None) -> Entry | None:
        held = (entry for entry in self._works.candidates(record) if entry is not but and self._holds(entry))
        return next((entry for entry in held if entry.record and same_work(entry.record, record)), None)

    def _receive(self, entry: Entry, arrival: _Arrival) -> None:
        new, record, old_record = arrival.occurrence, arrival.record, entry.record
        new.mentions = list(dict.fromkeys(new.mentions))
        is_same = bool(record and old_record and same_work(old_record, record))
        if arrival.fingerprint in entry.decided and not is_same:
            works.add_warnings(entry, arrival.warnings if entry.vouched else ())
        elif record and old_record and is_same:
            is_better = (self._complete and not entry.occurrences) or entry.rests_on_catalog or not old_record.doi
            is_renewed = is_better and record.source != old_record.source and _may_renew(old_record, record)
            works.set_record(entry, record if is_renewed else old_record, arrival.warnings)
        elif record:
            entry.pinned, entry.decided = False, []
            works.set_record(entry, record, arrival.warnings)
        elif old_record and new.status != "verified" and _is_implied(new, entry):
            new.status, new.suggestions = "verified", []
            new.reason = f"All that it states agrees with the record from {old_record.source}."
        elif new.status == "quarantined" and not entry.occurrences and not entry.pinned:
            works.set_record(entry, None)
        if entry.status == "manual" and entry.vouched and not record and same_work(entry.cited, new):
            entry.decided = sorted({*entry.decided, arrival.fingerprint})
        entry.occurrences.append(new)
        self._works.add(entry.record or new, entry)

    def _lift(self, entry: Entry, old: Occurrence) -> bool:
        before, entry.occurrences = entry.occurrences, [each for each in entry.occurrences if each is not old]
        if is_lifted := len(entry.occurrences) < len(before):
            self.touch(entry)
        return is_lifted

    def _add(self, arrival: _Arrival) -> Entry:
        entry = Entry(cited=arrival.occurrence.citation, status=arrival.occurrence.status)
        works.set_record(entry, arrival.record)
        retired = self._retired_as(arrival, by_title=True)
        self._enter(entry, [entry.cited.key, retired.key if retired else ""])
        return entry

    def _retired_as(self, arrival: _Arrival, *, by_title: bool) -> Retired | None:
        ids = retirement_ids([arrival.occurrence], arrival.record, by_title=by_title) if self._retired else []
        return next((self._retired[id] for id in ids if id in self._retired), None)

    def _enter(self, entry: Entry, wanted: Iterable[str]) -> None:
        """Store an entry under the first of the wanted keys that is free, else under a key never used before."""
        free = (key for key in wanted if is_usable(key) and key.casefold() not in self._in_use)
        key = entry.key = next(free, "") or self._mint.make(entry.work)
        self.contents.by_key[key] = entry
        self.contents.retired.pop(key, None)
        self._successors.pop(key, None)
        self._in_use.add(key.casefold())
        self._mint.reserve(key)
        self._index(entry)

    def _name(self, entry: Entry) -> None:
        """A key made from a bare identifier, which could never be exported, gives way once the title is known."""
        is_makeshift = entry.key not in self._established and is_makeshift_key(entry)
        if is_makeshift and entry.work.title and entry.key not in entry.cited_as:
            key = entry.key
            self._retire(entry)
            self.contents.retired[key] = Retired(key=key)
            self._enter(entry, [entry.cited.key])
            self.contents.replace_key(key, entry.key)
            self.notes.append(f"{key} has the key {entry.key}, now that its title is known.")

    def _retire(self, entry: Entry) -> None:
        self.contents.retire(entry)
        self._in_use.discard(entry.key.casefold())

    def _index(self, entry: Entry) -> None:
        self._works.add(entry.record or entry.cited, entry)
        for each in entry.decided:
            self._decided[each] = entry

    def _holds(self, entry: Entry) -> bool:
        return self.contents.by_key.get(entry.key) is entry

    def _current(self, entry: Entry) -> Entry:
        while not self._holds(entry) and entry.key in self._successors:
            entry = self._successors[entry.key]
        return entry

    def _fold(self, one: Entry, other: Entry) -> Entry:
        """Make two entries one. A key that may already stand in a manuscript survives, or else stays citable."""
        entry, twin = sorted((one, other), key=lambda each: (each.key not in self._established, not each.record))
        works.absorb(entry, twin)
        if twin.key in self._established:
            entry.cited_as[twin.key] = ""
        self._retire(twin)
        self.contents.retired[twin.key] = Retired(key=twin.key)
        self.contents.replace_key(twin.key, entry.key)
        self._successors[twin.key] = entry
        self._index(entry)
        self.notes.append(f"{twin.key} is the same work as {entry.key}, which now stands for both.")
        return self.touch(entry)


def is_makeshift_key(entry: Entry) -> bool:
    return entry.key.startswith("ref") and entry.key[3:] != "" and entry.key in _makeshift_keys(entry)


def _makeshift_keys(entry: Entry) -> set[str]:
    cited = works.citations_of(entry)
    bare = (Record(**{name: getattr(each, name)}) for each in cited for name in ("doi", "arxiv", "isbn", "pmid"))
    return {Mint(()).make(record) for record in bare}


def _accepts(entry: Entry, new: Occurrence, record: Record | None) -> bool:
    """Whether a citation joins a work that it has not been confirmed as. Nothing that they state may differ."""
    if entry.record:
        cited: list[Work] = [entry.record, *(each for each in entry.occurrences if each.status == "verified")]
        if record or not any(same_work(each, new) for each in cited):
            return False
        return new.status == "unverified" or _is_implied(new, entry)
    if record and entry.status != "unverified":
        return False
    cited = [*entry.occurrences] or [entry.cited]
    # A bare identifier says nothing about a title that no registry has confirmed.
    if bool(new.title) != bool(entry.cited.title) and not (record and new.title):
        return {new.status, entry.status} == {"unverified"} and all(same_work(each, new) for each in cited)
    return all(same_work(each, new) or (record is not None and same_work(each, record)) for each in cited)


def _is_implied(new: Citation | Occurrence, entry: Entry) -> bool:
    """Whether the work's record states all that the citation does, as it does for a passing mention of its title."""
    record = entry.record
    if record is None or entry.edits or getattr(new, "corrections", None) or len(new.authors) > len(record.author):
        return False
    return statements(new).keys() <= statements(record).keys() and same_work(new, record)


def _may_renew(old: Record, new: Record) -> bool:
    return not new.source.startswith("catalog") and bool(new.doi or not old.doi)


def _supersede(entry: Entry, arrival: _Arrival, new_ids: set[int]) -> None:
    """A bare identifier mends nothing, and so replaces only itself."""
    new = arrival.occurrence

    def is_superseded(old: Occurrence) -> bool:
        is_older = id(old) not in new_ids and mending.gives_way(old, new)
        return is_older and (bool(new.title and (arrival.record or not entry.record)) or same_text(old))

    def same_text(old: Occurrence) -> bool:
        return fingerprint(old) == arrival.fingerprint

    entry.occurrences = [old for old in entry.occurrences if not is_superseded(old)]
