"""From requests to edits. The mended text is read again, and whatever does not read as was meant is taken back."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from refkeeper_nb.extract import Extraction, extract
from refkeeper_nb.extract.locations import Location, Locator, line_starts
from refkeeper_nb.fix import entries, published, values
from refkeeper_nb.fix.authors import authors, new_surnames
from refkeeper_nb.fix.edits import Doubt, Edit
from refkeeper_nb.fix.manuscripts import Manuscript
from refkeeper_nb.fix.requests import Request
from refkeeper_nb.fix.sites import Site
from refkeeper_nb.fix.titles import title
from refkeeper_nb.records import Citation, Correction, Entry, Mention, Record
from refkeeper_nb.verify.compare.comparison import Comparison
from refkeeper_nb.verify.verdict.corrections import differences

_IDENTIFIERS = ("doi", "arxiv", "isbn", "pmid")
_STATED = ("title", "authors", "et_al", "year", "venue", "volume", "issue", "pages", *_IDENTIFIERS)
_PARENT = re.compile(r'(?i)\b(?:crossref|xdata)\s*=\s*[{"]([^{}"]*)')
_MOST_READINGS = 6


class Change(NamedTuple):
    at: Citation | Mention
    edit: Edit


@dataclass
class Mend:
    """What becomes of one request."""

    request: Request
    changes: list[Change] = field(default_factory=list)
    left: list[tuple[Correction, str]] = field(default_factory=list)  # each with the reason

    def give_up(self, reason: str) -> None:
        reasons = {id(correction): own for correction, own in self.left}
        self.changes, self.left = [], [(each, reasons.get(id(each), reason)) for each in self.request.corrections]


class Plan:
    def __init__(self, manuscripts: Sequence[Manuscript], found: Extraction) -> None:
        self.manuscripts, self.found = {each.name: each for each in manuscripts}, found
        self.mends: list[Mend] = []
        self._locator = cache(lambda source, cell: Locator(self.manuscripts[source].texts[cell], self.found))
        self._parents = cache(self._find_parents)
        self._twins: defaultdict[tuple[object, ...], list[Mention]] = defaultdict(list)
        for origin in self.found.origins.values():
            if isinstance(origin.of, Mention):
                self._twins[_sentence_of(origin.of)].append(origin.of)

    def make(self, requests: Sequence[Request], check: Callable[[Sequence[Citation]], Sequence[Entry]]) -> None:
        """`check` gives the verdicts on the mended citations, so that a second run finds nothing more to change."""
        self.mends = [self._mend(request) for request in requests]
        self._drop_overlaps()
        for _ in range(_MOST_READINGS):
            pairs, faults = self._reread()
            if not faults:
                verdicts = zip(pairs, check([now for _, now in pairs]), strict=True)
                faults = [(mend, reason) for (mend, _), verdict in verdicts if (reason := _objection(mend, verdict))]
            if not faults:
                return
            for mend, reason in faults:
                mend.give_up(reason)
        for mend in self.mends:
            mend.give_up("the mended text would not read as the same references")

    def edits(self, source: str) -> dict[str, list[Edit]]:
        found: defaultdict[str, dict[Edit, None]] = defaultdict(dict)
        for at, edit in (change for mend in self.mends for change in mend.changes if change.at.source == source):
            found[at.cell_id][edit] = None
        return {cell: list(edits) for cell, edits in found.items()}

    def _mend(self, request: Request) -> Mend:
        mend = Mend(request)
        try:
            site = self._site_of(request)
        except Doubt as doubt:
            mend.give_up(str(doubt))
            return mend
        assert request.record
        for correction in request.corrections:
            try:
                name = _field(correction)
                edits = [each for each in _edits(site, request, name) if each.new != site.text[each.start : each.end]]
                if not edits:
                    raise Doubt("the value could not be singled out in the text")
                changes = [Change(site.cited, each._replace(field=each.field or name)) for each in edits]
                changes += self._in_mentions(site, request.record, name)
                self._admit(changes)
                mend.changes += changes
            except Doubt as doubt:
                mend.left.append((correction, str(doubt)))
        left = {correction.field for correction, _ in mend.left}
        if left and (request.is_accepted or request.is_switch):
            mend.give_up("half of another work's details would be worse than none")
        elif "venue" in left and not _is_same_version(site.cited, request.record):
            mend.give_up("it depends on which venue is meant")
        return mend

    def _site_of(self, request: Request) -> Site:
        cited, manuscript = request.cited, self.manuscripts[request.cited.source]
        if refusal := request.refusal or manuscript.refusal:
            raise Doubt(refusal)
        if not (manuscript.texts and id(cited) in self.found.origins):
            raise Doubt("`fix` does not write this kind of file, so make the change by hand")
        wanted = {"issue", *map(_field, request.corrections)}
        if not (location := self._locator(cited.source, cited.cell_id).citation(cited, wanted)):
            raise Doubt("it stands in an output, not in the text")
        if location.entry and cited.key.lower() in self._parents(cited.source, cited.cell_id):
            raise Doubt("other entries inherit from it through crossref")
        return self._site(cited, cited, location)

    def _site(self, at: Citation | Mention, cited: Citation, location: Location) -> Site:
        manuscript = self.manuscripts[at.source]
        is_tex = bool(location.entry) or self.found.origins[id(at)].turn.format == "tex"
        is_markdown = not is_tex and not at.source.lower().endswith(".txt")
        return Site(manuscript.texts[at.cell_id], cited, location, is_tex, is_markdown, manuscript.encoding)

    def _find_parents(self, source: str, cell: str) -> set[str]:
        lists = _PARENT.findall(self.manuscripts[source].texts[cell])
        return {key.strip().lower() for keys in lists for key in keys.split(",")}

    def _in_mentions(self, site: Site, record: Record, field: str) -> Iterator[Change]:
        """A mention such as "(Moss & Lund, 2014)" follows its reference in the year and the surnames."""
        cited = site.cited
        words = {str(cited.year): str(record.year)} if field == "year" else {}
        words |= new_surnames(cited, record) if field == "authors" else {}
        for mention in (twin for each in cited.mentions if words for twin in self._twins[_sentence_of(each)]):
            has_text = mention.cell_id in self.manuscripts[mention.source].texts
            if has_text and (location := self._locator(mention.source, mention.cell_id).mention(mention)):
                edits = self._site(mention, cited, location).reworded(location.span, words, field)
                yield from (Change(mention, each) for each in edits)
        if label := site.label:
            yield from (Change(cited, each) for each in site.reworded(label, words, field))

    def _admit(self, changes: Sequence[Change]) -> None:
        for at, edit in changes:
            manuscript = self.manuscripts[at.source]
            encoding = manuscript.encoding
            if edit.new.encode(encoding, "ignore").decode(encoding) != edit.new:
                raise Doubt(f"{at.source} is in the encoding {encoding}, which cannot hold “{edit.new}”")
            text = manuscript.texts[at.cell_id]
            is_run = at.cell_id in manuscript.code and not text.lstrip().startswith("%%")
            if is_run and re.search(r"""["'\\{}\n#]""", edit.new + text[edit.start : edit.end]):
                raise Doubt("it stands in code, which the change might break")

    def _drop_overlaps(self) -> None:
        """Two works may share a year or an author in one sentence."""
        placed = [((at.source, at.cell_id), edit, mend) for mend in self.mends for at, edit in mend.changes]
        placed.sort(key=lambda each: each[:2])
        for (cell, edit, mend), (next_cell, next_edit, next_mend) in pairwise(placed):
            if cell == next_cell and next_edit.start < edit.end and edit != next_edit:
                mend.give_up("another change concerns the same words")
                next_mend.give_up("another change concerns the same words")

    def _reread(self) -> tuple[list[tuple[Mend, Citation]], list[tuple[Mend, str]]]:
        """Each mended citation as it now reads, and the mends that must be taken back, with the reason."""
        mends = {id(mend.request.cited): mend for mend in self.mends if mend.changes}
        if not mends:
            return [], []
        before, conversations = _by_cell(self.found), []
        has_mentions = bool(self._twins)  # any entry might then come to share a mention
        for name, manuscript in self.manuscripts.items():
            edits = self.edits(name)
            if manuscript.is_bibtex and not has_mentions and (entries := before.get((name, None))):
                parents = self._parents(name, "")
                spared = [each for each in entries if id(each) not in mends and each.key.lower() not in parents]
                blanks = _blanked(manuscript.texts[""], entries, spared)
                before[name, None] = [each for each in entries if id(each) not in blanks]
                edits[""] = [*edits.get("", ()), *blanks.values()]
            conversations.append(manuscript.read(edits))
        after = _by_cell(extract([turn for conversation in conversations for turn in conversation.turns]))
        pairs, misread = [], []
        for cell, old in before.items():
            new, own = after.get(cell, []), [mends[id(each)] for each in old if id(each) in mends]
            if len(new) != len(old):
                lines = [each.line for each in new] + [None]
                odd = next((each for each, line in zip(old, lines, strict=False) if each.line != line), old[-1])
                misread += [(each, "the mended text would not read as a reference") for each in _nearest(own, odd)]
                continue
            for was, now in zip(old, new, strict=True):
                if mend := mends.get(id(was)):
                    pairs.append((mend, now))
                    misread += [(mend, reason)] if (reason := _fault(mend, now)) else []
                elif any(getattr(was, name) != getattr(now, name) for name in _STATED):
                    misread += [(each, "another reference shares those words") for each in _nearest(own, was)]
        return pairs, misread


