"""Bytes as text, and the same text as the same bytes."""

import codecs
from typing import NamedTuple

from refkeeper_nb.errors import InputError

# Left to choose among all code pages, the library reads "Lefèvre" as "Lefčvre": names give it little to go by.
# Given Big5 or the Korean code page, it takes short Chinese texts for those.
_ENCODINGS = ["utf_16", "cp1252", "gb18030"]
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Decoded(NamedTuple):
    text: str  # with its own line ends, and without a byte order mark
    encoding: str
    bom: bytes

    def encode(self, text: str) -> bytes:
        """Another text as this one was saved. Raises UnicodeEncodeError if the encoding lacks a character."""
        return self.bom + text.encode(self.encoding)


def decode(raw: bytes, name: str) -> Decoded:
    """What is valid UTF-8 is never guessed at."""
    try:
        text, encoding = raw.decode("utf-8-sig"), "utf-8"
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        best = from_bytes(raw, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
        text, encoding = (str(best), best.encoding) if best else ("", "")
    if not encoding or "\0" in text:
        raise InputError(f"{name} is not text in an encoding that we know: save it again with the encoding UTF-8")
    bom = next(filter(raw.startswith, _MARKS), b"")
    return Decoded(text, _MARKS.get(bom, encoding), bom)
