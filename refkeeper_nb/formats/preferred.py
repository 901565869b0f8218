"""What to print for a work: the user's own values unless the record contradicts them, with its gaps filled.

An entry of the user's bibliography is the base, and the record fills it. A line of text was only parsed, so there the
record is the base, and the line lends what it has better.
"""

import re
from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from refkeeper_nb.formats import fields
from refkeeper_nb.formats.description import Description
from refkeeper_nb.formats.extras import Extras
from refkeeper_nb.identity import identifiers_of, same_title
from refkeeper_nb.records import IDENTIFIER_FIELDS, Citation, Date, Entry, Item, Name, Occurrence, Record
from refkeeper_nb.text.markup import fold

# From the names in corrections and edits to a record's.
_FIELDS = {"authors": "author", "first_author": "author", "editors": "editor", "year": "issued"}
_OF_A_VERSION = ("type", "venue", "volume", "issue", "pages", "publisher")
_NAMING = ("title", "author", "issued", *_OF_A_VERSION, *IDENTIFIER_FIELDS)
# Which gaps are worth filling. An ISSN, a language or a second link would only lengthen the printed list.
_WANTED = {
    **dict.fromkeys(fields.PERIODICAL_ARTICLES, ("venue", "volume", "issue", "pages")),
    **dict.fromkeys(fields.PARTS_OF_BOOKS, ("venue", "editor", "pages", "publisher")),
    "paper-conference": ("venue", "pages"),
    "book": ("publisher", "isbn"),
    "report": ("publisher", "number"),
    "thesis": ("publisher",),
}
_INDEX_PAGE = re.compile(r"https?://(?:[\w-]+\.)*(?:dblp|openalex|semanticscholar|openlibrary)\.org/")
_MACRO = re.compile(r"[a-z&]+|\w+_\w+")  # what is left of \apj or IEEE_J_PAMI
_SERIES = re.compile(r"(?i)lecture notes|proceedings of machine learning research|(?:advances|communications) in ")
_REMARK = re.compile(r"(?:[,;(]| [-–—] )(?=[^,;]*\b(?!(?:and|for|the|with|und|der|des)\b)[a-z]{3,}\b).*")
_WORD = re.compile(r"(?<![<\\/])\b[^\W_]+")


def preferred(entry: Entry) -> Record:
    return describe(entry).work


def describe(entry: Entry, format: str = "") -> Description:
    """`format` is that of the export. An item in the same one is given back, so it need not be read again."""
    cited = _leading(entry)
    if not (cited.item or cited.is_from_bib):
        return Description(entry, _with_line(entry, cited) if entry.record else entry.work)
    item = cited.item
    is_given_back = item and item.format == format
    if not item or (is_given_back and cited is not entry.own):
        mine, extras = cited.as_record(), Extras()
    elif cited is entry.own:
        mine, extras = _read(item)
    else:  # names are the slowest to read, and the citation has them
        mine, extras = _read(replace(item, fields=[each for each in item.fields if each[0] not in ("author", "AU")]))
        mine.author, mine.more_authors = cited.authors, cited.et_al
    changed, filled = _changes(entry, cited, mine), {}
    if record := entry.record:
        if not is_given_back and record.venue and _MACRO.fullmatch(mine.venue):
            changed["venue"] = record.venue
        cleared = {_FIELDS.get(name, name) for name in entry.edits}
        filled = _gaps(replace(mine, **changed) if changed else mine, record, but=cleared)
    wrong = {
        getattr(mine, name): changed[name] for name in IDENTIFIER_FIELDS if name in changed and getattr(mine, name)
    }
    work = replace(mine, **changed | filled)
    if is_given_back:
        return Description(entry, work, item, changed, filled, wrong)
    if any(each in work.url.lower() for each in wrong):
        work.url = ""
    extras = {name: value for name, value in extras.items() if not any(each in str(value).lower() for each in wrong)}
    return Description(entry, work, extras=extras)


def _leading(entry: Entry) -> Citation:
    """The user's entry under this very key, else any of theirs, else the soundest and fullest line."""
    cited = entry.occurrences
    if entry.own and (not cited or entry.own.item):
        cited = [*cited, entry.own]
    if len(cited) < 2:
        return cited[0] if cited else entry.cited

    def rank(each: Occurrence) -> tuple[int, ...]:
        is_sound = each.status == entry.status, -len(each.corrections)
        is_entry = bool(each.item or each.is_from_bib)
        return is_entry, each is not entry.own, each.key == entry.key, *is_sound, len(each.compared), len(each.text)

    return max(cited, key=rank)


def _read(item: Item) -> tuple[Record, Extras]:
    if item.format == "bibtex":
        from refkeeper_nb.formats.bibtex.reader import read_item
    elif item.format == "ris":
        from refkeeper_nb.formats.ris.reader import read_item
    else:
        from refkeeper_nb.formats.csl.reader import read_item
    record, extras = read_item(item)
    return record, {name: value for name, value in extras.items() if value}


