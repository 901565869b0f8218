import pytest
from literature import paper, papers, preprint
from loopback import Reply

from refkeeper_nb.errors import ServiceError, UsageError
from refkeeper_nb.text.paper_ids import read_id

DOI = "10.5555/soil.1"
HASH = "649def34f8be52c8b66281af98ae884c09aef38b"
ADA = {"authorId": "11", "name": "Ada Okafor", "affiliations": ["Ibadan"], "paperCount": 40, "citationCount": 1200}
NAMESAKE = {"authorId": "12", "name": "A. Okafor", "citationCount": 3}
AT_OPENALEX = {
    "meta": {"count": 1},
    "results": [{"id": "https://openalex.org/A5", "display_name": "Ada Okafor", "summary_stats": {"h_index": 9}}],
}


def numbers(result):
    return [int(record.title.split()[-1]) for record in result.records]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("https://doi.org/10.1038/Nature14539", "DOI:10.1038/nature14539"),
        ("10.48550/arXiv.1706.03762", "ARXIV:1706.03762"),
        ("https://arxiv.org/pdf/1706.03762v2.pdf", "ARXIV:1706.03762"),
        ("https://www.biorxiv.org/content/10.1101/2020.03.01.972935v2.full", "DOI:10.1101/2020.03.01.972935"),
        ("26017442", "PMID:26017442"),
        ("PMC3040717", "PMCID:3040717"),
        ("corpusid:19170988", "CorpusId:19170988"),
        (f"https://www.semanticscholar.org/paper/A-Title/{HASH}", HASH),
        ("ACL:W12-3903", "ACL:W12-3903"),
        ("https://aclanthology.org/N19-1423", "URL:https://aclanthology.org/N19-1423"),
        ("lecun2015deep", "None"),
    ],
)
def test_ids(typed, read):
    assert str(read_id(typed)) == read


def test_details_come_from_the_issuer_with_the_index_s_counts(keeper, literature, server):
    literature.lists |= {
        "crossref": [paper(1)],
        "datacite": [preprint(2)],
        "pubmed": [paper(3, pmid="3", abstract="Clay holds water.")],
        "semantic": [paper(1, cited_by=12, abstract="Worms dig."), paper(2, arxiv="2001.00002")],
    }
    result = keeper.paper(f"{DOI},", "2001.00002", "PMID:3", "10.5555/none")
    assert [record.source for record in result.records] == ["Crossref", "DataCite", "PubMed"]
    assert [record.abstract for record in result.records] == ["Worms dig.", "", "Clay holds water."]
    assert (result.summary, result.notes) == ("Found 3 of 4 works.", ["Not found: DOI:10.5555/none."])
    assert result.records[0].cited_by == 12
    assert len(server.asked("semanticscholar")) == 1


def test_an_outage_is_not_called_absence(keeper, literature):
    literature.replies["crossref"] = Reply(status=503)
    assert keeper.paper(DOI).notes[0] == f"Not found by the sources that answered: DOI:{DOI}."
    literature.replies["semanticscholar"] = Reply(status=429)
    with pytest.raises(ServiceError, match="Semantic Scholar is turning requests away"):
        keeper.paper(HASH)


def test_a_library_key_names_its_work(keeper, literature):
    literature.lists["crossref"] = [paper(1)]
    (entry,) = keeper.paper(DOI, save="all").entries
    assert numbers(keeper.paper(entry.key)) == [1]


@pytest.mark.parametrize("show", ["citations", "references", "related"])
@pytest.mark.parametrize("source", ["semantic", "openalex", "pubmed"])
def test_links_page(keeper, literature, show, source):
    literature.lists[source] = [paper(number, pmid=str(number)) for number in range(1, 131)]
    skip = source == "pubmed"  # which lists an article among its own neighbours
    middle = keeper.paper(DOI, show=show, source=source, offset=98, limit=4)
    last = keeper.paper(DOI, show=show, source=source, offset=128 - skip)
    assert numbers(middle) == [number + skip for number in (99, 100, 101, 102)]
    assert middle.notes == [f"More: --offset=102 --source={source}."]
    assert (numbers(last), last.next_offset) == ([129, 130], None)


@pytest.mark.parametrize(
    ("show", "condition", "link"),
    [("citations", "cites:W7", "pubmed_pubmed_citedin"), ("references", "cited_by:W7", "pubmed_pubmed_refs")],
)
def test_links_point_the_right_way(keeper, literature, server, show, condition, link):
    literature.lists["openalex"] = [paper(1)]
    keeper.paper(DOI, show=show, source="openalex")
    assert keeper.paper("PMID:1", show=show, source="pubmed").records == []
    assert server.asked("openalex")[1].query["filter"] == condition
    assert server.asked("elink")[0].query["linkname"] == link


