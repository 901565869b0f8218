"""Reading BibTeX and biblatex. bibtexparser splits the entries; their macros, names and meanings are read here."""

import html
import logging
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from bibtexparser import model
from bibtexparser.splitter import Splitter

from refkeeper_nb.extract.bibliography import (
    Bibliography,
    Broken,
    Item,
    date_in,
    finish,
    locates_the_work,
    unix_lines,
    without_et_al,
)
from refkeeper_nb.records import Name, Record
from refkeeper_nb.text.markup import from_tex, plain
from refkeeper_nb.text.names import parse_name

# We report broken entries ourselves; without a handler, the parser's own warnings would go to the user's screen.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_TYPES = {
    "article": "article-journal",
    "preprint": "article",
    "unpublished": "manuscript",
    "patent": "patent",
    "dataset": "dataset",
    "software": "software",
    "standard": "standard",
    **dict.fromkeys(("inproceedings", "conference"), "paper-conference"),
    **dict.fromkeys(("book", "mvbook", "booklet", "collection", "proceedings"), "book"),
    **dict.fromkeys(("incollection", "inbook", "inreference"), "chapter"),
    **dict.fromkeys(("phdthesis", "mastersthesis", "thesis"), "thesis"),
    **dict.fromkeys(("techreport", "report"), "report"),
    **dict.fromkeys(("online", "electronic", "www", "webpage"), "webpage"),
}
_GENRES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis"}
_NOT_WORKS = {"xdata", "set", "control", "ieeetranbstctl"}
# What identifies a volume of proceedings does not identify a paper in it.
_NOT_INHERITED = {"title", "subtitle", "doi", "url", "eprint", "isbn", "pages", "note", "abstract"}
_LONGEST_MACRO = 10_000  # macros that are made of each other can double at every line

_COMMENT = re.compile(r'(?m)(?:^|(?<=[}"\d],)|(?<=[}"][ \t]))[ \t]*+%(?![0-9A-F]{2}).*')
_LOOSE_FIELD = re.compile(r'[\s,]*\w+\s*=\s*[{"\d]')
_FIELD_NAME = re.compile(r"[\w:.+/@?%-]+")
_BRACE_OR_QUOTE = re.compile(r'(?<!\\)[{}"]')
_BARE_VALUE = re.compile(r'[^{}"#=]+')
_NAME_BREAK = re.compile(r"(?<!\\)[{}]| (?:and|AND|And|\\?&)(?= )|(?<=[^\\\s]); ")
_BRACED_FAMILY = re.compile(r"([^,{}]+) \{([^{}\\]+ [^{}]+)\}")
_INITIALS = re.compile(r"(?:[A-Z]\.?[ -]?){1,3}")
_ENTITY = re.compile(r"\\?&(\\?#\d+|\\?#x[0-9a-fA-F]+|amp|apos|quot|lt|gt);")
_PREPRINT_SERVER = re.compile(r"(?i)(?:\w+xiv|ssrn|research square)(?: preprint)?")
_URL = re.compile(r"https?://[^\s{}]+")

Fields = dict[str, str]


class _SyntaxFault(ValueError):
    """Why one entry cannot be read."""


def read_bibtex(text: str) -> Bibliography:
    """Every entry in order, also those that share a key. A broken entry costs only itself."""
    bibliography = Bibliography()
    macros: Fields = {}
    entries: list[tuple[int, model.Entry, Fields]] = []
    previous = None
    for line, block in _blocks(_without_comments(unix_lines(text))):
        try:
            if isinstance(block, model.String):
                macros[block.key.lower()] = _macro(block, macros)
            elif isinstance(block, model.Entry):
                entries.append((line, block, _fields(block, macros)))
            elif isinstance(block, model.ParsingFailedBlock):
                raise _SyntaxFault("a brace, quote, comma or equals sign is missing")
            elif isinstance(block, model.ImplicitComment):
                if entries and entries[-1][1] is previous and _LOOSE_FIELD.match(block.comment):
                    first_line, entry, _ = entries.pop()
                    bibliography.broken.append(Broken(first_line, entry.raw or "", "it has a closing brace too many"))
                bibliography.broken += _strays(block.comment, line)
        except _SyntaxFault as fault:
            bibliography.broken.append(Broken(line, (block.raw or "").strip(), str(fault)))
        previous = block
    parents = {entry.key.lower(): fields for _, entry, fields in reversed(entries)}
    for line, entry, fields in entries:
        if entry.entry_type not in _NOT_WORKS:
            record = _record(entry.entry_type, _inherited(fields, parents) | fields)
            bibliography.add(Item(record, entry.key, line, entry.raw or ""))
    bibliography.broken.sort(key=lambda broken: broken.line)
    return bibliography


