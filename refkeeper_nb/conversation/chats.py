"""Chats that other programs saved: choosing one of an export's, and reading it as turns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from msgspec.structs import replace

from refkeeper_nb.conversation import chat_formats
from refkeeper_nb.conversation.prose import Role, message
from refkeeper_nb.conversation.turns import Conversation
from refkeeper_nb.errors import InputError

_LISTED = 10
_READERS = {"mapping": chat_formats.chatgpt, "chat_messages": chat_formats.claude, "messages": chat_formats.jupyter}


@dataclass
class Chat:
    id: str
    title: str
    updated: str  # ISO 8601, or ""
    data: dict[str, Any]
    reader: Callable[[dict[str, Any]], Iterator[tuple[Role, str]]]


def chats_in(data: Any) -> list[Chat]:
    """The chats in parsed JSON, which may be of any other kind."""
    listed = data.get("conversations", [data]) if isinstance(data, dict) else data
    return [
        Chat(
            id=str(each.get("conversation_id") or each.get("uuid") or each.get("id") or ""),
            title=" ".join(str(each.get("title") or each.get("name") or "").split()),
            updated=_iso(each.get("update_time") or each.get("updated_at") or each.get("create_time")),
            data=each,
            reader=reader,
        )
        for each in (listed if isinstance(listed, list) else [])
        if isinstance(each, dict)
        for key, reader in _READERS.items()
        if key in each
    ]


def read_export(chats: list[Chat], source: str, include_tools: bool, pick: str) -> Conversation:
    chat = _picked(sorted(chats, key=lambda chat: chat.updated, reverse=True), source, pick.strip())
    try:
        messages = {f"{chat.id or chat.title or source}:{n}": each for n, each in enumerate(chat.reader(chat.data), 1)}
        turns = [
            replace(turn, cell_id=cell_id, is_source=False)
            for cell_id, (role, text) in messages.items()
            if include_tools or role != "tool"
            for turn in message(text, role)
        ]
    except (AttributeError, TypeError) as error:  # no vendor publishes a schema, and their formats move
        raise InputError(f"{source} has a chat in a form that is not known: paste its text into a cell") from error
    notes = [f"Chat: {_described(chat)}."] if chat.title else []
    # Each message is a cell. Those of an export's other chats stay unknown.
    return Conversation(turns, notes, source, list(messages) if len(chats) == 1 else None, dict.fromkeys(messages, 1))


def _picked(chats: list[Chat], source: str, pick: str) -> Chat:
    """The one chat that `pick` means. They are numbered from the newest."""
    numbered = dict(enumerate(chats, 1))
    wanted = " ".join(pick.casefold().split())
    exact = {number: chat for number, chat in numbered.items() if wanted in (str(number), chat.id.casefold())} or {
        number: chat for number, chat in numbered.items() if wanted == chat.title.casefold()
    }
    matches = (pick and exact) or {
        number: chat for number, chat in numbered.items() if all(w in chat.title.casefold() for w in wanted.split())
    }
    if len(matches) == 1:
        return next(iter(matches.values()))
    problem = f"{source} has {len(matches) or 'no'} chats" + (f" that match “{pick}”" if pick else "")
    offers = [f"{number} {_described(chat)}" for number, chat in list((matches or numbered).items())[:_LISTED]]
    more = "; …" if len(matches or numbered) > _LISTED else ""
    raise InputError(f"{problem}: choose with --chat=NUMBER or --chat='words of the title': {'; '.join(offers)}{more}")


def _described(chat: Chat) -> str:
    title = chat.title[:60].encode(errors="replace").decode() or "Untitled"
    return f"“{title}” ({chat.updated[:10]})" if chat.updated else f"“{title}”"


def _iso(time: Any) -> str:
    if isinstance(time, int | float):
        return datetime.fromtimestamp(time, UTC).isoformat() if 0 < time < 1e10 else ""
    return time if isinstance(time, str) else ""
