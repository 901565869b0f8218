"""Times `fix` on a generated .bib in which one entry in five is wrong: python benchmarks/fix.py [SIZE...]

The tests' registries fill the cache first, and the network is off, so that only our own work is timed. Each figure is
the best of three runs of the command line, and includes starting Python.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace
from rendering import entry

from refkeeper_nb import Keeper
from refkeeper_nb.formats.export import render
from refkeeper_nb.records import Date, Name

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from fake_registries import FakeRegistries


def spoilt(each, number):
    record = each.record
    changes = [
        {"issued": Date.of(record.year - 1)},
        {"pages": f"{number + 100}-{number + 104}"},
        {"author": [*record.author[:1], Name(family="Wexford", given="Pat"), *record.author[2:]]},
    ]
    return each if number % 5 else replace(each, record=replace(record, **changes[number % 3]))


def measure(folder, size):
    entries = [entry(number) for number in range(1, size + 1)]
    for each in entries:
        each.record.title, each.record.abstract = each.record.title.capitalize(), ""
    text = render([spoilt(each, number) for number, each in enumerate(entries, 1)], "bibtex").text
    os.environ |= dict.fromkeys(("HTTPS_PROXY", "https_proxy"), "http://127.0.0.1:9")
    os.environ |= {"XDG_CACHE_HOME": str(folder / "cache"), "XDG_CONFIG_HOME": str(folder)}
    (folder / "refs.bib").write_text(text, encoding="utf-8")
    Keeper(folder, transport=FakeRegistries([each.record for each in entries])).fix("refs.bib")
    for words in ("verify",), ("fix",), ("fix", "--write"):
        runs = []
        for _ in range(3):
            (folder / "refs.bib").write_text(text, encoding="utf-8")
            command = [sys.executable, "-m", "refkeeper_nb", *words, "refs.bib", "--json"]
            began, used = time.perf_counter(), processor_time()
            output = subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout
            runs.append((time.perf_counter() - began, processor_time() - used))
        wall, processor = map(min, zip(*runs, strict=True))
        changes = len(json.loads(output).get("fixes", ()))
        print(f"| {size:,} | `{' '.join(words)}` | {changes:,} | {wall:.2f} s | {processor:.2f} s |")


def processor_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    print("| Entries | Command | Changes | Wall | Processor |\n|---|---|---|---|---|")
    for size in sys.argv[1:] or ("50", "5000"):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), int(size))
