"""Lists of works that were found, whose rows --save stores by their numbers."""

import re
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import TypeVar

import msgspec

from refkeeper_nb.commands.results.entries import EntriesResult
from refkeeper_nb.commands.results.papers import PapersResult
from refkeeper_nb.commands.shared.paths import Paths
from refkeeper_nb.errors import LibraryError, UsageError
from refkeeper_nb.library.keys import stored_keys
from refkeeper_nb.records import Record

_Papers = TypeVar("_Papers", bound=PapersResult)

_SHOWN_LIFETIME = 7 * 86400


def numbered_list(
    paths: Paths,
    save_records: Callable[[Sequence[Record]], EntriesResult],
    request: object,
    shape: type[_Papers],
    find: Callable[[], _Papers],
    save: Sequence[str],
) -> _Papers:
    """What `find` gives, with the rows that `save` names stored.

    Numbers refer to the list that the same request last showed: asking again could give another order, or a bill.
    """
    from refkeeper_nb.services.http.cache import Cache

    spans = _read_spans(save)
    key = repr((str(paths.folder), request)).encode(errors="backslashreplace")
    result = None
    with closing(Cache()) as cache:
        if spans and (shown := cache.get("shown", key)):
            with suppress(msgspec.DecodeError):
                result = msgspec.json.decode(shown, type=shape)
                result.notes = []
        if result is None:
            result = find()
            with suppress(UnicodeError):
                cache.put("shown", [(key, msgspec.json.encode(result, enc_hook=str), _SHOWN_LIFETIME)])
    if spans and result.records:
        saved = save_records(_picked(result, spans))
        result.summary, result.entries = saved.summary, saved.entries
        result.notes += saved.notes
    with suppress(LibraryError):
        result.keys = stored_keys(paths.library.read(), result.records)
    return result


def _read_spans(save: Sequence[str]) -> list[tuple[int, int] | None]:
    """None stands for all rows."""
    spans: list[tuple[int, int] | None] = []
    for word in save:
        match = re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", word)
        span = (int(match[1]), int(match[2] or match[1])) if match else None
        if word != "all" and (not span or span[0] > span[1]):
            raise UsageError("--save takes row numbers, such as 1,3 or 2-5, or all")
        spans.append(span)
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
