"""What becomes of a request: the changes that it leads to, and the corrections that are left."""

from dataclasses import dataclass, field
from typing import NamedTuple

from refkeeper_nb.fix.edits import Edit
from refkeeper_nb.fix.requests import Request
from refkeeper_nb.records import Citation, Correction, Mention


class Change(NamedTuple):
    at: Citation | Mention
    edit: Edit


@dataclass
class Mend:
    """What becomes of one request."""

    request: Request
    changes: list[Change] = field(default_factory=list)
    left: list[tuple[Correction, str]] = field(default_factory=list)  # each with the reason

    def give_up(self, reason: str) -> None:
        reasons = {id(correction): own for correction, own in self.left}
        self.changes, self.left = [], [(each, reasons.get(id(each), reason)) for each in self.request.corrections]


def field_of(correction: Correction) -> str:
    return "authors" if correction.field == "first_author" else correction.field
