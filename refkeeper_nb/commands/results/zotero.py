"""What the `zotero` commands return."""

from __future__ import annotations

from dataclasses import field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from refkeeper_nb.commands.results import Result
from refkeeper_nb.commands.results.papers import PapersResult
from refkeeper_nb.view import Cell, View

if TYPE_CHECKING:
    from refkeeper_nb.integrations.zotero.changes import Change
    from refkeeper_nb.integrations.zotero.children import Child
    from refkeeper_nb.integrations.zotero.passages import Passage


class ItemsResult(PapersResult):
    refs: list[str] = field(default_factory=list)  # for each record: how the other `zotero` commands name it
    tags: list[list[str]] = field(default_factory=list)

    def rows(self) -> list[dict[str, Any]]:
        own = zip(self.refs, self.tags, super().rows(), strict=True)
        return [{"ref": ref, **row, "tags": "; ".join(tags)} for ref, tags, row in own]

    def _sources(self, at: int) -> str:
        return f"Zotero {self.refs[at]}"


class ItemResult(ItemsResult):
    """One item. Its fields and children are running text, so that they also show beside a tick box."""

    fields: dict[str, Any] = field(default_factory=dict)  # by Zotero's own names
    children: list[Child] = field(default_factory=list)

    def view(self) -> View:
        lines = "\n".join(f"{name}: {_flat(value)}" for name, value in self.fields.items())
        below = ["\n".join(filter(None, (_heading(each), each.text, _comment(each)))) for each in self.children]
        return super().view() if self.entries else replace(super().view(), body="\n\n".join([lines, *below]).strip())


class ListingResult(Result):
    rows_field = "listed"
    listed: list[dict[str, Any]]
    total: int
    next_offset: int | None = None

    def view(self) -> View:
        columns = [name.capitalize() for row in self.listed[:1] for name in row]
        rows = [["" if value is None else str(value) for value in row.values()] for row in self.listed]
        return View(self.summary, columns, rows, notes=self.notes)


class ChildrenResult(Result):
    rows_field = "children"
    children: list[Child]

    def view(self) -> View:
        rows = []
        for child in self.children:
            first, *rest = [*child.text.splitlines(), *filter(None, [_comment(child)])] or [""]
            rows.append((child.ref, _kind(child), Cell(first, details=rest)))
        return View(self.summary, ("Key", "Kind", "Content"), rows, notes=self.notes)


class EvidenceResult(Result):
    rows_field = "passages"
    passages: list[Passage]

    def view(self) -> View:
        several = len({passage.item for passage in self.passages}) > 1
        rows = []
        for number, passage in enumerate(self.passages, 1):
            page = passage.page and f"{'PDF page' if passage.source == 'fulltext' else 'p.'} {passage.page}"
            where = " · ".join(filter(None, (passage.item if several else "", passage.source, page, passage.ref)))
            rows.append((f"[{number}]", Cell(passage.text, details=[where])))
        return View(self.summary, ("#", "Passage"), rows, notes=self.notes)


class ChangesResult(Result):
    rows_field = "changes"
    changes: list[Change]
    since: str  # what was compared with; empty the first time
    cursor: str  # the present state, for a later --since

    def view(self) -> View:
        rows = [(each.kind, each.change, each.ref, each.name) for each in self.changes]
        return View(self.summary, ("In", "Change", "Key", "Name"), rows, notes=self.notes)


class AttachmentResult(Result):
    ref: str
    content_type: str
    path: Path | None = None  # of a file that exists
    url: str = ""  # of a link


class ExportedResult(Result):
    text: str
    file: Path | None = None

    def view(self) -> View:
        return View(self.summary, body="" if self.file else self.text, notes=self.notes)


def _kind(child: Child) -> str:
    return " · ".join(filter(None, (child.kind, child.detail, child.page and f"p. {child.page}")))


def _heading(child: Child) -> str:
    return f"{child.ref} · {_kind(child)}"


def _comment(child: Child) -> str:
    return child.comment and f"Comment: {child.comment}"


def _flat(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(map(_flat, value))
    if not isinstance(value, dict):
        return str(value)
    name = " ".join(str(value[part]) for part in ("firstName", "lastName", "name") if value.get(part))
    return f"{name} ({value['creatorType']})" if "creatorType" in value else _flat(list(value.values()))
