"""The messages that the user saw, in the files of ChatGPT, Claude and Jupyter's chat. Every field is optional."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from refkeeper_nb.conversation.cells import bundle_text
from refkeeper_nb.conversation.prose import Role

Json = dict[str, Any]
Messages = Iterator[tuple[Role, str]]


def chatgpt(chat: Json) -> Messages:
    nodes = chat["mapping"] or {}
    leaf = chat.get("current_node") if chat.get("current_node") in nodes else next(reversed(nodes), None)
    for node in _branch(nodes, leaf, "parent"):
        sent = node.get("message") or {}
        content, metadata = sent.get("content") or {}, sent.get("metadata") or {}
        author, recipient = (sent.get("author") or {}).get("role"), sent.get("recipient") or "all"
        parts = (part if isinstance(part, str) else (part or {}).get("text") for part in content.get("parts") or ())
        text = "\n\n".join(filter(None, parts)) or content.get("text") or content.get("result") or ""
        if author == "system" or metadata.get("is_visually_hidden_from_conversation"):
            continue
        if recipient.startswith("canmore."):
            yield "assistant", _canvas(text)
        elif author in ("user", "assistant") and recipient == "all" and "parts" in content:
            yield author, _with_chatgpt_links(text, metadata)
        else:
            yield "tool", "\n\n".join(filter(None, (content.get("title"), content.get("url"), text)))


def _canvas(call: str) -> str:
    """A canvas document, or the text that an edit puts into it."""
    try:
        arguments = json.loads(call)
    except ValueError:
        return call
    edits = (update.get("replacement") for update in arguments.get("updates") or ())
    return "\n\n".join(filter(None, (arguments.get("content"), *edits)))


def _with_chatgpt_links(text: str, metadata: Json) -> str:
    """The text holds only a marker where it cites a page; the page is in the metadata."""
    links = {}
    for cited in metadata.get("citations") or ():
        marker = text[cited.get("start_ix") or 0 : cited.get("end_ix") or 0]
        if marker.startswith("【") and marker.endswith("】"):
            links[marker] = _links([cited.get("metadata") or {}])
    for cited in metadata.get("content_references") or ():
        marker = cited.get("matched_text") or ""
        pages = cited.get("items") or cited.get("sources") or cited.get("fallback_items") or [cited]
        pages = [each for page in pages for each in (page, *(page.get("supporting_websites") or ()))]
        links[marker] = _links(pages) or _links([{"url": url} for url in cited.get("safe_urls") or ()])
    return re.sub("\ue200[^\ue200\ue201]*\ue201|【[^【】]*】", lambda marker: links.get(marker[0]) or marker[0], text)


def claude(chat: Json) -> Messages:
    messages = chat["chat_messages"] or []
    if messages and all(sent.get("parent_message_uuid") for sent in messages):
        by_id = {sent.get("uuid"): sent for sent in messages}
        leaf = chat.get("current_leaf_message_uuid")
        messages = _branch(by_id, leaf if leaf in by_id else messages[-1].get("uuid"), "parent_message_uuid")
    titles: dict[str, str] = {}
    for sent in messages:
        blocks = sent.get("content") or []
        for block in blocks:
            if block.get("type") == "tool_result" and isinstance(results := block.get("content"), list):
                titles |= {page["url"]: page.get("title") for page in results if page.get("url")}
                yield "tool", "\n\n".join(_links([page]) or page.get("text") or "" for page in results)
        # A long paste is kept as an attachment without a name.
        attached = [
            (bool(each.get("file_name")), each.get("extracted_content")) for each in sent.get("attachments") or ()
        ]
        yield from (("tool", text) for is_file, text in attached if is_file and text)
        pasted = [text for is_file, text in attached if text and not is_file]
        text = "".join(_claude_block(block, titles) for block in blocks) or sent.get("text") or ""
        yield "user" if sent.get("sender") == "human" else "assistant", "\n\n".join((*pasted, text))


def _claude_block(block: Json, titles: Mapping[str, str]) -> str:
    """Text blocks may break in mid-sentence. A citation leaves no marker, only its place in the block."""
    if block.get("type") == "tool_use":
        given = block.get("input") or {}
        if block.get("name") != "artifacts":
            return "\n\n"
        artifact = given.get("content") or given.get("new_str") or ""
        return f"\n\n{_with_claude_links(artifact, given.get('md_citations'), titles)}\n\n"
    is_text = block.get("type") == "text"
    return _with_claude_links(block.get("text") or "", block.get("citations"), titles) if is_text else ""


def _with_claude_links(text: str, citations: list[Json] | None, titles: Mapping[str, str]) -> str:
    pages_at = defaultdict(list)
    for cited in citations or ():
        url = (cited.get("details") or cited).get("url") or ""
        pages_at[cited.get("end_index") or len(text)].append(
            {"url": url, "title": cited.get("title") or titles.get(url)}
        )
    for end in sorted(pages_at, reverse=True):
        text = text[:end] + _links(pages_at[end]) + text[end:]
    return text


def jupyter(chat: Json) -> Messages:
    """A `.chat` file, or the `role` and `content` messages that model APIs take."""
    users = chat.get("users") or {}
    for sent in chat["messages"] or ():
        if sent.get("deleted") or sent.get("role") in ("system", "developer"):
            continue
        sender = sent.get("sender") or ""
        is_bot = (users.get(sender) or {}).get("bot") or sender.startswith("jupyter-ai-personas::")
        content = sent.get("body") or sent.get("content") or ""
        text = content if isinstance(content, str) else "\n\n".join(part.get("text") or "" for part in content)
        role: Role = "assistant" if is_bot or sent.get("role") == "assistant" else "user"
        yield (
            "tool" if sent.get("role") == "tool" else role,
            bundle_text((sent.get("mime_model") or {}).get("data") or {}) or text,
        )


def _branch(nodes: Mapping[Any, Json], leaf: Any, parent: str) -> list[Json]:
    """The path from the root to `leaf`. Other branches hold answers that were edited away or regenerated."""
    path: dict[Any, Json] = {}
    while leaf in nodes and leaf not in path:
        path[leaf] = nodes[leaf]
        leaf = nodes[leaf].get(parent)
    return list(reversed(path.values()))


def _links(pages: list[Json]) -> str:
    """Markdown links in brackets, as ChatGPT writes them when an answer is copied."""
    titles = {page["url"]: " ".join((page.get("title") or "").split()) for page in pages if page.get("url")}
    return "".join(f" ([{title}]({url}))" if title else f" ({url})" for url, title in titles.items())
