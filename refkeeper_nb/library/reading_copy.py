"""refs/annotated.md: each work with its verdict and annotation, for reading. Every text in it stays text."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from refkeeper_nb.formats import fields
from refkeeper_nb.formats.remarks import alarms, annotations
from refkeeper_nb.formats.styles.parts import initials, inverted
from refkeeper_nb.records import Entry, Name, Record, where
from refkeeper_nb.text.markup import RICH_TAG, balanced, plain, tidy, without_math

_HEADER = (
    "# Annotated references\n\n"
    "This file is written anew whenever the library changes. To change an entry or a note, use `%refs edit`.\n"
)
_SIGN = re.compile(r"[\\`*_\[\]<>&|~$#]")
_STARTS_BLOCK = re.compile(r"^(?:\d+(?=[.)])|(?=[-+=]))")
_ESCAPED_TAG = re.compile(RICH_TAG.pattern.replace("<", r"\\<").replace(">", r"\\>"))


def annotated_markdown(entries: Sequence[Entry]) -> str:
    """One section for each entry, in the order of their keys."""
    return "\n".join([_HEADER, *map(_section, sorted(entries, key=lambda entry: entry.key.casefold()))])


def _section(entry: Entry) -> str:
    work = entry.work
    description = _description(work)
    text = (
        f"### {_heading(entry, work)}\n\n"
        + (f"- {description}\n" if description else "")
        + f"- key: {_code(entry.key)}\n- verification: {_verdict(entry, work)}\n"
    )
    if entry.corrections or entry.warnings or entry.suggestions:
        text += "".join(f"- {finding}\n" for finding in _findings(entry))
    if notes := annotations(entry):
        text += "\n" + ">\n".join([_quotation(*note) for note in notes])
    return text


def _heading(entry: Entry, work: Record) -> str:
    title = _title(work.title) or _text(entry.cited.text or work.doi or work.arxiv or entry.key)
    return f"**{', '.join(raised)}** · {title}" if (raised := alarms(entry)) else title


def _description(work: Record) -> str:
    people = work.author or work.editor
    byline = "; ".join(map(_name, people[:3])) + (" et al." if len(people) > 3 or work.more_authors else "")
    issue = f"({work.issue})" if work.issue else ""
    place = " ".join(filter(None, (work.venue or work.publisher, work.volume + issue, work.pages or work.number)))
    facts, link = _line(" · ".join(filter(None, (byline, str(work.year or ""), place)))), _link(work)
    return f"{facts} · {link}" if facts and link else facts or link


def _name(name: Name) -> str:
    """The usual name is worth a short cut, since the whole file is written at every save."""
    if name.given.isascii() and name.given.istitle() and name.family and not (name.suffix or name.literal):
        return f"{name.family}, {name.given[0]}." if name.given.isalpha() else f"{name.family}, {initials(name)}"
    return inverted(name)


def _link(work: Record) -> str:
    address = fields.address(work).replace("(", "%28").replace(")", "%29").replace("&", "&amp;")
    if work.arxiv and address.startswith("https://arxiv.org/"):
        return f"arXiv [{_text(work.arxiv)}]({address})"
    if work.doi:
        return f"DOI [{_text(work.doi)}]({address})"
    return f"[{_text(work.link)}]({address})" if address else work.isbn and f"ISBN {_text(work.isbn)}"


def _verdict(entry: Entry, work: Record) -> str:
    edits = f" · edited by you: {_text(', '.join(sorted(entry.edits)))}" if entry.edits else ""
    if entry.status != "verified":
        return f"**{entry.status}**" + (f" · {_text(entry.reason)}" if entry.reason else "") + edits
    return _verified(tuple(entry.compared), work.source, entry.rests_on_catalog) + edits


@lru_cache(maxsize=256)
def _verified(compared: tuple[str, ...], source: str, by_catalog: bool) -> str:
    if compared == ("accepted",):
        verdict = "**verified** · you accepted this record as the work meant"
    elif compared:
        verdict = f"**verified** · compared: {_text(', '.join(compared).replace('_', ' '))}"
    else:
        verdict = "**exists** · only its identifier was cited, so nothing was compared"
    return verdict + (f" · {_text(source)}" if source else "") + (", not a registry" if by_catalog else "")


def _findings(entry: Entry) -> Iterator[str]:
    for correction in entry.corrections:
        found = f"the record has “{plain(correction.found)}”" if correction.found else "the record has none"
        change = f"{correction.field.replace('_', ' ')} cited as “{plain(correction.cited)}”, {found}"
        if correction.reason and not correction.found:  # such as an identifier that is another paper's
            change = correction.reason
        yield f"**correction**: {_text(change + (f' (in {where(correction)})' if correction.source else ''))}"
    for notice in entry.warnings:
        yield f"**warning**: {_text(notice.message)}"
    for near in entry.suggestions[:1]:
        yield f"may be: {_title(near.title)} · {_description(near)}"


def _quotation(label: str, origin: str, text: str) -> str:
    lines = "\\\n> ".join(filter(None, map(_line, text.splitlines())))
    return f"> **{label}** ({origin or 'your note'}) — {lines}\n"


def _title(rich: str) -> str:
    """Italics and scripts are kept as the HTML tags that they are."""
    if "<" not in rich and "$" not in rich:
        return _text(rich)
    return _ESCAPED_TAG.sub(lambda tag: tag[0].replace("\\", ""), _text(balanced(without_math(rich))))


def _text(text: str) -> str:
    text = tidy(text)
    return _SIGN.sub(r"\\\g<0>", text) if _SIGN.search(text) else text


def _line(text: str) -> str:
    """At the start of a line, "1." and "-" would open a list."""
    text = _text(text)
    return text if text[:1].isalpha() else _STARTS_BLOCK.sub(r"\g<0>\\", text)


def _code(key: str) -> str:
    return _text(key) if "`" in key or not key.isprintable() else f"`{key}`"
