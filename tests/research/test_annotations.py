import json

import pytest
from fake_model import FakeModel, out_of_tokens, refusal
from fake_registries import FakeRegistries
from filelock import FileLock
from loopback import HANG_UP, SILENCE
from msgspec.structs import replace
from scenario import DEEP, DEEP_LINE, FLOW, FLOW_LINE, INVENTED, article, snapshot

from refkeeper_nb import Keeper
from refkeeper_nb.commands import annotate
from refkeeper_nb.commands.results import Interrupted
from refkeeper_nb.errors import UsageError
from refkeeper_nb.library.folder import Folder
from refkeeper_nb.research.llm.filler import is_filler
from refkeeper_nb.text.sentences import opening

KEY = "lecun2015deep"
OPENING = "Layered models learn representations of data."
ABSTRACT = f"{OPENING} They {'really ' * 60}do."
CITING = "We train a convolutional network (LeCun et al., 2015) on the station data."
CHAOS = "Forecasts diverge after two weeks (Lorenz, 1963)."
TEXT = (f"The patient is called Zebedee. {CITING} It took a week.", DEEP_LINE)
NOTE = {
    "summary": "A review of neural networks.",
    "relevance": "The source of our network.",
    "evidence": CITING,
    "caveats": "It predates transformers.",
}
MANY = [article(f"Rainfall in region {n}", f"Li{'n' * n}, Mei", 2000 + n, f"10.5555/r{n}") for n in range(1, 16)]


def everything(prompt):
    return dict.fromkeys(json.loads(prompt), NOTE)


@pytest.fixture
def keeper(tmp_path):
    return Keeper(tmp_path, transport=FakeRegistries([replace(DEEP, abstract=ABSTRACT), FLOW, *MANY]))


@pytest.fixture
def server(monkeypatch):
    with FakeModel(everything) as server:
        server.name_in(monkeypatch)
        yield server


def capture(keeper, *lines):
    """From a file, since the library keeps only those sentences that a file of the project holds."""
    (keeper.folder / "draft.md").write_text("\n\n".join(lines), encoding="utf-8")
    return keeper.capture("draft.md", save=True)


def stored(keeper, key=KEY):
    return keeper.library.read().by_key[key].annotation


def texts(annotation):
    return {field: text for field in NOTE if (text := getattr(annotation, field))}


COPIED = {"summary": OPENING, "evidence": CITING}


def test_without_a_model_text_is_copied_and_marked_in_one_write(keeper, server, monkeypatch):
    monkeypatch.setenv("REFKEEPER_MODEL", "")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another-program")
    commits, commit = [], Folder.commit
    monkeypatch.setattr(Folder, "commit", lambda *arguments: commits.append(commit(*arguments)))
    capture(keeper, *TEXT)
    assert "REFKEEPER_MODEL" in keeper.annotate().notes[0]
    assert texts(stored(keeper)) == COPIED
    assert stored(keeper).origin == {"summary": "abstract", "evidence": "conversation"}
    assert (len(commits), server.requests) == (1, [])


def test_evidence_follows_the_text(keeper):
    capture(keeper, *TEXT)
    capture(keeper, CITING.replace("station", "radar"), DEEP_LINE)
    assert stored(keeper).evidence == CITING.replace("station", "radar")


def test_the_model_writes_four_fields_and_nothing_else(keeper, server):
    server.replies = [{KEY: NOTE | {"abstract": "Mine.", "status": "manual"}, "stranger": NOTE}]
    (entry,) = capture(keeper, *TEXT).entries
    assert texts(entry.annotation) == texts(stored(keeper)) == NOTE
    assert set(entry.annotation.origin.values()) == {"model"}
    assert (entry.status, entry.record.abstract) == ("verified", ABSTRACT)


def test_only_title_abstract_and_citing_sentences_of_confirmed_works_are_sent(keeper, server):
    capture(keeper, *TEXT, "Routing is solved (Roe, 2021).", INVENTED)
    (prompt,) = server.prompts
    assert json.loads(prompt) == {KEY: {"title": "Deep learning", "abstract": ABSTRACT, "citing_sentences": [CITING]}}