def _overruled(entry: Entry, cited: Citation) -> set[str]:
    """The fields in which the record, or the user's later word, counts instead of the citation."""
    corrections = cited.corrections if isinstance(cited, Occurrence) else entry.corrections
    names = {_FIELDS.get(name, name) for name in (*entry.edits, *(each.field for each in corrections if entry.record))}
    if entry.record and _means_another(entry, cited, entry.record):
        names.update(_NAMING)
    elif "venue" in names and "venue" not in entry.edits:
        names.update(_OF_A_VERSION)
    return names.intersection(Record.__struct_fields__)


def _means_another(entry: Entry, cited: Citation, record: Record) -> bool:
    """Whether the user has since named another record than the one that the citation was confirmed by."""
    if not entry.pinned or entry.vouched:
        return False
    if not isinstance(cited, Occurrence):
        return True
    ours, theirs = identifiers_of(cited), identifiers_of(record)
    is_switched = cited.type == "article" and not record.is_preprint
    is_retitled = "title" not in entry.edits and not same_title(cited, record)
    return not cited.compared or is_switched or is_retitled or any(ours[n] != theirs.get(n, ours[n]) for n in ours)


def _changes(entry: Entry, cited: Citation, mine: Record) -> dict[str, Any]:
    names = _overruled(entry, cited)
    if cited is entry.own:  # it states the values that were settled on
        settled = cited.as_record()
        names.update(name for name in _NAMING if name != "issued" and getattr(settled, name) != getattr(mine, name))
        names.update(() if settled.year == mine.year else ("issued",))
    if not names:
        return {}
    work, changes = entry.work, {}
    edited = {_FIELDS.get(name, name) for name in entry.edits}
    found = {each.field: each.found for each in getattr(cited, "corrections", ())}
    is_retyped = "venue" in found and bool(mine.type and work.type) and mine.type != work.type
    is_other_version = is_retyped or mine.is_preprint != work.is_preprint
    for name in names:
        ours, theirs = getattr(mine, name), getattr(work, name)
        if name in edited:
            pass
        elif name == "title":
            theirs = ours if same_title(mine, work) else _title(theirs, ours) or ours
        elif name == "author":
            theirs = _people(theirs, ours) or ours
            theirs = ours if [*map(_initialled, ours)] == [*map(_initialled, theirs)] else theirs
        elif name == "issued":
            theirs = ours if work.year in (mine.year, None) else Date.of(work.year)
        elif name in found:
            theirs = theirs or found[name]
        elif not ours and name != "type":
            continue  # a gap, if it is worth filling
        elif fold(ours) == fold(theirs) or not (theirs or (is_other_version and name != "arxiv")):
            continue
        if ours != theirs:
            changes[name] = theirs
    if "type" in changes and not ("type" in edited or "venue" in changes):
        del changes["type"]
    return changes | ({"more_authors": work.more_authors} if "author" in changes else {})


def _gaps(mine: Record, record: Record, but: Collection[str]) -> dict[str, Any]:
    """The fields of two versions are never mixed: a preprint and its publication, or online first and in print."""
    names = ["title", "issued", "arxiv", *(() if mine.author or mine.editor else ("author",))]
    if mine.is_preprint == record.is_preprint or not (mine.venue or mine.is_preprint):
        wanted = () if record.is_preprint else _WANTED.get(mine.type or fields.type_of(record), ())
        names += ["doi", *(wanted if mine.year in (record.year, None) else wanted[:1])]
    gaps = {name: value for name in names if not getattr(mine, name) and (value := getattr(record, name))}
    if not (mine.url or mine.doi or "doi" in gaps or _INDEX_PAGE.match(record.link)) and record.link:
        gaps["url"] = record.link
    if "author" in gaps:
        gaps["more_authors"] = record.more_authors
    return {name: value for name, value in gaps.items() if name not in but}


