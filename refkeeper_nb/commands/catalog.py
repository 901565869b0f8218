"""The step that several commands share: having citations checked, with catalogs, progress and interrupts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from refkeeper_nb import settings as user_settings
from refkeeper_nb.commands.base import Commands, FilePath, Progress, command
from refkeeper_nb.commands.results import Interrupted, Result, count
from refkeeper_nb.errors import InputError, ServiceError, UsageError
from refkeeper_nb.library import project
from refkeeper_nb.records import Citation, Entry, Record
from refkeeper_nb.view import Alert

_R = TypeVar("_R", bound=Result)

ZOTERO = "zotero"  # as a catalog's name; a file's would have an ending
_NOT_ALLOWED = "refs/ names Zotero as a catalog, but yours is read only once you run `catalog zotero` in this folder."


@dataclass
class Verdicts:
    entries: list[Entry]  # one for each citation, in order
    notes: list[str]
    interrupted: bool = False

    def conclude(self, result: _R) -> _R:
        """The result with our notes. An interrupt goes on from here, now that what was settled is stored."""
        result.notes[:0] = self.notes
        if self.interrupted:
            raise Interrupted(result)
        return result


@dataclass(kw_only=True, repr=False)
class CatalogResult(Result):
    catalogs: list[str]


class Checking(Commands):
    @command
    def catalog(self, *files: FilePath, clear: bool = False) -> CatalogResult:
        """Remember catalogs of records that you trust, or show the remembered ones.

        Every later check uses them for works that no registry covers, and when there is no network.

        Args:
            files: .bib, .ris or CSL-JSON files inside the project, or zotero for your Zotero library.
            clear: Forget the remembered catalogs. No file is deleted.

        Examples:
            catalog trusted.bib
            catalog zotero
            catalog --clear
        """
        notes: list[str] = []
        names = [ZOTERO if _is_zotero(file) else self._portable(file) for file in files]
        for name in names:
            notes.append(f"{name} holds {count(len(self._read_catalog(name, notes)), 'record')}.")
        if names or clear:
            with self.library.changing_settings() as settings:
                settings.catalogs = sorted({*names, *([] if clear else settings.catalogs)})
            if clear or ZOTERO in names:
                self._allow_zotero(ZOTERO in names)
        remembered = self.library.settings().catalogs
        notes += self._unread_catalogs(remembered)
        summary = f"Remembered catalogs: {', '.join(remembered)}." if remembered else "No catalog is remembered."
        return CatalogResult(summary=summary, notes=notes, catalogs=remembered)

    def _check(self, citations: Sequence[Citation], catalog: Sequence[str] = (), *, refresh: bool = False) -> Verdicts:
        from refkeeper_nb.services.http.client import NO_NETWORK
        from refkeeper_nb.verify import check

        notes: list[str] = []
        trusted = self._trusted(catalog, notes)
        settled: dict[int, Entry] = {}

        def on_result(index: int, entry: Entry) -> None:
            settled[index] = entry
            self._report(Progress("Checking references", len(settled), len(citations), entry))

        if not citations:
            return Verdicts([], notes)
        try:
            self._report(Progress("Checking references", 0, len(citations)))
            checked = check(citations, catalog=trusted, transport=self.transport, refresh=refresh, on_result=on_result)
        except KeyboardInterrupt:
            reason = "The check was interrupted."
            entries = [settled.get(index) or Entry(cited=cited, reason=reason) for index, cited in enumerate(citations)]
            return Verdicts(entries, [*notes, Alert(f"Interrupted after {len(settled)} of {len(citations)}.")], True)
        return Verdicts(
            checked.entries, notes + [Alert(note) if note == NO_NETWORK else note for note in checked.notes]
        )

    def _trusted(self, named: Sequence[str], notes: list[str]) -> list[Record]:
        remembered = self.library.settings().catalogs
        files = [name for name in remembered if not _is_zotero(name)]
        for name in files:
            if not project.inside(self.folder, self.folder / name, "forget it with `catalog --clear`").is_file():
                raise InputError(f"The remembered catalog {name} is gone: put it back, or run `catalog --clear`")
        names = dict.fromkeys([*named, *files])
        records = [record for name in names for record in self._read_catalog(name, notes)]
        if ZOTERO in remembered and not any(map(_is_zotero, names)):
            records += self._remembered_zotero(notes)
        return records

    def _remembered_zotero(self, notes: list[str]) -> list[Record]:
        if not self._zotero_permit().exists():
            notes.append(_NOT_ALLOWED)
            return []
        try:
            return self._read_catalog(ZOTERO, notes)
        except ServiceError as error:
            notes.append(f"Checked without the Zotero catalog. {error}")
            return []

    def _unread_catalogs(self, remembered: Sequence[str]) -> list[str]:
        return [_NOT_ALLOWED] if ZOTERO in remembered and not self._zotero_permit().exists() else []

    def _zotero_permit(self) -> Path:
        """A file in the user's own config folder, which says that they chose Zotero for this project.

        refs/ cannot say so: it may be a stranger's, and what matches is written to it, to be committed and sent back.
        """
        from hashlib import sha256

        return user_settings.config_file().with_name("zotero") / sha256(bytes(self.folder.resolve())).hexdigest()[:32]

    def _allow_zotero(self, allowed: bool) -> None:
        permit = self._zotero_permit()
        try:
            if allowed:
                permit.parent.mkdir(parents=True, exist_ok=True)
                permit.write_bytes(bytes(self.folder))
            else:
                permit.unlink(missing_ok=True)
        except OSError as error:
            raise UsageError(f"{permit} cannot be written ({error.strerror}): use --catalog=zotero instead") from None

    def _portable(self, file: str) -> str:
        remedy = "copy it into the project, or name it each time with --catalog"
        return project.portable(self.folder, project.inside(self.folder, self._path(file), remedy))

    def _read_catalog(self, name: str, notes: list[str]) -> list[Record]:
        if not _is_zotero(name):
            return self._read_catalog_file(name, notes)
        from refkeeper_nb.integrations.zotero import catalog

        return catalog.records()

    def _read_catalog_file(self, name: str, notes: list[str]) -> list[Record]:
        from refkeeper_nb.conversation import read_text
        from refkeeper_nb.formats.bibtex.reader import read_bibtex
        from refkeeper_nb.formats.csl.reader import read_csl
        from refkeeper_nb.formats.ris.reader import read_ris

        path = self._path(name)
        reader = {".bib": read_bibtex, ".ris": read_ris, ".json": read_csl}.get(path.suffix.lower())
        if reader is None:
            raise UsageError(f"{name} cannot be a catalog: name a .bib, .ris or CSL-JSON (.json) file, or zotero")
        bibliography = reader(read_text(path))
        notes += [f"Catalog {name}, line {broken.line}, was skipped: {broken.reason}" for broken in bibliography.broken]
        if not bibliography.items:
            notes.append(f"Catalog {name} holds no records.")
        for item in bibliography.items:
            item.record.source = f"catalog {path.name}"
        return [item.record for item in bibliography.items]


def _is_zotero(name: object) -> bool:
    return str(name).lower() == ZOTERO
