import pytest

from refkeeper_nb.conversation import from_text, read_file
from refkeeper_nb.errors import InputError
from refkeeper_nb.extract import extract

TITLE, VENUE, DOI = "Tidal mixing in shallow seas", "Coastal Physics", "10.1234/tides"
ADDRESS = "Department of Tides, Harbour Road 1, 2001"
EXPORTS = {
    "pubmed.nbib": f"PMID- 77\nVI  - 12\nDP  - 2015 Feb\nTI  - Tidal mixing in\n      shallow seas.\nPG  - 436-444\n"
    f"LID - S01 [pii]\nLID - {DOI} [doi]\nFAU - Moss, Ida\nAU  - Moss I\nAD  - {ADDRESS}\nFAU - van Lind, C\n"
    f"JT  - {VENUE}\n",
    "short.txt": f"PMID- 77\nTI  - {TITLE}.\nAU  - Moss I\nAU  - van Lind C\n"
    f"SO  - {VENUE}. 2015 Feb;12(3):436-444. doi: {DOI}.\n",
    "endnote.enw": f"%0 Journal Article\n%T {TITLE}\n%A Moss, Ida\n%A van Lind, C\n%+ {ADDRESS}\n%J {VENUE}\n%V 12\n"
    f"%P 436-444\n%D 2015\n%R {DOI}\n",
    "savedrecs.txt": f"FN Web of Science\nVR 1.0\nPT J\nAU Moss, I\n   van Lind, C\nTI Tidal mixing in\n"
    f"   shallow seas\n"
    f"SO {VENUE}\nCR Abara I, 1999, NATURE, V1, P2, DOI 10.1234/other\nPY 2015\nVL 12\nBP 436\nEP 444\n"
    f"DI {DOI}\nER\n\nEF\n",
    "tabs.txt": f"PT\tAU\tTI\tSO\tVL\tBP\tEP\tDI\tPY\n"
    f"J\tMoss, I; van Lind, C\t{TITLE}\t{VENUE}\t12\t436\t444\t{DOI}\t2015\t\n",
    "refworks.txt": f"RT Journal Article\nA1 Moss, I;van Lind, C;\nAD {ADDRESS}\nT1 {TITLE}\nJF {VENUE}\n"
    f"YR 2015\nvo 12\n"
    f"OP 436-444\nDO {DOI}\n",
    "scopus.csv": "Authors,Title,Year,Source title,Volume,Page start,Page end,DOI,Affiliations\n"
    f'"Moss I., van Lind C.",{TITLE},2015,{VENUE},12,436,444,{DOI},"{ADDRESS}"\n',
    "sheet.csv": "My reading\n\nTITLE;Author;Journal;Year;Volume;Pages;doi\n;;;\n"
    f'{TITLE};"Moss, Ida; van Lind, C.";{VENUE};'
    f"2015;12;436–444;https://doi.org/{DOI}\n",
    "list.tsv": f"Title\tAuthors\tVenue\tYear\tVolume\tPages\tDOI\n"
    f"{TITLE}\tIda Moss and C. van Lind\t{VENUE}\t2015\t12\t436-444\t{DOI}\n",
}


@pytest.fixture
def read(tmp_path):
    def read(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return extract(read_file(tmp_path / name).turns)

    return read


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_work_and_nothing_else(read, name, encoding, line_end):
    found = read(name, EXPORTS[name].replace("\n", line_end), encoding)
    (cited,) = found.citations
    assert (cited.title, cited.venue, cited.year, cited.doi) == (TITLE, VENUE, 2015, DOI)
    assert ([name.family for name in cited.authors], cited.volume, cited.pages) == (
        ["Moss", "van Lind"],
        "12",
        "436-444",
    )
    assert "Harbour" not in repr(cited)
    assert found.unread == []


def test_each_record_has_its_line_and_one_without_a_work_is_reported(read):
    found = read("a.enw", EXPORTS["endnote.enw"] + "\n%0 Book\n%D 2001\n\n" + EXPORTS["endnote.enw"])
    assert ([cited.line for cited in found.citations], [unread.line for unread in found.unread]) == ([1, 15], [12])


def test_an_export_may_be_pasted():
    (cited,) = extract(from_text(EXPORTS["refworks.txt"].replace(" ", "\xa0")).turns).citations
    assert (cited.title, cited.year) == (TITLE, 2015)


def test_numbers_are_read_as_pandas_and_spreadsheets_write_them(read):
    found = read("a.csv", 'Title,Year,Volume,PMID\nTides,2015.0,12.0,770.0\nSalt,2016,3,"25,719,000"\n')
    assert [(c.year, c.volume, c.pmid) for c in found.citations] == [(2015, "12", "770"), (2016, "3", "25719000")]


def test_a_row_with_too_many_cells_is_reported(read):
    found = read("a.csv", "Title,Year\nSalt, marshes and night,2016\n")
    assert (found.citations, [unread.line for unread in found.unread]) == ([], [2])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "depth,salt\n1,2\n", "no column named Title"),
        ("a.txt", '<?xml version="1.0"?><records/>', "is XML"),
        ("a.txt", "{Reference Type}: Journal Article\n{Title}: Tides\n", "NoteExpress"),
        ("a.txt", "%A Moss\n%T Tides\n%J Estuaries\n%D 2015\n%V 3\n", "tagged records"),
        ("a.yaml", "references:\n- title: Tides\n", r"a \.yaml file"),
        ("a.xlsx", "x", r"save it as \.csv"),
    ],
)
def test_unknown_structured_data_is_refused_by_name(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)


def test_a_total_row_is_no_work(tmp_path):
    (path := tmp_path / "a.csv").write_text("Title,Authors,Year,Cited\nTotal,Ida Moss,2015,7\nTotal:,,,7\n")
    assert [cited.line for cited in extract(read_file(path).turns).citations] == [2]
