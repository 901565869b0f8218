import json
import logging

import pytest
from fake_registries import FakeRegistries
from literature import feed, paper, papers, preprint
from loopback import HANG_UP, SILENCE, Reply, files_holding

from refkeeper_nb.commands import Keeper
from refkeeper_nb.errors import InputError, ServiceError, UsageError
from refkeeper_nb.records import Update
from refkeeper_nb.research.search import works

HOSTS = {
    "semantic": "semanticscholar",
    "pubmed": "ncbi",
    "openalex": "openalex",
    "arxiv": "arxiv",
    "biorxiv": "ebi",
    "medrxiv": "ebi",
    "crossref": "crossref",
}


def titles(result):
    return [record.title for record in result.records]


def numbers(result):
    return [int(title.split()[-1]) for title in titles(result)]


def stock(literature, source, number):
    make = preprint if source == "arxiv" else lambda each: paper(each, pmid=str(each))
    literature.lists[source] = [make(each) for each in range(number, 0, -1)]


@pytest.mark.parametrize("source", HOSTS)
def test_each_source_pages_in_its_own_order(keeper, literature, source):
    stock(literature, source, 230)
    first = keeper.search("soil", source=source, limit=3)
    middle = keeper.search("soil", source=source, offset=98, limit=4)
    last = keeper.search("soil", source=source, offset=228)
    assert (numbers(first), first.next_offset) == ([230, 229, 228], 3)
    assert (numbers(middle), middle.next_offset) == ([132, 131, 130, 129], 102)
    assert (numbers(last), last.next_offset) == ([2, 1], None)
    assert (first.records[0].year, first.records[0].author[0].family) == (2020, "Okafor")


@pytest.mark.parametrize("source", HOSTS)
def test_an_empty_reply_is_no_error(keeper, source):
    result = keeper.search("soil", source=source)
    assert (result.records, result.failed) == ([], {})
    assert result.summary.startswith("No works for “soil”")


@pytest.mark.parametrize("source", HOSTS)
@pytest.mark.parametrize(
    "reply", [Reply(status=503), Reply(status=429), Reply("<html>Busy</html>"), Reply({"errCode": 404}), HANG_UP]
)
def test_a_failure_never_looks_like_no_works(keeper, literature, source, reply):
    literature.replies[HOSTS[source]] = reply
    with pytest.raises(ServiceError, match="try again later"):
        keeper.search("soil", source=source)


def test_failed_and_silent_sources_are_named_while_the_others_answer(keeper, literature, monkeypatch):
    monkeypatch.setattr(works, "TIME_LIMIT", 1.5)
    literature.lists["openalex"] = [paper(1)]
    literature.replies |= {"arxiv": SILENCE, "ebi": Reply(status=503)}
    result = keeper.search("soil")
    assert numbers(result) == [1]
    assert set(result.failed) == {"arXiv", "bioRxiv", "medRxiv"}
    assert "arXiv did not answer within 1.5 s: try again later." in result.notes
    assert "bioRxiv, medRxiv: Europe PMC failed (HTTP 503): try again later." in result.notes


def test_no_network(tmp_path):
    with pytest.raises(ServiceError, match=r"^No network"):
        Keeper(tmp_path, transport=FakeRegistries(down={""})).search("soil")


def test_duplicates_merge_by_each_clue_and_rank_first(keeper, literature):
    literature.lists |= {
        "semantic": [paper(1), paper(2, title="Other words 2"), paper(3, doi="", pmid="3", title="Renamed 3")],
        "pubmed": [paper(3, pmid="3")],
        "crossref": [paper(2), paper(5)],
        "openalex": [paper(2), preprint(4, title="First name 4")],
        "arxiv": [preprint(4), preprint(5, title="SOIL-STUDY 5")],
    }
    result = keeper.search("soil")
    assert (numbers(result)[0], set(numbers(result)[1:4]), numbers(result)[4:]) == (2, {3, 4, 5}, [1])
    assert result.found_by[0] == ["Semantic Scholar", "OpenAlex", "Crossref"]
    assert {record.title for record in result.records} == {f"Soil study {number}" for number in range(1, 6)}


