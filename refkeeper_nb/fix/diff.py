"""Edits as a diff to read."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby

from refkeeper_nb.extract.locations import line_starts
from refkeeper_nb.fix.edits import Edit, applied

_CONTEXT = 45  # characters on either side, since a line may be a whole paragraph


class Lines:
    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = line_starts(text)

    def number(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def hunks(self, name: str, edits: Sequence[Edit]) -> Iterator[str]:
        """One for each line on which an edit starts. `edits` are in order."""
        for number, group in groupby(edits, key=lambda each: self.number(each.start)):
            own = list(group)
            first, after = self._starts[number - 1], self.number(own[-1].end)
            last = self._starts[after] if after < len(self._starts) else len(self._text)
            start, end = max(first, own[0].start - _CONTEXT), min(last, own[-1].end + _CONTEXT)
            old = self._text[start:end]
            new = applied(old, (Edit(each.start - start, each.end - start, each.new) for each in own))
            yield f"@@ {name} line {number}: {', '.join(dict.fromkeys(each.field for each in own))}"
            for sign, text in ("-", old), ("+", new):
                shown = f"{'…' if start > first else ''}{text}{'…' if end < last - 2 else ''}"
                yield from (f"{sign} {line}" for line in shown.splitlines())
