"""On generated files: only the reported spans change, they restore what was spoilt, and a second run does nothing."""

import json
import random

import pytest
from msgspec.structs import replace
from works import work

from refkeeper_nb.formats.styles import format_reference
from refkeeper_nb.records import Date, Name

SURNAMES = ["Moss", "Okafor", "Lefèvre", "Müller", "Lind", "O'Hara", "Reyes-Diaz", "Novak", "Haddad", "Sørlie"]
GIVEN = ["Ida", "Ben", "Carl Tor", "Jean-Luc", "Una", "Mei"]
WORDS = ["tidal", "mixing", "glacier", "sediment", "plankton", "winter", "estuary", "transport", "salinity", "budget"]
FILLERS = ["", "We ran 346 trials in 2012 – “twice”.", "A path: C:\\data\\new / <b>old</b>\tend  ", "% 12, 436–444"]


def record(chance, number):
    names = ";".join(f"{family}, {chance.choice(GIVEN)}" for family in chance.sample(SURNAMES, chance.randint(2, 3)))
    first = 100 * chance.randint(1, 9) + chance.randint(1, 30)
    place = {"venue": "Journal of Coastal Physics", "volume": str(20 + number), "pages": f"{first}-{first + 12}"}
    title = " ".join(chance.sample(WORDS, 6)).capitalize()
    return work(title, names, 1990 + number, doi=f"10.5555/w{number}", **place)


def spoilt(chance, right):
    wrong_name = [right.author[0], Name(family="Wexford", given="Pat"), *right.author[2:]]
    first = int(right.pages[:3]) + 40
    changes = [{}, {"issued": Date.of(right.year + 20)}, {"volume": "7"}, {"pages": f"{first}-{first + 12}"}]
    return replace(right, **chance.choice([*changes, {"author": wrong_name}]))


def entry(each):
    names = " and\n    ".join(f"{name.family}, {name.given}" for name in each.author)
    return (
        f'@Article{{k{each.doi[9:]},\n\tAUTHOR={{{names}}} ,\n  title = "{each.title}", year = {each.year},\n'
        f"  journal = jcp, volume={each.volume}, % checked\n  pages = {{{each.pages}}}, doi = {{{each.doi}}},\n"
        "  note = {Très bien}}"
    )


def packed(seed, suffix, records):
    """The same seed gives the same file around other records."""
    chance = random.Random(seed)
    style = chance.choice(["apa", "ieee", "vancouver"])
    written = [entry(each) if suffix == ".bib" else format_reference(each, style) for each in records]
    texts = [f"{chance.choice(FILLERS)}\n\n{each}" for each in written]
    encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    if suffix == ".ipynb":
        sources = [chance.choice([text := f"🌊 {each}", text.splitlines(keepends=True)]) for each in texts]
        cells = [{"source": each, "cell_type": "markdown", "metadata": {"source": each}} for each in sources]
        cells.append({"cell_type": "code", "source": "x", "outputs": [{"text": "346–354", "data": {"n": 1.50}}]})
        text = json.dumps({"cells": cells}, indent=chance.choice([None, 1, 4]), ensure_ascii=chance.random() < 0.5)
        text, encoding = text.replace("/", chance.choice(["/", "\\/"])), "utf-8"
    else:
        text = "\n\n".join(["@string{jcp = {Journal of Coastal Physics}}" if suffix == ".bib" else "Notes", *texts])
    return text.replace("\n", chance.choice(["\n", "\r\n", "\r"])).encode(encoding), encoding


def sources_of(raw, encoding, suffix):
    if suffix != ".ipynb":
        return {None: raw.decode(encoding)}
    return {number: "".join(cell["source"]) for number, cell in enumerate(json.loads(raw)["cells"], 1)}


@pytest.mark.parametrize("suffix", [".bib", ".md", ".txt", ".qmd", ".ipynb"])
@pytest.mark.parametrize("seed", range(6))
def test_only_the_reported_spans_change(project, tmp_path, seed, suffix):
    chance = random.Random(f"{seed}{suffix}")
    records = [record(chance, number) for number in range(8)]
    given, encoding = packed(seed, suffix, [spoilt(chance, each) for each in records])
    (path := tmp_path / f"a{suffix}").write_bytes(given)
    keeper = project(*records)

    result = keeper.fix(path.name, write=True)

    texts, mended = sources_of(given, encoding, suffix), path.read_bytes()
    for fix in reversed(result.fixes):
        text = texts[fix.cell]
        assert text[fix.start : fix.end] == fix.old
        texts[fix.cell] = text[: fix.start] + fix.new + text[fix.end :]
    assert result.fixes
    assert sources_of(mended, encoding, suffix) == texts
    right = packed(seed, suffix, records)[0]
    if suffix == ".ipynb":  # the copies in the metadata keep their faults, and so do all bytes but the sources'
        assert texts == sources_of(right, encoding, suffix)
        assert without_sources(mended) == without_sources(given)
    else:
        assert mended == right
    assert (keeper.fix(path.name, write=True).fixes, path.read_bytes()) == ([], mended)


def without_sources(raw):
    return [part.rpartition(b'"source"')[0] for part in raw.split(b'"cell_type"')[:-2]] + raw.split(b'"cell_type"')[-2:]