def test_namesakes_stay_apart(keeper, literature):
    literature.lists |= {
        "semantic": [paper(1, title="Deep soils", by="Lind", doi="")],
        "crossref": [paper(2, title="Deep soils"), paper(3, title="Deep soils")],
    }
    assert len(keeper.search("soil").records) == 3


def test_a_merged_work_is_one_version_with_what_the_others_know(keeper, literature):
    literature.lists |= {
        "arxiv": [preprint(1, year=2019)],
        "crossref": [paper(1, year=2021)],
        "openalex": [paper(1, abstract="Worms help.", cited_by=7, updates=[Update(kind="retracted")])],
    }
    result = keeper.search("soil")
    (record,) = result.records
    assert (record.source, record.year, record.doi) == ("Crossref", 2021, "10.5555/soil.1")
    assert (record.abstract, record.cited_by) == ("Worms help.", 7)
    assert "RETRACTED" in repr(result)
    assert result.to_frame().loc[0, ["cited_by", "retracted"]].tolist() == [7, True]


@pytest.mark.parametrize(
    ("query", "title", "place"),
    [
        ("how worms turn soil", "How worms turn soil", 0),
        ("How small worms plough the soil of old forests", "How small worms turn the soil of old woods", 0),
        ("worms", "Worms", 1),
    ],
)
def test_only_the_title_that_was_meant_goes_before_works_of_several_sources(keeper, literature, query, title, place):
    literature.lists |= {"semantic": [paper(1), paper(2, title=title)], "crossref": [paper(1)]}
    assert titles(keeper.search(query)).index(title) == place


def test_pages_of_a_merged_list_neither_repeat_nor_skip(keeper, literature):
    literature.lists |= {"semantic": papers(60), "openalex": papers(60, start=20)[::-1]}
    shown = [each for offset in range(0, 90, 10) for each in numbers(keeper.search("soil", offset=offset))]
    assert sorted(shown) == list(range(1, 80))


def test_turning_a_page_asks_for_nothing_again(keeper, literature, server):
    literature.lists["openalex"] = papers(30)
    keeper.search("soil")
    asked = len(server.requests)
    assert numbers(keeper.search("soil", offset=10)) == list(range(11, 21))
    assert len(server.requests) == asked


def test_years_reach_each_source_and_filter_the_result(keeper, literature, server):
    literature.lists["semantic"] = [paper(1, year=2017), paper(2, year=2019)]
    assert numbers(keeper.search("soil", year="2018-2020")) == [2]
    sent = {host: server.asked(host)[0].query for host in HOSTS.values()}
    assert sent["semanticscholar"]["year"] == "2018-2020"
    assert sent["ncbi"]["term"] == "(soil) AND 2018:2020[dp]"
    assert sent["openalex"]["filter"] == "publication_year:2018-2020"
    assert sent["arxiv"]["search_query"] == "(all:soil) AND submittedDate:[201801010000 TO 202012312359]"
    assert sent["ebi"]["query"].endswith(" AND PUB_YEAR:[2018 TO 2020]")
    assert sent["crossref"]["filter"] == "from-pub-date:2018,until-pub-date:2020"


@pytest.mark.parametrize(
    ("year", "span"), [(2020, (2020, 2020)), ("2020-", (2020, None)), ("-2015", (None, 2015)), ("", (None, None))]
)
def test_year_ranges(year, span):
    query = works.read_query("soil", year)
    assert (query.first_year, query.last_year) == span


@pytest.mark.parametrize(("sort", "order"), [("date", [2, 3, 1]), ("citations", [3, 1, 2])])
def test_sorting_spans_the_sources(keeper, literature, server, sort, order):
    literature.lists |= {
        "semantic": [paper(1, 2001, cited_by=50), paper(2, 2024, cited_by=1)],
        "openalex": [paper(3, 2010, cited_by=900)],
    }
    assert numbers(keeper.search("soil", sort=sort)) == order
    assert all("sort" in server.asked(host)[0].query for host in ("search/bulk", "openalex", "ebi"))
    assert not server.asked("crossref")


def test_punctuation_is_never_sent_as_syntax(keeper, server):
    keeper.search('Guns, germs | steel? "GLP-1*: (a review')
    assert server.asked("openalex")[0].query["search"] == "guns germs steel glp-1 a review"
    assert server.asked("semanticscholar")[0].query["query"] == "guns germs steel glp 1 a review"
    assert server.asked("arxiv")[0].query["search_query"] == (
        'all:guns AND all:germs AND all:steel AND all:"glp 1" AND all:review'
    )


