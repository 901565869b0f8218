"""Times reading large notebooks, chat exports and bibliographies: python benchmarks/files.py"""

import base64
import json
import random
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from refkeeper_nb.conversation import read_file
from refkeeper_nb.formats.bibtex.reader import read_bibtex
from refkeeper_nb.formats.ris.reader import read_ris

RANDOM = random.Random(0)


def words(count: int) -> str:
    return " ".join("".join(RANDOM.choices("abcdefghilmnoprstu", k=7)).title() for _ in range(count))


def notebook(path: Path, plot: dict[str, object], plots: int) -> Path:
    code = {"cell_type": "code", "source": "plot(x)  # by year", "outputs": [{"data": plot}]}
    path.write_text(json.dumps({"cells": [{"cell_type": "markdown", "source": words(150)}, code] * plots}, indent=1))
    return path


def export(path: Path, chats: int) -> Path:
    answer = {"author": {"role": "assistant"}, "content": {"parts": [words(400)]}}
    mapping = {str(number): {"parent": str(number - 1), "message": answer} for number in range(30)}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations.json", json.dumps([{"title": "A chat", "mapping": mapping}] * chats))
    return path


def report(label: str, work: Callable[[], object]) -> None:
    start = time.perf_counter()
    work()
    print(f"{time.perf_counter() - start:6.2f} s  {label}")


def main(folder: Path) -> None:
    pictures = notebook(folder / "a.ipynb", {"image/png": base64.b64encode(RANDOM.randbytes(75_000)).decode()}, 500)
    points = {"application/vnd.plotly.v1+json": [RANDOM.random() for _ in range(18_000)]}
    interactive = notebook(folder / "b.ipynb", points, 100)
    chats = export(folder / "export.zip", 2000)
    works = [(words(9), [words(2) for _ in range(4)]) for _ in range(10_000)]
    bibtex = "".join(
        f"@article{{k{number},\n title={{{title}}},\n author={{{' and '.join(names)}}},\n year=2020\n}}\n"
        for number, (title, names) in enumerate(works)
    )
    ris = "".join("\nAU  - ".join((f"TY  - JOUR\nTI  - {title}", *names)) + "\nER  - \n" for title, names in works)
    report(f"notebook of PNG plots, {pictures.stat().st_size // 10**6} MB", lambda: read_file(pictures))
    report(f"notebook of Plotly plots, {interactive.stat().st_size // 10**6} MB", lambda: read_file(interactive))
    report("one of 2,000 chats, 200 MB unzipped", lambda: read_file(chats, pick="1"))
    report("10,000 BibTeX entries", lambda: read_bibtex(bibtex))
    report("10,000 RIS records", lambda: read_ris(ris))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