def _with_line(entry: Entry, cited: Citation) -> Record:
    record = entry.work
    if getattr(cited, "status", entry.status) != "verified":
        return record
    overruled = _overruled(entry, cited) if entry.corrections or entry.edits or entry.pinned else set()
    values: dict[str, Any] = {}
    if cited.title != record.title and "title" not in entry.edits:
        has_subtitle = "title" not in overruled and fold(cited.title.partition(":")[0]) == fold(record.title) != ""
        values["title"] = cited.title if has_subtitle and ":" in cited.title else _title(record.title, cited.title)
    if cited.authors != record.author and "authors" not in entry.edits:
        values["author"] = _people(record.author, cited.authors)
        if "author" not in overruled and len(cited.authors) > len(record.author):
            values |= {"author": cited.authors, "more_authors": cited.et_al}
    if record.is_preprint != (cited.type == "article") and cited.venue and "venue" not in overruled:
        return _as_cited(replace(record, **values), cited)
    if entry.warns_of("venue_not_confirmed") and record.volume and record.type in fields.PERIODICAL_ARTICLES:
        return replace(record, **values)  # the place that the line names is another, of which nothing is known
    is_article = record.is_preprint or record.type in fields.PERIODICAL_ARTICLES
    lent = () if record.is_preprint else ("volume", "issue") if is_article else ("edition", "publisher", "place")
    better = {name: value for name in lent if (value := getattr(cited, name)) and not getattr(record, name)}
    if cited.editors and not (record.editor or is_article):
        better["editor"] = cited.editors
    if cited.venue != record.venue and record.type != "book" and _is_better_venue(_venue(cited), record):
        better |= {"venue": _venue(cited), **({"series": record.venue} if _SERIES.match(record.venue) else {})}
    if cited.pages != record.pages and _are_better_pages(cited.pages, record):
        better["pages"] = cited.pages
    if cited.year and cited.year != record.year and (record.dated_online or cited.year not in record.other_years):
        better["issued"] = Date.of(cited.year)
    if cited.url and overruled.isdisjoint(IDENTIFIER_FIELDS) and (not record.link or _INDEX_PAGE.match(record.link)):
        better["url"] = cited.url
    values |= {name: value for name, value in better.items() if name not in overruled}
    return replace(record, **values) if values else record


def _as_cited(record: Record, cited: Citation) -> Record:
    """The line cites a version that no record shows, and nothing speaks against it."""
    if not record.is_preprint or fold(cited.venue) in fold(f"{record.venue} {record.publisher} arxiv preprint"):
        return record
    named = {"title": record.title, "author": record.author, "more_authors": record.more_authors}
    issued = Date.of(cited.year) or record.issued
    return replace(
        cited.as_record(), **named, venue=_venue(cited), issued=issued, arxiv=record.arxiv, abstract=record.abstract
    )


def _title(found: str, cited: str) -> str:
    """The record's words, in the citation's capitals where the record shouts or has flattened an acronym."""
    if not cited or cited.isupper():
        return found
    is_shouting = found.isupper()
    spellings: dict[str, str] = {
        word.lower(): word for word in _WORD.findall(cited) if is_shouting or word[1:] != word[1:].lower()
    }
    if not spellings:
        return found

    def respelled(word: re.Match[str]) -> str:
        if is_shouting:
            return spellings.get(word[0].lower(), word[0].lower() if word.start() else word[0].capitalize())
        return spellings.get(word[0].lower(), word[0]) if word[0][1:] == word[0][1:].lower() else word[0]

    return _WORD.sub(respelled, found)


def _people(found: list[Name], cited: list[Name]) -> list[Name]:
    """The record's people, each with the citation's name where that is fuller, or does not shout."""
    named = {_initialled(name): name for name in cited}
    return [_fuller(name, named.get(_initialled(name), name)) for name in found]


def _initialled(name: Name) -> tuple[str, str]:
    return fold(name.surname), fold(name.given)[:1]


def _fuller(found: Name, cited: Name) -> Name:
    if found == cited:
        return found
    if found.literal or cited.literal:
        return cited if str(found).isupper() and not str(cited).isupper() else found
    has_accents = found.family.isascii() and not (cited.family.isascii() or cited.family.isupper())
    family = cited.family if found.family.isupper() or has_accents else found.family
    family = family.title() if family.isupper() and len(family) > 3 else family
    given = max(found.given, cited.given, key=lambda text: (sum(map(str.islower, text)), len(fold(text))))
    return replace(found, family=family, given=given.title() if given.isupper() and given[3:].isalpha() else given)


def _venue(cited: Citation) -> str:
    """Without a remark that the line has after it."""
    return _REMARK.sub("", cited.venue)


def _is_better_venue(cited: str, record: Record) -> bool:
    found = record.venue or record.event
    if not cited or not found or _MACRO.fullmatch(cited):
        return bool(cited) and not (found or record.is_preprint)
    if _SERIES.match(found) and record.type in ("chapter", "paper-conference") and "Neural" not in found:
        return fold(cited)[:5] != fold(found)[:5] and not cited.isupper()
    if fold(cited) == fold(found):
        return found.isupper() and " " in found
    is_cut = not set(fold(found).split()).issubset(fold(cited).split()) and len(cited) > 1.3 * len(found)
    is_abbreviated = is_cut or (found.split()[0][1:].isupper() and len(found.split()) < 4)
    return is_abbreviated and sum(map(str.islower, cited)) > sum(map(str.islower, found)) and not record.is_preprint


def _are_better_pages(cited: str, record: Record) -> bool:
    """Pages that differ and were not corrected follow another numbering, which is the one that the user saw."""
    first, found = fold(cited).partition(" ")[0], fold(record.pages or record.number)
    return bool(first) and (first != found.partition(" ")[0] or (" " in fold(cited) and " " not in found))
