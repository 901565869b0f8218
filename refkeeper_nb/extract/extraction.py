"""From turns to citations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from refkeeper_nb.records import Citation, Mention, Turn
from refkeeper_nb.text import identifiers
from refkeeper_nb.text.names import parse_name


@dataclass
class Unread:
    """Text that looks like a reference and could not be read as one."""

    text: str
    source: str
    cell: int | None
    line: int
    reason: str


@dataclass
class Extraction:
    """One citation per citation as written, the mentions that name none of them, and what could not be read."""

    citations: list[Citation] = field(default_factory=list)
    unresolved: list[Mention] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


def extract(turns: Sequence[Turn]) -> Extraction:
    found = Extraction()
    for turn in turns:
        if turn.format in ("bibtex", "ris"):
            from importlib import import_module

            reader = getattr(import_module(f"refkeeper_nb.extract.{turn.format}"), f"read_{turn.format}")
            found.citations += [item.citation() for item in reader(turn.text).items]
            continue
        for number, line in enumerate(turn.text.split("\n"), turn.line):
            cited = Citation(source=turn.source, cell=turn.cell, line=number)
            if match := re.search(r"10\.\d{4,9}/\S+", line):
                cited.text = cited.doi = identifiers.doi(match[0].rstrip(".,;)"))
            if match := re.search(rf"(?i)arxiv\S{{0,10}}?({identifiers.ARXIV_ID})", line):
                cited.text = cited.arxiv = identifiers.arxiv(match[1])
            if match := re.match(r"[-\d. ]*([A-Z][^()]+\.) \((\d{4})\)\. ([^.]+)\.", line):
                cited.authors = [parse_name(name.strip("& ")) for name in match[1].split(".,")]
                cited.first_author, cited.year, cited.title = cited.authors[0].surname, int(match[2]), match[3]
                cited.text, cited.formal = line, True
            if cited.text:
                found.citations.append(cited)
    return found
