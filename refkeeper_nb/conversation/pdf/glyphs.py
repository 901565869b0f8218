"""Letters for the glyphs that a PDF does not name plainly."""

import re

from refkeeper_nb.conversation.manuscripts import escaped
from refkeeper_nb.text.markup import tidy

LOST, LOST_THREE = "\ue000", "\ue001"  # a glyph without a letter, as wide as two letters or as three
COMBINING = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
ACCENT = re.compile(f"[{''.join(COMBINING)}]")

_LETTERS = str.maketrans(
    {
        **dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)),
        # As TeX's bitmap fonts number them.
        **dict(zip("\x1b\x1c\x1d\x1e\x1f\x0b\x0c\x0e\x0f", "ff fi fl ffi ffl ff fi ffi ffl".split(), strict=True)),  # noqa: SIM905
        **dict(zip("\x10\x11\x15\x16", "“”–—", strict=True)),
        **dict.fromkeys("\x02‐‑", "-"),
    }
)
# Browsers lose the letters of ligatures. Those around one nearly always tell which it was.
_LIGATURES = [
    ("ffl", re.compile(rf"(?<=[a-z]){LOST_THREE}(?=e|in|ue)", re.I)),
    ("ffi", re.compile(rf"(?<=[a-z]){LOST_THREE}", re.I)),
    ("ff", re.compile(rf"(?:(?<=\b[aeo])|(?<=di|[bs]u|co)){LOST}(?=[aeou])|(?<=[aeiou]){LOST}(?=s?(?![a-z]))", re.I)),
    ("fi", re.compile(rf"(?<=i){LOST}(?=[ae])|{LOST}(?=[b-df-hj-np-tv-xz]|el)", re.I)),
    ("fl", re.compile(rf"{LOST}(?=[a-z])", re.I)),
]


def readable(word: str) -> str:
    """As Markdown."""
    if not (word.isascii() and word.isprintable()):
        word = word.replace("-\xad‐", "-").translate(_LETTERS)  # Word for Mac writes each hyphen thrice
        if LOST in word or LOST_THREE in word:
            for letters, place in _LIGATURES:
                word = place.sub(letters, word)
            word = word.replace(LOST, "").replace(LOST_THREE, "")
        word = tidy(re.sub("\xad$", "-", word))
    return escaped(word)
