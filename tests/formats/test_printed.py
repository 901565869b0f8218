"""What real programs print from our exports. Many faults leave the exit status at 0, so the text is what counts."""

import json
import random
import re
import shutil
import subprocess
import unicodedata

import pytest
from kinds_of_work import EVERY_KIND, entry, work

from refkeeper_nb.formats.export import render
from refkeeper_nb.records import Annotation

needs_latex = pytest.mark.skipif(
    not all(map(shutil.which, ("bibtex", "pdflatex", "pdftotext"))), reason="needs bibtex, pdflatex and pdftotext"
)
needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")

TITLES = {
    "Salt & pepper #1 at a 50% gain": None,
    "From $5 to $10 a day": None,
    "An open {a, b set": None,
    "A closed a, b} set": None,
    "On Bayesian counts of tRNA in SARS-CoV-2 with BERT": None,
    "When a < b > c": None,
    r"Why \input{missing} and \errmessage{ran} are text": None,
    "Both $x$ & 50% of $y$": "Both x & 50% of y",
    r"Time $O(N^2)$ for $\Lambda$CDM": "Time O(N2) for ΛCDM",
    r"Cones in $\R^n$ and $\mathbb{Z}$": "Cones in Rn and Z",
    r"A cat of Schr\"odinger": "A cat of Schrödinger",
    "Of <i>Escherichia Coli</i> &amp; CO<sub>2</sub>": "Of Escherichia Coli & CO2",
    "Dose α ≥ 5\u2009mg of H₂O in a cafe\u0301\u200bteria": "Dose α ≥ 5 mg of H2O in a caféteria",
}
TITLED = [entry(work(title, venue="J"), f"title{index:02}") for index, title in enumerate(TITLES)]
NAMES = ["Zola, Émile", "King, Martin Luther, Jr.", "Food and Drug Administration", "Øre, Åsa", "Rowling, J.K."]
NAMED = entry(work("Names", NAMES, venue="J"), "names")


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout


def typeset(folder, entries, style, preamble="", **options):
    (folder / "refs.bib").write_text(render(entries, "bibtex", **options).text, encoding="utf-8")
    (folder / "paper.aux").write_text(f"\\citation{{*}}\n\\bibstyle{{{style}}}\n\\bibdata{{refs}}\n")
    run(folder, "bibtex", "paper")
    (folder / "paper.tex").write_text(
        rf"\documentclass{{article}}{preamble}\pagestyle{{empty}}\begin{{document}}"
        r"\raggedright\hyphenpenalty=10000 \exhyphenpenalty=10000 \input{paper.bbl}\end{document}"
    )
    run(folder, "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper")
    return squeezed(run(folder, "pdftotext", "-raw", "paper.pdf", "-"))


def squeezed(text):
    """Spaces in a PDF are guesswork."""
    return "".join(unicodedata.normalize("NFC", text).split())


@needs_latex
def test_titles_print_as_they_are(tmp_path):
    printed = typeset(tmp_path, TITLED, "plain")
    assert [title for title, text in TITLES.items() if squeezed(text or title) not in printed] == []


@needs_latex
@pytest.mark.parametrize(
    ("style", "names"),
    [
        ("plain", "Émile Zola, Martin Luther King, Jr., Food and Drug Administration,"),
        ("abbrv", "É. Zola, M. L. King, Jr., Food and Drug Administration,"),
        ("ieeetr", "Øre, and J. K. Rowling"),
    ],
)
def test_names_print_as_they_are(tmp_path, style, names):
    assert squeezed(names) in typeset(tmp_path, [NAMED], style)


@needs_latex
def test_natbib_prints_links_and_no_annotation(tmp_path):
    linked = work(venue="J", doi="10.1007/978-3_28", abstract="Falls by 9% on {a, b")
    entries = [entry(record, f"k{index}") for index, record in enumerate(EVERY_KIND[:-1])]
    entries += [entry(linked, "a", annotation=Annotation(summary="Private")), entry(work(url="https://a.org/%20&b#c"))]
    printed = typeset(tmp_path, entries, "plainnat", r"\usepackage{natbib,url}")
    for text in ("doi:10.1007/978-3", "https://doi.org/10.1007/978-3_28", "a.org/%20&b#c", "arxiv.org/abs/1412.6980"):
        assert text in printed
    assert "2ndedition" in printed
    assert not re.search("Private|Falls", printed)


