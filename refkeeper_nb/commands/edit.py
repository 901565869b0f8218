"""Looking through the library and changing it by hand: list, edit and remove."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from refkeeper_nb.commands.base import Commands, Key, command
from refkeeper_nb.commands.results import count, some
from refkeeper_nb.commands.results.entries import EntriesResult, headline, status_label, tally
from refkeeper_nb.commands.results.library import ListResult
from refkeeper_nb.commands.shared.checker import Verdicts
from refkeeper_nb.commands.typed import read_json
from refkeeper_nb.errors import LibraryError, UsageError
from refkeeper_nb.formats.styles import Style, reference_list
from refkeeper_nb.library import edits, project
from refkeeper_nb.library.documents import Table, decode
from refkeeper_nb.records import Citation, Entry
from refkeeper_nb.view import Hint


class Curating(Commands):
    @command
    def edit(self, *changes: str, id: Key, payload: str | Mapping[str, Any] = "") -> EntriesResult:
        """Change an entry's fields or annotations. Your values outlast later captures, and the citekey stays.

        A new title, authors, year, doi, arxiv, isbn or pmid has the entry checked again. The other fields are venue,
        volume, issue, pages, edition, publisher, place, language, url, type and editors, and the annotations summary,
        relevance, evidence and caveats.

        Args:
            changes: FIELD=VALUE pairs. An empty value clears the field. Part names by semicolons, and put a group's
                name in braces.
            id: The entry's citekey, DOI or arXiv id.
            payload: The changes as a JSON object.

        Examples:
            edit --id=lecun2015deep relevance="Background for chapter 2"
            edit --id=lecun2015deep --payload='{"pages": "436-444"}'
        """
        from refkeeper_nb.library.update import Shelver

        values = _read_changes(changes, payload)
        known = self.library.read()
        before = known.one(id)
        recheck = any(
            name in edits.CHECKED and (text != edits.field_text(before, name) or before.record is None)
            for name, text in values.items()
        )
        verdicts = self._check([_amended(before, values)]) if recheck else Verdicts([], [])
        with self.library.changing(known) as contents:
            entry = contents.one(before.key)
            _apply(entry, values, verdicts.entries[0] if recheck else None)
            if recheck:
                shelver = Shelver(contents)
                shelver.settle([entry.key])
                verdicts.notes += shelver.notes
                (entry,) = shelver.current([entry.key])
        summary = f"Changed {', '.join(values)} of {entry.key}." + f" Checked again: {status_label(entry)}." * recheck
        return verdicts.conclude(EntriesResult(summary=summary, entries=[entry]))

    @command
    def remove(
        self, *ids: Key, quarantine: bool = False, all: bool = False, yes: bool = False, undo: bool = False
    ) -> EntriesResult:
        """Remove entries from the library and the quarantine, keeping a backup in refs/backups/.

        Args:
            ids: Citekeys, DOIs or arXiv ids.
            quarantine: Remove only from the quarantine.
            all: Remove every entry. Needs --yes.
            yes: Confirm --all.
            undo: Bring back what the last removal took.

        Examples:
            remove lecun2015deep 10.1038/nature14236
            remove --all --yes --quarantine
            remove --undo
        """
        if bool(ids) + all + undo != 1:
            raise UsageError("Give one of: the keys to remove, --all --yes, or --undo")
        if all and not yes:
            raise UsageError(f"--all empties the {'quarantine' if quarantine else 'library'}: add --yes to confirm")
        if undo:
            return self._undo_removal()
        with self.library.changing() as contents:
            named = contents.entries if all else contents.select(ids)
            entries = [entry for entry in named if entry.status == "quarantined" or not quarantine]
            if not entries:
                if ids:
                    raise UsageError(f"{some(ids)} is not in the quarantine: leave out --quarantine to remove it")
                return EntriesResult(summary="There is nothing to remove.")
            backup = self.library.back_up(entries)
            for entry in entries:
                contents.remove(entry)
        note = f"`remove --undo` brings them back from {project.shown(self.folder, backup)}."
        return EntriesResult(summary=f"Removed {count(len(entries), 'reference')}.", entries=entries, notes=[note])

    def restore(self, entries: Sequence[Entry]) -> EntriesResult:
        """Put back entries that `remove` returned."""
        from refkeeper_nb.library.update import Shelver

        with self.library.changing() as contents:
            restored = Shelver(contents).restore(entries)
            if contents.last_captured:
                contents.last_capture += [entry.key for entry in restored]
        return EntriesResult(summary=headline("Restored", restored), entries=restored)

    def _undo_removal(self) -> EntriesResult:
        backup = self.library.newest_backup()
        if backup is None:
            raise UsageError("There is no removal to undo: refs/backups/ is empty")
        try:
            result = self.restore(decode(backup.read_bytes(), Table, backup).entries)
            backup.unlink(missing_ok=True)
        except OSError as error:
            raise LibraryError(f"Cannot use {backup} ({error.strerror}): fix that, then retry") from None
        return result

    @command
    def list(self, *, limit: int | None = None, quarantine: bool = False, style: Style | None = None) -> ListResult:
        """Show the library, or the quarantine.

        Args:
            limit: Show at most this many entries.
            quarantine: Show the entries that failed the check.
            style: Print the verified and manual entries as a reference list in this style.

        Examples:
            list
            list --quarantine
            list --style=apa
        """
        if limit is not None and limit < 0:
            raise UsageError("--limit takes a number from 0, such as --limit=20")
        everything = self.library.read().entries
        entries = [entry for entry in everything if (entry.status == "quarantined") == quarantine]
        name = "The quarantine" if quarantine else "The library"
        result = ListResult(summary=headline(f"{name} holds", entries) if entries else f"{name} is empty.")
        if not everything:
            result.notes.append(Hint("`capture --save` fills the library."))
        if not quarantine and len(everything) > len(entries):
            result.notes.append(f"{len(everything) - len(entries):,} more in quarantine: see `list --quarantine`.")
        if style and not quarantine:
            if left_out := [entry for entry in entries if entry.status == "unverified"]:
                result.notes.append(f"Left out of the list: {tally(left_out)}.")
            entries = [entry for entry in entries if entry.status != "unverified"]
        result.entries = entries[:limit]
        if len(result.entries) < len(entries):
            result.notes.append(f"Showing the first {len(result.entries):,}.")
        if style:
            result.formatted = reference_list([entry.work for entry in result.entries], style)
        return result


def _read_changes(pairs: Sequence[str], payload: str | Mapping[str, Any]) -> dict[str, str]:
    given = read_json(payload) if payload else {}
    if not isinstance(given, Mapping) or not (given or pairs) or any("=" not in pair for pair in pairs):
        raise UsageError('Give each change as FIELD=VALUE, such as pages=436-444 or title="Deep learning"')
    return edits.read_changes({**given, **dict(pair.split("=", 1) for pair in pairs)})


def _amended(entry: Entry, values: Mapping[str, str]) -> Citation:
    """What the entry claims after the edit. The line as first written no longer speaks for it."""
    cited = entry.cited
    if entry.record:
        where = {name: getattr(cited, name) for name in ("text", "source", "cell", "line", "key", "mentions")}
        cited = replace(Citation.of(entry.record), **where)
    amended = replace(edits.amend(cited, values), formal=False)
    if edits.names_a_work(cited) and not edits.names_a_work(amended):
        raise UsageError("That would leave nothing that names the work: keep a title or an identifier, or use `remove`")
    return amended


def _apply(entry: Entry, values: Mapping[str, str], verdict: Entry | None) -> None:
    from refkeeper_nb.library import merging
    from refkeeper_nb.library.identity import same_record
    from refkeeper_nb.research.annotation import copy_from_sources, forget_model

    before, old_record = entry.cited, entry.record
    entry.annotation = edits.annotate(entry.annotation, values)
    changed = {
        name: text
        for name, text in values.items()
        if verdict or name not in edits.CHECKED  # without a new verdict, these were retyped as they stood
    }
    entry.edits = {name: text for name, text in entry.edits.items() if name not in changed}
    entry.edits |= edits.lasting(changed, has_record=entry.record is not None)
    if verdict:
        entry.cited, entry.pinned = _amended(entry, values), True
        if entry.status != "manual" or verdict.status == "verified":
            in_prose = [each for each in entry.corrections if each.source and each.field not in values]
            if old_record and verdict.record and not same_record(old_record, verdict.record):
                entry.edits = edits.lasting(changed, has_record=True)  # the earlier ones described another record
                in_prose = []
            merging.take_verdict(entry, verdict)
            entry.corrections += in_prose if entry.record else []
    elif entry.record:
        merging.take_record(entry, entry.record)
    else:
        entry.cited = edits.amend(before, values)
    merging.add_aliases(entry, [before])
    if entry.status == "quarantined" or (old_record and entry.record and not same_record(old_record, entry.record)):
        forget_model(entry.annotation)
    if verdict:
        copy_from_sources(entry)
