import json
import logging
import traceback
from base64 import b64decode, b64encode

import pytest
from fake_papers import resolve
from loopback import HANG_UP, SILENCE, Reply, files_holding
from lxml import etree

from refkeeper_nb import Keeper
from refkeeper_nb.errors import RefkeeperError, ServiceError, UsageError
from refkeeper_nb.integrations.ai4scholar import client as ai4scholar
from refkeeper_nb.integrations.ai4scholar import svg

KEY = "sk-s3cret-of-ai4scholar"
PNG = b"\x89PNG\r\n\x1a\n picture"
BILLED = {"X-Credits-Charged": 10, "X-Credits-Remaining": 4990}
STREAM = BILLED | {"Content-Type": "text/event-stream"}
FILES = {"/a.png": PNG, "/a.pdf": b"%PDF-1.7", "/a.pptx": b"PK\x03\x04", "/page": b"<html><svg></svg></html>"}
TEXT = "Transformers have changed how machines translate [CITE]. " * 3


class Service:
    """ai4scholar.net, which gives `reply`, and a host of files."""

    def __init__(self, serve, folder):
        self.reply = None
        self.server = serve(
            lambda request: FILES.get(request.path, Reply("", 404)) if request.host != "ai4scholar.net" else self.reply
        )
        self.folder = folder

    def gives(self, body, status=200, headers=BILLED):
        self.reply = body if isinstance(body, Reply) else Reply(body, status, headers)
        return Keeper(self.folder, transport=self.server.transport())

    def call(self, function, *arguments, **options):
        return self.gives(self.reply)._online(lambda client: function(client, *arguments, **options))

    @property
    def orders(self):
        return [request.json for request in self.server.asked("ai4scholar.net")]


@pytest.fixture
def service(serve, tmp_path, monkeypatch):
    resolve(monkeypatch)
    monkeypatch.setenv("AI4SCHOLAR_API_KEY", KEY)
    (tmp_path / "in.png").write_bytes(PNG)
    return Service(serve, tmp_path)


def test_scholar_pages_and_the_running_total(service):
    bylines = [
        "A Vaswani, N Shazeer…\xa0- Advances in neural\xa0…, 2017 - nips.cc",
        "Y LeCun - Nature, 2015 - nature.com",
    ]
    bylines += ["J Doe - 2001 - books.example", "J Doe - example.org", None]
    rows = [
        {"title": "[PDF] A title", "publicationInfo": each, "link": "https://arxiv.org/abs/1706.03762"}
        for each in bylines
    ]
    service.gives({"resultsCount": 5, "results": [*rows, None]})
    records, first = service.call(ai4scholar.scholar_search, "attention", 1, 2015)
    assert [(each.venue, each.year) for each in records] == [
        ("", 2017),
        ("Nature", 2015),
        ("", 2001),
        ("", None),
        ("", None),
    ]
    assert [name.family for name in records[0].author] == ["Vaswani", "Shazeer"] and records[0].more_authors
    assert (records[0].title, records[0].arxiv) == ("A title", "1706.03762")
    service.gives({"resultsCount": 0, "results": []}, headers={"X-Credits-Charged": 2.5, "X-Credits-Remaining": 4987.5})
    none, second = service.call(ai4scholar.scholar_search, "attention", 2)
    assert service.orders == [{"query": "attention", "page": 1, "yearFrom": 2015}, {"query": "attention", "page": 2}]
    assert (none, (first + second).note) == ([], "AI4Scholar credits: this call 12.5 · today 12.5 · balance 4,987.5.")


def test_auto_cite_reads_a_stream_that_breaks_anywhere(service):
    reference = {"number": 1, "formatted": "[1] One.", "title": "One", "doi": "10.5555/ONE"}
    outcome = json.dumps(
        {"annotatedText": "文\u2028本 [1]", "bibtex": "@a{}", "references": [reference]}, ensure_ascii=False
    )
    stream = f": ping\r\n\r\nevent: progress\r\ndata: {{}}\r\n\r\nevent: result\r\ndata: {outcome}".encode()
    service.gives((bytes([byte]) for byte in stream), headers=STREAM)
    cited = service.call(ai4scholar.auto_cite, TEXT, "apa", excludePreprints=True)
    assert (cited.text, cited.references, cited.records[0].doi) == ("文\u2028本 [1]", ["[1] One."], "10.5555/one")
    assert service.orders == [
        {"text": TEXT.strip(), "mode": "manual", "citationStyle": "apa", "excludePreprints": True}
    ]


