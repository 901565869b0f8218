"""One HTML page that needs no other file, no script and no network."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from urllib.parse import unquote

from refkeeper_nb.view import html_link, html_text

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


@dataclass
class Count:
    number: int
    label: str
    tone: str = ""  # "good", "warn" or "bad"


@dataclass
class Card:
    """One problem, with every place that has it."""

    label: str
    tone: str
    places: list[str]
    subject: str = ""  # the reference or the sentence, as the user wrote it
    message: str = ""
    differences: Sequence[tuple[str, str, str]] = ()  # a field, and as HTML what was cited and found
    sources: list[tuple[str, str, str]] = field(default_factory=list)  # what it is, its text, and where to see it


@dataclass
class Section:
    """It is left out if it is empty."""

    title: str
    intro: str = ""
    cards: list[Card] = field(default_factory=list)
    lines: list[tuple[str, str]] = field(default_factory=list)  # a plain list, each text with its link


@dataclass
class Page:
    title: str
    byline: str
    verdict: str
    counts: list[Count]  # which add up to the number of references
    others: list[Count]  # of what else was found
    sections: list[Section]
    method: Sequence[str]

    def html(self) -> str:
        css = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
        counts = "".join(
            f'<li class="{each.tone if each.number else "none"}"><b>{each.number:,}</b> {html_text(each.label)}</li>'
            for each in self.counts
        )
        others = "".join(
            f'<li class="{each.tone}">{html_text(each.label)}: <b>{each.number:,}</b></li>' for each in self.others
        )
        return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{html_text(self.title)}</title>
<style>
{css}</style>
</head>
<body>
<header><h1>{html_text(self.title)}</h1>{_element("p", "soft", self.byline)}</header>
<main>
{_element("p", "verdict", self.verdict)}
<ul class="counts">{counts}</ul>
<ul class="others">{others}</ul>
{"".join(_section(each) for each in self.sections if each.cards or each.lines)}
</main>
<footer><h2>About this check</h2>{"".join(_element("p", "soft", each) for each in self.method)}</footer>
</body>
</html>
"""


def _section(section: Section) -> str:
    lines = "".join(f'<li dir="auto">{html_text(text)} {_address(link)}</li>\n' for text, link in section.lines)
    head = f"<h2>{html_text(section.title)}</h2>{_element('p', 'soft', section.intro)}"
    listed = f'<ul class="lines">{lines}</ul>' if lines else ""
    return f"<section>{head}\n{''.join(map(_card, section.cards))}{listed}</section>\n"


def _card(card: Card) -> str:
    rows = "".join(
        f'<tr><th scope="row">{html_text(name)}</th><td>{cited or "–"}</td><td>{found or "–"}</td></tr>'
        for name, cited, found in card.differences
    )
    head = '<thead><tr><td></td><th scope="col">Cited</th><th scope="col">Found</th></tr></thead>'
    parts = [
        f"<h3>{html_text(card.label)}</h3>",
        _element("p", "place", "; ".join(filter(None, card.places))),
        _element("blockquote", "subject", card.subject),
        _element("p", "message", card.message),
        f"<table>{head}<tbody>{rows}</tbody></table>" if rows else "",
        *(
            f'<p class="source"><b>{html_text(label)}:</b> {html_text(text)} {_address(link)}</p>'
            for label, text, link in card.sources
        ),
    ]
    return f'<article class="{card.tone}">{"".join(parts)}</article>\n'


def _address(link: str) -> str:
    """Spelt out, so that it survives printing."""
    return html_link(html_text(unquote(link.partition("://")[2])), link)


def _element(tag: str, css_class: str, text: str) -> str:
    return f'<{tag} class="{css_class}" dir="auto">{html_text(text)}</{tag}>' if text else ""