def test_operators_go_only_to_sources_that_obey_them(keeper, server):
    result = keeper.search('("soil carbon" OR humus) NOT peat')
    assert server.asked("arxiv")[0].query["search_query"] == '( all:"soil carbon" OR all:humus ) ANDNOT all:peat'
    assert result.summary.endswith("(PubMed, OpenAlex, arXiv, bioRxiv, medRxiv).")


def test_arxiv_tries_a_phrase_and_then_the_words(keeper, literature, server):
    literature.replies["arxiv"] = lambda request: feed([] if '"' in request.query["search_query"] else [preprint(1)])
    assert numbers(keeper.search("agent as a judge", source="arxiv")) == [1]
    sent = [request.query["search_query"] for request in server.requests]
    assert sent == ['all:"agent as a judge"', "all:agent AND all:judge"]


@pytest.mark.parametrize(
    ("query", "name"), [('cat:cs.CL AND ti:"a judge"', "search_query"), ("asthma[mh] AND Smith J[au]", "term")]
)
def test_a_source_s_own_syntax_goes_to_it_untouched(keeper, server, query, name):
    keeper.search(query)
    assert [request.query[name] for request in server.requests] == [query]


def test_arxiv_s_refusal_of_a_query_says_so(keeper, literature):
    literature.replies["arxiv"] = Reply("<feed/>", 400)
    with pytest.raises(ServiceError, match="arXiv cannot read this query"):
        keeper.search("ti:(soil")


def test_pubmed_answers_without_abstracts_if_they_fail(keeper, literature):
    literature.lists["pubmed"] = [paper(1, pmid="1", abstract="pH < 7 & wet.")]
    literature.replies["efetch"] = Reply(status=500)
    without = keeper.search("soil", source="pubmed")
    assert numbers(without) == [1]
    assert without.notes[0].startswith("No abstracts from PubMed")
    literature.replies.clear()
    assert keeper.search("soil", source="pubmed").records[0].abstract == "pH < 7 & wet."


def test_bulk_follows_tokens_and_keeps_the_syntax(keeper, literature, server):
    literature.lists["semantic"] = papers(1030)
    result = keeper.search('soil + ("a b" | c) -peat', mode="bulk", offset=998, limit=4)
    assert (numbers(result), result.total) == ([999, 1000, 1001, 1002], 1030)
    assert [request.query.get("token") for request in server.requests] == [None, "T1000"]
    assert server.requests[0].query["query"] == 'soil + ("a b" | c) -peat'


def test_title_match(keeper, literature):
    assert keeper.search("no such title", mode="title").records == []
    literature.lists["semantic"] = papers(2)
    assert numbers(keeper.search("soil study", mode="title")) == [1]


def test_snippets_are_grouped_by_work(keeper, literature):
    def row(number, text, section=None):
        about = {"corpusId": str(number), "title": f"Soil study {number}", "authors": ["Ada Okafor"]}
        return {"snippet": {"text": text, "section": section}, "paper": about}

    literature.replies["snippet"] = {"data": [row(1, "Worms dig.", "Results"), row(2, "Clay."), row(1, "Roots.")]}
    literature.replies["batch"] = [{"title": "Soil study 1", "year": 2020}, None]
    result = keeper.search("worms", mode="snippets")
    assert result.passages == [["Results: Worms dig.", "Roots."], ["Clay."]]
    assert [record.year for record in result.records] == [2020, None]
    assert "“Results: Worms dig.”" in repr(result)


def test_save_takes_the_rows_that_were_shown(keeper, literature):
    literature.lists |= {"crossref": papers(4), "semantic": [paper(4)]}
    literature.replies["semanticscholar"] = Reply(status=429)
    shown = numbers(keeper.search("soil"))
    literature.replies.clear()  # asked again, the fourth would now come first
    saved = keeper.search("soil", save=["1", "2-3"])
    assert shown == [1, 2, 3, 4]
    assert saved.summary == "Saved 3 references: 3 verified."
    assert sorted(entry.record.doi[-1] for entry in keeper.list().entries) == ["1", "2", "3"]


