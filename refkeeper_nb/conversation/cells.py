"""A notebook's cells as turns, whether they come from a file, the browser or the kernel's history."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import blake2s
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from refkeeper_nb.conversation.code import read_code
from refkeeper_nb.conversation.prose import Role, message, prose_turns
from refkeeper_nb.conversation.turns import Aside, Conversation
from refkeeper_nb.errors import InputError
from refkeeper_nb.text.turn import Turn

_CELL_MAGIC = re.compile(r"\s*%%(\w+).*\n?")
_VERIFY = re.compile(r"\s*%%refs(?: +--json)?(?: +verify\b| *\n)")  # which is also what `%%refs` alone does
_PROSE_MAGICS = {"refs", "markdown", "html", "HTML"}
_FILE_MAGICS = {"writefile", "file"}
# Code whose output may repeat our results: a command, a `Keeper`, or a look at an export.
_OUR_CODE = re.compile(r"%refs\b|!refkeeper |\b[Kk]eeper[.(]|\brefs[/\\]")
_OUR_HTML = re.compile(r"""class=["']refkeeper\b""")
COLOUR_CODE = r"\x1b\[[\d;]*[A-Za-z]"
_NOT_SHOWN = re.compile(rf"(?is)<(script|style|svg)\b.*?(?:</\1>|\Z)|{COLOUR_CODE}")


class Output(msgspec.Struct):
    text: str | list[str] = ""  # of a stream
    data: dict[str, Any] = {}  # by MIME type


class Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""
    id: str | None = None
    outputs: list[Output] = []

    @property
    def text(self) -> str:
        return _joined(self.source)


def cells_of(notebook: Any, name: str) -> list[Cell]:
    """The cells of a notebook's JSON."""
    if isinstance(notebook, dict) and "worksheets" in notebook:
        raise InputError(f"{name} is in the old notebook format 3: open it in Jupyter and save it again")
    try:
        return msgspec.convert(notebook.get("cells") if isinstance(notebook, dict) else None, list[Cell])
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise InputError(f"{name} is not a Jupyter notebook, or its cells are damaged ({error})") from error


def read_notebook(cells: Sequence[Cell], source: str, include_tools: bool, part: slice = slice(None)) -> Conversation:
    """The cells in `part`."""
    ids = cell_ids(cells)
    turns = [
        replace(turn, cell=index + 1, cell_id=ids[index])
        for index in range(len(cells))[part]
        for turn in cell_turns(cells[index], include_tools)
    ]
    return Conversation(turns, cells=ids, read=dict.fromkeys(ids[part], 1)).named(source)


def cell_ids(cells: Iterable[Cell]) -> list[str]:
    """Notebooks before format 4.5 have no ids, so there a cell is known by its text. Copies are numbered."""
    ids, copies = [], Counter[str]()
    for cell in cells:
        name = cell.id or "text-" + blake2s(cell.text.strip().encode(errors="replace"), digest_size=6).hexdigest()
        copies[name] += 1
        ids.append(name if copies[name] == 1 else f"{name}#{copies[name]}")
    return ids


def cell_turns(cell: Cell, include_tools: bool, line: int = 1) -> list[Turn]:
    text = cell.text
    if cell.cell_type != "code":
        return prose_turns(text, line)
    header = _CELL_MAGIC.match(text)
    magic, body = (header[1], text[header.end() :]) if header else ("", text)
    line += header[0].count("\n") if header else 0
    if _VERIFY.match(text):  # it promises to store nothing
        return []
    if magic in _PROSE_MAGICS:
        return prose_turns(body, line)
    if magic == "latex":
        return [replace(each, format="tex") for each in message(body, "author", line)]
    if magic == "ai":
        return message(body, "user", line) + _output_turns(cell, "assistant")
    code = read_code(body)
    turns = [] if magic in _FILE_MAGICS and not include_tools else message(code.prose, "author", line)
    if include_tools:
        turns = message(body, "tool", line) if magic in _FILE_MAGICS else turns + message(code.data, "tool", line)
        if not _OUR_CODE.search(text):
            turns += _output_turns(cell, "tool")
    return [Aside(**asdict(replace(each, is_code=True))) for each in turns]


def bundle_text(data: dict[str, Any]) -> str:
    """The fullest text in a MIME bundle. There is none in a picture, a widget or one of our own results."""
    if _OUR_HTML.search(_joined(data.get("text/html"))):
        return ""
    for kind in ("text/markdown", "text/html", "text/latex"):
        if text := _joined(data.get(kind)):
            return _NOT_SHOWN.sub("", text)
    if "application/json" in data:
        return json.dumps(data["application/json"], ensure_ascii=False, indent=1, default=str)
    if any(kind.startswith(("image/", "application/vnd")) for kind in data):
        return ""
    return _unquoted(_NOT_SHOWN.sub("", _joined(data.get("text/plain"))))


def _output_turns(cell: Cell, role: Role) -> list[Turn]:
    shown = (bundle_text(output.data or {"text/plain": output.text}) for output in cell.outputs)
    return [replace(turn, is_source=False) for turn in message("\n\n".join(filter(None, shown)), role)]


def _unquoted(text: str) -> str:
    """A cell that ends in a string shows its repr, in which the whole answer is one line."""
    if text[:1] in "'\"" and text[-1:] == text[:1] and "\n" not in text:
        with suppress(SyntaxError, ValueError):
            return str(ast.literal_eval(text))
    return text


def _joined(text: Any) -> str:
    """Notebook files may hold a text as a list of lines."""
    text = "".join(map(str, text)) if isinstance(text, list) else text
    return text.replace("\r\n", "\n") if isinstance(text, str) else ""