@needs_latex
def test_an_escaped_doi_suits_a_style_that_prints_it_as_text(tmp_path):
    preamble = r"\usepackage{natbib,url}\newcommand{\doi}[1]{DOI #1}"
    printed = typeset(tmp_path, [entry(work(doi="10.1002/a_<1>#"))], "plainnat", preamble, escape_doi=True)
    assert re.search("DOI10.1002/a_?<1>#", printed)


@needs_latex
def test_rare_latin_letters_compile_with_the_package_that_the_note_names(tmp_path):
    entries = [entry(work("Letters", ["Wałęsa, Þór", "Nguyễn, Đinh", "Popescu, Ștefan"]))]
    assert "fontenc" in render(entries, "bibtex").notes[0]
    assert "Popescu" in typeset(tmp_path, entries, "abbrv", r"\usepackage[T1]{fontenc}")


@needs_latex
def test_no_jumble_in_any_field_stops_latex_or_runs(tmp_path):
    pieces = [*"\\{}$$$^_&%#~'\"`, -aB2éα≤²★", "<i>", "</i>", "<sub>", "</sub>", "^^5c", " and ", r"\frac", r"\hat"]
    pieces += [r"\errmessage{ran}", r"\sqrt", r"\log", r"\mathbb", r"\left(", r"\,", r"\bf", r"\text{a b}"]
    chance = random.Random(7)

    def jumble():
        return "".join(chance.choices(pieces, k=chance.randint(1, 8)))

    def record():
        fields = {name: jumble() for name in ("venue", "volume", "pages", "publisher", "edition", "abstract")}
        links = {"doi": f"10.1000/{jumble()}"} if chance.random() < 0.5 else {"url": f"https://a.org/{jumble()}"}
        names = [f"{jumble().replace(', ', '')}, {jumble().replace(', ', '')}"]
        return work(f"{jumble()} ${jumble()}$", names, type=chance.choice(["chapter", "review"]), **fields, **links)

    entries = [entry(record(), f"k{index}") for index in range(300)]
    printed = typeset(tmp_path, entries, "abbrvnat", r"\usepackage{natbib,url}")
    assert printed.count("URLhttps") == len(entries)


def read_by_pandoc(folder, entries, format, reader):
    (folder / "refs").write_text(render(entries, format).text, encoding="utf-8")
    return {item["id"]: item for item in json.loads(run(folder, "pandoc", "-f", reader, "-t", "csljson", "refs"))}


@needs_pandoc
@pytest.mark.parametrize(("format", "reader"), [("bibtex", "bibtex"), ("csl", "csljson"), ("ris", "ris")])
def test_pandoc_reads_every_entry(tmp_path, format, reader):
    if reader not in run(tmp_path, "pandoc", "--list-input-formats").split():
        pytest.skip(f"this pandoc has no {reader} reader")
    foreign = entry(work("Теория игр", ["Петров, Иван", "Đinh, Þór", "Díaz, Ana"], abstract="9% of {a, b"), "foreign")
    items = read_by_pandoc(tmp_path, [*TITLED, NAMED, foreign], format, reader)
    assert len(items) == len(TITLED) + 2
    for titled in TITLED[:7]:
        assert items[titled.key]["title"] == titled.record.title
    assert items["foreign"]["title"] == "Теория игр"
    names = [f"{name['given']} {name['family']}" for name in items["foreign"]["author"]]
    assert names == ["Иван Петров", "Þór Đinh", "Ana Díaz"]
    assert list(items["names"]["author"][2].values()) == ["Food and Drug Administration"]


@needs_pandoc
def test_pandoc_cites_from_csl(tmp_path):
    entries = [
        entry(record, f"k{index}", annotation=Annotation(summary="Private")) for index, record in enumerate(EVERY_KIND)
    ]
    (tmp_path / "refs.json").write_text(render(entries, "csl").text, encoding="utf-8")
    (tmp_path / "paper.md").write_text(" ".join(f"[@{each.key}]" for each in entries))
    options = ("--citeproc", "--bibliography=refs.json", "--fail-if-warnings", "--wrap=none", "--to=plain")
    printed = run(tmp_path, "pandoc", *options, "paper.md")
    assert "(Sutton and Barto 2018)" in printed
    assert "周飞燕" in printed
    assert "Private" not in printed
