"""Zotero's items as records and as text."""

import re
from collections.abc import Sequence
from html.parser import HTMLParser
from typing import Any

from refkeeper_nb.errors import UsageError
from refkeeper_nb.formats.csl.reader import record_from_csl
from refkeeper_nb.integrations.zotero.client import Row
from refkeeper_nb.records import Record
from refkeeper_nb.services import fields
from refkeeper_nb.text.markup import tidy

_TYPES = {
    "artwork": "graphic",
    "audioRecording": "song",
    "blogPost": "post-weblog",
    "bookSection": "chapter",
    "case": "legal_case",
    "computerProgram": "software",
    "conferencePaper": "paper-conference",
    "dictionaryEntry": "entry-dictionary",
    "encyclopediaArticle": "entry-encyclopedia",
    "forumPost": "post",
    "journalArticle": "article-journal",
    "magazineArticle": "article-magazine",
    "newspaperArticle": "article-newspaper",
    "preprint": "article",
    "presentation": "speech",
    "statute": "legislation",
    **dict.fromkeys(("film", "videoRecording"), "motion_picture"),
    **dict.fromkeys(("podcast", "radioBroadcast", "tvBroadcast"), "broadcast"),
    **dict.fromkeys(("email", "instantMessage", "letter"), "personal_communication"),
    **{same: same for same in ("bill", "book", "dataset", "hearing", "interview", "manuscript", "map", "patent")},
    **{same: same for same in ("report", "standard", "thesis", "webpage")},
}
# Each item type has its own name for a field.
_FIELDS = {
    "title": ("title", "caseName", "nameOfAct", "subject"),
    "container-title": (
        *("publicationTitle", "bookTitle", "proceedingsTitle", "encyclopediaTitle", "dictionaryTitle"),
        *("websiteTitle", "blogTitle", "forumTitle", "programTitle", "reporter", "code"),
    ),
    "container-title-short": ("journalAbbreviation",),
    "collection-title": ("series", "seriesTitle"),
    "event-title": ("conferenceName", "meetingName"),
    "page": ("pages", "firstPage", "codePages"),
    "number": ("number", "reportNumber", "patentNumber", "docketNumber", "billNumber", "archiveID"),
    "genre": ("genre", "thesisType", "reportType", "manuscriptType"),
    "publisher": ("publisher", "university", "institution", "repository", "company", "distributor", "studio", "label"),
    "publisher-place": ("place",),
    "abstract": ("abstractNote",),
    "URL": ("url",),
    "note": ("extra",),
    **{same: (same,) for same in ("volume", "issue", "edition", "language", "DOI", "ISBN", "ISSN", "PMID")},
}
_CSL_NAMES = {name: csl for csl, names in _FIELDS.items() for name in names}
_AUTHOR_ROLES = (
    *("author", "creator", "artist", "cartographer", "director", "interviewee", "inventor", "performer"),
    *("podcaster", "presenter", "programmer", "sponsor"),
)
_UNSHOWN = ("key", "version", "itemType", "title", "abstractNote", "note", "relations", "collections", "accessDate")
_BLOCKS = ("p", "div", "br", "li", "tr", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6")


def record_of(row: Row) -> Record:
    item: dict[str, Any] = {_CSL_NAMES[name]: value for name, value in row.data.items() if value and name in _CSL_NAMES}
    creators = [each for each in fields.items(row.data.get("creators")) if isinstance(each, dict)]
    item |= {
        "type": _TYPES.get(row.kind, "document"),
        "issued": row.meta.get("parsedDate") or row.text("date"),
        "author": [_name(each) for each in creators if each.get("creatorType") in _AUTHOR_ROLES],
        "editor": [_name(each) for each in creators if each.get("creatorType") == "editor"],
    }
    if row.kind == "preprint":
        item["container-title"] = item.pop("publisher", "")
    if not row.is_work:
        item["title"] = label(row)
    record = record_from_csl(item)
    record.source = "Zotero"
    return record


def tags_of(row: Row) -> list[str]:
    return [fields.raw(fields.dig(each, "tag")) for each in fields.items(row.data.get("tags"))]


def fields_of(row: Row, wanted: Sequence[str]) -> dict[str, Any]:
    """By Zotero's own names. Without any `wanted`, the filled ones that a table row does not show already."""
    data = row.data | {"tags": tags_of(row)}
    if not wanted or "all" in wanted:
        return {name: value for name, value in data.items() if value and (wanted or name not in _UNSHOWN)}
    names = {name.casefold(): name for name in data}
    if unknown := [name for name in wanted if name.casefold() not in names]:
        raise UsageError(f"This {row.kind} has no field {unknown[0]!r}: --fields=all shows those that it has")
    return {names[name.casefold()]: data[names[name.casefold()]] for name in wanted}


def label(row: Row) -> str:
    """A line by which the user knows an item of any kind, a collection or a saved search."""
    names = (*_FIELDS["title"], "name", "filename", "annotationText", "annotationComment")
    return next(filter(None, map(row.text, names)), "") or html_text(row.text("note")).partition("\n")[0][:120]


def html_text(html: str) -> str:
    """A note or a formatted bibliography, with one line for each paragraph."""
    reader = _Paragraphs()
    reader.feed(html)
    reader.close()
    return "\n".join(filter(None, map(tidy, "".join(reader.pieces).split("\n"))))


class _Paragraphs(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._within = ""  # "pre", or an element whose content is not text
        self._numbered = False  # a bibliography's number has a block of its own, and belongs on the entry's line

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("pre", "script", "style"):
            self._within = tag
        self._part(tag)
        if ("class", "csl-left-margin") in attrs or ("class", "csl-right-inline") in attrs:
            self._numbered = ("class", "csl-left-margin") in attrs

    def handle_endtag(self, tag: str) -> None:
        if tag == self._within:
            self._within = ""
        self._part(tag)

    def handle_data(self, data: str) -> None:
        if self._within in ("", "pre"):
            self.pieces.append(data if self._within else data.replace("\n", " "))

    def _part(self, tag: str) -> None:
        if tag in (*_BLOCKS, "td", "th"):
            self.pieces.append("\n" if tag in _BLOCKS and not self._numbered else " ")


def _name(creator: dict[str, Any]) -> dict[str, str] | str:
    """Importers put a whole personal name in one field, too. One with an initial is left as text, to be parsed."""
    family, given, whole = (fields.raw(creator.get(name)) for name in ("lastName", "firstName", "name"))
    if not given and re.search(r"(?:^|\s)[A-Z]\.(?:\s|$)", family or whole):
        return family or whole
    return {"family": family, "given": given, "literal": whole}
