"""Reading the TeX of titles and names. Nothing is run or expanded, and no input is an error.

pylatexenc is asked only what a rare command stands for. Its parser takes half a millisecond for a title, loses italics
and drops the words that authors define as macros.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from refkeeper_nb.text.tex_symbols import ACCENTS, MATH_ACCENTS, MATH_SYMBOLS, NUMBER_SETS, OPERATORS, TEXT_SYMBOLS

# Pandoc's rule, which spares "$5 to $10"; nor are words without a sign of TeX a formula: "US$5 in 2010 US$".
MATH = re.compile(
    r"(?<!\\)\$(?=\S)(?!(?=[^$\\^_{=]{1,200}\$)[^$]*?\s(?!log\b)[A-Za-z]{2})[^$]{1,200}?(?<=[^\s\\])\$(?!\d)"
)

_OTHER_MATH = re.compile(r"\$\$([^$]{1,200})\$\$|\\\(([^$]{1,200}?)\\\)")
_TOKEN = re.compile(
    rf"(?P<math>{MATH.pattern})"
    r"|\\url\s*\{(?P<url>[^{}]*)\}"
    r"|\\(?:href|noopsort|textcolor|color|[hv]space\*?|[hv]?phantom|raisebox)\s*\{(?:\\.|[^\\{}])*\}"
    r"|\\(?:kern|hskip|raise|lower)\s*-?[\d.]+\s*(?:e[mx]|pt|[cm]m)\s?"
    r"|\\ifmmode.{0,80}?\\else\b\s*"
    r"|\\(?P<command>[A-Za-z]+|[`'^~=.\"])(?P<space>\s*)(?P<argument>\{)?"
    r"|\\(?P<escaped>.)"
    r"|(?P<text>[^\\{}$]+|\$)"
    r"|(?P<brace>[{}])",
    re.DOTALL,
)
_FONTS = {
    **dict.fromkeys(("emph", "textit", "textsl", "mkbibemph", "mkbibitalic"), "i"),
    **dict.fromkeys(("textbf", "mkbibbold"), "b"),
    "textsubscript": "sub",
    "textsuperscript": "sup",
}
_SWITCHES = {"em": "i", "it": "i", "itshape": "i", "sl": "i", "bf": "b", "bfseries": "b"}
_SILENT = re.compile(
    r"relax|protect|fi|rm|sc|sf|tt|cal|left|right|[bB]igg?[lr]?|boldmath|unskip|ensuremath|nobreak|allowbreak|xspace"
    r"|\w+(?:shape|family|style|size)|small|large|tiny|normalfont|math(?:rm|bf|it|sf|tt|cal|bb|frak|scr)|bm|boldsymbol"
)
_ESCAPES = dict.fromkeys("\\,;: \n\t", " ") | dict.fromkeys("-/!@", "")
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "!`": "¡", "?`": "¿", "`": "‘", "~": " "}
_LIGATURE = re.compile("|".join(map(re.escape, _LIGATURES)))
_SINGLE_QUOTES = re.compile(r"(?<!\w)(‘[^‘’]{1,200}?)'(?!\w)")
_SYMBOLS = MATH_SYMBOLS | TEXT_SYMBOLS
_MARKS = ACCENTS | MATH_ACCENTS

_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_UNBRACED_SCRIPT = re.compile(r"(?<!\\)([_^])\s*(\\[A-Za-z]+(?:\{[^{}]*\})?|\\.|[^\s{}\\])")
_FRACTION = re.compile(rf"\\[dt]?frac\s*(?:{_GROUP}|(\w))\s*(?:{_GROUP}|(\w))")
_ROOT = re.compile(rf"\\sqrt\s*{_GROUP}")
_NUMBER_SET = re.compile(r"\\mathbb\s*(?:\{\s*([A-Z])\s*\}|([A-Z]))")


def with_dollars(text: str) -> str:
    r"""$$x$$ and \(x\) as $x$."""
    if "$$" not in text and "\\(" not in text:
        return text
    # In "$a$$b$$c$" the dollars that touch belong to separate formulas.
    return re.sub(
        f"{_OTHER_MATH.pattern}|{MATH.pattern}",
        lambda math: f"${inner.strip()}$" if (inner := math[1] or math[2]) else math[0],
        text,
    )


def decode(text: str) -> str:
    """TeX as rich text. A formula stays as it is, unless it is one symbol or script."""
    return _SINGLE_QUOTES.sub(r"\1’", _Reader(in_math=False).read(with_dollars(text)))


@lru_cache(maxsize=4096)
def decode_math(formula: str) -> str:
    """What stands between dollar signs, as characters with <sub> and <sup>."""
    formula = _NUMBER_SET.sub(lambda match: NUMBER_SETS.get(letter := match[1] or match[2], letter), formula)
    formula = _FRACTION.sub(lambda m: f"{{{_enclosed(m[1] or m[2] or '')}/{_enclosed(m[3] or m[4] or '')}}}", formula)
    formula = _ROOT.sub(lambda match: f"{{√{_enclosed(match[1])}}}", formula)
    formula = re.sub(r"\^(?:\\circ\b|\{\\circ\})", "°", formula)
    formula = _UNBRACED_SCRIPT.sub(r"\1{\2}", formula)
    formula = re.sub(r"(?<!\\)_\s*\{", r"\\textsubscript{", re.sub(r"(?<!\\)\^\s*\{", r"\\textsuperscript{", formula))
    return unicodedata.normalize("NFC", _Reader(in_math=True).read(formula))


def is_known(command: str) -> bool:
    return command in _SYMBOLS or command in _FONTS or command in _MARKS


def _enclosed(part: str) -> str:
    return f"({part})" if re.search(r"[-+/]|\S \S", part) else part


class _Reader:
    def __init__(self, in_math: bool) -> None:
        self.in_math = in_math
        self.out: list[str] = []
        self.closers = [""]  # for each open group, the tags that end with it
        self.accents: list[str] = []  # commands that wait for their letter

    def read(self, text: str) -> str:
        for token in _TOKEN.finditer(text):
            if token["text"]:
                run = token["text"]
                self._write(run.replace("~", " ") if self.in_math else _LIGATURE.sub(lambda m: _LIGATURES[m[0]], run))
            elif token["brace"] == "{":
                self.closers.append("")
            elif token["brace"]:
                self._close()
            elif token["command"]:
                self._command(token["command"], token["space"], bool(token["argument"]))
            elif token["escaped"]:
                self._write(_ESCAPES.get(token["escaped"], token["escaped"]))
            elif token["math"]:
                self._math(token["math"])
            elif token["url"]:
                self._write(token["url"])
        return "".join(self.out + self.closers[::-1])

    def _command(self, name: str, space: str, has_argument: bool) -> None:
        if name in _SWITCHES:
            self._open(_SWITCHES[name])
        if has_argument:
            self.closers.append("")
        if name in _MARKS:
            self.accents.append(name)
        elif name in _FONTS:
            self._open(_FONTS[name])
        elif name in ("enquote", "mkbibquote"):
            self.out.append("“")
            self.closers[-1] += "”"
        elif name in _SYMBOLS:
            # Whoever writes "\alpha decay" outside math means the space.
            self._write(_SYMBOLS[name] + (space if name in MATH_SYMBOLS and not self.in_math else ""))
        elif name in OPERATORS:
            follows_word = self.out and self.out[-1][-1:].isalnum()
            self._write(f" {name}{space}" if follows_word else name + space)
        elif name not in _SWITCHES and not _SILENT.fullmatch(name):
            # An author's macro is most often its own name (\iid), or formats its argument (\acro{DNA}).
            is_word = not has_argument or name.endswith("TeX")
            self._write(_rare_symbol(name) or (name + space if is_word else ""))

    def _math(self, math: str) -> None:
        is_simple = re.fullmatch(r"\$(?:\\([A-Za-z]+)|[<>|]|(?:\{\})?[_^](?:\w|\{[\w+-]+\}|\\circ|\{\\circ\}))\$", math)
        simplify = is_simple and (not is_simple[1] or is_simple[1] in MATH_SYMBOLS)
        self._write(decode_math(math[1:-1]) if simplify else math)

    def _open(self, tag: str) -> None:
        if not (self.in_math and tag in ("i", "b")):
            self.out.append(f"<{tag}>")
            self.closers[-1] = f"</{tag}>{self.closers[-1]}"

    def _close(self) -> None:
        self.out += [name for name in self.accents if not name.isalpha()]  # \~{} is a tilde
        self.accents.clear()
        if len(self.closers) > 1:
            self.out.append(self.closers.pop())

    def _write(self, text: str) -> None:
        if self.accents and text:
            letter = {"ı": "i", "ȷ": "j"}.get(text[0], text[0])
            text = letter + "".join(_MARKS[name] for name in reversed(self.accents)) + text[1:]
            self.accents.clear()
        self.out.append(text)


@lru_cache(maxsize=1024)
def _rare_symbol(command: str) -> str:
    spec = _pylatexenc_commands().get_macro_spec(command)
    text = spec.simplify_repl if spec else ""
    return text if isinstance(text, str) and len(text) == 1 else ""


@cache
def _pylatexenc_commands() -> Any:
    from pylatexenc.latex2text import get_default_latex_context_db

    return get_default_latex_context_db()
