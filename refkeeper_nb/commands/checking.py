"""The step that several commands share: having citations checked, with catalogs, progress and interrupts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from refkeeper_nb.commands.base import Commands, FilePath, Progress, command
from refkeeper_nb.commands.results import Interrupted, Result, count
from refkeeper_nb.errors import InputError, UsageError
from refkeeper_nb.library import project
from refkeeper_nb.records import Citation, Entry, Record

_R = TypeVar("_R", bound=Result)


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
            files: .bib, .ris or CSL-JSON files inside the project.
            clear: Forget the remembered catalogs. No file is deleted.

        Examples:
            catalog trusted.bib
            catalog --clear
        """
        notes: list[str] = []
        remedy = "copy it into the project, or name it each time with --catalog"
        names = [project.portable(self.folder, project.inside(self.folder, self._path(file), remedy)) for file in files]
        for name in names:
            notes.append(f"{name} holds {count(len(self._read_catalog(name, notes)), 'record')}.")
        if names or clear:
            with self.library.changing_settings() as settings:
                settings.catalogs = sorted({*names, *([] if clear else settings.catalogs)})
        remembered = self.library.settings().catalogs
        summary = f"Remembered catalogs: {', '.join(remembered)}." if remembered else "No catalog is remembered."
        return CatalogResult(summary=summary, notes=notes, catalogs=remembered)

    def _check(self, citations: Sequence[Citation], catalog: Sequence[str] = (), *, refresh: bool = False) -> Verdicts:
        from refkeeper_nb.verify import check

        notes: list[str] = []
        trusted = [record for name in self._catalog_names(catalog) for record in self._read_catalog(name, notes)]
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
            return Verdicts(entries, [*notes, f"Interrupted after {len(settled)} of {len(citations)}."], True)
        return Verdicts(checked.entries, notes + checked.notes)

    def _catalog_names(self, named: Sequence[str]) -> list[str]:
        remembered = self.library.settings().catalogs
        for name in remembered:
            if not project.inside(self.folder, self.folder / name, "forget it with `catalog --clear`").is_file():
                raise InputError(f"The remembered catalog {name} is gone: put it back, or run `catalog --clear`")
        return list(dict.fromkeys([*map(str, [named] if isinstance(named, str) else named), *remembered]))

    def _read_catalog(self, name: str, notes: list[str]) -> list[Record]:
        from refkeeper_nb.conversation import read_text
        from refkeeper_nb.extract.bibtex import read_bibtex
        from refkeeper_nb.extract.csl import read_csl
        from refkeeper_nb.extract.ris import read_ris

        path = self._path(name)
        reader = {".bib": read_bibtex, ".ris": read_ris, ".json": read_csl}.get(path.suffix.lower())
        if reader is None:
            raise UsageError(f"{name} cannot be a catalog: name a .bib, .ris or CSL-JSON (.json) file")
        bibliography = reader(read_text(path))
        notes += [f"Catalog {name}, line {broken.line}, was skipped: {broken.reason}" for broken in bibliography.broken]
        if not bibliography.items:
            notes.append(f"Catalog {name} holds no records.")
        for item in bibliography.items:
            item.record.source = f"catalog {path.name}"
        return [item.record for item in bibliography.items]
