"""Whole runs of the research tools through an MCP client, with every service on loopback."""

import asyncio
from functools import partial

import pytest
from fake_model import FakeModel
from fake_papers import latexml, pdf, serving
from fake_zotero import sample
from literature import semantic_paper
from loopback import Loopback, files_holding
from mcp import Client
from scenario import DEEP, statuses

from refkeeper_nb import Keeper
from refkeeper_nb.errors import ServiceError
from refkeeper_nb.ui.agents import server, tools
from refkeeper_nb.ui.agents.keeper import AgentKeeper

ID, TOKEN = "2401.00001", "a-token-for-cited"
ANSWER = "## Results\n\nDepth helps [1]."


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture
def site(monkeypatch):
    with serving(monkeypatch) as site:
        yield site


@pytest.fixture
def call(project, site, monkeypatch):
    async def session(name, arguments):
        async with Client(server._server(tools.offered_tools(), project, project)) as client:
            return await client.call_tool(name, arguments)

    def call(name, **arguments):
        result = asyncio.run(session(name, arguments))
        assert not result.is_error, result.content
        return result.structured_content

    with FakeModel(ANSWER) as model:
        site.records.append(DEEP)
        site.pages |= {f"arxiv.org/html/{ID}": latexml(), f"arxiv.org/pdf/{ID}": pdf()}
        site.pages["api.semanticscholar.org/graph/v1/paper/search"] = {"total": 1, "data": [semantic_paper(DEEP)]}
        model.name_in(monkeypatch)
        monkeypatch.setattr(tools, "AgentKeeper", partial(AgentKeeper, transport=site.transport()))
        yield call


def test_papers_are_read_summarized_translated_and_surveyed(call, project):
    assert "Tea spills" in call("ref_read", paper=ID)["text"]
    call("ref_download", paper=ID)
    assert (project / "papers/arXiv_2401.00001.pdf").read_bytes() == pdf()
    assert call("ref_summarize", paper=ID)["sections"]["Results"] == "Depth helps."
    call("ref_translate", paper=ID, to="German", out="de.md")
    assert ANSWER in (project / "de.md").read_text()
    assert "[1] Y. LeCun" in call("ref_survey", topic="deep", source=["semantic"], save=True)["text"]
    assert statuses(Keeper(project)) == {"lecun2015deep": "verified"}


def test_zotero_and_cited_are_read(call, site, project, tmp_path, monkeypatch):
    passages = [{"n": 1, "document": "prices.md", "excerpt": f"It is $38, {TOKEN}."}]
    reply = {"result": {"structuredContent": {"status": "answered", "answer": "$38 [1]", "citations": passages}}}
    site.pages["cited.example/api/mcp"] = reply
    with Loopback(sample(9, tmp_path)) as zotero:
        for name, value in {
            "ZOTERO_URL": zotero.url,
            "CITED_URL": "https://cited.example",
            "CITED_MCP_TOKEN": TOKEN,
        }.items():
            monkeypatch.setenv(name, value)
        assert call("ref_zotero_search", query="deep", save=["1"])["entries"][0]["status"] == "verified"
        assert "share weights" in call("ref_zotero_retrieve", item="1", query="weights")["passages"][0]["text"]
        assert call("ref_cited_ask", question="How much?")["passages"][0]["excerpt"] == "It is $38, [redacted]."
    assert files_holding(TOKEN, project) == []


def test_a_background_job_is_confined_like_any_call(project, tmp_path, monkeypatch):
    (tmp_path / "outside").mkdir()
    (project / "refs").symlink_to(tmp_path / "outside")
    with FakeModel(ANSWER) as model:
        model.name_in(monkeypatch)
        tools.offered_tools()["ref_survey"].run({"library": True, "background": True}, project, project)
        with pytest.raises(ServiceError, match="outside the project"):
            Keeper(project).job(wait=True)