def _without_comments(text: str) -> str:
    """People use TeX's `%` between entries and between fields. Inside a braced value it is just a percent sign."""
    depth = position = 0

    def remove(comment: re.Match[str]) -> str:
        nonlocal depth, position
        if (entry := text.rfind("\n@", position, comment.start())) >= 0:
            depth, position = 0, entry
        depth += text.count("{", position, comment.start()) - text.count("}", position, comment.start())
        position = comment.start() if depth > 1 else comment.end()
        return comment[0] if depth > 1 else ""

    return _COMMENT.sub(remove, text) if "%" in text else text


def _blocks(text: str) -> Iterator[tuple[int, model.Block]]:
    """Each block with its line, counted here because the parser skips a line that ends in a backslash."""
    line, position = 1, 0
    for block in Splitter(text).split().blocks:
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:  # a repeated key or field
            block = block.ignore_error_block
        raw = block.raw or ""
        start = max(text.find(raw, position), position)
        line += text.count("\n", position, start)
        yield line, block
        line += raw.count("\n")
        position = start + len(raw)


def _strays(comment: str, line: int) -> list[Broken]:
    """Text between entries is a comment to BibTeX, even an entry that has lost its opening brace."""
    return [
        Broken(line + offset, text.strip(), "its opening brace is missing")
        for offset, text in enumerate(comment.split("\n"))
        if text.lstrip().startswith("@") and re.split(r"\W", text.lstrip(" \t@"))[0].lower() in {*_TYPES, "misc"}
    ]


def _macro(definition: model.String, macros: Fields) -> str:
    value = _value(definition.value.rstrip(", \n"), macros, definition.key)
    if len(value) > _LONGEST_MACRO:
        raise _SyntaxFault(f"the @string is over the limit of {_LONGEST_MACRO:,} characters")
    return value


def _fields(entry: model.Entry, macros: Fields) -> Fields:
    """Of a repeated field the first counts, as in BibTeX."""
    values = ((_field_name(field.key), _value(field.value, macros, field.key)) for field in reversed(entry.fields))
    return {name: " ".join(value.split()) for name, value in values if value.strip()}


def _field_name(written: str) -> str:
    """The last word, since the parser also hands over any remark that stands before it."""
    name = (written.split() or [""])[-1].lower()
    if not _FIELD_NAME.fullmatch(name):
        raise _SyntaxFault(f"{name!r} is not a field's name")
    return name


def _value(source: str, macros: Fields, name: str) -> str:
    """Join the braced, quoted and bare parts of `a # "b" # {c}`. An unknown macro stands for its own name."""
    parts = []
    while source:
        if source[0] in '{"':
            end = _end_of_part(source)
            parts.append(source[1 : end - 1])
        elif bare := _BARE_VALUE.match(source):
            end = bare.end()
            parts.append(macros.get(bare[0].strip().lower(), bare[0].strip()))
        else:
            end = 0
        rest = source[end:].lstrip()
        if rest and not rest.startswith("#"):
            raise _SyntaxFault(f"a comma or brace is missing after its {name.lower()} field")
        source = rest[1:].lstrip()
    return "".join(parts)


def _end_of_part(source: str) -> int:
    depth, closer = (1, "}") if source[0] == "{" else (0, '"')
    for mark in _BRACE_OR_QUOTE.finditer(source, 1):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 0 and mark[0] == closer:
            return mark.end()
    return 0


def _inherited(fields: Fields, parents: Mapping[str, Fields]) -> Fields:
    inherited: Fields = {}
    for key in filter(None, f"{fields.get('xdata', '')},{fields.get('crossref', '')}".split(",")):
        parent = parents.get(key.strip().lower(), {})
        inherited |= {"booktitle": parent["title"]} if "title" in parent else {}
        inherited |= {name: value for name, value in parent.items() if name not in _NOT_INHERITED}
    return inherited


