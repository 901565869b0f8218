"""Between the markup that sources use and our rich text.

Rich text is Unicode that may hold <i>, <b>, <sub> and <sup> (as CSL-JSON allows) and TeX math between dollar signs.
Entities are decoded, so any other "<" or "&" is just that character.
"""

import html
import re
import unicodedata
from functools import cache
from typing import Any

RICH_TAG = re.compile(r"</?(?:i|b|sub|sup)>")
MATH = re.compile(r"(?<!\\)\$(?=\S)[^$]{1,200}?(?<=[^\s\\])\$(?!\d)")

_KEPT = {"i": "i", "em": "i", "italic": "i", "b": "b", "strong": "b", "bold": "b", "sub": "sub", "sup": "sup"}
_TAG = re.compile(
    r"<(/?)(?:(?:jats|mml):([\w-]+)|(i|em|italic|b|strong|bold|sub|sup|scp|sc|u|tt|span|p|br|h\d|math|m[a-z]{1,9}"
    r"|inline-formula|tex-math|alternatives|title|sec|font))(?:\s[^<>]*)?/?>",
    re.IGNORECASE,
)
_BREAKS = {"p", "br", "title", "sec", "math", "h1", "h2", "h3", "h4"}
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"))


def from_html(text: str) -> str:
    """Rich text from a registry's HTML, JATS or MathML."""

    def replace(tag: re.Match[str]) -> str:
        name = (tag[2] or tag[3]).lower()
        return f"<{tag[1]}{_KEPT[name]}>" if name in _KEPT else " " * (name in _BREAKS)

    return tidy(_TAG.sub(replace, html.unescape(html.unescape(text))))


def from_tex(text: str) -> str:
    """Rich text from a BibTeX field or other TeX."""
    if "\\" not in text:
        return tidy(_outside_math(text, lambda part: re.sub("[{}]", "", part).replace("~", " ")))
    return tidy(_outside_math(text, lambda part: _decoder().latex_to_text(re.sub(r"(?<!\\)([%&$#])", r"\\\1", part))))


def plain(rich: str) -> str:
    """Rich text as a reader sees it, without tags or TeX."""
    text = RICH_TAG.sub("", rich) if "<" in rich else rich
    return MATH.sub(lambda math: _decoder().latex_to_text(math[0]) or math[0], text) if "$" in text else text


def fold(rich: str) -> str:
    """Lower-case words without markup, accents, width or punctuation: the form in which texts are compared."""
    text = plain(rich)
    if not text.isascii():
        text = "".join(
            c for c in unicodedata.normalize("NFKD", text.translate(_INVISIBLE)) if not unicodedata.combining(c)
        )
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def tidy(text: str) -> str:
    """One line of composed Unicode, without invisible characters."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())


def _outside_math(text: str, convert: Any) -> str:
    parts = re.split(f"({MATH.pattern})", text)
    return "".join(part if index % 2 else convert(part) for index, part in enumerate(parts))


@cache
def _decoder() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
