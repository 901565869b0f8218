"""Getting a page or a file from wherever a record points: no key is sent, every hop is checked, and size is limited."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

import httpx

from refkeeper_nb.errors import ServiceError
from refkeeper_nb.services.http import addresses
from refkeeper_nb.services.http.client import Client, RequestError
from refkeeper_nb.services.http.policy import Pace, Service

MEGABYTE = 1_000_000
MAX_HOPS = 10
DOWNLOAD_SECONDS = 600

_STEP = 250_000  # bytes between reports of progress
_REDIRECTS = (301, 302, 303, 307, 308)
_REFUSALS = {401: "asks for a login", 402: "asks for payment", 403: "refused", 404: "has none", 410: "has none"}
_PACES = {"www.biorxiv.org": Pace(3, 1), "www.medrxiv.org": Pace(3, 1)}  # they lock out whoever is quicker
_USUAL_PACE = Pace(0.25, 2)

OnBytes = Callable[[int, int], None]  # so many have arrived, of so many (0 if unknown)


class TooLarge(ServiceError):
    def __init__(self, host: str, limit: int) -> None:
        super().__init__(f"the file at {host} is over the limit of {limit // MEGABYTE} MB (see `download --max-mb`)")


@dataclass(frozen=True)
class Page:
    url: httpx.URL  # after redirects
    content: bytes

    @property
    def is_pdf(self) -> bool:
        """By content: publishers label their login pages as PDFs, and PDFs as anything."""
        start = self.content[:1024]
        return b"%PDF-" in start and b"<" not in start.partition(b"%PDF-")[0]


async def get(client: Client, link: str, limit: int, on_bytes: OnBytes) -> Page:
    """Raises a `ServiceError` whose message is a clause about this one link."""
    for _ in range(MAX_HOPS):
        url = await addresses.checked(link)
        try:
            found = await _hop(client, url, limit, on_bytes)
        except RequestError as error:
            if not (error.passing and error.status):
                raise
            found = await _hop(client, url, limit, on_bytes)
        if isinstance(found, Page):
            return found
        link = found
    raise ServiceError(f"{url.host} redirects without end")


async def _hop(client: Client, url: httpx.URL, limit: int, on_bytes: OnBytes) -> Page | str:
    """The page, or the link that it redirects to."""
    service = Service(url.host, _PACES.get(url.host, _USUAL_PACE), pool="web", timeout=30)
    accept = (200, *_REDIRECTS, *_REFUSALS)
    headers = {"Accept-Encoding": "gzip"}
    async with client.stream(service, str(url), accept=accept, headers=headers, watch=addresses.watcher(url)) as reply:
        if reply.next_request:
            return str(reply.next_request.url)
        if (status := reply.status_code) != 200:
            raise ServiceError(f"{url.host} {_REFUSALS.get(status, 'redirects to nowhere')} (HTTP {status})")
        async with asyncio.timeout(DOWNLOAD_SECONDS):
            return Page(reply.url, await _body(reply, limit, on_bytes))


async def _body(reply: httpx.Response, limit: int, on_bytes: OnBytes) -> bytes:
    length = reply.headers.get("content-length", "")
    expected = int(length[:20]) if length.isascii() and length.isdigit() else 0
    if expected > limit:
        raise TooLarge(reply.url.host, limit)
    if reply.headers.get("content-encoding", "").lower() not in ("", "identity", "gzip"):
        # Other encodings, and gzip within gzip, can swell past any limit in a single step.
        raise ServiceError(f"{reply.url.host} sent an encoding that was not asked for")
    chunks, size = [], 0
    async for chunk in reply.aiter_bytes():
        chunks.append(chunk)
        if (size := size + len(chunk)) > limit:
            raise TooLarge(reply.url.host, limit)
        if size // _STEP > (size - len(chunk)) // _STEP:
            on_bytes(reply.num_bytes_downloaded, expected)
    return b"".join(chunks)
