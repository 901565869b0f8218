"""CSL-JSON that keeps to the schema, for pandoc and Zotero."""

from collections.abc import Sequence
from typing import Any

import msgspec

from refkeeper_nb.library.formats.remarks import remarks
from refkeeper_nb.records import Entry

# Named one by one, so that a field added to Record never leaks into the export.
_VARIABLES = (  # noqa: SIM905
    "title author editor issued container-title container-title-short collection-title event-title volume issue page "
    "number edition genre publisher publisher-place DOI ISBN ISSN PMID URL language abstract"
).split()


def write(entries: Sequence[Entry]) -> str:
    return msgspec.json.format(msgspec.json.encode([_item(entry) for entry in entries]), indent=2).decode() + "\n"


def _item(entry: Entry) -> dict[str, Any]:
    work = entry.work
    fields = msgspec.to_builtins(work)
    item = {"id": entry.key, "type": work.type or "document"}
    item |= {name: fields[name] for name in _VARIABLES if name in fields}
    item |= {"URL": work.link, "annote": remarks(entry)}
    return {name: value for name, value in item.items() if value}
