"""Reading CSL-JSON that others wrote, in which any field may be missing or of an unexpected type."""

import json
import re
from collections.abc import Iterator
from typing import Any

from refkeeper_nb import records
from refkeeper_nb.formats import extras
from refkeeper_nb.formats.bibliography import (
    Bibliography,
    Broken,
    Item,
    date_in,
    finish,
    full_date,
    unix_lines,
    without_et_al,
)
from refkeeper_nb.records import Date, Name, Record
from refkeeper_nb.text.markup import from_html, plain
from refkeeper_nb.text.names import parse_name

# Crossref's "CSL" keeps its own names for these types.
_TYPES = {
    "journal-article": "article-journal",
    "proceedings-article": "paper-conference",
    "book-chapter": "chapter",
    "posted-content": "article",
    "dissertation": "thesis",
    "monograph": "book",
    "edited-book": "book",
}
_NEXT_VALUE = re.compile(r"[^\s,]")


def read_csl(text: str) -> Bibliography:
    """A list of items, one item, or an object that holds the list as `items` or `references`."""
    text = unix_lines(text)
    bibliography = Bibliography()
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        return Bibliography(broken=[Broken(line, text.split("\n")[line - 1].strip()[:200], "it is not valid JSON")])
    for line, item in _items(text):
        written = _text(json.dumps(item, ensure_ascii=False))
        if isinstance(item, dict):
            key, fields = _text(item.get("citation-key") or item.get("id")), json.loads(written).items()
            whole = records.Item(format="csl", type=_text(item.get("type")), fields=list(fields))
            bibliography.add(Item(record_from_csl(item), key, line, written, whole))
        else:
            bibliography.broken.append(Broken(line, written, "it is not a CSL-JSON item"))
    return bibliography


def read_item(item: records.Item) -> tuple[Record, extras.Extras]:
    """With the details that checking has no use for."""
    values = dict(item.fields)
    record = record_from_csl(values)
    record.issued = full_date(record.issued, _date_text(values.get("issued")))
    found: extras.Extras = {name: plain(from_html(_text(values.get(name)))) for name in extras.NAMES}
    found |= {name: _date_text(values.get(name)) for name in extras.DATES}
    return record, found | {"translator": _names(values.get("translator"))}


def _date_text(value: Any) -> str:
    if not isinstance(value, dict):
        return _text(value)
    parts = value.get("date-parts")
    if isinstance(parts, list) and parts and isinstance(parts[0], list):
        return "-".join(_text(part).zfill(2) for part in parts[0])
    return _text(value.get("raw") or value.get("literal"))


def _items(text: str) -> Iterator[tuple[int, Any]]:
    """The items of valid JSON, each with its line. Those of a wrapped list share the wrapper's."""
    decoder = json.JSONDecoder()
    line, counted = 1, 0
    position = text.find("[") + 1 if text.lstrip().startswith("[") else 0
    while (start := _NEXT_VALUE.search(text, position)) and start[0] != "]":
        line += text.count("\n", counted, start.start())
        counted = start.start()
        value, position = decoder.raw_decode(text, counted)
        wrapped = (
            value.get("items", value.get("references")) if isinstance(value, dict) and "type" not in value else None
        )
        yield from ((line, item) for item in (wrapped if isinstance(wrapped, list) else [value]))


def record_from_csl(item: dict[str, Any]) -> Record:
    """What can be understood of the item. The rest is left out."""

    def text(*names: str) -> str:
        return next(filter(None, (plain(from_html(_text(item.get(name)))) for name in names)), "")

    def verbatim(name: str) -> str:
        return _text(item.get(name) or item.get(name.lower()))

    kind = text("type").lower()
    authors = _names(item.get("author"))
    named = [name for name in authors if without_et_al(str(name))]
    title, subtitle = (from_html(_text(item.get(name))) for name in ("title", "subtitle"))
    record = Record(
        type=_TYPES.get(kind, kind),
        title=f"{title}: {subtitle}" if subtitle and subtitle not in title else title,
        author=named,
        more_authors=len(named) < len(authors),
        editor=_names(item.get("editor")),
        issued=_date(item.get("issued") or item.get("year")),
        venue=text("container-title"),
        venue_short=text("container-title-short", "journalAbbreviation"),
        series=text("collection-title"),
        event=text("event-title", "event"),
        volume=text("volume"),
        issue=text("issue"),
        pages=text("page"),
        number=text("number"),
        edition=text("edition"),
        genre=text("genre"),
        publisher=text("publisher"),
        place=text("publisher-place"),
        doi=verbatim("DOI"),
        isbn=verbatim("ISBN"),
        issn=verbatim("ISSN"),
        pmid=verbatim("PMID"),
        url=verbatim("URL"),
        arxiv=verbatim("arXiv"),
        language=text("language"),
        abstract=text("abstract"),
    )
    # Zotero keeps identifiers that have no field of their own on lines of the note.
    return finish(record, *re.findall(r"(?im)^(?:arxiv|doi|pmid):.*", _text(item.get("note"))))


def _text(value: Any) -> str:
    if isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    return str(value).strip().encode(errors="replace").decode()  # JSON may hold half of a character


def _names(value: Any) -> list[Name]:
    people = value if isinstance(value, list) else re.split(r";| and ", value) if isinstance(value, str) else [value]
    return [name for name in map(_name, people) if name.surname]


def _name(person: Any) -> Name:
    if not isinstance(person, dict):
        return parse_name(_text(person))

    def joined(*keys: str) -> str:
        return " ".join(filter(None, (plain(from_html(_text(person.get(key)))) for key in keys)))

    if family := joined("dropping-particle", "non-dropping-particle", "family"):
        return Name(family=family, given=joined("given"), suffix=joined("suffix"))
    return Name(literal=joined("literal") or joined("name") or joined("given"))


def _date(value: Any) -> Date | None:
    if not isinstance(value, dict):
        return date_in(_text(value))
    parts = value.get("date-parts")
    year = _text(parts[0]) if isinstance(parts, list) and parts else ""
    return date_in(year or _text(value.get("raw") or value.get("literal")))
