"""The reference list that `bibliography` writes into a text. While it is as we wrote it, it cites nothing."""

import re
from hashlib import blake2s

from refkeeper_nb.text.markup import fold

_NAME = "<!-- refkeeper's reference list"
_LIST = re.compile(rf"(?s){_NAME} (\w+) -->((?:(?!{_NAME}).)*?)<!-- end of the list -->")


def marked(markdown: str) -> str:
    return f"{_NAME} {_digest(markdown)} -->\n\n{markdown}\n\n<!-- end of the list -->"


def find_list(text: str) -> re.Match[str] | None:
    return _LIST.search(text) if _NAME in text else None


def is_unchanged(found: re.Match[str]) -> bool:
    return found[1] == _digest(found[2])


def without_list(text: str) -> str:
    """Every other character keeps its line."""
    if _NAME not in text:
        return text
    return _LIST.sub(lambda found: "\n" * found[0].count("\n") if is_unchanged(found) else found[0], text)


def _digest(markdown: str) -> str:
    """Of the words alone, since editors rewrap lines and change line ends."""
    return blake2s(fold(markdown).encode(errors="replace"), digest_size=4).hexdigest()
