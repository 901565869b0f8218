"""Which references the panel lists, in which order, and which are ticked. It knows no widget."""

from __future__ import annotations

import pandas as pd

from refkeeper_nb.commands.entries import title_of
from refkeeper_nb.library.contents import Contents
from refkeeper_nb.records import Entry
from refkeeper_nb.text.markup import fold
from refkeeper_nb.ui.badges import kind_of

PAGE = 15
KINDS = ("retracted", "quarantined", "corrected", "unverified", "manual", "verified")  # most urgent first
ORDERS = {
    "Problems first": ["urgency", "source", "cell", "line"],
    "Order cited": ["source", "cell", "line"],
    "Author": ["author", "age"],
    "Newest first": ["age", "author"],
    "Title": ["title"],
}
_COLUMNS = ["key", "kind", "retracted", "source", "cell", "line", "author", "age", "title"]


def is_retracted(entry: Entry) -> bool:
    return any(notice.kind == "retracted" for notice in entry.warnings)


def is_confirmed(entry: Entry) -> bool:
    return entry.status in ("verified", "manual")


class Listing:
    """`load` leaves the rows where they are, and only `arrange` moves them: no row slips away under the pointer."""

    def __init__(self, contents: Contents) -> None:
        self.whole_library = not contents.last_captured
        self.kind = ""
        self.query = ""
        self.order = next(iter(ORDERS))
        self.page = 0
        self._keys: list[str] = []
        self._ticks: dict[tuple[str, bool], bool] = {}  # a tick does not carry over to another verdict
        self.load(contents)
        self.arrange()

    def load(self, contents: Contents) -> None:
        self.contents = contents
        frame = pd.DataFrame(map(_row, contents.entries), columns=_COLUMNS, dtype=object).set_index("key")
        frame["retracted"] = frame["retracted"].astype(bool)
        frame["urgency"] = frame["kind"].map(KINDS.index).mask(frame["retracted"], 0)
        frame["captured"] = frame.index.isin(contents.last_capture)
        self.frame = frame
        self.turn(0)

    def arrange(self) -> None:
        if self.kind and not self.counts()[self.kind]:
            self.kind = ""
        frame = self._in_view()
        if self.kind:
            frame = frame.loc[frame["retracted"] if self.kind == "retracted" else frame["kind"] == self.kind]
        for word in fold(self.query).split():
            frame = frame.loc[self._words().loc[frame.index].str.contains(word, regex=False)]
        self._keys = frame.sort_values(ORDERS[self.order], kind="stable").index.tolist()
        self.turn(0)

    def turn(self, pages: int) -> None:
        self.page = max(0, min(self.page + pages, (len(self.listed) - 1) // PAGE))

    def counts(self) -> dict[str, int]:
        """By kind, with "" for all. A retracted work also counts under its status."""
        frame = self._in_view()
        counts = {kind: int((frame["kind"] == kind).sum()) for kind in KINDS}
        return counts | {"": len(frame), "retracted": int(frame["retracted"].sum())}

    @property
    def arranged(self) -> set[str]:
        """The keys that have a place in the list. A removed work keeps its place, for an undo."""
        return set(self._keys)

    @property
    def listed(self) -> list[Entry]:
        by_key = self.contents.by_key
        return [by_key[key] for key in self._keys if key in by_key]

    @property
    def on_page(self) -> list[Entry]:
        return self.listed[self.page * PAGE : (self.page + 1) * PAGE]

    @property
    def in_view(self) -> list[Entry]:
        """This capture or the whole library, whatever the filter and the search."""
        return self.contents.entries if self.whole_library else self.contents.last_captured

    @property
    def selectable(self) -> list[Entry]:
        """What "select all" reaches. Among confirmed works, an unconfirmed one is only ever ticked by hand."""
        listed = self.listed
        return list(filter(is_confirmed, listed)) or listed

    def is_ticked(self, entry: Entry) -> bool:
        return self._ticks.get((entry.key, is_confirmed(entry)), is_confirmed(entry))

    def tick(self, entry: Entry, ticked: bool) -> None:
        self._ticks[entry.key, is_confirmed(entry)] = ticked

    def tick_all(self, ticked: bool) -> None:
        for entry in self.selectable if ticked else self.listed:
            self.tick(entry, ticked)

    def _in_view(self) -> pd.DataFrame:
        return self.frame if self.whole_library else self.frame.loc[self.frame["captured"]]

    def _words(self) -> pd.Series[str]:
        """Made at the first search, since folding a large library takes longer than showing it."""
        if "words" not in self.frame:
            words = [_searchable(self.contents.by_key[key]) for key in self.frame.index]
            self.frame["words"] = pd.Series(words, index=self.frame.index, dtype=str)
        return self.frame["words"]


def _row(entry: Entry) -> tuple[object, ...]:
    cited, record = entry.cited, entry.record
    names = record.author if record else cited.authors
    author = names[0].surname.casefold() if names else "\uffff"
    place = (cited.source, cited.cell or 0, cited.line or 0)
    age = -((record or cited).year or 0)
    return (entry.key, kind_of(entry), is_retracted(entry), *place, author, age, title_of(entry).casefold())


def _searchable(entry: Entry) -> str:
    work, note = entry.work, entry.annotation
    texts = [entry.key, work.title, *map(str, work.author), str(work.year or ""), work.venue, work.doi, work.arxiv]
    return " ".join(map(fold, filter(None, [*texts, entry.cited.text, note.summary, note.relevance])))
