"""Keeps the requests to one service within its limits, over all of this user's processes, and rests it if it fails."""

import asyncio
import math
import re
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import ExitStack, asynccontextmanager

from refkeeper_nb import settings
from refkeeper_nb.errors import ServiceError
from refkeeper_nb.services.http.cache import Cache
from refkeeper_nb.services.http.policy import Pace, Service

MARGIN = 1.04  # requests do not arrive as evenly as they leave
FIRST_MARGIN = 0.3  # the most seconds added after the first, which a new connection can hold up
REST = 60
LONGEST_REST = 900  # the user may have moved to another network, or bought credits


class Clock:
    def now(self) -> float:
        return time.time()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


class Gate:
    """The way to one pool of a service. A turn is taken only as a request leaves, so waiting is free to cancel."""

    def __init__(self, service: Service, known: bool, cache: Cache, clock: Clock, slots: asyncio.Semaphore) -> None:
        self.service = service
        self.pace = pace_of(service, known)
        self._pool = f"{service.name} {service.pool}"
        self._tier = f"{self._pool} {known}".encode()  # setting a key ends a rest
        self._cache, self._clock, self._slots = cache, clock, slots
        self._queue = asyncio.Lock()
        self._waiting = 0
        self._failures = 0
        self._held_until = 0.0
        self._is_first = True
        self._has_waited = False
        self._rest = (0.0, "")

    @property
    def resting(self) -> str:
        """Why the service is not being asked, or ""."""
        until, reason = self._rest
        return reason if self._clock.now() < until else (self._cache.get("rest", self._tier) or b"").decode()

    def wait(self) -> float:
        """Seconds until a new request could leave."""
        return math.inf if self.resting else self._delay() + self._waiting * self.pace.interval

    @asynccontextmanager
    async def turn(self, check: Callable[[], None]) -> AsyncIterator[Callable[[], None]]:
        """Wait for a turn, unless `check` raises meanwhile. Call what this yields as the request leaves."""
        self._waiting += 1
        try:
            async with self._queue:
                slot, taken = await self._enter(check)
        finally:
            self._waiting -= 1

        def sent() -> None:  # the interval counts from here, since connecting may have taken most of it
            self._cache.take_turn(self._pool, max(self._clock.now(), taken + 0.001), 0)
            if quota := self.service.quota:
                self._cache.add_to_history(self._pool, self._clock.now(), quota.seconds)
            if self._is_first:
                self._is_first = False
                self.hold(self.pace.interval + min(self.pace.interval * FIRST_MARGIN, FIRST_MARGIN))

        with slot:
            slot.callback(self._cache.return_turn, self._pool, taken)  # changes nothing once `sent` was called
            yield sent

    def hold(self, seconds: float) -> None:
        self._held_until = max(self._held_until, self._clock.now() + seconds)

    def has_patience(self) -> bool:
        """For one long pause, which the requests that were under way when it began share."""
        had_waited, self._has_waited = self._has_waited, True
        return not had_waited or self._clock.now() < self._held_until

    def succeeded(self) -> None:
        self._failures = -self.service.tolerance  # twice the patience, so that a blip does not fail a long list

    def failed(self, reason: str, weight: int = 1) -> None:
        self._failures += weight
        if self._failures >= self.service.tolerance:
            self._rest = (self._clock.now() + REST, reason)

    def rest(self, seconds: float, reason: str) -> None:
        """The service itself asked for this, so other processes keep to it too."""
        self._cache.put("rest", [(self._tier, reason.encode(), min(seconds, LONGEST_REST))])

    def obey(self, headers: Mapping[str, str]) -> None:
        """Slow down if a reply announces a lower limit than the published one, as Crossref's can."""
        limit, seconds, in_flight = (
            int(match[0]) if (match := re.match(r"[1-9]\d{0,5}", headers.get(name, ""))) else 0
            for name in ("x-rate-limit-limit", "x-rate-limit-interval", "x-concurrency-limit")
        )
        interval = max(self.pace.interval, seconds / limit if limit else 0)
        self.pace = Pace(interval, min(self.pace.in_flight, in_flight or self.pace.in_flight))

    def _delay(self) -> float:
        now = self._clock.now()
        since = abs(now - self._cache.last_turn(self._pool))  # a clock that was set back must not stall us
        return max(0, self.pace.interval * MARGIN - since, self._held_until - now, self._quota_delay(now))

    def _quota_delay(self, now: float) -> float:
        if not (quota := self.service.quota):
            return 0
        history = self._cache.history(self._pool, now, quota.seconds)
        return history[-quota.requests] + quota.seconds - now if len(history) >= quota.requests else 0

    async def _enter(self, check: Callable[[], None]) -> tuple[ExitStack, float]:
        while not (reason := self.resting):
            check()
            if (delay := self._delay()) > 0.001:
                await self._clock.sleep(min(delay, 0.25))
                continue
            await self._slots.acquire()
            with ExitStack() as slot:
                slot.callback(self._slots.release)
                if self.resting or self._delay() > 0.001:  # the request that we waited for has changed things
                    continue
                if self._lock(slot) and self._cache.take_turn(self._pool, now := self._clock.now(), self.pace.interval):
                    return slot.pop_all(), now
            await asyncio.sleep(0.02)
        raise ServiceError(reason)

    def _lock(self, slot: ExitStack) -> bool:
        """Hold one of the service's lock files, which the system frees if this process dies."""
        from filelock import FileLock, Timeout

        name = re.sub(r"\W", "-", self.service.name)
        for number in range(self.pace.in_flight):
            lock = FileLock(settings.cache_folder() / "locks" / f"{name}.{number}", blocking=False, thread_local=False)
            try:
                slot.enter_context(lock)
            except Timeout:
                continue
            except (OSError, NotImplementedError):  # no locks in this folder: the cap holds within this client
                pass
            return True
        return False


def pace_of(service: Service, known: bool) -> Pace:
    return service.known_pace if known and service.known_pace else service.pace
