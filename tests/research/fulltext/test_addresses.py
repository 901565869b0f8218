"""The guard on links. Private addresses appear only as text before a mock transport, or as this test's own server."""

import socket
import socketserver
import threading

import httpx
import pytest
from fake_papers import PUBLIC, resolve
from fake_registries import InstantTransport, ask
from loopback import Loopback

from refkeeper_nb.errors import ServiceError
from refkeeper_nb.services.http import web

PRIVATE = [
    *("127.0.0.1", "127.1", "0x7f.0.0.1", "2130706433", "0177.0.0.1", "0.0.0.0", "127.0.0.1.", "①②⑦.0.0.1"),
    *("10.1.2.3", "172.16.0.9", "192.168.7.7", "169.254.7.7", "100.64.0.1", "224.0.0.9", "198.18.0.5"),
    *("[::1]", "[::]", "[fd00::7]", "[fe80::7]", "[fec0::7]", "[::ffff:127.0.0.1]", "[64:ff9b::a01:203]"),
    *("[2002:7f00:1::]", "[::127.0.0.1]", "%31%32%37.0.0.1"),
    *("localhost", "LOCALHOST.", "app.localhost", "printer", "nas.local", "db.internal", "repo.example@127.0.0.1"),
]
NO_WEB = [
    "file:///notes.pdf",
    "ftp://repo.example/a.pdf",
    "/notes.pdf",
    "data:,x",
    "https://",
    "http://a.example:99999",
]


def get(transport, link):
    return ask(transport, web.get, link, web.MEGABYTE, lambda *_: None)


def redirecting(*links):
    waiting = list(links)
    return InstantTransport(
        lambda _: httpx.Response(302, headers={"Location": waiting.pop(0)}) if waiting else httpx.Response(200)
    )


@pytest.fixture(autouse=True)
def names(monkeypatch):
    private = {"inside.example": ["10.1.2.3"], "mixed.example": [PUBLIC, "::1"]}
    resolve(monkeypatch, private | {"unknown.example": [], "tunnel.example": ["198.18.0.5"]})


@pytest.mark.parametrize(
    "link", [f"http://{host}/a" for host in [*PRIVATE, "inside.example", "mixed.example"]] + NO_WEB
)
def test_a_link_is_refused_before_any_request(link):
    transport = redirecting()
    with pytest.raises(ServiceError, match="was not followed"):
        get(transport, link)
    assert transport.requests == []


@pytest.mark.parametrize("last", ["http://127.0.0.1/", "//inside.example/a", "https://[::1]/", "file://x/notes.pdf"])
def test_every_hop_is_checked(last):
    transport = redirecting("/again", "https://second.example/", last)
    with pytest.raises(ServiceError, match="was not followed"):
        get(transport, "https://first.example/")
    assert [request.url.host for request in transport.requests] == ["first.example"] * 2 + ["second.example"]


def test_redirects_end():
    with pytest.raises(ServiceError, match="redirects without end"):
        get(redirecting(*["https://a.example/", "https://b.example/"] * 20), "https://b.example/")


@pytest.mark.parametrize(
    ("host", "proxy", "scheme"),
    [("repo", False, "http"), ("repo", True, "https"), ("unknown", False, "https"), ("tunnel", False, "https")],
)
def test_a_name_that_someone_else_resolves_must_show_a_certificate(monkeypatch, host, proxy, scheme):
    for name in () if proxy else ("HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert get(redirecting(), f"http://user:word@{host}.example/a").url == f"{scheme}://{host}.example/a"


def test_a_name_that_turns_private_after_the_check_is_sent_nothing(monkeypatch):
    def rebinding(host, port, **_):
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1" if port else PUBLIC, port or 0))]

    monkeypatch.setattr(socket, "getaddrinfo", rebinding)
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
    with Loopback(lambda _: "secret") as server:
        with pytest.raises(ServiceError, match="was not followed"):
            get(None, f"http://turncoat.example:{server.port}/")
        assert server.requests == []


def test_a_proxy_on_this_machine_is_used_but_never_asked_for_a_private_name(monkeypatch):
    asked = []

    class Proxy(socketserver.StreamRequestHandler):
        def handle(self):
            asked.append(self.rfile.readline().decode())
            self.wfile.write(b"HTTP/1.1 502 No\r\n\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.005], daemon=True).start()
        for name in ("HTTPS_PROXY", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.server_address[1]}")
        with pytest.raises(ServiceError, match="was not followed"):
            get(None, "https://inside.example/")
        assert asked == []
        with pytest.raises(ServiceError):
            get(None, "http://unknown.example/")
        proxy.shutdown()
    assert asked[0].startswith("CONNECT unknown.example:443 ")
