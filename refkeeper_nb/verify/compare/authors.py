"""Comparing a cited author list with a record's."""

from collections.abc import Sequence

from refkeeper_nb.records import Citation, Name, Record
from refkeeper_nb.verify.compare.names import same_person, same_surname
from refkeeper_nb.verify.compare.spelling import is_latin

_LONG_LIST = 19  # APA prints 19 names at most, and longer lists vary from registry to registry
_MOST_COMPARED = 200  # of the thousands that a physics collaboration lists


def creators(record: Record) -> list[Name]:
    return record.author or record.editor


def first_author_agrees(citation: Citation, record: Record) -> bool | None:
    """None where the two cannot be compared: one side has no names, only a group, or another script."""
    cited, found = citation.authors or citation.editors, creators(record)
    if not cited or not found:
        return None
    first, people = cited[0], _people(found)
    # Sources differ on whether a collaboration stands before its members, after them, or in their place.
    leads = [found[0], *people[:1], *(name for name in found if name.literal), *record.editor[:1]]
    if any(same_surname(ours, theirs) for ours in (first, *_people(cited)[:1]) for theirs in leads):
        return True
    if not _people(cited) and not people:
        return False
    comparable = _people(cited) and people and is_latin(first.surname) == is_latin(people[0].surname)
    return False if comparable else None


def hides_members(citation: Citation, record: Record) -> bool:
    """The citation names people and the record only a group, which they may or may not belong to."""
    return bool(_people(citation.authors) and record.author and not _people(record.author))


def shared(citation: Citation, record: Record) -> int:
    """How many of the first cited authors the record has, in any order."""
    return len(_pair(citation.authors[:_LONG_LIST], creators(record)))


def difference(citation: Citation, record: Record) -> str:
    """How the cited list contradicts the record's, as the end of a sentence about the record; "" if it does not."""
    cited, found = _people(citation.authors), _people(record.author)
    if not cited or not found or is_latin(cited[0].surname) != is_latin(found[0].surname):
        return ""
    cited = cited[: len(found) if record.more_authors else _MOST_COMPARED]
    places = _pair(cited, record.author)
    strangers = [name for index, name in enumerate(cited) if index not in places]
    # A record that lists a group may leave out its members.
    if strangers and not (len(found) < len(record.author) and len(places) >= len(found)):
        return f"does not list {listed(strangers)} among the authors"
    # Open Library lists translators and writers of forewords too, and software all who contributed, in any order.
    if record.source == "Open Library" or record.type == "software":
        return ""
    taken = set(places.values())
    left_out = [name for index, name in enumerate(record.author) if index not in taken and not name.literal]
    is_whole_list = not citation.et_al and (citation.formal or citation.key) and len(cited) == len(citation.authors)
    if left_out and is_whole_list and len(cited) < _LONG_LIST and not _repeats(left_out, cited):
        return f"also lists {listed(left_out)}, and the citation has no “et al.”"
    order = [places[index] for index in sorted(places)]
    return "has the authors in another order" if order != sorted(order) and len(cited) < _LONG_LIST else ""


def listed(names: Sequence[Name], limit: int = 3) -> str:
    shown = ", ".join(map(str, names[:limit]))
    return f"{shown} and {len(names) - limit} more" if len(names) > limit else shown


def _people(names: Sequence[Name]) -> list[Name]:
    return [name for name in names if not name.literal]


def _repeats(names: Sequence[Name], others: Sequence[Name]) -> bool:
    """Some records list every author twice."""
    return all(name in others for name in names)


def _pair(cited: Sequence[Name], found: Sequence[Name]) -> dict[int, int]:
    """The place in `found` of each cited name that it has. Looking onward first keeps two Wangs in their order."""
    places: dict[int, int] = {}
    free, last = list(range(len(found))), -1
    for index, name in enumerate(cited):
        onward_first = sorted(free, key=last.__gt__)
        if (place := next((at for at in onward_first if same_person(name, found[at])), None)) is not None:
            places[index] = last = place
            free.remove(place)
    return places
