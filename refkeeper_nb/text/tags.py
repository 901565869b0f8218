"""Reading the HTML, JATS and MathML that registries put in titles and abstracts.

These are fragments in which "<" is as often a sign as a tag, so only tags known by name are taken for tags.
"""

import re
from html import unescape

_KEPT = {
    **dict.fromkeys(("i", "em", "italic"), "i"),
    **dict.fromkeys(("b", "strong", "bold"), "b"),
    **dict.fromkeys(("sub", "inf", "subscript"), "sub"),
    **dict.fromkeys(("sup", "superscript"), "sup"),
}
_BLOCKS = frozenset("p br div title sec h1 h2 h3 h4 h5 h6 ul ol li list list-item label abstract".split())  # noqa: SIM905
_INLINE = (
    "a u tt sc scp ovl span font small code monospace underline roman named-content styled-content ext-link uri xref "
    "emphasis formula inline-formula disp-formula inline-graphic alternatives tex tex-math"
)
_ATTRIBUTES = r"""(?:\s+[\w:.-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*"""
_TAG = re.compile(
    rf"<(/?)(?:(?:jats|mml|ns\d+):([a-z][\w-]*)|({'|'.join([*_KEPT, *sorted(_BLOCKS), *_INLINE.split()])}))"
    rf"{_ATTRIBUTES}(/?)>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});")

_MATHML = re.compile(r"<(?:\w+:)?math\b[^<>]*>((?:(?!<(?:\w+:)?math\b).)*?)</(?:\w+:)?math>", re.DOTALL)
_MATHML_TOKEN = re.compile(r"<(/?)(?:\w+:)?([a-z][\w-]*)[^<>]*?(/?)>|([^<]+|<)")
_LAYOUTS = {
    ("msub", 2): "{}<sub>{}</sub>",
    ("msup", 2): "{}<sup>{}</sup>",
    ("msubsup", 3): "{}<sub>{}</sub><sup>{}</sup>",
    ("mfrac", 2): "{}/{}",
}
# Beside MathML, JATS repeats a formula as TeX; alone, Springer's comes as a whole document.
_TEX_TWIN = re.compile(
    r"<(?:jats:)?tex-math[^<>]*>[^<]*</(?:jats:)?tex-math>(?=\s*<(?:\w+:)?math\b)"
    r"|(?<=math>)\s*<(?:jats:)?tex-math[^<>]*>[^<]*</(?:jats:)?tex-math>"
)
_TEX_DOCUMENT = re.compile(r"\\documentclass.{0,1000}?\\begin\{document\}|\\end\{document\}", re.DOTALL)

# Crossref indents tags onto lines of their own, so a line break beside a tag may or may not be a space.
_INDENTATION = re.compile(
    r"(?<=[(\[/‐-])\n(?=<[ibs])|(?<=>)\n(?=[)\],.;:?/‐-])|\n(?=<sub>)"
    r"|(?<=</sub>)\n(?=O\b|[A-Z][a-z]?\n<sub>)|\n(?=<sup>)(?!<sup>\d+</sup>\n?[A-Z][a-z]?\b)"
    r"|(?<=\d</sup>)\n(?=[A-Z][a-z]?\b)"
)


def decode(text: str) -> str:
    """Characters for entities, and no tags but <i>, <b>, <sub> and <sup>."""
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    if "<" not in text:
        return text
    if "math" in text:
        text = _TEX_DOCUMENT.sub("", _TEX_TWIN.sub("", text))
        text = _MATHML.sub(_formula, text)
    text = _TAG.sub(_our_tag, text)
    return _INDENTATION.sub("", "\n".join(filter(None, map(str.strip, text.split("\n"))))) if "\n" in text else text


def _character(entity: re.Match[str]) -> str:
    """Registries escape twice over. `unescape` alone would also find "&not" in "&nothing;"."""
    character = unescape(f"&{entity[1]};")
    return character if len(character) <= 2 else f"&{entity[1]};"


def _our_tag(tag: re.Match[str]) -> str:
    name = (tag[2] or tag[3]).lower()
    if name in _KEPT and not tag[4]:
        return f"<{tag[1]}{_KEPT[name]}>"
    return " " if name in _BLOCKS else ""


def _formula(math: re.Match[str]) -> str:
    """Publishers drop the spaces around MathML, also where they separate words."""
    text = _linear(math[1])
    before, after = math.string[math.start() - 1 : math.start()], math.string[math.end() : math.end() + 1]
    is_script = text.startswith("<su")
    space_before = before.isalnum() and not is_script
    space_after = after.isalnum() and not (is_script and after.isupper())
    return (" " if space_before else "") + text + (" " if space_after else "")


def _linear(mathml: str) -> str:
    children: list[list[str]] = [[]]  # of each open element
    for closes, name, is_empty, text in _MATHML_TOKEN.findall(mathml):
        if text.strip() or is_empty:
            children[-1].append(text.strip())
        elif closes and len(children) > 1:
            parts = children.pop()
            children[-1].append(_element(name, parts))
        elif name and not closes:
            children.append([])
    return "".join(map("".join, children))


def _element(name: str, parts: list[str]) -> str:
    if name.startswith("annotation"):
        return ""
    layout = _LAYOUTS.get((name, len(parts)))
    return layout.format(*parts) if layout else ("√" if name == "msqrt" else "") + "".join(parts)
