"""Remembering records that the user trusts: catalog."""

from refkeeper_nb.commands.base import Commands, FilePath, command
from refkeeper_nb.commands.results import count
from refkeeper_nb.commands.results.library import CatalogResult
from refkeeper_nb.integrations.catalogs import ZOTERO, is_zotero
from refkeeper_nb.library import project


class Cataloging(Commands):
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
        catalogs = self.checker.catalogs
        notes: list[str] = []
        names = [ZOTERO if is_zotero(file) else self._portable(file) for file in files]
        for name in names:
            notes.append(f"{name} holds {count(len(catalogs.read(name, notes)), 'record')}.")
        if names or clear:
            with self.library.changing_settings() as settings:
                settings.catalogs = sorted({*names, *([] if clear else settings.catalogs)})
            if clear or ZOTERO in names:
                catalogs.allow_zotero(ZOTERO in names)
        remembered = self.library.settings().catalogs
        notes += catalogs.unread_notes(remembered)
        summary = f"Remembered catalogs: {', '.join(remembered)}." if remembered else "No catalog is remembered."
        return CatalogResult(summary=summary, notes=notes, catalogs=remembered)

    def _portable(self, file: str) -> str:
        remedy = "copy it into the project, or name it each time with --catalog"
        return project.portable(self.folder, project.inside(self.folder, self.paths.locate(file), remedy))
