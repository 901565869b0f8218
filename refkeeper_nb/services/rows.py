"""Reading the rows of a reply one by one, so that one odd record does not spoil its page."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from refkeeper_nb.errors import ServiceError
from refkeeper_nb.services.http.client import GARBLED

T = TypeVar("T")


def readable(parse: Callable[[Any], T], rows: Any) -> list[T]:
    """What `parse` makes of the rows that it can read. If it can read none, the reply itself is garbled."""
    found = []
    for row in rows:
        with suppress(*GARBLED):
            found.append(parse(row))
    if not isinstance(rows, list) or (rows and not found):
        raise ValueError("an error, or no list of records")
    return found


def one(service: str, parse: Callable[[Any], T], row: Any) -> T | ServiceError:
    """For a row that is known to be the answer about one identifier."""
    try:
        return parse(row)
    except GARBLED:
        return _unreadable(service)


def answers(
    service: str, wanted: Iterable[str], found: Mapping[str, T], is_whole: bool
) -> dict[str, T | ServiceError | None]:
    """An identifier is absent only if all rows were read, since any other may have been its record."""
    return {name: found.get(name.lower(), None if is_whole else _unreadable(service)) for name in wanted}


def _unreadable(service: str) -> ServiceError:
    return ServiceError(f"{service} sent an unreadable record: try again later.")
