"""Between the markup that sources use and our rich text.

Rich text is Unicode that may hold <i>, <b>, <sub> and <sup> (as CSL-JSON allows) and TeX math between dollar signs.
Entities are decoded, so any other "<" or "&" is just that character.
"""

import re
import unicodedata

from refkeeper_nb.text import tags, tex
from refkeeper_nb.text.tex import MATH

__all__ = ["MATH", "RICH_TAG", "balanced", "fold", "from_html", "from_tex", "plain", "tidy", "without_math"]

RICH_TAG = re.compile(r"</?(?:i|b|sub|sup)>")

_TEX_SYNTAX = re.compile(r"[\\$~`]|--|''")
_STRAY_TEX = re.compile(
    rf"{MATH.pattern}|(?P<tex>\{{\\(?:[^{{}}]|\{{[^{{}}]*\}})*\}}|\\[A-Za-z]+(?:\{{[^{{}}]*\}})?"
    r"""|\\[`'^~=."](?:\{\\?[A-Za-z]\}|\\i\b|[A-Za-z])|\\[&%#_])"""
)
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ud800-\udfff\ufeff]"
)
_SCRIPT = re.compile(r"<(su[bp])>([^<]*)</\1>")
_POWER = re.compile(r"(?<=\d)<(sup)>([-+−]?\d+)</sup>")
_SCRIPT_FORMS = {
    "sup": dict(zip("0123456789+-−=()n*′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ*′", strict=True)),
    "sub": dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True)),
}

# Letters that Unicode does not take apart, as an English keyboard spells them.
_BASE_LETTERS = dict(zip("øłđðħıȷŋŧĸƒəɛɔ", "olddhijntkfeeo", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
_FOLDED = re.compile(f"[{''.join(_BASE_LETTERS)}\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u20d0-\u20ff\ufe00-\ufe0f]")
_NO_LETTERS = re.compile("[´¨¯¸ˆˇ˘˙˚˜˝™℠]")  # decomposed, these would split a word or add to it
_TYPED_SCRIPT = re.compile(r"(?<=[^\W_])(?:\^|_(?=\d|\w\b))")  # N^2, CO_2, l_p
_WORD = re.compile("[^\\W_\u02b9-\u02bf]+")
_ASCII_WORDS = bytes(byte if chr(byte).isalnum() else 32 for byte in range(256)).lower()


def from_html(text: str) -> str:
    """Rich text from a registry's HTML, JATS or MathML, and from the bits of TeX that publishers leave in it."""
    if "<" in text or "&" in text:
        text = balanced(tags.decode(text))
    if "\\" in text or "$" in text:
        text = _STRAY_TEX.sub(_decode_if_known, tex.with_dollars(text))
    return tidy(text)


def from_tex(text: str) -> str:
    """Rich text from a BibTeX field or other TeX. An unescaped &, %, # or _ is just that character."""
    return tidy(tex.decode(text) if _TEX_SYNTAX.search(text) else text.replace("{", "").replace("}", ""))


def without_math(rich: str) -> str:
    """Rich text with its formulas spelled in characters and tags, for readers that know no TeX."""
    return MATH.sub(lambda math: tex.decode_math(math[0][1:-1]), rich) if "$" in rich else rich


def plain(rich: str) -> str:
    """Rich text as a reader sees it, without tags or TeX: "CO2", but "10⁶" and "O(N²)"."""
    if "$" in rich:
        rich = MATH.sub(lambda math: _SCRIPT.sub(_script, tex.decode_math(math[0][1:-1])), rich)
    return RICH_TAG.sub("", _POWER.sub(_script, rich)) if "<" in rich else rich


def fold(rich: str) -> str:
    """Lower-case words without markup, accents, width or punctuation: the form in which texts are compared."""
    text = without_math(rich)
    if "<" in text:
        text = RICH_TAG.sub("", text)
    if "^" in text or "_" in text:
        text = _TYPED_SCRIPT.sub("", text)
    if text.isascii():
        return " ".join(text.encode().translate(_ASCII_WORDS).decode().split())
    text = unicodedata.normalize("NFKD", _NO_LETTERS.sub("", _INVISIBLE.sub("", text))).casefold()
    text = _FOLDED.sub(lambda match: _BASE_LETTERS.get(match[0], ""), text)
    return " ".join(_WORD.findall(unicodedata.normalize("NFC", text)))


def tidy(text: str) -> str:
    """One line of composed Unicode, without invisible characters."""
    if not text.isprintable() or "  " in text:
        text = " ".join(_INVISIBLE.sub("", text).split())
    return (text if text.isascii() else unicodedata.normalize("NFC", text)).strip()


def balanced(rich: str) -> str:
    """Without the tags that have no partner or enclose nothing."""
    if "<" not in rich:
        return rich
    parts = re.split(f"({RICH_TAG.pattern})", rich)
    opened: list[int] = []
    for index in range(1, len(parts), 2):
        if parts[index][1] != "/":
            opened.append(index)
        elif opened and parts[opened[-1]][1:] == parts[index][2:]:
            if opened.pop() == index - 2 and not parts[index - 1].strip():
                parts[index - 2] = parts[index] = ""
        else:
            parts[index] = ""
    for index in opened:
        parts[index] = ""
    return "".join(parts)


def _decode_if_known(match: re.Match[str]) -> str:
    r"""Any other backslash is text, as in "C:\data" or a paper about \input."""
    if not match["tex"] or not all(map(tex.is_known, re.findall(r"\\([A-Za-z]+)", match[0]))):
        return match[0]
    return tex.decode(match[0]) or match[0]


def _script(match: re.Match[str]) -> str:
    forms, text = _SCRIPT_FORMS[match[1]], match[2]
    if all(character in forms for character in text):
        return "".join(map(forms.__getitem__, text))
    return ("^" if match[1] == "sup" else "_") + (text if text.isalnum() or len(text) == 1 else f"({text})")
