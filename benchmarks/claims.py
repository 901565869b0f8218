"""Times `refkeeper claims` on made-up works, without a network: python benchmarks/claims.py

Their records and abstracts are put in the cache beforehand. The model must have been downloaded.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from huggingface_hub.constants import HF_HUB_CACHE

from refkeeper_nb import Keeper
from refkeeper_nb.records import Date, Name, Record

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from fake_registries import FakeRegistries

WORDS = """soil crop yield carbon nitrogen model network protein cell gene tumour patient risk climate rainfall river
signal noise image the the the of of and in in a to with was were for by that measured increased reduced predicted
observed stable local thermal neural clinical seasonal phosphorylation heterogeneity"""
chance = random.Random(1)


def sentence(length: int) -> str:
    return " ".join(chance.choices(WORDS.split(), k=length)).capitalize()


def write_project(folder: Path, sentences: int) -> None:
    """Each sentence cites a work of its own, whose abstract has 200 words."""
    works = [
        Record(
            type="article-journal",
            title=sentence(10),
            author=[Name(family="Lind")],
            issued=Date.of(2020),
            doi=f"10.5555/{number}",
            abstract=" ".join(f"{sentence(25)}." for _ in range(8)),
        )
        for number in range(sentences)
    ]
    claims = [f"{sentence(25)} [{number}]." for number in range(1, sentences + 1)]
    listed = [f"[{number}] “{work.title}.” doi:{work.doi}" for number, work in enumerate(works, 1)]
    (folder / "draft.md").write_text("\n\n".join([*claims, "## References", *listed]), encoding="utf-8")
    Keeper(folder, transport=FakeRegistries(works)).verify("draft.md")


def measure(label: str, folder: Path) -> None:
    command = [sys.executable, "-m", "refkeeper_nb", "claims", "draft.md", "--json"]
    offline = dict.fromkeys(("HTTPS_PROXY", "https_proxy"), "http://127.0.0.1:9") | {"REFKEEPER_MODEL": ""}
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=os.environ | offline, stdout=subprocess.PIPE)
    claims = json.load(process.stdout)["claims"]
    usage = os.wait4(process.pid, 0)[2]
    checked = sum(claim["seen"] == "abstract" for claim in claims)
    print(
        f"{checked:>4} sentences, {label:<10} {time.perf_counter() - start:5.2f} s, "
        f"{usage.ru_utime + usage.ru_stime:5.2f} s of CPU, {usage.ru_maxrss // 1024} MB"
    )


if __name__ == "__main__":
    for size in (10, 200):
        with tempfile.TemporaryDirectory() as name:
            os.environ.update(XDG_CACHE_HOME=name, XDG_CONFIG_HOME=name, HF_HUB_CACHE=HF_HUB_CACHE)
            write_project(Path(name), size)
            measure("first", Path(name))
            measure("unchanged", Path(name))
