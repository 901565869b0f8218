"""What has changed in a library, by comparing it with a snapshot of its keys and versions.

Zotero's own `since` is not enough: no version lists what was deleted, and before Zotero 10 versions move only on sync.
"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice, takewhile

import msgspec

from refkeeper_nb.errors import UsageError
from refkeeper_nb.integrations.zotero.client import Library, Row, decode, header_number
from refkeeper_nb.integrations.zotero.items import label
from refkeeper_nb.services.http.cache import Cache

LIFETIME = 180 * 86400
NAMED = 200  # changed items whose titles are fetched

_RECENT = 50
_LATEST = "latest"


@dataclass
class Change:
    kind: str  # items, collections, searches or fulltext
    change: str  # added, changed, trashed, restored or deleted
    ref: str
    name: str = ""


@dataclass
class Changes:
    changes: list[Change]
    since: str  # empty if there was nothing to compare with
    cursor: str
    items: int
    notes: list[str]


class _Snapshot(msgspec.Struct):
    version: int
    versions: dict[str, dict[str, int]]  # by kind and key
    trash: list[str]
    names: dict[str, str]  # of collections and saved searches, by key
    digests: dict[str, str]  # of those, and of the items that were last modified
    newest: str  # the latest dateModified

    @property
    def cursor(self) -> str:
        return f"{self.version}-{_digest(self)}"


def changes(library: Library, since: str) -> Changes:
    """`since` is an earlier cursor, a library version, or empty for the last call."""

    def key(cursor: str) -> bytes:
        return repr((library.zotero.identity, library.group, cursor)).encode()

    new = _snapshot(library)
    is_version = since.isascii() and since.isdigit() and len(since) < 16
    with closing(Cache()) as cache:
        cursor = since or (cache.get("zotero snapshot", key(_LATEST)) or b"").decode()
        stored = cache.get("zotero snapshot", key(cursor)) if "-" in cursor else None
        if since and not (stored or is_version):
            raise UsageError("That cursor is of another library or Zotero, or has expired: leave out --since")
        old = msgspec.json.decode(stored, type=_Snapshot) if stored else None
        found = list(_differences(library, old, new) if old else _after(int(since), new) if is_version else ())
        _complete(library, found, (old.names if old else {}) | new.names)
        latest = {new.cursor: msgspec.json.encode(new), _LATEST: new.cursor.encode()}
        cache.put("zotero snapshot", [(key(name), value, LIFETIME) for name, value in latest.items()])
    unseen = "deletions" if library.zotero.server_id else "deletions, nor edits that are not yet synced"
    notes = [f"A bare version cannot show {unseen}: a cursor can."] if is_version else []
    if library.zotero.is_version_7:
        notes.append("Zotero 7 does not report annotations or full text.")
    return Changes(found, cursor if old or is_version else "", new.cursor, len(new.versions["items"]), notes)


def fingerprint(library: Library) -> str:
    """A text that changes whenever a top-level item does."""
    recent = list(islice(library.rows("items/top", _RECENT, sort="dateModified", direction="desc"), _RECENT))
    return _digest([library.versions("items/top"), recent])


def _snapshot(library: Library) -> _Snapshot:
    listing = library.get("items", format="versions", includeTrashed=1)
    containers = {kind: list(library.rows(kind)) for kind in ("collections", "searches")}
    named = [row for rows in containers.values() for row in rows]
    recent = list(islice(_last_modified(library), _RECENT))
    newest = recent[0].text("dateModified") if recent else ""
    recent += _modified_since(library, newest) if recent and recent[-1].text("dateModified") == newest else []
    indexed = {} if library.zotero.is_version_7 else decode(library.get("fulltext", since=0), dict[str, int])
    versions = {kind: {row.key: row.data.get("version", 0) for row in rows} for kind, rows in containers.items()}
    return _Snapshot(
        version=header_number(listing, "last-modified-version"),
        versions={"items": decode(listing, dict[str, int]), **versions, "fulltext": indexed},
        trash=sorted([*library.keys("items/trash"), *(row.key for row in named if row.data.get("deleted"))]),
        names={row.key: label(row) for row in named},
        digests={row.key: _digest(row.data) for row in named + recent},
        newest=newest,
    )


def _last_modified(library: Library) -> Iterator[Row]:
    """Nothing from Zotero 10, whose versions already count every edit."""
    if not library.zotero.server_id:
        yield from library.rows("items", _RECENT, sort="dateModified", direction="desc", includeTrashed=1)


def _modified_since(library: Library, moment: str) -> list[Row]:
    return list(takewhile(lambda row: row.text("dateModified") >= moment, _last_modified(library)))


def _differences(library: Library, old: _Snapshot, new: _Snapshot) -> Iterator[Change]:
    digests = {row.key: _digest(row.data) for row in _modified_since(library, old.newest)}
    digests |= {key: digest for key, digest in new.digests.items() if key in old.digests}
    edited = {key for key, digest in digests.items() if digest != old.digests.get(key)}
    moves = dict.fromkeys({*new.trash} - {*old.trash}, "trashed") | dict.fromkeys(
        {*old.trash} - {*new.trash}, "restored"
    )
    for kind, now in new.versions.items():
        before, is_index = old.versions[kind], kind == "fulltext"
        for key in now:
            if key in moves and not is_index:
                yield Change(kind, moves[key], key)
            elif key not in before:
                yield Change(kind, "added", key)
            elif now[key] != before[key] or (key in edited and not is_index):
                yield Change(kind, "changed", key)
        yield from (Change(kind, "deleted", key) for key in before if key not in now)


def _after(version: int, new: _Snapshot) -> Iterator[Change]:
    trash = set(new.trash)
    for kind, now in new.versions.items():
        later = [key for key in now if now[key] > version or not version]
        yield from (Change(kind, "trashed" if key in trash else "changed", key) for key in later)


def _complete(library: Library, found: list[Change], names: dict[str, str]) -> None:
    """Give each change its name, and a ref in place of its key."""
    keys = [each.ref for each in found if each.ref not in names and each.change != "deleted"]
    names = names | {row.key: label(row) for row in library.items(keys[:NAMED], "items")}
    for each in found:
        each.name, each.ref = names.get(each.ref, ""), library.ref(each.ref)


def _digest(value: object) -> str:
    return sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()[:10]