def _record(kind: str, fields: Fields) -> Record:
    def first(*names: str) -> str:
        return next((fields[name] for name in names if name in fields), "")

    def text(*names: str) -> str:
        return _plain(first(*names))

    work_type = _TYPES.get(kind, "")
    title, venue = _rich(first("title")), text("journal", "journaltitle", "booktitle")
    if "subtitle" in fields:
        title = f"{title}: {_rich(fields['subtitle'])}"
    if kind == "inbook" and not venue:  # BibTeX's @inbook has the book's title, biblatex's the chapter's
        work_type = "book"
    if not venue and _PREPRINT_SERVER.fullmatch(text("howpublished")):
        work_type, venue = "article", text("howpublished")
    is_report = work_type in ("report", "patent", "standard")
    remarks = [_verbatim(fields[name]) for name in ("howpublished", "eprint", "ee") if name in fields]
    if (note := _verbatim(first("note"))) and (locates_the_work(note) or not title):
        remarks.append(note)
    link = _URL.search(" ".join(remarks))
    archive = text("archiveprefix", "eprinttype").lower()
    authors, more_authors = _names(first("author", "authors"))
    record = Record(
        type=work_type,
        title=title,
        author=authors,
        more_authors=more_authors,
        editor=_names(first("editor"))[0],
        issued=date_in(first("year", "date")),
        venue="" if work_type == "book" and "journal" not in fields else venue,
        venue_short=text("shortjournal"),
        series=text("series"),
        event=text("eventtitle"),
        volume=text("volume"),
        issue="" if is_report else text("issue", "number"),
        number=text("number") if is_report else text("eid", "articleno"),
        pages=text("pages"),
        edition=text("edition"),
        genre=_GENRES.get(kind) or (text("type") if work_type in ("thesis", "report") else ""),
        publisher=text("publisher", "school", "institution", "organization"),
        place=text("address", "location"),
        doi=_verbatim(first("doi")),
        isbn=text("isbn"),
        issn=text("issn"),
        pmid=text("pmid") or (first("eprint") if archive in ("pubmed", "pmid") else ""),
        arxiv=_verbatim(first("arxiv", "arxivid") or (first("eprint") if archive in ("", "arxiv") else "")),
        url=_verbatim(first("url")) or (link[0] if link else ""),
        language=text("langid", "language"),
    )
    return finish(record, *remarks)


def _rich(value: str) -> str:
    return from_tex(_without_entities(value))


def _without_entities(value: str) -> str:
    """Entries copied from web pages keep HTML's escapes."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0].replace("\\", "")), value) if ";" in value else value


@lru_cache(maxsize=4096)
def _plain(value: str) -> str:
    return value and plain(_rich(value))


def _verbatim(value: str) -> str:
    """An address or identifier, without the commands and escapes that people add for TeX."""
    value = value.replace("\\textunderscore", "_").replace("\\doi{", "doi:").replace("}{", " ")
    return re.sub(r"\\(?:url|href)\b|[\\{}]", "", value)


def _names(value: str) -> tuple[list[Name], bool]:
    """The people of a name list, and whether it says that there are more."""
    names: list[Name] = []
    more = False
    for part in _split_names(_without_entities(value)):
        people, cut_short = _people(part)
        names += people
        more = more or cut_short
    return names, more


def _split_names(value: str) -> Iterator[str]:
    depth = start = 0
    for mark in _NAME_BREAK.finditer(value):
        if mark[0] in "{}":
            depth += 1 if mark[0] == "{" else -1
        elif depth == 0:
            yield value[start : mark.start()].strip()
            start = mark.end()
    yield value[start:].strip()


@lru_cache(maxsize=16384)
def _people(part: str) -> tuple[tuple[Name, ...], bool]:
    """What stands between two "and"s: one name, or several that were wrongly joined by commas."""
    written = _plain(part).replace("*", "").strip()
    text = without_et_al(written)
    more = text != written.rstrip(" ,")
    if not text:
        return (), more
    if part[0] == "{" and part[1:2] != "\\" and _end_of_part(part) == len(part):
        return (Name(literal=text),), more
    if braced := _BRACED_FAMILY.fullmatch(part):
        return (Name(family=_plain(braced[2]), given=_plain(braced[1])),), more
    return tuple(map(parse_name, _comma_list(text, goes_on=more or part.endswith(",")))), more


def _comma_list(text: str, goes_on: bool) -> list[str]:
    pieces = [piece.strip() for piece in text.split(",") if piece.strip()]
    if len(pieces) > 2 and len(pieces) % 2 == 0 and all(map(_INITIALS.fullmatch, pieces[1::2])):
        return [f"{family}, {given}" for family, given in zip(pieces[::2], pieces[1::2], strict=True)]
    are_full_names = all(" " in piece and not _INITIALS.fullmatch(piece) for piece in pieces)
    if len(pieces) > 3 or (are_full_names and (len(pieces) > 2 or goes_on)):
        return pieces
    return [text]
