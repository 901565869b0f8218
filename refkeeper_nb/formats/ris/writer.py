"""RIS, with the tags that Zotero, EndNote and pandoc read."""

from collections.abc import Sequence
from functools import lru_cache

from refkeeper_nb.formats import fields
from refkeeper_nb.formats.remarks import remarks
from refkeeper_nb.records import Entry, Name
from refkeeper_nb.text.markup import tidy

_TYPES = {
    **dict.fromkeys(fields.PERIODICAL_ARTICLES, "JOUR"),
    **dict.fromkeys(fields.PARTS_OF_BOOKS, "CHAP"),
    **dict.fromkeys(("webpage", "post", "post-weblog"), "ELEC"),
    "article": "UNPB",  # importers make a journal article of GEN
    "article-magazine": "MGZN",
    "article-newspaper": "NEWS",
    "book": "BOOK",
    "dataset": "DATA",
    "manuscript": "MANSCPT",
    "paper-conference": "CONF",
    "patent": "PAT",
    "report": "RPRT",
    "software": "COMP",
    "standard": "STAND",
    "thesis": "THES",
}
_text = lru_cache(maxsize=8192)(fields.text)


def write(entries: Sequence[Entry]) -> str:
    return "\n".join(map(_record, entries))


def _record(entry: Entry) -> str:
    """Every value is folded to one line: a line break would end it, or start a tag of the text's choosing."""
    work = entry.work
    kind = _TYPES.get(fields.type_of(work), "GEN")
    venue = _text(work.venue or (work.event if kind == "CONF" else ""))
    pages = "" if kind == "BOOK" else fields.pages(work, "-")  # a book's SP is read as its length
    first, _, last = pages.partition("-") if work.pages and "," not in pages else (pages, "", "")
    tags = [
        ("TY", kind),
        ("ID", entry.key),
        *[("AU", _name(name)) for name in work.author],
        ("AU", "et al." if work.author and work.more_authors else ""),
        *[("ED" if kind == "BOOK" else "A2", _name(name)) for name in work.editor],
        ("TI", fields.text(work.title)),
        ("T2", venue),
        ("C3", venue if kind == "CONF" else ""),  # where Zotero looks for the proceedings
        ("J2", _text(work.venue_short)),
        ("T3", _text(work.series)),
        ("PY", str(work.year or "")),
        ("VL", _text(work.volume)),
        ("IS", _text(work.issue)),
        ("SP", first),
        ("EP", last),
        ("ET", _text(work.edition)),
        ("M3", _text(work.genre)),
        ("PB", _text(work.publisher)),
        ("CY", _text(work.place)),
        ("SN", _text(work.number if kind in ("RPRT", "PAT", "STAND") else work.isbn or work.issn)),
        ("DO", tidy(work.doi)),
        ("UR", fields.address(work)),
        *([("AN", tidy(work.pmid)), ("DB", "PubMed")] if work.pmid else []),
        ("LA", _text(work.language)),
        ("AB", tidy(work.abstract)),
        ("N1", remarks(entry)),
    ]
    return "".join([f"{tag}  - {value}\n" for tag, value in tags if value]) + "ER  - \n"


def _name(name: Name) -> str:
    family, given = fields.text(name.family), fields.text(name.given)
    if family and given and not name.literal:
        return f"{family}, {given}, {fields.text(name.suffix)}" if name.suffix else f"{family}, {given}"
    # A last comma marks a group. Importers split the name at any other.
    whole = tidy(fields.whole_name(name).replace(",", " "))
    return whole and f"{whole},"
