"""Replies that look like answers, or like refusals, and are neither."""

import copy

import httpx
import pytest
from fake_registries import FakeRegistries, InstantTransport, ask
from msgspec.structs import replace

from refkeeper_nb.errors import ServiceError
from refkeeper_nb.records import Date, Name, Record
from refkeeper_nb.services import crossref, datacite, doi_org, openalex, openlibrary, pubmed, semanticscholar, titles

WORK = Record(
    type="article-journal",
    title="Tidal mixing in shallow fjords",
    author=[Name(family="Moss", given="A.")],
    issued=Date.of(2019),
    venue="Ocean Letters",
    abstract="Tides mix.",
    doi="10.1000/tide",
    pmid="77",
    isbn="9780306406157",
)
OTHER = replace(WORK, title="Tidal mixing in deep lakes", doi="10.1000/lake", pmid="78", isbn="9780262035613")
CUT_OFF = {"meta": {"count": 0, "db_response_time_ms": 5003}, "results": []}


def test_a_cut_off_search_is_no_miss_and_is_not_kept():
    overloaded = InstantTransport(lambda request: httpx.Response(200, json=CUT_OFF))
    assert "broke off a search" in str(ask(overloaded, openalex.by_titles, [WORK.title])[WORK.title])
    assert ask(FakeRegistries([WORK]), openalex.by_titles, [WORK.title])[WORK.title].records


def test_a_large_search_that_is_cut_off_is_halved():
    registries = FakeRegistries([WORK])

    def answer(request):
        is_large = request.url.params["filter"].count("|") > 30
        return httpx.Response(200, json=CUT_OFF) if is_large else registries.answer(request)

    transport = InstantTransport(answer)
    answers = ask(transport, openalex.by_titles, [WORK.title, *(f"No such title {n}" for n in range(45))])
    assert answers[WORK.title].records and all(hits.complete for hits in answers.values())
    assert len(transport.requests) == 3


@pytest.mark.parametrize(("pauses", "fault"), [([12], ""), ([12, 12], "is busy"), ([40], "is busy"), ([9000], "spent")])
def test_a_busy_service_is_waited_for_once(pauses, fault):
    registries, left = FakeRegistries([WORK]), list(pauses)

    def answer(request):
        return httpx.Response(429, headers={"Retry-After": str(left.pop())}) if left else registries.answer(request)

    transport = InstantTransport(answer)
    began = transport.clock.now()
    found = ask(transport, openalex.by_titles, [WORK.title])[WORK.title]
    assert fault in str(found) if fault else found.records
    assert transport.clock.now() - began == pytest.approx(12 if pauses[0] == 12 else 0, abs=1)


@pytest.mark.parametrize("number", ["100,000", "100000", "100 000", "1,2", "1000"])
def test_a_number_that_may_have_commas_is_not_searched_for(number):
    assert titles.words(f"The {number} genomes of 2019") == ["genomes", "2019"]


def spoilt(value):
    """The value with each of its parts, in turn, replaced by something else."""
    yield from (None, 7, "?", [], [None], [[7]], {"x": 1})
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for part in spoilt(value[key]):
            changed = copy.copy(value)
            changed[key] = part
            yield changed


@pytest.mark.parametrize(
    ("call", "source", "keys", "path"),
    [
        (crossref.by_dois, "", [OTHER.doi, WORK.doi], ("message", "items", 0)),
        (openalex.by_dois, "", [OTHER.doi, WORK.doi], ("results", 0)),
        (datacite.by_dois, "DataCite", [OTHER.doi, WORK.doi], ("data", 0)),
        (doi_org.agencies, "", [OTHER.doi, WORK.doi], (0,)),
        (semanticscholar.by_ids, "", ["PMID:78", "PMID:77"], (0,)),
        (pubmed.by_pmids, "", ["78", "77"], ("result", "78")),
        (openlibrary.by_isbns, "", [OTHER.isbn, WORK.isbn], (f"ISBN:{OTHER.isbn}",)),
    ],
)
def test_one_odd_record_does_not_spoil_its_page(call, source, keys, path):
    registries = FakeRegistries([replace(OTHER, source=source), replace(WORK, source=source)])
    sound = ask(registries, call, keys)[keys[1]]
    assert sound and not isinstance(sound, ServiceError)
    reply = page = registries.answer(registries.requests[0]).json()
    for step in path[:-1]:
        page = page[step]

    async def try_each(client):
        client.refresh = True
        for odd in list(spoilt(page[path[-1]])):
            page[path[-1]] = odd
            assert (await call(client, keys))[keys[1]] == sound, odd

    ask(InstantTransport(lambda request: httpx.Response(200, json=reply)), try_each)


def test_an_unreadable_record_is_not_a_missing_one():
    reply = {"meta": {"total": 2}, "data": [{"attributes": {"doi": WORK.doi}}, {"attributes": None}]}
    answers = ask(InstantTransport(lambda _: httpx.Response(200, json=reply)), datacite.by_dois, [WORK.doi, OTHER.doi])
    assert [type(answer) for answer in answers.values()] == [Record, ServiceError]
