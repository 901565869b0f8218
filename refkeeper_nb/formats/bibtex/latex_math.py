"""Formulas that are safe to hand to LaTeX.

A formula is parsed and written anew from commands that we know, so that it can neither run anything nor stop the run.
"""

import re
from functools import lru_cache

from refkeeper_nb.text.tex_symbols import MATH_ACCENTS, MATH_SYMBOLS, NUMBER_SETS, OPERATORS

COMMANDS = {character: f"\\{name}" for name, character in reversed(MATH_SYMBOLS.items())} | {
    **{character: rf"\mathbb{{{letter}}}" for letter, character in NUMBER_SETS.items()},
    "\u00b5": r"\mu",  # the micro sign
    "∆": r"\Delta",
    "⩽": r"\leq",
    "⩾": r"\geq",
    "−": "-",
}

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.")
_SIMPLE = re.compile(r"[A-Za-z0-9+\-*/=<>()\[\]|.,:;!?]|\\[%#&_$,;! |]")
_ONE_ARGUMENT = {*MATH_ACCENTS, "sqrt", "mathbb", "mathbf", "mathcal", "mathit", "mathrm", "mathsf", "mathtt"}
_TWO_ARGUMENTS = {"frac"}
_NO_ARGUMENT = {*MATH_SYMBOLS, *OPERATORS, "ldots", "rm", "bf", "it", "cal"}
# What needs a package, or is text inside math, becomes its nearest plain equivalent.
_EQUIVALENTS = {
    **dict.fromkeys((r"\text", r"\textrm", r"\mbox", r"\operatorname", r"\mathfrak"), r"\mathrm"),
    **dict.fromkeys((r"\boldsymbol", r"\bm", r"\textbf"), r"\mathbf"),
    **dict.fromkeys((r"\dfrac", r"\tfrac"), r"\frac"),
    r"\textit": r"\mathit",
    r"\texttt": r"\mathtt",
    r"\mathscr": r"\mathcal",
    r"\dots": r"\ldots",
}


class _Unsafe(ValueError):
    """A command that we do not know, or a formula that is not well formed."""


@lru_cache(maxsize=4096)
def safe_formula(formula: str) -> str | None:
    """The formula that stands between two dollar signs, or None if it has to be set as text."""
    formula = re.sub(r"\\(?:left|right)\b\.?", "", formula)
    formula = re.sub(r"(\\(?:text\w*|mbox)\{[^{}]*)", lambda words: re.sub(r"(?<!\\) ", r"\\ ", words[0]), formula)
    formula = "".join(f"{COMMANDS[sign]} " if sign in COMMANDS else sign for sign in formula)
    tokens = [_EQUIVALENTS.get(token, token) for token in reversed(_TOKEN.findall(formula + "}")) if token != " "]
    try:
        safe = _group(tokens)
    except _Unsafe:
        return None
    return safe if safe and not tokens else None


def _group(tokens: list[str]) -> str:
    """Everything up to the closing brace. The next token is the last in the list."""
    out, scripts = "", ""
    while tokens and tokens[-1] != "}":
        if tokens[-1] in ("^", "_", "'"):
            sign = tokens.pop()
            if sign.replace("'", "^") in scripts:
                raise _Unsafe
            scripts += sign.replace("'", "^")
            out += sign if sign == "'" else sign + _argument(tokens, always_braced=False)
        else:
            atom, scripts = _atom(tokens), ""
            out += f" {atom}" if atom[0].isalpha() and re.search(r"\\[A-Za-z]+$", out) else atom
    if not tokens:
        raise _Unsafe
    tokens.pop()
    return out


def _atom(tokens: list[str]) -> str:
    token = tokens.pop() if tokens else ""
    name = token[1:] if token.startswith("\\") else ""
    if token == "{":
        return f"{{{_group(tokens)}}}"
    if name in _ONE_ARGUMENT and tokens[-1:] != ["["]:
        return token + _argument(tokens)
    if name in _TWO_ARGUMENTS:
        return token + _argument(tokens) + _argument(tokens)
    if name in _NO_ARGUMENT or _SIMPLE.fullmatch(token):
        return token
    raise _Unsafe


def _argument(tokens: list[str], always_braced: bool = True) -> str:
    atom = _atom(tokens)
    return atom if atom[0] == "{" or (len(atom) == 1 and not always_braced) else f"{{{atom}}}"
