"""The characters of Chinese, Japanese and Korean, as ranges to put between a pattern's brackets."""

import re

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
UNSPACED = HAN + "\u3040-\u30ff"  # with Japanese kana: what is written without spaces between words
CJK = UNSPACED + "\uac00-\ud7af"  # with Korean
CJK_PUNCTUATION = "\u3000-\u303f\uff00-\uffef"  # and the full-width forms of ASCII

_CJK = f"[{CJK}]"  # compiled at first use: that takes milliseconds, and ASCII never needs it


def has_cjk(text: str) -> bool:
    return not text.isascii() and bool(re.search(_CJK, text))


def count_cjk(text: str) -> int:
    return 0 if text.isascii() else len(re.findall(_CJK, text))
