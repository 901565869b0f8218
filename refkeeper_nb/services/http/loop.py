"""Runs coroutines for synchronous callers, on a private event loop, since a kernel's own loop is already running."""

import asyncio
import concurrent.futures
import socket
import threading
from _asyncio import Task
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """The coroutine's result. On an interrupt it is cancelled, and cleans up, before the interrupt goes on."""
    loop = _Loop()
    # nest-asyncio, if someone applied it, swaps in a Task class that Python 3.14 cannot keep track of.
    loop.set_task_factory(lambda loop, coroutine, **options: Task(coroutine, loop=loop, **options))
    task = loop.create_task(coroutine)
    finished = threading.Event()
    threading.Thread(target=_serve, args=(loop, task, finished), name="refkeeper", daemon=True).start()
    try:
        while not finished.wait(0.1):  # an endless wait cannot be interrupted on Windows
            pass
    except KeyboardInterrupt:
        with suppress(RuntimeError):  # the loop has just closed
            loop.call_soon_threadsafe(task.cancel)
        finished.wait(2)
        raise
    return task.result()


def _serve(loop: asyncio.AbstractEventLoop, task: asyncio.Task[Any], finished: threading.Event) -> None:
    try:
        loop.run_until_complete(asyncio.wait([task]))
        if strays := asyncio.all_tasks(loop):
            for stray in strays:
                stray.cancel()
            loop.run_until_complete(asyncio.gather(*strays, return_exceptions=True))
        loop.run_until_complete(loop.shutdown_asyncgens())
    finally:
        loop.close()
        finished.set()


class _Loop(asyncio.SelectorEventLoop):
    # nest-asyncio patches these on the class that we inherit from.
    run_forever = asyncio.BaseEventLoop.run_forever
    run_until_complete = asyncio.BaseEventLoop.run_until_complete
    _run_once = asyncio.BaseEventLoop._run_once  # type: ignore[attr-defined]

    async def getaddrinfo(self, host: Any, port: Any, **options: Any) -> Any:
        """Resolve on a daemon thread: Python waits for asyncio's own at exit, however long a dead resolver takes."""
        addresses: concurrent.futures.Future[Any] = concurrent.futures.Future()
        addresses.set_running_or_notify_cancel()

        def resolve() -> None:
            try:
                addresses.set_result(socket.getaddrinfo(host, port, **options))
            except (OSError, UnicodeError) as error:
                addresses.set_exception(error)

        threading.Thread(target=resolve, daemon=True).start()
        return await asyncio.wrap_future(addresses, loop=self)
