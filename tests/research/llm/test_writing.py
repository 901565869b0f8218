import threading

import pytest
from fake_model import FakeModel, out_of_tokens, refusal
from fake_papers import PROSE, latexml

from refkeeper_nb.errors import ServiceError, UsageError
from refkeeper_nb.research.fulltext.paper import Paper
from refkeeper_nb.research.llm.summary import excerpt

ID, HTML = "2401.00001", "arxiv.org/html/2401.00001"
SUMMARY = """Sure!
**Results:** Of 48 cups, 12.5% spilled [3]. Lids cut that by 80%.
## 1. Background
Tea spills <img src=x>. Doe et al. saw it first.
Methods: They walked.
"""
LONG = {f"{number} Part": f"{PROSE} Cup {number}.\n\n{PROSE}" for number in range(1, 7)}


def test_nothing_is_fetched_without_a_model(site, keeper):
    for call in (lambda: keeper.summarize(ID), lambda: keeper.translate(ID, to="Dutch", background=True)):
        with pytest.raises(UsageError, match="needs a language model"):
            call()
    assert site.requests == [] and keeper.job().jobs == []


def test_a_summary_has_our_headings_and_only_the_papers_figures(site, keeper, monkeypatch, tmp_path):
    site.pages[HTML] = latexml()
    with FakeModel(SUMMARY) as model:
        model.name_in(monkeypatch)
        result = keeper.summarize(ID, out="notes/tea.md")
    assert list(result.sections.items()) == [
        ("Background", "Tea spills <img src=x>."),
        ("Methods", "They walked."),
        ("Results", "Of 48 cups, 12.5% spilled."),
        ("Conclusions", ""),
    ]
    assert result.notes[0].startswith("Dropped 2 sentences")
    assert "<img" not in result._repr_html_() + (tmp_path / "notes/tea.md").read_text()


def test_a_useless_answer_is_an_error_and_is_not_kept(site, keeper, monkeypatch):
    site.pages[HTML] = latexml()
    with FakeModel("I cannot help.", SUMMARY) as model:
        model.name_in(monkeypatch)
        with pytest.raises(ServiceError, match="no summary under the four headings"):
            keeper.summarize(ID)
        assert keeper.summarize(ID).text == keeper.summarize(ID).text
        assert len(model.requests) == 2
        keeper.summarize(ID, refresh=True)
        assert len(model.requests) == 3


@pytest.mark.parametrize("structured", [True, False])
def test_an_excerpt_reaches_the_conclusion_and_skips_the_references(structured):
    mark = "## " * structured
    sections = [f"{mark}{name}\n\n" + f"{PROSE}\n\n" * 90 for name in ("Introduction", "Methods", "Results")]
    text = f"{''.join(sections)}{mark}Conclusion\n\nCarry less.\n\n{mark}References\n\nLamb, Hydrodynamics."
    shown = excerpt(Paper(text=text, source="", structured=structured), 5000)
    assert 4000 < len(shown) <= 5000
    assert "Introduction" in shown and "Carry less." in shown and "Lamb" not in shown


def test_a_translation_is_whole_in_order_and_concurrent(site, tmp_path):
    site.pages[HTML] = latexml(LONG | {"References": "Lamb, Hydrodynamics."})
    together, steps = threading.Barrier(2, timeout=10), []

    def shout(prompt):
        if "Cup 1." in prompt or "Cup 2." in prompt:
            together.wait()
        return prompt.partition("\n\n")[2].upper()

    keeper = site.keeper(tmp_path, model=shout, on_progress=steps.append)
    body, _, references = keeper.read(ID).text.partition("## References")
    result = keeper.translate(ID, to="Shouting", chunk_chars=500)
    assert result.text == f"{body.upper()}## References{references}"
    assert result.notes == []
    assert [step.done for step in steps if step.label == "Translating"] == list(range(result.parts + 1))


def test_a_translation_goes_on_after_a_failure_and_past_its_cap(site, keeper, monkeypatch):
    site.pages[HTML] = latexml(LONG)
    options = {"to": "Dutch", "chunk_chars": 500, "workers": 1}
    with FakeModel(str.upper, str.upper, refusal(500), str.upper) as model:
        model.name_in(monkeypatch)
        with pytest.raises(ServiceError, match=r"HTTP 500.* 2 of 6 parts are kept"):
            keeper.translate(ID, **options)
        assert "only the first 4 of 6 parts" in keeper.translate(ID, max_chars=2000, **options).summary
        assert keeper.translate(ID, max_chars=0, **options).text == keeper.read(ID).text.upper()
        assert len(model.requests) == 7
        keeper.translate(ID, **options | {"to": "Danish"})
        assert len(model.requests) == 13


def test_an_interrupted_translation_keeps_its_parts(site, tmp_path):
    def interrupt(step):
        if (step.label, step.done) == ("Translating", 2):
            raise KeyboardInterrupt

    site.pages[HTML], asked = latexml(LONG), []
    keeper = site.keeper(tmp_path, model=lambda prompt: asked.append(prompt) or prompt, on_progress=interrupt)
    with pytest.raises(KeyboardInterrupt):
        keeper.translate(ID, to="Dutch", chunk_chars=500, workers=1)
    assert len(asked) == 2
    keeper.on_progress = None
    assert keeper.translate(ID, to="Dutch", chunk_chars=500).parts == len(asked) == 6


def test_a_part_that_is_cut_short_is_halved(site, keeper, monkeypatch):
    site.pages[HTML] = latexml(LONG)
    with FakeModel(lambda text: out_of_tokens("Half") if len(text) > 1000 else text.upper()) as model:
        model.name_in(monkeypatch)
        assert keeper.translate(ID, to="Dutch").text == keeper.read(ID).text.upper()


@pytest.mark.parametrize(("answer", "fault"), [("No.", "much shorter"), (f"{PROSE} 17,5%", "figures")])
def test_a_doubtful_part_is_named(site, tmp_path, answer, fault):
    site.pages[HTML] = latexml()
    assert fault in site.keeper(tmp_path, model=lambda _: answer).translate(ID, to="Dutch").notes[0]


def test_another_model_of_the_same_name_is_not_given_kept_answers(site, tmp_path, monkeypatch):
    site.pages[f"arxiv.org/html/{ID}"] = latexml()

    def translated(model=None):
        return site.keeper(tmp_path, model=model).translate(ID, to="German").text

    assert [translated(lambda _: "Eins"), translated(lambda _: "Zwei")] == ["Eins", "Zwei"]
    with FakeModel("Drei") as one, FakeModel("Vier") as other:
        for server, text in ((one, "Drei"), (other, "Vier")):
            server.name_in(monkeypatch)
            assert translated() == text