def _edits(site: Site, request: Request, name: str) -> list[Edit]:
    record = request.record
    assert record
    if name not in _IDENTIFIERS and getattr(Comparison.of(site.cited, record).citation, name) != getattr(
        site.cited, name
    ):
        raise Doubt("the parts of the reference cannot be told apart for sure")
    if name in _IDENTIFIERS and request.is_accepted and site.entry and not getattr(record, name):
        return entries.with_fields(site, {name: ""})
    if name in _IDENTIFIERS:
        return values.identifier(site, record, name)
    if name in ("title", "authors"):
        return (title if name == "title" else authors)(site, record, is_accepted=request.is_accepted)
    venue = published.place if request.is_switch else values.venue
    menders = {"year": values.year, "volume": values.volume, "issue": values.issue, "pages": values.pages}
    return menders.get(name, venue)(site, record)


def _fault(mend: Mend, now: Citation) -> str:
    """How a mended citation reads otherwise than was meant."""
    was, record = mend.request.cited, mend.request.record
    assert record
    changed = {edit.field for _, edit in mend.changes}
    if changed & _wrong_fields(now, record):
        return "the mended reference would still not agree with the record"
    free = changed | ({"venue", "volume", "issue", "pages", *_IDENTIFIERS} if mend.request.is_switch else set())
    if any(getattr(was, name) != getattr(now, name) for name in _STATED if name not in free):
        return "the change would alter how the rest of the reference reads"
    return "its mentions would no longer lead to it alone" if len(now.mentions) < len(was.mentions) else ""


