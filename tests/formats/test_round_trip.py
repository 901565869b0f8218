"""Any record that we export, we read back the same."""

import random

import pytest
from kinds_of_work import EVERY_KIND, entry

from refkeeper_nb.formats.bibtex.reader import read_bibtex
from refkeeper_nb.formats.csl.reader import read_csl
from refkeeper_nb.formats.export import render
from refkeeper_nb.formats.ris.reader import read_ris
from refkeeper_nb.records import Annotation, Date, Name, Record
from refkeeper_nb.text.markup import plain, without_math

READERS = [("bibtex", read_bibtex), ("ris", read_ris), ("csl", read_csl)]
WORDS = [
    *"soil Bayesian mRNA and a 50% R&D #1 a_b {open close} ~ ^ < > | @misc{x, = $5 x--y – — “q” it's".split(),  # noqa: SIM905
    *r"C:\data \bye Über naïve łódź Nguyễn α ≥ ° 卷积 Теория ER - , ; ? (a) [b]".split(),  # noqa: SIM905
]
RICH = ["<i>Poa annua</i>", "CO<sub>2</sub>", "<b>bold</b>", r"$O(n^2)$", r"$\ell_1$"]
FAMILIES = ["Li", "O'Neil", "García Márquez", "van der Berg", "Müller-Øre", "Wałęsa", "Петров", "Đinh"]
GIVENS = ["Ana", "J. K.", "Émile", "Jean-Paul", "Иван", "Þór"]
WHOLE = [Name(literal="Food and Drug Administration"), Name(literal="R&D Team"), Name(family="周", given="飞燕")]
FIELDS = {
    "article-journal": "venue volume issue pages doi language",
    "paper-conference": "venue series editor pages publisher doi",
    "chapter": "venue editor pages publisher place isbn",
    "book": "series editor edition publisher place isbn",
    "report": "number publisher place url",
    "thesis": "publisher place",
}


def random_record(chance):
    def text(words=WORDS):
        return " ".join(["On", *chance.choices(words, k=chance.randint(1, 6)), "end"])

    def person():
        suffix = chance.choice(["", "", "Jr."])
        return chance.choice(
            [*WHOLE, *[Name(family=chance.choice(FAMILIES), given=chance.choice(GIVENS), suffix=suffix)] * 9]
        )

    values = {name: text() for name in ("venue", "series", "publisher", "place")} | {
        "editor": [person()],
        "volume": str(chance.randint(1, 99)),
        "issue": chance.choice(["2", "3-4", "Suppl 1"]),
        "pages": chance.choice(["1-9", "e123", "S1-S9", "1-3, 7"]),
        "number": "TR-2020_1",
        "edition": "2nd",
        "doi": chance.choice(["10.1000/a_b", "10.1002/(sici)1-2(3)4:5<6::aid-x>3.0.co;2-#"]),
        "isbn": "9780262039246",
        "url": "https://a.org/~b_c?d=%20&e#f",
        "language": "zh",
    }
    kind = chance.choice(list(FIELDS))
    return Record(
        type=kind,
        title=text(WORDS + RICH),
        author=[person() for _ in range(chance.randint(1, 4))],
        more_authors=chance.random() < 0.2,
        issued=Date.of(chance.randint(1800, 2030)),
        abstract=text(),
        **{name: values[name] for name in FIELDS[kind].split() if chance.random() < 0.8},
    )


def meaning(record, keeps_markup):
    facts = {name: getattr(record, name) for name in FIELDS[record.type].split() if name != "editor"}
    names = [str(name) for name in (*record.author, *record.editor)]
    title = record.title if keeps_markup else plain(record.title)
    return facts | {
        "type": record.type,
        "title": title,
        "names": names,
        "more": record.more_authors,
        "year": record.year,
    }


@pytest.mark.parametrize(("format", "read"), READERS)
def test_exports_read_back_the_same(format, read):
    chance = random.Random(2)
    annotation = Annotation(caveats="}\n@misc{other,\nER  - \n% }")
    entries = [entry(random_record(chance), f"k{index:03}", annotation=annotation) for index in range(500)]
    bibliography = read(render(entries, format, annotated=True).text)
    assert bibliography.broken == []
    assert [item.key for item in bibliography.items] == [each.key for each in entries]
    for item, each in zip(bibliography.items, entries, strict=True):
        if format == "csl":
            each.record.title = without_math(each.record.title)
        assert meaning(item.record, format != "ris") == meaning(each.record, format != "ris"), item.text


@pytest.mark.parametrize("record", EVERY_KIND, ids=lambda record: record.type)
@pytest.mark.parametrize(("format", "read"), READERS)
def test_every_kind_of_work_reads_back_as_the_same_work(format, read, record):
    def identity(work):
        return work.title, work.year, work.doi, work.arxiv, work.isbn, work.is_preprint, len(work.author)

    [item] = read(render([entry(record)], format).text).items
    assert identity(item.record) == identity(record)
