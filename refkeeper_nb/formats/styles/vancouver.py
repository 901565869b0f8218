"""Vancouver, as in the National Library of Medicine's Citing Medicine."""

import re

from refkeeper_nb.formats.styles.parts import Parts, bare, join, sentences, wrap
from refkeeper_nb.records import Name

_DESCRIPTIONS = {"preprint": "preprint", "dataset": "dataset", "software": "software", "thesis": "dissertation"}


def reference(work: Parts) -> str:
    byline = _editors(work) if work.led_by_editors else _people(work.authors, work.more_authors)
    description = "master's thesis" if work.degree == "master" else _DESCRIPTIONS.get(work.kind, "")
    title = join(" ", work.title, wrap("[", description, "]"))
    link = f"doi:{work.doi}" if work.doi else wrap("Available from: ", work.link)
    return join(" ", sentences(byline, title, *_source(work)), link)


def _people(people: list[Name], has_more: bool = False) -> str:
    return join(", ", *map(bare, people[:6]), "et al." if has_more or len(people) > 6 else "")


def _editors(work: Parts) -> str:
    return wrap("", _people(work.editors), ", editors" if len(work.editors) > 1 else ", editor")


def _source(work: Parts) -> list[str]:
    pages = re.sub(r"\b(\d+)–(\d+)\b", _shortened, work.pages).replace("–", "-")
    if work.kind == "article":
        issue = join(";", work.year, work.volume + wrap("(", work.issue, ")"))
        return [work.journal.replace(".", ""), join(":", issue, pages or work.number)]
    edition, published = wrap("", work.edition, " ed."), join("; ", work.imprint or work.venue, work.year)
    if work.is_contained:
        book = wrap("In: ", sentences(_editors(work), work.venue))
        return [book, edition, join("; ", work.imprint, work.year), wrap("p. ", pages)]
    return [edition, published, wrap("Report No.: ", work.number) if work.kind == "report" else ""]


def _shortened(pages: re.Match[str]) -> str:
    """436-444 is written 436-44."""
    first, last = pages.groups()
    shared = max(n for n in range(len(last)) if first[:n] == last[:n]) if len(first) == len(last) else 0
    return f"{first}-{last[shared:]}"