def test_save_counts_from_the_offset_and_refuses_other_numbers(keeper, literature):
    literature.lists["crossref"] = papers(4)
    with pytest.raises(UsageError, match="from 3 to 4: nothing was saved"):
        keeper.search("soil", offset=2, save="3,1")
    assert keeper.list().entries == []
    assert [entry.record.doi for entry in keeper.search("soil", offset=2, save="4").entries] == ["10.5555/soil.4"]


@pytest.mark.parametrize(
    "options",
    [
        {"query": " ?! "},
        {"query": "soil " * 300},
        {"year": "last week"},
        {"year": "2022-2018"},
        {"limit": 0},
        {"offset": -1},
        {"limit": 1001},
        {"source": "bing"},
        {"source": "pubmed", "mode": "bulk"},
        {"source": "arxiv", "sort": "citations"},
        {"save": "first"},
    ],
)
def test_bad_arguments_are_refused_before_any_request(keeper, server, options):
    with pytest.raises((UsageError, InputError)):
        keeper.search(**{"query": "soil"} | options)
    assert server.requests == []


def test_a_title_stays_text(keeper, literature):
    literature.replies["semanticscholar"] = {"data": [{"title": "a &lt;img src=x&gt; b", "url": "javascript:x"}]}
    page = keeper.search("<b>soil</b>", source="semantic")._repr_html_()
    assert "<img" not in page and "<b>" not in page and "javascript:" not in page


@pytest.mark.parametrize("status", [200, 400, 401, 403, 429, 500])
def test_no_key_is_shown_logged_or_kept(keeper, literature, server, monkeypatch, caplog, tmp_path, status):
    caplog.set_level(logging.DEBUG)
    for name in ("S2_API_KEY", "NCBI_API_KEY", "OPENALEX_API_KEY", "AI4SCHOLAR_API_KEY"):
        monkeypatch.setenv(name, f"hush-{name}")
    literature.lists |= {source: [paper(1, pmid="1")] for source in ("semantic", "pubmed", "openalex", "crossref")}

    def echo(request):
        return Reply({"error": f"{request.headers} {request.body}"}, status)

    literature.replies = {"ai4scholar": echo}
    if status != 200:
        literature.replies |= dict.fromkeys(("semanticscholar", "ncbi", "openalex"), echo)
    shown = []
    for run in (
        lambda: keeper.search("soil", save="1"),
        lambda: keeper.search("soil", source="scholar"),
        lambda: keeper.paper("10.5555/soil.1", "PMID:1"),
        lambda: keeper.paper("PMID:1", show="citations"),
        lambda: keeper.author("Okafor"),
        lambda: keeper.cite("Worms enrich forest soil."),
    ):
        try:
            result = run()
            shown += [repr(result), result._repr_html_(), json.dumps(result.to_json())]
        except ServiceError as error:
            shown += [repr(error), repr(error.__context__)]
    assert "hush" not in "".join(shown) + caplog.text
    assert files_holding("hush", tmp_path) == []
    keys = {"semanticscholar": "S2", "ncbi": "NCBI", "openalex": "OPENALEX", "ai4scholar": "AI4SCHOLAR"}
    for request in server.requests:
        carried = {key for key in keys.values() if f"hush-{key}" in f"{request.headers}{request.body}"}
        assert carried == {key for host, key in keys.items() if host in request.host}
        assert "hush" not in request.target


def test_a_work_of_another_title_is_not_saved_unseen(keeper, literature):
    literature.lists |= {"semantic": [paper(1)], "crossref": [paper(1)]}
    with pytest.raises(UsageError, match=r"another title, “Soil study 1”.*paper DOI:10.5555/soil.1 --save=1"):
        keeper.search("a study of rocks", mode="title", save="1")
    assert keeper.list().entries == []
    assert keeper.search("soil study 1", mode="title", save="1").entries[0].status == "verified"


def test_results_mark_what_the_library_holds(keeper, literature):
    literature.lists["crossref"] = papers(2)
    keeper.search("soil", save="2")
    found = keeper.search("soil")
    assert found.keys == ["", "okafor2020soil"] and "in your library as okafor2020soil" in repr(found)
