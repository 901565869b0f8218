"""Which reader a file goes to, and the limits on its size."""

import json
import re
import time
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from refkeeper_nb.conversation import chats
from refkeeper_nb.conversation.cells import COLOUR_CODE, Cell, cell_turns, cells_of, read_notebook
from refkeeper_nb.conversation.databases import read_export
from refkeeper_nb.conversation.documents import read_markdown, read_tex
from refkeeper_nb.conversation.encoding import Decoded, decode
from refkeeper_nb.conversation.turns import Conversation
from refkeeper_nb.errors import InputError, MissingExtraError
from refkeeper_nb.text.turn import Turn

MEGABYTE = 1_000_000
TEXT_LIMIT = 32 * MEGABYTE  # a text file, or all the text of one conversation
JSON_LIMIT = 1000 * MEGABYTE  # a notebook with its pictures, or an export with all its chats
MANUSCRIPT_LIMIT = 200 * MEGABYTE  # a PDF or a Word file, with its pictures

MANUSCRIPTS = (".pdf", ".docx", ".docm")
_SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages", ".wps"), ".docx"),
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), ".csv"),
    **dict.fromkeys((".pptx", ".ppt", ".odp", ".epub"), ".pdf"),
    **dict.fromkeys(MANUSCRIPTS, ".txt"),  # where only text will do
}
_EXPORT_MEMBER = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")


def read_file(path: Path, *, include_tools: bool = False, pick: str = "") -> Conversation:
    """
    Args:
        include_tools: Also read outputs, data in code, and a chat's tool traffic.
        pick: Which chat of an export: its number, its id or words of its title.
    """
    conversation = _read(path, include_tools, pick).named(path.name)
    age = saved_when(path) if path.suffix.lower() == ".ipynb" else ""  # only a notebook may have unsaved edits
    conversation.notes.insert(0, f"Read {path.name}{age}.")
    return within_limit(conversation, path.name)


def from_text(text: str, source: str = "") -> Conversation:
    """A cell's body, standard input or an agent's text."""
    if len(text) > TEXT_LIMIT:
        raise _too_large(source or "The text", TEXT_LIMIT)
    text = _as_shown(text.removeprefix("\ufeff"))
    if export := read_export(text, "The text"):
        return export.named(source)
    return read_markdown(text, source, include_tools=False, is_quarto=False)


def read_text(path: Path) -> str:
    """The text of a file, with Unix line ends."""
    return _as_shown(_decoded(path).text)


def _decoded(path: Path) -> Decoded:
    if other := _SAVE_AS.get(path.suffix.lower()):
        raise InputError(f"{path.name} is not a text file: save it as {other}")
    return decode(read_bytes(path, TEXT_LIMIT), path.name)


def read_cells(path: Path) -> list[Cell]:
    return cells_of(_parsed(read_bytes(path, JSON_LIMIT), path.name), path.name)


def within_limit(conversation: Conversation, name: str) -> Conversation:
    if sum(len(turn.text) for turn in conversation.turns) > TEXT_LIMIT:
        raise _too_large(f"The text in {name}", TEXT_LIMIT)
    return conversation