def _objection(mend: Mend, verdict: Entry) -> str:
    """A verdict that is put off by an outage is none."""
    known = {_field(correction) for correction, _ in mend.left}.union(mend.request.own)
    reasons = [each.reason for each in verdict.corrections if _field(each) not in known]
    reasons += [verdict.reason] if verdict.status == "quarantined" else []
    return f"once mended, it would fail another check. {reasons[0]}" if reasons else ""


def _wrong_fields(cited: Citation, record: Record) -> set[str]:
    wrong = {_field(each) for each in differences(Comparison.of(cited, record))}
    return wrong | {name for name in _IDENTIFIERS if getattr(cited, name) not in ("", getattr(record, name))}


def _is_same_version(cited: Citation, record: Record) -> bool:
    """Though the venue differs."""
    return not record.is_preprint and (cited.doi == record.doi != "" or record.type == "chapter")


def _field(correction: Correction) -> str:
    return "authors" if correction.field == "first_author" else correction.field


def _nearest(mends: list[Mend], cited: Citation) -> list[Mend]:
    return sorted(mends, key=lambda each: abs((each.request.cited.line or 0) - (cited.line or 0)))[:1]


def _sentence_of(mention: Mention) -> tuple[object, ...]:
    """A citation keeps one mention from each sentence. Others with its first word and its year mean it too."""
    return mention.source, mention.cell_id, mention.sentence, tuple(re.findall(r"^\W*(\w+)|(\d{4})", mention.text))


def _blanked(text: str, entries: Sequence[Citation], spared: Sequence[Citation]) -> dict[int, Edit]:
    """By id(), edits that leave only the line ends of entries which need not be read again, as most of a .bib."""
    starts = [*line_starts(text), len(text)]
    lines = [each.line or 1 for each in entries]
    next_line = dict(pairwise([*lines, len(starts)]))
    blanks = {}
    for cited in spared:
        line = cited.line or 1
        start, end = starts[line - 1], starts[next_line[line] - 1]
        if text.count("@", start, end) == 1 and text.startswith("@", start):
            blanks[id(cited)] = Edit(start, end, "\n" * (next_line[line] - line))
    return blanks


def _by_cell(found: Extraction) -> dict[tuple[str, int | None], list[Citation]]:
    """By the cell's number, since a cell without an id is known by its text."""
    cells = defaultdict(list)
    for cited in found.citations:
        cells[cited.source, cited.cell].append(cited)
    return cells
