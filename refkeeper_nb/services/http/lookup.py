"""Asking about many items in few requests, and remembering the answer for each item by itself."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import ceil
from typing import Any, Generic, TypeAlias, TypeVar
from urllib.parse import quote

import msgspec

from refkeeper_nb.errors import ServiceError
from refkeeper_nb.records import Record
from refkeeper_nb.services.http.client import Client, NotCachedError, RequestError, TooLargeError

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

HIT_LIFETIME = 7 * 86400
MISS_LIFETIME = 86400
BAD_REQUEST = (400, 413, 414, 431)

Answers: TypeAlias = dict[str, V | ServiceError]


class Hits(msgspec.Struct):
    """What a search found. Only if it is `complete` does a miss count as evidence."""

    records: list[Record] = []
    complete: bool = False


@dataclass(frozen=True)
class Lookup(Generic[K, V]):
    """One kind of question to one service."""

    kind: str  # its name in the cache
    shape: Any  # the type of an answer
    ask: Callable[[Client, list[K]], Awaitable[Mapping[K, V | ServiceError]]]  # answers every key of one batch
    size: int = 1  # keys per request
    room: int = 6000  # bytes of address for them; servers refuse request lines of about 8,000
    alone: Callable[[K], bool] = lambda key: False  # keys that need a batch to themselves
    is_hit: Callable[[K, V], bool] = lambda key, answer: bool(answer)  # which answers are kept for long

    async def each(self, client: Client, keys: Iterable[K]) -> dict[K, V | ServiceError]:
        """For each key, its answer or the error that kept it from being answered."""
        wanted = list(dict.fromkeys(keys))
        answers: dict[K, V | ServiceError] = {} if client.refresh else dict(self._recall(client, wanted))
        missing = [key for key in wanted if key not in answers]
        if missing and client.is_cache_only:
            raise NotCachedError
        for found in await asyncio.gather(*(self._settle(client, batch) for batch in self._batches(missing))):
            answers.update(found)
        return {key: answers[key] for key in wanted}

    async def one(self, client: Client, key: K) -> V:
        answer = (await self.each(client, [key]))[key]
        if isinstance(answer, ServiceError):
            raise answer
        return answer

    def _recall(self, client: Client, keys: list[K]) -> Iterator[tuple[K, V]]:
        for key in keys:
            if stored := client.cache.get(self.kind, _bytes(key)):
                with suppress(msgspec.DecodeError, UnicodeError, TypeError):  # damaged, or of an older shape
                    yield key, msgspec.json.decode(stored, type=self.shape)

    def _batches(self, keys: list[K]) -> Iterator[list[K]]:
        batch: list[K] = []
        used = 0
        size = ceil(len(keys) / ceil(len(keys) / self.size)) if keys else 0  # two halves are quicker than 40 and 1
        for key in keys:
            if self.alone(key):
                yield [key]
                continue
            length = len(quote(_bytes(key), safe=" ")) + 10
            if batch and (len(batch) == size or used + length > self.room):
                yield batch
                batch, used = [], 0
            batch.append(key)
            used += length
        if batch:
            yield batch

    async def _settle(self, client: Client, batch: list[K]) -> Mapping[K, V | ServiceError]:
        try:
            answers = await self.ask(client, batch)
        except ServiceError as error:
            is_bad = isinstance(error, RequestError) and error.status in BAD_REQUEST
            if len(batch) == 1 or not (is_bad or isinstance(error, TooLargeError)):
                return dict.fromkeys(batch, error)
            half = len(batch) // 2  # close in on the value, or the size, that the service dislikes
            first, second = await asyncio.gather(self._settle(client, batch[:half]), self._settle(client, batch[half:]))
            return {**first, **second}
        rows = [
            (_bytes(key), msgspec.json.encode(answer), HIT_LIFETIME if self.is_hit(key, answer) else MISS_LIFETIME)
            for key, answer in answers.items()
            if not isinstance(answer, ServiceError)
        ]
        client.cache.put(self.kind, rows)
        return answers


def _bytes(key: object) -> bytes:
    return str(key).encode(errors="backslashreplace")
