"""What the `cited` commands return."""

from __future__ import annotations

from typing import TYPE_CHECKING

from refkeeper_nb.commands.results import Result
from refkeeper_nb.view import Cell, View

if TYPE_CHECKING:
    from refkeeper_nb.integrations.cited import Passage


class PassagesResult(Result):
    rows_field = "passages"
    passages: list[Passage]

    def view(self) -> View:
        return self._view("")

    def _view(self, intro: str) -> View:
        rows = [(f"[{each.n}]", Cell(each.excerpt, details=[_where(each)])) for each in self.passages]
        return View(self.summary, ("#", "Passage"), rows, notes=self.notes, intro=intro)


class AnswerResult(PassagesResult):
    status: str  # answered, or refused if the documents do not hold the answer
    answer: str

    def view(self) -> View:
        return self._view(self.answer)


def _where(passage: Passage) -> str:
    position = "" if passage.position is None else f"position {passage.position}"
    return " · ".join(filter(None, (passage.document, passage.heading, position)))