@pytest.mark.parametrize("stream", [b'event: error\ndata: {"message": "busy"}\n\n', b"event: progress\ndata: {}\n\n"])
def test_a_failed_stream_still_shows_its_charge(service, stream):
    service.gives(stream, headers=STREAM)
    with pytest.raises(ServiceError, match="this call 10 · today 10 · balance 4,990"):
        service.call(ai4scholar.auto_cite, TEXT)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Reply({"message": f"Bad key {KEY}"}, 401), r"refused the key.*Bad key \[redacted\]"),
        (Reply(KEY, 403), "refused the key"),
        (Reply({"error": "INSUFFICIENT_CREDITS"}, 402), "too few credits"),
        (Reply({}, 429, {"Retry-After": 0}), "turning requests away"),
        (Reply({"detail": KEY}, 503), "HTTP 503.*`credits` shows"),
        (Reply({"success": False, "error": f"No model for {KEY}"}), "could not do it .No model"),
        (Reply(f"<html>{KEY}"), "no usable result"),
        (HANG_UP, "broke off.*not retried"),
        (SILENCE, "did not answer.*not retried"),
    ],
)
def test_a_failure_is_not_retried_and_holds_no_key(service, caplog, monkeypatch, reply, words):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(ai4scholar, "SLOW", 0.2 if reply is SILENCE else 20)
    with pytest.raises(ServiceError, match=words) as caught:
        service.gives(reply).draw("a cell")
    assert len(service.orders) <= 1 and not (service.folder / "figures").exists()
    assert KEY not in "".join(traceback.format_exception(caught.value)) + caplog.text
    assert not files_holding(KEY, service.folder)


def test_credits(service):
    service.gives({"success": True, "critique": "Fine.", "creditCost": 3}, headers={}).draw(
        action="critique", image="in.png"
    )
    account = {"credits": {"total_available": 89419, "permanent": 0}, "api_key": {"credit_limit": None, "key": KEY}}
    result = service.gives(account | {"membership": {"plan": "pro", "status": "active"}}, headers={}).credits()
    assert (result.summary, result.notes) == ("AI4Scholar credits available: 89,419.", ["Membership: pro, active."])
    assert result.credits["spent_here_today"] == 3 and "Limit" not in repr(result) and KEY not in str(result.to_json())
    assert service.server.requests[-1].method == "GET"


def test_a_figure_is_shown_and_saved_beside_the_users_own(service):
    mine = service.folder / "figures/a-cell.png"
    mine.parent.mkdir()
    mine.write_text("mine")
    result = service.gives({"success": True, "imageUrl": "https://cdn.example/a.png", "optimizedPrompt": '"><b>'}).draw(
        "A cell"
    )
    assert (result.summary, mine.read_text(), result.files[0].read_bytes()) == (
        "Saved figures/a-cell-2.png.",
        "mine",
        PNG,
    )
    assert f'src="data:image/png;base64,{b64encode(PNG).decode()}" alt="&quot;&gt;&lt;b&gt;"' in result._repr_html_()
    assert result.notes[-1] == "AI4Scholar credits: this call 10 · today 10 · balance 4,990."
    assert [request.headers["Authorization"] for request in service.server.requests] == [f"Bearer {KEY}", None]


@pytest.mark.parametrize(
    ("options", "sent"),
    [
        ({}, {"action": "smart"}),
        ({"action": "generate", "size": "2K", "aspect": "16:9"}, {"imageSize": "2K", "aspectRatio": "16:9"}),
        ({"action": "svg", "model": "new-model"}, {"action": "svg", "model": "new-model"}),
        ({"image": ["https://cdn.example/b.png"]}, {"action": "edit", "images": ["https://cdn.example/b.png"]}),
        ({"image": ["in.png", "in.png"]}, {"action": "compose"}),
        ({"action": "style", "image": ["in.png"], "style": "ink"}, {"action": "style", "stylePreset": "ink"}),
        ({"action": "iterate", "image": ["in.png"]}, {"images": [f"data:image/png;base64,{b64encode(PNG).decode()}"]}),
        ({"action": "critique", "image": ["in.png"], "language": "zh"}, {"action": "critic", "lang": "zh"}),
        ({"action": "vectorize", "image": ["in.png"], "vectorize_mode": "premium"}, {"vectorizeMode": "premium"}),
    ],
)
def test_every_action(service, options, sent):
    assert "Too busy." in repr(service.gives({"success": True, "critique": "Too busy."}).draw("a cell", **options))
    assert service.orders[0].items() >= sent.items()


