"""What `draw` and `credits` return."""

from __future__ import annotations

from dataclasses import field
from pathlib import Path
from typing import TYPE_CHECKING

from refkeeper_nb.commands.results import Result
from refkeeper_nb.view import View, html_text

if TYPE_CHECKING:
    from refkeeper_nb.integrations.ai4scholar.client import Bill


class FigureResult(Result):
    files: list[Path] = field(default_factory=list)
    prompt: str = ""  # as the service used it
    critique: str = ""
    bill: Bill

    def view(self) -> View:
        return View(self.summary, body=self.critique, notes=self.notes)

    @property
    def exit_code(self) -> int:
        return 0 if self.files or self.critique else 2

    def _repr_html_(self) -> str:
        """An SVG in an <img> can run no script, load nothing, and restyle nothing around it."""
        from refkeeper_nb.integrations.ai4scholar.figures import preview

        if not (source := next(filter(None, map(preview, self.files)), "")):
            return self.view().html()
        style = "max-width:100%;max-height:640px;background:#fff"
        image = f'<img src="{source}" alt="{html_text(self.prompt)}" style="{style}">'
        return f'<div class="refkeeper">{image}{self.view().html()}</div>'


class CreditsResult(Result):
    credits: dict[str, float | None]
    membership: str

    def view(self) -> View:
        from refkeeper_nb.integrations.ai4scholar.client import amount

        known = [(name, amount(number)) for name, number in self.credits.items() if number is not None]
        rows = [(name.replace("_", " ").capitalize(), number) for name, number in known]
        return View(self.summary, ("Credits", "Number"), rows, notes=self.notes)

    def rows(self) -> list[dict[str, object]]:
        return [{**self.credits, "membership": self.membership}]