def test_preview_verify_and_save_ask_no_model(keeper, server):
    keeper.capture(text=DEEP_LINE)
    keeper.verify(text=DEEP_LINE)
    keeper.save({"doi": DEEP.doi})
    assert (server.requests, stored(keeper).summary) == ([], OPENING)


@pytest.mark.parametrize(
    ("quote", "kept"),
    [
        (f"“{CITING}”", CITING),
        ("a convolutional\n network", CITING),
        ("We train a recurrent network", None),
        ("We train ... on the station data.", None),
        (OPENING, None),
        (CHAOS, None),
        ("the", None),
    ],
)
def test_a_quote_that_is_not_verbatim_gives_way_to_the_citing_sentence(keeper, server, quote, kept):
    server.replies = [{KEY: {"evidence": quote}}]
    capture(keeper, *TEXT, CHAOS, FLOW_LINE)
    assert stored(keeper).evidence == (kept or CITING)
    assert stored(keeper).origin["evidence"] == ("model" if kept else "conversation")


def test_filler_and_invented_links_are_dropped_sentence_by_sentence(keeper, server):
    relevance = "Our network. See https://example.org/paper for more. The excerpt does not say why."
    server.replies = [{KEY: {"summary": "N/A", "relevance": relevance, "caveats": ["Old.\ud83d", None, "Short."]}}]
    capture(keeper, *TEXT)
    assert texts(stored(keeper)) == COPIED | {"relevance": "Our network.", "caveats": "Old. Short."}


@pytest.mark.parametrize(
    "sentence",
    [
        "The excerpt does not mention this work.",
        "However, the provided abstract doesn’t explicitly state any limitations.",
        "The citing sentences give no details.",
        "No caveats are mentioned in the provided text.",
        "No specific limitations noted.",
        "There is no information about the dataset in the abstract.",
        "No abstract was provided.",
        "Its relevance is not stated in the conversation.",
        "None identified.",
        "Not specified",
        "Insufficient information to summarize.",
        "I cannot determine the relevance.",
        "摘要中未提及局限性。",
        "暂无",
    ],
)
def test_filler(sentence):
    assert is_filler(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "The study does not report its sample size.",
        "No evidence of harm was found in children.",
        "No evidence was found.",
        "None of the models beat the baseline.",
        "The mechanism is unknown.",
        "The abstract does not support the claim of a 40% gain.",
        "The abstract does not give the sample size, but the study covers only the US.",
        "Text models lack grounding.",
        "Information is missing for 30% of stations.",
        "该方法没有考虑地形。",
    ],
)
def test_not_filler(sentence):
    assert not is_filler(sentence)


def test_an_opening_ends_at_a_sentence_or_says_that_it_was_cut():
    assert opening("Smith et al. Found E. coli. More follows here.", 30) == "Smith et al. Found E. coli."
    assert opening("第一句。第二句很长很长。", 8) == "第一句。"
    assert opening("one two three four", 10) == "one two…"


@pytest.mark.parametrize(
    "reply",
    [refusal(500), refusal(401), HANG_UP, SILENCE, "Sorry!", f'{{"{KEY}": {{"summary": "x', "[]", out_of_tokens("{")],
)
def test_a_failure_costs_only_the_annotation(keeper, server, monkeypatch, reply):
    server.replies = [reply]
    if reply is SILENCE:
        monkeypatch.setattr(annotate, "SECONDS", 0.2)
    result = capture(keeper, *TEXT)
    assert (result.exit_code, result.entries[0].status, texts(stored(keeper))) == (0, "verified", COPIED)
    assert "model" in result.notes[-2]
    assert result.notes[-1] == f"Left for `annotate`: 1 reference ({KEY})."
    server.replies = [everything]
    assert texts(keeper.annotate().entries[0].annotation) == NOTE


