"""The library on disk."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from refkeeper_nb.errors import LibraryError
from refkeeper_nb.library.contents import Contents
from refkeeper_nb.library.documents import Document, LastCapture, MainTable, Settings, Table, decode, encode
from refkeeper_nb.library.folder import Folder, make_private_folder, replace_file
from refkeeper_nb.library.garbage import without_collection
from refkeeper_nb.records import Entry

MAIN, QUARANTINE, LAST_CAPTURE, SETTINGS = "refs.json", "quarantine.json", "last-capture.json", "settings.json"
_CONTENTS = (MAIN, QUARANTINE, LAST_CAPTURE)

_D = TypeVar("_D", bound=Document)


class Library:
    """refs/ in a project's folder. Reading creates nothing; every change is locked and all-or-nothing."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.path = home / "refs"
        self.folder = Folder(self.path)

    @without_collection()
    def read(self, known: Contents | None = None) -> Contents:
        """`known` is an earlier reading, which is given back if the files are still the same."""
        main_data, quarantine_data, last_data = self.folder.read(_CONTENTS)
        digest = hash((main_data, quarantine_data, last_data))
        if known and known.digest == digest:
            return known
        main = self._decode(MAIN, main_data, MainTable(entries=[]))
        quarantine = self._decode(QUARANTINE, quarantine_data, Table(entries=[]))
        entries: dict[str, Entry] = {}
        for entry in main.entries + quarantine.entries:
            if entries.setdefault(entry.key, entry) != entry or not entry.key:
                raise LibraryError(
                    f"The key {entry.key!r} is empty or stands twice in {self.path}, which was left untouched: "
                    f"give each entry in {MAIN} and {QUARANTINE} a key of its own"
                )
        for entry in entries.values():
            if entry.status == "verified" and entry.record is None:  # set by hand, or left by a merge
                entry.status, entry.reason = "unverified", "It was marked as verified, but has no record."
        return Contents(entries, main.retired, self._decode(LAST_CAPTURE, last_data, LastCapture()).keys, digest)

    def stamp(self) -> object:
        """Cheap, and differs once the entries have changed."""
        return self.folder.stamp(_CONTENTS)

    @contextmanager
    def changing(self, known: Contents | None = None) -> Iterator[Contents]:
        """The contents, to change in place. They are written if the block ends without an error."""
        from refkeeper_nb.library.reading_copy import annotated_markdown

        with self.folder.locked(), without_collection():
            contents = self.read(known)
            yield contents
            entries = contents.entries
            warn_of_two_versions(entries)
            main = [entry for entry in entries if entry.status != "quarantined"]
            files = {
                MAIN: encode(MainTable(entries=main, retired=contents.retired)),
                QUARANTINE: encode(Table(entries=[entry for entry in entries if entry.status == "quarantined"])),
                LAST_CAPTURE: encode(LastCapture(keys=sorted({entry.key for entry in contents.last_captured}))),
                "annotated.md": annotated_markdown(entries).encode(),
            }
            self.folder.commit(files)

    def load(self, name: str, default: _D) -> _D:
        return self._decode(name, self.folder.read([name])[0], default)

    def settings(self) -> Settings:
        return self.load(SETTINGS, Settings())

    @contextmanager
    def changing_settings(self) -> Iterator[Settings]:
        with self.folder.locked():
            settings = self.settings()
            yield settings
            self.folder.commit({SETTINGS: encode(settings)})

    def back_up(self, entries: Sequence[Entry]) -> Path:
        """Keep entries that are about to be removed. The caller holds the lock."""
        make_private_folder(self.path / "backups")
        newest = self.newest_backup()
        path = self.path / "backups" / f"removed-{_number(newest) + 1 if newest else 1}.json"
        replace_file(path, encode(Table(entries=list(entries))))
        return path

    def newest_backup(self) -> Path | None:
        return max(self.path.glob("backups/removed-*.json"), key=_number, default=None)

    def _decode(self, name: str, data: bytes | None, default: _D) -> _D:
        return default if data is None else decode(data, type(default), self.path / name)


def warn_of_two_versions(entries: Sequence[Entry]) -> None:
    from refkeeper_nb.verify.versions import two_versions

    notices = two_versions(entries)
    for index, entry in enumerate(entries):
        others = [notice for notice in entry.warnings if notice.kind != "two_versions"]
        entry.warnings = [*others, notices[index]] if index in notices else others


def _number(backup: Path) -> int:
    digits = backup.stem.removeprefix("removed-")
    return int(digits) if digits.isdecimal() else 0
