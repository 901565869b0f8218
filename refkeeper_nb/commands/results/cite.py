"""What `cite` returns."""

from dataclasses import dataclass, field, replace
from typing import Any

from refkeeper_nb.commands.results.papers import PapersResult
from refkeeper_nb.view import Cell, View


@dataclass
class Suggestion:
    claim: str
    number: int | None = None  # of the work's row, which is that of its mark; none if the claim is left uncited
    passage: str = ""  # of the abstract
    remark: str = ""  # why there is no work, or no passage


class CiteResult(PapersResult):
    text: str = ""
    references: list[str] = field(default_factory=list)
    bibtex: str = ""
    claims: list[Suggestion] = field(default_factory=list)
    statuses: list[str] = field(default_factory=list)  # for each record: what the check made of it

    def view(self) -> View:
        body = "\n\n".join(filter(None, ("\n".join(self.references), self.bibtex.strip())))
        return replace(super().view(), intro=self.text if self.records else "", body=body)

    def cell(self, at: int) -> Cell:
        cell = super().cell(at)
        if self.statuses[at] != "verified":
            cell = replace(cell, alerts=[self.statuses[at].upper(), *cell.alerts])
        reasons = [
            line
            for each in self.claims
            if each.number == self.offset + at + 1
            for line in (f"For: {each.claim}", f"Abstract: “{each.passage}”" if each.passage else each.remark)
        ]
        return replace(cell, details=[*cell.details[:1], *reasons]) if reasons else cell

    def rows(self) -> list[dict[str, Any]]:
        """One for each claim."""
        works = [{"status": status} | row for status, row in zip(self.statuses, super().rows(), strict=True)]
        return [
            vars(each) | (works[each.number - self.offset - 1] if each.number else {}) for each in self.claims
        ] or works
