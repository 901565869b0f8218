"""To BibTeX, a @string of one .bib file holds in those after it."""

import re
from collections.abc import Iterable

from refkeeper_nb.formats.bibtex.syntax import end_of_part
from refkeeper_nb.text.turn import Turn

_START = re.compile(r"(?im)^[ \t]*@string\s*(?=\{)")
_LONGEST = 2000


def share_macros(turns: Iterable[Turn]) -> None:
    """Each file is given the earlier definitions as lines before its first, so that its own keep their numbers."""
    earlier: dict[str, None] = {}
    for turn in (turn for turn in turns if turn.format == "bibtex"):
        rests = [turn.text[each.end() : each.end() + _LONGEST] for each in _START.finditer(turn.text)]
        if turn.line == 1:
            lent = "".join(f"@string{definition}\n" for definition in earlier)
            turn.text, turn.line = lent + turn.text, 1 - lent.count("\n")
        earlier |= dict.fromkeys(rest[:end] for rest in rests if (end := end_of_part(rest)))
