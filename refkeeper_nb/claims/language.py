"""Whether the model, which knows only English, can read a text."""

import re

from refkeeper_nb.text import stop_words
from refkeeper_nb.text.markup import fold

# The commonest words of other languages in the Latin script, without those that English science has too.
_FOREIGN = (stop_words.FOREIGN - {"et", "y"}) | stop_words.word_set(
    """ein eine einer einen ist sind wird werden wurde mit von zu zum bei auf im den dem nicht dass durch sich
    un une est sont dans pour par sur que qui au aux ont el los las del una por para con se es en su sus
    il che della delle dei sono nel gli da do dos em uma um com nao het een van zijn voor och att av som
    og af er ja jest sie nie oraz ze dla bir ve ile icin yang dan untuk dengan pada cua va trong"""
)
_SAMPLE = 600  # characters
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-ZÀ-ɏḀ-ỿ]{2,}")


def is_english(text: str) -> bool:
    """A Greek letter, or a name such as de la Torre, does not make it foreign."""
    words = fold(text := text[:_SAMPLE]).split()
    if not text.isascii() and len("".join(_OTHER_SCRIPT.findall(text))) > max(
        2, len(re.findall("[a-zA-Z]{2,}", text)) // 2
    ):
        return False
    foreign = sum(word in _FOREIGN for word in words)
    return foreign <= sum(word in stop_words.COMMON and word not in _FOREIGN and len(word) > 1 for word in words)
