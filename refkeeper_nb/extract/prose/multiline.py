"""Works that are spread over several blocks: a title, with its authors, year and link beneath it or beside it."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from refkeeper_nb.extract import words
from refkeeper_nb.extract.markup.blocks import Block
from refkeeper_nb.extract.markup.styled import MASK, Span
from refkeeper_nb.extract.passage import Passage
from refkeeper_nb.extract.prose.adjacent_ids import attach, only_points
from refkeeper_nb.extract.reference.bylines import copy_authors, read_credit
from refkeeper_nb.extract.reference.line import Work
from refkeeper_nb.extract.reference.source import read_source
from refkeeper_nb.extract.reference.titles import clean_title, could_be_title, looks_like_title, marked_title
from refkeeper_nb.records import Citation
from refkeeper_nb.text.scripts import has_cjk

_MAX_BENEATH = 10
_MAX_LENGTH = 1500
_YEAR = re.compile(rf"(?<!\d){words.YEAR}(?!\d)")


def read_multiline(passages: Sequence[Passage], index: int) -> None:
    """Completes the work at the head of a passage from the passages around it, or finds that its head is one."""
    lead = passages[index]
    if lead.block.field not in ("", "title") or len(lead.works) > 1:
        return
    if lead.works and lead.works[0].start > lead.start + 1 and lead.works[0].end < len(lead.styled.text) - 3:
        return  # it is only mentioned on the way
    beneath = list(_beneath(passages, index))
    above = _credit_above(passages[index - 1], lead) if index else None
    if not (beneath or above or lead.block.field):
        return
    if not (work := lead.works[0] if lead.works else _head(lead)):
        return
    cited = replace(work.cited)
    used = []
    if above and cited.title and not cited.authors:
        used.append(passages[index - 1])
        copy_authors(cited, above)
        cited.year = cited.year or above.year
    used += [passage for passage in beneath if _add_fields(passage, cited)]
    if not lead.works and not _is_work(lead, cited):
        if not (cited.authors and cited.year and (cited.doi or cited.arxiv or cited.pmid)):
            if lead.block.field and cited.year and cited.authors and not cited.authors[0].given:
                lead.possible_titles[work.start] = work.end  # writers who sign their own text give their full names
            return
        cited.title = cited.text = ""  # the head is the name of a model or a topic
    for passage in used:
        passage.absorbed = True
    lead.continued_in = used
    if not lead.works:
        cited.text = _describe(cited)
    lead.works = [Work(cited, work.start, work.end)]


def _is_under(block: Block, lead: Block) -> bool:
    bulleted = block.kind == "item" and not block.label and bool(lead.label or (lead.kind == "text" and block.field))
    return block.depth > lead.depth or lead.kind == "heading" or bulleted


def _beneath(passages: Sequence[Passage], index: int) -> Iterator[Passage]:
    lead = passages[index].block
    labelled = bool(lead.field)
    for passage in passages[index + 1 : index + 1 + _MAX_BENEATH]:
        block = passage.block
        if block.kind == "heading" or block.bracketed or (lead.kind == "cell" and block.line != lead.line):
            return
        # An identifier in the next paragraph or bullet is another work, unless it goes on a run of labelled fields.
        labelled = bool(block.field) and (labelled or block.field != "link")
        beside = bool(lead.field) and block.kind == "item" and not block.label
        beside |= passage is passages[index + 1] and _follows_sentence(passages, index)
        if not (labelled or beside or _is_under(block, lead)) or passage.absorbed or _has_title(passage):
            return
        yield passage


def _follows_sentence(passages: Sequence[Passage], index: int) -> bool:
    """Whether a paragraph ends by naming a title, and the next is one link and no start of a list of them."""
    lead, *after = passages[index : index + 3]
    if not lead.works or lead.block.kind != "text" or after[0].block.kind != "text":
        return False
    work, links = lead.works[-1], [bool(other.styled.ids and only_points(other.styled.shape)) for other in after]
    is_last = not work.cited.formal and work.end > len(lead.styled.text) - 3 and not lead.styled.ids
    return is_last and links[0] and not any(links[1:])


def _has_title(passage: Passage) -> bool:
    if passage.block.field == "title" and not only_points(passage.styled.shape):
        return True
    shape = passage.styled.shape.strip()
    is_set_off = any(span.end - span.start >= len(shape) for span in passage.styled.spans)
    is_plain = ": " in shape or (words.length(shape) > 6 and words.is_capitalised(shape) and "," not in shape)
    if is_set_off and not passage.block.field and is_plain and looks_like_title(shape, 5):
        return True  # as a README's, whose authors follow
    return any(work.cited.title and not _is_journal(passage, work.cited) for work in passage.works)


def _is_journal(passage: Passage, cited: Citation) -> bool:
    """Indented under a title, "Ho et al., Neural Computation, 2020" is its credit. "Deep Learning" is a book."""
    is_alone = passage.block.depth and not (cited.venue or cited.publisher or passage.styled.spans)
    return bool(is_alone) and words.may_name_journal(cited.title) and not cited.title.endswith("Learning")


def _credit_above(above: Passage, lead: Passage) -> Citation | None:
    """ "Daly et al. (2008)" on a line of its own, with the title beneath it."""
    is_title = lead.block.field == "title" or lead.styled.spans_in(lead.start, lead.start + 1)
    if above.works or above.absorbed or not is_title or not _is_under(lead.block, above.block):
        return None
    return _only_credit(above)


def _only_credit(passage: Passage) -> Citation | None:
    cited, shape = Citation(), passage.styled.shape
    if len(shape) > _MAX_LENGTH or not _YEAR.search(shape):
        return None
    end = read_credit(passage.styled, passage.start, cited)
    return cited if cited.authors and cited.year and _adds_nothing(shape[end:]) else None


def _adds_nothing(rest: str) -> bool:
    """After authors or a venue, a capitalised word is a journal's initials or a note such as "Oral"."""
    return bool(re.fullmatch(r"[ ().,:]*(?:[A-Z]\w+[ ).:]*)?", rest))


