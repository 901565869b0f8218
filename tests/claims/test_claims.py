import json
import os
import subprocess
import sys

import pytest
from fake_model import FakeModel, refusal
from fake_papers import PROSE, latexml, pdf, serving
from fake_zotero import FakeZotero, authors
from literature import paper, preprint
from loopback import Loopback, Reply
from msgspec.structs import replace

from refkeeper_nb.claims import embedding
from refkeeper_nb.errors import MissingExtraError, ServiceError
from refkeeper_nb.ui.agents.replies import reply

YIELDS = "On average, earthworms raised crop yields by a quarter."
WORMS = paper(
    1,
    title="Soil fauna and farming",
    abstract=f"We pooled field trials from five continents. {YIELDS} Rain mattered less.",
)
STARS = paper(
    2,
    2018,
    "Lind",
    title="Quillon: a solver for stellar interiors",
    abstract="We model convection in the envelopes of red giant stars. Their spectra reveal lithium dredged up."
    " It comes from the core.",
)
BARE = paper(3, 2019, "Moss", title="Mosses of the northern bogs")
TEA = preprint(4, by="Reed", title="Tides in a Teacup", abstract=PROSE)
RIGHT, WRONG = "Worms in the ground make harvests bigger", "Central banks curb inflation by raising interest rates"
BANKS = "Central banks curbed inflation when they raised their interest rates."
WORKS = [WORMS, STARS, BARE, TEA]
LIST = "\n\n## References\n\n" + "\n\n".join(f"[{n}] “{r.title}.” doi:{r.doi}" for n, r in enumerate(WORKS, 1))


@pytest.fixture
def site(monkeypatch):
    with serving(monkeypatch) as site:
        site.records += WORKS
        yield site


@pytest.fixture
def keeper(site, tmp_path, claims_model):
    return site.keeper(tmp_path)


def check(keeper, text, **options):
    return keeper.claims(text=text + LIST, **options).claims


def test_a_sentence_stands_beside_its_passage_and_nothing_is_changed_or_sent(keeper, site, tmp_path):
    (tmp_path / "draft.md").write_text(f"{RIGHT} [1].\n\n{WRONG} [2].{LIST}", encoding="utf-8")
    result = keeper.claims("draft.md")
    right, wrong = result.to_json()["claims"]
    expected = {"source": "draft.md", "cell": None, "line": 1, "key": "okafor2020soil", "seen": "abstract"}
    assert right.items() >= (expected | {"sentence": f"{RIGHT} [1].", "finding": "related", "passage": YIELDS}).items()
    assert (wrong["finding"], wrong["line"], result.exit_code) == ("unrelated", 3, 0)
    assert repr(result).index(WRONG) < repr(result).index(RIGHT)
    assert not (tmp_path / "refs").exists()
    assert not any(word in f"{r.target}{r.body}" for r in site.requests for word in ("harvest", "inflation"))


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        (f"{RIGHT} [1], while giant stars bring lithium to their surface [2].", ["related", "related"]),
        (f"{RIGHT} [2], while giant stars bring lithium to their surface [1].", ["unrelated", "unrelated"]),
        (f"{RIGHT}. This holds on nearly every continent [1].", ["related"]),
        ("All equations were integrated overnight with the Quillon package [2].", ["related"]),
        ("All equations were integrated overnight with the Quillon package [1].", ["unrelated"]),
        ("For details, see the excellent review [2].", ["unchecked"]),
        ("蚯蚓能提高作物产量[1]。", ["unchecked"]),
        ("我们用Quillon[2]求解方程。", ["related"]),
        (f"{WRONG} [3].", ["unchecked"]),
        ("Northern bogs are rich in mosses [3].", ["related"]),
    ],
)
def test_findings(keeper, text, findings):
    claims = check(keeper, text)
    assert [claim.finding for claim in claims] == findings
    assert all(claim.reason for claim in claims if claim.finding != "related")


