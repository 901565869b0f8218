"""What a result shows, described once and drawn as plain text or static HTML. All content stays text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Cell:
    """A table cell that is more than a string."""

    text: str
    link: str = ""  # drawn only if it is http(s)
    details: Sequence[str] = ()  # smaller lines beneath
    alerts: Sequence[str] = ()  # lines beneath that must not be missed
    tone: str = ""  # "good", "warn" or "bad"; the text has to say the same without colour


@dataclass(frozen=True)
class View:
    """In the order drawn."""

    headline: str
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str | Cell]] = ()
    body: str = ""  # running text, such as a paper or a summary; line breaks are kept
    notes: Sequence[str] = ()

    def text(self) -> str:
        rows = ["  ".join(cell if isinstance(cell, str) else cell.text for cell in row) for row in self.rows]
        return "\n".join(filter(None, [self.headline, *rows, self.body, *self.notes]))

    def html(self) -> str:
        return f"<pre>{escape(self.text())}</pre>"
