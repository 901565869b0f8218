import pytest

from refkeeper_nb.formats.ris.reader import read_ris
from refkeeper_nb.records import Name

CLEAN = """TY  - JOUR
ID  - daly2008
AU  - Daly, Christopher
AU  - Halbleib, M.
TI  - Physiographically sensitive mapping
T2  - International Journal of Climatology
PY  - 2008
VL  - 28
IS  - 15
SP  - 2031
EP  - 2064
DO  - 10.1002/joc.1688
ER  -
"""


def test_a_record_becomes_a_citation():
    first, second = (item.citation() for item in read_ris(f"{CLEAN}\n{CLEAN}").items)

    assert (first.key, first.line, second.line) == ("daly2008", 1, 15)
    assert first.authors == [Name(family="Daly", given="Christopher"), Name(family="Halbleib", given="M.")]
    assert (first.title, first.venue) == ("Physiographically sensitive mapping", "International Journal of Climatology")
    assert (first.year, first.volume, first.issue, first.pages) == (2008, "28", "15", "2031-2064")
    assert (first.type, first.doi) == ("article-journal", "10.1002/joc.1688")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("  - ", " - "),
        CLEAN.replace("  - ", "  – "),
        CLEAN.replace("ER  -\n", ""),
        "Provider: A publisher\nContent: text/plain\n\n" + CLEAN,
        CLEAN.replace("sensitive ", "sensitive\n      "),
        CLEAN.replace("AU  -", "A1  -").replace("TI  -", "T1  -").replace("T2  -", "JO  -"),
        CLEAN.replace("PY  - 2008", "Y1  - 2008/03/12/"),
        CLEAN.replace("2031\nEP  - ", "2031–"),
        CLEAN.replace("DO  - ", "DO  - https://doi.org/"),
        CLEAN.replace("DO  - ", "M3  - doi: "),
        CLEAN.replace("VL", "AB  - An abstract\nover lines, on doi:10.5555/other\nZZ  - unknown\nVL"),
    ],
)
def test_files_as_people_save_them_read_alike(saved):
    bibliography = read_ris(saved * 2)

    assert bibliography.broken == []
    assert [item.record for item in bibliography.items] == [read_ris(CLEAN).items[0].record] * 2


def test_a_record_without_its_first_line_is_reported():
    bibliography = read_ris(CLEAN + "AU  - Doe, J.\nTI  - Headless\nER  - \n" + CLEAN)

    assert [item.line for item in bibliography.items] == [1, 17]
    assert [(broken.line, broken.reason) for broken in bibliography.broken] == [
        (14, "it does not start with a TY line")
    ]


def test_a_book_by_a_group():
    book = read_ris(
        "TY  - BOOK\nAU  - Open Science,\nAU  - et al.\nTI  - A book\nSN  - 0-262-03561-8\nSP  - 800"
    ).items[0]

    assert (book.record.author, book.record.more_authors) == ([Name(literal="Open Science")], True)
    assert (book.record.isbn, book.record.issn, book.record.pages) == ("0262035618", "", "")


def test_a_preprint_and_a_thesis():
    preprint, thesis = read_ris("TY  - UNPB\nTI  - A\nT2  - bioRxiv\nTY  - THES\nTI  - B\nM3  - PhD thesis").items

    assert (preprint.record.type, preprint.record.venue, thesis.record.genre) == ("article", "bioRxiv", "PhD thesis")


def test_a_doi_in_the_users_note_is_not_the_works():
    item = read_ris("TY  - JOUR\nTI  - A title\nN1  - Contradicts the result of doi:10.5555/other\nER  - ").items[0]

    assert item.record.doi == ""
