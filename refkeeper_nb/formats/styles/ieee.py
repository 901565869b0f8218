"""IEEE."""

from refkeeper_nb.formats.styles.parts import ITALIC, Parts, join, listed, sentences, upright, wrap
from refkeeper_nb.records import Name

_MONTHS = dict(enumerate("Jan. Feb. Mar. Apr. May Jun. Jul. Aug. Sep. Oct. Nov. Dec.".split(), 1))  # noqa: SIM905
_DEGREES = {"doctor": "Ph.D. dissertation", "master": "M.S. thesis"}


def reference(work: Parts) -> str:
    byline = _editors(work) if work.led_by_editors else _people(work.authors, work.more_authors)
    doi = "" if work.arxiv else wrap("doi: ", work.doi)
    if work.kind == "book":
        book = join(", ", byline, work.italic(work.title), wrap("", work.edition, " ed."), wrap("vol. ", work.volume))
        text = sentences(book, join(", ", work.imprint, work.year, doi))
    else:
        source = join(", ", _source(work), doi)
        text = join(", ", byline, join(" ", _quoted(work.title, "," if source else "."), sentences(source)))
    is_online = work.link and not (doi or work.arxiv)
    return join(" ", text, f"[Online]. Available: {work.link}" if is_online else "")


def _people(people: list[Name], has_more: bool = False) -> str:
    if has_more or len(people) > 6:
        return f"{upright(people[0])} et al."
    return listed([upright(name) for name in people], ", and " if len(people) > 2 else " and ")


def _editors(work: Parts) -> str:
    return wrap("", _people(work.editors), ", Eds." if len(work.editors) > 1 else ", Ed.")


def _quoted(title: str, mark: str) -> str:
    title = title.removesuffix(".") if mark == "." else title
    return wrap("“", title, "”" if title.rstrip(ITALIC).endswith(("?", "!")) else f"{mark}”")


def _source(work: Parts) -> str:
    volume = wrap("vol. ", work.volume)
    if work.kind == "article":
        number = "" if work.pages else wrap("Art. no. ", work.number)
        return join(
            ", ", work.italic(work.journal), volume, wrap("no. ", work.issue), work.page_range, _date(work), number
        )
    if work.kind == "paper":
        return join(", ", wrap("in ", work.italic(work.venue)), volume, work.year, work.page_range)
    if work.kind == "chapter":
        book = join(", ", wrap("in ", work.italic(work.venue)), volume, wrap("", work.edition, " ed."), _editors(work))
        return join(" ", sentences(book), join(", ", work.imprint, work.year, work.page_range))
    if work.kind == "report":
        return join(", ", work.publisher, work.place, wrap("Rep. ", work.number) or "Tech. Rep.", work.year)
    if work.kind == "thesis":
        return join(", ", _DEGREES.get(work.degree) or work.genre or "Thesis", work.publisher, work.place, work.year)
    if work.arxiv:
        return join(", ", work.year, work.arxiv)
    return join(", ", work.publisher or work.venue, work.year)


def _date(work: Parts) -> str:
    parts = work.record.issued.parts[0] if work.record.issued and work.year else []
    return join(" ", _MONTHS.get(parts[1], "") if len(parts) > 1 else "", work.year)
