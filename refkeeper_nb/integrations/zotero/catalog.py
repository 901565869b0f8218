"""The user's own Zotero library as records to verify against."""

from contextlib import closing

import msgspec

from refkeeper_nb.integrations.zotero.changes import fingerprint
from refkeeper_nb.integrations.zotero.client import Library, Row, connect
from refkeeper_nb.integrations.zotero.items import record_of
from refkeeper_nb.records import Record
from refkeeper_nb.services.http.cache import Cache

_LIFETIME = 7 * 86400


def records() -> list[Record]:
    """Without groups, since others write to them. Zotero is slow to list a large library, so they are cached."""
    with connect() as zotero, closing(Cache()) as cache:
        library, key = Library(zotero), zotero.identity.encode()
        state = fingerprint(library).encode()
        if (known := cache.get("zotero catalog", key)) and known.startswith(state):
            return msgspec.json.decode(known.removeprefix(state), type=list[Record])
        found = [_bare(row) for row in library.rows("items/top", sort="dateAdded", direction="asc") if row.is_work]
        cache.put("zotero catalog", [(key, state + msgspec.json.encode(found), _LIFETIME)])
        return found


def _bare(row: Row) -> Record:
    """People keep remarks of their own in the abstract field, and a record that matches is written to refs/."""
    row.data.pop("abstractNote", None)
    record = record_of(row)
    record.source = "catalog Zotero"
    return record
