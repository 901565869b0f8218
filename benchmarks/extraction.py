"""Times `refkeeper capture --dry-run` as a whole process: python benchmarks/extraction.py

Each figure is the best of three runs. The texts are made here, from a fixed random state, and no network is used.
"""

import base64
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 3
NOUNS = ["carbon", "dynamics", "estimation", "forest", "gradient", "habitat", "inference", "kinetics", "membrane"]
WORDS = [*NOUNS, "adaptive", "quantum", "ocean", "protein", "rainfall", "sampling", "of", "the", "in", "for", "and"]
SURNAMES = ["Okafor", "Lindqvist", "van der Berg", "Nakamura", "O'Brien", "Sánchez-Ruiz", "Wu", "Kowalski", "Haddad"]
JOURNALS = ["Journal of Applied Ecology", "Phys. Rev. B", "Nature", "Water Resources Research", "Bioinformatics"]
# How a style writes a name, and the line.
STYLES = [
    ("{family}, {initial}.", "{authors} ({year}). {title}. *{journal}*, {volume}(2), {pages}. https://doi.org/{doi}"),
    ("{initial}. {family}", "[{number}] {authors}, “{title},” {journal}, vol. {volume}, no. 2, pp. {pages}, {year}."),
    ("{family} {initial}", "{number}. {authors}. {title}. {journal}. {year};{volume}(2):{pages}."),
    ("{family} {initial}", "[{number}] {authors}, et al. {title}[J]. {journal}, {year}, {volume}(2): {pages}."),
    ("{initial}. {family}", "{authors}, {journal} {volume}, {pages} ({year})."),
]
chance = random.Random(0)


def reference(number):
    name, line = chance.choice(STYLES)
    families = chance.sample(SURNAMES, chance.randint(1, 6))
    page = chance.randint(1, 1400)
    return line.format(
        number=number % 900 + 1,
        authors=", ".join(name.format(family=family, initial=chance.choice("ABCDEK")) for family in families),
        title=" ".join([chance.choice(NOUNS), *chance.sample(WORDS, 8), chance.choice(NOUNS)]).capitalize(),
        journal=chance.choice(JOURNALS),
        year=chance.randint(1980, 2025),
        volume=chance.randint(1, 300),
        pages=f"{page}–{page + 9}",
        doi=f"10.1000/{number}",
    )


def references(count, separator="\n\n"):
    return separator.join(map(reference, range(count)))


def prose(count):
    sentences = (" ".join(chance.sample(WORDS, 15)).capitalize() for _ in range(count))
    return " ".join(f"{sentence} ({chance.choice(SURNAMES)} et al., 2020)." for sentence in sentences)


def notebook_of_plots(plots=250, size=150_000):
    cells = []
    for number in range(plots):
        image = {"image/png": base64.b64encode(chance.randbytes(size)).decode(), "text/plain": "<Figure>"}
        output = {"output_type": "display_data", "data": image, "metadata": {}}
        cells.append({"cell_type": "markdown", "metadata": {}, "source": f"{prose(2)}\n\n{reference(number)}"})
        cells.append({"cell_type": "code", "metadata": {}, "source": "plot()  # again", "outputs": [output]})
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


def capture(name, text):
    """Seconds, and a line that reports them."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(text, encoding="utf-8")
        command = [Path(sys.executable).with_name("refkeeper"), "capture", name, "--dry-run", "--json"]
        environment = os.environ | {"XDG_CACHE_HOME": folder, "XDG_CONFIG_HOME": folder}
        times = []
        for _ in range(RUNS):
            began = time.perf_counter()
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
            times.append(time.perf_counter() - began)
    works = len(json.loads(done.stdout)["entries"])
    return min(times), f"{min(times):.2f} s ({len(text) / 1e6:.1f} M characters, {works:,} works)"


def main():
    print("2,500 reference lines:", capture("a.md", references(2500))[1])
    print("A notebook of plots:", capture("a.ipynb", notebook_of_plots())[1])
    kinds = {"lines": references, "one endless line": lambda count: references(count, " "), "prose": prose}
    for kind, make in kinds.items():
        (small, _), (large, report) = (capture("a.md", make(count)) for count in (2500, 25_000))
        print(f"Ten times the text, {kind}: {large / small:.1f} times the time, {report}")


if __name__ == "__main__":
    main()
