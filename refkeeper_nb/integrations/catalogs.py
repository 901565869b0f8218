"""Records that the user trusts: in files, or in their Zotero library."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from refkeeper_nb import settings
from refkeeper_nb.errors import InputError, ServiceError, UsageError
from refkeeper_nb.library import project
from refkeeper_nb.library.store import Library
from refkeeper_nb.records import Record

ZOTERO = "zotero"  # as a catalog's name; a file's would have an ending

_NOT_ALLOWED = "refs/ names Zotero as a catalog, but yours is read only once you run `catalog zotero` in this folder."


@dataclass
class Catalogs:
    """Those of one project. `locate` finds a file by its name."""

    library: Library
    locate: Callable[[str], Path]

    def trusted(self, named: Sequence[str], notes: list[str]) -> list[Record]:
        remembered = self.library.settings().catalogs
        files = [name for name in remembered if not is_zotero(name)]
        for name in files:
            if not project.inside(
                self.library.home, self.library.home / name, "forget it with `catalog --clear`"
            ).is_file():
                raise InputError(f"The remembered catalog {name} is gone: put it back, or run `catalog --clear`")
        names = dict.fromkeys([*named, *files])
        records = [record for name in names for record in self.read(name, notes)]
        if ZOTERO in remembered and not any(map(is_zotero, names)):
            records += self._remembered_zotero(notes)
        return records

    def read(self, name: str, notes: list[str]) -> list[Record]:
        if not is_zotero(name):
            return self._read_file(name, notes)
        from refkeeper_nb.integrations.zotero import catalog

        return catalog.records()

    def unread_notes(self, remembered: Sequence[str]) -> list[str]:
        return [_NOT_ALLOWED] if ZOTERO in remembered and not self._zotero_permit().exists() else []

    def allow_zotero(self, allowed: bool) -> None:
        permit = self._zotero_permit()
        try:
            if allowed:
                permit.parent.mkdir(parents=True, exist_ok=True)
                permit.write_bytes(bytes(self.library.home))
            else:
                permit.unlink(missing_ok=True)
        except OSError as error:
            raise UsageError(f"{permit} cannot be written ({error.strerror}): use --catalog=zotero instead") from None

    def _remembered_zotero(self, notes: list[str]) -> list[Record]:
        if not self._zotero_permit().exists():
            notes.append(_NOT_ALLOWED)
            return []
        try:
            return self.read(ZOTERO, notes)
        except ServiceError as error:
            notes.append(f"Checked without the Zotero catalog. {error}")
            return []

    def _zotero_permit(self) -> Path:
        """A file in the user's own config folder, which says that they chose Zotero for this project.

        refs/ cannot say so: it may be a stranger's, and what matches is written to it, to be committed and sent back.
        """
        from hashlib import sha256

        return settings.config_file().with_name("zotero") / sha256(bytes(self.library.home.resolve())).hexdigest()[:32]

    def _read_file(self, name: str, notes: list[str]) -> list[Record]:
        from refkeeper_nb.conversation import read_text
        from refkeeper_nb.formats.bibtex.reader import read_bibtex
        from refkeeper_nb.formats.csl.reader import read_csl
        from refkeeper_nb.formats.ris.reader import read_ris

        path = self.locate(name)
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


def is_zotero(name: object) -> bool:
    return str(name).lower() == ZOTERO
