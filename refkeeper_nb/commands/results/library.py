"""What the commands that manage the library return."""

from __future__ import annotations

from dataclasses import field
from pathlib import Path

from refkeeper_nb.commands.results import Result
from refkeeper_nb.commands.results.entries import (
    EntriesResult,
    reference_cell,
    status_cell,
    title_of,
)
from refkeeper_nb.records import ALARMS, Entry
from refkeeper_nb.view import Cell, View


class ListResult(EntriesResult):
    formatted: list[str] = field(default_factory=list)  # with --style: the reference list

    def view(self) -> View:
        return (
            View(self.summary, body="\n".join(self.formatted), notes=self.notes) if self.formatted else super().view()
        )


class ExportResult(EntriesResult):
    files: list[Path] = field(default_factory=list)
    left_out: list[Entry] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)  # keys that the export lacks, each with a file that uses it

    def view(self) -> View:
        """Only the exported entries that need a look before submission."""
        alarming = [entry for entry in self.entries if entry.warns_of(*ALARMS)]
        rows = [(status_cell(entry), entry.key, reference_cell(entry)) for entry in alarming]
        return View(self.summary, ("Status", "Key", "Reference"), rows, notes=self.notes)


class FolderResult(Result):
    folder: str


class CatalogResult(Result):
    catalogs: list[str]


class AnnotateResult(EntriesResult):
    left: list[str] = field(default_factory=list)  # the keys that the model has yet to annotate
    failed: bool = False

    def view(self) -> View:
        rows = [(entry.key, Cell(title_of(entry), details=_lines(entry))) for entry in self.entries]
        return View(self.summary, ("Key", "Annotation"), rows, notes=self.notes)

    @property
    def exit_code(self) -> int:
        return 3 if self.failed else 0


def _lines(entry: Entry) -> list[str]:
    from refkeeper_nb.formats.remarks import annotations

    return [f"{label} ({origin or 'your note'}): {text}" for label, origin, text in annotations(entry)]
