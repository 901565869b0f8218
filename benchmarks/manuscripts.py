"""Times `refkeeper capture` on a paper and a thesis, in PDF and Word: python benchmarks/manuscripts.py

Needs pdflatex and pandoc. Each figure is of the whole process, without a network.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pypdfium2

RANDOM = random.Random(0)
WORDS = ["".join(RANDOM.choices("aabcdeeefghiilmnooprstu", k=RANDOM.randint(2, 10))) for _ in range(5000)]


def words(count: int) -> str:
    return " ".join(RANDOM.choices(WORDS, k=count))


def typeset(folder: Path, name: str, works: int) -> None:
    """With 300 words of text for each work."""
    text = [f"{'. '.join(words(20).capitalize() for _ in range(15))} [{n}]." for n in range(1, works + 1)]
    entries = [
        f"{words(1).title()}son, A., and {words(1).title()}er, B. (2015). {words(9).capitalize()}. "
        f"Journal of {words(2).title()}, {n}(2), 10-19. https://doi.org/10.1234/work.{n}"
        for n in range(1, works + 1)
    ]
    items = "\n".join(rf"\bibitem{{k{n}}} {entry}" for n, entry in enumerate(entries))
    body = "\n\n".join(text)
    (folder / f"{name}.tex").write_text(
        rf"\documentclass[11pt]{{book}}\begin{{document}}{body}"
        rf"\begin{{thebibliography}}{{999}}{items}\end{{thebibliography}}\end{{document}}"
    )
    listed = "\n".join(f"{n}. {entry}" for n, entry in enumerate(entries, 1))
    (folder / f"{name}.md").write_text(f"{body}\n\n# References\n\n{listed}")
    for command in (["pdflatex", "-interaction=batchmode", name], ["pandoc", f"{name}.md", "-o", f"{name}.docx"]):
        subprocess.run(command, cwd=folder, check=True, capture_output=True)


def report(path: Path, size: str) -> None:
    start = time.perf_counter()
    command = [sys.executable, "-m", "refkeeper_nb", "capture", path.name, "--json"]
    with subprocess.Popen(command, cwd=path.parent, stdout=subprocess.PIPE) as process:
        found = len(json.load(process.stdout)["entries"])
        usage = os.wait4(process.pid, 0)[2]
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{seconds:5.2f} s ({cpu:.2f} s CPU) {usage.ru_maxrss // 1000:4} MB  {path.name}: {size}, {found} works")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for name, works in (("paper", 40), ("thesis", 480)):
            typeset(folder := Path(temporary), name, works)
            report(folder / f"{name}.pdf", f"{len(pypdfium2.PdfDocument(folder / f'{name}.pdf'))} pages")
            report(folder / f"{name}.docx", f"{300 * works:,} words")