def test_quoted_words_are_looked_for(keeper):
    found, lacking = check(keeper, "Some 'raised crop yields by a quarter' [1]. Worms 'doubled every crop yield' [1].")
    assert (found.passage, found.missing_quotations) == (YIELDS, [])
    assert (lacking.missing_quotations, lacking.is_doubted) == (["doubled every crop yield"], False)


def test_an_unconfirmed_work_is_left_out(keeper):
    result = keeper.claims(text=f"{RIGHT} [1].\n\n[1] “Worms that never were.” doi:10.5555/none")
    assert result.claims == [] and "Left out 1 mention of works that are not confirmed." in result.notes


def test_withheld_abstracts_come_in_one_batch(keeper, site):
    site.records[:] = [
        replace(work, source=source, abstract=abstract)
        for work in (WORMS, STARS)
        for source, abstract in (("Crossref", ""), ("OpenAlex", work.abstract))
    ]
    text = f"{RIGHT} [1]. {WRONG} [2].{LIST.partition('[3]')[0]}"
    assert [claim.finding for claim in keeper.claims(text=text).claims] == ["related", "unrelated"]
    assert len(site.asked("openalex")) == 1


def test_the_library_s_entries_give_the_same_under_their_own_keys(keeper, tmp_path):
    (tmp_path / "a.md").write_text(f"{RIGHT} [1]. {WRONG} [2].{LIST}", encoding="utf-8")
    entries = keeper.capture("a.md", save=True).entries
    stored, read = keeper.check_claims(entries).claims, keeper.claims("a.md").claims
    assert [(c.key, c.finding) for c in stored] == [(c.key, c.finding) for c in read]
    assert {claim.key for claim in read} == {entry.key for entry in entries[:2]}


def test_an_unchanged_text_needs_no_model_and_a_changed_one_is_read_anew(keeper, monkeypatch):
    first = check(keeper, f"{WRONG} [1].")
    with monkeypatch.context() as patch:
        patch.delattr(embedding.Embedder, "_model")
        assert check(keeper, f"{WRONG} [1].") == first
    assert check(keeper, f"{RIGHT} [1].")[0].finding == "related"


def test_full_text_from_an_open_copy_without_its_bibliography(keeper, site):
    sections = {"1 Introduction": PROSE, "2 Aside": BANKS, "References": "Doe. Giant stars dredge lithium from cores."}
    site.pages[f"arxiv.org/html/{TEA.arxiv}"] = latexml(sections)
    text = f"{WRONG} [4]. Giant stars dredge lithium from their cores [4]. Cups 'never spill any tea' [4]."
    assert check(keeper, text)[0].finding == "unrelated"
    aside, listed, quoted = check(keeper, text, full_text=True)
    assert (aside.finding, aside.passage, aside.seen) == ("related", BANKS, "full text")
    assert listed.finding == "unrelated" and quoted.is_doubted


def test_full_text_from_the_project_s_pdfs_and_from_zotero(keeper, tmp_path, monkeypatch):
    (tmp_path / "papers").mkdir()
    body = f"{PROSE} {BANKS}".replace(". ", ".\n")
    (tmp_path / "papers/a.pdf").write_bytes(pdf(f"{WORMS.title}\nAda Okafor\n{body}"))
    (tmp_path / "papers/broken.pdf").write_bytes(b"%PDF-")
    (tmp_path / "draft.pdf").write_bytes(pdf(f"My draft\n{body[:400]}\nReferences\nMoss, Ada. {BARE.title}."))
    zotero = FakeZotero()
    zotero.own.add("STARS222", "journalArticle", title=STARS.title, DOI=STARS.doi, creators=authors("Lind, Ada"))
    zotero.own.add("FILE2222", "attachment", parentItem="STARS222", linkMode="imported_file")
    zotero.own.texts["FILE2222"] = {"content": body}
    with Loopback(zotero) as server:
        monkeypatch.setenv("ZOTERO_URL", server.url)
        result = keeper.claims(text=f"{WRONG} [1-3].{LIST}", full_text=True)
    assert [(c.seen, c.passage) for c in result.claims[:2]] == [("full text", BANKS)] * 2
    assert f"No full text could be had of “{BARE.title}”." in result.notes


