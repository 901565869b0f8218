"""A citation beside its record, with the differing words marked."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from refkeeper_nb.records import Citation, Correction, Record
from refkeeper_nb.text.markup import fold, plain
from refkeeper_nb.view import html_text

FIELDS = ("title", "authors", "year", "venue", "volume", "issue", "pages", "doi", "arxiv", "isbn")
_SHOWN_AUTHORS = 12
_PIECE = re.compile(r"([\u3400-\u9fff]|[^\W\u3400-\u9fff]+)")  # a Chinese character or a word


def marked(cited: str, found: str) -> tuple[str, str]:
    """Both texts as HTML. Case, accents and punctuation are no difference."""
    old, new = _PIECE.split(cited), _PIECE.split(found)  # words stand at the odd places
    matcher = SequenceMatcher(None, list(map(fold, old[1::2])), list(map(fold, new[1::2])))
    old, new = list(map(html_text, old)), list(map(html_text, new))
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if change != "equal":
            _enclose(old, old_start, old_end, "del")
            _enclose(new, new_start, new_end, "ins")
    return "".join(old), "".join(new)


def side_by_side(
    cited: Citation, record: Record | None, corrections: list[Correction], *, is_suggestion: bool
) -> list[tuple[str, str, str]]:
    """Each field with what was cited and what was found, as HTML.

    Of a verified work only the corrections are marked: an abbreviation or a missing subtitle is no fault.
    """
    if record is None:
        return [(each.field, *marked(each.cited, each.found)) for each in corrections if each.found]
    found = Citation.of(record)
    rows = {}
    for field in FIELDS:
        pair = _text(cited, field), _text(found, field)
        if is_suggestion and all(pair) and field != "venue":
            rows[field] = marked(*pair)
        elif any(pair):
            rows[field] = html_text(pair[0]), html_text(pair[1])
    rows |= {each.field: marked(each.cited, each.found) for each in corrections}
    return [(field, *pair) for field, pair in rows.items()]


def _text(work: Citation, field: str) -> str:
    if field == "authors":
        more = work.et_al or len(work.authors) > _SHOWN_AUTHORS
        return ", ".join(name.surname for name in work.authors[:_SHOWN_AUTHORS]) + " …" * (more and bool(work.authors))
    return plain(work.title) if field == "title" else str(getattr(work, field) or "")


def _enclose(pieces: list[str], first_word: int, end_word: int, tag: str) -> None:
    if first_word < end_word:
        pieces[2 * first_word + 1] = f"<{tag}>{pieces[2 * first_word + 1]}"
        pieces[2 * end_word - 1] += f"</{tag}>"
