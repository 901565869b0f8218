"""What hangs under an item: notes, attachments with their files and text, and annotations."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import msgspec

from refkeeper_nb.errors import InputError
from refkeeper_nb.integrations.zotero.client import Library, NotFound, Row, decode
from refkeeper_nb.integrations.zotero.items import html_text, label
from refkeeper_nb.services import fields

NO_ANNOTATIONS = "Zotero 7 does not give out annotations: update to Zotero 8 or newer to see them."


@dataclass
class Child:
    kind: str  # note, attachment or annotation
    ref: str
    parent: str
    text: str  # a note's whole text, an attachment's title, or what an annotation marks
    detail: str = ""  # an attachment's media type, or an annotation's kind
    comment: str = ""
    page: str = ""
    color: str = ""


class FullText(msgspec.Struct, rename="camel"):
    content: str
    indexed_pages: int | None = None
    total_pages: int | None = None
    indexed_chars: int | None = None
    total_chars: int | None = None

    @property
    def coverage(self) -> str:
        """How much Zotero has indexed, if not all."""
        parts = {"pages": (self.indexed_pages, self.total_pages), "characters": (self.indexed_chars, self.total_chars)}
        return next((f"{a:,} of {b:,} {unit}" for unit, (a, b) in parts.items() if a and b and a < b), "")


class Family:
    """An item with its notes and attachments. A note or an attachment stands for itself."""

    def __init__(self, library: Library, key: str) -> None:
        self.library = library
        self.item = library.item(key)
        self.title = fields.text(label(self.item))
        below = (
            list(library.rows(f"items/{key}/children", sort="dateAdded", direction="asc")) if self.item.is_work else []
        )
        self.notes = [row for row in below or [self.item] if row.kind == "note"]
        self.attachments = [row for row in below or [self.item] if row.kind == "attachment"]
        best = fields.raw(fields.dig(self.item.links, "attachment", "href")).rpartition("/")[2]
        self.attachments.sort(
            key=lambda row: (row.key != best, not is_file(row), row.text("contentType") != "application/pdf")
        )

    def children(self, kinds: Collection[str], remarks: list[str]) -> list[Child]:
        rows = [row for row in self.notes + self.attachments if f"{row.kind}s" in kinds]
        if "annotations" in kinds:
            rows += self.annotations(self.attachments, remarks)
        return [child_of(self.library, row) for row in rows]

    def annotations(self, attachments: Sequence[Row], remarks: list[str]) -> list[Row]:
        """In reading order. They hang under attachments, and are left out of `children` unless asked for by type."""
        files = list(filter(is_file, attachments))
        found = [self.item] if self.item.kind == "annotation" else []
        for file in files:
            rows = self.library.rows(f"items/{file.key}/children", itemType="annotation")
            found += sorted(rows, key=lambda row: row.text("annotationSortIndex"))
        if files and not found and self.library.zotero.is_version_7:
            remarks.append(NO_ANNOTATIONS)
        return found


def child_of(library: Library, row: Row) -> Child:
    parent = row.text("parentItem")
    texts = {"note": html_text(row.text("note")), "annotation": row.text("annotationText")}
    return Child(
        kind=row.kind,
        ref=library.ref(row.key),
        parent=parent and library.ref(parent),
        text=texts[row.kind] if row.kind in texts else label(row),
        detail=row.text("annotationType") or row.text("contentType"),
        comment=row.text("annotationComment"),
        page=row.text("annotationPageLabel"),
        color=row.text("annotationColor"),
    )


def is_file(attachment: Row) -> bool:
    return attachment.text("linkMode") != "linked_url"


def locate_attachment(family: Family, remarks: list[str]) -> tuple[Row, Path | None]:
    """The best attachment that can be opened, with its path unless it is a link."""
    missing: list[str] = []
    for row in family.attachments:
        path = file_of(family.library, row) if is_file(row) else None
        if (path and os.path.isfile(path)) or not is_file(row):  # noqa: PTH113 (Path's raises in a closed folder)
            remarks += missing
            if others := [family.library.ref(other.key) for other in family.attachments if other is not row]:
                remarks.append(f"Its other attachments: {', '.join(others)}.")
            return row, path
        missing.append(f"The file of “{label(row)}” is not {f'at {path}' if path else 'on this machine'}.")
    raise InputError(f"{missing[0]} Open it in Zotero, which will download it or ask where it is.")


def file_of(library: Library, attachment: Row) -> Path | None:
    """Where Zotero expects the file. It may not have been downloaded, or may have been moved."""
    with suppress(NotFound, ValueError):
        url = urlsplit(library.get(f"items/{attachment.key}/file/view/url").text.strip())
        if url.scheme == "file":
            return Path(url2pathname(f"//{url.netloc}{url.path}" if url.netloc else url.path))
    return None


def full_text(library: Library, attachment: Row) -> FullText | None:
    """None if Zotero has not indexed it."""
    with suppress(NotFound):
        return decode(library.get(f"items/{attachment.key}/fulltext"), FullText)
    # Zotero 7 has no such route, but keeps the same text beside each file that it stores.
    if library.zotero.is_version_7 and (file := file_of(library, attachment)) and file.parent.name == attachment.key:
        with suppress(OSError):
            return FullText(file.with_name(".zotero-ft-cache").read_text(encoding="utf-8", errors="replace"))
    return None