def saved_when(path: Path) -> str:
    """How old a file is, as the end of a sentence."""
    if not path.is_file():  # a pipe
        return ""
    age = time.time() - path.stat().st_mtime
    for unit, seconds in (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)):
        if (count := int(age // seconds)) > 0:
            return f", saved {count} {unit}{'s' if count > 1 else ''} ago"
    return ", saved just now"


def _read(path: Path, include_tools: bool, pick: str) -> Conversation:
    name, suffix = path.name, path.suffix.lower()
    if suffix == ".ipynb":
        return read_notebook(read_cells(path), name, include_tools)
    if suffix == ".zip":
        return chats.read_export(_unzipped(path), name, include_tools, pick)
    if suffix in (".json", ".chat"):
        return _read_json(path, include_tools, pick)
    if suffix in MANUSCRIPTS:
        return _read_manuscript(read_bytes(path, MANUSCRIPT_LIMIT), name)
    text, encoding, _ = _decoded(path)
    conversation = read_source(text, name, include_tools)
    if not encoding.startswith("utf"):
        conversation.notes.append(f"{name} was read as {encoding}. If its letters look wrong, save it as UTF-8.")
    return conversation


def read_source(text: str, name: str, include_tools: bool = False) -> Conversation:
    """The text of a file of this name that is no JSON."""
    text, suffix = _as_shown(text), Path(name).suffix.lower()
    if not text.strip():
        return Conversation([], [f"{name} is empty."])
    # Without an entry, the file is misnamed: read it as text, rather than find nothing.
    if suffix in (".bib", ".bibtex") and re.search(r"@\w+\s*[{(]", text):
        return Conversation([Turn(text=text, format="bibtex")])
    if suffix == ".ris" and re.search(r"\bTY\s+[-–—]", text):
        return Conversation([Turn(text=text, format="ris")])
    if suffix in (".tex", ".bbl"):
        return read_tex(text, name)
    if suffix in (".py", ".r", ".jl"):
        return Conversation(cell_turns(Cell("code", text), include_tools))
    return read_export(text, name) or read_markdown(text, name, include_tools, is_quarto=suffix in (".qmd", ".rmd"))


def _read_manuscript(content: bytes, name: str) -> Conversation:
    if not name.lower().endswith(".pdf"):
        from refkeeper_nb.conversation.word.reader import read_word

        return read_word(content, name)
    if not find_spec("pypdfium2"):
        raise MissingExtraError(f"Reading {name}", "pdf")
    from refkeeper_nb.conversation.pdf.reader import read_pdf

    return read_pdf(content, name)


def _read_json(path: Path, include_tools: bool, pick: str) -> Conversation:
    raw = read_bytes(path, JSON_LIMIT)
    data = _parsed(raw, path.name)
    if isinstance(data, dict) and "cells" in data:
        return read_notebook(cells_of(data, path.name), path.name, include_tools)
    if found := chats.chats_in(data):
        return chats.read_export(found, path.name, include_tools, pick)
    items = data.get("items", data.get("references", [data])) if isinstance(data, dict) else data
    if isinstance(items, list) and any(isinstance(item, dict) and {"title", "DOI"} & set(item) for item in items):
        return Conversation([Turn(text=_as_shown(decode(raw, path.name).text), format="csl")])
    raise InputError(f"{path.name} holds no ChatGPT, Claude or Jupyter chat, and no CSL-JSON references")


def _unzipped(path: Path) -> list[chats.Chat]:
    """The chats of an export. Its other files, which describe the account, stay unopened."""
    import zipfile
    import zlib

    try:
        with _opened(path) as file, zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if _EXPORT_MEMBER.fullmatch(member.filename)]
            if sum(member.file_size for member in members) > JSON_LIMIT:
                raise _too_large(f"Unzipped, {path.name}", JSON_LIMIT)
            parts = (_parsed(archive.read(member), f"{member.filename} in {path.name}") for member in members)
            found = [chat for part in parts for chat in chats.chats_in(part)]
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise InputError(f"{path.name} cannot be unzipped ({error}): download it again") from error
    if not found:
        raise InputError(f"{path.name} has no conversations.json with chats: name an export from ChatGPT or Claude")
    return found


def _opened(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except FileNotFoundError as error:
        raise InputError(f"There is no file {path}: check its name and folder") from error
    except (OSError, ValueError) as error:
        reason = "it is a folder, so name the files in it" if path.is_dir() else getattr(error, "strerror", error)
        raise InputError(f"{path} cannot be read: {reason}") from error


def read_bytes(path: Path, limit: int) -> bytes:
    with _opened(path) as file:
        # A pipe has no size to ask for.
        size = path.stat().st_size if path.is_file() else limit
        if size > limit or len(raw := file.read(size + 1)) > limit:
            raise _too_large(path.name, limit)
    return raw


def _parsed(raw: bytes, name: str) -> Any:
    text = decode(raw, name).text
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if not text.strip():
            raise InputError(f"{name} is empty: save it, then try again") from error
        line = getattr(error, "lineno", 1)
        remedy = "resolve its merge conflict" if "\n<<<<<<< " in text else "mend it, or save it again"
        raise InputError(f"{name} is not valid JSON (see line {line}): {remedy}") from error


def _as_shown(text: str) -> str:
    """With Unix line ends, and without the colour codes of text that was saved from a terminal."""
    return re.sub(COLOUR_CODE, "", text).replace("\r\n", "\n").replace("\r", "\n")


def _too_large(what: str, limit: int) -> InputError:
    return InputError(f"{what} is over the limit of {limit // MEGABYTE:,} MB: split it, or read a part")
