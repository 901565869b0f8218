"""CSL-JSON that keeps to the schema, for pandoc and Zotero."""

from collections.abc import Sequence
from typing import Any

import msgspec

from refkeeper_nb.formats import fields
from refkeeper_nb.formats.remarks import remarks
from refkeeper_nb.records import Entry, Name
from refkeeper_nb.text.markup import balanced, from_html, tidy, without_math

_TYPES = frozenset(
    "article article-journal article-magazine article-newspaper bill book broadcast chapter classic collection "  # noqa: SIM905
    "dataset document entry entry-dictionary entry-encyclopedia event figure graphic hearing interview legal_case "
    "legislation manuscript map motion_picture musical_score pamphlet paper-conference patent performance periodical "
    "personal_communication post post-weblog regulation report review review-book software song speech standard "
    "thesis treaty webpage".split()
)


def write(entries: Sequence[Entry]) -> str:
    return msgspec.json.format(msgspec.json.encode([_item(entry) for entry in entries]), indent=2).decode() + "\n"


def _item(entry: Entry) -> dict[str, Any]:
    work, text = entry.work, fields.text
    kind = fields.type_of(work)
    on_arxiv = kind == "article" and work.arxiv
    item = {
        "id": entry.key,
        "citation-key": entry.key,
        "type": kind if kind in _TYPES else "document",
        "title": balanced(without_math(from_html(work.title))),  # CSL has no formulas
        "author": _names(work.author),
        "editor": _names(work.editor),
        "issued": work.issued if work.year else None,
        # Styles look for a preprint's server in `publisher`, and for its id in `number`.
        "container-title": "" if kind == "article" else text(work.venue),
        "container-title-short": "" if kind == "article" else text(work.venue_short),
        "collection-title": text(work.series),
        "event-title": text(work.event),
        "volume": text(work.volume),
        "issue": text(work.issue),
        "page": fields.pages(work, "-") if work.pages else "",
        "number": text(f"arXiv:{work.arxiv}" if on_arxiv else work.number),
        "edition": text(work.edition),
        "genre": text(work.genre),
        "publisher": fields.server(work) if kind == "article" else text(work.publisher),
        "publisher-place": text(work.place),
        "DOI": tidy(work.doi),
        "ISBN": text(work.isbn),
        "ISSN": text(work.issn),
        "PMID": text(work.pmid),
        "URL": fields.address(work),
        "language": text(work.language),
        "abstract": tidy(work.abstract),
        "annote": remarks(entry),
    }
    if work.more_authors and work.author:
        item["author"] = [*_names(work.author), Name(literal="et al.")]
    return {name: value for name, value in item.items() if value}


def _names(names: list[Name]) -> list[Name]:
    cleaned = (
        Name(literal=fields.text(name.literal))
        if name.literal
        else Name(family=fields.text(name.family), given=fields.given_names(name), suffix=fields.text(name.suffix))
        for name in names
    )
    return [name for name in cleaned if name != Name()]
