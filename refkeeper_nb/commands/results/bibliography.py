"""What bibliography returns."""

from dataclasses import field

from refkeeper_nb.commands.results.entries import EntriesResult
from refkeeper_nb.records import Entry
from refkeeper_nb.view import View


class BibliographyResult(EntriesResult):
    references: list[str] = field(default_factory=list)  # in plain text
    markdown: str = ""
    html: str = ""
    left_out: list[Entry] = field(default_factory=list)
    inserted: bool = False
    to_copy: str = ""  # the cell, where it could not be inserted

    def view(self) -> View:
        body = "" if self.inserted else self.to_copy or "\n".join(self.references)
        return View(self.summary, body=body, notes=self.notes, body_html=self.html if body and not self.to_copy else "")
