"""The numbers of a reference list: the text's own, or else by the order of first citation."""

from collections.abc import Sequence

from refkeeper_nb.records import Entry, Mention, Occurrence


def numbered(entries: Sequence[Entry], source: str | None = None) -> list[tuple[int, Entry]]:
    """In order. Give every work that the text cites, so that one left out of the list does not pass on its number.

    Args:
        source: Only the citations in this file count.
    """
    cited = [(e, [each for each in e.occurrences if source in (None, each.source)]) for e in entries]
    cited.sort(key=lambda pair: _first_place(*pair))
    own: dict[int, Entry] = {}
    for entry, occurrences in cited:
        for number in (int(each.label) for each in occurrences if each.label.isdecimal()):
            if own.setdefault(number, entry) is not entry:  # several lists, each numbered from 1
                return [(number, entry) for number, (entry, _) in enumerate(cited, 1)]
    labelled = set(map(id, own.values()))
    others = [entry for entry, _ in cited if id(entry) not in labelled]
    return [*sorted(own.items()), *enumerate(others, max(own, default=0) + 1)]


def _first_place(entry: Entry, occurrences: Sequence[Occurrence]) -> tuple[object, ...]:
    """A work that a sentence mentions comes before one that only stands in a list, and that before a saved one."""
    mentions = [(*_place(m), m.order, m.text.find(each.key)) for each in occurrences for m in each.mentions]
    places = [(*_place(each), 0, 0) for each in occurrences if each.origin != "saved" and not (each.formal or each.key)]
    if mentions or places:
        return 0, min(mentions or places)
    listed = [_place(each) for each in occurrences if each.origin != "saved"]
    return (1, min(listed)) if listed else (2, entry.key)


def _place(found: Occurrence | Mention) -> tuple[str, int, int, int]:
    return found.source, found.cell or 0, found.page or 0, found.line or 0
