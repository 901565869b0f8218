"""Revisiting stored verdicts: promote and enrich."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from refkeeper_nb.commands.base import Commands, FilePath, Key, command
from refkeeper_nb.commands.results import some
from refkeeper_nb.commands.results.entries import EntriesResult, headline
from refkeeper_nb.commands.shared.checker import Verdicts
from refkeeper_nb.errors import UsageError
from refkeeper_nb.library.contents import Contents
from refkeeper_nb.records import Citation, Entry, Record

_PENDING = ("quarantined", "unverified")


class Rechecking(Commands):
    @command
    def promote(
        self,
        *,
        ids: Sequence[Key] = (),
        accept: bool = False,
        pick: int | None = None,
        manual: bool = False,
        reason: str = "",
        catalog: Sequence[FilePath] = (),
    ) -> EntriesResult:
        """Check quarantined and unverified entries again, accept a suggested record, or vouch for an entry.

        Args:
            ids: Only these entries.
            accept: Take the record that the check suggested.
            pick: With --accept: which of several suggestions to take, from 1.
            manual: Store as manual, on your word. Needs --reason.
            reason: Why you vouch for the work. It is stored with the entry.
            catalog: A .bib, .ris or CSL-JSON file of records that you trust, or zotero.

        Examples:
            promote
            promote --ids=vaswani2017attention --accept
            promote --ids=li2019soil --manual --reason="I have the printed report"
        """
        if manual != bool(reason.strip()):
            raise UsageError('--manual and --reason go together: --manual --reason="I have the printed report"')
        if manual and accept:
            raise UsageError("Choose one of --accept and --manual")
        if ids == [] and (manual or accept):  # a filter that matched nothing must not come to mean everything
            raise UsageError("ids is empty: name the entries, or leave it out to mean all that are waiting")
        if pick is not None and not (accept and len(ids) == 1):
            raise UsageError("--pick chooses for one entry: use it with --accept and --ids=KEY")
        contents = self.library.read()
        chosen = contents.select(ids) if ids else [entry for entry in contents.entries if entry.status in _PENDING]
        entries = [entry for entry in chosen if entry.status != "verified"]
        if not entries:
            summary = "Already verified." if chosen else "Nothing is quarantined or unverified."
            return EntriesResult(summary=summary, entries=chosen)
        if manual:
            quarantined = [entry for entry in entries if entry.status == "quarantined"]
            return self._vouch(contents, entries if ids else quarantined or entries, reason.strip())
        if accept:
            return self._accept(contents, entries, pick, catalog)
        verdicts = self._check([entry.cited for entry in entries] + _unchecked(entries), catalog, refresh=True)
        return self._revise(contents, "Checked again", entries, verdicts, _retry)

    @command
    def enrich(
        self,
        *,
        ids: Sequence[Key] = (),
        quarantine: bool = False,
        use_published: bool = False,
        catalog: Sequence[FilePath] = (),
    ) -> EntriesResult:
        """Refresh records from the registries: missing details, retractions and published versions.

        Args:
            ids: Only these entries.
            quarantine: Look the quarantined entries up again, in place of the library's.
            use_published: Switch each preprint that has been published to that version, under the same citekey.
            catalog: A .bib, .ris or CSL-JSON file of records that you trust, or zotero.

        Examples:
            enrich
            enrich --use-published --ids=devlin2018bert
        """
        contents = self.library.read()
        entries = contents.select(ids) or [
            entry for entry in contents.entries if (entry.status == "quarantined") == quarantine
        ]
        entries = [entry for entry in entries if entry.status != "manual"]
        verdicts = self._check([*map(_to_refresh, entries), *_unchecked(entries)], catalog, refresh=True)
        switched = []

        def revise(stored: Entry, fresh: Entry) -> None:
            _refresh(stored, fresh)
            if use_published and _switch_to_published(stored):
                switched.append(stored.key)

        result = self._revise(contents, "Refreshed", entries, verdicts, revise)
        if missed := [
            old.key for old, new in zip(entries, verdicts.entries, strict=False) if old.record and not new.record
        ]:
            result.notes.append(f"No registry confirmed these just now, so they are unchanged: {some(missed)}.")
        if use_published:
            result.notes.append(f"Switched to the published version: {some(switched) or 'none'}.")
        return result

    def _vouch(self, contents: Contents, entries: Sequence[Entry], reason: str) -> EntriesResult:
        from refkeeper_nb.library.merging import add_aliases, take_verdict

        notes: list[str] = []

        def revise(stored: Entry, fresh: Entry) -> None:
            # The user vouches for the work, not for an identifier that would lead readers elsewhere.
            wrong = {each.field: "" for each in stored.corrections if each.field in ("doi", "arxiv", "isbn", "pmid")}
            take_verdict(stored, fresh)
            if wrong:
                stored.cited, stored.pinned = replace(stored.cited, **wrong, url=""), True
                add_aliases(stored, [fresh.cited])
                notes.append(f"{stored.key} is stored without its wrong {' and '.join(wrong)}: `edit` can set one.")

        verdicts = [
            Entry(cited=entry.cited, status="manual", reason=reason, warnings=entry.warnings) for entry in entries
        ]
        return self._revise(contents, "Stored", entries, Verdicts(verdicts, notes), revise)

    def _accept(
        self, contents: Contents, entries: Sequence[Entry], pick: int | None, catalog: Sequence[str]
    ) -> EntriesResult:
        from refkeeper_nb.library.identity import same_record
        from refkeeper_nb.library.merging import forget_naming, objections, take_verdict

        records = {entry.key: record for entry in entries if (record := _suggestion(entry, pick))}
        undecided = [entry.key for entry in entries if entry.suggestions and entry.key not in records]
        advice = f"Several records fit {some(undecided)}: choose with --ids=KEY --accept --pick=N"
        if not records:
            raise UsageError(advice if undecided else "There is no suggestion to accept: try `edit`, or --manual")
        verdicts = self._check([Citation.of(record) for record in records.values()], catalog)
        verdicts.notes += [f"{advice}."] * bool(undecided)

        def revise(stored: Entry, fresh: Entry) -> None:
            record = records[stored.key]
            # The suggestion is a source's own record already; checking it only adds warnings and details.
            if not (fresh.record and same_record(fresh.record, record)):
                fresh = Entry(cited=fresh.cited, status="verified", record=record)
            reason = f"You accepted this record, from {(fresh.record or record).source}, as the work meant."
            # An error in the user's edit is gone with that edit. One in their text remains.
            errors = [] if stored.pinned else objections(stored)
            forget_naming(stored)
            take_verdict(stored, replace(fresh, reason=reason, compared=["accepted"], corrections=errors))
            stored.pinned = True

        return self._revise(
            contents, "Accepted", [entry for entry in entries if entry.key in records], verdicts, revise
        )

    def _revise(
        self,
        known: Contents,
        verb: str,
        entries: Sequence[Entry],
        verdicts: Verdicts,
        revise: Callable[[Entry, Entry], None],
    ) -> EntriesResult:
        """Apply each verdict to its entry, unless someone has changed that entry while the check ran.

        Verdicts beyond the entries' number are on their other wordings.
        """
        from refkeeper_nb.library.update import Shelver
        from refkeeper_nb.research.annotation import copy_from_sources

        if not entries:
            return EntriesResult(summary="There is nothing to look up.")
        keys = [entry.key for entry in entries]
        with self.library.changing(known) as contents:
            shelver = Shelver(contents)
            for seen, fresh in zip(entries, verdicts.entries, strict=False):
                stored = contents.by_key.get(seen.key)
                if stored and (stored.status, stored.cited, stored.pinned) == (seen.status, seen.cited, seen.pinned):
                    revise(stored, fresh)
            shelver.settle(keys)
            others = [verdict for verdict in verdicts.entries[len(entries) :] if verdict.status != "unverified"]
            revised = shelver.current(keys + [entry.key for entry in shelver.capture(others)])
            for entry in revised:
                copy_from_sources(entry)
        return verdicts.conclude(EntriesResult(summary=headline(verb, revised), entries=revised, notes=shelver.notes))


def _suggestion(entry: Entry, pick: int | None) -> Record | None:
    """The record to accept; None if there is none, or if only the user can tell them apart."""
    records = entry.suggestions
    if pick is not None:
        if not 1 <= pick <= len(records):
            raise UsageError(f"{entry.key} has {len(records)} suggestions: give --pick a number up to that")
        return records[pick - 1]
    looks = [(record.title.casefold(), record.year, record.is_preprint) for record in records]
    return records[0] if records and looks[0] not in looks[1:] else None


def _unchecked(entries: Sequence[Entry]) -> list[Citation]:
    """Other wordings that joined these entries while nothing could be checked. Any of them may hold an error."""
    return [cited for entry in entries if entry.status == "unverified" and not entry.pinned for cited in entry.aliases]


def _retry(stored: Entry, fresh: Entry) -> None:
    from refkeeper_nb.library import merging

    if merging.improves(fresh, stored):
        merging.take_verdict(stored, fresh)
        if not stored.pinned:  # else the errors are in the user's edit, not in their text
            stored.corrections = [replace(each, source=stored.cited.source) for each in fresh.corrections]


def _is_provisional(entry: Entry) -> bool:
    """Whether a better verdict on the citation itself may yet be had."""
    unconfirmed = entry.warns_of("venue_not_confirmed")
    return entry.record is None or (unconfirmed and not entry.pinned)


def _to_refresh(entry: Entry) -> Citation:
    return entry.cited if entry.record is None or _is_provisional(entry) else Citation.of(entry.record)


def _refresh(stored: Entry, fresh: Entry) -> None:
    from refkeeper_nb.library import merging
    from refkeeper_nb.library.identity import same_record

    old, new = stored.record, fresh.record
    if old is None or _is_provisional(stored):
        _retry(stored, fresh)
    elif new and stored.rests_on_catalog and not fresh.rests_on_catalog:
        merging.take_verdict(stored, replace(fresh, corrections=stored.corrections))
    elif new and same_record(old, new):
        # Another source answering means that the record's own was out of reach.
        if new.source == old.source or (new.doi and not old.doi):
            merging.take_record(stored, new)
        stored.warnings = merging.with_alarms(stored.warnings, fresh.warnings)


def _switch_to_published(stored: Entry) -> bool:
    from refkeeper_nb.library.merging import take_record

    notice = next((each for each in stored.warnings if each.kind == "published_version" and each.record), None)
    if notice is None or notice.record is None:
        return False
    take_record(stored, notice.record)
    stored.warnings = [
        each for each in stored.warnings if each.kind not in ("published_version", "venue_not_confirmed")
    ]
    stored.reason = f"You switched from the preprint to its published version, from {notice.record.source}."
    stored.pinned = True
    return True
