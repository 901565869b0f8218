"""BibTeX."""

import re
from collections.abc import Sequence

from refkeeper_nb.library.formats.remarks import remarks
from refkeeper_nb.records import Entry
from refkeeper_nb.text.markup import plain


def write(entries: Sequence[Entry], *, escape_doi: bool) -> tuple[str, list[str]]:
    return "\n".join(map(_entry, entries)), []


def _entry(entry: Entry) -> str:
    work = entry.work
    fields = {
        "author": " and ".join(f"{name.surname}, {name.given}" for name in work.author),
        "title": plain(work.title),
        "journal": work.venue,
        "year": str(work.year or ""),
        "volume": work.volume,
        "pages": work.pages,
        "doi": work.doi,
        "annote": remarks(entry),
    }
    body = "".join(f"  {name} = {{{_safe(value)}}},\n" for name, value in fields.items() if value)
    return f"@article{{{entry.key},\n{body}}}\n"


def _safe(value: str) -> str:
    return re.sub(r"[{}\\]", "", value)
