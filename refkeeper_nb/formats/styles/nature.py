"""Nature."""

from refkeeper_nb.formats.styles.parts import Parts, inverted, join, listed, sentences, wrap
from refkeeper_nb.records import Name

_DEGREES = {"doctor": "PhD thesis", "master": "MSc thesis"}


def reference(work: Parts) -> str:
    byline = _people(work.leaders, work.more_authors)
    if work.led_by_editors:
        byline += " (eds)" if len(work.editors) > 1 else " (ed.)"
    elif byline:
        byline = sentences(byline)
    return join(" ", byline, sentences(_rest(work)))


def _people(people: list[Name], has_more: bool = False) -> str:
    if has_more or len(people) > 5:
        return f"{inverted(people[0])} et al."
    return listed([inverted(name) for name in people], " & ")


def _rest(work: Parts) -> str:
    title, year = sentences(work.title), wrap("(", work.year, ")")
    published = wrap("(", join(", ", work.publisher, work.year), ")")
    edition, volume = wrap("", work.edition, " edn"), wrap("Vol. ", work.volume)
    if work.kind == "article":
        place = join(", ", work.bold(work.volume), work.pages or work.number)
        return join(" ", title, work.italic(work.journal), place, "" if work.volume else work.link, year)
    if work.kind == "book":
        return join(" ", work.italic(work.title), edition, volume, published)
    if work.is_contained:
        editors = wrap("(eds " if len(work.editors) > 1 else "(ed. ", _people(work.editors), ")")
        return join(" ", title, wrap("In ", work.italic(work.venue)), edition, volume, editors, work.pages, published)
    if work.kind == "report":
        return join(" ", title, wrap("Report No. ", work.number), work.link, published)
    if work.kind == "thesis":
        return join(" ", title, join(", ", _DEGREES.get(work.degree) or work.genre or "Thesis", work.publisher), year)
    if work.kind == "preprint":
        return join(" ", title, join(" at ", "Preprint", work.link or work.publisher), year)
    return join(" ", title, work.publisher or work.venue, work.link, year)
