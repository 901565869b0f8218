"""Finding the reference lists among a PDF's lines, and cutting them into entries.

A list starts under its heading, or wherever several sure references follow each other. Its entries are told apart by
their labels, else by indents, else by the space between them, else by lines that end early. Whatever does not fit ends
the list, and since that may be a mere table or footnote, one sure reference soon after takes it up again.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, pairwise, takewhile

from refkeeper_nb.conversation import manuscripts
from refkeeper_nb.conversation.pdf.pages import Line

_SURE = 3  # of the first five entries of a list without a heading
_LONGEST = 80  # lines of an entry
_INTERRUPTION = 200  # lines of a table or the like that may stand within a list
_SAMPLE = 40  # lines from which a list's layout is learnt


@dataclass
class Entry:
    at: list[int]  # its lines
    label: str
    texts: list[str]

    @property
    def text(self) -> str:
        return " ".join(self.texts)


def find_entries(lines: list[Line]) -> Iterator[Entry]:
    at = 0
    last: tuple[_List, Entry] | None = None
    while at < len(lines):
        entries: list[Entry] = []
        if at and manuscripts.heads_list(lines[at - 1].text):
            entries = (layout := _List(lines, at)).entries(at, sure=0)
        elif last and at - last[1].at[-1] < _INTERRUPTION and last[0].may_resume(at, last[1]):
            entries = (layout := last[0]).entries(at, sure=0 if last[1].label else 1)
        if not entries and manuscripts.starts_with_names(manuscripts.split_label(lines[at].text)[2]):
            entries = (layout := _List(lines, at)).entries(at, sure=_SURE)
        if entries:
            yield from entries
            last, at = (layout, entries[-1]), entries[-1].at[-1]
        at += 1


def is_below(above: Line, line: Line) -> bool:
    """In the same column of the same page."""
    return line.page == above.page and line.y < above.y + 2 and line.left < above.right + 4 * line.size


class _List:
    def __init__(self, lines: list[Line], start: int) -> None:
        self.lines, self.size = lines, lines[start].size
        sample = list(takewhile(self._may_belong, lines[start : start + _SAMPLE]))
        if 0 < len(sample) < 3 and manuscripts.split_label(lines[start].text)[1] == "1":  # cut short by a table
            wide = 0.7 * (lines[start].right - lines[start].left)
            later = filter(self._may_belong, lines[start + len(sample) : start + _INTERRUPTION])
            sample += [line for line in later if line.right - line.left > wide][:_SAMPLE]
        labels = [manuscripts.split_label(line.text) for line in sample] or [("", "", "")]
        form, first, _ = labels[0]
        self.form = form if form == "square" or first == "1" or sum(each[0] == form for each in labels) > 1 else ""
        pairs = [(above, line) for above, line in pairwise(sample) if is_below(above, line)]
        gaps = sorted(above.y - line.y for above, line in pairs if above.y - line.y > 0.8 * self.size)
        self.pitch = gaps[len(gaps) // 8] if gaps else 1.2 * self.size
        self.is_spaced = sum(gap > 1.12 * self.pitch for gap in gaps) > len(gaps) / 10
        # What follows an interruption may start within an entry.
        pairs = list(dropwhile(lambda pair: self.form and not manuscripts.LABEL.match(pair[0].text), pairs))
        shifts = [shift for above, line in pairs if 4 < abs(shift := line.left - above.left) < 6 * self.size]
        usual = Counter(round(abs(shift)) for shift in shifts).most_common(1)
        # How far an entry's further lines stand to the right of its first. It is negative if the first is indented.
        self.hang = next((shift for shift in shifts if abs(abs(shift) - usual[0][0]) < 1), 0.0)
        widths = sorted(line.right - line.left for line in sample) or [0.0]
        self.width = widths[len(widths) * 9 // 10]  # a line or two may stick out
        self.margins: list[float] = []  # at which entries have started

    def may_resume(self, at: int, last: Entry) -> bool:
        form, label, _ = manuscripts.split_label((line := self.lines[at]).text)
        if self.form or form:
            return form == self.form and self._follows(last.label, label) and abs(line.size - self.size) < 1
        may_start = manuscripts.starts_with_names(line.text) or (self.hang > 0 and line.text[:1].isupper())
        return may_start and self._may_belong(line) and self._margin(at) == line.left

    def entries(self, start: int, sure: int) -> list[Entry]:
        """None unless so many of the first show their source, and the very first if any must."""
        entries: list[Entry] = []
        doubtful = 0
        for entry in self._cut(start):
            entries.append(entry)
            if sure and len(entries) == 1 and not manuscripts.has_source(entry.text):
                return []
            is_counted = entry.label and (len(entries) > 1 or self.form == "square")
            doubtful = 0 if is_counted or manuscripts.may_be_reference(entry.text) else doubtful + 1
            if doubtful > 2 or (len(entries) == 5 and not self._has(sure, entries)):
                break
        del entries[len(entries) - doubtful :]
        return entries if self._has(sure, entries) else []

    def _has(self, sure: int, entries: list[Entry]) -> bool:
        return sure < _SURE or sum(manuscripts.is_surely_reference(entry.text) for entry in entries[:5]) >= sure

    def _cut(self, at: int) -> Iterator[Entry]:
        while self._may_belong(self.lines[at]) or self.form:
            _, label, text = (
                manuscripts.split_label(self.lines[at].text) if self.form else ("", "", self.lines[at].text)
            )
            entry = Entry([at], label, [text])
            self.margins.append(self.lines[at].left)
            while (place := self._place(entry, at := at + 1)) == "within" or (not place and (at := self._rest(entry))):
                entry.at.append(at)
                entry.texts.append(self.lines[at].text)
            yield entry
            if not place:
                return

    def _rest(self, entry: Entry) -> int:
        """Where an entry goes on that a footnote or a table has cut in two, or 0."""
        last = self.lines[entry.at[-1]]
        if not self.hang or (last.text.endswith(".") and manuscripts.may_be_reference(entry.text)):
            return 0
        for at in range(entry.at[-1] + 2, min(entry.at[-1] + _INTERRUPTION, len(self.lines))):
            line = self.lines[at]
            if line.page > last.page + 2 or not self._is_full(last, line):
                break
            if not is_below(last, line) and self._may_belong(line):
                if (place := self._place(entry, at)) == "next":
                    break
                if place == "within" and self._hangs(at):
                    return at
        return 0

    def _may_belong(self, line: Line) -> bool:
        return abs(line.size - self.size) < 0.06 * self.size and not manuscripts.ends_list(line.text)

    def _follows(self, last: str, label: str) -> bool:
        if self.form == "square":
            return last.isdecimal() == label.isdecimal()
        return 0 < int(label) - int(last) < (2 if self.form == "bare" else 4)

    def _place(self, entry: Entry, at: int) -> str:
        """Whether the line stands "within" the entry, starts the "next", or neither."""
        if at >= len(self.lines) or len(entry.at) > _LONGEST:
            return ""
        above, line = self.lines[entry.at[-1]], self.lines[at]
        below = is_below(above, line)
        is_close = below and above.y - line.y < 1.12 * self.pitch
        form, label, _ = manuscripts.split_label(line.text)
        if self.form and form == self.form and self._follows(entry.label, label) and line.size < 1.15 * self.size:
            is_wrapped = is_close and self.hang > 0 and line.left > self.lines[entry.at[0]].left + 0.8 * self.hang
            if not (is_wrapped and is_below(self.lines[entry.at[0]], line)):
                return "next"
        if below and abs(above.y - line.y) < 0.5 * self.size:
            return "within"
        if not (self._may_belong(line) or (is_close and line.size < 1.15 * self.size)):
            return ""
        if self.form:
            if below:
                return "within" if above.y - line.y < 1.5 * self.pitch else ""
            is_open = self._is_full(above, line) or not above.text.endswith(".")
            return "within" if self._hangs(at) or (is_open and (not self.hang or self._is_long(at))) else ""
        if self.hang:
            return self._place_by_indent(entry, at, below)
        if self.is_spaced and below:
            return "within" if is_close else "next"
        is_ended = manuscripts.may_be_reference(entry.text) and manuscripts.starts_with_names(line.text)
        return "next" if not self._is_full(above, line) or (is_ended and above.text[-1] in ".)") else "within"

    def _place_by_indent(self, entry: Entry, at: int, below: bool) -> str:
        above, line = self.lines[entry.at[-1]], self.lines[at]
        margin = above.left - (self.hang if len(entry.at) > 1 else 0) if below else self._margin(at)
        if margin is None:
            if above.text.endswith(".") and manuscripts.starts_with_names(line.text):
                return "next"
            return "within" if self._is_long(at) else ""
        steps = round((line.left - margin) / self.hang)
        if steps == 1 and not (below and above.y - line.y > 1.6 * self.pitch):
            return "within"
        return "" if steps else "next"

    def _hangs(self, at: int) -> bool:
        return self._margin(at) not in (None, self.lines[at].left)

    def _is_long(self, at: int) -> bool:
        """Unlike a table's row, it fills the column or ends a sentence."""
        line = self.lines[at]
        return line.right - line.left > 0.7 * self.width or line.text.endswith(".") or "/" in line.text

    def _margin(self, at: int) -> float | None:
        """Where entries start in the line's column: as the lines beneath show, or else as on an earlier page."""
        line = self.lines[at]
        if not self.hang:
            return line.left
        near = max(2, abs(self.hang) / 3)  # labels differ in width
        beneath = takewhile(lambda pair: is_below(*pair), pairwise(self.lines[at : at + _SAMPLE]))
        for left in (other.left for _, other in beneath if self._may_belong(other)):
            if abs(left + self.hang - line.left) < near:
                return left
            if abs(left - self.hang - line.left) < near:
                return line.left
        for left in reversed(self.margins):
            if abs(left - line.left) < near:
                return line.left
            if abs(left + self.hang - line.left) < near:
                return left
        return None

    def _is_full(self, above: Line, line: Line) -> bool:
        """Whether the line's first word would not have fitted above."""
        room = self.width - (above.right - above.left) - abs(self.hang)
        return room < (len(line.words[0].text) + 2) * 0.55 * self.size