def test_each_file_gets_the_ending_of_its_content(service):
    links = {"pdfUrl": "https://cdn.example/a.pdf", "pptxUrl": "https://cdn.example/a.pptx"}
    keeper = service.gives(links | {"imageUrl": f"data:image/jpeg;base64,{b64encode(PNG).decode()}"})
    result = keeper.draw(action="vectorize", image=["in.png"], out="paper/fig.1.jpg")
    assert [file.name for file in result.files] == ["fig.1.png", "fig.1.pdf", "fig.1.pptx"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"prompt": " "}, "needs a prompt"),
        ({"action": "edit"}, "needs --image"),
        ({"action": "compose", "image": ["in.png"]}, "two or more"),
        ({"image": ["gone.png"]}, "no file"),
        ({"image": ["x" * 300]}, "too long"),
        ({"image": [__file__]}, "not a PNG"),
        ({"out": "in.png/below"}, "nothing was ordered"),
        ({"out": "x" * 300 + ".png"}, "too long"),
    ],
)
def test_what_cannot_work_is_refused_before_it_is_paid_for(service, options, words):
    with pytest.raises(RefkeeperError, match=words):
        service.gives({}).draw(**{"prompt": "a cell"} | options)
    assert not service.orders


def test_without_a_key_nothing_is_sent(service, monkeypatch):
    monkeypatch.delenv("AI4SCHOLAR_API_KEY")
    with pytest.raises(UsageError, match="config AI4SCHOLAR_API_KEY"):
        service.gives({}).credits()
    assert not service.server.requests


@pytest.mark.parametrize("link", ["https://cdn.example/gone", "https://cdn.example/page", "{own}/a.png"])
def test_a_figure_that_cannot_be_fetched_leaves_its_link_and_its_bill(service, link):
    link = link.format(own=service.server.url)
    result = service.gives({"success": True, "imageUrl": link}).draw("a cell")
    assert result.files == [] and link in result.notes[0] and (result.bill.charged, result.exit_code) == (10, 2)
    assert not service.server.asked("a.png")


def test_an_svg_runs_no_script_and_holds_no_key(service):
    code = f"""```svg
    <svg onload="go()" viewBox="0 0 9 9" xmlns:xlink="http://www.w3.org/1999/xlink"><script>go()</script>
    <a xlink:href="javascript:go()"><text>R&D <set attributeName="href" to="javascript:go()"/>{KEY}</text></a>
    <foreignObject><iframe srcdoc="go()"/></foreignObject><image href="https://go.example/"/><use xlink:href="#dot"/>
    <style>@import "https://go.example/";a{{fill:url(#dot)}}</style></svg>
    ```"""
    result = service.gives({"success": True, "svgCode": code}).draw("a cell", action="svg")
    saved, html = result.files[0].read_text(), result._repr_html_()
    assert "go(" not in saved and "go.example" not in saved and "taken out" in result.notes[0]
    assert all(kept in saved for kept in ("R&amp;D [redacted]", 'href="#dot"', "url(#dot)", 'viewBox="0 0 9 9"'))
    assert etree.fromstring(saved).tag == "{http://www.w3.org/2000/svg}svg"
    assert "<svg" not in html and b64decode(html.split("base64,")[1].split('"')[0]).decode() == saved
    assert "foreignObject" in (service.folder / "figures/a-cell.svg.txt").read_text()
    assert not files_holding(KEY, service.folder)


def test_a_harmless_svg_stays_as_it_is():
    source = (
        '<svg xmlns="http://www.w3.org/2000/svg"><text xml:space="preserve" x="1">水 <tspan>b</tspan> c</text></svg>'
    )
    assert svg.inert(source.encode()) == (source.encode(), False)
    assert (
        svg.inert(b"<svg><text>5&nbsp;&micro;m, p < 0.05</text></svg>")[0].decode().count("5\xa0µm, p &lt; 0.05") == 1
    )