def test_citations_show_the_citing_sentence(keeper, literature, server):
    literature.lists["semantic"] = [paper(2)]
    assert keeper.paper("10.5555/a#b?c", show="citations").passages == [["See Soil study 2."]]
    assert server.requests[0].path == "/graph/v1/paper/DOI:10.5555/a#b?c/citations"


@pytest.mark.parametrize(
    ("reply", "why"),
    [({"data": None}, "publisher"), (Reply({"error": "Paper not found"}, 404), "not know"), (Reply(status=429), "429")],
)
def test_another_source_steps_in(keeper, literature, reply, why):
    literature.lists["openalex"] = papers(2)
    literature.replies["semanticscholar"] = reply
    result = keeper.paper(DOI, show="references")
    assert numbers(result) == [1, 2]
    assert why in result.failed["Semantic Scholar"]


def test_unidentified_references_are_not_offered_as_works(keeper, literature):
    literature.replies["references"] = {"data": [{"citedPaper": {"paperId": None, "title": "Ibid"}}]}
    result = keeper.paper(DOI, show="references")
    assert result.records == []
    assert "could not identify them: 1" in result.notes[0]


def test_recommendations(keeper, literature, server):
    literature.lists["semantic"] = papers(3)
    assert numbers(keeper.paper(DOI, show="recommended", pool="all-cs", offset=1, limit=1)) == [2]
    assert numbers(keeper.paper(DOI, HASH, show="recommended", unlike=["PMID:3"])) == [1, 2, 3]
    one, several = server.requests
    assert (one.path, one.query["from"]) == (f"/recommendations/v1/papers/forpaper/DOI:{DOI}", "all-cs")
    assert several.json == {"positivePaperIds": [f"DOI:{DOI}", HASH], "negativePaperIds": ["PMID:3"]}


def test_a_paper_s_authors(keeper, literature):
    literature.replies["/authors"] = {"offset": 0, "next": 1, "data": [ADA]}
    result = keeper.paper(DOI, show="authors", limit=1)
    assert result.to_frame().loc[0, ["id", "affiliations", "cited_by"]].tolist() == ["11", "Ibadan", 1200]
    assert result.next_offset == 1
    literature.lists["openalex"] = [paper(1)]
    literature.replies["openalex"] = {"id": "W7", "authorships": [{"author": AT_OPENALEX["results"][0]}]}
    assert [author.id for author in keeper.paper(DOI, show="authors", source="openalex").authors] == ["A5"]


def test_authors_by_name(keeper, literature):
    assert keeper.author("Nobody").summary == "No authors for “Nobody” (Semantic Scholar)."
    literature.replies |= {"semanticscholar": Reply(status=429), "openalex.org/authors": AT_OPENALEX}
    result = keeper.author("Ada Okafor")
    assert [(author.id, author.h_index) for author in result.authors] == [("A5", 9)]
    assert "HTTP 429" in result.notes[0]


def test_authors_by_id(keeper, literature, server):
    literature.replies |= {"author/batch": [None, ADA], "openalex.org/authors": AT_OPENALEX}
    result = keeper.author("https://openalex.org/A5, 7 11")
    assert [author.id for author in result.authors] == ["A5", "11"]
    assert result.notes == ["Not found: 7."]
    assert server.requests[0].json == {"ids": ["7", "11"]}


def test_a_refused_batch_of_authors_is_an_error(keeper, literature):
    literature.replies["author/batch"] = Reply({"error": "Unrecognized or unsupported fields"}, 400)
    with pytest.raises(ServiceError):
        keeper.author("11")


def test_an_author_s_papers(keeper, literature, server):
    literature.lists |= {"semantic": papers(3), "openalex": papers(2, start=8)}
    stranger = {"authorId": "13", "name": "Ada Lind", "citationCount": 10**6}
    literature.replies["author/search"] = {"total": 3, "data": [NAMESAKE, stranger, ADA]}
    by_name = keeper.author("Ada Okafor", papers=True)
    assert by_name.summary == "3 works by Ada Okafor, Ibadan, id 11 (Semantic Scholar)."
    assert by_name.notes[0].startswith("Other profiles have this name")
    assert numbers(keeper.author("11", papers=True, offset=2)) == [3]
    assert numbers(keeper.author("A5", papers=True)) == [8, 9]
    assert server.requests[-1].query["filter"] == "author.id:A5"


@pytest.mark.parametrize(
    ("ids", "options"),
    [
        ((), {}),
        (("Attention is all you need",), {}),
        ((DOI, HASH), {"show": "citations"}),
        ((DOI,), {"unlike": [HASH]}),
        ((DOI,), {"show": "authors", "save": "1"}),
        ((DOI,), {"show": "citations", "limit": 1001}),
        ((HASH,), {"source": "pubmed"}),
    ],
)
def test_bad_arguments_are_refused_before_any_request(keeper, server, ids, options):
    with pytest.raises(UsageError):
        keeper.paper(*ids, **options)
    assert server.requests == []
