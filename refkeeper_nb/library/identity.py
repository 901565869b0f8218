"""Telling whether two entries are about one work."""

from hashlib import sha256

from refkeeper_nb.records import Citation, Entry, Record
from refkeeper_nb.text import identifiers
from refkeeper_nb.text.markup import fold

_IDENTIFIERS = ("doi", "arxiv", "pmid")


def wording(cited: Citation) -> str:
    """Equal for citations that claim the same, wherever they stand."""
    claims = (
        *(cited.title, cited.venue, cited.volume, cited.pages, cited.edition, str(cited.year)),
        *(cited.doi, cited.arxiv, cited.isbn, cited.pmid, cited.report),
        *(name.surname for name in cited.authors),
        "" if cited.title or cited.doi or cited.arxiv or cited.isbn or cited.pmid or cited.report else cited.text,
    )
    return "cited:" + sha256("\0".join(claims).casefold().encode()).hexdigest()[:16]


def wordings(entry: Entry) -> set[str]:
    return {wording(cited) for cited in (entry.cited, *entry.aliases)}


def clues(work: Record | Citation) -> list[str]:
    """Two descriptions of one work share at least one of these. Sharing one does not prove it."""
    found = [f"{name}:{value}" for name in _IDENTIFIERS if (value := getattr(work, name))]
    if work.isbn:
        found.append(f"isbn:{identifiers.isbn13(work.isbn)}")
    if work.title:
        found.append(f"title:{_title(work)}:{work.year}:{_first_author(work)}")
    return found


def marks(entry: Entry) -> set[str]:
    """What shows, once the entry is gone, that a new one is the same work and may have its key again."""
    record = entry.record
    if record is None:
        return wordings(entry)
    return wordings(entry) | {f"doi:{record.doi}" if record.doi else wording(Citation.of(record))}


def same_work(a: Entry, b: Entry) -> bool:
    """A preprint and its published version are two works here, since each has a record of its own."""
    if a.record and b.record:
        return same_record(a.record, b.record)
    one, other = a.record or a.cited, b.record or b.cited
    if bool(one.title) != bool(other.title) and {a.status, b.status} & {"quarantined", "manual"}:
        return False  # a bare identifier says nothing about a title that no registry has confirmed
    # An identifier that was not checked may stand under an invented title, so the titles must agree too.
    return not _conflict(one, other) and _titles_agree(one, other) and _share_a_clue(one, other)


def same_record(one: Record, other: Record) -> bool:
    if one.doi and one.doi == other.doi:
        return True
    if _conflict(one, other) or one.is_preprint != other.is_preprint:
        return False
    if any(getattr(one, name) and getattr(other, name) for name in ("arxiv", "pmid")):
        return True
    return _titles_agree(one, other) and _share_a_clue(one, other)


def same_title(one: Record | Citation, other: Record | Citation) -> bool:
    return bool(one.title) and _title(one) == _title(other)


def resembles(one: Record | Citation, other: Record | Citation) -> bool:
    """Too weak to prove anything, but enough to take one for a revision of the other when they share a key."""
    return same_title(one, other) or (_first_author(one), one.year) == (_first_author(other), other.year)


def _conflict(one: Record | Citation, other: Record | Citation) -> bool:
    pairs = [(getattr(one, name), getattr(other, name)) for name in _IDENTIFIERS]
    if any(a and a == b for a, b in pairs[:1]):
        return False
    return any(a and b and a != b for a, b in [*pairs, (one.volume, other.volume)])


def _titles_agree(one: Record | Citation, other: Record | Citation) -> bool:
    return not (one.title and other.title) or same_title(one, other)


def _share_a_clue(one: Record | Citation, other: Record | Citation) -> bool:
    return not set(clues(one)).isdisjoint(clues(other))


def _title(work: Record | Citation) -> str:
    return fold(work.title).replace(" ", "")


def _first_author(work: Record | Citation) -> str:
    names = work.author if isinstance(work, Record) else work.authors
    return fold(names[0].surname).rpartition(" ")[2] if names else ""
