"""The quirks of each registry's records."""

import httpx
import pytest

from refkeeper_nb.records import Name, Update
from refkeeper_nb.services import arxiv, crossref, datacite, openalex, openlibrary, pubmed, semanticscholar


def test_crossref():
    record = crossref.to_record({
        "DOI": "10.1000/AB", "type": "book-chapter",
        "title": ["Über <i>E. coli</i> &amp; Salz", "On salt"], "subtitle": ["Ein Bericht", "A report"],
        "author": [{"name": "The Salt Group"}, {"family": "Moss", "given": "Ann"}, {}],
        "container-title": ["Lecture Notes", "Salt Studies"],
        "issued": {"date-parts": [[2018, 11]]}, "published-print": {"date-parts": [[2019]]},
        "abstract": "<jats:title>Abstract</jats:title><jats:p>Salt matters.</jats:p>",
        "relation": {"is-preprint-of": [{"id": "10.1000/CD"}]},
        "updated-by": [
            {"type": "retraction", "DOI": "10.1000/r"}, {"type": "retraction", "DOI": "10.1000/r"},
            {"type": "expression-of-concern", "DOI": "10.1000/e"}, {"type": "correction"}, {"type": 7},
        ],
    })  # fmt: skip
    assert (record.doi, record.title) == ("10.1000/ab", "Über <i>E. coli</i> & Salz: Ein Bericht")
    assert record.other_titles == ["On salt: A report", "Über <i>E. coli</i> & Salz", "On salt"]
    assert record.author == [Name(literal="The Salt Group"), Name(family="Moss", given="Ann")]
    assert (record.year, record.other_years, record.series, record.venue) == (
        2019,
        [2018],
        "Lecture Notes",
        "Salt Studies",
    )
    assert (record.abstract, record.published_doi) == ("Salt matters.", "10.1000/cd")
    assert record.updates == [
        Update(kind="retracted", doi="10.1000/r"),
        Update(kind="expression_of_concern", doi="10.1000/e"),
    ]


def test_a_crossref_record_may_lack_nearly_everything():
    record = crossref.to_record({"DOI": "10.1000/g1", "title": [], "issued": {"date-parts": [[None]]}, "volume": 3})
    assert (record.title, record.year, record.volume) == ("", None, "3")


def test_openalex():
    record = openalex.to_record({
        "doi": "https://doi.org/10.1000/AB", "title": None, "type": "article", "is_retracted": True,
        "authorships": [{"raw_author_name": "Moss, Ann", "author": {"display_name": "Someone Else"}}],
        "primary_location": {"source": None, "raw_source_name": "Proc. of SALT", "raw_type": "proceedings-article"},
        "locations": [{"landing_page_url": "http://arxiv.org/abs/1901.00001"}],
        "biblio": {"first_page": "e7", "last_page": "e7"},
        "abstract_inverted_index": {"salt": [0, 2], "is": [1]},
    })  # fmt: skip
    assert (record.type, record.title, record.venue, record.pages) == ("paper-conference", "", "Proc. of SALT", "e7")
    assert (record.author, record.arxiv) == ([Name(family="Moss", given="Ann")], "1901.00001")
    assert (record.abstract, record.updates) == ("salt is salt", [Update(kind="retracted")])


@pytest.mark.parametrize(("doi", "published"), [("10.48550/arXiv.1901.00001", "10.1000/v"), ("10.5281/zenodo.1", "")])
def test_datacite(doi, published):
    record = datacite.to_record({
        "doi": doi, "publicationYear": "2019",
        "titles": [{"title": "A report", "titleType": "Subtitle"}, {"title": "Salt"}],
        "creators": [{"name": "OpenSalt", "nameType": "Organizational"}, {"name": ":"}, {"name": "Moss, Ann"}],
        "dates": [{"date": "2021-01-01", "dateType": "Submitted"}, {"date": "2024-01-01", "dateType": "Updated"}],
        "relatedIdentifiers": [{"relationType": "IsVersionOf", "relatedIdentifier": "10.1000/V"}],
    })  # fmt: skip
    assert (record.title, record.year, record.other_years) == ("Salt: A report", 2019, [2021])
    assert (list(map(str, record.author)), record.published_doi) == (["OpenSalt", "Ann Moss"], published)


@pytest.mark.parametrize("entry", ["", "<entry><id>https://arxiv.org/api/errors#x</id><title>Error</title></entry>"])
def test_arxivs_errors_and_spurious_empty_pages_are_no_answer(entry):
    with pytest.raises(ValueError, match=r"error|empty"):
        arxiv.read_feed(httpx.Response(200, text=f"<feed><totalResults>1</totalResults>{entry}</feed>"))


def test_semantic_scholar_does_not_give_a_conference_paper_arxivs_doi():
    record = semanticscholar.to_record({
        "title": "Salt", "venue": "ICLR", "journal": {"name": "ArXiv", "volume": "abs/1901.00001"},
        "externalIds": {"DOI": "10.48550/arXiv.1901.00001", "DBLP": "conf/iclr/Moss19"},
    })  # fmt: skip
    assert (record.type, record.doi, record.volume, record.arxiv) == ("paper-conference", "", "", "1901.00001")


def test_pubmed():
    record = pubmed.to_record({
        "uid": "7", "title": "[On salt].", "vernaculartitle": "Vom Salz.", "pubdate": "2019 Jan-Feb",
        "epubdate": "2018 Dec 1", "pages": "1436-44", "pubtype": ["Retracted Publication"],
        "authors": [{"name": "van Dijk AB Jr"}, {"name": "SALT UK", "authtype": "CollectiveName"}],
    })  # fmt: skip
    assert (record.title, record.other_titles, record.pages) == ("On salt", ["Vom Salz"], "1436-1444")
    assert (record.year, record.other_years, record.updates) == (2019, [2018], [Update(kind="retracted")])
    assert record.author == [Name(family="van Dijk", given="A. B.", suffix="Jr"), Name(literal="SALT UK")]


def test_open_library_describes_the_edition():
    edition = {"title": "Salt", "subtitle": "a history", "publish_date": ["May 1996"], "key": "/books/OL1M"}
    record = openlibrary.from_work({"title": "Salt", "first_publish_year": 1955, "editions": {"docs": [edition]}})
    assert (record.title, record.year, record.other_years) == ("Salt: a history", 1996, [1955])
    assert record.url == "https://openlibrary.org/books/OL1M"
