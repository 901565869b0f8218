"""The passages of an item's annotations, notes, abstract and full text that best fit a query."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from refkeeper_nb.errors import UsageError
from refkeeper_nb.integrations.zotero.children import Family, child_of, full_text, is_file
from refkeeper_nb.integrations.zotero.client import Row
from refkeeper_nb.integrations.zotero.items import html_text, label
from refkeeper_nb.services import fields
from refkeeper_nb.text import ranking

SOURCES = ("annotations", "notes", "abstract", "fulltext")
PASSAGE_LENGTH = 600

# Up to the last end of a sentence that fits, else the last space, else anywhere, as Chinese has no spaces.
_PASSAGE = re.compile(
    rf"\S(?:.{{,{PASSAGE_LENGTH}}}$|.{{100,{PASSAGE_LENGTH}}}(?:[.!?](?= )|[。！？])"
    rf"|.{{100,{PASSAGE_LENGTH}}}(?= )|.{{{PASSAGE_LENGTH}}})"
)


@dataclass
class Passage:
    text: str
    source: str  # annotation, comment (the user's words on an annotation), note, abstract or fulltext
    ref: str  # of the annotation, note, item or attachment that holds it
    item: str  # the item's title
    page: str = ""  # an annotation's is as printed; the full text's counts from the start of the file
    score: float = 0


def best_passages(
    families: Sequence[Family],
    query: str,
    sources: Collection[str],
    attachments: Sequence[str],
    limit: int,
    remarks: list[str],
) -> list[Passage]:
    """`attachments` is empty for the best one's text, or holds "all" or keys. `remarks` gains what was not searched."""
    if not ranking.words(query):
        raise UsageError("There is nothing to look for: give some telling words, as in: zotero retrieve 1 sample size")
    keys = {each.rpartition("/")[2].upper() for each in attachments}
    if unknown := keys - {"ALL", *(row.key for family in families for row in family.attachments)}:
        raise UsageError(f"{min(unknown)} is no attachment of this item: `zotero children` lists them")
    passages = [
        replace(whole, text=piece)
        for family in families
        for whole in _texts(family, sources or SOURCES, keys, remarks)
        for piece in _PASSAGE.findall(" ".join(whole.text.split()))
    ]
    ranked = ranking.rank(query, [passage.text for passage in passages], limit)
    return [replace(passages[at], score=round(score, 3)) for at, score in ranked]


def _texts(family: Family, sources: Collection[str], keys: set[str], remarks: list[str]) -> Iterator[Passage]:
    library, title = family.library, family.title
    files = [row for row in family.attachments if is_file(row) and (not keys or keys & {"ALL", row.key})]
    if "annotations" in sources:
        for mark in (child_of(library, row) for row in family.annotations(files, remarks)):
            yield Passage(mark.text, "annotation", mark.ref, title, mark.page)
            yield Passage(mark.comment, "comment", mark.ref, title, mark.page)
    if "notes" in sources:
        yield from (Passage(html_text(row.text("note")), "note", library.ref(row.key), title) for row in family.notes)
    if "abstract" in sources:
        yield Passage(fields.text(family.item.text("abstractNote")), "abstract", library.ref(family.item.key), title)
    if "fulltext" in sources:
        if not files:
            remarks.append(f"{library.ref(family.item.key)} has no attached file, so no full text was searched.")
        yield from _pages(family, files, title, remarks, only_best=not keys)


def _pages(
    family: Family, files: Sequence[Row], title: str, remarks: list[str], *, only_best: bool
) -> Iterator[Passage]:
    for file in files:
        ref, text = family.library.ref(file.key), full_text(family.library, file)
        if not (text and text.content.strip()):
            remarks.append(f"Zotero has no indexed text of “{label(file)}” ({ref}), so it was not searched.")
            continue
        if text.coverage:
            remarks.append(f"Zotero has indexed only {text.coverage} of “{label(file)}” ({ref}).")
        pages = text.content.split("\f")
        for number, page in enumerate(pages, 1):
            yield Passage(page, "fulltext", ref, title, str(number) if len(pages) > 1 else "")
        if only_best:
            if file is not files[-1]:
                remarks.append("It has more files: --attachment=all searches them too.")
            return
