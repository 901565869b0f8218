"""The processor time of whole `refkeeper zotero` processes, against the tests' imitation: python benchmarks/zotero.py

The imitation's own time is left out, since it says nothing about Zotero's.
"""

import os
import random
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from fake_zotero import authors, sample
from loopback import Loopback

LINES = (
    "zotero search",
    "zotero search w1 --everything",
    "zotero get DEEP2222 --include=notes,annotations",
    "zotero retrieve DEEP2222 w17 w400 w2000",
    "zotero changes",
    "zotero changes",
    "catalog zotero",
    "catalog zotero",
)


def words(number):
    return " ".join(f"w{int(random.paretovariate(0.3)) % 20_000}" for _ in range(number))


def seconds(line, folder, url):
    places = {"XDG_CACHE_HOME": str(folder / "cache"), "XDG_CONFIG_HOME": str(folder / "config"), "ZOTERO_URL": url}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "refkeeper_nb", *shlex.split(line)]
    subprocess.run(command, cwd=folder, env=os.environ | places, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(folder, items, pages):
    zotero = sample(9, folder)
    for number in range(items):
        creators = authors(*(f"Name{number + each}, Given" for each in range(4)))
        details = {"title": words(10), "abstractNote": words(150), "date": "2020", "DOI": f"10.5555/{number}"}
        zotero.own.add(f"{number:08}", "journalArticle", creators=creators, publicationTitle="Journal", **details)
    zotero.own.texts["PDF22222"] = {"content": "\f".join(words(500) for _ in range(pages))}
    print(f"{items:,} items, a PDF of {pages:,} pages")
    with Loopback(zotero) as server:
        for line in LINES:
            print(f"  {seconds(line, folder, server.url):5.2f} s  {line}")


if __name__ == "__main__":
    random.seed(0)
    for size in ((100, 10), (10_000, 1000)):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), *size)
