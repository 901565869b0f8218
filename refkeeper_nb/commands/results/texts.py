"""A paper's text or file, and what a model wrote about papers."""

from dataclasses import field
from pathlib import Path
from typing import Any

from refkeeper_nb.commands.results import Result
from refkeeper_nb.commands.results.entries import entry_row
from refkeeper_nb.records import Entry, Record
from refkeeper_nb.view import View


class TextResult(Result):
    text: str = ""

    def view(self) -> View:
        return View(self.summary, body=self.text.strip("\n"), notes=self.notes)


class ReadResult(TextResult):
    title: str
    source: str
    link: str
    offset: int
    next_offset: int | None
    total_chars: int
    sections: list[dict[str, str | int]] = field(default_factory=list)  # title, level, offset


class DownloadResult(Result):
    file: Path
    title: str
    source: str
    size: int  # bytes


class WrittenResult(TextResult):
    model: str
    file: str = ""  # where --out put the text


class SummaryResult(WrittenResult):
    title: str
    sections: dict[str, str] = field(default_factory=dict)


class TranslationResult(WrittenResult):
    title: str
    language: str
    parts: int
    total_parts: int


class SurveyResult(WrittenResult):
    """`text` ends with the list of references, in which [n] is `entries[n - 1]`."""

    entries: list[Entry] = field(default_factory=list)

    @property
    def records(self) -> list[Record]:
        """For `Keeper.save_records`."""
        return [entry.work for entry in self.entries]

    def rows(self) -> list[dict[str, Any]]:
        return [{"number": number, **entry_row(entry)} for number, entry in enumerate(self.entries, 1)]
