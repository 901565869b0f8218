"""Text with headings and TeX math from marked-up articles: LaTeXML's HTML (arXiv, ar5iv) and JATS (Europe PMC)."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lxml import etree

from refkeeper_nb.errors import InputError
from refkeeper_nb.text.markup import from_html, plain, tidy

if TYPE_CHECKING:
    from lxml.etree import _Element

SHORTEST = 200  # characters of body text; less is an empty shell

# While text is gathered all white space is alike, so the layout is written with characters that it cannot hold.
_PARAGRAPH, _LINE, _SPACE, _JOIN = "\x01", "\x02", "\x03", "\x04"
_LAYOUT = str.maketrans(dict.fromkeys(_PARAGRAPH + _LINE + _SPACE + _JOIN, " "))


def from_latexml(page: bytes) -> tuple[str, str]:
    """The title and the text."""
    tree = etree.fromstring(page or b" ", etree.HTMLParser(encoding="utf-8", remove_comments=True))
    articles = [] if tree is None else [each for each in tree.iter("article") if "ltx_document" in _classes(each)]
    if not articles:
        raise InputError("has no HTML of it")
    article = articles[0]
    notices = (each for each in tree.iter("span", "div", "p") if "ltx_ERROR" in each.get("class", ""))
    if any("fatal error" in _raw(notice).lower() for notice in notices):
        raise InputError("has HTML that breaks off")
    reader = _Latexml()
    body = [each for each in article.iter("p") if not each.xpath("parent::*[contains(@class, 'ltx_abstract')]")]
    return _finished(reader.text(article), reader.title, body)


def from_jats(document: bytes) -> tuple[str, str]:
    """The title and the text."""
    try:
        article = etree.fromstring(document, etree.XMLParser(resolve_entities=False, remove_comments=True))
    except etree.XMLSyntaxError:
        raise InputError("sent unreadable XML") from None
    reader = _Jats()
    title = _line("".join(map(reader.text, article.findall("front/article-meta/title-group/article-title"))))
    parts = article.xpath("front/article-meta/abstract | body | floats-group | back")
    return _finished(_heading(1, title) + "".join(map(reader.text, parts)), title, article.findall("body"))


class _Reader:
    def text(self, element: _Element) -> str:
        raise NotImplementedError

    def inside(self, element: _Element) -> str:
        return "".join(self._pieces(element))

    def row(self, element: _Element) -> str:
        cells = [_line(self.inside(cell)) + " |" * (_span(cell) - 1) for cell in element]
        return f"{_LINE}| {' | '.join(cells)} |{_LINE}" if any(cells) else ""

    def _pieces(self, element: _Element) -> Iterator[str]:
        yield (element.text or "").translate(_LAYOUT)
        for child in element:
            yield self.text(child) if isinstance(child.tag, str) else ""
            yield (child.tail or "").translate(_LAYOUT)


class _Latexml(_Reader):
    _SKIPPED_TAGS = frozenset(["script", "style", "nav", "button", "img"])
    _SKIPPED = frozenset(
        ["ltx_note_mark", "ltx_tag_note", "ltx_note_type", "ltx_ERROR", "ltx_listing_data", "ltx_TOC", "ltx_rdf"]
    )
    _BLOCKS = frozenset(["p", "div", "section", "figure", "figcaption", "table", "ul", "ol", "dl", "dt", "blockquote"])

    title = ""

    def text(self, element: _Element) -> str:
        tag, classes = element.tag, _classes(element)
        if tag == "math":
            return f"${tex}$" if (tex := _tex(element)) else ""
        if tag in self._SKIPPED_TAGS or not self._SKIPPED.isdisjoint(classes):
            return ""
        if tag == "svg":  # a drawing's labels mean nothing without it, but boxes of prose are drawn this way too
            return "".join(map(self.text, element.iter("p")))
        if "ltx_eqn_row" in classes or ("ltx_equation" in classes and tag != "table"):
            return self._equation(element)
        if tag == "tr" or "ltx_tr" in classes:
            return self.row(element)
        if tag == "pre":
            return _block("".join(map(_code, _raw(element).splitlines())))
        if "ltx_listingline" in classes:
            return _code(re.sub(r"[\x01-\x04\n]", "", self.inside(element)))
        if "ltx_title" in classes:
            return self._title(element, classes)
        return self._dressed(self.inside(element), str(tag), classes)

    def _dressed(self, text: str, tag: str, classes: list[str]) -> str:
        if "ltx_note" in classes:
            return f" (Note: {note})" if (note := _line(text)) else ""
        if "ltx_tag_item" in classes or "ltx_tag_bibitem" in classes:
            return text + _JOIN
        if tag in ("sup", "sub"):
            return _script(tag, text)
        if tag in ("li", "br") or "ltx_creator" in classes:
            return _LINE + text.rstrip(_PARAGRAPH + " \n") + _LINE
        return _block(text) if tag in self._BLOCKS else text

    def _title(self, element: _Element, classes: list[str]) -> str:
        if "ltx_title_document" in classes:
            for note in element.xpath(".//*[contains(@class, 'ltx_note')]"):  # thanks are no part of a title
                note.set("class", "ltx_note_mark")
            self.title = _line(self.inside(element))
            return _heading(1, self.title)
        title = _line(self.inside(element))
        if "ltx_title_abstract" in classes:
            return _heading(2, title)
        if element.tag in ("h1", "h2", "h3", "h4", "h5"):
            return _heading(max(2, int(str(element.tag)[1])), title)
        return _PARAGRAPH + title + _JOIN  # of a theorem or a proof

    def _equation(self, row: _Element) -> str:
        """One formula, although alignment has spread it over the cells of a table."""
        tex = " ".join(filter(None, map(_tex, row.iter("math"))))
        if not tex or row.xpath("*/text()[normalize-space()] | */span[contains(@class, 'ltx_text')]"):
            return _block(_line(" ".join(map(self.inside, row))))  # words stand between its formulas
        number = " ".join(map(_raw, row.xpath(".//*[contains(@class, 'ltx_tag_equation')]")))
        return _block(f"$${tex}$$ {number}")


class _Jats(_Reader):
    _SKIPPED = frozenset(["object-id", "graphic", "inline-graphic", "media", "alt-text"])
    _BLOCKS = frozenset(["p", "sec", "fig", "table-wrap", "table", "caption", "list", "ack", "fn", "disp-formula"])

    def text(self, element: _Element) -> str:
        tag = etree.QName(element).localname
        if tag in self._SKIPPED:
            return ""
        if tag in ("inline-formula", "disp-formula") and (tex := element.findtext(".//tex-math")):
            tex = tex.rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0].strip().strip("$")
            return f"${tex}$" if tag == "inline-formula" else _block(f"$${tex}$$ {element.findtext('label') or ''}")
        if tag == "math":
            return plain(from_html(etree.tostring(element, encoding="unicode", with_tail=False)))
        if tag == "tr":
            return self.row(element)
        if tag == "ref":
            return _LINE + " ".join(map(str, element.itertext())) + _LINE
        text = self.inside(element)
        if tag == "title":
            return self._title(element, _line(text))
        if tag in ("abstract", "ref-list"):
            return _heading(2, "Abstract" if tag == "abstract" else "References") + _block(text)
        if tag in ("sup", "sub"):
            return _script(tag, text)
        if tag == "label":
            return "" if element.xpath("parent::sec") else text + _JOIN
        if tag == "list-item":
            return f"{_LINE}•{_JOIN}{text.rstrip(_PARAGRAPH)}{_LINE}"
        return _block(text) if tag in self._BLOCKS else text

    def _title(self, element: _Element, title: str) -> str:
        if element.xpath("parent::abstract | parent::ref-list"):
            return ""
        if not element.xpath("parent::sec | parent::ack | parent::app"):
            return title + _JOIN
        depth = len(element.xpath("ancestor::sec | ancestor::abstract"))
        return _heading(max(2, min(6, depth + 1)), f"{element.xpath('string(../label)')} {title}")


def _finished(gathered: str, title: str, body: list[_Element]) -> tuple[str, str]:
    if sum(len(_raw(part).strip()) for part in body[:SHORTEST]) < SHORTEST:
        raise InputError("has only an empty shell of it")
    text = re.sub(f"{_JOIN}[\\s{_PARAGRAPH}{_JOIN}]*", " ", gathered)
    paragraphs = ("\n".join(filter(None, map(_set, each.split(_LINE)))) for each in text.split(_PARAGRAPH))
    return title, "\n\n".join(filter(None, paragraphs))


def _set(line: str) -> str:
    """One line of the text. Only code keeps its indentation."""
    code = line.lstrip(_SPACE)
    return " " * (len(line) - len(code)) + tidy(code).strip() if code.strip() else ""


def _code(line: str) -> str:
    indent = len(line) - len(line.lstrip())
    return _LINE + _SPACE * (4 + indent) + line.strip() + _LINE


def _block(text: str) -> str:
    return _PARAGRAPH + text + _PARAGRAPH


def _heading(level: int, title: str) -> str:
    return _block(f"{'#' * level} {title}") if title.strip() else ""


def _line(text: str) -> str:
    return " ".join(text.translate(_LAYOUT).split())


def _script(tag: str, text: str) -> str:
    """Without a mark, 10<sup>6</sup> would read as 106."""
    text = _line(text)
    return ("^" if tag == "sup" else "_") + (text if len(text) == 1 else f"{{{text}}}") if text else ""


def _tex(math: _Element) -> str:
    tex = math.get("alttext") or math.findtext(".//annotation") or _raw(math)
    return _line(re.sub(r"(?<!\\)%\s*\n|\\displaystyle(?![a-z])", "", tex))


def _span(cell: _Element) -> int:
    return int(span) if re.fullmatch(r"[1-9][0-9]?", span := cell.get("colspan") or "") else 1


def _classes(element: _Element) -> list[str]:
    return element.get("class", "").split()


def _raw(element: _Element) -> str:
    return "".join(map(str, element.itertext())).translate(_LAYOUT)
