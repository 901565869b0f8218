"""What is said about one sentence and one work that it cites."""

from dataclasses import dataclass, field
from typing import Literal

from refkeeper_nb.records import Mention

Finding = Literal["related", "unrelated", "unchecked", "supported", "contradicted"]
DOUBTS = ("unrelated", "contradicted")


@dataclass(kw_only=True)
class CheckedClaim:
    source: str
    cell: int | None
    line: int | None
    page: int | None = None
    cell_id: str = ""
    key: str
    title: str
    link: str = ""
    sentence: str
    finding: Finding = "unchecked"
    reason: str = ""
    passage: str = ""  # verbatim
    other_passages: list[str] = field(default_factory=list)  # the next best
    seen: str = ""  # "full text", "abstract" or "title"
    similarity: float | None = None
    missing_quotations: list[str] = field(default_factory=list)  # words in quotation marks that `seen` lacks

    @classmethod
    def at(cls, mention: Mention, key: str, title: str, link: str) -> "CheckedClaim":
        place = {name: getattr(mention, name) for name in ("source", "cell", "line", "page", "cell_id", "sentence")}
        return cls(key=key, title=title, link=link, **place)

    @property
    def is_doubted(self) -> bool:
        return self.finding in DOUBTS or (bool(self.missing_quotations) and self.seen == "full text")
