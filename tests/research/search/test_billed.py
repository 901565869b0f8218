import json

import pytest
from literature import paper
from loopback import Reply

from refkeeper_nb.errors import ServiceError, UsageError

BILL = {"X-Credits-Charged": 2, "X-Credits-Remaining": 90}
TEXT = "Earthworms raise crop yields in most of the farming systems that have been studied anywhere so far [cite]."


def scholar_page(request):
    start = request.json["page"] * 10 - 9
    rows = [
        {
            "title": f"Soil study {n}",
            "doi": f"10.5555/soil.{n}",
            "publicationInfo": "A Okafor - Soil Science, 2020 - x.org",
        }
        for n in range(start, min(start + 10, 26))
    ]
    return Reply({"resultsCount": len(rows), "results": rows}, headers=BILL)


@pytest.fixture(autouse=True)
def account(monkeypatch, literature):
    monkeypatch.setenv("AI4SCHOLAR_API_KEY", "hush")
    literature.replies["google-scholar"] = scholar_page


def pages(server):
    return [request.json["page"] for request in server.asked("ai4scholar")]


def test_nothing_is_billed_by_default(keeper, server):
    keeper.search("soil")
    keeper.cite(TEXT)
    assert server.requests and not server.asked("ai4scholar")


def test_only_the_pages_needed_are_bought_and_none_twice(keeper, server):
    result = keeper.search("soil", source="scholar", offset=15, limit=30)
    assert [record.title[11:] for record in result.records] == [str(number) for number in range(16, 26)]
    assert result.notes == ["AI4Scholar credits: this call 4 · today 4 · balance 90."]
    assert keeper.search("soil", source="scholar", offset=10).notes[0].startswith("No charge")
    assert pages(server) == [2, 3]


def test_scholar_merges_with_free_sources_and_saves_without_a_second_bill(keeper, literature, server):
    literature.lists["crossref"] = [paper(7)]
    result = keeper.search("soil", source="crossref,scholar")
    assert result.found_by[0] == ["Crossref", "Google Scholar"]
    assert "this call 2" in result.notes[0]
    saved = keeper.search("soil", source="crossref,scholar", save="1")
    assert (saved.entries[0].record.doi, saved.notes, pages(server)) == ("10.5555/soil.7", [], [1])


def test_a_failed_page_is_not_retried_and_costs_no_page_that_was_paid_for(keeper, literature, server):
    literature.replies["google-scholar"] = lambda r: scholar_page(r) if r.json["page"] == 1 else Reply(status=503)
    result = keeper.search("soil", source="scholar", limit=30)
    assert (len(result.records), pages(server)) == (10, [1, 2])
    assert "page 2 is missing" in result.notes[0] and "this call 2" in result.notes[1]


def test_refusals_that_cost_nothing(keeper, server, monkeypatch):
    with pytest.raises(UsageError, match="50 at most"):
        keeper.search("soil", source="scholar", limit=51)
    monkeypatch.setenv("AI4SCHOLAR_API_KEY", "")
    with pytest.raises(UsageError, match="AI4SCHOLAR_API_KEY"):
        keeper.search("soil", source="scholar")
    assert server.requests == []


def test_auto_cite_s_references_are_checked(keeper, literature, server):
    literature.lists["crossref"] = [paper(1), paper(2)]
    literature.replies["dblp"] = {"results": {"bindings": []}}  # while it is silent, the title may yet be real
    references = [
        {"number": 1, "formatted": "[1] One", "title": "Soil study 1", "doi": "10.5555/soil.1", "year": 2020},
        {"number": 2, "formatted": "[2] Two", "title": "Frogs that sing opera", "doi": "10.5555/soil.2", "year": 2020},
    ]
    data = json.dumps({"annotatedText": "Cited [1][2].", "bibtex": "@misc{a}", "references": references})
    literature.replies["auto-cite"] = Reply(
        f"event: result\ndata: {data}\n\n", 200, BILL | {"Content-Type": "text/event-stream"}
    )
    result = keeper.cite(TEXT, service="ai4scholar", style="ieee", at_least=2, exclude="preprints", year="2020-")
    assert (result.text, result.references) == ("Cited [1][2].", ["[1] One", "[2] Two [QUARANTINED]"])
    assert "Soil study 1" in result.bibtex and result.bibtex.count("@") == 1
    assert list(result.to_frame()["status"]) == ["verified", "quarantined"]
    assert result.summary == "AI4Scholar suggests 2 references: 1 verified, 1 quarantined."
    assert any(note.startswith("Reference 2 is quarantined") for note in result.notes)
    assert result.notes[-1] == "AI4Scholar credits: this call 2 · today 2 · balance 90."
    (request,) = server.asked("ai4scholar")
    wishes = [request.json[name] for name in ("mode", "minCitations", "excludePreprints", "yearPreference")]
    assert wishes == ["manual", 2, True, 2020]


def test_auto_cite_is_not_retried(keeper, literature, server):
    literature.replies["auto-cite"] = Reply(status=503)
    with pytest.raises(ServiceError, match="not retried"):
        keeper.cite(TEXT, service="ai4scholar")
    assert len(server.requests) == 1
