"""The results of reading text for citations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field, replace
from typing import Any

from refkeeper_nb.commands.results.entries import FAULTLESS, EntriesResult, byline, title_of, urgency
from refkeeper_nb.library.works import by_work
from refkeeper_nb.records import Entry, Mention, where
from refkeeper_nb.view import Cell, View

_SHOWN_IN_FULL = 15


class FoundResult(EntriesResult):
    unresolved: list[Mention] = field(default_factory=list)  # mentions of works that the text never describes
    unread: list[Any] = field(default_factory=list)  # extract.Unread: lines that looked like references

    def _table(self, entries: Sequence[Entry]) -> View:
        """A long table starts with its problems, and gives each faultless entry one line. `entries` stays as cited."""
        view = super()._table(entries)
        if len(entries) <= _SHOWN_IN_FULL:
            return view
        ranked = sorted(zip(entries, view.rows, strict=True), key=lambda pair: urgency(pair[0]))
        rows = [
            row if urgency(entry) < FAULTLESS else (*row[:-1], Cell(title_of(entry), link=entry.work.link))
            for entry, row in ranked
        ]
        return replace(view, rows=rows)


class CaptureResult(FoundResult):
    saved: bool = False

    def view(self) -> View:
        if self.saved:
            return super().view()
        rows = [
            (where(entry.cited), Cell(title_of(entry), details=list(filter(None, [byline(entry.work)]))))
            for entry in self.entries
        ]
        return View(self.summary, ("Where", "Reference"), rows, notes=self.notes)


class VerifyResult(FoundResult):
    """`entries` has one for each citation as written, and the table one row for each work."""

    def view(self) -> View:
        return self._table(by_work(self.entries))

    @property
    def exit_code(self) -> int:
        if any(entry.flagged for entry in self.entries):
            return 1
        in_doubt = any(entry.status == "unverified" or entry.is_partly_confirmed for entry in self.entries)
        return 3 if self.unread or in_doubt else 0