@pytest.mark.parametrize(
    ("answer", "finding"),
    [
        ("Finding: supported\nQuotation: “raised crop yields by a quarter”", "supported"),
        ("**Finding:** Contradicted\n**Quotation:** earthworms raised crop yields", "contradicted"),
        ("Finding: contradicted\nQuotation: earthworms lowered crop yields", "related"),
        ("Finding: contradicted\nQuotation: earthworms", "related"),
        ("Finding: not supported\nQuotation: earthworms raised crop yields", "related"),
        ("Finding: unclear", "related"),
        (refusal(400), "related"),
    ],
)
def test_a_named_model_s_finding_stands_only_with_the_work_s_words(keeper, monkeypatch, answer, finding):
    with FakeModel(answer) as server:
        server.name_in(monkeypatch)
        (claim,) = check(keeper, f"My patient is Zebedee.\n\n{RIGHT} [1].")
    assert (claim.finding, claim.passage) == (finding, YIELDS)
    assert YIELDS in server.prompts[0] and "Zebedee" not in server.prompts[0]


def test_an_agent_sees_the_doubts_first(keeper):
    text = "\n\n".join([*(f"{RIGHT} on farm {number} [1]." for number in range(150)), f"{WRONG} [2]."])
    cut = reply(keeper.claims(text=text + LIST))
    assert "truncated" in cut and cut["claims"][0]["finding"] == "unrelated"


def test_the_report_shows_the_doubts_and_asks_no_language_model(keeper, tmp_path, monkeypatch):
    def page(**options):
        keeper.report(text=f"{RIGHT} [1]. {WRONG} & <more> [2].{LIST}", out="check.html", **options)
        return (tmp_path / "check.html").read_text(encoding="utf-8")

    with FakeModel("Finding: unclear") as server:
        server.name_in(monkeypatch)
        assert f"{WRONG} &amp; &lt;more&gt;" in page() and RIGHT not in page()
    assert not server.requests and WRONG not in page(claims="off")


def test_without_the_extra_or_the_model_the_remedy_is_named(site, tmp_path, monkeypatch):
    pytest.importorskip("huggingface_hub")
    with pytest.raises(ServiceError, match="claims --download"):
        check(site.keeper(tmp_path), f"{RIGHT} [1].")
    monkeypatch.setattr(embedding, "is_installed", lambda: False)
    with pytest.raises(MissingExtraError, match=r"\[claims\]"):
        check(site.keeper(tmp_path), f"{RIGHT} [1].")


def test_the_download_reports_its_size_and_happens_once(tmp_path):
    pytest.importorskip("huggingface_hub")
    script = (
        "import json, refkeeper_nb; steps = []; keeper = refkeeper_nb.Keeper(on_progress=steps.append);"
        "print(json.dumps([keeper.claims(download=True).summary, [(s.label, s.done) for s in steps]]))"
    )

    def hub(request):
        return Reply(b"x" * 5000, headers={"X-Repo-Commit": embedding.REVISION, "ETag": f'"{len(request.path)}"'})

    with Loopback(hub) as server:
        env = os.environ | {"HF_ENDPOINT": server.url, "HF_HUB_OFFLINE": "0", "HF_HUB_CACHE": str(tmp_path)}
        first, second = (json.loads(subprocess.check_output([sys.executable, "-c", script], env=env)) for _ in "12")
    assert first[0].startswith("Downloaded") and first[1][-1] == ["Downloading the claims model, 24 MB (kB)", 5]
    assert second[0].startswith("You already have") and second[1] == []


def test_a_stored_sentence_is_not_doubted_for_lack_of_the_one_before(keeper, tmp_path):
    (tmp_path / "a.md").write_text(f"{RIGHT}. This is what bankers told the senate [1].{LIST}", encoding="utf-8")
    (claim,) = keeper.check_claims(keeper.capture("a.md", save=True).entries).claims
    assert claim.finding == "unchecked"
