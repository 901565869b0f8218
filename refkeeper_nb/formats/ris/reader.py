"""Reading RIS, as reference managers and publishers' sites write it."""

import re

import rispy

from refkeeper_nb.formats.bibliography import (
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
from refkeeper_nb.text.markup import from_html, plain
from refkeeper_nb.text.names import parse_name

_TYPES = {
    **dict.fromkeys(("JOUR", "EJOUR", "JFULL", "INPR"), "article-journal"),
    **dict.fromkeys(("CONF", "CPAPER"), "paper-conference"),
    **dict.fromkeys(("BOOK", "EBOOK", "EDBOOK"), "book"),
    **dict.fromkeys(("CHAP", "ECHAP"), "chapter"),
    **dict.fromkeys(("ELEC", "WEB", "BLOG"), "webpage"),
    **dict.fromkeys(("UNPB", "MANSCPT"), "manuscript"),
    "THES": "thesis",
    "RPRT": "report",
    "DATA": "dataset",
    "COMP": "software",
    "PAT": "patent",
    "STAND": "standard",
    "MGZN": "article-magazine",
    "NEWS": "article-newspaper",
}
_TAGS = "TY ID TI T1 BT AU A1 A2 ED PY Y1 DA T2 JF JO JA J2 T3 VL IS SP EP ET PB CY DO SN UR LA M1 M3 N1 AN DB".split()  # noqa: SIM905
_PARSER = rispy.RisParser(
    mapping={tag: tag for tag in _TAGS}, list_tags=_TAGS, delimiter_tags_mapping={}, skip_unknown_tags=True
)
_TAG = re.compile(r"[ \t\ufeff]*([A-Z][A-Z0-9])[ \t\xa0]{1,3}[-–—](?:\s+|$)")
_ISSN = re.compile(r"(?<![\d-])\d{4}-\d{3}[\dXx](?![\d-])")

Tags = dict[str, list[str]]


def read_ris(text: str) -> Bibliography:
    """Every record in order. One that lacks its closing `ER` ends where the next begins."""
    bibliography = Bibliography()
    for line, lines in _records(unix_lines(text)):
        written = "\n".join(lines).strip()
        if lines[0].startswith("TY"):
            tags = _tags(lines)
            bibliography.add(Item(_record(tags), " ".join(tags.get("ID", ())), line, written))
        else:
            bibliography.broken.append(Broken(line, written, "it does not start with a TY line"))
    return bibliography


def _records(text: str) -> list[tuple[int, list[str]]]:
    """The first line's number and the lines of each record, with tags spaced as the standard has them."""
    records: list[tuple[int, list[str]]] = []
    inside = False
    for number, line in enumerate(text.split("\n"), 1):
        if tag := _TAG.match(line):
            if tag[1] == "TY" or not (inside or tag[1] == "ER"):
                records.append((number, []))
                inside = True
            line = f"{tag[1]}  - {line[tag.end() :]}"
        if inside and line.strip():
            records[-1][1].append(line)
            inside = not (tag and tag[1] == "ER")
    return records


def _tags(lines: list[str]) -> Tags:
    tags: Tags = _PARSER.parse_lines(iter([*lines, "ER  - "]))[0]
    return tags | {"TY": [lines[0][6:].strip()]}


def _record(tags: Tags) -> Record:
    def first(*names: str) -> list[str]:
        return next((tags[name] for name in names if any(tags.get(name, ()))), [""])

    def text(*names: str) -> str:
        """The lines of a wrapped value, joined; a tag that is merely repeated counts once."""
        value = " ".join(dict.fromkeys(first(*names)))
        return value and plain(from_html(value))

    work_type = _TYPES.get(tags["TY"][0].upper(), "")
    if work_type == "manuscript" and text("T2"):  # a preprint, with its server
        work_type = "article"
    titles = first("TI", "T1", "BT") if work_type == "book" else first("TI", "T1")
    authors = first("AU", "A1")
    issn = _ISSN.search(text("SN"))
    record = Record(
        type=work_type,
        title=from_html(" ".join(dict.fromkeys(titles))),
        author=_names(authors),
        more_authors=without_et_al(authors[-1]) != authors[-1].rstrip(" ,"),
        editor=_names(first("ED", "A2")),
        issued=date_in(text("PY", "Y1", "DA")),
        venue="" if work_type == "book" else text("JF", "T2", "JO", "BT", "JA", "J2"),
        venue_short=text("J2", "JA"),
        series=text("T3", "T2") if work_type == "book" else text("T3"),
        volume=text("VL"),
        issue=text("IS"),
        pages="" if work_type == "book" else "-".join(filter(None, (text("SP"), text("EP")))),
        number=text("M1", "SN") if work_type == "report" else "",
        edition=text("ET") if work_type in ("book", "chapter") else "",
        genre=text("M3") if work_type == "thesis" else "",
        publisher=text("PB"),
        place=text("CY"),
        doi=first("DO")[0],
        isbn=text("SN"),
        issn=issn[0] if issn else "",
        pmid=text("AN") if text("DB").lower() in ("pubmed", "medline") else "",
        url=first("UR")[0],
        language=text("LA"),
    )
    return finish(record, *first("UR"), *first("M3"), *filter(locates_the_work, first("N1")))


def _names(values: list[str]) -> list[Name]:
    """By EndNote's convention, a name whose only comma comes last is a group's."""
    names = []
    for value in values:
        if name := without_et_al(plain(from_html(value))):
            names.append(Name(literal=name) if value.endswith(",") and "," not in name else parse_name(name))
    return names
