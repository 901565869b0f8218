"""The step from a command, which waits, to the services, which are asynchronous."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from refkeeper_nb.commands.base import Commands

if TYPE_CHECKING:
    from refkeeper_nb.services.http.client import Client

T = TypeVar("T")


class Online(Commands):
    def _online(self, work: Callable[[Client], Awaitable[T]], *, refresh: bool = False) -> T:
        """What `work` gives with a client of its own. With `refresh`, that client uses no cached reply."""
        from refkeeper_nb.services.http import loop
        from refkeeper_nb.services.http.client import Client

        async def session() -> T:
            async with Client(transport=self.transport, refresh=refresh) as client:
                return await work(client)

        return loop.run(session())
