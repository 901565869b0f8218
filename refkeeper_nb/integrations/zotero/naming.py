"""From what users type to Zotero's libraries, items, collections and saved searches."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from refkeeper_nb.errors import UsageError
from refkeeper_nb.integrations.zotero.children import Family
from refkeeper_nb.integrations.zotero.client import Library, Row, Zotero, connect
from refkeeper_nb.services import fields
from refkeeper_nb.services.http.cache import Cache

OWN_LIBRARY = "My Library"

_REF = re.compile(
    r"(?:zotero://(?:select/|open-pdf/)?(?:library|users?/[0-9]+|groups?/([0-9]+))/items?/|([0-9]+)/)?"
    r"([A-Z0-9]{8})(?:\?.*)?",
    re.IGNORECASE | re.ASCII,
)
_SHOWN_LIFETIME = 7 * 86400


def remember_rows(folder: Path, refs: Sequence[str], offset: int) -> None:
    """Let the row numbers of a search stand for its items."""
    with closing(Cache()) as cache:
        cache.put("zotero rows", [(bytes(folder), " ".join([str(offset), *refs]).encode(), _SHOWN_LIFETIME)])


@contextmanager
def open_library(name: str) -> Iterator[Library]:
    with connect() as zotero:
        group = choose(name, libraries(zotero), "library", "libraries") if name else "0"
        yield Library(zotero, "" if group == "0" else group)


@contextmanager
def open_items(folder: Path, refs: Sequence[str]) -> Iterator[list[tuple[Library, str]]]:
    """The library and key of each item."""
    with connect() as zotero:
        places = []
        for word in re.findall(r"[^\s,]+", " ".join(refs)):
            match = _REF.fullmatch(_shown(folder, int(word)) if re.fullmatch("[0-9]{1,6}", word) else word)
            if not match:
                raise UsageError(f"{word[:60]!r} names no Zotero item: give a key or a row number from `zotero search`")
            places.append((Library(zotero, match[1] or match[2] or ""), match[3].upper()))
        if not places:
            raise UsageError("Name an item, by a key or a row number from `zotero search`")
        yield list(dict.fromkeys(places))


@contextmanager
def open_family(folder: Path, ref: str) -> Iterator[Family]:
    with open_items(folder, [ref]) as places:
        if places[1:]:
            raise UsageError("This command takes one item: run it for each")
        yield Family(*places[0])


def libraries(zotero: Zotero) -> dict[str, str]:
    """Names by group id; the user's own has the id 0."""
    groups = zotero.json("users/0/groups", list[dict[str, Any]])
    return {"0": OWN_LIBRARY} | {str(each.get("id")): fields.raw(fields.dig(each, "data", "name")) for each in groups}


def collection_paths(rows: Sequence[Row]) -> dict[str, str]:
    """By key, as in "Thesis/Methods"."""
    by_key = {row.key: row for row in rows}
    paths = {}
    for row in rows:
        line = [row]
        while (parent := by_key.get(line[0].text("parentCollection"))) and parent not in line:
            line.insert(0, parent)
        if not any(each.data.get("deleted") for each in line):
            paths[row.key] = "/".join(each.text("name") for each in line)
    return paths


def collection(library: Library, name: str) -> str:
    """Its key. Zotero lists the items of an unknown collection without an error, so it must be looked up first."""
    return choose(name, collection_paths(list(library.rows("collections"))), "collection", "collections")


def saved_searches(library: Library) -> dict[str, str]:
    return {row.key: row.text("name") for row in library.rows("searches") if not row.data.get("deleted")}


def choose(wanted: str, names: Mapping[str, str], noun: str, listing: str) -> str:
    """The key that is `wanted`, or whose name is, or whose path ends so."""
    if wanted in names:
        return wanted
    folded = wanted.strip().casefold()
    keys = [key for key, name in names.items() if name.casefold() == folded]
    keys = keys or [key for key, name in names.items() if name.casefold().endswith(f"/{folded}")]
    if not keys:
        raise UsageError(f"Zotero has no {noun} {wanted!r}: `zotero browse {listing}` lists them")
    if len(keys) > 1:
        raise UsageError(f"{wanted!r} could be {' or '.join(f'{names[key]} ({key})' for key in keys)}: give the key")
    return keys[0]


def _shown(folder: Path, number: int) -> str:
    with closing(Cache()) as cache:
        offset, *refs = (cache.get("zotero rows", bytes(folder)) or b"0").decode().split()
    if not 0 < number - int(offset) <= len(refs):
        raise UsageError(f"The last `zotero search` here showed no row {number}: search again, or give the item's key")
    return refs[number - int(offset) - 1]