def test_a_wrong_setting_costs_only_the_annotation(keeper, monkeypatch):
    monkeypatch.setenv("REFKEEPER_MODEL", "some-model")
    assert "OPENAI_API_KEY" in capture(keeper, *TEXT).notes[-2]
    assert keeper.annotate().exit_code == 3


@pytest.mark.parametrize("wrap", [out_of_tokens, "Here you are:\n```json\n{}\n```".format])
def test_the_whole_answers_in_a_broken_reply_are_kept(keeper, server, wrap):
    server.replies = [wrap(json.dumps({KEY: NOTE, "lorenz1963deterministic": NOTE})[:-20])]
    result = capture(keeper, *TEXT, FLOW_LINE)
    assert texts(stored(keeper)) == NOTE
    assert "(lorenz1963deterministic)" in result.notes[-1]


def test_a_capture_spends_one_call_on_twelve_and_leaves_the_rest(keeper, server):
    lines = [f"doi:{record.doi}" for record in MANY]
    assert "Left for `annotate`: 3 references" in capture(keeper, *lines).notes[-1]
    before = snapshot(keeper.folder)
    assert "Left for `annotate`: 3 references" in capture(keeper, *lines).notes[-1]
    assert snapshot(keeper.folder) == before
    assert keeper.annotate().summary == "Annotated 3 references."
    assert keeper.annotate().summary == "No annotation was added."
    assert len(keeper.annotate(again=True, limit=14).left) == 1
    assert [len(json.loads(prompt)) for prompt in server.prompts] == [12, 3, 12, 2]


@pytest.mark.parametrize("note", [NOTE, dict.fromkeys(NOTE, "")])
def test_an_annotated_entry_is_not_asked_about_again(keeper, server, note):
    server.replies = [{KEY: note}]
    capture(keeper, *TEXT)
    before = snapshot(keeper.folder)
    capture(keeper, *TEXT)
    keeper.annotate()
    assert (snapshot(keeper.folder), len(server.requests)) == (before, 1)


def test_what_the_user_wrote_or_cleared_stays(keeper, server):
    capture(keeper, *TEXT)
    keeper.edit("summary=", "evidence=", "relevance=Mine", id=KEY)
    server.replies = [{KEY: NOTE | {"caveats": "New."}}]
    capture(keeper, *TEXT)
    keeper.annotate(again=True)
    assert texts(stored(keeper)) == {"relevance": "Mine", "caveats": "New."}
    assert "Mine" not in server.prompts[-1]


def test_the_library_is_saved_and_unlocked_while_the_model_works(keeper):
    def model(prompt):
        with FileLock(keeper.folder / "refs/.work/lock", timeout=0):
            pass
        keeper.edit("summary=Typed meanwhile", id=KEY)
        keeper.remove("lorenz1963deterministic")
        return json.dumps({KEY: NOTE, "lorenz1963deterministic": NOTE})

    keeper.model = model
    capture(keeper, *TEXT, FLOW_LINE)
    assert texts(stored(keeper)) == NOTE | {"summary": "Typed meanwhile"}
    assert list(keeper.library.read().by_key) == [KEY]


def test_an_interrupt_keeps_the_capture(keeper, server):
    def stop(progress):
        if progress.label == "Annotating":
            raise KeyboardInterrupt

    keeper.on_progress = stop
    with pytest.raises(Interrupted) as raised:
        capture(keeper, *TEXT)
    assert raised.value.result.saved
    assert texts(stored(keeper)) == COPIED


def test_annotate_creates_nothing_and_refuses_nonsense(keeper):
    assert keeper.annotate().entries == []
    assert snapshot(keeper.folder) == {}
    with pytest.raises(UsageError, match="above 0"):
        keeper.annotate(limit=0)


def test_a_summary_loses_an_invented_quotation(keeper, server):
    true = "It says 'models learn representations of data'."
    server.replies = [{KEY: NOTE | {"summary": f"It calls depth “the end of all theory”. {true}"}}]
    capture(keeper, *TEXT)
    assert keeper.annotate(KEY).entries[0].annotation.summary == true
