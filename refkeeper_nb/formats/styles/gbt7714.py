"""GB/T 7714-2015, numeric. Its words (等, 版) follow the language of each reference."""

import re

from refkeeper_nb.formats.styles.parts import Parts, bare, join, sentences, wrap
from refkeeper_nb.records import Name
from refkeeper_nb.text.scripts import has_cjk

_CODES = {"article": "J", "paper": "C", "chapter": "M", "book": "M", "report": "R", "thesis": "D"}
_ONLINE_CODES = {"dataset": "DS", "software": "CP"}


def reference(work: Parts) -> str:
    is_chinese = has_cjk(work.title or "".join(name.surname for name in work.leaders))
    link = "" if work.kind in _CODES and (work.doi or work.kind != "report") else work.link
    code = _CODES.get(work.kind) or _ONLINE_CODES.get(work.kind, "EB" if link else "Z")
    title = join(": ", work.title, work.number if work.kind == "report" else "") + f"[{code}{'/OL' if link else ''}]"
    if work.is_contained and work.venue:
        title += "//" + sentences(_people(work.editors, False, is_chinese), work.venue)
    doi = "" if link else wrap("DOI:", work.doi)
    return sentences(_people(work.leaders, work.more_authors, is_chinese), title, *_source(work, is_chinese), link, doi)


def _people(people: list[Name], has_more: bool, is_chinese: bool) -> str:
    others = ("等" if is_chinese else "et al") if has_more or len(people) > 3 else ""
    return join(", ", *(bare(name, capitals=True) for name in people[:3]), others)


def _source(work: Parts, is_chinese: bool) -> list[str]:
    pages = work.pages.replace("–", "-")
    if work.kind == "article":
        issue = join(", ", work.venue, work.year, work.volume) + wrap("(", work.issue, ")")
        return [join(": ", issue, pages or work.number)]
    edition = re.sub(r"(?<=\d)(?:st|nd|rd|th)$", "版", work.edition) if is_chinese else wrap("", work.edition, " ed")
    publisher = work.imprint or ("" if work.is_contained else work.venue)
    return [edition, join(": ", join(", ", publisher, work.year), pages)]
