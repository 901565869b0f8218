"""Items as Zotero's own exporters and citation styles render them."""

import re
from collections.abc import Sequence
from typing import Any

from refkeeper_nb.errors import UsageError
from refkeeper_nb.integrations.zotero.client import Library
from refkeeper_nb.integrations.zotero.items import html_text
from refkeeper_nb.services import fields

MOST_ITEMS = 200  # they go in one request, since numbering, order and citekeys depend on the whole set


def export(places: Sequence[tuple[Library, str]], format: str, style: str, locale: str) -> str:
    library, keys = places[0][0], [key for _, key in places]
    if any(other != library for other, _ in places) or len(keys) > MOST_ITEMS:
        raise UsageError(f"One export takes up to {MOST_ITEMS} items of one library: split it")
    if not re.fullmatch(r"[A-Za-z0-9-]*", style + locale):  # Zotero would download whatever address it is given
        raise UsageError("--style takes a style's id, such as apa or nature, and --locale a code, such as en-GB")
    _check_works(library, keys)
    # From Zotero 8, `items` would add each item's notes and attachments.
    chosen: dict[str, Any] = {"itemKey": ",".join(keys), "includeTrashed": 1, "style": style, "locale": locale}
    if format == "citation":
        rows = library.zotero.json(library.path("items/top"), list[dict[str, Any]], include="citation", **chosen)
        citations = {row.get("key"): html_text(fields.raw(row.get("citation"))) for row in rows}
        return "\n".join(citations.get(key, "") for key in keys)
    if format == "bibliography":
        return html_text(library.get("items/top", format="bib", **chosen).text)
    reply = library.get("items/top", format="csljson" if format == "csl" else format, **chosen)
    return reply.content.decode("utf-8-sig", errors="replace").strip("\r\n")


def _check_works(library: Library, keys: Sequence[str]) -> None:
    """Zotero leaves out, without a word, whatever it cannot export."""
    works = {row.key for row in library.items(keys) if row.is_work}
    for key in keys:
        if key not in works:
            row = library.item(key)
            remedy = f"name its item, {library.ref(parent)}" if (parent := row.text("parentItem")) else "leave it out"
            raise UsageError(f"{library.ref(key)} is a Zotero {row.kind}, which cannot be cited: {remedy}")
