"""A file or an open notebook as something to mend: its texts, and how they read once they are edited."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from refkeeper_nb.conversation import Conversation, read_file
from refkeeper_nb.conversation.cells import Cell, cell_ids, cells_of, read_notebook
from refkeeper_nb.conversation.documents import read_markdown, read_tex
from refkeeper_nb.fix import notebooks
from refkeeper_nb.fix.edits import Edit, applied
from refkeeper_nb.fix.files import TextFile
from refkeeper_nb.text.turn import Turn

_WRITTEN = (".bib", ".bibtex", ".md", ".markdown", ".qmd", ".rmd", ".txt", ".tex", ".bbl", ".ipynb")

Edits = Mapping[str, Sequence[Edit]]  # by cell id; a file without cells is the one cell ""


@dataclass
class Manuscript:
    name: str
    read: Callable[[Edits], Conversation]
    texts: dict[str, str] = field(default_factory=dict)  # none where the format is one that we do not write
    code: frozenset[str] = frozenset()  # the cells that are run
    file: TextFile | None = None

    @classmethod
    def of_cells(cls, name: str, cells: Sequence[Cell], file: TextFile | None = None) -> "Manuscript":
        ids = cell_ids(cells)
        texts = {id: "".join(cell.source) for id, cell in zip(ids, cells, strict=True)}

        def read(edits: Edits) -> Conversation:
            pairs = zip(ids, cells, strict=True)
            edited = [
                replace(cell, source=applied(texts[id], edits[id])) if id in edits else cell for id, cell in pairs
            ]
            return read_notebook(edited, name, include_tools=False)

        code = frozenset(id for id, cell in zip(ids, cells, strict=True) if cell.cell_type == "code")
        return cls(name, read, texts, code, file)

    @classmethod
    def of_file(cls, name: str, path: Path) -> "Manuscript":
        conversation = read_file(path).named(name)
        if path.suffix.lower() not in _WRITTEN:
            return cls(name, lambda _: conversation)
        file = TextFile.open(path)
        if path.suffix.lower() == ".ipynb":
            return cls.of_cells(name, cells_of(json.loads(file.text, strict=False), name), file)

        def read(edits: Edits) -> Conversation:
            text = applied(file.text, edits.get("", ())).replace("\r\n", "\n").replace("\r", "\n")
            if any(turn.format == "bibtex" for turn in conversation.turns):
                return Conversation([Turn(text=text, format="bibtex")]).named(name)
            if path.suffix.lower() in (".tex", ".bbl"):
                return read_tex(text, name).named(name)
            return read_markdown(text, name, False, is_quarto=path.suffix.lower() in (".qmd", ".rmd"))

        return cls(name, read, {"": file.text}, file=file)

    @property
    def encoding(self) -> str:
        return self.file.decoded.encoding if self.file else "utf-8"

    def mended(self, edits: Edits) -> dict[str, str]:
        return {id: applied(self.texts[id], each) for id, each in edits.items()}

    def write(self, edits: Edits, backups: Path) -> Path:
        """Gives the backup."""
        assert self.file
        if "" in self.texts:
            return self.file.replace(self.mended(edits)[""], backups)
        by_index = {index: edits[id] for index, id in enumerate(self.texts) if id in edits}
        return self.file.replace(notebooks.with_edits(self.file.text, by_index), backups)
