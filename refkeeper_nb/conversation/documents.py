"""Markdown, Quarto, MyST and TeX documents as turns."""

import re
from collections.abc import Iterator

from refkeeper_nb.conversation.cells import Cell, cell_turns
from refkeeper_nb.conversation.turns import Conversation
from refkeeper_nb.errors import InputError
from refkeeper_nb.extract.documents import Document
from refkeeper_nb.formats.bibliography import Bibliography, Broken
from refkeeper_nb.text.turn import Turn

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(?:(?:[\w-]+:.*|[ \t#].*|- .*)?\n)*?(?:---|\.\.\.)[ \t]*$", re.M)
_NOTEBOOK_SETTING = re.compile(r"(?m)^(?:jupytext|kernelspec|jupyter|format|output|bibliography|references):")
_REFERENCES = re.compile(r"(?m)^references:\s*[-\[]")
_CELL = re.compile(
    r"(?ms)^(?P<fence>`{3,}|:{3,})[ ]?\{(?:python|r|julia|bash|sh|sql|code-cell)\b[^\n]*\n"
    r"(?P<code>.*?)(?:^(?P=fence)[ \t]*$|\Z)"
    r"|^\+\+\+(?: \{[^\n]*)?$"
)
_MYST_OPTIONS = re.compile(r"(?::[\w-]+:.*\n)*")


def read_markdown(text: str, source: str, include_tools: bool, is_quarto: bool) -> Conversation:
    """Executable blocks are read as a notebook's code cells, and the prose between them as its markdown cells."""
    header = _FRONT_MATTER.match(text)
    settings = header[0] if header and (is_quarto or _NOTEBOOK_SETTING.search(header[0])) else ""
    # A document's own title, author and date are no citation.
    text = "\n" * settings.count("\n") + text[len(settings) :]
    turns = [turn for line, cell in _cells(text) for turn in cell_turns(cell, include_tools, line)]
    if listed := _REFERENCES.search(settings):
        reason = "references in a YAML header are not read: move them to a .bib file"
        broken = Broken(settings.count("\n", 0, listed.start()) + 1, "references:", reason)
        turns.append(Document(text="", bibliography=Bibliography(broken=[broken])))
    return Conversation(turns).named(source)


def read_tex(text: str, source: str) -> Conversation:
    if "\\entry{" in text and "\\bibitem" not in text and source.lower().endswith(".bbl"):
        raise InputError(f"{source} was written by biber, and has no \\bibitem list: name the .bib file instead")
    return Conversation([Turn(text=text, format="tex")])


def _cells(text: str) -> Iterator[tuple[int, Cell]]:
    """Each cell with the line on which its text starts."""
    line, position = 1, 0
    for match in _CELL.finditer(text):
        yield line, Cell("markdown", text[position : match.start()])
        line += text.count("\n", position, match.start())
        if code := match["code"]:
            yield (
                line + 1,
                Cell("code", _MYST_OPTIONS.sub(lambda options: "\n" * options[0].count("\n"), code, count=1)),
            )
        line += match[0].count("\n")
        position = match.end()
    yield line, Cell("markdown", text[position:])
