"""Something wrong at one place of the user's files."""

from dataclasses import dataclass
from typing import Literal

# An error is known to be wrong, and a warning could not be checked. A note does not keep a check from passing.
Level = Literal["error", "warning", "note"]

KINDS: dict[str, tuple[Level, str]] = {
    "quarantined": ("error", "Reference failed the check"),
    "correction": ("error", "Reference differs from the record"),
    "undefined_key": ("error", "Key is in no bibliography"),
    "duplicate_key": ("error", "Key is given to two works"),
    "unverified": ("warning", "Reference could not be checked"),
    "partly_confirmed": ("warning", "Reference confirmed only in part"),
    "unreadable": ("warning", "Reference could not be read"),
    "file_not_read": ("warning", "File was not read"),
    "nothing_found": ("warning", "No references found"),
    "retracted": ("note", "Work is retracted"),
    "expression_of_concern": ("note", "Work has an expression of concern"),
    "published_version": ("note", "Preprint has been published"),
    "duplicate_work": ("note", "Work is listed twice"),
    "unused_entry": ("note", "Entry is not cited"),
}


@dataclass
class Problem:
    kind: str  # one of KINDS
    message: str
    source: str = ""
    cell: int | None = None
    line: int | None = None
    page: int | None = None
    key: str = ""

    @property
    def level(self) -> Level:
        return KINDS[self.kind][0]

    @property
    def title(self) -> str:
        return KINDS[self.kind][1]
