"""Chats saved by ChatGPT, Claude and Jupyter."""

import json
import zipfile

import pytest

from refkeeper_nb.conversation import read_file
from refkeeper_nb.errors import InputError

PAGE = {"title": "A paper", "url": "https://arxiv.org/abs/1706.03762"}
LINK = " ([A paper](https://arxiv.org/abs/1706.03762))"
MARKER = "\ue200cite\ue202turn0search3\ue201"


@pytest.fixture
def read(tmp_path):
    def read(data, name="conversations.json", **options):
        (tmp_path / name).write_text(json.dumps(data))
        return [(turn.role, turn.text) for turn in read_file(tmp_path / name, **options).turns]

    return read


def sent(role, text, **more):
    return {"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}, **more}


def chatgpt(*messages, **more):
    mapping = {f"n{n}": {"parent": f"n{n - 1}", "message": each} for n, each in enumerate((None, *messages))}
    return {"mapping": mapping, "current_node": f"n{len(messages)}", **more}


def test_chatgpt_gives_the_branch_that_the_user_saw(read):
    chat = chatgpt(
        sent("system", "Rules"),
        sent("user", "Papers?"),
        sent("assistant", "search", recipient="web"),
        {"author": {"role": "tool"}, "content": {"content_type": "tether_quote", "text": "A fetched page"}},
        sent("assistant", "Hidden", metadata={"is_visually_hidden_from_conversation": True}),
        sent("assistant", "The answer"),
    )
    chat["mapping"]["regenerated"] = {"parent": "n2", "message": sent("assistant", "Abandoned")}

    assert read([chat]) == [("user", "Papers?"), ("assistant", "The answer")]
    assert ("tool", "A fetched page") in read([chat], include_tools=True)


@pytest.mark.parametrize(
    ("marker", "metadata"),
    [
        (MARKER, {"content_references": [{"matched_text": MARKER, "items": [PAGE]}, {"matched_text": " "}]}),
        (MARKER, {"content_references": [{"matched_text": MARKER, **PAGE}]}),
        ("【11†source】", {"citations": [{"start_ix": 5, "end_ix": 16, "metadata": PAGE}]}),
    ],
)
def test_chatgpt_citation_markers_become_links(read, marker, metadata):
    chat = chatgpt(sent("assistant", f"So it{marker} is.", metadata=metadata))

    assert read([chat]) == [("assistant", f"So it{LINK} is.")]


def test_a_canvas_is_part_of_the_answer(read):
    call = sent("assistant", json.dumps({"content": "The report"}), recipient="canmore.create_textdoc")

    assert read([chatgpt(call)]) == [("assistant", "The report")]


def test_claude_gives_answers_with_their_links_and_artifacts(read):
    blocks = [
        {"type": "thinking", "thinking": "Hmm"},
        {"type": "tool_result", "content": [{"type": "knowledge", **PAGE}]},
        {"type": "text", "text": "So it is.", "citations": [{"end_index": 5, "details": {"url": PAGE["url"]}}]},
        {"type": "tool_use", "name": "artifacts", "input": {"content": "The report"}},
    ]
    messages = [
        {"uuid": "q", "parent_message_uuid": "root", "sender": "human", "text": "Papers?"},
        {"uuid": "a", "parent_message_uuid": "q", "sender": "assistant", "text": "ignored", "content": blocks},
        {"uuid": "b", "parent_message_uuid": "q", "sender": "assistant", "text": "Abandoned"},
    ]

    assert read([{"chat_messages": messages, "current_leaf_message_uuid": "a"}]) == [
        ("user", "Papers?"),
        ("assistant", f"So it{LINK} is.\n\nThe report"),
    ]


def test_a_jupyter_chat(read):
    messages = [
        {"sender": "me", "body": "Papers?"},
        {"sender": "bot", "body": "Withdrawn", "deleted": True},
        {"sender": "bot", "body": "", "mime_model": {"data": {"text/markdown": "The answer"}}},
    ]

    assert read({"messages": messages, "users": {"bot": {"bot": True}}}, "a.chat") == [
        ("user", "Papers?"),
        ("assistant", "The answer"),
    ]


CHATS = [
    chatgpt(sent("user", "old"), title="Climate", update_time=1.6e9, id="abc-1"),
    chatgpt(sent("user", "new"), title="Climate maps of Peru", update_time=1.7e9),
    chatgpt(sent("user", "untitled"), title=None),
]


@pytest.mark.parametrize(("pick", "text"), [("1", "new"), ("peru MAPS", "new"), ("climate", "old"), ("abc-1", "old")])
def test_the_user_picks_a_chat(read, pick, text):
    assert read(CHATS, pick=pick) == [("user", text)]


@pytest.mark.parametrize(("pick", "problem"), [("", "has 3 chats:"), ("clim", "2 chats that"), ("7", "no chats that")])
def test_a_chat_is_never_guessed(read, pick, problem):
    with pytest.raises(InputError, match=rf"{problem}.*--chat=.* 1 “Climate maps of Peru” \(2023-11-14\); 2 “Climate”"):
        read(CHATS, pick=pick)


def test_a_zip_is_read_across_its_parts_and_no_further(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("user.json", "not even JSON")
        archive.writestr("export/conversations-000.json", json.dumps(CHATS[:1]))
        archive.writestr("export/conversations-001.json", json.dumps(CHATS[1:]))

    conversation = read_file(tmp_path / "export.zip", pick="Peru")

    assert [turn.text for turn in conversation.turns] == ["new"]
    assert conversation.notes[1] == "Chat: “Climate maps of Peru” (2023-11-14)."


def test_an_unknown_form_is_an_error_not_an_empty_chat(read):
    with pytest.raises(InputError, match="form that is not known"):
        read([{"chat_messages": ["just a string"]}])
