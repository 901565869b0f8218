"""Links whose address is written elsewhere in the text, as Markdown and reStructuredText allow."""

import re
from collections import Counter

_TARGET = re.compile(
    r"(?m)^ {0,12}(?:\[(?P<label>[^\[\]\n^]{1,300})\]|\.\. _`?(?P<name>[^`\n]{1,300}?)`?):"
    r"\s{1,24}<?(?P<url>https?://[^\s>]+)>? *$"
)
_USE = re.compile(
    r"\[(?P<text>[^\[\]]{10,300})\](?:\[(?P<label>[^\[\]\n]{0,40})\]|(?![(:]))|`(?P<name>[^`<]{10,300})`_"
)


def with_inline_links(text: str) -> str:
    """Moves each address to its words, so that they are checked against it. Lines keep their numbers."""
    targets = list(_TARGET.finditer(text))
    counts = Counter(map(_name, targets))  # numbering may restart within a file
    addresses = {_name(target): target["url"] for target in targets if counts[_name(target)] == 1}
    used = set()

    def inline(use: re.Match[str]) -> str:
        if (name := _name(use)) not in addresses:
            return use[0]
        used.add(name)
        return f"[{use['text'] or use['name']}]({addresses[name]})"

    if not addresses:
        return text
    text = _USE.sub(inline, text)
    return _TARGET.sub(lambda target: "\n" * target[0].count("\n") if _name(target) in used else target[0], text)


def _name(match: re.Match[str]) -> str:
    return " ".join((match["label"] or match["name"] or match["text"]).replace("\\", "").lower().split())
