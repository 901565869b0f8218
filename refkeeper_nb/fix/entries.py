"""Changing the shape of a BibTeX entry: its type, and which fields it has."""

import re
from collections.abc import Mapping

from refkeeper_nb.fix.edits import Doubt, Edit
from refkeeper_nb.fix.sites import Site
from refkeeper_nb.formats.bibtex.syntax import EntryRanges
from refkeeper_nb.records import Record
from refkeeper_nb.text.letters import Range

_KINDS = {
    "article-journal": ("Article", "journal"),
    "paper-conference": ("InProceedings", "booktitle"),
    "chapter": ("InCollection", "booktitle"),
}
_VENUE_FIELDS = ("journal", "journaltitle", "booktitle")
_OWN_FIELDS = ("", "file", "pdf", "local-url", "abstract", "annote", "annotation", "comment", "keywords")
_CLOSER = re.compile(r'\s*[}"]')


def field_at(entry: EntryRanges, at: int) -> str:
    return next((name for name, value in entry.values.items() if value.start <= at < value.end), "")


def locates(entry: EntryRanges, span: Range) -> bool:
    """An identifier in the key, in a file's name or in the user's remarks leads nobody to the work."""
    return field_at(entry, span.start) not in _OWN_FIELDS


def venue_field(site: Site, record: Record) -> str:
    """Where the entry gives its venue, or else where it should."""
    if record.type not in _KINDS:
        raise Doubt("the record is of another kind of work")
    return next((name for name in _VENUE_FIELDS if name in _entry(site).values), _KINDS[record.type][1])


def retyped(site: Site, record: Record) -> list[Edit]:
    """An @article becomes an @inproceedings, and its journal a booktitle, or the other way round."""
    entry, field = _entry(site), venue_field(site, record)
    kind, right_field = _KINDS[record.type]
    old_kind = re.split(r"\W", site.written)[1]
    edits, start = [], entry.span.start + 1
    if old_kind.lower() not in (("article",) if kind == "Article" else ("inproceedings", "incollection", "conference")):
        kind = kind.upper() if old_kind.isupper() else kind.lower() if old_kind.islower() else kind
        edits.append(Edit(start, start + len(old_kind), kind, "type"))
    if field in entry.values and not field.startswith(right_field):
        if right_field in entry.values:
            raise Doubt("the entry has both a journal and a booktitle")
        edits.append(Edit(at := _name_start(site, field), at + len(field), right_field, "type"))
    return edits


def with_fields(site: Site, values: Mapping[str, str]) -> list[Edit]:
    """An empty value removes its field. New ones follow the title, and are laid out as it is."""
    entry, edits = _entry(site), []
    if "title" not in entry.values or "title" in entry.macros:
        raise Doubt("the entry has no plain title")
    title, name_at = entry.values["title"], _name_start(site, "title")
    lead = site.text[_lead_start(site, name_at) : name_at]
    equals, end = site.text[name_at + len("title") : title.start], _field_end(site, "title")
    for name, value in values.items():
        if name in entry.values and value:
            edits.append(site.replace(entry.values[name], value)._replace(field=name))
        elif name in entry.values:
            start = _lead_start(site, _name_start(site, name))
            if site.text[start - 1] != ",":
                raise Doubt(f"a comment stands before the field {name}")
            edits.append(Edit(start - 1, _field_end(site, name), "", name))
        elif value:
            padded = name.ljust(len("title") + equals.index("=") - 1) + " " if equals.startswith("  ") else name
            joint = equals.lstrip() if equals.startswith("  ") else equals
            edits.append(Edit(end, end, f",{lead}{padded}{joint}{value}{site.text[title.end : end]}", name))
    return edits


def _entry(site: Site) -> EntryRanges:
    assert site.entry
    return site.entry


def _name_start(site: Site, name: str) -> int:
    entry = _entry(site)
    before = site.text[entry.span.start : entry.values[name].start]
    return entry.span.start + len(before[: before.rindex("=")].rstrip()) - len(name)


def _lead_start(site: Site, at: int) -> int:
    start = site.location.span.start
    return start + len(site.text[start:at].rstrip())


def _field_end(site: Site, name: str) -> int:
    entry = _entry(site)
    value = entry.values[name]
    is_bare = site.text[entry.span.start : value.start].rstrip().endswith("=")
    closer = None if is_bare else _CLOSER.match(site.text, value.end)
    return closer.end() if closer else value.end
