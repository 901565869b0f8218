"""What the commands that find works share: naming a work by its key, and saving rows of the list that was shown."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING, TypeVar

import msgspec

from refkeeper_nb.commands.online import Online
from refkeeper_nb.commands.results.entries import EntriesResult
from refkeeper_nb.commands.results.papers import PapersResult
from refkeeper_nb.errors import UsageError
from refkeeper_nb.records import Entry, Record

_Papers = TypeVar("_Papers", bound=PapersResult)

_SHOWN_LIFETIME = 7 * 86400


class Finding(Online):
    if TYPE_CHECKING:  # inheriting this from Capturing would put our commands before `capture` in the help

        def save_records(self, records: Sequence[Record]) -> EntriesResult: ...

    def _entry_named(self, name: str) -> Entry:
        """For a name that is no paper's id, and so can only be a key."""
        contents = self.library.read()
        if not contents.by_key or not name.strip() or any(mark in name for mark in " /"):
            raise UsageError(
                f"{name[:80]!r} is no arXiv id, DOI, PMID, Semantic Scholar id or library key: `search` finds those"
            )
        return contents.one(name)

    def _listing(
        self, request: object, shape: type[_Papers], find: Callable[[], _Papers], save: Sequence[str]
    ) -> _Papers:
        """What `find` gives, with the rows that `save` names stored.

        Numbers refer to the list that the same request last showed: asking again could give another order, or a bill.
        """
        from refkeeper_nb.services.http.cache import Cache

        spans = _read_spans(save)
        key = repr((str(self.folder), request)).encode(errors="backslashreplace")
        result = None
        with closing(Cache()) as cache:
            if spans and (shown := cache.get("shown", key)):
                with suppress(msgspec.DecodeError):
                    result = msgspec.json.decode(shown, type=shape)
                    result.notes = []
            if result is None:
                result = find()
                with suppress(UnicodeError):
                    cache.put("shown", [(key, msgspec.json.encode(result), _SHOWN_LIFETIME)])
        if spans and result.records:
            saved = self.save_records(_picked(result, spans))
            result.summary, result.entries = saved.summary, saved.entries
            result.notes += saved.notes
        return result


def _read_spans(save: Sequence[str]) -> list[tuple[int, int] | None]:
    """None stands for all rows."""
    spans: list[tuple[int, int] | None] = []
    for word in save:
        if word == "all":
            spans.append(None)
        elif (span := re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", word)) and int(span[1]) <= int(
            span[2] or span[1]
        ):
            spans.append((int(span[1]), int(span[2] or span[1])))
        else:
            raise UsageError("--save takes row numbers, such as 1,3 or 2-5, or all")
    return spans


def _picked(result: PapersResult, spans: Sequence[tuple[int, int] | None]) -> list[Record]:
    lowest, highest = result.offset + 1, result.offset + len(result.records)
    numbers: dict[int, None] = {}
    for first, last in (span or (lowest, highest) for span in spans):
        if first < lowest or last > highest:
            refusal = f"--save takes the numbers of this list, from {lowest} to {highest}: nothing was saved."
            raise UsageError(" ".join([refusal, *result.notes]))  # a note may be a bill
        numbers |= dict.fromkeys(range(first, last + 1))
    return [result.records[number - lowest] for number in numbers]