def _head(lead: Passage) -> Work | None:
    """What the first block says by itself: authors and a year, or a title."""
    styled, cited = lead.styled, Citation()
    if named := _only_credit(lead):
        return Work(named, lead.start, len(styled.text))
    spans = [span for span in styled.spans_in(lead.start, lead.start + 1) if span.kind not in ("code", "math")]
    span = spans[-1] if spans else Span(lead.start, len(styled.shape.partition(MASK)[0].rstrip("([ -")), "plain")
    start, end = marked_title(styled, span)
    if not could_be_title(styled.shape[start:end]) or styled.shape[read_credit(styled, span.end, cited) :].strip(
        " ).:]"
    ):
        return None
    cited.title, cited.edition = clean_title(styled, start, end)
    if year := re.search(rf"\(({words.YEAR})\)$", styled.shape[start:end]):
        cited.year = int(year[1])
    return Work(cited, lead.start, len(styled.text))


def _add_fields(passage: Passage, cited: Citation) -> bool:
    """Adds nothing unless the passage is labelled as a field, or is nothing but fields, of this very work."""
    own = _fields(passage)
    if not own or (own.authors and cited.authors and own.first_author != cited.first_author):
        return False
    if not passage.block.field and own.year and cited.year and own.year != cited.year:
        return False
    trial = replace(cited)
    ids = (found for found in passage.styled.ids if found.is_scholarly)
    if not all(found.value and attach(trial, found) for found in ids):
        return False
    if not cited.authors:
        copy_authors(cited, own)
    for name in Citation.__struct_fields__:
        if not getattr(cited, name) and name != "et_al":
            setattr(cited, name, getattr(trial, name) or getattr(own, name))
    return True


def _fields(passage: Passage) -> Citation | None:
    styled, field, own = passage.styled, passage.block.field, Citation()
    if len(styled.text) > _MAX_LENGTH or (not field and words.lower_words(styled.shape) > 6):
        return None
    if field == "year":
        own.year = int(year[0]) if (year := _YEAR.search(styled.shape)) else None
    elif field == "source":
        read_source(styled, passage.start, len(styled.text), own, expects_venue=True)
    elif field != "link":
        end = read_credit(styled, passage.start, own, announced=field == "authors")
        says = own.authors or own.venue or own.year or styled.ids
        if field != "authors" and not (
            says and (only_points(styled.shape[end:]) or (own.year and _adds_nothing(styled.shape[end:])))
        ):
            return None
    return own


def _is_work(lead: Passage, cited: Citation) -> bool:
    identified = bool(cited.doi or cited.arxiv or cited.isbn or cited.pmid or cited.url)
    title, block = cited.title, lead.block
    named = block.field == "title" or any(span.kind == "quote" for span in lead.styled.spans)
    if not title:
        return identified
    if not named and ((block.kind == "cell" and not lead.styled.spans) or lead.styled.text.endswith(":")):
        return False
    is_expected = block.listed or block.recommended or block.label or words.is_academic(title)
    if block.is_stacked and not (identified or cited.venue or cited.publisher or is_expected):
        return False
    if cited.authors:
        # A notebook's own heading, author and date cite nothing.
        in_list = block.listed or block.label or block.depth or block.kind in ("item", "cell")
        published = bool(cited.venue or cited.publisher)
        several = cited.et_al or (in_list and len(cited.authors) > 1)
        likely = (several and cited.year) or (lead.scholarly and in_list and (cited.year or named or block.listed))
        return bool(identified or published or likely) and looks_like_title(title, 2 if named or published else 3)
    if not looks_like_title(title, 3 if named or (block.listed and cited.venue) else 4) or not (
        named or words.is_capitalised(title)
    ):
        return False
    if (block.kind == "heading" and not block.label) or (has_cjk(title) and not named):
        return bool(cited.venue and cited.year)
    return identified or bool(cited.year and (cited.venue or (named and block.listed)))


def _describe(cited: Citation) -> str:
    """From the fields, since the blocks that gave them may go on with remarks."""
    authors = ", ".join(map(str, cited.authors)) + (" et al" if cited.et_al else "")
    parts = (cited.title, authors, cited.venue, cited.year, cited.doi or cited.arxiv)
    return ". ".join(str(part) for part in parts if part)
