"""Times reading a long paper from a transport that answers at once: python benchmarks/reading.py"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from refkeeper_nb import Keeper

ID = "2401.00001"
SAMPLE = Path(__file__).parent.parent / "tests" / "reading" / "teacup.html"


def long_page(copies):
    head, _, rest = SAMPLE.read_text(encoding="utf-8").partition('<section id="S1"')
    sections, _, tail = rest.partition('<section id="bib"')
    return (head + f'<section id="S1"{sections}' * copies + f'<section id="bib"{tail}').encode()


def best(call, runs):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return f"{min(times) * 1000:,.0f} ms"


def measure(folder, copies):
    page = long_page(copies)

    def answer(request):
        if request.url.host == "api.datacite.org":
            return httpx.Response(200, json={"data": [], "meta": {"total": 0}})
        return httpx.Response(200, content=page)

    keeper = Keeper(folder, transport=httpx.MockTransport(answer))
    first = best(lambda: keeper.read(ID, refresh=True), 1)
    total = keeper.read(ID).total_chars
    command = [sys.executable, "-m", "refkeeper_nb", "read", ID, f"--offset={total // 2}"]
    print(f"{len(page) / 1e6:.1f} MB of HTML, {total:,} characters of text")
    print("  first read:", first)
    print("  a later slice, in Python:", best(lambda: keeper.read(ID, offset=total // 2), 5))
    print("  a later slice, whole process:", best(lambda: subprocess.run(command, capture_output=True, check=True), 5))


if __name__ == "__main__":
    socket.getaddrinfo = lambda *_, **__: []  # no name leaves this machine
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        for copies in (100, 1000):
            measure(folder, copies)
