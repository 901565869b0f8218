"""Text as LaTeX that prints that very text, under BibTeX and under pandoc."""

import re
import unicodedata
from functools import lru_cache

from refkeeper_nb.formats.bibtex.latex_math import COMMANDS, safe_formula
from refkeeper_nb.text.markup import MATH, RICH_TAG, balanced, without_math
from refkeeper_nb.text.scripts import CJK_PUNCTUATION, has_cjk
from refkeeper_nb.text.tex_symbols import ACCENTS, LETTERS

# BibTeX counts escaped braces too, so each brings an invisible partner. (Pandoc drops \textbraceleft.)
_SYNTAX = {"\\": r"{\textbackslash}", "{": r"\{\vphantom{\}}", "}": r"\vphantom{\{}\}"}
_SIGNS = {
    **{sign: f"\\{sign}" for sign in "&%$#_"},
    "~": r"{\textasciitilde}",
    "^": r"{\textasciicircum}",
    "<": r"{\textless}",
    ">": r"{\textgreater}",
    "|": "{$|$}",
}
_PUNCTUATION = {"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"{\ldots}"}
_LOOK_ALIKES = {
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **dict(zip("‐‑‒―−ʼʻ´ĸ\ufffd", "--–—-’‘’κ?", strict=True)),
    **dict.fromkeys("¨¯¸ˆˇ˘˙˚˛˜˝", ""),  # accents that have lost their letter
}
_CHARACTERS = (
    {character: f"{{${command}$}}" for character, command in COMMANDS.items() if character != "†"}
    | {character: f"{{\\{name}}}" for name, character in LETTERS.items()}
    | _PUNCTUATION
)
_ACCENT_COMMANDS = {mark: name for name, mark in ACCENTS.items()}
_TAG_COMMANDS = {
    # A single pair of braces around a command would not keep its argument's capitals.
    "<i>": r"{{\emph{",
    "</i>": "}}}",
    "<b>": r"{{\textbf{",
    "</b>": "}}}",
    "<sub>": r"\textsubscript{",
    "</sub>": "}",
    "<sup>": r"\textsuperscript{",
    "</sup>": "}",
}

# These stay as they are: LaTeX reads them from UTF-8, and pandoc drops their commands.
_NATIVE = "¡¿¢£¥€§¶©®™°†‡•·ªº¼½¾‰№℃ȘșȚț"
_NATIVE_IN_T1 = "ÐðÞþĐđŊŋ«»‹›‚„"
_NEEDS_T1 = re.compile(rf"[{_NATIVE_IN_T1}]|\{{\\k\{{")
_NEEDS_UNICODE = re.compile(f"[^\x00-\x7f{_NATIVE}{_NATIVE_IN_T1}]")

_HARMLESS = re.compile(r"(?:[A-Za-z0-9 .:;()/+=*?!@\[\]]++|[-,'](?![-,']))*")
_LIGATURE = re.compile(r"([-–—](?=[-–—])|[!?](?=[`‘“])|,(?=,)|['’”](?=[’”])|[’”](?=')|[‘“](?=[‘“]))")
_OPENING_QUOTE = re.compile(r'(?<![^\s(\[{—–/-])"(?=\S)')
_GREEK_WORD = "[\u0386-\u03ce\u1f00-\u1fff]{4,}"
_BEYOND_ASCII = re.compile(f"{_GREEK_WORD}|[A-Za-z][\u0300-\u036f]+|[^\x00-\x7f][\u0300-\u036f]*")
_MARK = re.compile("[\u0300-\u036f\u20d0-\u20ff\ufe00-\ufe0f]")
_MARKUP = re.compile(f"({RICH_TAG.pattern})")


def escape_signs(text: str) -> str:
    """Enough for a field that styles do not print: nothing in it is a command, but letters stay as they are."""
    if "\\" in text or "{" in text or "}" in text:
        text = re.sub(r"[\\{}]", lambda match: _SYNTAX[match[0]], text)
    for sign, escaped in _SIGNS.items():
        if sign in text:
            text = text.replace(sign, escaped)
    return text.replace("--", "-{}-").replace("--", "-{}-") if "--" in text else text


def escape(text: str) -> str:
    """One tidy line of plain text."""
    if _HARMLESS.fullmatch(text):
        return text
    if '"' in text:  # LaTeX would print two closing quotes, and babel takes the sign for an accent
        text = _OPENING_QUOTE.sub("“", text).replace('"', "”")
    text = _LIGATURE.sub(r"\1{}", escape_signs(text))
    if text.isascii():
        return text
    encode = _in_cjk_text if has_cjk(text) else _encoded
    return _BEYOND_ASCII.sub(lambda match: encode(match[0]), text)


def name(text: str) -> str:
    """BibTeX cuts names up by its own count of braces, and would part a brace from its partner."""
    return escape(text).replace(_SYNTAX["{"], r"{\textbraceleft}").replace(_SYNTAX["}"], r"{\textbraceright}")


def title(rich: str) -> str:
    """Rich text, with braces around whatever a style must not put in lower case."""
    if "<" not in rich and "$" not in rich:
        return _protected(rich, is_start=True)
    rich = MATH.sub(lambda math: math[0] if safe_formula(math[0][1:-1]) else without_math(math[0]), rich)
    parts = enumerate(_MARKUP.split(balanced(rich)))
    return "".join(_TAG_COMMANDS.get(part) or _with_formulas(part, is_start=index == 0) for index, part in parts)


def needs_t1(latex: str) -> bool:
    return ("\\k{" in latex or not latex.isascii()) and bool(_NEEDS_T1.search(latex))


def needs_unicode(latex: str) -> bool:
    return not latex.isascii() and bool(_NEEDS_UNICODE.search(latex))


def _with_formulas(text: str, is_start: bool) -> str:
    out, position = "", 0
    for math in MATH.finditer(text):
        if formula := safe_formula(math[0][1:-1]):
            out += _protected(text[position : math.start()], is_start and not position) + f"{{${formula}$}}"
            position = math.end()
    return out + _protected(text[position:], is_start and not position)


def _protected(text: str, is_start: bool) -> str:
    """No program can tell "Bayesian" from "Analysis", so every capital is kept. Styles keep the first anyway."""
    words = text.split(" ")
    first = words[0]
    keeps_itself = is_start and first.isascii() and first[:1].isupper() and first[1:] == first[1:].lower()
    return " ".join([escape(first) if keeps_itself else _protected_word(first), *map(_protected_word, words[1:])])


@lru_cache(maxsize=65536)
def _protected_word(word: str) -> str:
    if word == word.lower():
        return escape(word)
    # Punctuation stays outside: BibTeX looks for a closing mark before it adds a full stop, and for a colon.
    latex = escape(word)
    core = latex.rstrip(",:;.?!")
    return f"{{{{{core}}}}}{latex[len(core) :]}" if core.startswith("\\") else f"{{{core}}}{latex[len(core) :]}"


def _in_cjk_text(characters: str) -> str:
    is_cjk_punctuation = re.match(f"[{CJK_PUNCTUATION}・]", characters)
    return characters if is_cjk_punctuation else _encoded(characters)


@lru_cache(maxsize=8192)
def _encoded(characters: str) -> str:
    """One character with its accents. A word in another alphabet is left to an engine that has its font."""
    if characters in _LOOK_ALIKES:
        return escape(_LOOK_ALIKES[characters])
    if characters in _CHARACTERS or characters in _NATIVE or characters in _NATIVE_IN_T1:
        return _CHARACTERS.get(characters, characters)
    if accented := _accented(characters):
        return accented
    if _MARK.match(characters[-1]) and not unicodedata.name(characters[0], "").startswith("CYRILLIC"):
        return escape(_MARK.sub("", characters))  # an accent that LaTeX has no way to place
    simpler = unicodedata.normalize("NFKC", characters)
    if simpler != characters and simpler.strip() == simpler:
        script = re.match("<(super|sub)>", unicodedata.decomposition(characters[0]))
        return f"{{\\text{script[1]}script{{{escape(simpler)}}}}}" if script else escape(simpler)
    if unicodedata.category(characters[0])[0] in "LMN" and not "\u2460" <= characters <= "\u27bf":
        return characters
    from anyascii import anyascii

    return escape(anyascii(characters) or "?")  # a rare symbol is not worth a document that does not compile


def _accented(characters: str) -> str:
    """In braces, so that BibTeX takes it for one letter when it abbreviates or sorts."""
    base, *marks = list(unicodedata.normalize("NFD", characters))
    is_latin = base.isalpha() and (base.isascii() or base in LETTERS.values())
    if not (is_latin and marks and all(mark in _ACCENT_COMMANDS for mark in marks)):
        return ""
    latex = _CHARACTERS.get(base, base)
    for mark in marks:
        command = _ACCENT_COMMANDS[mark]
        latex = f"{{\\{command}{{{latex}}}}}" if command.isalpha() and len(latex) == 1 else f"{{\\{command}{latex}}}"
    return latex
