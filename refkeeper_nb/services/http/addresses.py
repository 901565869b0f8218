"""Keeps links that strangers wrote away from this machine and its network.

A link is judged by its form, by what its name resolves to, and, as the name may resolve anew, by the address that
was really connected to. A proxy resolves names out of our sight, so it is only given HTTPS links: whatever it reaches
must then hold a certificate for the name.
"""

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any
from urllib.request import getproxies

import httpx

from refkeeper_nb.errors import ServiceError

RESOLVER_SECONDS = 4

_LOCAL_NAME = re.compile(r"^[^.]*$|\.(?:localhost|localdomain|local|internal|intranet|lan|home|corp|arpa)$")
_NUMBER = re.compile(r"(?:^|\.)(?:\d+|0x[0-9a-f]*)$")  # resolvers read 127.1 and 0x7f.1 as addresses
_NAT64 = ip_network("64:ff9b::/96")
_PLACEHOLDERS = ip_network("198.18.0.0/15")  # transparent proxies answer every name with one of these


class PrivateAddress(ServiceError):
    def __init__(self, host: str) -> None:
        super().__init__(f"a link to {host} was not followed, since it leads to this machine or a private network")


async def checked(link: str) -> httpx.URL:
    """The address to ask for, or a `ServiceError`."""
    url, host = _parse(link)
    try:
        addresses = [ip_address(host)]
    except ValueError:
        if _LOCAL_NAME.search(host) or _NUMBER.search(host) or not re.fullmatch(r"[a-z0-9._-]+", host):
            raise PrivateAddress(host) from None
        addresses = [address for address in await _resolve(host) if address not in _PLACEHOLDERS]
    if not all(map(is_public, addresses)):
        raise PrivateAddress(host)
    if url.scheme == "http" and (not addresses or {"http", "all"} & getproxies().keys()):
        return url.copy_with(scheme="https")
    return url


def watcher(url: httpx.URL) -> Callable[[str, dict[str, Any]], Awaitable[None]]:
    """An httpx trace that hangs up, before anything is sent, if the name has led somewhere private after all."""
    host, direct = url.raw_host.decode(), False

    async def watch(event: str, details: dict[str, Any]) -> None:
        nonlocal direct
        if event.endswith("connect_tcp.started"):
            direct = details["host"] == host  # otherwise it is the user's own proxy
        elif event.endswith("connect_tcp.complete") and direct:
            stream = details["return_value"]
            peer = ip_address(stream.get_extra_info("server_addr")[0])
            if not (is_public(peer) or (peer in _PLACEHOLDERS and url.scheme == "https")):
                await stream.aclose()
                raise PrivateAddress(host)

    return watch


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _parse(link: str) -> tuple[httpx.URL, str]:
    try:
        url = httpx.URL(link)
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 65536:
            return url.copy_with(userinfo=b"", fragment=None), url.raw_host.decode().lower().rstrip(".")
    except (httpx.InvalidURL, ValueError):
        pass
    raise ServiceError("a link was not followed, since it is no web address")


async def _resolve(host: str) -> list[IPv4Address | IPv6Address]:
    """Empty if this machine cannot tell, as is usual behind a proxy."""
    try:
        async with asyncio.timeout(RESOLVER_SECONDS):
            found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return [ip_address(each[4][0]) for each in found]
