"""Searching a library, and listing how it is arranged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from refkeeper_nb.errors import UsageError
from refkeeper_nb.integrations.zotero import naming
from refkeeper_nb.integrations.zotero.client import Library, Row, Zotero
from refkeeper_nb.services import fields

Listing = list[dict[str, Any]]

SORTS = {"modified": "dateModified", "added": "dateAdded", "date": "date", "title": "title", "creator": "creator"}


@dataclass(frozen=True)
class Search:
    words: str = ""
    everything: bool = False
    collection: str = ""
    saved_search: str = ""
    publications: bool = False
    types: Sequence[str] = ()
    tags: Sequence[str] = ()
    any_tag: bool = False
    without_tags: Sequence[str] = ()
    trashed: bool = False
    sort: str = "modified"
    direction: str = ""


def matching_keys(library: Library, search: Search) -> list[str]:
    """Those of every top-level item that fits, in order.

    Each condition is a request of its own. Zotero's filters let child items in, a saved search has no top-level form,
    and a word in a PDF or a note matches that child, where the user is looking for its parent.
    """
    top = f"{_scope(library, search.collection, search.publications)}/top"
    trashed = "1" if search.trashed else ""
    words = "" if search.everything else search.words
    keys = library.keys(top, q=words, includeTrashed=trashed, sort=SORTS[search.sort], direction=search.direction)
    types = [" || ".join(_item_types(library.zotero, search.types))] if search.types else ["-attachment", "-note"]
    conditions = [set(library.keys(top, itemType=types, tag=_tag_filters(search), includeTrashed=trashed))]
    if search.everything and search.words:
        hits = library.rows("items", q=search.words, qmode="everything", includeTrashed=trashed)
        conditions.append(_with_ancestors(library, hits))
    if search.saved_search:
        saved = naming.choose(search.saved_search, naming.saved_searches(library), "saved search", "searches")
        conditions.append(_with_ancestors(library, library.rows(f"searches/{saved}/items", includeTrashed=trashed)))
    allowed = set.intersection(*conditions)
    return [key for key in keys if key in allowed]


def libraries(zotero: Zotero) -> Listing:
    return [{"name": name, "id": group} for group, name in naming.libraries(zotero).items()]


def collections(library: Library, parent: str) -> Listing:
    rows = list(library.rows("collections"))
    paths = naming.collection_paths(rows)
    within = f"{paths[naming.choose(parent, paths, 'collection', 'collections')]}/" if parent else ""
    listed = [
        {"name": paths[row.key], "key": row.key, "items": row.meta.get("numItems")}
        for row in rows
        if row.key in paths and paths[row.key].startswith(within)
    ]
    return sorted(listed, key=lambda each: str(each["name"]).casefold().split("/"))


def saved_searches(library: Library) -> Listing:
    named = sorted(naming.saved_searches(library).items(), key=lambda each: each[1].casefold())
    return [{"name": name, "key": key} for key, name in named]


def tags(library: Library, collection: str, item_words: str) -> Listing:
    """The most used first. Zotero lists a tag twice if it is both typed and automatic, and counts library-wide."""
    path = f"{_scope(library, collection, False)}/tags" if collection or item_words else "tags"
    counts: dict[str, int] = {}
    for row in library.zotero.json(library.path(path), Listing, itemQ=item_words):
        name = fields.raw(row.get("tag"))
        counts[name] = max(counts.get(name, 0), fields.count(fields.dig(row, "meta", "numItems")) or 0)
    ranked = sorted(counts.items(), key=lambda each: (-each[1], each[0].casefold()))
    return [{"name": name, "items in library": number} for name, number in ranked]


def types(zotero: Zotero) -> Listing:
    return _schema(zotero, "itemTypes", "itemType")


def item_fields(zotero: Zotero, item_type: str) -> Listing:
    if not item_type:
        return _schema(zotero, "itemFields", "field")
    [name] = _item_types(zotero, [item_type])
    roles = _schema(zotero, "itemTypeCreatorTypes", "creatorType", name)
    found = _schema(zotero, "itemTypeFields", "field", name)
    return [each | {"kind": "field"} for each in found] + [each | {"kind": "creator"} for each in roles]


def _schema(zotero: Zotero, path: str, name: str, item_type: str = "") -> Listing:
    rows = zotero.json(path, Listing, itemType=item_type)
    return [{"name": fields.raw(row.get(name)), "label": fields.raw(row.get("localized"))} for row in rows]


def _scope(library: Library, collection: str, publications: bool) -> str:
    if publications and (collection or library.group):
        raise UsageError("My Publications is in no collection or group: leave out --collection and --library")
    if collection:
        return f"collections/{naming.collection(library, collection)}/items"
    return "publications/items" if publications else "items"


def _item_types(zotero: Zotero, wanted: Sequence[str]) -> list[str]:
    """A misspelt type would silently match nothing."""
    known = {each["name"]: each["name"] for each in types(zotero)} | {"attachment": "attachment", "note": "note"}
    return [naming.choose(name.replace(" ", ""), known, "item type", "types") for name in wanted]


def _tag_filters(search: Search) -> list[str]:
    def literal(tag: str) -> str:
        if "||" in tag:
            raise UsageError("Zotero cannot search for a tag that holds ||: repeat --tag, and add --any-tag")
        return tag

    wanted = list(map(literal, search.tags))
    wanted = [" || ".join(wanted)] if search.any_tag and wanted else wanted
    escaped = [f"\\{each}" if each.startswith("-") else each for each in wanted]
    return escaped + [f"-{literal(tag)}" for tag in search.without_tags]


def _with_ancestors(library: Library, hits: Iterable[Row]) -> set[str]:
    rows = list(hits)
    keys = {row.key for row in rows}
    annotated = {row.text("parentItem") for row in rows if row.kind == "annotation"} - keys
    rows += library.items(sorted(annotated), "items")
    return keys | {row.text("parentItem") for row in rows}
