"""Times `%load_ext`, the panel's appearance and a page turn, in real JupyterLab and Chromium.

    python benchmarks/notebook.py [--entries 2000] [--runs 5]

Each run has a new kernel, so the first panel pays for importing the commands and ipywidgets. The panel is timed
in the browser, from the command that runs the cell until a frame with every row of the first page has been painted.
"""

import argparse
import os
import random
import shutil
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import sync_playwright

from refkeeper_nb import Keeper
from refkeeper_nb.records import Citation, Correction, Date, Entry, Mention, Name, Record
from refkeeper_nb.ui.panel.listing import PAGE

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from lab import CHROMIUM_FLAGS, Lab, jupyterlab

TARGETS = {"%load_ext": 0.05, "first panel": 0.5, "later panel": 0.5, "page turn": 0.15}
LOAD = "from time import perf_counter as now; start = now()\n%load_ext refkeeper_nb\nprint(now() - start)"
TIMER = """
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const cell = panel.content.widgets[argument].node;
    const titles = () => [...cell.querySelectorAll(".rk-row .rk-title")].map((title) => title.textContent);
    const before = titles(), start = performance.now();
    %s;
    while (titles().length < %d || titles().some((title, row) => title === before[row])) await frame();
    await frame();
    return (performance.now() - start) / 1000;
"""
RUN_CELL = 'jupyterapp.commands.execute("notebook:run-cell")'
NEXT_PAGE = "cell.querySelector('[title=\"Next page\"]').click()"


def invent_entry(number, chance):
    def words(count):
        return " ".join("".join(chance.choices("aeioubcdfglmnprst", k=chance.randint(3, 10))) for _ in range(count))

    record = Record(
        type="article-journal",
        title=words(9).capitalize(),
        author=[Name(family=words(1).title(), given=words(1).title()) for _ in range(chance.randint(1, 8))],
        issued=Date.of(chance.randint(1990, 2025)),
        venue=words(3).title(),
        pages="1-12",
        doi=f"10.5555/{number}",
        abstract=words(120),
        source="Crossref",
    )
    cited = Citation.of(record)
    cited.text, cited.mentions = words(30), [Mention(text="[1]", sentence=words(25), cell=number)]
    if number % 10 == 0:
        return Entry(key=f"work{number}", status="quarantined", reason=words(12), cited=cited, suggestions=[record])
    corrections = [Correction(field="pages", cited="2-13", found="1-12")] * (number % 10 == 1)
    return Entry(key=f"work{number}", status="verified", cited=cited, record=record, corrections=corrections)


def time_one_kernel(lab, name):
    notebook = lab.open(name, [LOAD, "%refs", "%refs"])
    seconds = {"%load_ext": float(notebook.run(0))}
    for label, cell, action in [
        ("first panel", 1, RUN_CELL),
        ("page turn", 1, NEXT_PAGE),
        ("later panel", 2, RUN_CELL),
    ]:
        notebook.select(cell)
        lab.page.wait_for_timeout(1000)
        seconds[label] = notebook.script(TIMER % (action, PAGE), cell)
    lab.close_all()
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--entries", type=int, default=2000, help=f"at least {2 * PAGE}")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    timings = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # with it, every import would compile its source anew
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(Path(scratch, "bytecode")))
        folder, chance = Path(scratch, "root", "paper"), random.Random(1)
        with Keeper(folder).library.changing() as contents:
            entries = (invent_entry(number, chance) for number in range(options.entries))
            contents.by_key |= {entry.key: entry for entry in entries}
        with jupyterlab(folder.parent, Path(scratch, "home")) as server, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
            lab = Lab(Lab.load(browser, server), server, folder)
            time_one_kernel(lab, "warm-up.ipynb")  # compiles the bytecode, and has the browser fetch the widgets' code
            for run in range(options.runs):
                for label, seconds in time_one_kernel(lab, f"run{run}.ipynb").items():
                    timings[label].append(seconds)
    print(f"{options.entries:,} entries, {options.runs} kernels; seconds")
    for label, target in TARGETS.items():
        times = timings[label]
        print(f"{label:12} median {statistics.median(times):.3f}  ({min(times):.3f}-{max(times):.3f})  target {target}")


if __name__ == "__main__":
    main()
