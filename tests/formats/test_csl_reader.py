import json

import pytest

from refkeeper_nb.formats.csl.reader import read_csl, record_from_csl
from refkeeper_nb.records import Name

ITEM = {
    "id": "maaten2008",
    "type": "article-journal",
    "title": "Visualizing data using <i>t</i>-SNE",
    "author": [{"family": "Maaten", "non-dropping-particle": "van der", "given": "Laurens"}, {"literal": "A Group"}],
    "issued": {"date-parts": [["2008", 11]]},
    "container-title": ["Journal of Machine Learning Research"],
    "volume": 9,
    "page": "2579–2605",
    "DOI": "https://doi.org/10.5555/T-SNE",
    "custom": {"unknown": True},
}


def test_an_item_becomes_a_record():
    record = record_from_csl(ITEM)

    assert record.author == [Name(family="van der Maaten", given="Laurens"), Name(literal="A Group")]
    assert (record.title, record.venue) == (ITEM["title"], "Journal of Machine Learning Research")
    assert (record.year, record.volume, record.pages, record.doi) == (2008, "9", "2579-2605", "10.5555/t-sne")


@pytest.mark.parametrize("data", [[ITEM], ITEM, {"items": [ITEM]}, {"references": [ITEM]}])
def test_lists_wrapped_or_not(data):
    bibliography = read_csl("\ufeff" + json.dumps(data, indent=1).replace("\n", "\r\n"))

    assert [(item.key, item.record) for item in bibliography.items] == [("maaten2008", record_from_csl(ITEM))]


def test_items_have_lines_and_a_bad_one_costs_only_itself():
    bibliography = read_csl('[\n{"title": "One"},\n42,\n{"id": "empty"},\n\n{"title": "Two"}\n]')

    assert [(item.line, item.record.title) for item in bibliography.items] == [(2, "One"), (6, "Two")]
    assert [broken.line for broken in bibliography.broken] == [3, 4]


def test_invalid_json_is_reported_by_line():
    assert [(each.line, each.reason) for each in read_csl('[\n{"title": }]').broken] == [(2, "it is not valid JSON")]


@pytest.mark.parametrize(
    "issued", [{"raw": "March 2008"}, {"date-parts": [[None]], "literal": "2008"}, "2008-03", 2008]
)
def test_dates(issued):
    assert record_from_csl({"issued": issued}).year == 2008


def test_zotero_keeps_identifiers_in_the_note():
    record = record_from_csl({"type": "article", "note": "Unlike doi:10.5555/other\narXiv:1706.03762 [cs]\nPMID: 123"})

    assert (record.arxiv, record.pmid, record.doi) == ("1706.03762", "123", "")


def test_a_file_cannot_claim_to_be_a_registry():
    assert record_from_csl({"title": "A title", "source": "Crossref"}).source == ""
