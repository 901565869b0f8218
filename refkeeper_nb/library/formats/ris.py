"""RIS, with the tags that Zotero and pandoc read."""

import re
from collections.abc import Sequence

from refkeeper_nb.library.formats.remarks import remarks
from refkeeper_nb.records import Entry, Name
from refkeeper_nb.text.markup import plain, tidy


def write(entries: Sequence[Entry]) -> str:
    return "\n".join(map(_entry, entries))


def _entry(entry: Entry) -> str:
    work = entry.work
    first, _, last = re.sub("[-–]+", "-", work.pages).partition("-")
    tags = [
        ("TY", "JOUR"),
        ("ID", entry.key),
        *(("AU", _name(name)) for name in work.author),
        ("TI", plain(work.title)),
        ("T2", work.venue),
        ("PY", str(work.year or "")),
        ("SP", first),
        ("EP", last),
        ("DO", work.doi),
        ("N1", remarks(entry)),
    ]
    return "".join(f"{tag}  - {tidy(value)}\n" for tag, value in tags if value) + "ER  - \n"


def _name(name: Name) -> str:
    return f"{name.surname}, {name.given}"
